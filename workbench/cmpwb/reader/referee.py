"""The referee: a second opinion on two sides, from an encoder that reads the words for them alone.

Every mention of one side becomes "Alpha" and of the other "Bravo", so it cannot go by their names.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from cmpwb.language.encoder.encoder import Encoder, Pieces, arrays_of, linear
from cmpwb.reader import scheme
from cmpwb.reader.words import GLUED, LINE, Array

FILES = ("shared.onnx", "shared-tokenizer.json", "referee.npz")
# A passage takes sentences with a mention up to the first size, and their neighbours up to the
# second. Past the third it is cut, even within a sentence.
_WORDS, _WITH_NEIGHBOURS, _MOST_WORDS = 56, 40, 72


class Text(NamedTuple):
    """A text's words, each with the gap before it and its sentence's number."""

    forms: Sequence[str]
    gaps: Array
    sentences: Array


class Question(NamedTuple):
    """The words of each side's mentions, and a word that the verdict may rest on.

    With `reviewed`, the first side is the subject, and may have no mention.
    """

    first: Sequence[range]
    second: Sequence[range]
    reviewed: bool = False
    cue: int | None = None

    @property
    def turned(self) -> bool:
        """Alpha is the subject, or else the side that is mentioned first."""
        return not self.reviewed and self.second[0].start < self.first[0].start


class Passage(NamedTuple):
    """`places[i]` is the first piece of word `words[i]`."""

    ids: Array
    words: Array
    places: Array


class Opinion(NamedTuple):
    """From the first side to the second, and then back.

    `logits` is (2, outputs). `roles` is (2, words, 2): logits of being the cue and the aspect.
    """

    logits: Array
    words: Array
    roles: Array


class Referee:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._graph, self._definition, weights = (files[name] for name in FILES)
        self._weights = arrays_of(weights)

    @cached_property
    def _loaded(self) -> tuple[Encoder, Pieces]:
        """Many texts never need it."""
        return Encoder(self._graph, self._weights), Pieces(self._definition.decode())

    def __call__(self, text: Text, question: Question) -> Opinion:
        encoder, pieces = self._loaded
        read = passage(pieces, text, question)
        states = encoder.states(read.ids)
        pooled = np.maximum(linear(self._weights["pool"], _summary(states)), 0)
        logits = linear(self._weights["verdict"], pooled)[scheme.REFEREE_OUTPUTS]
        roles = linear(self._weights["roles"], states[read.places]).reshape(-1, 2, 2)
        step = -1 if question.turned else 1
        return Opinion(logits[::step], read.words, roles.swapaxes(0, 1)[::step])


def _summary(states: Array) -> Array:
    """The opening piece, and the three words of the closing statement."""
    return np.concatenate([states[0], states[-4:-1].mean(axis=0)])


def passage(pieces: Pieces, text: Text, question: Question) -> Passage:
    """The words around the mentions, then the statement "Alpha beats Bravo"."""
    sides = (question.first, question.second)[:: -1 if question.turned else 1]
    names = {
        word: name * (word == place.start)
        for name, side in zip(("Alpha", "Bravo"), sides, strict=True)
        for place in side
        for word in place
    }

    def spelt(words: str) -> list[int]:
        return [*chain.from_iterable(pieces.of(word, word.isalpha()) for word in words.split())]

    ids = [pieces.open, *spelt("My review of Alpha :" * question.reviewed)]
    words, places = list[int](), list[int]()
    kept = _around(text, question).tolist()
    for before, word in zip([kept[0] - 1, *kept], kept, strict=False):
        if not (form := names.get(word, text.forms[word])):
            continue
        if word > before + 1:
            ids += pieces.of("...")
        elif words and text.gaps[word] == LINE and text.forms[before].isalnum():
            ids += pieces.of(".", False)
        words.append(word)
        places.append(len(ids))
        ids += pieces.of(form, word in names or bool(text.gaps[word] != GLUED))
    ids += [pieces.close, *spelt("Alpha beats Bravo"), pieces.close]
    return Passage(np.array(ids), np.array(words), np.array(places))


def _around(text: Text, question: Question) -> Array:
    """The sentences of the cue and of the two nearest mentions, then others while there is room."""
    first, second = ([place.start for place in side] for side in question[:2])
    cue = [] if question.cue is None else [question.cue]
    anchors = min(
        (
            [one, other, *cue]
            for other in second
            for one in ([other] if question.reviewed else first)
        ),
        key=lambda words: max(words) - min(words),
    )
    sizes = np.bincount(text.sentences)
    chosen = set(text.sentences[anchors].tolist())
    near = sorted(first + second, key=lambda word: min(abs(word - a) for a in anchors))
    named = text.sentences[near].tolist()
    beside = [number + step for step in (1, -1) for number in sorted(chosen)]
    for numbers, room in ((named, _WORDS), (beside, _WITH_NEIGHBOURS)):
        for number in numbers:
            if 0 <= number < len(sizes) and sizes[list(chosen | {number})].sum() <= room:
                chosen.add(number)
    words = np.flatnonzero(np.isin(text.sentences, list(chosen)))
    away = np.abs(words[:, None] - anchors).min(axis=1)
    return np.sort(words[np.argsort(away, kind="stable")[:_MOST_WORDS]])
