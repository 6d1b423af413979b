"""The pair classifier: is it a comparison, how surely, and who wins; or which class it is of."""

import logging
import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cmpwb.formats.output.model_file import Arrays, nest, unnest
from cmpwb.limits import MAX_CLASSES
from cmpwb.pairs.emphasis import fit_emphasised
from cmpwb.pairs.instances import Example, columns, given_trees, view_trees, viewers
from cmpwb.pairs.recipe import Recipe
from cmpwb.pairs.views import Viewer, viewer_for
from cmpwb.reader.pair_reading import PairReading, read_pairs
from cmpwb.reader.reader import Reader
from cmpwb_kernels import Tree
from cmpwb_kernels.compiling import Array
from cmpwb_kernels.contribution import Contribution
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.liblinear import fit_svm
from cmpwb_kernels.machine import Machine, Solver, train
from cmpwb_store.encoding import present
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Analysis, Json, Pair, Parse, Prediction, Sentence, Structure

BINARY = ("0", "1")
# Unseen comparisons score lower than those trained on, so the default recipe's F1 gains from this.
_LEAN = 0.06
_CALIBRATION_SIZE = 6000

Gram = Callable[[Kernel, Sequence[Tree]], Array]


class Term(NamedTuple):
    """The reader's share of a score: its logit that the pair is compared, scaled and shifted."""

    weight: float
    offset: float

    def of(self, reading: PairReading) -> float:
        return self.weight * reading.compared + self.offset


@dataclass(frozen=True, eq=False)
class PairClassifier:
    """The score is the `detector`'s sum over fragments, plus the reader's `term` if there is one.

    `slopes` turn scores below and above zero into log-odds, so one half always means zero.
    `viewer` builds the views as the detector saw them in training.
    With `relations` it learned the classes of pairs in text, and finds no comparison. The score is
    then the chosen class's, against the rest.
    """

    views: tuple[str, ...]
    detector: Machine
    slopes: tuple[float, float]
    term: Term | None = None
    viewer: type[Viewer] = Viewer
    relations: bool = False

    def analyse(
        self,
        found: Sequence[tuple[Sentence, Parse, tuple[Structure, ...]]],
        reader: Callable[[], Reader],
    ) -> list[Analysis]:
        """Every pair of each sentence. The analyses keep the trees that they were made from."""
        groups = [
            [given_trees(s, self.views)]
            if s.trees
            else [
                view_trees(viewer, self.views)
                for viewer in viewers(s, parse, structures, s.all_pairs(), self.viewer)
            ]
            for s, parse, structures in found
        ]
        asked = [(sentence, pair) for sentence, _, _ in found for pair in sentence.all_pairs()]
        answers = iter(self.predict([row for rows in groups for row in rows], asked, reader))
        return [
            Analysis(
                structures,
                tuple(next(answers) for _ in rows),
                () if sentence.trees else tuple(tuple(map(str, row)) for row in rows),
            )
            for (sentence, _, structures), rows in zip(found, groups, strict=True)
        ]

    def predict(
        self,
        rows: Sequence[Sequence[Tree | str]],
        asked: Sequence[tuple[Sentence, Pair]],
        reader: Callable[[], Reader],
    ) -> list[Prediction]:
        """Each row is the trees of one of the `asked` pairs. Winners come from the reader."""
        predictions = []
        read: Sentence | None = None
        sums = self.detector.scores(columns(rows)) if rows else ()
        for scores, (sentence, pair) in zip(sums, asked, strict=True):
            prediction = self._decide(scores)
            if not sentence.trees and (self.term or prediction.label):
                if sentence is not read:
                    read, readings = sentence, read_pairs(reader(), sentence)
                reading = readings.get(pair[:2], PairReading())
                prediction = (
                    self._decide(scores + self.term.of(reading)) if self.term else prediction
                )
                if prediction.label:
                    opinion = reading.cue and reading.cue.of(sentence.text)
                    prediction = prediction._replace(
                        winner=reading.winner, aspect=reading.aspect, opinion=opinion
                    )
            predictions.append(prediction)
        return predictions

    def _decide(self, scores: Array) -> Prediction:
        classes = self.detector.classes
        score = float(scores.max())
        probability = (1 + math.tanh(self.slopes[score > 0] * score / 2)) / 2
        category = classes[int(scores.argmax())] if len(classes) > 2 else classes[score > 0]
        if self.relations:
            if len(classes) == 2 and score <= 0:
                score, probability = -score, 1 - probability
            return Prediction(score, probability, 0, category=category)
        named = None if classes == BINARY else category
        return Prediction(score, probability, int(score > 0), category=named)

    def explain(
        self, trees: Sequence[Tree], prediction: Prediction
    ) -> tuple[float, list[Contribution]]:
        """The detector's part of the prediction's score, as a bias and contributions."""
        classes = self.detector.classes
        column = classes.index(prediction.category or "") if len(classes) > 2 else 0
        found = self.detector.explain(trees, column=column)
        if not (self.relations and len(classes) == 2 and prediction.category == classes[0]):
            return found.bias, found.contributions
        # Two classes share one machine, which scores the second.
        turned = [replace(each, value=-each.value) for each in found.contributions]
        return -found.bias, turned

    def to_arrays(self) -> tuple[Json, Arrays]:
        detector, arrays = self.detector.to_arrays()
        parts = {
            "views": self.views,
            "slopes": self.slopes,
            "term": self.term,
            "detector": detector,
            **present(relations=self.relations),
        }
        return parts, nest("detector", arrays)

    @classmethod
    def from_arrays(
        cls, description: Json, arrays: Arrays, viewer: type[Viewer]
    ) -> "PairClassifier":
        detector = Machine.from_arrays(description["detector"], unnest("detector", arrays))
        below, above = map(float, description["slopes"])
        term = Term._make(map(float, description["term"])) if description.get("term") else None
        relations = bool(description.get("relations"))
        return cls(tuple(description["views"]), detector, (below, above), term, viewer, relations)


