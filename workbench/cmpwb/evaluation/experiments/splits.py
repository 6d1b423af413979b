"""Splitting by sentence. A group is a sentence's fingerprint, so copies of it stay together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cmpwb.evaluation.experiments.settings import Experiment
from cmpwb_kernels.compiling import Array
from cmpwb_store.encoding import digest
from cmpwb_store.errors import CmpwbError

SEARCH_FOLDS = 3
# The search stops taking folds once it has scored this many pairs, which ranks a grid well enough.
ENOUGH_SCORED = 1_000
FEWEST_SENTENCES = 10


class Split(NamedTuple):
    """Row numbers, ascending."""

    train: Array
    test: Array


def ranks(groups: Array, seed: int) -> Array:
    """Each row's group's place in a shuffle. Hashing makes it the same on every machine."""
    distinct, inverse = np.unique(groups, return_inverse=True)
    keys = [digest(seed, group).hex() for group in distinct.tolist()]
    return np.argsort(np.argsort(keys))[inverse]


def make_splits(experiment: Experiment, groups: Array, scorable: Array) -> list[Split]:
    """Rows that are not `scorable` are on the training side of every split."""
    rows = np.flatnonzero(scorable)
    count, fewest = len(np.unique(groups[rows])), max(FEWEST_SENTENCES, experiment.folds or 0)
    if count < fewest:
        raise CmpwbError(
            f"Only {count} distinct labelled sentences can be scored, and these splits need "
            f"{fewest}. Label some more."
        )
    orders = [ranks(groups[rows], seed) for seed in experiment.seeds]
    if folds := experiment.folds:
        tests = [rows[orders[0] % folds == fold] for fold in range(folds)]
    else:
        tests = [rows[order < max(1, round(count * experiment.test_share))] for order in orders]
    return [Split(np.setdiff1d(np.arange(len(groups)), test), test) for test in tests]


def thinned(split: Split, groups: Array, examples: int | None, seed: int) -> Split:
    """With no more than `examples` rows to train on, taken from sentences drawn at random."""
    if examples is None:
        return split
    drawn = np.argsort(ranks(groups[split.train], -2 - seed), kind="stable")[:examples]
    return split._replace(train=np.sort(split.train[drawn]))


def search_splits(train: Array, groups: Array) -> Iterator[Split]:
    """Folds within a training side, on which a grid is searched."""
    folds = ranks(groups[train], -1) % SEARCH_FOLDS
    for fold in range(SEARCH_FOLDS):
        if (folds == fold).any() and (folds < fold).sum() < ENOUGH_SCORED:
            yield Split(train[folds != fold], train[folds == fold])
