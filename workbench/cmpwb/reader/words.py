"""Text as the reader's networks take it: words, their pieces, and marks for what pieces lose."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cmpwb.language.encoder.encoder import tokenizer
from cmpwb.language.sentences import split_sentences
from cmpwb_store.records import Span

Array = NDArray[Any]

# What stands before a word. SKIP is text that the gate passed over.
GLUED, SPACE, LINE, SKIP = range(4)
# A piece has four marks, each a row of one small embedding table: its word's shape, the gap
# before it, how it relates to the subject, and whether it is on the user's list.
_GAP, _SUBJECT, _LISTED, MARKS = 6, 10, 13, 15
WINDOW_PIECES = 256
_SUBJECT_WORDS = 14
_WORD_PIECES = 6
_FILLERS = frozenset("the an and of for with in by".split())
_WORD = re.compile(r"([^\W_]+|\S)")


class Words(NamedTuple):
    """The words of a text, each with its offsets, the gap before it and its sentence's number."""

    forms: list[str]
    starts: Array
    ends: Array
    gaps: Array
    sentences: Array

    def within(self, span: Span) -> range:
        """The words that a span touches."""
        first = int(np.searchsorted(self.ends, span.start, "right"))
        return range(first, max(first, int(np.searchsorted(self.starts, span.end))))

    def span(self, first: int, last: int) -> Span:
        return Span(int(self.starts[first]), int(self.ends[last]))


class Pieces(NamedTuple):
    """The encoder's input. `edges` holds each word's first and last piece, the subject's first."""

    ids: Array
    marks: Array
    edges: Array


def split_words(text: str, sentences: Sequence[Span] | None = None) -> Words:
    parts = _WORD.split(text)
    edges = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
    starts, ends = edges[:-1:2], edges[1::2]
    gaps = [GLUED if not gap else LINE if "\n" in gap else SPACE for gap in parts[:-1:2]]
    gaps[:1] = [SPACE] * bool(gaps)
    openings = [s.start for s in (split_sentences(text) if sentences is None else sentences)]
    numbers = np.searchsorted(openings[1:], starts, "right")
    return Words(parts[1::2], starts, ends, np.array(gaps, np.int64), numbers)


def word_forms(text: str) -> list[str]:
    return _WORD.findall(text)


def subject_words(subject: str | None) -> frozenset[str]:
    return frozenset(form.lower() for form in word_forms(subject or "") if form.isalnum())


def shape(form: str) -> int:
    if form.isdigit():
        return 4
    if not form.isalpha():
        return 5 if form.isalnum() else 0
    return 0 if form.islower() else 1 if form.istitle() else 2 if form.isupper() else 3


def subject_runs(forms: Sequence[str], subject: str, taken: Container[int]) -> list[range]:
    """Where words that are not `taken` name the subject. Most of a shop's title is plain words."""
    own = subject_words(subject)
    leading = [form.lower() for form in word_forms(subject)[:2]]
    runs = []
    for inside, group in groupby(
        range(len(forms)), lambda i: i not in taken and forms[i].lower() in own
    ):
        run = list(group)
        telling = (w for i in run if len(w := forms[i]) > 1 and w.lower() not in _FILLERS)
        if inside and any(not word.islower() or word in leading for word in telling):
            runs.append(range(run[0], run[-1] + 1))
    return runs


class Vocabulary:
    """Cuts words into an encoder's pieces. One word at a time, so that a cache does most of it."""

    def __init__(self, definition: str) -> None:
        self._tokenizer = tokenizer(definition)
        self._open, *_, self._close = self._tokenizer.encode("").ids
        self.entry = lru_cache(200_000)(self._entry)

    def _entry(self, form: str) -> tuple[tuple[int, ...], int, str]:
        """A word's pieces, its shape and its lower case."""
        ids = self._tokenizer.encode(" " + form[:80], add_special_tokens=False).ids
        return tuple(ids[:_WORD_PIECES] or [self._close]), shape(form), form.lower()

    def describe(
        self, forms: Sequence[str], gaps: Array, listed: Array, subject: str | None
    ) -> tuple[list[tuple[int, ...]], Array]:
        """Each word's pieces, and its marks as an array of (words, 4)."""
        own = subject_words(subject)
        entries = list(map(self.entry, forms))
        marks = np.empty((len(forms), 4), np.int64)
        marks[:, 0] = [entry[1] for entry in entries]
        marks[:, 1] = gaps
        marks[:, 2] = [entry[2] in own for entry in entries]
        marks[:, 3] = listed
        return [entry[0] for entry in entries], marks + np.array([0, _GAP, _SUBJECT, _LISTED])

    def pieces(self, ids: Sequence[tuple[int, ...]], marks: Array, subject: str | None) -> Pieces:
        """`subject [SEP] words`, from what `describe` gave."""
        named = (self.entry(form)[0] for form in word_forms(subject or "")[:_SUBJECT_WORDS])
        head = (self._open, *chain.from_iterable(named), self._close)
        runs = [head, *ids, (self._close,)]
        lengths = np.fromiter(map(len, runs), np.int64, len(runs))
        outer = np.array([[0, _GAP + SPACE, _SUBJECT + 2, _LISTED]])
        ends = np.cumsum(lengths)[:-1]
        return Pieces(
            np.fromiter(chain.from_iterable(runs), np.int64),
            np.repeat(np.concatenate([outer, marks, outer]), lengths, axis=0),
            np.stack([ends - lengths[:-1], ends - 1], axis=1),
        )
