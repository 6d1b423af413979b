"""What an experiment is: its systems with their grids, its splits and its tables."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from store.records import Json
from workbench.pairs.recipe import KernelChoice, Recipe, best_recipe

RULES = "csr"
DEFAULT = "default"
KERNEL_KEYS = ("size", "distance", "decay", "mu", "leaf_weight")
RULE_KEYS = ("window", "support", "confidence")
FIT_KEYS = ("learns", "balanced", "C")


@dataclass(frozen=True, kw_only=True)
class System:
    """`kernel` is a kernel, a sum of kernels, `RULES` or `DEFAULT`.

    `vectors` is a file of word vectors. Their digest keeps a run from resuming after they change.
    """

    kernel: str
    view: str | None = None
    vectors: str | None = None
    vectors_digest: str | None = None
    grid: dict[str, list[Any]] = field(default_factory=dict)

    def spaces(self) -> list[Json]:
        """The points of the grid that change the features."""
        return self._points((*KERNEL_KEYS, *RULE_KEYS))

    def fits(self) -> list[Json]:
        """The points of the grid that change only the SVM."""
        return self._points(FIT_KEYS)

    def recipe(self, space: Json, given: int = 0) -> Recipe:
        if self.kernel == DEFAULT:
            return best_recipe()
        return KernelChoice(
            kernel=self.kernel, view=self.view, vectors=self.vectors, **space
        ).recipe(given)

    def views(self, given: int) -> tuple[str, ...]:
        return () if self.kernel == RULES else self.recipe({}, given).views

    def _points(self, keys: Iterable[str]) -> list[Json]:
        axes = {key: self.grid[key] for key in keys if key in self.grid}
        return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


@dataclass(frozen=True, kw_only=True)
class Table:
    title: str
    systems: list[str]
    level: str = "pairs"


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

    @property
    def seeds(self) -> list[int]:
        shuffles = 1 if self.folds or self.task == "timing" else self.splits
        return list(range(self.seed, self.seed + shuffles))
