"""A linear SVM by dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan 2008).

It solves the problem of scikit-learn's `LinearSVC(loss="hinge")`, but on the matrix where it
lies, and in any number of threads at once. That suits very large corpora and grid searches.
On a matrix of 200 MB, `LinearSVC` needs 709 MB more and this needs 4 (benchmarks/svm_memory.py).
"""

from __future__ import annotations

import math
import warnings
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.errors import KernelError

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Training stops when the projected gradients, in units of the margin, span less than this.
# Large problems take LIBLINEAR's default, since the worst of many gradients is slow to settle.
_TOLERANCE, _LARGE_TOLERANCE, _LARGE = 0.01, 0.1, 10_000
_MAX_PASSES = 1000


def instance_costs(targets: Array, *, C: float, balanced: bool) -> Array:
    """What a margin error costs on each instance."""
    if not isinstance(C, Real) or not 0 < C < math.inf:
        raise KernelError(f"C must be a number above 0, not {C!r}.")
    counts = np.bincount(targets, minlength=2)
    if not counts.all():
        raise KernelError("Training needs instances of at least two classes.")
    shares = len(targets) / (2 * counts) if balanced else np.ones(2)
    return np.asarray(C * shares[targets.astype(np.intp)])


def fit_linear(
    matrix: csr_matrix, targets: Array, *, C: float = 1.0, balanced: bool = False
) -> tuple[Array, float]:
    """Weights and a bias that score the true targets above zero. Deterministic."""
    matrix = matrix.tocsr()
    targets = np.asarray(targets, bool)
    count = matrix.shape[0]
    if targets.shape != (count,):
        raise KernelError(f"There are {count:,} instances but {targets.size:,} targets.")
    costs = instance_costs(targets, C=C, balanced=balanced)
    rows = matrix.indptr, matrix.indices, matrix.data
    signs = np.where(targets, 1.0, -1.0)
    alphas = np.zeros(count)
    weights = np.zeros(matrix.shape[1] + 1)  # The last is the bias, the weight of a constant 1.
    random = np.random.RandomState(0)  # Unlike Generator, its stream is promised not to change.
    active, low, high = np.arange(count), -math.inf, math.inf
    visits = 0
    while visits < _MAX_PASSES * max(count, 1000):
        random.shuffle(active)
        visits += len(active)
        whole = len(active) == count
        kept, low, high = _sweep(*rows, signs, costs, alphas, weights, active, low, high)
        active = active[:kept]
        if high - low <= (_TOLERANCE if count < _LARGE else _LARGE_TOLERANCE):
            if whole:
                break
            active, low, high = np.arange(count), -math.inf, math.inf
    else:
        warnings.warn("The SVM stopped before it converged; normalise, or lower C.", stacklevel=2)
    return weights[:-1], float(weights[-1])


@jit
def _sweep(
    indptr: Array,
    indices: Array,
    values: Array,
    signs: Array,
    costs: Array,
    alphas: Array,
    weights: Array,
    active: Array,
    last_low: float,
    last_high: float,
) -> tuple[int, float, float]:
    """Optimise each active instance's alpha in turn, dropping those that are firmly at a bound.

    Returns how many stay active, and the range of their projected gradients.
    """
    kept = 0
    low = high = 0.0
    for row in active:
        columns, entries = indices[indptr[row] : indptr[row + 1]], values[indptr[row] :]
        score, norm = weights[-1], 1.0
        for entry in range(len(columns)):
            value = np.float64(entries[entry])
            score += weights[np.uint32(columns[entry])] * value
            norm += value * value
        gradient = signs[row] * score - 1
        if alphas[row] == 0:
            if gradient > last_high > 0:
                continue
            gradient = min(gradient, 0.0)
        elif alphas[row] == costs[row]:
            if gradient < last_low < 0:
                continue
            gradient = max(gradient, 0.0)
        active[kept] = row
        kept += 1
        low, high = min(low, gradient), max(high, gradient)
        if gradient:
            alpha = min(max(alphas[row] - gradient / norm, 0.0), costs[row])
            step = (alpha - alphas[row]) * signs[row]
            alphas[row] = alpha
            weights[-1] += step
            for entry in range(len(columns)):
                weights[np.uint32(columns[entry])] += step * entries[entry]
    return kept, low, high
