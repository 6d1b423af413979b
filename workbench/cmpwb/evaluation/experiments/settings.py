"""What an experiment is: its systems with their grids, its splits and its tables."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from cmpwb.pairs.recipe import CANDIDATES, KernelChoice, Recipe, best_recipe
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

RULES = "csr"
DEFAULT = "default"
RECIPE = "recipe"
EACH = ("without", "with", "alone")
KERNEL_KEYS = ("size", "distance", "decay", "mu", "leaf_weight")
RULE_KEYS = ("window", "support", "confidence")
FIT_KEYS = ("learns", "balanced", "C")


@dataclass(frozen=True, kw_only=True)
class System:
    """`kernel` is a kernel, a sum of kernels, `RULES`, `DEFAULT` or `RECIPE`.

    `RECIPE` is the kernel of `DEFAULT` with no reader, on other `views` if any are given. With
    `each` it stands for one system a view. `examples` is the most pairs that it may train on.
    `vectors` is a file of word vectors. Their digest keeps a run from resuming after they change.
    """

    kernel: str
    view: str | None = None
    views: tuple[str, ...] = ()
    each: str | None = None
    examples: int | None = None
    vectors: str | None = None
    vectors_digest: str | None = None
    grid: dict[str, list[Any]] = field(default_factory=dict)

    def spaces(self) -> list[Json]:
        """The points of the grid that change the features."""
        return self._points((*KERNEL_KEYS, *RULE_KEYS))

    def fits(self) -> list[Json]:
        """The points of the grid that change only the SVM."""
        return self._points(FIT_KEYS)

    def recipe(self, space: Json, given: int = 0, *, relations: bool = False) -> Recipe:
        if self.kernel in (DEFAULT, RECIPE):
            return best_recipe(self.views, relations=relations, **space)
        choice = KernelChoice(
            kernel=self.kernel, view=self.view, views=self.views, vectors=self.vectors, **space
        )
        return choice.recipe(given, relations=relations)

    def variants(self, name: str, *, relations: bool) -> dict[str, "System"]:
        """The systems that it stands for, by name."""
        if not self.each:
            return {name: self}
        own = self.recipe({}, relations=relations).views
        lists: dict[str, dict[str, tuple[str, ...]]] = {
            "without": {view: tuple(v for v in own if v != view) for view in own},
            "with": {view: (*own, view) for view in CANDIDATES if view not in own},
            "alone": {view: (view,) for view in own},
        }
        return {
            f"{name} {view}": replace(self, each=None, views=views)
            for view, views in lists[self.each].items()
            if views
        }

    def _points(self, keys: Iterable[str]) -> list[Json]:
        axes = {key: self.grid[key] for key in keys if key in self.grid}
        return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


@dataclass(frozen=True, kw_only=True)
class Table:
    """Each system is tested `against` one of them, or else against the best."""

    title: str
    systems: list[str]
    level: str = "pairs"
    against: str | None = None


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """With `folds`, the splits are those of cross-validation. `sentences` is for timing.

    `file` is the text that it was read from.
    """

    title: str
    file: str
    task: str = "pairs"
    seed: int = 0
    splits: int = 10
    test_share: float = 0.2
    folds: int | None = None
    also_train: list[str] = field(default_factory=list)
    learner: str = "logistic"
    sentences: int = 500
    systems: dict[str, System] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)

    def expanded(self, *, relations: bool) -> "Experiment":
        """With every system that stands for several replaced by those."""
        variants = {n: own.variants(n, relations=relations) for n, own in self.systems.items()}
        names = Counter(name for own in variants.values() for name in own)
        if twice := [name for name, count in names.items() if count > 1]:
            raise CmpwbError(f"Two systems would be called {twice[0]!r}. Rename one.")
        tables = [
            replace(table, systems=[name for own in table.systems for name in variants[own]])
            for table in self.tables
        ]
        systems = {name: system for own in variants.values() for name, system in own.items()}
        return replace(self, systems=systems, tables=[t for t in tables if t.systems])

    @property
    def seeds(self) -> list[int]:
        shuffles = 1 if self.folds or self.task == "timing" else self.splits
        return list(range(self.seed, self.seed + shuffles))