def solver_of(recipe: Recipe, classes: Sequence[str]) -> Solver:
    lean = _LEAN if set(classes) == set(BINARY) and not recipe.relations else 0
    return partial(fit_emphasised, lean=lean) if recipe.emphasised else fit_svm


def train_classifier(
    recipe: Recipe, examples: Sequence[Example], *, gram: Gram | None = None
) -> PairClassifier:
    def fit(chosen: Sequence[Example], classes: Sequence[str]) -> Machine:
        trees = columns([example.trees for example in chosen])
        return train(
            recipe.parts,
            trees,
            classes,
            C=recipe.C,
            balanced=recipe.balanced,
            gram=gram,
            solver=solver_of(recipe, classes),
        )

    categories = [example.category for example in examples]
    if len(set(categories)) < 2:
        raise CmpwbError(
            f"All {len(examples):,} labelled pairs are of one class ({categories[0]}). Training "
            "needs at least two: label some of the other kind."
        )
    if recipe.relations and len(set(categories)) > MAX_CLASSES:
        raise CmpwbError(
            f"The pairs have {len(set(categories)):,} classes, past the limit of {MAX_CLASSES}. "
            "Check that --class-column named the right column."
        )
    if recipe.relations:
        _warn_of_spellings(categories)
    detector, slopes = fit(examples, categories), _slopes(examples, fit)
    viewer = viewer_for(recipe.relations)
    return PairClassifier(recipe.views, detector, slopes, None, viewer, recipe.relations)


def _warn_of_spellings(categories: Sequence[str]) -> None:
    """They may be one class typed in two ways, but only the user can say."""
    seen: dict[str, str] = {}
    for name in sorted(set(categories)):
        first = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if first != name:
            logging.getLogger(__name__).warning(
                f"{first!r} and {name!r} are learned as two classes. If they are one, spell them "
                "alike and ingest the file into a new corpus."
            )


def _slopes(
    examples: Sequence[Example], fit: Callable[[Sequence[Example], Sequence[str]], Machine]
) -> tuple[float, float]:
    """Platt scaling on a quarter of the sentences, scored by a machine that did not see them."""
    from scipy.optimize import minimize_scalar

    sample = sorted(examples, key=lambda example: example.group)[:_CALIBRATION_SIZE]
    seen = [example for example in sample if example.group % 4]
    held = [example for example in sample if not example.group % 4]
    if not held or len({example.category for example in seen}) < 2:
        return 2.0, 2.0
    machine = fit(seen, [example.category for example in seen])
    scores = machine.scores(columns([example.trees for example in held]))
    favoured = scores.argmax(axis=1) if scores.shape[1] > 1 else np.ones(len(held), int)
    truth = [machine.classes[c] == e.category for c, e in zip(favoured, held, strict=True)]
    best = scores.max(axis=1)
    margins = np.where(truth, best, -best)

    def slope(side: Array) -> float:
        # The penalty keeps a handful of pairs from claiming certainty.
        def loss(k: float) -> float:
            return float(np.logaddexp(0, -k * margins[side]).sum() + (k - 2) ** 2 / 8)

        return round(float(minimize_scalar(loss, bounds=(0.1, 20)).x), 4)

    return slope(best <= 0), slope(best > 0)
