"""Weighted sums of kernels."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.tree import Tree

# `columns[p][i]` is instance i's tree for part p.
Columns = Sequence[Sequence[Tree]]


@dataclass(frozen=True)
class Part:
    """One term of a sum."""

    kernel: Kernel
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.weight, Real) or not 0 <= self.weight < math.inf:
            raise KernelError(f"A kernel's weight must be 0 or more, not {self.weight!r}.")
        object.__setattr__(self, "weight", float(self.weight))


def add_weighted(parts: Sequence[Part], terms: Iterable[Array]) -> Array:
    """Sum one array for each part. They may be large or belong to a cache, so none is changed."""
    pairs = zip(parts, terms, strict=True)
    part, total = next(pairs)
    if len(parts) > 1 or part.weight != 1:
        total = part.weight * total
    for part, term in pairs:
        total += part.weight * term
    return total


class KernelSum:
    """A weighted sum of kernels over the same trees, given as (kernel, weight) pairs.

    >>> from cmpwb_kernels import make_kernel
    >>> both = KernelSum([(make_kernel("snk"), 1.0), (make_kernel("bow"), 0.5)])
    >>> both.gram([Tree.parse("(a (b))")]).tolist()
    [[1.5]]
    """

    def __init__(self, terms: Iterable[tuple[Kernel, float]]) -> None:
        self.parts = tuple(Part(kernel, weight) for kernel, weight in terms)
        if not self.parts:
            raise KernelError("A sum needs at least one kernel.")

    def gram(
        self, trees: Sequence[Tree], others: Sequence[Tree] | None = None, jobs: int = 1
    ) -> Array:
        return add_weighted(self.parts, (p.kernel.gram(trees, others, jobs) for p in self.parts))

    def diagonal(self, trees: Sequence[Tree]) -> Array:
        return add_weighted(self.parts, (part.kernel.diagonal(trees) for part in self.parts))
