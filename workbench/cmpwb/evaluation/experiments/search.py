"""Running one system on every split: a grid search on the training side, then the test."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cmpwb.evaluation.experiments.dataset import WINNERS, Dataset
from cmpwb.evaluation.experiments.journal import Journal
from cmpwb.evaluation.experiments.settings import DEFAULT, RECIPE, System
from cmpwb.evaluation.experiments.significance import scored_cases
from cmpwb.evaluation.experiments.spaces import Space, Spaces
from cmpwb.evaluation.experiments.splits import Split, search_splits, thinned
from cmpwb.pairs.classifier import train_classifier
from cmpwb.pairs.recipe import Recipe, best_recipe
from cmpwb.reader.component import bundled_reader
from cmpwb_kernels.compiling import Array
from cmpwb_store.records import Json, Prediction


def step_count(system: System, splits: int) -> int:
    return splits if system.kernel == DEFAULT else splits + len(system.spaces())


def describe_recipe(recipe: Recipe) -> Json:
    parts = [{"weight": part.weight, **part.kernel.settings()} for part in recipe.parts]
    return recipe._asdict() | {"parts": parts}


@dataclass(frozen=True, kw_only=True)
class Search:
    """`extra` is more training data for the default system."""

    data: Dataset
    extra: Dataset | None
    splits: Sequence[Split]
    spaces: Spaces
    journal: Journal
    jobs: int

    def run(self, system: System) -> list[Json]:
        """For each split, the `chosen` settings and the test side's `labels` and `winners`."""
        if system.kernel == DEFAULT:
            recipe = best_recipe(relations=self.data.relations)
            name = describe_recipe(recipe), self.extra and self.extra.digest()
            return self.journal.steps([(name, n) for n in range(len(self.splits))], self._default)
        described = asdict(system)
        if system.kernel == RECIPE:
            recipe = system.recipe({}, relations=self.data.relations)
            described["recipe"] = describe_recipe(recipe)
            system = replace(system, grid={"C": [recipe.C]} | system.grid)
        points, fits = system.spaces(), system.fits()
        scores = self.journal.steps(
            [(described, point) for point in points],
            lambda missing: (self._validate(system, points[place]) for place in missing),
        )
        # Splits that chose the same features are tested together, to build those once.
        choosers = defaultdict(list)
        for number, own in enumerate(np.swapaxes(scores, 0, 1)):
            point, place = divmod(int(own.argmax()), len(fits))
            choosers[point].append((number, fits[place]))
        answers = {}
        for point, tests in sorted(choosers.items()):
            names = [(described, points[point], *test) for test in tests]
            results = self.journal.steps(names, partial(self._test, system, points[point], tests))
            for (number, fit), result in zip(tests, results, strict=True):
                answers[number] = result | {"chosen": points[point] | fit}
        return [answers[number] for number in sorted(answers)]

    def _map(self, work: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterator[Any]:
        """Threads share a feature space, and the solvers release the interpreter's lock."""
        with ThreadPoolExecutor(self.jobs) as pool:
            yield from pool.map(work, tasks)

    def _split(self, system: System, number: int) -> Split:
        return thinned(self.splits[number], self.data.groups, system.examples, number)

    def _validate(self, system: System, point: Json) -> list[list[float]]:
        """F1 for each split and fit, on folds of the split's training side."""
        fits, data = system.fits(), self.data
        if len(fits) == len(system.spaces()) == 1:
            return [[0.0] for _ in self.splits]
        space = self.spaces.build(system, point)

        def validate(number: int) -> list[float]:
            folds = list(search_splits(self._split(system, number).train, data.groups))
            if not folds:
                return [0.0] * len(fits)
            rows = np.concatenate([fold.test for fold in folds])
            guesses = np.hstack([self._labels(space, fold, fits) for fold in folds])
            gold = data.labels[rows]
            cases = scored_cases(data.classes, gold, np.zeros_like(rows), data.groups[rows])
            return [float(cases.figures(own)[0, -1]) for own in guesses]

        return list(self._map(validate, range(len(self.splits))))

    def _test(
        self, system: System, point: Json, tests: Sequence[tuple[int, Json]], missing: list[int]
    ) -> Iterator[Json]:
        space = self.spaces.build(system, point)
        viewers = self.data.viewers()

        def flipped(winners: Array, rows: Array) -> Array:
            """Between a record's order of mentions and the text's, either way."""
            swapped = np.array([viewers[row].case.swapped for row in rows], bool)
            return np.where(swapped & (winners > 0), 3 - winners, winners)

        def test(place: int) -> Json:
            number, fit = tests[place]
            split = self._split(system, number)
            labels = self._labels(space, split, [fit])[0]
            winners = np.zeros_like(labels)
            # A second SVM, in the same space, says which of the two mentions wins.
            if len(decided := split.train[self.data.winners[split.train] > 0]):
                sides = flipped(self.data.winners[decided], decided)
                chosen = _classify(space, Split(decided, split.test), sides, [fit])[0]
                winners = flipped(chosen, split.test) * labels
            return {"labels": labels.tolist(), "winners": winners.tolist()}

        return self._map(test, missing)

    def _labels(self, space: Space, split: Split, fits: Sequence[Json]) -> list[Array]:
        """The test side's classes, by each fit. Fits that learn from the same unit are adjacent."""
        guesses = []
        for unit in dict.fromkeys(fit["learns"] for fit in fits):
            rows, labels = split.train, self.data.labels[split.train]
            if unit == "sentences":
                firsts = np.unique(self.data.sentences[rows], return_index=True)[1]
                rows, labels = rows[firsts], np.maximum.reduceat(labels, firsts)
            own = [fit for fit in fits if fit["learns"] == unit]
            guesses += _classify(space, Split(rows, split.test), labels, own)
        return guesses

    def _code(self, prediction: Prediction) -> int:
        if prediction.category is None:
            return prediction.label
        return self.data.classes.index(prediction.category)

    def _default(self, missing: list[int]) -> Iterator[Json]:
        recipe = best_recipe(relations=self.data.relations)
        examples = self.data.examples(recipe.views)
        extra = self.extra.examples(recipe.views) if self.extra else []
        extra = [example for example in extra if example.category in self.data.classes]

        def test(number: int) -> Json:
            train, rows = self.splits[number]
            tested = set(self.data.groups[rows].tolist())
            seen = [examples[row] for row in train] + [e for e in extra if e.group not in tested]
            predictions = train_classifier(recipe, seen).predict(
                [examples[row].trees for row in rows],
                [self.data.rows[row] for row in rows],
                bundled_reader,
            )
            return {
                "labels": [self._code(prediction) for prediction in predictions],
                "winners": [WINNERS.index(prediction.winner) for prediction in predictions],
                "chosen": {},
            }

        return self._map(test, missing)


def _classify(space: Space, split: Split, labels: Array, fits: Sequence[Json]) -> list[Array]:
    """Each class against the rest. A training side with one class has only that to answer."""
    classes = np.unique(labels)
    if len(classes) < 2:
        return [np.full(len(split.test), labels.max(initial=0)) for _ in fits]
    solve = space(split, labels)
    guesses = []
    for fit in fits:
        scores = [
            solve(labels == name, C=fit["C"], balanced=fit["balanced"])
            for name in (classes if len(classes) > 2 else classes[1:])
        ]
        guesses.append(classes[np.argmax(scores, 0) if len(classes) > 2 else 1 * (scores[0] > 0)])
    return guesses
