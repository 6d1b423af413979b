"""scikit-learn's linear SVM, which trains every explicit kernel that it has the memory for."""

from __future__ import annotations

import threading
import warnings
from typing import TYPE_CHECKING

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.linear_svm import fit_linear, instance_costs

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# LIBLINEAR's copies take 24 bytes an entry; past this many, the matrix is solved where it lies.
_MOST_ENTRIES = 25_000_000
# LIBLINEAR has one random generator for the process, so two fits at once would not repeat.
_ONE_FIT = threading.Lock()


def fit_svm(
    matrix: csr_matrix, targets: Array, *, C: float, balanced: bool, loss: str = "hinge"
) -> tuple[Array, float]:
    """Weights and a bias that score the true targets above zero. Deterministic."""
    if matrix.nnz > _MOST_ENTRIES and loss == "hinge":
        return fit_linear(matrix, targets, C=C, balanced=balanced)
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    costs = instance_costs(targets, C=C, balanced=balanced)
    # The second tolerance is LIBLINEAR's own default; small problems can afford the first.
    tolerance = 0.01 if len(targets) < 10_000 else 0.1
    svm = LinearSVC(loss=loss, dual=True, tol=tolerance, max_iter=5000, random_state=0)
    with _ONE_FIT, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(matrix, targets, sample_weight=costs)
    return np.ascontiguousarray(svm.coef_[0]), float(svm.intercept_[0])
