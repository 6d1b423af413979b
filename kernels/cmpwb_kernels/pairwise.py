"""Matrices for the kernels that have no explicit feature map, a tile of columns at a time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cmpwb_kernels.alignment import AlignmentChunk
from cmpwb_kernels.compiling import Array, in_threads, jit
from cmpwb_kernels.convolution import ConvolutionChunk
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.forest import chunks, pack
from cmpwb_kernels.limits import MAX_PAIRWISE_NODES
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.smoothed_skip_node import SmoothedSkipNodeChunk
from cmpwb_kernels.tree import Tree
from cmpwb_kernels.vectors import Words

_Chunk = AlignmentChunk | ConvolutionChunk | SmoothedSkipNodeChunk
_PAGE_CELLS = 512


def prepare(kernel: KernelSettings, trees: Sequence[Tree]) -> _Chunk:
    """One chunk of trees, ready to be compared with others."""
    largest = max(len(tree.labels) for tree in trees)
    if largest > MAX_PAIRWISE_NODES:
        raise KernelError(
            f"A tree of {largest:,} nodes is past {kernel.name}'s limit of "
            f"{MAX_PAIRWISE_NODES:,}. Split the tree, or use an explicit kernel such as snk."
        )
    forest = pack(trees)
    if kernel.name == "snk-graph":
        return AlignmentChunk(kernel, forest)
    words = Words.none(forest)
    if kernel.vectors:
        forest, words = kernel.vectors.split(forest, [x for tree in trees for x in tree.labels])
    kind = SmoothedSkipNodeChunk if kernel.name == "snk-smoothed" else ConvolutionChunk
    return kind(kernel, forest, words)


def check_finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise KernelError(
            "A kernel value is past floating point's limit of 1e308. Lower the decay, or mu."
        )
    return values


def pairwise_diagonal(kernel: KernelSettings, trees: Sequence[Tree]) -> Array:
    diagonals = [prepare(kernel, chunk).diagonal() for chunk in chunks(trees)]
    return check_finite(np.concatenate(diagonals))


def pairwise_gram(
    kernel: KernelSettings,
    trees: Sequence[Tree],
    others: Sequence[Tree] | None,
    out: Array,
    jobs: int,
) -> None:
    def load(chunk: list[Tree]) -> tuple[_Chunk, Array]:
        ready = prepare(kernel, chunk)
        diagonal = check_finite(ready.diagonal()) if kernel.normalize else np.ones(len(chunk))
        return ready, 1 / np.sqrt(diagonal)

    def load_rows(band: int) -> tuple[_Chunk, Array]:
        # Two threads that first touch one page both wait for it. Here each has its own.
        _touch(out[tops[band] : tops[band + 1]].reshape(-1))
        return load(bands[band])

    bands = list(chunks(trees))
    tops = np.cumsum([0, *map(len, bands)]).tolist()
    rows = in_threads(load_rows, range(len(bands)), jobs)
    columns = rows if others is None else in_threads(load, chunks(others), jobs)
    lefts = np.cumsum([0, *(len(scales) for _, scales in columns)]).tolist()

    def fill(task: tuple[int, range]) -> None:
        i, tiles = task
        a, a_scales = rows[i]
        for j in tiles:
            b, b_scales = columns[j]
            block = a.against(b)  # type: ignore[arg-type]  # One kernel made both.
            if not _place(block, a_scales, b_scales, tops[i], lefts[j], others is None, out):
                check_finite(block)

    # A task is a few tiles of one band: enough to be worth handing over, and small enough to share.
    step = max(1, len(rows) * len(columns) // (32 * jobs))
    spans = [range(i + 1 if others is None else len(columns)) for i in range(len(rows))]
    tasks = [(i, span[j : j + step]) for i, span in enumerate(spans) for j in span[::step]]
    in_threads(fill, sorted(tasks, key=lambda task: -len(task[1])), jobs)
    if others is None and kernel.normalize:
        np.fill_diagonal(out, 1.0)


@jit
def _touch(cells: Array) -> None:
    for cell in range(0, len(cells), _PAGE_CELLS):
        cells[cell] = 0.0


@jit
def _place(
    block: Array, down: Array, across: Array, top: int, left: int, square: bool, out: Array
) -> bool:
    """Scale a tile and copy it into `out`, in a `square` to both sides. False if it overflowed."""
    height, width = block.shape
    overflowed = False
    for row in range(height):
        values, cells, scale = block[row], out[top + row, left : left + width], down[row]
        for column in range(width):
            value = values[column] = cells[column] = values[column] * (scale * across[column])
            overflowed |= value - value != 0
    if square:
        for column in range(width):
            cells = out[left + column, top : top + height]
            # On the diagonal too, since sums in another order differ in the last bit.
            for row in range(np.uint32(column if top == left else 0), np.uint32(height)):
                cells[row] = block[row, column]
    return not overflowed
