"""The subset tree kernel (Collins and Duffy 2001), the partial tree kernel (Moschitti 2006) and
its smoothed form (Croce, Moschitti and Basili 2011).

Only nodes with equal keys have a Δ other than zero. A key is a production for sst, a label for pt,
and a label without its word for spt. Δ is split in two: what the two nodes give alone, which is a
sparse product, and an *extra* from their children, which few pairs of nodes have.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.forest import Forest
from cmpwb_kernels.hashing import hash_children
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.vectors import Words

_SCATTER = np.uint64(0x9E3779B97F4A7C15)
_ONE = np.uint32(1)


class _Keys(NamedTuple):
    distinct: Array
    table: Array  # open addressing: 1 + a place in `distinct`, or 0
    numbers: Array  # each node's place in `distinct`


class _Postings(NamedTuple):
    """For each key, the trees that have it. Neighbours with one tree and word are merged."""

    indptr: Array
    trees: Array
    words: Array
    weights: Array


class _Runs(NamedTuple):
    """For each key, a run of the nodes that have it and have children."""

    indptr: Array
    ranks: Array  # for each node, 1 + its place in its run; 0 for a leaf
    trees: Array
    words: Array
    masks: Array  # a bit for each child's key: nodes that share no bit share no child
    subtrees: Array  # hashes. Equal subtrees are neighbours, and have equal extras.
    firsts: Array  # where each one's children start in `_Children`, then their number


class _Children(NamedTuple):
    """The children of the runs' nodes, side by side."""

    nodes: Array
    numbers: Array
    ranks: Array
    words: Array
    weights: Array


class _Index(NamedTuple):
    starts: Array
    keys: _Keys
    postings: _Postings
    runs: _Runs
    children: _Children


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
        self._subtrees = np.empty_like(forest.labels)
        hash_children(forest.labels + words.numbers, forest.ends, self._subtrees, self._subtrees)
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
        mine, theirs = self._index.runs.ranks[us], other._index.runs.ranks[vs]
        alone = self._least * np.where(mine, 1, self._leaf) * np.where(theirs, 1, self._leaf)
        alike = table[self._words.numbers[us], other._words.numbers[vs]]
        return us, vs, alike, alike * (alone + extras[offsets[us] + theirs])

    def _indexed(self, *, apart: bool) -> _Index:
        starts, _, _, _, ends = self._forest
        return _index(
            starts, self._keys, self._subtrees, ends, self._words.numbers, self._leaf, apart
        )

    def _compare(self, a: _Index, b: _Index, table: Array, out: Array) -> tuple[Array, Array]:
        return _sum_deltas(a, b, table, self._partial, self._least, self._decay, self._mu, out)


@jit
def _slot(distinct: Array, table: Array, key: np.uint64) -> np.uint64:
    """Where the key is in the table, or the empty place where it would go."""
    mask = np.uint64(len(table) - 1)
    slot = key & mask
    while table[slot] and distinct[table[slot] - 1] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@jit
def _number(keys: Array) -> tuple[_Keys, int]:
    """Number the distinct keys as they come, and count them."""
    size, width = len(keys), 64
    while width < 2 * size:
        width *= 2
    known = _Keys(np.empty(size, np.uint64), np.zeros(width, np.uint32), np.empty(size, np.uint32))
    distinct, table, numbers = known
    count = 0
    for node in range(size):
        slot = _slot(distinct, table, keys[node])
        if not table[slot]:
            distinct[count] = keys[node]
            count += 1
            table[slot] = count
        numbers[node] = table[slot] - 1
    return known, count


