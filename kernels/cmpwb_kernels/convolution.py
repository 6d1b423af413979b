"""The subset tree kernel (Collins and Duffy 2001) and the partial tree kernel (Moschitti 2006).

Only nodes with equal keys (productions for sst, labels for pt) have a Δ above zero. So a chunk's
nodes are sorted by key, and one tree meets all the chunk's trees at once by walking those runs.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.forest import Forest
from cmpwb_kernels.hashing import hash_children
from cmpwb_kernels.settings import KernelSettings


class _Nodes(NamedTuple):
    starts: Array
    keys: Array
    ends: Array
    trees: Array  # the tree that each node is in
    masks: Array  # a bit for each child's key: nodes that share no bit share no child


class _Runs(NamedTuple):
    """Nodes sorted so that those which can match a given node are consecutive."""

    keys: Array
    nodes: Array
    places: Array  # the inverse of `nodes`


class ConvolutionChunk:
    def __init__(self, kernel: KernelSettings, forest: Forest) -> None:
        self._settings = kernel.name == "pt", kernel.decay, kernel.mu
        keys = forest.labels
        if kernel.name == "sst":
            keys = np.empty_like(keys)
            hash_children(forest.labels, forest.ends, forest.labels, keys)
        self._count = len(forest.starts) - 1
        trees = np.repeat(np.arange(self._count, dtype=np.uint32), np.diff(forest.starts))
        masks = np.zeros(len(keys) + 1, np.uint64)  # The spare place takes the roots' parent, -1.
        np.bitwise_or.at(masks, forest.parents, np.uint64(1) << (keys >> np.uint64(58)))
        self._nodes = _Nodes(forest.starts, keys, forest.ends.astype(np.uint32), trees, masks)

    def against(self, other: ConvolutionChunk) -> Array:
        """Unnormalised values, of shape (these trees, the other's)."""
        out = np.zeros((self._count, other._count))
        self._compare(other, other._runs, out)
        return out

    def diagonal(self) -> Array:
        runs = self._sorted(np.lexsort((self._nodes.keys, self._nodes.trees)))
        out = np.zeros((self._count, 1))
        self._compare(self, runs, out, alone=True)
        return out[:, 0]

    def node_pairs(self, other: ConvolutionChunk) -> tuple[Array, Array, Array]:
        """For two chunks of one tree each, the nodes of every matching pair and its Δ."""
        lows, highs, deltas = self._compare(other, other._runs, np.zeros((1, 1)))
        nodes = np.arange(len(lows))[::-1]
        theirs = np.concatenate([other._runs.nodes[lows[node] : highs[node]] for node in nodes])
        return np.repeat(nodes, (highs - lows)[nodes]), theirs, deltas

    @cached_property
    def _runs(self) -> _Runs:
        return self._sorted(np.argsort(self._nodes.keys, kind="stable"))

    def _sorted(self, order: Array) -> _Runs:
        places = np.empty(len(order), np.uint32)
        places[order] = np.arange(len(order))
        return _Runs(self._nodes.keys[order], order.astype(np.uint32), places)

    def _compare(
        self, other: ConvolutionChunk, runs: _Runs, out: Array, *, alone: bool = False
    ) -> tuple[Array, Array, Array]:
        """Fill `out`. With `alone`, `runs` is sorted tree by tree, and each meets only itself."""
        lows, highs = np.empty((2, len(self._nodes.keys)), np.int64)
        if alone:
            changes = (np.diff(runs.keys) != 0) | (np.diff(self._nodes.trees) != 0)
            cuts = np.flatnonzero(np.r_[True, changes, True])
            lows[runs.nodes], highs[runs.nodes] = (
                np.repeat(side, np.diff(cuts)) for side in (cuts[:-1], cuts[1:])
            )
        else:
            mine = self._runs  # Searching for sorted keys is several times quicker.
            lows[mine.nodes] = np.searchsorted(runs.keys, mine.keys, "left")
            highs[mine.nodes] = np.searchsorted(runs.keys, mine.keys, "right")
        deltas = np.empty(np.add.reduceat(highs - lows, self._nodes.starts[:-1]).max())
        _sum_deltas(self._nodes, other._nodes, runs, lows, highs, *self._settings, deltas, out)
        return lows, highs, deltas


@jit
def _sum_deltas(
    a: _Nodes,
    b: _Nodes,
    runs: _Runs,
    lows: Array,
    highs: Array,
    partial: bool,
    decay: float,
    mu: float,
    deltas: Array,
    out: Array,
) -> None:
    """Add Δ(u, v) to `out[u's tree, v's tree]`, or to the only column that `out` has.

    Node u matches `runs.nodes[lows[u]:highs[u]]`. Children come before their parents, and
    Δ(u, v) is kept at `deltas[offsets[u] + runs.places[v]]` until u's tree is done.
    """
    starts, a_keys, a_ends, _, a_masks = a
    _, b_keys, b_ends, b_trees, b_masks = b
    _, nodes, places = runs
    offsets = np.empty(len(a_keys), np.int64)
    above = np.empty(len(b_keys))
    least = mu * decay * decay if partial else decay
    last_column = np.uint32(out.shape[1] - 1)
    for tree in range(len(starts) - 1):
        used = 0
        for u in range(starts[tree + 1] - 1, starts[tree] - 1, -1):
            offset = offsets[u] = used - lows[u]
            used += highs[u] - lows[u]
            mask, stop = a_masks[u], np.int64(a_ends[u])
            for place in range(lows[u], highs[u]):
                v = nodes[place]
                delta = least
                if mask & b_masks[v] and partial:
                    # Subsequences of every length at once. For v's child y, `above[y]` sums those
                    # that end by y and by u's previous child, decayed by the children since.
                    total = 0.0
                    x = u + 1
                    while x < stop:
                        along = corner = 0.0
                        y = np.int64(v + 1)
                        while y < b_ends[v]:
                            along *= decay
                            if a_keys[x] == b_keys[y]:
                                ending = deltas[offsets[x] + places[y]] * (1 + corner)
                                total += ending
                                along += ending
                            corner = above[y] if x > u + 1 else 0.0
                            above[y] = along + decay * corner
                            y = np.int64(b_ends[y])
                        x = a_ends[x]
                    delta += mu * total
                elif mask & b_masks[v]:
                    x, y = u + 1, np.int64(v + 1)
                    while x < stop and y < b_ends[v]:
                        if a_keys[x] == b_keys[y] and a_masks[x]:  # A leaf adds no factor.
                            delta *= 1 + deltas[offsets[x] + places[y]]
                        x, y = a_ends[x], np.int64(b_ends[y])
                deltas[offset + place] = delta
                out[tree, min(b_trees[v], last_column)] += delta
