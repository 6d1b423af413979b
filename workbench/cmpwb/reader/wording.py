"""The words of a claim: its cues, and the aspects that go with them."""

from typing import NamedTuple

import numpy as np

from cmpwb.reader.aspects import implied_aspect
from cmpwb.reader.reader import Window
from cmpwb.reader.words import GLUED, Array, Words
from cmpwb_store.claims import OVERALL
from cmpwb_store.records import Span

_ASPECT = -1.0
_ENDINGS = frozenset("t s d m re ve ll".split())


class Wording(NamedTuple):
    cue: Span | None
    aspect: Span | None

    def says_the_same(self, other: "Wording") -> bool:
        """One cue can serve two aspects: "A wins on price, and B on build"."""
        if self.aspect and other.aspect and not self.aspect.overlaps(other.aspect):
            return False
        return self.cue.overlaps(other.cue) if self.cue and other.cue else self.cue == other.cue


def own_share(roles: Array, opposite: Array) -> Array:
    """Where each side wins something, a word belongs to the win that wants it more."""
    lost = roles < opposite
    # Two wins may share their only cue.
    lost[1 + roles[1:, 0].argmax(), 0] = False
    return np.where(lost, -9.0, roles)


def wordings(words: Words, window: Window, roles: Array) -> list[Wording]:
    """One for each aspect, with its nearest cue, and one for each cue in a sentence with none."""
    cue_logits, aspect_logits = roles[:, 0], roles[:, 1]
    cues = _marked(words, window, cue_logits, min(-0.3, cue_logits[1:].max() - 1))
    cues = [run for run in cues if cue_logits[run].max() >= min(0.0, cue_logits[1:].max())]
    aspects = _marked(words, window, aspect_logits, _ASPECT)
    # Beside a likely aspect, a doubtful one is more often wrong than right.
    least = min(0.0, max((aspect_logits[run].max() for run in aspects), default=0.0))
    aspects = [run for run in aspects if aspect_logits[run].max() >= least]

    def span(run: list[int] | None) -> Span | None:
        return words.span(window.words[run[0]], window.words[run[-1]]) if run else None

    def away(one: list[int], other: list[int]) -> tuple[int, int]:
        sentences = abs(window.sentences[one[0]] - window.sentences[other[0]])
        return sentences, max(one[0] - other[-1], other[0] - one[-1])

    found = [(min(cues, key=lambda cue: away(cue, a), default=None), a) for a in aspects]
    said = {(window.sentences[cue[0]], None) for cue, _ in found if cue}
    bare: list[tuple[list[int] | None, list[int] | None]] = []
    for cue in sorted(cues, key=lambda run: -cue_logits[run].max()):
        sentence, implied = (
            window.sentences[cue[0]],
            implied_aspect(" ".join(_forms(words, window, cue))),
        )
        used = any(cue == other for other, _ in found)
        if not used and (implied != OVERALL or (sentence, None) not in said):
            said.add((sentence, None))
            bare.append((cue, None))
    return [Wording(span(cue), span(a)) for cue, a in (*found, *bare)] or [Wording(None, None)]


def _forms(words: Words, window: Window, run: list[int]) -> list[str]:
    return [words.forms[place] for place in window.words[run]]


def _marked(words: Words, window: Window, logits: Array, least: float) -> list[list[int]]:
    """Runs of neighbouring words from this logit up, which neither start nor end mid-word."""
    rows = set((np.flatnonzero(logits[1:] >= least) + 1).tolist())
    # "isn't" is three words here, and its denial must be quoted whole.
    for row in {marked + step for marked in rows for step in range(3)}:
        if _is_ending(words, window, row) and _forms(words, window, [row])[0] in "tT":
            rows |= {row - 2, row - 1, row}
    runs: list[list[int]] = []
    for row in sorted(rows):
        if runs and runs[-1][-1] == row - 1 and window.sentences[row] == window.sentences[row - 1]:
            runs[-1].append(row)
        else:
            runs.append([row])
    for run in runs:
        while run and not (form := _forms(words, window, run[-1:])[0]).isalnum() and form != "%":
            run.pop()
        while run and (
            (not (form := _forms(words, window, run[:1])[0]).isalnum() and form != "$")
            or _is_ending(words, window, run[0])
        ):
            run.pop(0)
    return [run for run in runs if run]


def _is_ending(words: Words, window: Window, row: int) -> bool:
    """Whether this word follows the apostrophe of a contraction, as in "isn't" and "K9's"."""
    if not 3 <= row < len(window.words):
        return False
    place = window.words[row]
    stem, apostrophe, ending = words.forms[place - 2 : place + 1]
    glued = words.gaps[place - 1] == words.gaps[place] == GLUED
    return bool(glued and stem.isalnum() and apostrophe in "'’´`" and ending.lower() in _ENDINGS)
