"""Superlatives: "the tallest boy", "the second tallest", "one of the tallest"."""

from dataclasses import replace
from fractions import Fraction

from cmpwb.reasoning import forms as f
from cmpwb.reasoning.degrees import exceeding
from cmpwb.reasoning.frames import Frame, main_verb
from cmpwb.reasoning.layout import Layout
from cmpwb.reasoning.quantities import ordinal
from cmpwb.reasoning.sides import Side


def rank_of(at: Layout) -> int:
    """2 for "second tallest", and 0 for "one of the tallest"."""
    w = at.w
    node = at.start - 1 - (w.form(at.start - 1) == "-")
    if rank := ordinal(w.form(node)):
        at.taken.update(range(node, at.start))
        return rank
    if w.form(node - 1) == "of" and w.form(node - 2) in ("one", "some"):
        at.taken.update(range(node - 2, at.start))
        return 0
    return int(w.form(node - 1) != "among")


def superlative(at: Layout, side: Side, thing: f.Term, rank: int, *, denied: bool) -> f.Formula:
    x, kind = at.things.variable(), side.kind
    if at.modifies_figure() and side.slot == at.figure:
        kind, thing = at.figure, _bearer(at, rank, denied)
        said = (each for each in side.frame.phrases if {*each.run} & {*at.about})
        side = replace(side, frame=Frame("", (*said,)).with_subject(at.figure))
    elif side.noun and not side.counted and (at.argument("domain") == "phrase_value" or not rank):
        # In "it has the best lens I have used", the rivals are lenses.
        kind, thing = side.noun, side.named(thing)
        side = replace(side, noun=(), frame=side.frame.without(side.noun))
    acting = f.TRUE if side.noun else replace(side, kind=()).granted(x)
    field = f.all_of(at.things.kind(kind, x), _domain(at, x), acting)
    own, rival = side.degree(thing), side.degree(x)
    ahead = f.Count(x, f.all_of(field, exceeding(rival, own, at.pole, None)))
    formula: f.Formula = f.Compare(ahead, "=", f.Amount(Fraction(rank - 1)))
    if rank == 0:
        formula = f.Compare(ahead, "≤", f.Standard("number", False))
    elif rank == 1:
        by = at.by and at.by._replace(bound=at.by.bound or "≥")
        others = f.all_of(field, f.Not(f.Same(x, thing)))
        formula = f.Every(x, others, exceeding(own, rival, at.pole, by))
    return f.given(f.substituted(field, x, thing), f.Not(formula) if denied else formula)


def _domain(at: Layout, x: f.Variable) -> f.Formula:
    """Those "of the boys" are boys, and those "of the year" are not years."""
    w, run = at.w, at.domain
    if not run or w.lower[run[-1]] == "all":
        return f.TRUE
    noun = run[at.things.head_end(run) - 1]
    members = w.is_plural(noun) or w.tag(noun) == "NUM" or w.lower[run[0]] in ("all", "any")
    if members and w.form(run[0] - 1) in ("of", "among"):
        return at.things.kind(run, x)
    return at.things.tail((run[0] - 1, *run) if w.is_preposition(run[0] - 1) else run, x)


def _bearer(at: Layout, rank: int, denied: bool) -> f.Term:
    """In "the best part is the lens", the lens. If no "is" follows, the phrase itself names it."""
    w, end = at.w, max((*at.figure, *at.domain, *at.about))
    if not w.is_auxiliary(end + 1) or w.verb(end + 1) != "be":
        first = at.start - (1 if rank else 3) * (rank != 1)
        return f.Unsaid() if denied else f.Name(w.said(range(max(first, 0), at.figure[-1] + 1)))
    opens = w.tag(end + 2) in ("DET", "PRON", "NOUN", "PROPN", "SCONJ")
    if not opens and w.form(end + 2) not in ("how", "when", "to"):
        return f.Unsaid()
    last = w.clause(end + 2, ())[-1]
    # A list goes on past its commas.
    while w.form(last + 1) in (",", "and") and last + 2 < len(w.all):
        more = w.clause(last + 2, ())
        if main_verb(w, more) is not None or w.is_break(last + 2):
            break
        last = more[-1]
    at.taken.update(rest := w.all[end + 2 : last + 1])
    return at.things.term(rest) if main_verb(w, rest) is None else f.Name(w.said(rest))
