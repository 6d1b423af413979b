"""An SVM as its support instances, for sums in which some kernel has no explicit feature map."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.contribution import Contribution
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.limits import MAX_GRAM_SIDE
from cmpwb_kernels.linear_svm import instance_costs
from cmpwb_kernels.pairwise import Side, pairwise_product
from cmpwb_kernels.shared import shared_fragments
from cmpwb_kernels.sums import Columns, Part, add_weighted
from cmpwb_kernels.tree import Tree

_SCORED_AT_ONCE = 2000
# Nodes are worked out for a part's largest contributions, from their heaviest shared fragments.
_TRACED_INSTANCES = 50
_TRACED_FRAGMENTS = 3


@dataclass(frozen=True)
class SupportModel:
    support: Array  # ascending indices in the training data
    coefficients: Array  # (support instances, scores)
    trees: list[list[Tree]]  # for each part, the support instances' trees
    # Those trees once they are indexed, by part and kernel.
    _sides: dict[tuple[int, Kernel], Side] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def train(
        cls,
        parts: Sequence[Part],
        columns: Columns,
        targets: list[Array],
        *,
        C: float,
        balanced: bool,
        gram: Callable[[Kernel, Sequence[Tree]], Array],
    ) -> tuple[SupportModel, list[float]]:
        count = len(targets[0])
        if count > MAX_GRAM_SIDE:
            raise KernelError(
                f"{count:,} instances are past the limit of {MAX_GRAM_SIDE:,} for a kernel that "
                "needs the whole matrix. Use fewer, or an explicit kernel such as snk."
            )
        costs = [instance_costs(target, C=C, balanced=balanced) for target in targets]
        trees = [list(column) for column in columns]
        matrix = add_weighted(parts, map(gram, (part.kernel for part in parts), trees))
        if matrix.max() > np.finfo(np.float32).max:  # LIBSVM caches rows in single precision.
            raise KernelError("Kernel values are past the SVM's limit of 3e38. Normalise them.")

        from sklearn.svm import SVC

        coefficients = np.zeros((count, len(targets)))
        biases = []
        for column, target in enumerate(targets):
            svm = SVC(kernel="precomputed").fit(matrix, target, sample_weight=costs[column])
            coefficients[svm.support_, column] = svm.dual_coef_[0]
            biases.append(float(svm.intercept_[0]))
        support = np.flatnonzero(coefficients.any(axis=1))
        kept = [[column[index] for index in support] for column in trees]
        return cls(support, coefficients[support], kept), biases

    def add_scores(self, parts: Sequence[Part], columns: Columns, scores: Array) -> None:
        for index, (part, column) in enumerate(zip(parts, columns, strict=True)):
            kernel, trees, support = part.kernel, iter(column), self.trees[index]
            side = self._sides.setdefault((index, kernel), Side(kernel, support))
            for first in range(0, len(scores), _SCORED_AT_ONCE):
                batch = list(islice(trees, _SCORED_AT_ONCE))
                if kernel.explicit:
                    sums = kernel.gram(batch, support) @ self.coefficients
                else:
                    sums = pairwise_product(batch, side, self.coefficients)
                scores[first : first + len(batch)] += part.weight * sums

    def contributions(
        self, parts: Sequence[Part], trees: Sequence[Tree], column: int
    ) -> list[Contribution]:
        found = []
        for index, (part, tree) in enumerate(zip(parts, trees, strict=True)):
            similarities = part.kernel.gram([tree], self.trees[index])[0]
            values = part.weight * similarities * self.coefficients[:, column]
            order = np.argsort(-np.abs(values), kind="stable")[: np.count_nonzero(values)]
            for rank, place in enumerate(order):
                other = self.trees[index][place]
                shared = []
                if rank < _TRACED_INSTANCES:
                    shared = shared_fragments(part.kernel, tree, other)[:_TRACED_FRAGMENTS]
                nodes = tuple(sorted({node for each in shared for node in each.nodes_a}))
                skipped = tuple(sorted({node for each in shared for node in each.skipped_a}))
                value, support = float(values[place]), int(self.support[place])
                found.append(Contribution(index, str(other), value, nodes, skipped, None, support))
        return found

    def to_arrays(self) -> dict[str, Array]:
        texts = {
            f"trees_{index}": np.frombuffer("\n".join(map(str, trees)).encode(), np.uint8)
            for index, trees in enumerate(self.trees)
        }
        return {"support": self.support, "coefficients": self.coefficients, **texts}

    @classmethod
    def from_arrays(cls, read: Callable[..., Array], *, parts: int, width: int) -> SupportModel:
        support = read("support", np.int64, None)
        coefficients = read("coefficients", np.float64, None, width)
        texts = (read(f"trees_{index}", np.uint8, None).tobytes() for index in range(parts))
        trees = [[Tree.parse(line) for line in text.decode().split("\n")] for text in texts]
        if {len(coefficients), *map(len, trees)} != {len(support)} or (np.diff(support) <= 0).any():
            raise ValueError("the support instances do not match their trees and coefficients")
        return cls(support, coefficients, trees)
