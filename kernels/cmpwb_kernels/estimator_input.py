"""What the estimators take as X: a sequence of trees, or a table with a tree in each cell."""

import math
import warnings
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils.validation import validate_data

from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.tree import Tree


def read_columns(estimator: Any, X: Any, *, fitting: bool) -> list[list[Tree]]:
    """X's trees, column by column. Fitting notes the columns, which later input must have."""
    if isinstance(X, str | Tree) or not (isinstance(X, Iterable) or hasattr(X, "__array__")):
        raise KernelError("Expected a sequence of trees; put a single tree in a list.")
    if not hasattr(X, "ndim"):
        X = list(X) if isinstance(X, Iterable) else np.asarray(X)
    if isinstance(X, list):
        table = bool(X) and isinstance(X[0], list | tuple | np.ndarray)
    else:
        table = X.ndim != 1
    if not table:
        trees = [_tree(cell, row) for row, cell in enumerate(X, 1)]
        _validated(estimator, np.empty((len(trees), 1), object), fitting)
        return [trees]
    cells = _validated(estimator, X, fitting)
    columns = [[_cell(cell, row) for row, cell in enumerate(column, 1)] for column in cells.T]
    if fitting and all(isinstance(cell, Real) for cell in cells.flat):
        warnings.warn("X holds only numbers, which match only where they are equal.", stacklevel=3)
    return columns


def _validated(estimator: Any, X: Any, fitting: bool) -> Any:
    rules = {"dtype": object, "ensure_all_finite": False, "ensure_min_samples": int(fitting)}
    try:
        return validate_data(estimator, X, reset=fitting, **rules)
    except (TypeError, ValueError) as error:
        raise KernelError(str(error)) from error


def _tree(cell: object, row: int) -> Tree:
    if isinstance(cell, str):
        return Tree.parse(cell, line=row)
    if not isinstance(cell, Tree):
        raise KernelError(
            f"Row {row} is a {type(cell).__name__}, not a Tree or its brackets. Reshape your data "
            "if it is one row of a table."
        )
    return cell


def _cell(cell: object, row: int) -> Tree:
    """A number beside the trees, such as a rating, is a tree of one node."""
    if isinstance(cell, str | Tree):
        return _tree(cell, row)
    if isinstance(cell, complex):
        raise KernelError(f"Complex data not supported, in row {row}.")
    if not isinstance(cell, Real):
        raise KernelError(f"Row {row} holds a {type(cell).__name__}, not a tree or a number.")
    if not math.isfinite(cell):
        raise KernelError(f"Row {row} holds NaN or infinity. Fill in the cell, or drop the row.")
    return Tree((repr(float(cell)),), (-1,))
