"""Word vectors, by which the smoothed kernels let two different labels match in part."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.forest import Forest, label_hashes

# KeLP writes a word as LEX##how::w. A caret marks a node, as in than^.
_MARKED_WORD = re.compile(r"(LEX##|)(.*?)(::\w+|\^|)", re.DOTALL)


class Words(NamedTuple):
    """The words of some trees' nodes. Number 0 is for a label that has no vector."""

    numbers: Array  # for each node
    units: Array  # for each number, a vector of length 1; zeros for number 0

    @classmethod
    def none(cls, forest: Forest) -> Words:
        return cls(np.zeros(len(forest.labels), np.uint32), np.zeros((1, 1)))

    def against(self, other: Words) -> Array:
        """The similarity of each word with each of the other's, given that their keys match."""
        table: Array = self.units @ other.units.T
        # Squaring quietens the slight cosines of unrelated words. Unlike a threshold, it leaves
        # the kernel an inner product.
        table *= (1 + table) / 2
        table[0, 0] = 1
        return table


class WordVectors:
    """A table with a row for each word. Two words at a cosine of c have the similarity c(1 + c)/2.

    >>> vectors = WordVectors(["good", "great"], [[1, 0], [3, 4]])
    >>> from cmpwb_kernels import Tree, make_kernel
    >>> trees = [Tree.parse("(good)"), Tree.parse("(great)")]
    >>> round(float(make_kernel("spt", vectors=vectors).gram(trees)[0, 1]), 2)
    0.48
    """

    def __init__(self, words: Sequence[str], table: Any, *, name: str = "given") -> None:
        self.name, self.words = str(name), tuple(words)
        problem = "Word vectors need one word or more, each with a row of equally many numbers."
        try:
            self.table: Array = np.ascontiguousarray(table)
        except ValueError as error:
            raise KernelError(problem) from error
        shaped = self.table.ndim == 2 and self.table.size and len(self.table) == len(self.words)
        if not shaped or self.table.dtype.kind not in "iuf" or not np.isfinite(self.table).all():
            raise KernelError(problem)
        if not all(isinstance(word, str) for word in self.words):
            raise KernelError("The words of word vectors must be strings.")

    @classmethod
    def of(cls, vectors: WordVectors | Mapping[str, Any]) -> WordVectors:
        if isinstance(vectors, WordVectors):
            return vectors
        if not isinstance(vectors, Mapping):
            raise KernelError(f"vectors must map words to vectors, not be {vectors!r:.60}.")
        return cls(list(vectors), list(vectors.values()))

    @cached_property
    def digest(self) -> str:
        """Equal for equal tables, whatever their names."""
        total = hashlib.sha256(json.dumps([self.table.dtype.str, self.words]).encode())
        total.update(self.table.data)
        return total.hexdigest()[:24]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordVectors) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<{len(self.words):,} word vectors: {self.name}>"

    def __deepcopy__(self, memo: object) -> WordVectors:
        return self  # It never changes, and scikit-learn copies an estimator's settings often.

    def split(self, forest: Forest, labels: Sequence[str]) -> tuple[Forest, Words]:
        """Take the words that have vectors out of the labels. What is left must match exactly."""
        _, firsts, places = np.unique(forest.labels, return_index=True, return_inverse=True)
        rows, marks = zip(*(self._find(labels[node]) for node in firsts.tolist()), strict=True)
        known = np.array(rows) >= 0
        keys = np.where(known, ~label_hashes(list(marks)), forest.labels[firsts])
        units = np.zeros((1 + known.sum(), self.table.shape[1]))
        units[1:] = self.table[np.array(rows)[known]]
        units[1:] /= np.abs(units[1:]).max(axis=1, keepdims=True)  # So that no square overflows.
        units[1:] /= np.linalg.norm(units[1:], axis=1, keepdims=True)
        numbers = (np.cumsum(known) * known).astype(np.uint32)
        return forest._replace(labels=keys[places]), Words(numbers[places], units)

    def to_arrays(self) -> dict[str, Array]:
        listed = json.dumps({"name": self.name, "words": self.words}).encode()
        return {"words": np.frombuffer(listed, np.uint8), "table": self.table}

    @classmethod
    def from_arrays(cls, read: Callable[[str], Array]) -> WordVectors:
        listed = json.loads(read("words").tobytes())
        return cls(listed["words"], read("table"), name=listed["name"])

    @cached_property
    def _rows(self) -> dict[str, int]:
        """A word's first row counts. Zeros have no direction, so they are no vector."""
        return {self.words[row]: row for row in np.flatnonzero(self.table.any(1))[::-1].tolist()}

    def _find(self, label: str) -> tuple[int, str]:
        """The row of a label's word, or -1, and the marks around the word."""
        match = _MARKED_WORD.fullmatch(label)
        assert match
        before, word, after = match.groups()
        # NP and VB are categories, not the words "np" and "vb".
        for form in (word + after, word, word if word.isupper() else word.lower()):
            if form in self._rows:
                return self._rows[form], before + after
        return -1, ""
