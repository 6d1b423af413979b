"""The Gram matrix of an explicit kernel, as one sparse product.

Fragments are dealt into shards by id, so that indexing them can run in threads and each shard's
table stays in cache. The number of shards is fixed, so sums do not depend on the thread count.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, in_threads, jit
from cmpwb_kernels.features import Features, feature_batches, squared_norms
from cmpwb_kernels.forest import chunks
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.tree import Tree

_SHARD_BITS = 3
_SHARDS = 1 << _SHARD_BITS
# A fragment in more than one tree of this many is quicker to add as a dense vector.
_DENSE_RATIO = 6
# Rows are filled a cacheful at a time, and a thread takes enough to own whole memory pages.
_CACHED_CELLS = 1 << 15
_TASK_CELLS = 1 << 19


class _Entries(NamedTuple):
    ids: Array
    trees: Array
    values: Array


class _Lists(NamedTuple):
    """Compressed sparse rows."""

    indptr: Array
    indices: Array
    values: Array


class _Shard(NamedTuple):
    rows: _Lists  # for each row's tree, its fragments in ascending order
    postings: _Lists  # for each fragment, the columns' trees that have it
    dense_rows: Array  # for each fragment, its row in `dense` or -1
    dense: Array


def sparse_gram(
    kernel: KernelSettings,
    trees: Sequence[Tree],
    others: Sequence[Tree] | None,
    out: Array,
    jobs: int,
) -> None:
    left, norms = _deal(kernel, trees, jobs)
    right = None if others is None else _deal(kernel, others, jobs)[0]
    height, width = out.shape

    def index(shard: int) -> _Shard:
        return _index(left[shard], right[shard] if right else None, height, width)

    shards = tuple(in_threads(index, range(_SHARDS), jobs))
    step, block = max(1, _TASK_CELLS // width), max(1, _CACHED_CELLS // width)

    def fill(first: int) -> None:
        _fill(shards, first, min(first + step, height), block, out)

    in_threads(fill, range(0, height, step), jobs)
    if others is None:
        np.fill_diagonal(out, 1.0 if kernel.normalize else np.concatenate(norms))


def _deal(
    kernel: KernelSettings, trees: Sequence[Tree], jobs: int
) -> tuple[list[list[_Entries]], list[Array]]:
    """For each shard its entries, in pieces; and the squared norms, unless they are all 1."""

    def deal(task: tuple[int, list[Tree]]) -> list[tuple[list[_Entries], Array]]:
        first, chunk = task
        dealt = []
        for batch in feature_batches(kernel, chunk, held=len(trees)):
            count = len(batch.ids)
            ids, owners, values = _entries(count)
            cuts = np.zeros(_SHARDS + 2, np.int64)
            _sort_by_shard(batch, first, cuts, _Entries(ids, owners, values))
            spans = map(slice, cuts[:-2].tolist(), cuts[1:-1].tolist())
            pieces = [_Entries(ids[span], owners[span], values[span]) for span in spans]
            dealt.append((pieces, np.empty(0) if kernel.normalize else squared_norms(batch)))
            first += len(batch.indptr) - 1
        return dealt

    parts = list(chunks(trees))
    firsts = np.cumsum([0, *map(len, parts[:-1])]).tolist()
    batches = [b for part in in_threads(deal, zip(firsts, parts, strict=True), jobs) for b in part]
    shards = [[pieces[shard] for pieces, _ in batches] for shard in range(_SHARDS)]
    return shards, [norms for _, norms in batches]


def _entries(count: int) -> _Entries:
    return _Entries(np.empty(count, np.uint64), np.empty(count, np.uint32), np.empty(count))


def _index(left: list[_Entries], right: list[_Entries] | None, height: int, width: int) -> _Shard:
    entries = _Entries(*map(np.concatenate, zip(*left, *(right or ()), strict=True)))
    split = sum(len(piece.ids) for piece in left)
    return _index_entries(entries, split, right is None, height, width)


@jit
def _sort_by_shard(batch: Features, first: int, cuts: Array, out: _Entries) -> None:
    indptr, ids, values = batch
    out_ids, out_trees, out_values = out
    shift = np.uint64(64 - _SHARD_BITS)
    for key in ids:
        cuts[(key >> shift) + np.uint64(2)] += 1
    for shard in range(_SHARDS):
        cuts[shard + 2] += cuts[shard + 1]
    for tree in range(len(indptr) - 1):
        for entry in range(indptr[tree], indptr[tree + 1]):
            key = ids[entry]
            cursor = (key >> shift) + np.uint64(1)
            place = np.uint64(cuts[cursor])
            cuts[cursor] += 1
            out_ids[place], out_trees[place], out_values[place] = key, first + tree, values[entry]


@jit
def _index_entries(entries: _Entries, split: int, square: bool, height: int, width: int) -> _Shard:
    """Entries before `split` are the rows', the rest the columns'; in a square, all are both."""
    ids, trees, values = entries
    numbers, count = _number_repeated(ids)
    by_fragment = _group(numbers[:split], trees[:split], values[:split], count)
    postings = by_fragment
    if not square:
        postings = _group(numbers[split:], trees[split:], values[split:], count)
    # Regrouping puts every row's fragments in one order, so the matrix is symmetric to the bit.
    fragments = np.empty(len(by_fragment.indices), np.uint32)
    dense_rows = np.empty(count, np.int64)
    dense_count = 0
    for fragment in range(count):
        for place in range(by_fragment.indptr[fragment], by_fragment.indptr[fragment + 1]):
            fragments[place] = fragment
        dense_rows[fragment] = -1
        if (postings.indptr[fragment + 1] - postings.indptr[fragment]) * _DENSE_RATIO > width:
            dense_rows[fragment] = dense_count
            dense_count += 1
    dense = np.zeros(dense_count * width)
    for fragment in range(count):
        if dense_rows[fragment] >= 0:
            for place in range(postings.indptr[fragment], postings.indptr[fragment + 1]):
                cell = dense_rows[fragment] * width + postings.indices[place]
                dense[cell] = postings.values[place]
    rows = _group(by_fragment.indices, fragments, by_fragment.values, height)
    return _Shard(rows, postings, dense_rows, dense)


@jit
def _number_repeated(ids: Array) -> tuple[Array, int]:
    """Number the ids that occur more than once. Most do not, and get a number past the count."""
    width = 64
    while width < 3 * len(ids):
        width *= 2
    table = np.zeros(width, np.uint32)
    mask = np.uint64(width - 1)
    numbers = np.empty(len(ids), np.uint32)
    count = 0
    for entry in range(len(ids)):
        slot = ids[entry] & mask
        while table[slot] and ids[table[slot] - 1] != ids[entry]:
            slot = (slot + np.uint64(1)) & mask
        if table[slot]:
            earlier = table[slot] - 1
            if numbers[earlier] == len(ids):
                numbers[earlier] = count
                count += 1
            numbers[entry] = numbers[earlier]
        else:
            table[slot] = entry + 1
            numbers[entry] = len(ids)
    return numbers, count


@jit
def _group(keys: Array, indices: Array, values: Array, count: int) -> _Lists:
    """A stable counting sort that leaves out keys of `count` and above."""
    indptr = np.zeros(count + 2, np.uint32)
    for key in keys:
        if key < count:
            indptr[key + 2] += 1
    for key in range(count):
        indptr[key + 2] += indptr[key + 1]
    total = np.int64(indptr[count + 1])
    out_indices, out_values = np.empty(total, np.uint32), np.empty(total)
    for entry in range(len(keys)):
        if keys[entry] < count:
            place = indptr[keys[entry] + 1]
            indptr[keys[entry] + 1] += 1
            out_indices[place], out_values[place] = indices[entry], values[entry]
    return _Lists(indptr, out_indices, out_values)


@jit
def _fill(shards: tuple[_Shard, ...], first: int, stop: int, block: int, out: Array) -> None:
    width = out.shape[1]
    for low in range(first, stop, block):
        high = min(low + block, stop)
        for row in range(low, high):
            for column in range(width):
                out[row, column] = 0.0
        for rows, postings, dense_rows, dense in shards:
            indptr, columns, values = postings
            for row in range(low, high):
                for entry in range(rows.indptr[row], rows.indptr[row + 1]):
                    fragment, value = rows.indices[entry], rows.values[entry]
                    if dense_rows[fragment] >= 0:
                        start = dense_rows[fragment] * width
                        for column in range(width):
                            out[row, column] += value * dense[np.uint64(start + column)]
                    else:
                        for place in range(indptr[fragment], indptr[fragment + 1]):
                            out[row, columns[place]] += value * values[place]
