"""What every system answered for every tested pair. Tables, errors and comparisons read this."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cmpwb.evaluation.experiments.significance import Cases, scored_cases
from cmpwb_kernels.compiling import Array

STEP = "answers"
_WINNER_NAMES = ["none", "a", "b"]


class Level(NamedTuple):
    """Answers as one level scores them. `ids` has a pair's id for each case."""

    cases: Cases
    ids: Array
    classes: list[str]
    guesses: dict[str, Array]


@dataclass(frozen=True, kw_only=True)
class Answers:
    """Each list but `classes` has an entry for each pair of each split, split after split.

    `gold`, and each of `systems`, hold `labels` and `winners`.
    """

    classes: list[str]
    ids: list[str]
    splits: list[int]
    groups: list[int]
    gold: dict[str, list[int]]
    systems: dict[str, dict[str, list[int]]]

    def level(self, name: str) -> Level:
        ids, splits = np.array(self.ids), np.array(self.splits)
        groups, labels = np.array(self.groups, np.uint64), np.array(self.gold["labels"])
        field, classes = "labels", self.classes
        kept = np.arange(len(ids))
        if name == "winner":
            # A comparison whose winner is unknown cannot be scored, as in `cmpwb evaluate`.
            field, classes = "winners", _WINNER_NAMES
            kept = np.flatnonzero((np.array(self.gold[field]) > 0) | (labels == 0))
        elif name == "sentences":
            sentences = np.array([pair.partition(":")[0] for pair in self.ids])
            kept = np.flatnonzero(
                np.r_[True, (sentences[1:] != sentences[:-1]) | (splits[1:] != splits[:-1])]
            )

        def read(answers: dict[str, list[int]]) -> Array:
            values = np.array(answers[field])
            return np.maximum.reduceat(values, kept) if name == "sentences" else values[kept]

        cases = scored_cases(classes, read(self.gold), splits[kept], groups[kept])
        cases = cases._replace(weighted=name == "winner")
        guesses = {system: read(answers) for system, answers in self.systems.items()}
        return Level(cases, ids[kept], classes, guesses)
