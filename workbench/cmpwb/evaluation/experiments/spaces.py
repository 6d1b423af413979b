"""Feature spaces. Each is built once for a whole corpus, without labels, and sliced for a split.

A kernel becomes a Gram matrix for LIBSVM, unless it is explicit and the corpus is large.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Protocol

import numpy as np
from scipy.sparse import csr_matrix, diags, hstack
from sklearn import config_context
from sklearn.svm import SVC

from cmpwb.evaluation.experiments.dataset import Dataset
from cmpwb.evaluation.experiments.settings import RULES, System
from cmpwb.evaluation.experiments.splits import Split
from cmpwb.pairs.classifier import solver_of
from cmpwb.pairs.sequential_rules import RuleMiner
from cmpwb.training.kernel_cache import cached_gram
from cmpwb_kernels.compiling import Array
from cmpwb_kernels.linear_svm import instance_costs
from cmpwb_kernels.machine import Solver as Fit
from cmpwb_kernels.machine import design_matrix, fit_linear
from cmpwb_kernels.sums import add_weighted
from cmpwb_store.database import Store
from cmpwb_store.records import Json

# Up to this many pairs LIBSVM is the quicker, as the pairs of one sentence are nearly collinear,
# which slows the linear solver. Past it, the matrix grows as the square and features do not.
_MOST_FOR_GRAM = 2_500


class Solver(Protocol):
    def __call__(self, targets: Array, *, C: float, balanced: bool) -> Array:
        """Train on one side of a split, and score the other."""


# From a split, and the labels of its training side.
Space = Callable[[Split, Array], Solver]


class Spaces:
    def __init__(self, store: Store, data: Dataset, *, jobs: int) -> None:
        self._data = data
        self._gram = partial(cached_gram, store, jobs=jobs)
        self._miner = cache(lambda window: RuleMiner([p for _, p in data.parsed], window=window))
        # An ablation sums the same views many times over.
        self._block = lru_cache(32)(
            lambda view, part: design_matrix([part], [data.column(view)])[0]
        )
        self._last: tuple[System, Json, Space] | None = None

    def build(self, system: System, point: Json) -> Space:
        """The last one is kept, since a test often follows the search of the same space."""
        if self._last is None or self._last[:2] != (system, point):
            self._last = None  # Two Gram matrices may not fit in memory.
            self._last = system, point, self._build(system, point)
        return self._last[2]

    def _build(self, system: System, point: Json) -> Space:
        if system.kernel == RULES:
            return partial(_rules, self._miner(point["window"]), point, self._data.sentences)
        recipe = system.recipe(point, self._data.given, relations=self._data.relations)
        if recipe.emphasised:
            matrix = hstack(list(map(self._block, recipe.views, recipe.parts)), "csr")
            return partial(_as_trained, matrix, solver_of(recipe, self._data.classes))
        columns = [self._data.column(view) for view in recipe.views]
        kernels = [part.kernel for part in recipe.parts]
        if len(self._data.ids) > _MOST_FOR_GRAM and all(kernel.explicit for kernel in kernels):
            return partial(_explicit, compact(design_matrix(recipe.parts, columns)[0]))
        return partial(_implicit, add_weighted(recipe.parts, map(self._gram, kernels, columns)))


def compact(matrix: csr_matrix) -> csr_matrix:
    """The same dot products in far fewer columns.

    Most fragments occur in one tree only, where they add to its norm and to nothing else, so one
    column for each tree can stand for them all.
    """
    shared = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1
    squares = np.where(shared[matrix.indices], 0, matrix.data.astype(np.float64) ** 2)
    alone = np.sqrt(np.add.reduceat(squares, matrix.indptr[:-1]))
    return hstack(
        [matrix[:, np.flatnonzero(shared)], diags(alone, format="csr")], "csr", np.float32
    )


def _linear(train: csr_matrix, test: csr_matrix, fit: Fit = fit_linear) -> Solver:
    def solve(targets: Array, *, C: float, balanced: bool) -> Array:
        weights, bias = fit(train, targets, C=C, balanced=balanced)
        return np.asarray(test @ weights + bias)

    return solve


def _explicit(matrix: csr_matrix, split: Split, labels: Array) -> Solver:
    return _linear(matrix[split.train], matrix[split.test])


def _as_trained(matrix: csr_matrix, fit: Fit, split: Split, labels: Array) -> Solver:
    """As `train` has it, with only the fragments of the training side."""
    train = matrix[split.train]
    seen = np.flatnonzero(np.bincount(train.indices))
    return _linear(train[:, seen], matrix[split.test][:, seen], fit)


def _rules(miner: RuleMiner, point: Json, sentences: Array, split: Split, labels: Array) -> Solver:
    rules = miner.mine(
        sentences[split.train], labels, support=point["support"], confidence=point["confidence"]
    )
    matrix = miner.matrix[:, rules]
    counts = np.diff(matrix.indptr)
    matrix.data /= np.sqrt(np.repeat(counts, counts))
    return _linear(matrix[sentences[split.train]], matrix[sentences[split.test]])


def _implicit(gram: Array, split: Split, labels: Array) -> Solver:
    train, test = (gram[rows].take(split.train, axis=1) for rows in split)

    def solve(targets: Array, *, C: float, balanced: bool) -> Array:
        costs = instance_costs(targets, C=C, balanced=balanced)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            svm = SVC(kernel="precomputed").fit(train, targets, sample_weight=costs)
        return np.asarray(test[:, svm.support_] @ svm.dual_coef_[0] + svm.intercept_[0])

    return solve
