"""The subset tree kernel (Collins and Duffy 2001), the partial tree kernel (Moschitti 2006) and
its smoothed form (Croce, Moschitti and Basili 2011).

Only nodes with equal keys have a Δ other than zero. A key is a production for sst, a label for pt,
and a label without its word for spt. Δ is split in two: what the two nodes give alone, which is a
sparse product, and an *extra* from their children. Only equal *edges*, each a parent's key with a
child's, add to an extra, so an index of edges finds all the work that there is.
"""

from __future__ import annotations

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.convolution_index import Index, Postings, build_index, translate
from cmpwb_kernels.forest import Forest
from cmpwb_kernels.hashing import hash_children
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.vectors import Words

# A key in more than one tree of this many is quicker to add as a dense vector.
_DENSE_RATIO = 6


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
        self._index = self._indexed(apart=False)

    def against(self, other: ConvolutionChunk) -> Array:
        """Unnormalised values, of shape (these trees, the other's)."""
        out = np.zeros((self._count, other._count))
        self._compare(self._index, other._index, self._words.against(other._words), out)
        return out

    def diagonal(self) -> Array:
        index, out = self._indexed(apart=True), np.zeros((self._count, 1))
        self._compare(index, index, self._words.against(self._words), out)
        return out[:, 0]

    def node_pairs(self, other: ConvolutionChunk) -> tuple[Array, Array, Array, Array]:
        """For two chunks of one tree each: every matching pair's nodes, similarity and Δ.

        Children come before their parents.
        """
        table = self._words.against(other._words)
        offsets, extras = self._compare(self._index, other._index, table, np.zeros((1, 1)))
        us, vs = (nodes[::-1] for nodes in np.nonzero(self._keys[:, None] == other._keys))
        mine, theirs = self._index.family.ranks[us], other._index.family.ranks[vs]
        alone = self._least * np.where(mine, 1, self._leaf) * np.where(theirs, 1, self._leaf)
        alike = table[self._words.numbers[us], other._words.numbers[vs]]
        return us, vs, alike, alike * (alone + extras[offsets[us] + theirs])

    def _indexed(self, *, apart: bool) -> Index:
        starts, _, _, _, ends = self._forest
        words = self._words.numbers
        return build_index(starts, self._keys, ends, words, self._leaf, self._partial, apart)

    def _compare(self, a: Index, b: Index, table: Array, out: Array) -> tuple[Array, Array]:
        keys, edges = translate(a.keys, b.keys), translate(a.edges.keys, b.edges.keys)
        settings = self._partial, self._least, self._decay, self._mu
        return _sum_deltas(a, b, keys, edges, table, *settings, out)


@jit
def _sum_deltas(
    a: Index,
    b: Index,
    their_keys: Array,
    their_edges: Array,
    table: Array,
    partial: bool,
    least: float,
    decay: float,
    mu: float,
    out: Array,
) -> tuple[Array, Array]:
    """Add Δ(u, v) to `out[u's tree, v's tree]`, or to the only column that `out` has.

    `table` holds the words' similarities. Until u's tree is done, the extra of u and v is at
    `extras[offsets[u] + v's rank]`, which is zero if either is a leaf. Returns those two arrays.
    """
    last_column = np.uint32(out.shape[1] - 1)
    _add_lone_nodes(a.postings, b.postings, their_keys, table, least, out)
    numbers, edge_numbers = a.keys.numbers, a.edges.keys.numbers
    _, _, ranks, firsts, degrees, children = a.family
    run_lengths, key_seats = b.family.run_lengths, b.family.key_seats
    _, indptr, trees, v_ranks, v_words, y_ranks, y_words, y_weights, seats, stops, heirs = b.edges
    zeros = most = len(b.keys.numbers) + 1
    for tree in range(len(a.starts) - 1):
        used = zeros
        for u in range(a.starts[tree], a.starts[tree + 1]):
            if ranks[u] and their_keys[numbers[u]] >= 0:
                used += 1 + run_lengths[their_keys[numbers[u]]]
        most = max(most, used)
    offsets, extras = np.zeros(len(numbers), np.uint64), np.zeros(most)
    # For pt, `before[y's seat]` sums the subsequences that end before u's child x and v's child y,
    # decayed by the children since. `carried` holds x's own share, until y has been matched with x.
    before, carried = np.empty(len(seats)), np.zeros(len(seats) + 1)
    for tree in range(len(a.starts) - 1):
        used = zeros
        for u in range(a.starts[tree + 1] - 1, a.starts[tree] - 1, -1):
            key = their_keys[numbers[u]]
            if key < 0 or not ranks[u]:
                continue
            word, own, fading = a.words[u], np.uint64(0), 1.0
            last = firsts[u] + degrees[u] - 1
            for seat in range(firsts[u], last + 1):
                x, edge = children[seat], their_edges[edge_numbers[seat]]
                fading *= decay
                if edge < 0 or not (partial or ranks[x]):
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
                alone, x_word, fading, ahead = least * a.weights[x], a.words[x], 1.0, 1 / decay
                for at in range(low, high):
                    y = seats[at]
                    delta = alone * y_weights[at] + extras[below + y_ranks[at]]
                    ending = table[x_word, y_words[at]] * delta * (1 + before[y])
                    gain = mu * ending
                    extras[own + v_ranks[at]] += gain
                    out[tree, min(trees[at], last_column)] += table[word, v_words[at]] * gain
                    if seat < last:
                        # Divided by the decay, which the next child's fading gives back.
                        along = carried[y] * decay + ending * ahead
                        before[y] += carried[y]
                        for cell in range(np.uint32(y + 1), stops[at]):
                            before[cell] += along
                            along *= decay
                        carried[heirs[at]] = along
    return offsets, extras


@jit
def _add_lone_nodes(
    a: Postings, b: Postings, theirs: Array, table: Array, least: float, out: Array
) -> None:
    """Add what matching nodes give without children. `theirs` is b's number for a's keys."""
    a_indptr, a_trees, a_words, a_weights = a
    b_indptr, b_trees, b_words, b_weights = b
    width = out.shape[1]
    last_column, dense = np.uint32(width - 1), np.empty(width)
    for key, other in enumerate(theirs):
        if other < 0:
            continue
        low, high = b_indptr[other], b_indptr[other + 1]
        common = (high - low) * _DENSE_RATIO > width
        if common:
            dense[:] = 0.0
            for place in range(low, high):
                dense[min(b_trees[place], last_column)] += b_weights[place]
        for mine in range(a_indptr[key], a_indptr[key + 1]):
            tree, word, weight = a_trees[mine], a_words[mine], least * a_weights[mine]
            if word:
                for place in range(low, high):
                    value = weight * b_weights[place] * table[word, b_words[place]]
                    out[tree, min(b_trees[place], last_column)] += value
            elif common:
                for column in range(width):
                    out[tree, column] += weight * dense[column]
            else:
                for place in range(low, high):
                    out[tree, min(b_trees[place], last_column)] += weight * b_weights[place]
