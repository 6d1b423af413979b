"""A recipe: which kernels see which views, and how the SVM is fitted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kernels import make_kernel
from kernels.machine import Part
from store.errors import CmpwbError

GIVEN_VIEW = "given-"


class Recipe(NamedTuple):
    """`parts[i]` sees `views[i]`. A line of a peer's file has the views given-1, given-2, ..."""

    views: tuple[str, ...]
    parts: tuple[Part, ...]
    C: float = 1.0
    balanced: bool = True
    emphasised: bool = False


def _part(name: str, weight: float = 1, **settings: Any) -> Part:
    return Part(make_kernel(name, **settings), weight)


def best_recipe() -> Recipe:
    """The tuned sum; docs/pairs.md says how it was chosen."""
    tree = {"size": 3, "distance": 2, "decay": 0.4}
    chain = {"size": 2, "distance": 3, "decay": 0.6}
    facts = {"size": 2, "distance": 2, "decay": 1}
    parts = {
        "path-words": _part("snk-lookahead", **tree),
        "path-classes": _part("snk-lookahead", **tree),
        "path-relations": _part("snk-lookahead", **tree),
        "between-words": _part("snk-linear", **chain),
        "between-classes": _part("snk-linear", **chain),
        "sentence-words": _part("snk-linear", size=2, distance=1, decay=0.6),
        "skeleton": _part("snk-linear", size=3, distance=2, decay=0.8),
        "zones": _part("bow"),
        "near": _part("bow"),
        "setting": _part("snk", **facts),
        "verdict": _part("snk", **facts),
    }
    return Recipe(tuple(parts), tuple(parts.values()), C=0.05, emphasised=True)


def kernel_recipe(kernels: str, views: Sequence[str], *, balanced: bool, **settings: Any) -> Recipe:
    """Each kernel of a sum such as "pt+0.5*bow", normalised, on each of the views."""
    parts = []
    for term in kernels.lower().split("+"):
        factor, _, name = term.strip().rpartition("*")
        try:
            weight = float(factor or 1)
        except ValueError:
            raise CmpwbError(f"{factor!r} is no weight. Write a sum as in pt+0.5*bow.") from None
        parts.append(_part(name.strip(), weight, **settings))
    return Recipe(
        tuple(view for view in views for _ in parts), tuple(parts * len(views)), balanced=balanced
    )
