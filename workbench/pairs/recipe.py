"""A recipe: which kernels see which views, and how the SVM is fitted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cmpwb_kernels import make_kernel
from cmpwb_kernels.machine import Part
from store.errors import CmpwbError
from store.records import Json
from workbench.pairs.views import VIEWS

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


def check_view(view: str | None, given: int) -> list[str]:
    """The views of lines with `given` trees, or with 0 of text. Any other `view` is refused."""
    known = [f"{GIVEN_VIEW}{n + 1}" for n in range(given)] or list(VIEWS)
    if view and view not in known:
        raise CmpwbError(f"There is no view {view!r}. Choose from: {', '.join(known)}.")
    return known


@dataclass(frozen=True, kw_only=True)
class KernelChoice:
    """What the user asked for. With nothing set, the best recipe is used."""

    kernel: str | None = None
    view: str | None = None
    size: int | None = None
    distance: int | None = None
    decay: float | None = None
    mu: float | None = None
    C: float | None = None

    def settings(self) -> Json:
        named = {name: getattr(self, name) for name in ("size", "distance", "decay", "mu")}
        return {name: value for name, value in named.items() if value is not None}

    def recipe(self, given: int = 0) -> Recipe:
        """`given` is how many trees each line has, for a corpus of trees."""
        known = check_view(self.view, given)
        if given or self.kernel or self.view or self.settings():
            views = [self.view] if self.view else known if given else ["pair-tree"]
            # The peers do not weight classes, so neither do we on their files.
            recipe = kernel_recipe(
                self.kernel or "snk", views, balanced=not given, **self.settings()
            )
        else:
            recipe = best_recipe()
        return recipe if self.C is None else recipe._replace(C=self.C)
