"""The subset tree kernel (Collins and Duffy 2001), the partial tree kernel (Moschitti 2006) and
its smoothed form (Croce, Moschitti and Basili 2011).

Only nodes with equal keys have a Δ other than zero. A key is a production for sst, a label for pt,
and a label without its word for spt. Δ is split in two: what the two nodes give alone, which is a
sparse product, and an *extra* from their children. Only equal *edges*, each a parent's key with a
child's, add to an extra, so an index of edges finds all the work that there is.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.convolution_index import Index, build_index, look_up
from cmpwb_kernels.forest import Forest
from cmpwb_kernels.hashing import hash_children
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.vectors import Words

# A key in more than one tree of this many is quicker to add as a dense vector.
_DENSE_RATIO = 6


class _Nodes(NamedTuple):
    starts: Array
    ends: Array
    words: Array
    keys: Array  # as the other side's index numbers them, or -1
    edges: Array  # likewise, the edge from the parent


class ConvolutionChunk:
    def __init__(self, kernel: KernelSettings, forest: Forest, words: Words) -> None:
        self._partial = kernel.name != "sst"
        self._decay, self._mu = kernel.decay, kernel.mu
        self._least = kernel.mu * kernel.decay**2 if self._partial else kernel.decay
        self._forest, self._words = forest, words
        self._count = len(forest.starts) - 1
        self._keys = forest.labels
        if not self._partial:
            self._keys = np.empty_like(forest.labels)
            hash_children(forest.labels, forest.ends, forest.labels, self._keys)
        # Each side brings the root, so that the kernel stays an inner product.
        self._leaf = float(kernel.leaf_weight**0.5)

    def against(self, other: ConvolutionChunk) -> Array:
        """Unnormalised values, of shape (these trees, the other's)."""
        out = np.empty((self._count, other._count))
        self._compare(other._index, self._words.against(other._words), out)
        return out

    def diagonal(self) -> Array:
        index, out = self._indexed(apart=True), np.empty((self._count, 1))
        self._compare(index, self._words.against(self._words), out, apart=True)
        return out[:, 0]

    def node_pairs(self, other: ConvolutionChunk) -> tuple[Array, Array, Array, Array]:
        """For two chunks of one tree each: every matching pair's nodes, similarity and Δ.

        Children come before their parents.
        """
        table = self._words.against(other._words)
        offsets, extras = self._compare(other._index, table, np.zeros((1, 1)))
        us, vs = (nodes[::-1] for nodes in np.nonzero(self._keys[:, None] == other._keys))
        mine, theirs = self._forest.ends[us] > us + 1, other._index.family.ranks[vs]
        alone = self._least * np.where(mine, 1, self._leaf) * np.where(theirs, 1, self._leaf)
        alike = table[self._words.numbers[us], other._words.numbers[vs]]
        return us, vs, alike, alike * (alone + extras[offsets[us] + theirs])

    @cached_property
    def _index(self) -> Index:
        return self._indexed(apart=False)

    def _indexed(self, *, apart: bool) -> Index:
        starts, _, _, _, ends = self._forest
        words = self._words.numbers
        return build_index(starts, self._keys, ends, words, self._leaf, self._partial, apart)

    def _compare(
        self, index: Index, table: Array, out: Array, *, apart: bool = False
    ) -> tuple[Array, Array]:
        starts, _, _, _, ends = self._forest
        keys, edges = look_up(starts, self._keys, ends, index, self._partial, apart)
        nodes = _Nodes(starts, ends, self._words.numbers, keys, edges)
        settings = self._partial, self._least, self._leaf, self._decay, self._mu
        return _sum_deltas(nodes, index, table, *settings, out)


@jit
def _sum_deltas(
    a: _Nodes,
    b: Index,
    table: Array,
    partial: bool,
    least: float,
    leaf: float,
    decay: float,
    mu: float,
    out: Array,
) -> tuple[Array, Array]:
    """Sum Δ(u, v) in `out[u's tree, v's tree]`, or in the only column that `out` has.

    `table` holds the words' similarities. Until u's tree is done, the extra of u and v is at
    `extras[offsets[u] + v's rank]`, which is zero if either is a leaf. Returns those two arrays.
    """
    last_column = np.uint32(out.shape[1] - 1)
    starts, ends, words, keys, edges = a
    lists, list_trees, list_words, list_weights = b.postings
    width = out.shape[1]
    dense_rows, dense = _common_keys(b, width)
    run_lengths, key_seats = b.family.run_lengths, b.family.key_seats
    _, indptr, trees, v_ranks, v_words, y_ranks, y_words, y_weights, seats, stops, heirs = b.edges
    zeros = most = len(b.keys.numbers) + 1
    for tree in range(len(out)):
        used = zeros
        for u in range(starts[tree], starts[tree + 1]):
            if keys[u] >= 0 and ends[u] > u + 1:
                used += 1 + run_lengths[keys[u]]
        most = max(most, used)
    offsets, extras = np.zeros(len(keys), np.uint64), np.zeros(most)
    # For pt, `before[y's seat]` sums the subsequences that end before u's child x and v's child y,
    # decayed by the children since. `carried` holds x's own share, until y has been matched with x.
    before, carried = np.empty(len(seats)), np.zeros(len(seats) + 1)
    for tree in range(len(out)):
        used = zeros
        for column in range(width):
            out[tree, column] = 0.0
        for u in range(starts[tree + 1] - 1, starts[tree] - 1, -1):
            key, word, own, fading = keys[u], words[u], np.uint64(0), 1.0
            if key < 0:
                continue
            alone = least if ends[u] > u + 1 else least * leaf
            if word:
                for at in range(lists[key], lists[key + 1]):
                    value = alone * list_weights[at] * table[word, list_words[at]]
                    out[tree, min(list_trees[at], last_column)] += value
            elif dense_rows[key]:
                row = dense_rows[key]
                for column in range(width):
                    out[tree, column] += alone * dense[row, column]
            else:
                for at in range(lists[key], lists[key + 1]):
                    out[tree, min(list_trees[at], last_column)] += alone * list_weights[at]
            following = u + 1
            while following < ends[u]:
                x, following = following, ends[following]
                edge, inner = edges[x], following > x + 1
                fading *= decay
                if edge < 0 or not (partial or inner):
                    continue
                low, high, below = indptr[edge], indptr[edge + 1], offsets[x]
                if not own:
                    own = offsets[u] = np.uint64(used)
                    used += 1 + run_lengths[key]
                    for cell in range(own, np.uint64(used)):
                        extras[cell] = 0.0
                    for cell in range(key_seats[key], key_seats[key + 1 if partial else key]):
                        before[cell] = 0.0
                elif partial:
                    for cell in range(key_seats[key], key_seats[key + 1]):
                        before[cell] *= fading
                if not partial:
                    for at in range(low, high):
                        cell = own + v_ranks[at]
                        gain = (least + extras[cell]) * (least + extras[below + y_ranks[at]])
                        extras[cell] += gain
                        out[tree, min(trees[at], last_column)] += gain
                    continue
                alone = least if inner else least * leaf
                x_word, fading, ahead, more = words[x], 1.0, 1 / decay, following < ends[u]
                for at in range(low, high):
                    y = seats[at]
                    delta = alone * y_weights[at] + extras[below + y_ranks[at]]
                    ending = table[x_word, y_words[at]] * delta * (1 + before[y])
                    gain = mu * ending
                    extras[own + v_ranks[at]] += gain
                    out[tree, min(trees[at], last_column)] += table[word, v_words[at]] * gain
                    if more:
                        # Divided by the decay, which the next child's fading gives back.
                        along = carried[y] * decay + ending * ahead
                        before[y] += carried[y]
                        for cell in range(np.uint32(y + 1), stops[at]):
                            before[cell] += along
                            along *= decay
                        carried[heirs[at]] = along
    return offsets, extras


@jit
def _common_keys(index: Index, width: int) -> tuple[Array, Array]:
    """For each key its row of a matrix of weights by tree, or 0 if it is rare; and that matrix."""
    lists, trees, words, weights = index.postings
    rows, count = np.zeros(len(lists) - 1, np.uint32), 1
    for key in range(len(rows)):
        low, high = lists[key], lists[key + 1]
        if (high - low) * _DENSE_RATIO > width > _DENSE_RATIO and not words[low]:
            rows[key] = count
            count += 1
    dense = np.zeros((count, width))
    for key, row in enumerate(rows):
        for at in range(lists[key], lists[key + 1 if row else key]):
            dense[row, trees[at]] += weights[at]
    return rows, dense
