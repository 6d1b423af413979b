"""`kernels`, the first import name of `cmpwb_kernels`.

`transformers` depends on a package of the same name. Python prefers a package to a module, so where
both are installed theirs is the one imported, and neither overwrites the other's files.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

import cmpwb_kernels


class _Forwarder(MetaPathFinder, Loader):
    """Makes `kernels.tree` the very module `cmpwb_kernels.tree`, so that there is one `Tree`."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        ours = name.startswith("kernels.") and find_spec(f"cmpwb_{name}")
        return ModuleSpec(name, self) if ours else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"cmpwb_{module.__name__}")


sys.meta_path.insert(0, _Forwarder())
sys.modules[__name__] = cmpwb_kernels
