"""The Skip-node kernel with lexical similarity, as the paper's section 6 suggests.

Two fragments of `snk` that have the same shape match by the product of their words' similarities.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.features import occurrences
from cmpwb_kernels.forest import Forest
from cmpwb_kernels.limits import MAX_ALIGNMENT_STEPS, MAX_FRAGMENTS
from cmpwb_kernels.node_sets import too_many_fragments
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.vectors import Words


class _Groups(NamedTuple):
    """Fragments by shape, then by tree. A group is the fragments of one shape in one tree."""

    shapes: Array  # each group's, ascending
    trees: Array
    sizes: Array
    firsts: Array  # each group's first fragment, then their number
    words: Array  # (S, fragments)


class SmoothedSkipNodeChunk:
    def __init__(self, kernel: KernelSettings, forest: Forest, words: Words) -> None:
        self._words, self._count = words, len(forest.starts) - 1
        self._weights = kernel.decay ** np.arange(kernel.size + 1)
        shapes, members, sizes, counts = [], [], [], []
        for found in occurrences(kernel, forest):
            assert found.sets is not None
            shapes.append(found.ids)
            members.append(found.sets.members)
            sizes.append(found.sets.sizes)
            counts.append(np.diff(found.bounds))
            if sum(map(len, shapes)) > 4 * MAX_FRAGMENTS:
                raise too_many_fragments()
        order = np.argsort(np.concatenate(shapes), kind="stable")
        owners = np.repeat(np.arange(self._count, dtype=np.uint32), np.concatenate(counts))[order]
        self._shapes, self._sizes, self._members = (
            np.concatenate(pieces)[order] for pieces in (shapes, sizes, members)
        )
        self._members[np.arange(kernel.size) >= self._sizes[:, None]] = 0
        changes = (np.diff(self._shapes) != 0) | (np.diff(owners) != 0)
        firsts = np.flatnonzero(np.r_[True, changes, True]).astype(np.uint32)
        heads = firsts[:-1]
        nodes = np.ascontiguousarray(words.numbers[self._members].T)
        self._groups = _Groups(
            self._shapes[heads], owners[heads], self._sizes[heads], firsts, nodes
        )
        # No two trees take more steps than the worse of them takes with itself.
        if np.bincount(owners[heads], np.diff(firsts) ** 2.0).max() > MAX_ALIGNMENT_STEPS:
            raise KernelError(
                f"Aligning two trees is past the limit of {MAX_ALIGNMENT_STEPS:,} steps. "
                "Lower the size or the distance, or use snk."
            )

    def against(self, other: SmoothedSkipNodeChunk) -> Array:
        """Unnormalised values, of shape (these trees, the other's)."""
        mine, theirs = self._groups.shapes, other._groups.shapes
        lows, highs = (np.searchsorted(theirs, mine, side) for side in ("left", "right"))
        return self._sums(other, lows, highs, other._count)

    def diagonal(self) -> Array:
        own = np.arange(len(self._groups.shapes))
        return self._sums(self, own, own + 1, 1)[:, 0]

    def closest_sets(self, other: SmoothedSkipNodeChunk) -> Iterator[tuple[float, Array, Array]]:
        """For two chunks of one tree each: what each fragment adds to the kernel, its nodes, and
        the nodes of the other's fragment that is most like it."""
        table = self._words.against(other._words)
        lows, highs = (np.searchsorted(other._shapes, self._shapes, s) for s in ("left", "right"))
        for row in np.flatnonzero(highs > lows):
            size, span = self._sizes[row], slice(lows[row], highs[row])
            alike = table[self._groups.words[:size, row, None], other._groups.words[:size, span]]
            products = alike.prod(axis=0)
            best = other._members[span][alike.clip(0).prod(axis=0).argmax()]
            yield (
                float(self._weights[size] * products.sum()),
                self._members[row, :size],
                best[:size],
            )

    def _sums(self, other: SmoothedSkipNodeChunk, lows: Array, highs: Array, width: int) -> Array:
        out = np.zeros((self._count, width))
        table = self._words.against(other._words)
        _sum_products(self._groups, other._groups, lows, highs, table, self._weights, out)
        return out


@jit
def _sum_products(
    a: _Groups, b: _Groups, lows: Array, highs: Array, table: Array, weights: Array, out: Array
) -> None:
    """Group g of `a` meets b's groups from `lows[g]` to `highs[g]`, all of them at once.

    Neighbouring fragments that differ only in their last word are taken together, by adding
    those words' rows of `table`. Sums go to `out[a's tree, b's tree]`, or to its only column.
    """
    last_column = np.uint32(out.shape[1] - 1)
    sums, products = np.empty(b.words.shape[1]), np.empty(b.words.shape[1])
    merged = np.empty(table.shape[1])
    for group in range(len(lows)):
        low, high = b.firsts[lows[group]], b.firsts[highs[group]]
        if low == high:
            continue
        last = a.sizes[group] - 1
        sums[low:high] = 0.0
        row, stop = np.int64(a.firsts[group]), a.firsts[group + 1]
        while row < stop:
            ending = table[a.words[last, row]]
            following = row + 1
            while following < stop and high - low > len(merged) // 4:
                differ = False
                for place in range(last):
                    differ |= a.words[place, following] != a.words[place, row]
                if differ:
                    break
                added = table[a.words[last, following]]
                for word in range(len(merged)):
                    merged[word] = ending[word] + added[word]
                ending = merged
                following += 1
            ends = b.words[last]
            if last == 2:  # The usual size, in one pass.
                one, two = table[a.words[0, row]], table[a.words[1, row]]
                ones, twos = b.words[0], b.words[1]
                for each in range(low, high):
                    sums[each] += one[ones[each]] * two[twos[each]] * ending[ends[each]]
            else:
                for each in range(low, high):
                    products[each] = ending[ends[each]]
                for place in range(last):
                    one, ones = table[a.words[place, row]], b.words[place]
                    for each in range(low, high):
                        products[each] *= one[ones[each]]
                for each in range(low, high):
                    sums[each] += products[each]
            row = following
        for other in range(lows[group], highs[group]):
            total = 0.0
            for each in range(b.firsts[other], b.firsts[other + 1]):
                total += sums[each]
            out[a.trees[group], min(b.trees[other], last_column)] += weights[last + 1] * total
