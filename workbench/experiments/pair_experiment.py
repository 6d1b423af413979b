"""The skip-node paper's section 5: systems that classify pairs, compared on the same splits."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from store.database import Store
from store.errors import CmpwbError
from store.records import Corpus, Json
from workbench.experiments.answers import Answers, Level
from workbench.experiments.dataset import content_hash, load_dataset
from workbench.experiments.journal import Journal
from workbench.experiments.scores import MEASURES, mark
from workbench.experiments.search import Search, describe_recipe, step_count
from workbench.experiments.settings import DEFAULT, RULES, Experiment, Table
from workbench.experiments.spaces import Spaces
from workbench.experiments.splits import make_splits
from workbench.pairs.classifier import BINARY
from workbench.pairs.recipe import GIVEN_VIEW, best_recipe
from workbench.pipeline.training import given_count
from workbench.pipeline.workers import Workers

HEADINGS = dict(zip(MEASURES, ("P", "R", "F1"), strict=True))


class PairExperiment:
    """The first of `corpora` is scored. The rest are more training data for the default system."""

    def __init__(
        self, store: Store, experiment: Experiment, corpora: Sequence[Corpus], workers: Workers
    ) -> None:
        self._store, self._experiment, self._workers = store, experiment, workers
        whole = any(system.kernel == DEFAULT for system in experiment.systems.values())
        if corpora[1:] and not whole:
            raise CmpwbError(
                'Other corpora train only a system with kernel = "default", and this experiment '
                "has none. Leave out also_train and --also-train."
            )
        views = system_views(experiment, given_count(store, corpora))
        data = self._data = load_dataset(store, corpora[:1], views, whole=whole, workers=workers)
        if len(np.unique(data.labels)) < 2:
            raise CmpwbError(
                f"All the labelled pairs of {corpora[0].name} are of one class. An experiment "
                "needs two: label some of the other kind."
            )
        self._extra = None
        if corpora[1:]:
            self._extra = load_dataset(store, corpora[1:], views, whole=True, workers=workers)
        self._splits = make_splits(experiment, data.groups, data.scorable())
        self.data_hash = data.digest()
        self.context = content_hash(split.test.tolist() for split in self._splits)
        self.details: Json = {"recipe": describe_recipe(best_recipe())} if whole else {}
        if self._extra:
            self.details["also_train_hash"] = self._extra.digest()

    def run(self, journal: Journal) -> tuple[Json, Json]:
        data, systems, jobs = self._data, self._experiment.systems, self._workers.cores
        journal.expect(sum(step_count(system, len(self._splits)) for system in systems.values()))
        search = Search(
            data=data,
            extra=self._extra,
            splits=self._splits,
            spaces=Spaces(self._store, data, jobs=jobs),
            journal=journal,
            jobs=jobs,
        )
        results = {name: search.run(system) for name, system in systems.items()}
        rows = np.concatenate([split.test for split in self._splits])
        answers = Answers(
            classes=list(data.classes),
            ids=[data.ids[row] for row in rows],
            splits=[number for number, split in enumerate(self._splits) for _ in split.test],
            groups=data.groups[rows].tolist(),
            gold={"labels": data.labels[rows].tolist(), "winners": data.winners[rows].tolist()},
            systems={
                name: {
                    key: [v for split in own for v in split[key]] for key in ("labels", "winners")
                }
                for name, own in results.items()
            },
        )
        chosen = {name: [split["chosen"] for split in own] for name, own in results.items()}
        return self._result(answers, chosen), asdict(answers)

    def _result(self, answers: Answers, chosen: dict[str, list[Json]]) -> Json:
        data = self._data
        unscored = len(np.unique(data.sentences[~data.scorable()]))
        notes = [
            f"{len(data.ids):,} pairs in {len(data.parsed):,} sentences. Figures are means over "
            f"{len(self._splits)} splits by sentence, and sd is F1's standard deviation.",
            "* marks a best figure that beats the second best at the 0.05 level, and ** at the "
            "0.1 level, by Yeh's randomization test. p is that test's, of F1 against the best F1.",
        ]
        if unscored:
            notes.append(
                f"The structure model was trained on {unscored:,} of the sentences, so every "
                "system trains on those and none is scored on them."
            )
        if data.classes != BINARY:
            notes.append(f"Each figure is the plain mean over the {len(data.classes)} classes.")
        tables = []
        for table in self._experiment.tables:
            if table.level == "winner" and not any(answers.gold["winners"]):
                notes.append(f'"{table.title}" is left out, since no scored pair has a winner.')
            else:
                tables.append(_table(table, answers.level(table.level)))
        for name, own in chosen.items():
            grid = self._experiment.systems[name].grid
            searched = [key for key, values in grid.items() if len(values) > 1]
            written = (", ".join(f"{k} = {json.dumps(c[k])}" for k in searched) for c in own)
            settings, count = Counter(written).most_common(1)[0]
            if searched:
                notes.append(f"{name} most often chose {settings} ({count} of {len(own)} splits).")
        return {"tables": tables, "notes": notes, "chosen": chosen, "unscored": unscored}


def system_views(experiment: Experiment, given: int) -> list[str]:
    """Every view that the systems see. `given` is how many trees a line has, or 0 for text."""
    views: list[str] = []
    for name, system in experiment.systems.items():
        worded = system.kernel in (RULES, DEFAULT) or GIVEN_VIEW not in (system.view or GIVEN_VIEW)
        if given and worded:
            raise CmpwbError(
                f"The system {name!r} needs text, but this is a corpus of trees. Use systems that "
                "name only a kernel, as the presets table5, table6 and table7 do."
            )
        views += system.views(given)
    return views


def _table(table: Table, level: Level) -> Json:
    guesses = [level.guesses[name] for name in table.systems]
    figures = np.array([level.cases.figures(own) for own in guesses])
    means = figures.mean(axis=1)
    order = np.argsort(-means, axis=0, kind="stable")
    tests = {
        best: [level.cases.p_values(guesses[best], other) for other in guesses]
        for best in set(order[0].tolist())
    }
    rows = []
    for row, name in enumerate(table.systems):
        cells: list[Json] = []
        for column, measure in enumerate(MEASURES):
            best, second = order[0, column], order[min(1, len(order) - 1), column]
            cells.append(
                {
                    "value": float(means[row, column]),
                    "splits": figures[row, :, column].tolist(),
                    "best": bool(means[row, column] == means[best, column]),
                    "mark": mark(tests[best][second][column]) if row == best else "",
                    "errors": {"system": name, "level": table.level, "measure": measure},
                }
            )
        best = order[0, -1]
        spread = float(figures[row, :, -1].std(ddof=1)) if figures.shape[1] > 1 else None
        p = None if row == best else float(tests[best][row][-1])
        rows.append({"name": name, "cells": [*cells, {"value": spread}, {"value": p}]})
    columns = [{"name": name, "unit": "share"} for name in (*HEADINGS.values(), "sd")]
    columns.append({"name": "p", "unit": "probability"})
    return {"title": table.title, "heading": "system", "columns": columns, "rows": rows}
