"""The pair classifier: is it a comparison, how surely, and who wins."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cmpwb_kernels import Tree
from cmpwb_kernels.compiling import Array
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.liblinear import fit_svm
from cmpwb_kernels.machine import Machine, Solver, train
from store.errors import CmpwbError
from store.records import Json, Prediction, Side
from workbench.formats.model_file import Arrays, nest, unnest
from workbench.pairs.direction import GROUNDED, LINKED, ONE_SIDED, Reading, opinion_and_aspect
from workbench.pairs.emphasis import fit_emphasised
from workbench.pairs.instances import Example, columns, turned
from workbench.pairs.recipe import Recipe
from workbench.pairs.views import Viewer

BINARY = ("0", "1")
# Below this many winners of each side, only the wording decides.
_FEWEST_WINNERS = 20
# The learnt chooser keeps quiet inside this margin.
_UNSURE = 0.05
# A comparison found this narrowly gets no winner, unless one cue holds both mentions.
_NARROW = 0.1
# How sure the chooser must be to overrule a cue that holds only one of the mentions.
_OVERRULING = {GROUNDED: 0.5, ONE_SIDED: _UNSURE}
# Unseen comparisons score lower than those trained on, so the default recipe's F1 gains from this.
_LEAN = 0.06
_CALIBRATION_SIZE = 6000

Gram = Callable[[Kernel, Sequence[Tree]], Array]


@dataclass(frozen=True, eq=False)
class PairClassifier:
    """`detector` gives the score. `chooser` names a winner where the wording does not.

    `slopes` turn scores below and above zero into log-odds, so one half always means zero.
    """

    views: tuple[str, ...]
    detector: Machine
    chooser: Machine | None
    slopes: tuple[float, float]

    def predict(
        self, rows: Sequence[Sequence[Tree | str]], viewers: Sequence[Viewer] = ()
    ) -> list[Prediction]:
        """Each row is one pair's trees. Pairs from text bring their `viewers`."""
        if not rows:
            return []
        predictions = [self._decide(scores) for scores in self.detector.scores(columns(rows))]
        found = [i for i in range(len(viewers)) if predictions[i].label]
        leanings = np.zeros(len(found))
        if found and self.chooser:
            leanings = self.chooser.scores(columns([rows[i] for i in found]))[:, 0]
        for i, leaning in zip(found, leanings, strict=True):
            viewer = viewers[i]
            opinion, aspect = opinion_and_aspect(viewer.layout, viewer.reading)
            winner = turned(choose_winner(viewer.reading, predictions[i].score, leaning), viewer)
            predictions[i] = predictions[i]._replace(winner=winner, aspect=aspect, opinion=opinion)
        return predictions

    def _decide(self, scores: Array) -> Prediction:
        classes = self.detector.classes
        score = float(scores.max())
        probability = (1 + math.tanh(self.slopes[score > 0] * score / 2)) / 2
        category = classes[int(scores.argmax())] if len(classes) > 2 else classes[score > 0]
        named = None if classes == BINARY else category
        return Prediction(score, probability, int(score > 0), category=named)

    def to_arrays(self) -> tuple[Json, Arrays]:
        description: Json = {"views": self.views, "slopes": self.slopes}
        arrays: Arrays = {}
        for name, machine in (("detector", self.detector), ("chooser", self.chooser)):
            if machine:
                description[name], own = machine.to_arrays()
                arrays |= nest(name, own)
        return description, arrays

    @classmethod
    def from_arrays(cls, description: Json, arrays: Arrays) -> "PairClassifier":
        def machine(name: str) -> Machine:
            return Machine.from_arrays(description[name], unnest(name, arrays))

        below, above = map(float, description["slopes"])
        chooser = machine("chooser") if "chooser" in description else None
        return cls(tuple(description["views"]), machine("detector"), chooser, (below, above))


def choose_winner(reading: Reading, score: float, leaning: float) -> Side | None:
    """`score` is the detector's. `leaning` is the chooser's, positive for b."""
    if reading.veto or (reading.link != LINKED and score < _NARROW):
        return None
    if reading.winner and abs(leaning) < _OVERRULING.get(reading.link, math.inf):
        return reading.winner
    if abs(leaning) < _UNSURE:
        return None
    return "b" if leaning > 0 else "a"


def train_classifier(
    recipe: Recipe, examples: Sequence[Example], *, gram: Gram | None = None
) -> PairClassifier:
    def fit(chosen: Sequence[Example], classes: Sequence[str]) -> Machine:
        lean = _LEAN if set(classes) == set(BINARY) else 0
        trees = columns([example.trees for example in chosen])
        solver: Solver = partial(fit_emphasised, lean=lean) if recipe.emphasised else fit_svm
        return train(
            recipe.parts,
            trees,
            classes,
            C=recipe.C,
            balanced=recipe.balanced,
            gram=gram,
            solver=solver,
        )

    categories = [example.category for example in examples]
    if len(set(categories)) < 2:
        raise CmpwbError(
            f"All {len(examples):,} labelled pairs are of one class ({categories[0]}). Training "
            "needs at least two: label some of the other kind."
        )
    detector = fit(examples, categories)
    decided = [example for example in examples if example.winner]
    winners = [example.winner or "" for example in decided]
    counts = Counter(winners)
    chooser = fit(decided, winners) if min(counts["a"], counts["b"]) >= _FEWEST_WINNERS else None
    slopes = _slopes(examples, fit)
    return PairClassifier(recipe.views, detector, chooser, slopes)


def _slopes(
    examples: Sequence[Example], fit: Callable[[Sequence[Example], Sequence[str]], Machine]
) -> tuple[float, float]:
    """Platt scaling on a quarter of the sentences, scored by a machine that did not see them."""
    from scipy.optimize import minimize_scalar

    sample = sorted(examples, key=lambda example: example.group)[:_CALIBRATION_SIZE]
    seen = [example for example in sample if example.group % 4]
    held = [example for example in sample if not example.group % 4]
    if not held or {e.category for e in seen} != {e.category for e in examples}:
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
