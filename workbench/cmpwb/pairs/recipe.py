"""A recipe: which kernels see which views, and how the SVM is fitted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cmpwb.pairs.views import VIEWS
from cmpwb.pairs.word_vectors import word_vectors
from cmpwb_kernels import make_kernel
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.machine import Part
from cmpwb_kernels.settings import SMOOTHED
from cmpwb_kernels.vectors import WordVectors
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

GIVEN_VIEW = "given-"


class Recipe(NamedTuple):
    """`parts[i]` sees `views[i]`. A line of a peer's file has the views given-1, given-2, ...

    With `relations` it learns the classes of pairs in text, and not whether they are compared.
    """

    views: tuple[str, ...]
    parts: tuple[Part, ...]
    C: float = 1.0
    balanced: bool = True
    emphasised: bool = False
    relations: bool = False


def named_kernel(name: str, *, vectors: WordVectors | str | None = None, **settings: Any) -> Kernel:
    """`make_kernel`, where `vectors` may be a file's path, and are the bundled ones by default."""
    if name in SMOOTHED:
        loaded = vectors if isinstance(vectors, WordVectors) else word_vectors(vectors)
        settings["vectors"] = loaded
    return make_kernel(name, **settings)


def _part(name: str, weight: float = 1, **settings: Any) -> Part:
    return Part(named_kernel(name, **settings), weight)


_TREE: Json = {"name": "snk-lookahead", "size": 3, "distance": 2, "decay": 0.4}
_CHAIN: Json = {"name": "snk-linear", "size": 2, "distance": 3, "decay": 0.6}
_FACTS: Json = {"name": "snk", "size": 2, "distance": 2, "decay": 1}
_BAG: Json = {"name": "bow"}
# The kernel that suits each view. Any other view gets the paper's.
_KERNELS: dict[str, Json] = {
    "joining-tree": {"name": "snk", "size": 2, "distance": 3, "decay": 0.6},
    "path-words": _TREE,
    "path-classes": _TREE,
    "path-relations": _TREE,
    "between-words": _CHAIN,
    "between-classes": _CHAIN,
    "sentence-words": _CHAIN | {"distance": 1},
    "skeleton": {"name": "snk-linear", "size": 3, "distance": 2, "decay": 0.8},
    "zones": _BAG,
    "near": _BAG,
    "setting": _FACTS,
    "verdict": _FACTS,
    "nouns": _BAG,
    "kinds": _BAG | {"weight": 2},
    "bag": _BAG,
    "bag-between": _BAG,
}
# The views that the best recipe chooses among. docs/results.md shows what each earns.
CANDIDATES = tuple(view for view in _KERNELS if not view.startswith("bag"))
_COST, _RELATION_COST = 0.55, 0.9
_FOR_COMPARISON = (
    *("path-words", "path-relations", "between-words", "skeleton", "zones"),
    *("setting", "verdict"),
)
_FOR_RELATIONS = ("path-classes", "path-relations", "between-words", "zones", "nouns", "kinds")


def best_recipe(views: Sequence[str] = (), *, relations: bool = False, **settings: Any) -> Recipe:
    """The tuned sum, or the same on other views. `settings` replace those of every kernel."""
    views = tuple(views) or (_FOR_RELATIONS if relations else _FOR_COMPARISON)
    parts = tuple(_part(**_KERNELS.get(view, {"name": "snk"}) | settings) for view in views)
    # Each view adds to the kernel's size, so the cost falls as they are added.
    cost = round((_RELATION_COST if relations else _COST) / sum(p.weight for p in parts), 3)
    return Recipe(views, parts, C=cost, emphasised=True, relations=relations)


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
    """What the user asked for. With nothing set, the best recipe is used.

    `views` with no `kernel` are summed as in the best recipe, each under its own kernel.
    """

    kernel: str | None = None
    view: str | None = None
    views: tuple[str, ...] = ()
    size: int | None = None
    distance: int | None = None
    decay: float | None = None
    mu: float | None = None
    leaf_weight: float | None = None
    vectors: str | None = None
    C: float | None = None

    def settings(self) -> Json:
        names = ("size", "distance", "decay", "mu", "leaf_weight", "vectors")
        named = {name: getattr(self, name) for name in names}
        return {name: value for name, value in named.items() if value is not None}

    def recipe(self, given: int = 0, *, relations: bool = False) -> Recipe:
        """`given` is how many trees each line has, for a corpus of trees."""
        known = check_view(self.view, given)
        named = [self.view] if self.view else list(dict.fromkeys(self.views))
        for view in named:
            check_view(view, given)
        if given or self.kernel or self.view or (self.settings() and not self.views):
            # A class may have a direction, which the paper's tree does not show.
            views = named or (known if given else ["sided-tree" if relations else "pair-tree"])
            # The peers do not weight classes, so neither do we on their files.
            recipe = kernel_recipe(
                self.kernel or "snk", views, balanced=not given, **self.settings()
            )
        else:
            recipe = best_recipe(named, **{"relations": relations} | self.settings())
        if self.vectors and not any(part.kernel.vectors for part in recipe.parts):
            raise CmpwbError(f"Only {' and '.join(SMOOTHED)} use word vectors. Choose one.")
        recipe = recipe._replace(relations=relations)
        return recipe if self.C is None else recipe._replace(C=self.C)
