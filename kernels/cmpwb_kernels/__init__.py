"""Trees and tree kernels. Importing this package loads neither NumPy nor numba."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.tree import Tree

if TYPE_CHECKING:
    from cmpwb_kernels.estimators import FragmentVectorizer, TreeKernelClassifier
    from cmpwb_kernels.kernel import make_kernel
    from cmpwb_kernels.sums import KernelSum

__all__ = [
    "FragmentVectorizer",
    "KernelError",
    "KernelSum",
    "Tree",
    "TreeKernelClassifier",
    "make_kernel",
]

_MODULES = {
    "FragmentVectorizer": "estimators",
    "KernelSum": "sums",
    "TreeKernelClassifier": "estimators",
    "make_kernel": "kernel",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"cmpwb_kernels.{_MODULES[name]}"), name)
