"""Support vector machines over weighted sums of tree kernels: training, scoring, explaining."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.contribution import Contribution
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.fragment_model import FragmentModel
from cmpwb_kernels.kernel import Kernel, make_kernel
from cmpwb_kernels.liblinear import fit_svm
from cmpwb_kernels.linear_svm import fit_linear
from cmpwb_kernels.sums import Columns, Part
from cmpwb_kernels.support_model import SupportModel
from cmpwb_kernels.tree import Tree
from cmpwb_kernels.vectors import WordVectors
from cmpwb_kernels.vocabulary import Vocabulary, fragment_matrix

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

__all__ = ["Breakdown", "Contribution", "Machine", "Part", "design_matrix", "fit_linear", "train"]

_FORMAT = 1

Solver = Callable[..., tuple[Array, float]]


@dataclass(frozen=True)
class Breakdown:
    """`score` is `bias` plus the contributions' values, which come largest in magnitude first."""

    score: float
    bias: float
    contributions: list[Contribution]


@dataclass(frozen=True, eq=False)
class Machine:
    """A trained SVM. An instance is one tree for each part.

    Two classes give one score, positive for `classes[1]`; more give one score a class.
    """

    parts: tuple[Part, ...]
    classes: tuple[str, ...]
    _biases: Array
    _model: FragmentModel | SupportModel

    def scores(self, columns: Columns) -> Array:
        """Shape (instances, scores), where `columns[p][i]` is instance i's tree for part p."""
        scores = np.tile(self._biases, (_count_instances(self.parts, columns), 1))
        self._model.add_scores(self.parts, columns, scores)
        return scores

    def explain(self, trees: Sequence[Tree], *, column: int = 0) -> Breakdown:
        """Split one score of one instance among its fragments, or among the support instances."""
        _count_instances(self.parts, [[tree] for tree in trees])
        if not 0 <= column < len(self._biases):
            raise KernelError(f"column must be from 0 to {len(self._biases) - 1}, not {column}.")
        contributions = self._model.contributions(self.parts, trees, column)
        contributions.sort(key=lambda contribution: -abs(contribution.value))
        bias = float(self._biases[column])
        score = math.fsum([bias, *(contribution.value for contribution in contributions)])
        return Breakdown(score, bias, contributions)

    def support_trees(self, support: int) -> tuple[Tree, ...]:
        """The trees, one a part, of the training instance that a contribution names."""
        if isinstance(self._model, FragmentModel) or support not in self._model.support:
            raise KernelError(f"This model does not keep training instance {support}.")
        place = np.searchsorted(self._model.support, support)
        return tuple(trees[place] for trees in self._model.trees)

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """A description for JSON, and plain numeric arrays."""
        parts = [{"kernel": part.kernel.settings(), "weight": part.weight} for part in self.parts]
        description = {"format": _FORMAT, "parts": parts, "classes": list(self.classes)}
        arrays = {"biases": self._biases, **self._model.to_arrays()}
        for entry, part in zip(parts, self.parts, strict=True):
            if vectors := part.kernel.vectors:  # Whole, since new trees bring new words.
                key = entry["vectors"] = f"vectors_{vectors.digest}"
                arrays |= {f"{key}_{name}": array for name, array in vectors.to_arrays().items()}
        return description, arrays

    @classmethod
    def from_arrays(cls, description: Mapping[str, Any], arrays: Mapping[str, Array]) -> Machine:
        """The reverse of `to_arrays`. Everything is checked, since compiled code trusts it."""

        def read(name: str, dtype: type, *shape: int | None) -> Array:
            array = np.asarray(arrays[name])
            wanted = tuple(w or n for w, n in zip(shape, array.shape, strict=True))
            if array.dtype != dtype or array.shape != wanted or not np.isfinite(array).all():
                raise ValueError(f"{name} has the wrong type, shape or values")
            return np.require(array, requirements=["C", "A"])

        @cache
        def vectors(key: str | None) -> WordVectors | None:
            return WordVectors.from_arrays(lambda name: arrays[f"{key}_{name}"]) if key else None

        try:
            if description["format"] != _FORMAT:
                raise ValueError(f"format {description['format']!r} is not {_FORMAT}")
            parts = tuple(
                Part(make_kernel(**p["kernel"], vectors=vectors(p.get("vectors"))), p["weight"])
                for p in description["parts"]
            )
            classes = tuple(description["classes"])
            if not parts or len(classes) < 2 or list(classes) != sorted(set(map(str, classes))):
                raise ValueError("it needs a kernel and two classes or more, in order")
            width = len(_scored(classes))
            kind = FragmentModel if _explicit(parts) else SupportModel
            model = kind.from_arrays(read, parts=len(parts), width=width)
            return cls(parts, classes, read("biases", np.float64, width), model)
        except (KeyError, TypeError, ValueError) as error:
            problem = f"{error} is missing" if isinstance(error, KeyError) else error
            raise KernelError(
                f"The model is damaged or from a later release ({problem}). Train it again."
            ) from error


