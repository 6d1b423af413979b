"""An SVM as one weight for each fragment, so scoring does not depend on the training set's size."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.contribution import Contribution
from cmpwb_kernels.sums import Columns, Part
from cmpwb_kernels.tree import Tree
from cmpwb_kernels.vocabulary import Vocabulary


@dataclass(frozen=True)
class FragmentModel:
    """For each part, its fragments and their weights, of shape (fragments, scores)."""

    vocabularies: list[Vocabulary]
    weights: list[Array]

    def add_scores(self, parts: Sequence[Part], columns: Columns, scores: Array) -> None:
        for index, part in enumerate(parts):
            first = 0
            for batch in part.kernel.batches(columns[index]):
                count = len(batch.indptr) - 1
                trees, places, values = self.vocabularies[index].match(batch)
                for column, weights in enumerate(self.weights[index].take(places, axis=0).T):
                    sums = np.bincount(trees, weights * values, count)
                    scores[first : first + count, column] += sums
                first += count

    def contributions(
        self, parts: Sequence[Part], trees: Sequence[Tree], column: int
    ) -> list[Contribution]:
        found = []
        for index, (part, tree) in enumerate(zip(parts, trees, strict=True)):
            vocabulary = self.vocabularies[index]
            places = vocabulary.match(part.kernel.features([tree]))[1]
            ids = vocabulary.ids[places]
            weights = dict(zip(ids.tolist(), self.weights[index][places, column], strict=True))
            found += [
                Contribution(index, f.text, value, f.nodes, f.skipped, fragment_id=f.id)
                for f in part.kernel.fragments(tree, among=ids)
                if (value := float(weights[f.id] * f.value))
            ]
        return found

    def to_arrays(self) -> dict[str, Array]:
        ids = {f"ids_{index}": known.ids for index, known in enumerate(self.vocabularies)}
        return ids | {f"weights_{index}": weights for index, weights in enumerate(self.weights)}

    @classmethod
    def from_arrays(cls, read: Callable[..., Array], *, parts: int, width: int) -> FragmentModel:
        model = cls([], [])
        for index in range(parts):
            ids = read(f"ids_{index}", np.uint64, None)
            weights = read(f"weights_{index}", np.float64, None, width)
            if len(ids) != len(weights) or (ids[1:] <= ids[:-1]).any():
                raise ValueError(f"ids_{index} is out of order or does not match its weights")
            model.vocabularies.append(Vocabulary(ids))
            model.weights.append(weights)
        return model
