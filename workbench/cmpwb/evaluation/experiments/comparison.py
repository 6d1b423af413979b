"""Two runs side by side, down to the pairs on which they disagree."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from cmpwb.evaluation.experiments.answers import Level
from cmpwb.evaluation.experiments.errors import one_of, pair_answers, with_texts
from cmpwb.evaluation.experiments.experiment_file import LEVELS
from cmpwb.evaluation.experiments.significance import Cases
from cmpwb_kernels.compiling import Array
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json
from cmpwb_store.runs import Run

_UNCOMPARED = ("title", "file", "tables", "seeds")


def compare_runs(
    store: Store, first: Run, second: Run, *, system: str | None, against: str | None, level: str
) -> Json:
    """`system` of the first run against `against` of the second, or else all their namesakes."""
    ours, theirs = (
        pair_answers(store, run).level(one_of(level, LEVELS, "level")) for run in (first, second)
    )
    if system or against:
        left = one_of(system, ours.guesses, "system of the first run")
        matches = [(left, one_of(against or left, theirs.guesses, "system of the second run"))]
    else:
        matches = [(name, name) for name in ours.guesses if name in theirs.guesses]
    if not matches:
        raise CmpwbError(
            "The runs have no system in common. Name two, with --system and --against."
        )
    same = np.array_equal(ours.ids, theirs.ids) and np.array_equal(
        ours.cases.splits, theirs.cases.splits
    )
    mine = yours = np.arange(len(ours.ids))
    splits = ours.cases.splits
    if not same:
        _, mine, yours = np.intersect1d(ours.ids, theirs.ids, return_indices=True)
        splits = np.zeros_like(mine)
    if not len(mine) or ours.classes != theirs.classes:
        raise CmpwbError("The runs tested no pair in common. Compare two runs on one corpus.")
    cases = theirs.cases._replace(
        gold=theirs.cases.gold[yours], splits=splits, groups=theirs.cases.groups[yours]
    )
    systems = []
    for left, right in matches:
        a, b = ours.guesses[left][mine], theirs.guesses[right][yours]
        systems.append(
            {
                "first": left,
                "second": right,
                "f1": [float(cases.figures(guesses)[:, -1].mean()) for guesses in (a, b)],
                "p": float(cases.p_values(a, b)[-1]),
                "disagreements": with_texts(store, _disagreements(ours, mine, cases, a, b)),
            }
        )
    return {
        "runs": [first.id, second.id],
        "level": level,
        "same_splits": same,
        "cases": len(mine),
        "differences": list(_differences("", _described(first), _described(second))),
        "systems": systems,
    }


def _disagreements(level: Level, rows: Array, cases: Cases, a: Array, b: Array) -> list[Json]:
    counts = Counter(
        (str(pair), *(level.classes[answer] for answer in answers))
        for pair, *answers in zip(level.ids[rows], cases.gold, a, b, strict=True)
        if answers[1] != answers[2]
    )
    fields = ("id", "gold", "first", "second", "times")
    return [dict(zip(fields, (*key, times), strict=True)) for key, times in counts.most_common()]


def _described(run: Run) -> Json:
    settings = {k: v for k, v in run.settings.items() if k not in _UNCOMPARED}
    return settings | {"data_hash": run.data_hash, "versions": run.versions}


def _differences(path: str, first: object, second: object) -> Iterator[Json]:
    if isinstance(first, dict) and isinstance(second, dict):
        # A system that only one run has is no difference in what is compared.
        for key in (
            key for key in first | second if path != "systems." or key in first.keys() & second
        ):
            yield from _differences(f"{path}{key}.", first.get(key), second.get(key))
    elif first != second:
        yield {"setting": path.rstrip("."), "first": first, "second": second}
