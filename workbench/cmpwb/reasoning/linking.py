"""Links each clause of a text to those before it.

It finds what a pronoun, a shortened description or an unsaid ground stands for.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cmpwb.language import cues, noun_kinds
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.numerals import is_numeral, number
from cmpwb.reasoning.quantities import counts_things, unit_dimension, unit_of
from cmpwb.reasoning.sentences import Clause
from cmpwb.reasoning.things import ELIDED, head, label

_PERSONAL = ("he", "she")
_POINTING = (*_PERSONAL, "it", "they", "that", "this")
# On these, a thing has the degree of what it does. But who lifts 50 kg need not weigh 50 kg.
_OF_EVENTS = ("time", "duration", "price", "distance")


class Context:
    """What the clauses so far have spoken of."""

    def __init__(self) -> None:
        self.topics: list[f.Term] = []
        self.last: list[f.Term] = []
        self.things: list[f.Term] = []
        self.measures: list[f.Measure] = []
        self.units: dict[str, str] = {}

    def linked(self, clause: Clause, *, asked: bool) -> f.Formula:
        own = list(_things(clause.formula))
        topic = self._thing(clause.topic, own, None)

        def link(node: f.Node) -> f.Node:
            if isinstance(node, f.Name | f.Part | f.Unsaid):
                return topic if node == clause.topic else self._thing(node, own, topic)
            node = node.mapped(link)
            if isinstance(node, f.Holds) and (members := self._members(node.name)):
                return f.Or(tuple(f.Same(node.terms[0], each) for each in members))
            if isinstance(node, f.Compare):
                return self._with_units(self._sides(node, asked))
            return node

        formula = f.And((clause.formula,)).mapped(link).members[0]
        self.last = list(_things(formula))
        self.things += [each for each in self.last if each not in self.things]
        self.measures += [node for node in formula.walk() if isinstance(node, f.Measure)]
        self.topics.append(topic)
        return formula

    def _thing(self, term: f.Term, own: list[f.Term], topic: f.Term | None) -> f.Term:
        """`own` are the things of the same clause, and none of them is another of them."""
        before = self.topics[-1] if self.topics else f.Unsaid()
        if isinstance(term, f.Unsaid):
            others = {each for each in self.topics if each != topic}
            found = before if before != topic else others.pop() if len(others) == 1 else term
            return found if topic else term
        if isinstance(term, f.Part):
            noun = before.noun if isinstance(before, f.Part) else head(before)
            noun = noun if term.noun == ELIDED and noun else term.noun
            owners = [self._thing(term.owner, [] if label(term.owner) in _POINTING else own, None)]
            if label(term.owner) in _PERSONAL:
                # "His sister" is the sister just named, or else the subject's.
                owners += [m.owner for m in self.last if isinstance(m, f.Part) and m.noun == noun]
                owners = owners[:1] if len(owners) > 2 else owners
                owners += [topic] if isinstance(topic, f.Name) and topic.proper else []
            term = f.Part(noun, owners[-1])
        elif isinstance(term, f.Name) and term.words.lower() in _POINTING:
            found = self._antecedent(term, before)
            return term if found in (topic, *own) else found
        bag = _bag(term) - {"one", "ones"}
        known = [each for each in self.things if _bag(each) == bag]
        if not known:
            rivals = [_bag(each) for each in own]
            known = [
                each for each in self.things if _shortens(term, each) and _bag(each) not in rivals
            ]
        if len(known) == 1 or (known and _bag(known[0]) == bag):
            return known[0]
        if isinstance(term, f.Name) and head(before):
            return replace(term, words=re.sub(r"(?<= )ones?$", head(before), term.words))
        return term

    def _antecedent(self, pronoun: f.Name, before: f.Term) -> f.Term:
        """The last subject. Names do not tell "he" from "she", so those need a lone person."""
        if pronoun.words in _PERSONAL:
            people = list(filter(_may_be_person, self.last))
            return people[0] if len(people) == 1 else pronoun
        return pronoun if isinstance(before, f.Unsaid) else before

    def _members(self, kind: str) -> list[f.Term]:
        """ "The three" are the things compared so far, if there are three."""
        measured = list(dict.fromkeys(thing for m in self.measures if (thing := _parts(m)[0])))
        if len({thing.noun for thing in measured if isinstance(thing, f.Part)}) == 1:
            measured = [getattr(thing, "owner", thing) for thing in measured]
        closed = not any(map(f.free_variables, measured)) and len(measured) > 1
        return measured if closed and number(kind.split()[:1]) == len(measured) else []

    def _sides(self, node: f.Compare, asked: bool) -> f.Compare:
        """What is understood of one side is understood of the other."""
        measures = [each for each in node.walk() if isinstance(each, f.Measure)]
        known = {each: self._measure(each, asked, len(measures) == 1) for each in measures}
        for said, meant in list(known.items()):
            (thing, words), other = _parts(said), [m for m in known if known[m] == m != said]
            for each in other if said != meant and thing else ():
                if _parts(each)[1] == words and (each.scale, each.time) == (said.scale, said.time):
                    known[each] = _replaced(meant, {thing: _parts(each)[0]})
        return _replaced(node, known)

    def _measure(self, measure: f.Measure, asked: bool, alone: bool) -> f.Measure:
        """After "the ferry left at 9 on Monday", "the ferry left earlier" is about Monday too."""
        thing, words = _parts(measure)
        if measure in self.measures or f.free_variables(measure):
            return measure
        fuller = set()
        for each in self.measures:
            other, more = _parts(each)
            timed = each.time == measure.time or isinstance(each.of, f.Event)
            same = (each.scale, other) == (measure.scale, thing) and words <= more
            unsaid = all(_may_go_unsaid(each.scale, word, asked, alone) for word in more - words)
            if same and unsaid and (timed or words < more):
                fuller.add(each if timed else replace(each, time=measure.time))
        if len({_parts(each)[1] for each in fuller}) == 1:
            return min(fuller, key=lambda each: (each.time != measure.time, repr(each)))
        return measure

    def _with_units(self, node: f.Compare) -> f.Compare:
        """A bare number, or "degrees", is in the unit that its scale last had."""
        if not isinstance(node.left, f.Measure):
            return node
        scale = node.left.scale

        def filled(part: f.Node) -> f.Node:
            if not isinstance(part, f.Amount):
                return part.mapped(filled) if isinstance(part, f.Sum) else part
            last = self.units.get(scale, "")
            fits = unit_dimension(last) == "temperature" if part.unit else scales.dimension(scale)
            if part.unit in ("", "degree") and last and fits:
                return replace(part, unit=last)
            self.units[scale] = part.unit or last
            return part

        return node.mapped(filled)


def loose_ends(formula: f.Formula) -> Iterator[f.Gap]:
    """Words that a formula keeps only as a label. A proof stands, but they may have held one."""
    for node in formula.walk():
        match node:
            case f.Name(said) | f.Holds(said) | f.Part(said) | f.Argument(said):
                words = said.split()
            case _:
                continue
        if not isinstance(node, f.Holds) and (
            said.lower() in _POINTING or words[-1:] in (["one"], ["ones"])
        ):
            yield f.Gap(said, "it is not linked to what it stands for")
        # The 7 of "Pixel 7" is part of a name.
        elif any(
            is_numeral(word.lower().strip("$€£%")) and before == before.lower()
            for before, word in zip(["", *words], words, strict=False)
        ):
            yield f.Gap(said, "this number is not read as an amount")
        elif isinstance(node, f.Holds) and unit_of(said) and not counts_things(said):
            yield f.Gap(said, "it is read as a thing, and not as a unit")
        elif "than" in words or {*words[:1]} & {*cues.COMPARING, "that", "before", "after"}:
            yield f.Gap(said, "these words are kept only as a label")


def _things(node: f.Node) -> Iterator[f.Term]:
    found = (each for each in node.walk() if isinstance(each, f.Name | f.Part))
    yield from dict.fromkeys(each for each in found if not f.free_variables(each))


def _may_be_person(term: f.Term) -> bool:
    named = isinstance(term, f.Name) and (term.proper or term.words in _PERSONAL)
    return named or "noun.person" in noun_kinds.kinds(head(term))[-1:]


def _words(term: f.Term) -> list[str]:
    if isinstance(term, f.Part):
        return [*_words(term.owner), *term.noun.split()]
    return term.words.split() if isinstance(term, f.Name) else [repr(term)]


def _bag(term: f.Term) -> set[str]:
    """The same for "the Kindle's battery" and "the Kindle battery"."""
    return {word.lower() for word in _words(term)}


def _shortens(short: f.Term, full: f.Term) -> bool:
    """ "The box" may be the large box, and "the Slate" the Slate reader, but not the Slate Pro."""
    bag = _bag(short) - {"one", "ones"}
    if not bag or not bag < _bag(full):
        return False
    dropped = [word for word in _words(full) if word.lower() not in bag]
    if head(short):
        return head(short) == head(full) and not any(word[0].isdigit() for word in dropped)
    common = all(word.isalpha() and word.islower() for word in dropped)
    return common and type(short) is type(full) and _words(full)[0].lower() in bag


def _parts(measure: f.Measure) -> tuple[f.Term | None, frozenset[f.Argument]]:
    """The thing that is measured, and all else that is said."""
    if not isinstance(measure.of, f.Event):
        return measure.of, frozenset(measure.respects)
    subject = next((each.term for each in measure.of.arguments if each.role == "subject"), None)
    rest = (each for each in measure.of.arguments if each.role != "subject")
    return subject, frozenset(
        (f.Argument("verb", f.Name(measure.of.verb)), *rest, *measure.respects)
    )


def _may_go_unsaid(scale: str, word: f.Argument, asked: bool, alone: bool) -> bool:
    """It does not follow from "better at chess", "faster on ice" or "$5 a day" that a thing is
    better, is faster or costs $5. A measure is `alone` if it is set against an amount."""
    if word.role in ("verb", "per"):
        return scale in _OF_EVENTS if word.role == "verb" else not (asked and alone)
    manner = alone and scale == "speed"
    varies = scale in scales.SKILLS or (asked and scales.is_physical(scale) and not manner)
    return word.role == "time" or (word.term is not None and (scale in _OF_EVENTS or not varies))


def _replaced(node: f.N, parts: Mapping[Any, Any]) -> f.N:
    return node.mapped(lambda part: parts.get(part) or _replaced(part, parts))


def restaged(formula: f.N, measures: set[f.Measure], time: str) -> f.N:
    """The formula, with these measures at an earlier time: a change has come after it."""
    return _replaced(formula, {each: replace(each, time=time) for each in measures})