def train(
    parts: Sequence[Part],
    columns: Columns,
    classes: Sequence[str],
    *,
    C: float = 1.0,
    balanced: bool = False,
    gram: Callable[[Kernel, Sequence[Tree]], Array] | None = None,
    solver: Solver = fit_svm,
) -> Machine:
    """Train each class against the rest, where `columns[p][i]` is instance i's tree for part p.

    `balanced` weights the two sides inversely to their frequency. `gram` stands in for
    `kernel.gram(trees)`, which is needed only when some part has no explicit feature map;
    `solver` stands in for `fit_svm` when every part has one.

    >>> trees = [Tree.parse("(better (than))"), Tree.parse("(better (now))")]
    >>> machine = train([Part(make_kernel("snk"))], [trees], ["yes", "no"])
    >>> machine.explain([Tree.parse("(worse (than))")]).contributions[0].text
    '[than]'
    """
    count = _count_instances(parts, columns)
    if len(classes) != count:
        raise KernelError(f"There are {count:,} instances but {len(classes):,} classes for them.")
    given = np.array([str(name) for name in classes], object)
    names = tuple(sorted(set(given)))
    if len(names) < 2:
        raise KernelError("Training needs instances of at least two classes.")
    targets = [given == np.array(name, object) for name in _scored(names)]
    model: FragmentModel | SupportModel
    if _explicit(parts):
        model, biases = _train_linear(parts, columns, targets, solver, C=C, balanced=balanced)
    else:
        model, biases = SupportModel.train(
            parts, columns, targets, C=C, balanced=balanced, gram=gram or Kernel.gram
        )
    return Machine(tuple(parts), names, np.array(biases), model)


def design_matrix(parts: Sequence[Part], columns: Columns) -> tuple[csr_matrix, list[Array]]:
    """Single-precision rows whose dot products are the weighted sum, and each part's sorted ids.

    The columns are the first part's ids, then the second's, and so on.
    """
    _count_instances(parts, columns)
    return _stack(parts, columns, sort=True)


def _stack(
    parts: Sequence[Part], columns: Columns, *, sort: bool
) -> tuple[csr_matrix, list[Array]]:
    from scipy.sparse import hstack

    blocks = [
        fragment_matrix(part.kernel, trees, scale=math.sqrt(part.weight), sort=sort)
        for part, trees in zip(parts, columns, strict=True)
    ]
    matrices = [matrix for matrix, _ in blocks]
    return hstack(matrices, "csr") if len(blocks) > 1 else matrices[0], [ids for _, ids in blocks]


def _train_linear(
    parts: Sequence[Part],
    columns: Columns,
    targets: list[Array],
    solver: Solver,
    *,
    C: float,
    balanced: bool,
) -> tuple[FragmentModel, list[float]]:
    matrix, ids = _stack(parts, columns, sort=False)
    fits = [solver(matrix, target, C=C, balanced=balanced) for target in targets]
    del matrix
    biases = [bias for _, bias in fits]
    blocks = np.split(np.column_stack([w for w, _ in fits]), np.cumsum([len(i) for i in ids])[:-1])
    del fits
    vocabularies, weights = [], []
    for part, part_ids, block in zip(parts, ids, blocks, strict=True):
        block *= math.sqrt(part.weight)
        used = np.flatnonzero((np.abs(block) > 1e-12 * C).any(axis=1))  # The rest is rounding.
        used = used[np.argsort(part_ids[used])]
        vocabularies.append(Vocabulary(part_ids[used]))
        weights.append(block[used])
    return FragmentModel(vocabularies, weights), biases


def _explicit(parts: Sequence[Part]) -> bool:
    return all(part.kernel.explicit for part in parts)


def _scored(classes: tuple[str, ...]) -> tuple[str, ...]:
    return classes[1:] if len(classes) == 2 else classes


def _count_instances(parts: Sequence[Part], columns: Columns) -> int:
    if not parts or len(columns) != len(parts) or len({len(trees) for trees in columns}) != 1:
        raise KernelError(f"Every instance needs one tree for each of the {len(parts)} kernels.")
    return len(columns[0])
