"""The skip-node paper's figure 6: the time to apply a kernel to every two of some trees."""

import time
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from cmpwb.evaluation.experiments.dataset import load_dataset
from cmpwb.evaluation.experiments.journal import Journal
from cmpwb.evaluation.experiments.pair_experiment import system_views
from cmpwb.evaluation.experiments.settings import KERNEL_KEYS, Experiment, System
from cmpwb.evaluation.experiments.splits import ranks
from cmpwb.pipeline.workers import Workers
from cmpwb.training.sentence_models import given_count
from cmpwb_kernels import KernelError
from cmpwb_store.corpora import has_classes
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json

_SYMBOLS = {key: key for key in KERNEL_KEYS} | {"size": "S", "distance": "L"}
# A quick point is timed again, for the best of this many, until it has had this many seconds.
_REPEATS, _PATIENCE = 5, 0.5


class TimingExperiment:
    def __init__(
        self, store: Store, experiment: Experiment, corpora: Sequence[Corpus], workers: Workers
    ) -> None:
        if corpora[1:]:
            raise CmpwbError("A timing experiment trains nothing. Leave out --also-train.")
        views = system_views(experiment, given_count(store, corpora))
        relations = has_classes(store, corpora[0])
        data = load_dataset(
            store, corpora, views, whole=False, workers=workers, relations=relations
        )
        self._data = data
        firsts = np.unique(data.groups, return_index=True)[1]
        self._rows = firsts[ranks(data.groups[firsts], experiment.seed) < experiment.sentences]
        self._systems = experiment.systems
        self.data_hash = data.digest()
        self.context = self._rows.tolist()
        self.details: Json = {}

    def run(self, journal: Journal) -> tuple[Json, Json]:
        points = [
            (key, name, value)
            for key in KERNEL_KEYS
            for name, system in self._systems.items()
            if len(system.grid.get(key, ())) > 1
            for value in system.grid[key]
        ]
        journal.expect(len(points))
        tasks = [(self._systems[name], key, value) for key, name, value in points]
        results = journal.steps(
            [(asdict(system), key, value) for system, key, value in tasks],
            lambda missing: (self._time(*tasks[place]) for place in missing),
        )
        timed = dict(zip(points, results, strict=True))
        count = len(self._rows)
        notes = [
            f"Processor seconds on one core for all {count**2:,} pairs of {count:,} trees. "
            "snk-graph, pt, sst and the smoothed kernels compare nodes pair by pair, as the paper "
            "does; the other kernels list each tree's fragments once.",
            *(
                f"{name} at {_SYMBOLS[key]} = {value}: {cell['refused']}"
                for (key, name, value), cell in timed.items()
                if "refused" in cell
            ),
        ]
        tables = [_table(key, timed) for key in dict.fromkeys(key for key, _, _ in points)]
        return {"tables": tables, "notes": notes}, {}

    def _time(self, system: System, key: str, value: float) -> Json:
        fixed = {name: values[0] for name, values in system.grid.items() if len(values) == 1}
        recipe = system.recipe(fixed | {key: value}, self._data.given)
        columns = [[self._data.column(view)[row] for row in self._rows] for view in recipe.views]

        def seconds(count: int) -> float:
            start = time.process_time()
            for part, trees in zip(recipe.parts, columns, strict=True):
                part.kernel.gram(trees[:count], trees[:count])
            return time.process_time() - start

        times: list[float] = []
        try:
            seconds(1)  # Compiled code is loaded on first use.
            while len(times) < _REPEATS and sum(times) < _PATIENCE:
                times.append(seconds(len(self._rows)))
        except KernelError as error:
            return {"value": None, "refused": str(error)}
        return {"value": min(times)}


def _table(key: str, timed: dict[tuple[str, str, float], Json]) -> Json:
    names = dict.fromkeys(name for own, name, _ in timed if own == key)
    values = sorted({value for own, _, value in timed if own == key})
    symbol = _SYMBOLS[key]
    return {
        "title": f"Seconds against {symbol}",
        "heading": "system",
        "plot": symbol,
        "columns": [{"name": f"{symbol}={x}", "unit": "seconds", "x": x} for x in values],
        "rows": [
            {"name": name, "cells": [timed.get((key, name, x), {"value": None}) for x in values]}
            for name in names
        ],
    }
