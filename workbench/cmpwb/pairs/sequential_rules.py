"""The CSR baseline: class sequential rules (Jindal and Liu 2006), as the paper's section 1 has it.

Each comparative keyword gives a sequence: itself, amid the tags of the words around it. Rules
are the subsequences that are frequent in one class and predict it well. A window is so short
that listing its subsequences once, and counting them for each training set, finds exactly the
patterns that a pattern-growth miner would.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product
from typing import TYPE_CHECKING

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_store.records import Parse, Word

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

Pattern = tuple[str, ...]

_GRADED_TAGS = ("JJR", "JJS", "RBR", "RBS")
# Lemmas that can signal a comparison without a graded form.
_KEYWORDS = frozenset(
    """advantage against ahead alike alternative as beat behind blow choice choose compare
    comparable comparison compete contrast defeat differ difference different disadvantage
    dominate double downgrade edge equal equally equivalent exceed favor favour half identical
    improve improvement inferior instead lag lead like lose match outclass outdo outlast
    outperform outsell outshine outstrip over par prefer preferable rather recommend replace
    rival same similar superior surpass switch than top trump twice unlike unmatched upgrade
    versus vs vs. whereas win winner""".split()
)


def _is_keyword(word: Word) -> bool:
    return word.xpos in _GRADED_TAGS or not _KEYWORDS.isdisjoint(
        (word.lemma.lower(), word.text.lower())
    )


def _tag(word: Word) -> str:
    return word.upos if word.xpos == "_" else word.xpos


def _subsequences(items: Sequence[str]) -> set[Pattern]:
    return {found for size in range(len(items) + 1) for found in combinations(items, size)}


def patterns(parse: Parse, window: int) -> Iterator[Pattern]:
    """Every subsequence of a keyword's window that holds the keyword, as a word or as its tag."""
    keywords = [node for node, word in enumerate(parse) if _is_keyword(word)]
    items = [_tag(word) for word in parse]
    for node in keywords:
        items[node] = f"{parse[node].text.lower()}/{items[node]}"
    for node in keywords:
        before = _subsequences(items[max(0, node - window) : node])
        after = _subsequences(items[node + 1 : node + 1 + window])
        for left, pivot, right in product(before, (items[node], f"*/{_tag(parse[node])}"), after):
            yield (*left, pivot, *right)


class RuleMiner:
    """Which sentence holds which pattern. Nothing here has seen a label."""

    def __init__(self, parses: Sequence[Parse], *, window: int) -> None:
        held = [set(patterns(parse, window)) for parse in parses]
        counts = Counter(chain.from_iterable(held))
        self.patterns = sorted(pattern for pattern, count in counts.items() if count > 1)
        self.matrix = _incidence(held, self.patterns)
        items = sorted({item for pattern in self.patterns for item in pattern})
        self._items = _incidence([set(chain.from_iterable(own)) for own in held], items)
        self._members = _incidence([set(pattern) for pattern in self.patterns], items)

    def mine(self, sentences: Array, labels: Array, *, support: float, confidence: float) -> Array:
        """The columns of `matrix` that are rules, given these sentences' labels.

        Keywords differ greatly in frequency, so there is no one minimum support: a rule must hold
        twice, and in the share `support` of the sentences that have its rarest item.
        """
        if not self.patterns:
            return np.empty(0, np.intp)
        classes = (labels[:, None] == np.unique(labels)).astype(np.float64)
        counts = self.matrix[sentences].T @ classes
        best = counts.max(axis=1)
        frequencies = self._items[sentences].T @ np.ones(len(sentences))
        rarest = np.minimum.reduceat(frequencies[self._members.indices], self._members.indptr[:-1])
        frequent = best >= np.maximum(2, support * rarest)
        return np.flatnonzero(frequent & (best >= confidence * counts.sum(axis=1)))


def _incidence(
    rows: Sequence[set[Pattern]] | Sequence[set[str]], names: Sequence[object]
) -> csr_matrix:
    from scipy.sparse import csr_matrix

    place = {name: column for column, name in enumerate(names)}
    found = [sorted(place[name] for name in row if name in place) for row in rows]
    indices = np.fromiter(chain.from_iterable(found), np.int32)
    indptr = np.cumsum([0, *map(len, found)])
    return csr_matrix((np.ones(len(indices), np.float32), indices, indptr), (len(rows), len(names)))
