"""A kernel matrix as a NumPy file, or as LIBSVM's precomputed-kernel text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cmpwb.formats.output.files import write_text
from cmpwb_kernels.compiling import Array


def write_npy(path: Path, matrix: Array) -> None:
    with path.open("wb") as file:
        np.save(file, matrix)


def write_libsvm(path: Path, matrix: Array, classes: Sequence[str]) -> None:
    """LIBSVM's classes are numbers, so names are numbered from 1 in sorted order."""
    numbers = {name: name for name in classes}
    if not all(name.lstrip("+-").isdecimal() for name in numbers):
        numbers = {name: str(number) for number, name in enumerate(sorted(numbers), 1)}
    line = " ".join(f"{column}:%.12g" for column in range(1, matrix.shape[1] + 1))
    rows = enumerate(zip(classes, matrix, strict=True), 1)
    write_text(path, (f"{numbers[c]} 0:{n} {line % tuple(row.tolist())}\n" for n, (c, row) in rows))
