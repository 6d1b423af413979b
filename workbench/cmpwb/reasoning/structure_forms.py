"""The logical form of one structure. `predict` prints it, and `entails` reasons with it."""

from dataclasses import replace
from typing import NamedTuple

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.comparatives import at_time, comparison, is_equality
from cmpwb.reasoning.degrees import amount_on, bounded, exceeding, plain_degree, toward
from cmpwb.reasoning.hedges import hedges
from cmpwb.reasoning.layout import Layout
from cmpwb.reasoning.quantities import BOUNDS, Quantity
from cmpwb.reasoning.sides import Side, figure_side
from cmpwb.reasoning.superlatives import rank_of, superlative
from cmpwb.reasoning.surroundings import cut_phrases, denials
from cmpwb.reasoning.words import Run, Words
from cmpwb_store.records import Parse, Structure
from cmpwb_store.structure_labels import COMPARATIVES, EXTREMES, MEASUREMENTS, PLAIN

_UNSURE = "the model is unsure which words play which part"
_BOUNDING = "at least most almost nearly about roughly exactly approximately".split()


class Reading(NamedTuple):
    """A clause's form. It accounts for the `taken` words, and is about its `topic`."""

    form: f.Form
    clause: Run
    taken: frozenset[int]
    topic: Run = ()
    facts: tuple[f.Formula, ...] = ()


def structure_form(
    text: str, parse: Parse, structure: Structure, *, edited: bool, sure: bool = True
) -> f.Form:
    """Where the model is not `sure`, a form stands only if it accounts for the whole sentence.

    A denial that a user has `edited` is never doubted.
    """
    w = Words(text, parse)
    read = reading(w, structure, edited=edited)
    if sure or all(node in read.taken or w.is_idle(node) for node in w.all):
        return read.form
    return f.Form(f.Unsaid(), (f.Gap(structure.predicate.of(text), _UNSURE),))


def reading(w: Words, structure: Structure, *, edited: bool = False) -> Reading:
    at, kind = Layout(w, structure), structure.type
    named = at.taken - {*at.about}
    intensity = " ".join(at.take_before(cues.BOOSTERS)) if kind in PLAIN else ""
    unbounded = kind in ("at_least", "at_most") and not at.by
    if unbounded and (bound := BOUNDS.get(at.take_before(_BOUNDING))):
        at.by = Quantity("none", bound)
    rank = rank_of(at) if kind == "superlative" else 1
    side = figure_side(at)
    try:
        formula: f.Formula | f.Unsaid = _formula(at, side, intensity, rank, edited)
    except f.Unread as error:
        formula = f.Unsaid()
        at.gaps.append(error.gap)
    gaps = (*at.gaps, *cut_phrases(at), *hedges(w, at.predicate[0], at.clause, named))
    form = f.Form(formula, tuple({gap.words: gap for gap in gaps}.values()))
    return Reading(form, at.clause, frozenset(at.taken), side.slot, tuple(at.things.facts))


def _formula(at: Layout, side: Side, intensity: str, rank: int, edited: bool) -> f.Formula:
    things, kind = at.things, at.s.type
    denied, subject_denied = denials(at, side.slot, edited=edited)
    joint, parts = things.conjuncts(side.slot)

    def stated(formula: f.Formula) -> f.Formula:
        return f.Not(formula) if denied else formula

    def of(thing: f.Term) -> f.Formula:
        if kind == "superlative":
            return superlative(at, side, thing, 0 if joint == "and" else rank, denied=denied)
        if kind in COMPARATIVES or (kind in PLAIN and at.ground):
            said = comparison(at, side, thing, denied=denied)
        elif kind in PLAIN:
            # Who does not run fast may not run, but who does not run faster than Bo does.
            said = plain_degree(side.degree(thing), at.pole, things.among(side.kind), intensity)
            return stated((f.all_of if denied else f.given)(side.granted(thing), said))
        else:
            said = _measured(at, side.degree(thing))
        return f.given(side.granted(thing), stated(said))

    if kind == "at_least" and not at.ground and joint == "and" and is_equality(at):
        first, *rest = (side.degree(things.term(part)) for part in parts)
        return stated(f.all_of(*(f.Compare(first, "=", each) for each in rest)))
    a_thing = things.is_simple(at.ground) and at.argument("ground") in ("individual", "reference")
    # "Any boy is taller" is about each, and "is any boy taller" about some.
    each = not joint and not denied and not at.w.is_auxiliary(0)
    whole = things.over(
        side.slot, of, other=things.term(at.ground) if a_thing else None, choice=each
    )
    if not at.ground and any(isinstance(n, f.Compare) and n.left == n.right for n in whole.walk()):
        raise f.Unread(at.w.said(at.predicate), "it does not say what is compared with what")
    return f.Not(whole) if subject_denied else whole


def _measured(at: Layout, degree: f.Degree) -> f.Formula:
    """Against a limit, an amount, or what the degree was before a change."""
    (scale, sign), kind = at.pole, at.s.type
    if kind in EXTREMES:
        reason = at.w.said(at.reason).removeprefix("to ").removeprefix("for ") or "acceptable"
        if kind == "assetive":
            return f.Compare(degree, toward("≥", sign), f.Limit(scale, sign < 0, reason))
        return exceeding(degree, f.Limit(scale, sign > 0, reason), at.pole, at.by)
    if kind in MEASUREMENTS:
        if at.value is None:
            raise f.Unread(at.w.said(at.predicate), "it has no amount that can be read")
        return bounded(degree, at.value.bound, amount_on(scale, at.value))
    start, end = at_time(degree, "past"), at_time(degree, "")
    ends = [(one, amount) for one, amount in ((start, at.level), (end, at.value)) if amount]
    # "From 25 minutes to 50".
    units = (amount.unit or "%" * (amount.kind == "share") for _, amount in ends)
    unit = next(filter(None, units), "")
    said = []
    for one, amount in ends:
        value = amount_on(scale, amount)
        value = replace(value, unit=value.unit or unit) if isinstance(value, f.Amount) else value
        said.append(bounded(one, amount.bound, value))
    return f.all_of(*said, exceeding(end, start, at.pole, at.by))
