"""Comparatives and equatives: what each kind of ground is measured by."""

from collections.abc import Callable
from dataclasses import replace

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.degrees import amount_on, exceeding
from cmpwb.reasoning.frames import Frame, Phrase, frame, is_time, main_verb
from cmpwb.reasoning.hedges import CONDITION
from cmpwb.reasoning.layout import Layout
from cmpwb.reasoning.quantities import Quantity
from cmpwb.reasoning.sides import Side
from cmpwb.reasoning.things import OWNED, label

Against = Callable[[f.Degree], f.Formula]
_EQUAL = {"same", "equally", "equal", "identical", "match", "tie", "level"}
_EARLIER = ("before", "ever", "previously", "used to", "used to be", "earlier")


def is_equality(at: Layout) -> bool:
    return bool({at.w.lower[at.predicate[0]], at.w.verb(at.predicate[0])} & _EQUAL)


def comparison(at: Layout, side: Side, thing: f.Term, *, denied: bool) -> f.Formula:
    """Under a denial, "any" and "or" in the ground mean some, and otherwise each."""
    w, ground, figure = at.w, at.ground, side.degree(thing)
    equative, by = at.s.type in ("at_least", "at_most"), at.by
    if equative and not (by and by.bound) and (at.s.type == "at_most" or is_equality(at)):
        by = (by or Quantity("none"))._replace(bound="≤" if at.s.type == "at_most" else "=")
    if equative and denied and by and by.bound == "almost":
        by = None
    choice = not denied and w.form(min(side.slot, default=-1)) not in cues.NEGATIVE_SUBJECTS

    def against(theirs: f.Degree, own: f.Degree = figure) -> f.Formula:
        return exceeding(own, theirs, at.pole, by, equative=equative)

    def with_thing(other: f.Term) -> f.Formula:
        theirs = side
        if at.second:
            word = w.said(at.second).lower()
            scale = word if scales.dimension(word) else scales.own_pole(word).scale
            if scales.dimension(scale) or w.tag(at.second[0]) != "NOUN":
                theirs = replace(side, scale=scale)
            other = thing if other == f.Name("it") else other
        if isinstance(other, f.Part) and side.noun and other.noun == w.plain(side.noun):
            other = other.owner
        elif side.noun and not side.counted and label(other).endswith(w.lower[side.noun[-1]]):
            theirs = replace(side, noun=(), frame=side.frame.without(side.noun))
        if at.pole.scale == "rank" and w.verb(at.predicate[0]) in cues.DEFEATING:
            return against(_in_match(theirs.degree(other), thing), _in_match(figure, other))
        return f.given(theirs.granted(other), against(theirs.degree(other)))

    if at.level and at.level.kind == "share" and isinstance(figure, f.Count):
        whole = replace(figure, body=at.things.kind(side.noun, figure.variable))
        return against(f.Product(at.level.value, whole))
    if at.level:
        return against(amount_on(at.pole.scale, at.level))
    if not ground:
        verbs = [w.verb(n) for n in at.clause if n < at.start and w.tag(n) == "VERB"]
        if verbs and verbs[-1] in cues.BECOMING and not side.noun:
            return against(at_time(figure, "past"), at_time(figure, ""))
        if at.clause[0] == at.start - 1 and w.form(at.start - 1) == "the":
            raise f.Unread(w.said(at.clause), CONDITION)
        return with_thing(f.Unsaid())
    praised = {w.tag(n) for n in ground} == {"ADJ"} or w.lower[ground[0]] == "enough"
    if praised and at.is_operator() and ground[0] == at.start + 2 and side.frame.verb in ("", "be"):
        raise f.Unread(w.said(range(at.start, ground[0] + 1)), "it compares nothing")
    another_time = is_time(w, ground) and not is_time(w, side.slot)
    if w.said(ground).lower() == "nothing":
        return with_thing(f.Name("nothing"))
    if at.argument("ground") in ("phrase_value", "amount_value") or another_time:
        return _against_clause(at, side, thing, against, choice)
    role = w.form(ground[0] - 1)
    placed = w.is_preposition(ground[0] - 1) and w.form(ground[0] - 2) in ("than", "as")
    if placed and (not at.counterpart or side.frame.run(role) not in ((), at.counterpart)):
        return against(side.within(Phrase(role, ground)).degree(thing))
    # In "more books than pens", the ground stands in for the books.
    bare = all(w.tag(node) in ("NOUN", "ADJ") for node in ground)
    if side.counted and not at.counterpart and (bare or not side.slot):
        return against(side.size(ground, thing))
    elided = (
        w.is_possessive(ground[-1]) or w.lower[ground[0]] in OWNED or w.form(ground[0] + 1) == "of"
    )
    like = side.named(thing) if elided else thing
    return at.things.over(ground, with_thing, other=thing, like=like, choice=choice, denied=denied)


def _against_clause(
    at: Layout, side: Side, thing: f.Term, against: Against, choice: bool
) -> f.Formula:
    """ "Than before", "than Bo swims", or a degree that only words give: "than I expected"."""
    w, run = at.w, at.ground
    verb = main_verb(w, run, [n for n in run[:1] if w.tag(n) == "PROPN"])
    found = frame(w, run, verb)
    subject, echo = found.run("subject"), found.verb in ("", "be", "do", "can", "will")
    echo = echo or (found.verb == side.frame.verb == "have" and not found.run("object"))
    same = echo and w.said(subject).lower() in ("", "it", "they", "he", "she")
    rest = found.without(subject).phrases
    if same and [each.role for each in rest] == ["time"]:
        if is_time(w, side.slot):
            return against(side.degree(at.things.term(rest[0].run)))
        then = side.within(rest[0])
        return f.given(then.granted(thing), against(then.degree(thing)))
    if w.said(run).lower().endswith(_EARLIER) or (
        same and subject and not rest and w.tense(run) == "past"
    ):
        return against(at_time(side.degree(thing), "past"))
    named = subject and all(w.parse[n].xpos not in ("PRP", "MD", "WP", "WRB") for n in run)
    acting = side.counted or echo or side.frame.verb not in ("", "be", "have")
    if verb is None or not named or not acting:
        return against(f.Limit(at.pole.scale, at.pole.sign > 0, w.said(run)))
    noun = found.run("object") if side.counted and found.run("object") else side.noun
    if echo or (side.counted and not found.run("object")):
        mine = (each for each in side.frame.phrases if each.role not in dict(found.phrases))
        found = Frame(side.frame.verb if echo else found.verb, (*found.phrases, *mine))
    theirs = replace(side, frame=found, slot=subject, noun=noun if side.counted or echo else ())

    def with_thing(other: f.Term) -> f.Formula:
        return f.given(theirs.granted(other), against(theirs.degree(other)))

    return at.things.over(subject, with_thing, other=thing, choice=choice)


def at_time(degree: f.Degree, time: f.Time) -> f.Degree:
    def moved(node: f.Node) -> f.Node:
        return replace(node, time=time) if isinstance(node, f.Event) else node.mapped(moved)

    return replace(degree, time=time) if isinstance(degree, f.Measure) else degree.mapped(moved)


def _in_match(degree: f.Degree, rival: f.Term) -> f.Degree:
    """Who beat Bo need not have beaten those whom Bo beat."""
    if not isinstance(degree, f.Measure):
        return degree
    return replace(degree, respects=(*degree.respects, f.Argument("against", rival)))
