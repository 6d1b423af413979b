"""A clause as its verb and its phrases, each with a role."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.quantities import unit_of
from cmpwb.reasoning.things import Things
from cmpwb.reasoning.words import NOUNS, Run, Words, runs

_DAYS = ("today", "yesterday", "tomorrow", "tonight")
_POINTING = ("this", "last", "next", "that")
_ORDER = ("subject", "object")


class Phrase(NamedTuple):
    """`role` is subject, object, time, per, a preposition, or an adverb, which has no words."""

    role: str
    run: Run = ()


class Frame(NamedTuple):
    """`verb` is "" if there is none, and "be" for any verb that only links."""

    verb: str
    phrases: tuple[Phrase, ...]

    def run(self, role: str) -> Run:
        return next((each.run for each in self.phrases if each.role == role), ())

    def without(self, *dropped: Run) -> "Frame":
        kept = (each for each in self.phrases if not each.run or each.run not in dropped)
        return Frame(self.verb, tuple(kept))

    def with_subject(self, run: Run) -> "Frame":
        others = (each for each in self.phrases if each.run != run or not run)
        moved = [Phrase("object", each.run) if each.role == "subject" else each for each in others]
        return Frame(self.verb, (*moved, Phrase("subject", run)))

    def arguments(self, things: Things, known: Mapping[Run, f.Term]) -> tuple[f.Argument, ...]:
        """In one order, however they were said."""
        found = (
            f.Argument(
                role, (known.get(run) or things.term(run)) if run or role == "subject" else None
            )
            for role, run in self.phrases
        )
        return in_order(list(found))


def in_order(arguments: Collection[f.Argument]) -> tuple[f.Argument, ...]:
    def place(argument: f.Argument) -> tuple[int, str]:
        return (_ORDER.index(argument.role) if argument.role in _ORDER else 2, argument.role)

    return tuple(sorted(dict.fromkeys(arguments), key=place))


def main_verb(w: Words, nodes: Sequence[int], after: Collection[int] = ()) -> int | None:
    """The last of the first group of verbs. The one `after` a subject may be tagged as a noun."""

    def follows_subject(node: int) -> bool:
        while w.form(node - 1) in cues.NEGATORS or w.form(node - 1) in ("do", "does", "did", "can"):
            node -= 1
        return node - 1 in after

    found = None
    for node in nodes:
        verbal = w.tag(node) == "VERB" and w.form(node - 1) not in (*cues.ARTICLES, "to", "-")
        verbal = verbal and not w.is_preposition(node - 1) and w.form(node) not in cues.COMPARING
        small = w.is_preposition(node) or w.form(node) in cues.FILLERS
        if w.is_auxiliary(node) and (found is None or w.is_auxiliary(found)):
            found = node
        elif found is not None and w.verb(found) in ("be", "have"):
            taking_part = w.parse[node].xpos in ("VBN", "VBG", "VBD")
            if verbal and taking_part and not (found and w.tag(node - 1) in NOUNS):
                return node
            if w.tag(node) == "DET" and found:
                break
        elif verbal or (follows_subject(node) and w.verb(node) and not small):
            return node
    return found


def is_time(w: Words, run: Run) -> bool:
    last = w.form(run[-1]) if run else ""
    dated = w.form(run[0] - 1) in ("in", "on", "at", "during") if run else False
    if last in (*_DAYS, "ago") or (dated and re.fullmatch(r"(1[5-9]|20)\d\d", w.said(run))):
        return True
    named = len(run) == 1 and w.parse[run[0]].text.istitle() and last.endswith("day")
    return (
        bool(run) and w.kind(run[-1]) == "time" and (dated or named or w.lower[run[0]] in _POINTING)
    )


def opens_phrase(w: Words, node: int) -> bool:
    """A preposition, or the start of "last year" or "a month"."""
    word, after = w.form(node), w.form(node + 1)
    rate = word in ("a", "an", "each", "every") and (unit_of(after) or ("", ""))[1] == "time"
    rate = rate and (w.tag(node - 1) in (*NOUNS, "NUM") or w.form(node - 1) in cues.OPERATORS)
    pointed = word in _POINTING and w.kind(node + 1) == "time" and w.form(node - 1) != "the"
    timed = (pointed or word in _DAYS) and not w.is_preposition(node - 1)
    return (w.is_preposition(node) and word != "of") or rate or timed


def _phrases(w: Words, nodes: Collection[int], unbroken: Collection[int]) -> Iterator[Phrase]:
    for run in runs(nodes):
        starts = [
            n
            for n, node in enumerate(run)
            if n
            and node not in unbroken
            and opens_phrase(w, node)
            and not w.is_preposition(node - 1)
        ]
        for start, end in zip([0, *starts], [*starts, len(run)], strict=True):
            yield from _phrase(w, run[start:end], opens=run[start] not in unbroken)


def _phrase(w: Words, run: Run, *, opens: bool) -> Iterator[Phrase]:
    while run and (w.tag(run[-1]) == "ADV" or w.lower[run[-1]] in cues.FILLERS):
        if is_time(w, run) or (len(run) > 1 and w.is_preposition(run[-2])):
            break
        if w.lower[run[-1]] not in cues.FILLERS:
            yield Phrase(w.lower[run[-1]])
        run = run[:-1]
    if not run or w.said(run) == "the":
        return
    first, rest = w.lower[run[0]], run[1:]
    if opens and w.is_preposition(run[0]):
        if first == "to" and rest and w.tag(rest[0]) in ("VERB", "AUX"):
            yield Phrase(w.said(run).lower())
        elif rest:
            yield Phrase(
                "time" if first in ("in", "on", "at") and is_time(w, rest) else first, rest
            )
    elif opens and opens_phrase(w, run[0]) and first in ("a", "an", "each", "every"):
        yield Phrase("per", rest)
    else:
        yield Phrase("time" if is_time(w, run) else "", run)


def frame(w: Words, nodes: Collection[int], verb: int | None, whole: Sequence[Run] = ()) -> Frame:
    """Of these words and the `whole` phrases, which are not taken apart."""
    whole = [run for run in whole if run]
    # In "with a fan that runs quieter", the fan is the subject.
    inner = (run[0] - 1 for run in whole if w.form(run[-1] + 1) not in cues.RELATIVES)
    leading = {n for n in inner if w.is_preposition(n) and w.form(n) != "of"}
    helping = {n for n in nodes if w.is_auxiliary(n) and verb is not None and n <= verb}
    rest = {n for n in nodes if n != verb and w.lower[n] not in cues.PLAIN_NEGATORS} - helping
    amounts = (w.amount((n,)) for n in rest if w.tag(n) == "NUM")
    found = list(_phrases(w, rest - leading, {n for each in amounts if each for n in each[1]}))
    for run in whole:
        before = w.form(run[0] - 1) if run[0] - 1 in leading else ""
        found.append(
            Phrase("time" if is_time(w, run) and before in ("", "in", "on", "at") else before, run)
        )
    name = w.verb(verb) if verb is not None else ""
    passive = verb is not None and w.parse[verb].xpos in ("VBN", "VBD") and not w.is_auxiliary(verb)
    passive = passive and any(w.verb(n) == "be" for n in helping)
    agent = passive and any(each.role == "by" for each in found)
    named: list[Phrase] = []
    for role, run in sorted(found, key=lambda each: each.run):
        if not role:
            early = verb is None or run[0] < verb or (verb == 0 and w.is_auxiliary(0))
            first = early and all(each.role != _ORDER[agent] for each in named)
            role = _ORDER[agent] if first else "object"
        named.append(Phrase("subject" if agent and role == "by" else role, run))
    if passive and not agent and verb is not None:
        name = "have" if w.lower[verb] == "got" else w.lower[verb]
    if name not in ("be", "can") and any(w.verb(n) == "can" for n in helping):
        name = f"can {name}"
    graded = verb is not None and (w.tag(verb + 1) in ("ADJ", "ADV") or w.form(verb + 1) == "any")
    becoming = name in cues.BECOMING and graded
    linking = name in cues.BEING - cues.BECOMING or (becoming and "object" not in dict(named))
    return Frame("be" if linking or name == "become" else name, tuple(named))


def happening(verb: str, arguments: Sequence[f.Argument], time: f.Time) -> f.Formula:
    """With only "be", the subject is where its prepositions say. Of actions, tense is ignored."""
    timed = any(each.role == "time" for each in arguments)
    if verb not in ("", "be"):
        return f.Happens(
            f.Event(verb, in_order(arguments), time if verb == "have" and not timed else "")
        )
    thing = next((each.term for each in arguments if each.role == "subject"), None) or f.Unsaid()
    return f.all_of(
        *(
            f.Holds(each.role, (thing, each.term) if each.term else (thing,))
            for each in arguments
            if each.role != "subject"
        )
    )
