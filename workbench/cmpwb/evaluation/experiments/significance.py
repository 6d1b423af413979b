"""Precision, recall and F1 over splits, and Yeh's (2000) randomization test of a difference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cmpwb.evaluation.metrics import relation_of
from cmpwb_kernels.compiling import Array

MEASURES = ("precision", "recall", "f1")
ROUNDS = 10_000
_ROUNDS_AT_ONCE = 500


class Cases(NamedTuple):
    """What was scored. A pair that several splits tested is a case in each.

    `targets` are the classes whose figures are averaged: by their frequency if `weighted`.
    With `pools`, they are pools of classes, and `pools[c]` is the one that class c is in. A case
    must still get its own class to count as a hit.
    """

    gold: Array
    splits: Array
    groups: Array
    targets: Sequence[int]
    weighted: bool = False
    pools: Array | None = None

    def figures(self, guesses: Array) -> Array:
        """Shape (splits, measures)."""
        return self._measure(self._tally(np.zeros_like(self.splits), guesses)[0])

    def is_target(self, category: int) -> bool:
        return (category if self.pools is None else self.pools[category]) in self.targets

    def p_values(self, first: Array, second: Array) -> Array:
        """For each measure, how often chance alone sets two systems' means as far apart.

        A round swaps the systems' answers for a random half of the sentences. A sentence's pairs
        are not independent, nor are its appearances in several splits, so they swap together.
        """
        differing = np.unique(self.groups[first != second])
        # Row 0 gathers the sentences on which they agree, which no swap changes.
        rows = (np.searchsorted(differing, self.groups) + 1) * np.isin(self.groups, differing)
        ours, theirs = self._tally(rows, first), self._tally(rows, second)
        changes = (theirs - ours).reshape(len(ours), -1)
        ours, theirs = ours.sum(axis=0), theirs.sum(axis=0)

        def gap(moved: Array) -> Array:
            apart = self._measure(ours + moved) - self._measure(theirs - moved)
            return np.asarray(np.abs(apart.mean(axis=-2)))

        observed = gap(np.zeros_like(ours))
        random = np.random.RandomState(0)
        as_large = np.zeros(len(MEASURES))
        for _ in range(ROUNDS // _ROUNDS_AT_ONCE):
            swaps = random.randint(2, size=(_ROUNDS_AT_ONCE, len(changes)), dtype=bool)
            moved = (swaps @ changes).reshape(-1, *ours.shape)
            as_large += (gap(moved) >= observed - 1e-12).sum(axis=0)
        return (as_large + 1) / (ROUNDS + 1)

    def _tally(self, rows: Array, guesses: Array) -> Array:
        """Hits, claims and gold, in the shape (rows, splits, targets, 3)."""
        splits = np.unique(self.splits, return_inverse=True)[1]
        sides = (s if self.pools is None else self.pools[s] for s in (guesses, self.gold))
        claimed, gold = (side[:, None] == np.array(self.targets) for side in sides)
        hits = gold & (guesses == self.gold)[:, None]
        tally = np.zeros((rows.max() + 1, splits.max() + 1, len(self.targets), 3))
        np.add.at(tally, (rows, splits), np.stack([hits, claimed, gold], axis=-1))
        return tally

    def _measure(self, tally: Array) -> Array:
        """The figures of `metrics`, for thousands of rounds in one step."""
        hits, claimed, gold = np.moveaxis(tally, -1, 0)
        totals = np.stack([claimed, gold, (claimed + gold) / 2], axis=-1)
        figures = hits[..., None] / np.maximum(totals, 0.5)
        weights = (gold if self.weighted else gold > 0)[..., None]
        return np.asarray((figures * weights).sum(axis=-2) / np.maximum(weights.sum(axis=-2), 1))


def scored_cases(classes: Sequence[str], gold: Array, splits: Array, groups: Array) -> Cases:
    """The targets are the comparative class, or the directed relations, or else every class."""
    relations = list(map(relation_of, classes))
    if named := sorted(set(filter(None, relations))):
        pools = np.array([named.index(name) if name else -1 for name in relations])
        return Cases(gold, splits, groups, range(len(named)), pools=pools)
    return Cases(gold, splits, groups, [1] if tuple(classes) == ("0", "1") else range(len(classes)))


def mark(p: float) -> str:
    """The paper's marks: one asterisk at the 0.05 level, and two at the 0.1 level."""
    return "*" if p < 0.05 else "**" if p < 0.1 else ""
