"""Who wins a pair, on what, and in which words. This joins the two papers."""

import re
from typing import NamedTuple

from store.records import Side, Span
from workbench.pairs.cues import Cue
from workbench.pairs.layout import Case, Layout
from workbench.syntax.lexicon import base_form, scale_name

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
_SCALES = {
    word: name
    for name, words in {
        "price": "cheap expensive pricey pricy costly dear affordable inexpensive cost overpriced",
        "speed": "fast slow quick quickly slowly sluggish snappy speedy",
        "weight": "light heavy lightweight weigh",
        "size": "big small large compact bulky thin thick slim",
        "noise": "noisy quiet loud",
        "sharpness": "sharp crisp blurry",
        "ease of use": "easy simple intuitive hard difficult complicated",
        "comfort": "comfortable comfy",
        "reliability": "reliable",
    }.items()
    for word in words.split()
}
_GENERAL = frozenset(
    ("good", "well", "bad", "great", "superior", "inferior", "much", "many", "nice")
)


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


def opinion_and_aspect(layout: Layout, reading: Reading) -> tuple[str | None, str | None]:
    """With no noun for it, the aspect is the scale of the opinion: price, for "cheaper"."""
    cue = reading.cue
    if cue is None or reading.link == SAME_SIDE:
        return None, None
    opinion = cue.opinion.of(layout.text)
    if cue.aspect is not None:
        word = layout.words[cue.aspect]
        if word.upos == "VERB":
            return opinion, _SCALES.get(word.lemma.lower(), word.lemma.lower())
        return opinion, aspect_span(layout, cue.aspect).of(layout.text).lower()
    for node in reversed(layout.covering(cue.opinion)):
        base = base_form(layout.words[node].text)
        if base in _SCALES:
            return opinion, _SCALES[base]
        if layout.words[node].upos == "ADJ" and base not in _GENERAL:
            return opinion, scale_name(base)
    return opinion, None


def aspect_span(layout: Layout, head: int) -> Span:
    """The noun with the words that classify it: "battery life", "low light"."""
    first = head
    while first and first - 1 not in layout.mentioned:
        word = layout.words[first - 1]
        classifies = word.relation == "amod" and word.text.lower() in (
            "low",
            "high",
            "dynamic",
            "optical",
        )
        if not first - 1 <= word.head <= head or not (
            word.relation == "compound" or word.text == "-" or classifies
        ):
            break
        first -= 1
    first += layout.words[first].text == "-" and first < head
    return Span(layout.words[first].start, layout.words[head].end)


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
