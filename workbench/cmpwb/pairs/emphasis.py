"""The default recipe's SVM, which first stretches the fragments that tell the classes apart."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.liblinear import fit_svm

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_LEAST, _SLOPE = 0.5, 0.75
# Three weights in four are below this share of C, and dropping them leaves F1 as it was.
_NEGLIGIBLE = 0.08


def fit_emphasised(
    matrix: csr_matrix, targets: Array, *, C: float, balanced: bool, lean: float = 0
) -> tuple[Array, float]:
    """Scale each fragment by the log of how much likelier it is in one class, as in NB-SVM.

    The scales are folded into the weights, so a score is still a plain sum over fragments.
    `lean` is added to the bias.
    """
    owners = np.repeat(targets, np.diff(matrix.indptr))
    inside, outside = (
        np.bincount(matrix.indices[side], minlength=matrix.shape[1]) + 1.0
        for side in (owners, ~owners)
    )
    scales = _LEAST + _SLOPE * np.abs(np.log(inside / inside.sum() * outside.sum() / outside))
    stretched = matrix.astype(np.float64)
    stretched.data *= scales[stretched.indices]
    weights, bias = fit_svm(stretched, targets, C=C, balanced=balanced, loss="squared_hinge")
    weights *= scales
    weights[np.abs(weights) < _NEGLIGIBLE * min(C, 0.05)] = 0
    # Short mantissas compress.
    return weights.astype(np.float32).astype(np.float64), bias + lean