@jit
def _index(
    starts: Array, keys: Array, subtrees: Array, ends: Array, words: Array, leaf: float, apart: bool
) -> _Index:
    """With `apart`, no two trees share a key, so each meets only itself."""
    size = len(keys)
    trees, degrees = np.empty(size, np.uint32), np.zeros(size, np.uint32)
    salted = np.empty(size, np.uint64)
    for tree in range(len(starts) - 1):
        for node in range(starts[tree], starts[tree + 1]):
            trees[node] = tree
            salted[node] = keys[node] + _SCATTER * np.uint64(tree if apart else 0)
            child = node + 1
            while child < ends[node]:
                degrees[node] += 1
                child = ends[child]
    known, count = _number(salted)
    numbers = known.numbers

    everyone = np.arange(size).astype(np.uint32)
    postings = _Postings(
        np.zeros(count + 1, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.zeros(size),
    )
    used, last = 0, -1
    for node in _sorted(everyone, numbers, count):
        same = last >= 0 and numbers[last] == numbers[node] and trees[last] == trees[node]
        if not (same and words[last] == words[node]):
            postings.trees[used], postings.words[used] = trees[node], words[node]
            used += 1
        postings.weights[used - 1] += 1.0 if degrees[node] else leaf
        postings.indptr[numbers[node] + 1] = used
        last = node

    # A run in order of degree makes the loops over children easy for the processor to predict.
    inner = _sorted(everyone, _number(subtrees)[0].numbers, size)
    inner = _sorted(_sorted(inner, degrees, size), numbers, count)
    runs = _Runs(
        np.zeros(count + 1, np.uint32),
        np.zeros(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.zeros(size, np.uint64),
        np.empty(size, np.uint64),
        np.zeros(size + 1, np.uint32),
    )
    children = _Children(
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size),
    )
    place = used = 0
    for node in inner:
        if degrees[node]:
            runs.trees[place], runs.words[place] = trees[node], words[node]
            runs.subtrees[place] = subtrees[node]
            runs.ranks[node] = place + 1 - runs.indptr[numbers[node]]
            child = node + 1
            while child < ends[node]:
                runs.masks[place] |= np.uint64(1) << (keys[child] >> np.uint64(58))
                children.nodes[used] = child
                used += 1
                child = ends[child]
            place += 1
            runs.firsts[place] = used
        runs.indptr[numbers[node] + 1] = place
    for place in range(used):
        child = children.nodes[place]
        children.numbers[place], children.ranks[place] = numbers[child], runs.ranks[child]
        children.words[place] = words[child]
        children.weights[place] = 1.0 if degrees[child] else leaf
    return _Index(starts, known, postings, runs, children)


@jit
def _sorted(nodes: Array, values: Array, count: int) -> Array:
    """A stable counting sort of `nodes` by their values, which are below `count`."""
    places = np.zeros(count + 1, np.uint32)
    for node in nodes:
        places[values[node] + 1] += 1
    for value in range(count):
        places[value + 1] += places[value]
    out = np.empty(len(nodes), np.uint32)
    for node in nodes:
        out[places[values[node]]] = node
        places[values[node]] += 1
    return out


@jit
def _sum_deltas(
    a: _Index,
    b: _Index,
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
    theirs = _add_lone_nodes(a, b, table, least, out)
    numbers, ranks = a.keys.numbers, a.runs.ranks
    b_indptr, _, b_trees, b_words, b_masks, b_subtrees, b_firsts = b.runs
    x_nodes, x_numbers, x_ranks, x_words, x_weights = a.children
    _, y_numbers, y_ranks, y_words, y_weights = b.children
    offsets = np.zeros(len(numbers), np.uint64)
    zeros = most = len(b.keys.numbers) + 1
    for tree in range(len(a.starts) - 1):
        used = zeros
        for u in range(a.starts[tree + 1] - 1, a.starts[tree] - 1, -1):
            if ranks[u] and theirs[numbers[u]] >= 0:
                offsets[u] = used
                used += 1 + b_indptr[theirs[numbers[u]] + 1] - b_indptr[theirs[numbers[u]]]
        most = max(most, used)
    extras, above = np.zeros(most), np.empty(zeros)
    sharing = np.empty(zeros, np.uint32)
    for tree in range(len(a.starts) - 1):
        for u in range(a.starts[tree + 1] - 1, a.starts[tree] - 1, -1):
            if not offsets[u]:
                continue
            own = a.runs.indptr[numbers[u]] + ranks[u] - 1
            mask, word = a.runs.masks[own], a.runs.words[own]
            first, stop = a.runs.firsts[own], a.runs.firsts[own + 1]
            low, high = b_indptr[theirs[numbers[u]]], b_indptr[theirs[numbers[u]] + 1]
            offset = offsets[u] + np.uint64(1) - np.uint64(low)
            extras[offsets[u]] = 0.0
            count = np.uint64(0)
            for place in range(low, high):
                extras[offset + place] = 0.0
                sharing[count] = place
                count += np.uint64(mask & b_masks[place] != 0)
            extra, subtree = 0.0, np.uint64(0)
            for turn in range(count):
                place = sharing[turn]
                start, end = b_firsts[place], b_firsts[place + _ONE]
                if turn and b_subtrees[place] == subtree:
                    pass
                elif partial:
                    # Subsequences of every length at once. For v's child y, `above[y]` sums those
                    # that end by y and by u's previous child, decayed by the children since.
                    total = 0.0
                    for x in range(first, stop):
                        key, below = theirs[x_numbers[x]], offsets[x_nodes[x]]
                        alone, x_word = least * x_weights[x], x_words[x]
                        along = corner = 0.0
                        for y in range(start, end):
                            same = np.uint32(y_numbers[y] == key)
                            delta = alone * y_weights[y] + extras[below + same * y_ranks[y]]
                            ending = same * table[x_word, y_words[y]] * delta * (1 + corner)
                            total += ending
                            along = along * decay + ending
                            corner = above[y] if x > first else 0.0
                            above[y] = along + decay * corner
                    extra = mu * total
                else:
                    product = 1.0
                    for step in range(np.uint32(min(stop - first, end - start))):
                        x, y = first + step, start + step
                        if x_ranks[x] and y_numbers[y] == theirs[x_numbers[x]]:
                            product *= 1 + least + extras[offsets[x_nodes[x]] + y_ranks[y]]
                    extra = least * (product - 1)
                extras[offset + place], subtree = extra, b_subtrees[place]
                out[tree, min(b_trees[place], last_column)] += table[word, b_words[place]] * extra
    return offsets, extras


@jit
def _add_lone_nodes(a: _Index, b: _Index, table: Array, least: float, out: Array) -> Array:
    """Add what matching nodes give without children. Returns b's number for a's keys, or -1."""
    a_indptr, a_trees, a_words, a_weights = a.postings
    b_indptr, b_trees, b_words, b_weights = b.postings
    last_column = np.uint32(out.shape[1] - 1)
    theirs = np.empty(len(a_indptr) - 1, np.int64)
    for key in range(len(theirs)):
        slot = _slot(b.keys.distinct, b.keys.table, a.keys.distinct[key])
        other = theirs[key] = np.int64(b.keys.table[slot]) - 1
        if other < 0:
            continue
        low, high = b_indptr[other], b_indptr[other + 1]
        for mine in range(a_indptr[key], a_indptr[key + 1]):
            tree, word, weight = a_trees[mine], a_words[mine], least * a_weights[mine]
            if word:
                for place in range(low, high):
                    value = weight * b_weights[place] * table[word, b_words[place]]
                    out[tree, min(b_trees[place], last_column)] += value
            else:
                for place in range(low, high):
                    out[tree, min(b_trees[place], last_column)] += weight * b_weights[place]
    return theirs
