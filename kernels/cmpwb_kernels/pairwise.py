"""Matrices for the kernels that have no explicit feature map, a tile at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from cmpwb_kernels.alignment import AlignmentChunk
from cmpwb_kernels.all_pairs import Panel, panels, suits
from cmpwb_kernels.compiling import Array, in_threads, jit
from cmpwb_kernels.convolution import ConvolutionChunk
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.forest import CHUNK_NODES, chunks, pack
from cmpwb_kernels.limits import MAX_PAIRWISE_NODES
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.smoothed_skip_node import SmoothedSkipNodeChunk
from cmpwb_kernels.tree import Tree
from cmpwb_kernels.vectors import Words

_Chunk = AlignmentChunk | ConvolutionChunk | SmoothedSkipNodeChunk
_Trees = TypeVar("_Trees")
# Some consecutive trees, what normalises each, and the number of the first.
_Run = tuple[_Trees, Array, int]
_PAGE_CELLS = 512
# How many chunks of rows' trees make one of columns'.
_WIDEST = 4


class _Tile(NamedTuple):
    values: Array  # unnormalised
    down: Array  # what normalises each row
    across: Array
    top: int
    left: int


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
        forest, words = kernel.vectors.split(forest, trees)
    kind = SmoothedSkipNodeChunk if kernel.name == "snk-smoothed" else ConvolutionChunk
    return kind(kernel, forest, words)


def check_finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise KernelError(
            "A kernel value is past floating point's limit of 1e308. Lower the decay, or mu."
        )
    return values


class Side:
    """The trees along one side of a matrix. What is worked out for them is kept."""

    def __init__(self, kernel: KernelSettings, trees: Sequence[Tree], jobs: int = 1) -> None:
        self.kernel, self.trees, self._jobs = kernel, trees, jobs
        self._chunks: dict[int, list[_Run[_Chunk]]] = {}

    def chunks(self, span: int) -> list[_Run[_Chunk]]:
        """Runs of `span` times the usual number of nodes."""
        if span in self._chunks:
            return self._chunks[span]
        runs = list(chunks(self.trees, span * CHUNK_NODES))
        cuts = np.cumsum([0, *map(len, runs)]).tolist()
        known = np.concatenate([np.empty(0), *(run[1] for run in self._chunks.get(1, ()))])

        def load(place: int) -> _Run[_Chunk]:
            chunk, low, high = prepare(self.kernel, runs[place]), cuts[place], cuts[place + 1]
            if len(known):
                return chunk, known[low:high], low
            diagonal = chunk.diagonal() if self.kernel.normalize else np.ones(high - low)
            return chunk, _scales(diagonal), low

        return self._chunks.setdefault(span, in_threads(load, range(len(runs)), self._jobs))

    @cached_property
    def panels(self) -> list[_Run[Panel]]:
        runs, first = [], 0
        for panel in panels(self.kernel, self.trees):
            diagonal = np.ones(panel.count)
            if self.kernel.normalize:
                diagonal = np.concatenate(in_threads(panel.diagonal, panel.blocks, self._jobs))
            runs.append((panel, _scales(diagonal), first))
            first += panel.count
        return runs


def pairwise_diagonal(kernel: KernelSettings, trees: Sequence[Tree]) -> Array:
    if suits(kernel, trees, ()):
        diagonals = [p.diagonal(block) for p in panels(kernel, trees) for block in p.blocks]
    else:
        diagonals = [prepare(kernel, chunk).diagonal() for chunk in chunks(trees)]
    return check_finite(np.concatenate(diagonals))


def pairwise_gram(
    kernel: KernelSettings,
    trees: Sequence[Tree],
    others: Sequence[Tree] | None,
    out: Array,
    jobs: int,
) -> None:
    def place(tile: _Tile) -> None:
        if not _place(*tile, others is None, out):
            check_finite(tile.values)

    if others is None and kernel.normalize and kernel.vectors:
        # A smoothed diagonal costs more by itself than another pass over the matrix.
        pairwise_gram(replace(kernel, normalize=False), trees, None, out, jobs)
        scales = _scales(out.diagonal())
        for row, scale in zip(out, scales, strict=True):
            row *= scale * scales
    else:
        # Two threads that first touch one page both wait for it. Here each has its own.
        in_threads(_touch, np.array_split(out.reshape(-1), jobs) if jobs > 1 else (), jobs)
        rows = Side(kernel, trees, jobs)
        _each_tile(rows, rows if others is None else Side(kernel, others, jobs), place, jobs)
    if others is None and kernel.normalize:
        np.fill_diagonal(out, 1.0)


def pairwise_product(trees: Sequence[Tree], columns: Side, weights: Array) -> Array:
    """The matrix times `weights`, which has a row for each column. It is never held whole."""
    out = np.zeros((len(trees), weights.shape[1]))

    def add(tile: _Tile) -> None:
        values, down, across, top, left = tile
        scaled = across[:, None] * weights[left : left + len(across)]
        out[top : top + len(down)] += down[:, None] * (values @ scaled)

    with np.errstate(over="ignore", invalid="ignore"):
        _each_tile(Side(columns.kernel, trees), columns, add, 1)
    return check_finite(out)


def _each_tile(rows: Side, columns: Side, use: Callable[[_Tile], None], jobs: int) -> None:
    """If the two sides are one, the tiles may cover only the lower triangle."""
    square = rows is columns
    if suits(rows.kernel, rows.trees, () if square else columns.trees):
        for column, row in product(columns.panels, rows.panels):
            if not square or column[2] <= row[2]:
                _panel_tiles(row, column, use, jobs)
        return

    def fill(task: tuple[_Run[_Chunk], _Run[_Chunk]]) -> None:
        (b, across, left), (a, down, top) = task
        if not square or left < top + len(down):
            use(_Tile(a.against(b), down, across, top, left))  # type: ignore[arg-type]

    # An index is best wide. But in a square, half of a tile that crosses the diagonal is waste.
    bands, span = rows.chunks(1), _WIDEST if rows.kernel.name in ("sst", "pt") else 1
    span = max(1, min(span, len(bands) // 8)) if square else span
    in_threads(fill, product(columns.chunks(span), bands), jobs)


def _panel_tiles(
    row: _Run[Panel], column: _Run[Panel], use: Callable[[_Tile], None], jobs: int
) -> None:
    (a, down, top), (b, across, left) = row, column
    dots = b.words.vectors @ a.words.vectors.T

    def fill(block: range) -> None:
        # Within one panel of a square, a block meets the trees up to its own, and is turned.
        count = block.stop if a is b else a.count
        values, scales = a.against(count, b, block, dots), across[block.start : block.stop]
        if a is b:
            use(_Tile(values.T.copy(), scales, down[:count], left + block.start, top))
        else:
            use(_Tile(values, down, scales, top, left + block.start))

    in_threads(fill, b.blocks[::-1], jobs)


def _scales(diagonal: Array) -> Array:
    return 1 / np.sqrt(check_finite(diagonal))


@jit
def _touch(cells: Array) -> None:
    for cell in range(0, len(cells), _PAGE_CELLS):
        cells[cell] = 0.0


@jit
def _place(
    block: Array, down: Array, across: Array, top: int, left: int, square: bool, out: Array
) -> bool:
    """Scale a tile and copy it into `out`. False if it overflowed.

    In a `square` the lower triangle goes to both sides, since sums in another order differ.
    """
    height, width = block.shape
    overflowed = False
    for row in range(height):
        values, cells, scale = block[row], out[top + row, left : left + width], down[row]
        for column in range(min(width, top + row + 1 - left) if square else width):
            value = values[column] = cells[column] = values[column] * (scale * across[column])
            overflowed |= value - value != 0
    if square:
        for column in range(width):
            cells = out[left + column, top : top + height]
            for row in range(np.uint32(max(0, left + column - top)), np.uint32(height)):
                cells[row] = block[row, column]
    return not overflowed
