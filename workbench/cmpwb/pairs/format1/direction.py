"""How the cues hold a pair, which the `verdict` view records."""

import re
from typing import NamedTuple

from cmpwb.pairs.format1.cues import Cue
from cmpwb.pairs.layout import Case, Layout
from cmpwb_store.records import Side

# How a cue can hold a pair, best first.
LINKED, GROUNDED, SAME_SIDE, ONE_SIDED, APART = (
    "linked",
    "grounded",
    "same-side",
    "one-sided",
    "apart",
)
_ORDER = (LINKED, SAME_SIDE, GROUNDED, ONE_SIDED)
_DOUBT = frozenset(("if", "whether", "unless"))
_WISH = frozenset(("wish", "hope", "wonder", "doubt", "expect", "ask"))


class Reading(NamedTuple):
    """What the wording says of a pair. `veto` is why it cannot be a win; sides follow the text."""

    link: str
    cue: Cue | None = None
    figure: Side | None = None
    veto: str | None = None

    @property
    def winner(self) -> Side | None:
        if self.veto or not self.cue or not self.cue.sign or not self.figure:
            return None
        if self.link == ONE_SIDED and (self.cue.kind == "plain" or self.cue.level):
            return None
        return self.figure if self.cue.sign > 0 else other(self.figure)


def other(side: Side) -> Side:
    return "b" if side == "a" else "a"


def read_pair(case: Case, cues: list[Cue]) -> Reading:
    readings = [reading for cue in cues if (reading := _hold(case, cue))]
    if not readings:
        return Reading(APART, veto="question" if _asked(case.layout, case.b) else None)

    def rank(reading: Reading) -> tuple[object, ...]:
        cue = reading.cue
        assert cue
        # Of "good but B is better", or "as fast but cheaper", the verdict is the telling part.
        near = abs(cue.node - min(cue.ground)) if cue.ground else -cue.node
        return _ORDER.index(reading.link), cue.level, cue.kind == "plain", not cue.sign, near

    best = min(readings, key=rank)
    cue = best.cue
    assert cue
    if _asked(case.layout, cue.node):
        return best._replace(veto="question")
    if _supposed(case.layout, cue.node):
        return best._replace(veto="supposition")
    if best.link == GROUNDED and len({r.figure for r in readings if r.link == GROUNDED}) == 2:
        # "Faster than the Z5 and cheaper than the Q3": both lose to something else.
        best = best._replace(link=SAME_SIDE)
    if best.link == SAME_SIDE:
        return best._replace(veto="same side")
    if best.link != ONE_SIDED and (cue.level or cue.neutral):
        return best._replace(veto="equative" if cue.level else "neutral scale")
    return best


def _hold(case: Case, cue: Cue) -> Reading | None:
    sides: tuple[tuple[Side, int, int], ...] = (("a", case.a, case.b), ("b", case.b, case.a))
    if {case.a, case.b} <= cue.ground or {case.a, case.b} <= cue.figure:
        return Reading(SAME_SIDE, cue)
    for side, one, rival in sides:
        if rival in cue.ground:
            return Reading(LINKED if one in cue.figure else GROUNDED, cue, side)
    for side, one, _ in sides:
        if one in cue.figure and not cue.ground:
            return Reading(ONE_SIDED, cue, side)
    return None


def _asked(layout: Layout, node: int) -> bool:
    end = re.search(r"[.!?]+(?!\S*\w)|;|\s[-–—]+\s", layout.text[layout.words[node].end :])
    if end and "?" in end[0]:
        return True
    # A question typed with no mark: "is the X2 better than the Z5".
    subject = 1 in layout.mentioned or layout.lower(1) in ("the", "a", "it", "this", "you", "i")
    return subject and layout.lower(0) in ("is", "are", "does", "do", "would", "should", "can")


def _supposed(layout: Layout, node: int) -> bool:
    """Whether the cue's own clause hangs on "if", "whether" or a wish."""
    for above in layout.ancestors(node):
        word = layout.words[above]
        marks = [n for n in layout.dependents(above, "mark") if layout.lower(n + 1) != "not"]
        if any(layout.lower(mark) in _DOUBT for mark in marks):
            return True
        governor = layout.words[word.head]
        if (
            word.relation in ("ccomp", "xcomp")
            and governor.upos == "VERB"
            and governor.lemma in _WISH
        ):
            return True
        if layout.dependents(above, "nsubj"):
            break
    return False
