"""The structures paper's tables 4 and 5: the decoder against the rules, on unseen sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from cmpwb.evaluation.experiments.dataset import content_hash
from cmpwb.evaluation.experiments.journal import Journal
from cmpwb.evaluation.experiments.pair_experiment import HEADINGS
from cmpwb.evaluation.experiments.settings import Experiment
from cmpwb.evaluation.experiments.splits import make_splits
from cmpwb.evaluation.structure_scores import analyses, facts_of, score
from cmpwb.language.sentences import fingerprint
from cmpwb.pipeline.workers import Workers
from cmpwb.structures.assembly import Analysis, Choice, as_analysis
from cmpwb.structures.constructions import Wording
from cmpwb.structures.scheme import Example
from cmpwb.structures.training import train_structures
from cmpwb.training.sentence_models import structure_examples
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus, Json
from cmpwb_store.sentences import sentence_numbers
from cmpwb_store.structure_labels import PREDICATE_TYPES, ROLES

_PARTS = {
    "predicates": ("Table 4: predicate types", "type", PREDICATE_TYPES, ("decoder", "rules")),
    "roles": ("Table 5: roles", "role", ROLES, ("decoder", "unconstrained", "rules")),
}


class StructureExperiment:
    """The first of `corpora` is scored, on its fully labelled sentences. The rest only train."""

    def __init__(
        self, store: Store, experiment: Experiment, corpora: Sequence[Corpus], workers: Workers
    ) -> None:
        own, *others = (structure_examples(store, [c], c.parser, workers) for c in corpora)
        self._examples, self._extra = own, [example for other in others for example in other]
        self._numbers = sentence_numbers(store, corpora[0], "structured")
        self._learner, self._workers = experiment.learner, workers
        groups = np.array([fingerprint(example.text) for example in own], np.uint64)
        self._partial = np.array([example.partial for example in own])
        self._splits = make_splits(experiment, groups, ~self._partial)
        self.data_hash = content_hash(own)
        self.details = {"also_train_hash": content_hash(self._extra)} if others else {}
        self.context = self.details, self._learner, [s.test.tolist() for s in self._splits]

    def run(self, journal: Journal) -> tuple[Json, Json]:
        journal.expect(len(self._splits))
        results = journal.steps(range(len(self._splits)), self._analyse)
        rows = np.concatenate([split.test for split in self._splits])
        answers = [
            (self._examples[row], {system: _analysis(own) for system, own in found.items()})
            for row, found in zip(rows, (f for result in results for f in result), strict=True)
        ]
        systems = score(answers)["systems"]
        notes = [
            f"{len(self._examples):,} sentences. Figures pool the {len(rows):,} that were tested.",
            "An average is a micro-average. Only the one that says so counts plain positives and "
            "negatives. A missed or spurious predicate costs all its roles.",
        ]
        if partial := self._partial.sum():
            notes.append(f"{partial:,} sentences are partly labelled, so they only train.")
        result = {"tables": [_table(part, systems) for part in _PARTS], "notes": notes}
        numbered = zip(rows, answers, strict=True)
        errors = [e for row, answer in numbered for e in _errors(self._numbers[row], *answer)]
        return result, {"errors": errors}

    def _analyse(self, missing: list[int]) -> Iterator[list[Json]]:
        shared = self._examples, self._extra, self._learner
        tests = [self._splits[place].test.tolist() for place in missing]
        done = self._workers.run(_train_and_test, shared, tests, count=len(tests), worth_spawning=2)
        return (result for _, result in done)


def _train_and_test(
    shared: tuple[list[Example], list[Example], str], rows: list[int]
) -> list[Json]:
    examples, extra, learner = shared
    tested = {fingerprint(examples[row].text) for row in rows}
    seen = (example for example in examples + extra if fingerprint(example.text) not in tested)
    model = train_structures(seen, learner=learner)
    return [
        {system: list(found.items()) for system, found in analyses(model, examples[row]).items()}
        for row in rows
    ]


def _analysis(stored: list[tuple[int, tuple[str, list[Choice]]]]) -> Analysis:
    return {node: (kind, list(map(Choice._make, roles))) for node, (kind, roles) in stored}


def _table(part: str, figures: Json) -> Json:
    title, heading, order, systems = _PARTS[part]
    labels = dict.fromkeys(label for system in systems for label in figures[system][part])
    rows = []
    for label in sorted(labels, key=lambda x: order.index(x) if x in order else len(order)):
        own = {system: figures[system][part].get(label, {}) for system in systems}
        cells = [
            {
                "value": own[system].get(measure, 0.0),
                "errors": {
                    "system": system,
                    "level": label if label in order else part,
                    "measure": measure,
                },
            }
            for system in systems
            for measure in HEADINGS
        ]
        gold = {"value": own[systems[0]].get("support", 0)}
        rows.append({"name": label.replace("_", " "), "cells": [gold, *cells]})
    columns = [
        {"name": f"{s} {name}", "unit": "share"} for s in systems for name in HEADINGS.values()
    ]
    columns.insert(0, {"name": "gold", "unit": "count"})
    return {"title": title, "heading": heading, "columns": columns, "rows": rows}


def _errors(number: int, example: Example, found: dict[str, Analysis]) -> Iterator[Json]:
    gold = facts_of(as_analysis(Wording(example.parse), example.structures))
    for system, analysis in found.items():
        claimed = facts_of(analysis)
        for kind, facts in (("spurious", claimed - gold), ("missed", gold - claimed)):
            for label, place in sorted(facts, key=str):
                # A role's place is its predicate and its head, which an implicit figure lacks.
                node = place[1] if isinstance(place, tuple) else place
                word = example.parse[node].text if isinstance(node, int) else "(implicit)"
                yield {
                    "id": str(number),
                    "system": system,
                    "kind": kind,
                    "label": label,
                    "word": word,
                }
