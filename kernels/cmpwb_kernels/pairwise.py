"""Matrices for the kernels that have no explicit feature map, a tile of columns at a time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cmpwb_kernels.alignment import AlignmentChunk
from cmpwb_kernels.compiling import Array, in_threads
from cmpwb_kernels.convolution import ConvolutionChunk
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.forest import chunks, pack
from cmpwb_kernels.limits import MAX_PAIRWISE_NODES
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.tree import Tree

_Chunk = AlignmentChunk | ConvolutionChunk


def prepare(kernel: KernelSettings, trees: Sequence[Tree]) -> _Chunk:
    """One chunk of trees, ready to be compared with others."""
    largest = max(map(len, trees))
    if largest > MAX_PAIRWISE_NODES:
        raise KernelError(
            f"A tree of {largest:,} nodes is past {kernel.name}'s limit of "
            f"{MAX_PAIRWISE_NODES:,}. Split the tree, or use an explicit kernel such as snk."
        )
    kind = AlignmentChunk if kernel.name == "snk-graph" else ConvolutionChunk
    return kind(kernel, pack(trees))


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

    rows = in_threads(load, chunks(trees), jobs)
    columns = rows if others is None else in_threads(load, chunks(others), jobs)
    tops, lefts = (np.cumsum([0, *(len(scales) for _, scales in side)]) for side in (rows, columns))

    def fill(tile: tuple[int, int]) -> None:
        i, j = tile
        (a, a_scales), (b, b_scales) = rows[i], columns[j]
        block = check_finite(a.against(b))  # type: ignore[arg-type]  # One kernel made both.
        if kernel.normalize:
            block *= np.outer(a_scales, b_scales)
        if a is b:  # Sums in another order differ in the last bit.
            block = np.tril(block) + np.tril(block, -1).T
        down, across = slice(tops[i], tops[i + 1]), slice(lefts[j], lefts[j + 1])
        out[down, across] = block
        if others is None:
            out[across, down] = block.T

    tiles = ((i, j) for i in range(len(rows)) for j in range(len(columns)))
    in_threads(fill, (tile for tile in tiles if others is not None or tile[1] <= tile[0]), jobs)
    if others is None and kernel.normalize:
        np.fill_diagonal(out, 1.0)
