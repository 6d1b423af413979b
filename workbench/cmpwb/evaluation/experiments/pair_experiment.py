"""The skip-node paper's section 5: systems that classify pairs, compared on the same splits."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache, partial

import numpy as np

from cmpwb.evaluation.experiments.answers import Answers, Level
from cmpwb.evaluation.experiments.dataset import content_hash, load_dataset
from cmpwb.evaluation.experiments.journal import Journal
from cmpwb.evaluation.experiments.search import Search, describe_recipe, step_count
from cmpwb.evaluation.experiments.settings import DEFAULT, RECIPE, RULES, Experiment, Table
from cmpwb.evaluation.experiments.significance import MEASURES, mark
from cmpwb.evaluation.experiments.spaces import Spaces
from cmpwb.evaluation.experiments.splits import make_splits
from cmpwb.evaluation.metrics import relation_of
from cmpwb.pairs.classifier import BINARY
from cmpwb.pairs.recipe import GIVEN_VIEW, best_recipe
from cmpwb.pipeline.workers import Workers
from cmpwb.training.sentence_models import given_count
from cmpwb_kernels.compiling import Array
from cmpwb_store.corpora import has_classes
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json

HEADINGS = dict(zip(MEASURES, ("P", "R", "F1"), strict=True))


class PairExperiment:
    """The first of `corpora` is scored. The rest are more training data for the default system."""

    def __init__(
        self, store: Store, experiment: Experiment, corpora: Sequence[Corpus], workers: Workers
    ) -> None:
        relations = has_classes(store, corpora[0])
        experiment = experiment.expanded(relations=relations)
        self._store, self._experiment, self._workers = store, experiment, workers
        whole = any(system.kernel == DEFAULT for system in experiment.systems.values())
        if corpora[1:] and not whole:
            raise CmpwbError(
                'Other corpora train only a system with kernel = "default", and this experiment '
                "has none. Leave out also_train and --also-train."
            )
        views = system_views(experiment, given_count(store, corpora), relations=relations)
        load = partial(load_dataset, store, views=views, workers=workers, relations=relations)
        data = self._data = load(corpora[:1], whole=whole and not relations)
        if len(np.unique(data.labels)) < 2:
            raise CmpwbError(
                f"All the labelled pairs of {corpora[0].name} are of one class. An experiment "
                "needs two: label some of the other kind."
            )
        self._extra = None
        if corpora[1:]:
            self._extra = load(corpora[1:], whole=not relations)
        self._splits = make_splits(experiment, data.groups, data.scorable())
        self.data_hash = data.digest()
        self.context = content_hash(split.test.tolist() for split in self._splits)
        self.details: Json = {}
        if any(system.kernel in (DEFAULT, RECIPE) for system in experiment.systems.values()):
            self.details["recipe"] = describe_recipe(best_recipe(relations=relations))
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
        if any(table.against for table in self._experiment.tables):
            notes.append(
                "Where a table has the column gain, it and p set each F1 against that of the row "
                "in which they are empty."
            )
        if any(map(relation_of, data.classes)):
            notes.append(
                "Each figure is the mean over the relations, with direction counted. Classes that "
                "have no direction are left out of it."
            )
        elif data.classes != BINARY:
            notes.append(f"Each figure is the plain mean over the {len(data.classes)} classes.")
        tables = []
        for table in self._experiment.tables:
            if table.level == "winner" and not any(answers.gold["winners"]):
                notes.append(f'"{table.title}" is left out, since no scored pair has a winner.')
            elif table.level == "sentences" and data.relations:
                notes.append(f'"{table.title}" is left out, since a sentence has no one class.')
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


def system_views(experiment: Experiment, given: int, *, relations: bool = False) -> list[str]:
    """Every view that the systems see. `given` is how many trees a line has, or 0 for text."""
    views: list[str] = []
    for name, system in experiment.systems.items():
        worded = GIVEN_VIEW not in (system.view or GIVEN_VIEW)
        if given and (worded or system.kernel in (RULES, DEFAULT, RECIPE)):
            raise CmpwbError(
                f"The system {name!r} needs text, but this is a corpus of trees. Use systems that "
                "name only a kernel, as the presets skipping, table5, table6 and table7 do."
            )
        if system.kernel != RULES:
            views += system.recipe({}, given, relations=relations).views
    return views


def _table(table: Table, level: Level) -> Json:
    guesses = [level.guesses[name] for name in table.systems]
    figures = np.array([level.cases.figures(own) for own in guesses])
    means = figures.mean(axis=1)
    order = np.argsort(-means, axis=0, kind="stable")
    against = table.systems.index(table.against) if table.against else order[0, -1]

    @cache
    def p_values(one: int, other: int) -> Array:
        return level.cases.p_values(guesses[one], guesses[other])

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
                    "mark": mark(p_values(best, second)[column]) if row == best else "",
                    "errors": {"system": name, "level": table.level, "measure": measure},
                }
            )
        spread = float(figures[row, :, -1].std(ddof=1)) if figures.shape[1] > 1 else None
        cells.append({"value": spread})
        if table.against:
            gain = float(means[row, -1] - means[against, -1])
            cells.append({"value": None if row == against else gain})
        cells.append({"value": None if row == against else float(p_values(against, row)[-1])})
        rows.append({"name": name, "cells": cells})
    columns = [{"name": name, "unit": "share"} for name in (*HEADINGS.values(), "sd")]
    columns += [{"name": "gain", "unit": "gain"}] * bool(table.against)
    columns.append({"name": "p", "unit": "probability"})
    return {"title": table.title, "heading": "system", "columns": columns, "rows": rows}
