"""How this package uses numba: compiled on first use, cached, and run in ordinary threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast

from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
_Arguments = ParamSpec("_Arguments")
_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def jit(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Compile without the GIL. Callees stay in their caller's file, where the cache sees edits."""
    try:
        compiled = njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # Neither the package's folder nor the user's cache is writable.
        compiled = njit(function, nogil=True, error_model="numpy")
    return cast("Callable[_Arguments, _Result]", compiled)


def in_threads(
    function: Callable[[_Task], _Result], tasks: Iterable[_Task], jobs: int
) -> list[_Result]:
    """Map in order. numba's own pool resets torch's thread count and aborts after a fork."""
    if jobs == 1:
        return [function(task) for task in tasks]
    return list(_pool(jobs, os.getpid()).map(function, tasks))


@lru_cache(1)
def _pool(jobs: int, process: int) -> ThreadPoolExecutor:
    """Kept, because new threads cost as much as a small matrix. A fork gets its own."""
    return ThreadPoolExecutor(jobs)
