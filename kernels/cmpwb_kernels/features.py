"""Explicit feature maps: each tree's fragments are enumerated once, whatever it is compared to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.forest import Forest, mirror, pack
from cmpwb_kernels.hashing import hash_children, hash_node_sets
from cmpwb_kernels.limits import MAX_ENTRIES
from cmpwb_kernels.node_sets import NodeSets, link, node_sets, renumber
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.tree import Tree


class Features(NamedTuple):
    """Tree i has the distinct fragments `ids[indptr[i]:indptr[i + 1]]`, in no special order."""

    indptr: Array
    ids: Array
    values: Array


class Occurrences(NamedTuple):
    """Every occurrence of a fragment in some consecutive trees."""

    bounds: Array  # each tree's first occurrence, then their number
    ids: Array
    powers: Array  # of the decay
    sets: NodeSets | None  # None for whole subtrees, where occurrence i is rooted at node i


def occurrences(kernel: KernelSettings, forest: Forest) -> Iterator[Occurrences]:
    if kernel.name == "st":
        ids = np.empty_like(forest.labels)
        hash_children(forest.labels, forest.ends, ids, ids)
        inner = np.cumsum(np.r_[0, forest.ends > np.arange(1, len(ids) + 1)])
        yield Occurrences(forest.starts, ids, np.maximum(inner[forest.ends] - inner[:-1], 1), None)
        return
    size = 1 if kernel.name == "bow" else kernel.size
    walked, origins = mirror(forest) if kernel.name == "snk-lookahead-rtl" else (forest, None)
    graph = link(walked, size=size, distance=kernel.distance, downward=kernel.name == "snk-linear")
    for sets in node_sets(graph, size=size, chains=kernel.name not in ("snk", "snk-smoothed")):
        if origins is not None:
            renumber(sets, origins)
        ids = np.empty(len(sets.sizes), np.uint64)
        hash_node_sets(sets.members, sets.sizes, *forest[1:], ids)
        yield Occurrences(sets.bounds, ids, sets.sizes, sets)


def tally(kernel: KernelSettings, found: Occurrences) -> Features:
    """A fragment's value is its count times the square root of its weight in the kernel."""
    decay = 1.0 if kernel.name == "bow" else kernel.decay
    amounts = decay ** (np.arange(int(found.powers.max()) + 1) / 2)
    count = len(found.ids)
    features = Features(np.zeros_like(found.bounds), np.empty(count, np.uint64), np.empty(count))
    _tally(found.bounds, found.ids, found.powers, amounts, kernel.normalize, features)
    stop = features.indptr[-1]
    return Features(features.indptr, features.ids[:stop], features.values[:stop])


def feature_batches(
    kernel: KernelSettings, chunk: Sequence[Tree], *, held: int = 0
) -> Iterator[Features]:
    """The features of a chunk, a few trees at a time.

    `held` is how many trees the caller means to keep features for. If they would not fit at
    this chunk's rate, that is said now and not when memory runs out.
    """
    trees = entries = 0
    for found in occurrences(kernel, pack(chunk)):
        features = tally(kernel, found)
        trees += len(features.indptr) - 1
        entries += len(features.ids)
        # A few large trees say little about the rest, so the rate is over at least 100.
        if entries * held > MAX_ENTRIES * max(trees, 100):
            raise KernelError(
                f"At about {entries // trees:,} fragments a tree, {held:,} trees are past the "
                f"limit of {MAX_ENTRIES:,} fragments in all. Lower the size or the distance, "
                "or use fewer trees."
            )
        yield features


def join(batches: Sequence[Features]) -> Features:
    lengths = [np.diff(batch.indptr) for batch in batches]
    return Features(
        np.cumsum(np.concatenate([np.zeros(1, np.int64), *lengths])),
        np.concatenate([np.empty(0, np.uint64), *(batch.ids for batch in batches)]),
        np.concatenate([np.empty(0), *(batch.values for batch in batches)]),
    )


def squared_norms(features: Features) -> Array:
    return np.add.reduceat(features.values**2, features.indptr[:-1])


@jit
def _tally(
    bounds: Array, found: Array, powers: Array, amounts: Array, normalize: bool, out: Features
) -> None:
    """Merge each tree's equal ids through an open-addressing table of positions in `out`."""
    indptr, ids, values = out
    width = 64
    for tree in range(len(bounds) - 1):
        while width < 4 * (bounds[tree + 1] - bounds[tree]):
            width *= 2
    # Positions before the current tree count as empty, so the table is never cleared.
    table = np.zeros(width, np.uint32)
    mask = np.uint64(width - 1)
    count = 0
    for tree in range(len(bounds) - 1):
        first = count
        for place in range(bounds[tree], bounds[tree + 1]):
            key = found[place]
            slot = key & mask
            while table[slot] > first and ids[table[slot] - 1] != key:
                slot = (slot + np.uint64(1)) & mask
            if table[slot] > first:
                values[table[slot] - 1] += amounts[powers[place]]
            else:
                ids[count] = key
                values[count] = amounts[powers[place]]
                count += 1
                table[slot] = count
        indptr[tree + 1] = count
        if normalize:
            own = values[first:count]
            total = 0.0
            for place in range(len(own)):
                total += own[place] * own[place]
            scale = 1 / np.sqrt(total)
            for place in range(len(own)):
                own[place] *= scale
