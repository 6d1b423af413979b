"""Fragment ids as columns: the training matrix, and looking ids up in a trained model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.features import Features
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.tree import Tree

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Tables outgrow the cache, so a block's memory is read first in loops without branches,
# which lets the processor wait for many misses at once.
_BLOCK = 256


class Vocabulary:
    """Sorted ids. They are spread evenly, so their top bits say where to look, at any size."""

    def __init__(self, ids: Array) -> None:
        self.ids = ids
        bits = max(1, len(ids).bit_length() - 1)
        self._shift = np.uint64(64 - bits)
        self._directory = np.zeros((1 << bits) + 1, np.uint32)
        _fill_directory(ids, self._shift, self._directory)

    def find(self, ids: Array) -> Array:
        """The position of each id, or -1."""
        found = np.full(len(ids), -1)
        if len(self.ids):
            _find(self.ids, self._directory, self._shift, ids, found)
        return found

    def match(self, features: Features) -> tuple[Array, Array, Array]:
        """The tree, position and value of each entry whose fragment is known."""
        found = self.find(features.ids)
        known = np.flatnonzero(found >= 0)
        trees = np.repeat(np.arange(len(features.indptr) - 1), np.diff(features.indptr))
        return trees[known], found[known], features.values[known]


def fragment_matrix(
    kernel: Kernel,
    trees: Sequence[Tree],
    *,
    scale: float = 1.0,
    dtype: type = np.float32,
    sort: bool = True,
) -> tuple[csr_matrix, Array]:
    """One row a tree and one column a fragment, and the columns' ids.

    Without `sort`, columns come as first met, which keeps each row's columns close in memory.
    """
    from scipy.sparse import csr_matrix

    lengths = [np.zeros(1, np.int64)]
    columns: Array = np.empty(0, np.int32)
    values: Array = np.empty(0, dtype)
    seen: Array = np.zeros(1, np.uint64)  # In the order first met, from 1: 0 is an empty slot.
    table: Array = np.zeros(0, np.int32)
    used = distinct = 0
    for batch in kernel.batches(trees, held=len(trees)):
        stop, most = used + len(batch.ids), distinct + len(batch.ids)
        _reserve(columns, stop)
        _reserve(values, stop)
        _reserve(seen, most + 1)
        if 3 * most > 2 * len(table):
            table = np.zeros(1 << (2 * most).bit_length(), np.int32)
            _rehash(seen[: distinct + 1], table)
        distinct = _number(batch.ids, table, seen, distinct, columns[used:stop])[0]
        values[used:stop] = batch.values * scale
        lengths.append(np.diff(batch.indptr))
        used = stop
    del table
    order = np.argsort(seen[1 : distinct + 1]) if sort else np.arange(distinct, dtype=np.int32)
    ids = seen[1:][order]
    del seen
    columns.resize(used, refcheck=False)
    values.resize(used, refcheck=False)
    _renumber(order, np.empty(distinct + 1, np.int32), columns)
    indptr = np.cumsum(np.concatenate(lengths), dtype=np.int32)
    return csr_matrix((values, columns, indptr), shape=(len(indptr) - 1, distinct)), ids


def _reserve(array: Array, length: int) -> None:
    """Grow in place: joining pieces at the end would hold the whole matrix twice."""
    if len(array) < length:
        array.resize(length + length // 16, refcheck=False)


@jit
def _rehash(seen: Array, table: Array) -> None:
    mask = np.uint64(len(table) - 1)
    for number in range(1, len(seen)):
        slot = seen[number] & mask
        while table[slot]:
            slot = (slot + np.uint64(1)) & mask
        table[slot] = number


@jit
def _number(ids: Array, table: Array, seen: Array, count: int, out: Array) -> tuple[int, int]:
    """Number ids as first met. Returns the new count, and a sum that keeps the early reads."""
    mask = np.uint64(len(table) - 1)
    touched = 0
    for low in range(0, len(ids), _BLOCK):
        high = min(low + _BLOCK, len(ids))
        for entry in range(low, high):
            out[entry] = table[ids[entry] & mask]
        for entry in range(low, high):
            touched += seen[out[entry]] == ids[entry]
        for entry in range(low, high):
            slot = ids[entry] & mask
            while table[slot] and seen[table[slot]] != ids[entry]:
                slot = (slot + np.uint64(1)) & mask
            if not table[slot]:
                count += 1
                table[slot] = count
                seen[count] = ids[entry]
            out[entry] = table[slot]
    return count, touched


@jit
def _renumber(order: Array, ranks: Array, columns: Array) -> None:
    for rank in range(len(order)):
        ranks[order[rank] + 1] = rank
    for entry in range(len(columns)):
        columns[entry] = ranks[columns[entry]]


@jit
def _fill_directory(ids: Array, shift: np.uint64, directory: Array) -> None:
    for key in ids:
        directory[(key >> shift) + np.uint64(1)] += 1
    for bucket in range(1, len(directory)):
        directory[bucket] += directory[bucket - 1]


@jit
def _find(known: Array, directory: Array, shift: np.uint64, ids: Array, found: Array) -> None:
    last = len(known) - 1
    for low in range(0, len(ids), _BLOCK):
        high = min(low + _BLOCK, len(ids))
        for entry in range(low, high):
            found[entry] = min(np.int64(directory[ids[entry] >> shift]), last)
        for _ in range(2):
            for entry in range(low, high):
                found[entry] = min(found[entry] + (known[found[entry]] < ids[entry]), last)
        for entry in range(low, high):
            place = found[entry]
            while place < last and known[place] < ids[entry]:
                place += 1
            found[entry] = place if known[place] == ids[entry] else -1
