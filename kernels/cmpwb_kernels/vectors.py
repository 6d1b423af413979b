"""Word vectors, by which the smoothed kernels let two different labels match in part."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.forest import Forest, distinct, label_hashes
from cmpwb_kernels.tree import Tree

# KeLP writes a word as LEX##how::w. A caret marks a node, as in than^.
_MARKED_WORD = re.compile(r"(LEX##|)(.*?)(::\w+|\^|)", re.DOTALL)
_EXACT_BYTES = 2**24 // 128**2


class Words(NamedTuple):
    """The words of some trees' nodes. Number 0, for labels with no vector, meets only itself."""

    numbers: Array  # for each node
    vectors: Array  # for each number
    scales: Array  # 1 over each vector's length

    @classmethod
    def none(cls, forest: Forest) -> Words:
        return cls(np.zeros(len(forest.labels), np.uint32), np.ones((1, 1)), np.ones(1))

    def against(self, other: Words) -> Array:
        """The similarity of each word with each of the other's, given that their keys match."""
        return _similarities(self.vectors @ other.vectors.T, self.scales, other.scales)


@jit
def _similarities(dots: Array, down: Array, across: Array) -> Array:
    table = np.empty((len(down), len(across)))
    for row, scale in enumerate(down):
        for column in range(len(across)):
            cosine = dots[row, column] * (scale * across[column])
            # Squaring quietens the slight cosines of unrelated words. Unlike a threshold, it
            # leaves the kernel an inner product.
            table[row, column] = cosine * (1 + cosine) / 2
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

    def split(self, forest: Forest, trees: Sequence[Tree]) -> tuple[Forest, Words]:
        """Take the words that have vectors out of the labels. What is left must match exactly."""
        labels = list(chain.from_iterable(tree.labels for tree in trees))
        firsts, places = distinct(forest.labels)
        rows, marks = zip(*[self._find(labels[node]) for node in firsts.tolist()], strict=True)
        known = np.array(rows) >= 0
        keys = np.where(known, ~label_hashes(list(marks)), forest.labels[firsts])
        found = self.table[np.array(rows)[known]]
        # Single precision is twice as fast, and multiplies so few bytes with no rounding at all.
        exact = found.dtype == np.int8 and found.shape[1] <= _EXACT_BYTES
        vectors: Array = np.zeros((1 + len(found), found.shape[1]), np.float32 if exact else float)
        vectors[0, 0], vectors[1:] = 1, found
        if not exact:
            vectors /= np.abs(vectors).max(axis=1, keepdims=True)  # So that no square overflows.
        scales = np.vecdot(vectors, vectors).astype(np.float64) ** -0.5
        numbers = (np.cumsum(known) * known).astype(np.uint32)
        return forest._replace(labels=keys[places]), Words(numbers[places], vectors, scales)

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
