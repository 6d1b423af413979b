"""The errors behind a figure of a finished run."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cmpwb.evaluation.experiments.answers import STEP, Answers
from cmpwb.evaluation.experiments.experiment_file import LEVELS
from cmpwb.evaluation.experiments.significance import Cases
from cmpwb.evaluation.structure_scores import SYSTEMS
from cmpwb_store import runs
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json
from cmpwb_store.sentences import load_sentences
from cmpwb_store.structure_labels import PREDICATE_TYPES, ROLES

# The kinds of error that lower each measure. A `confused` answer is one class for another.
_LOWERING = {
    "precision": ("spurious", "confused"),
    "recall": ("missed", "confused"),
    "f1": ("spurious", "missed", "confused"),
}
_LABELS = {"predicates": PREDICATE_TYPES, "roles": ROLES} | {
    label: (label,) for label in (*PREDICATE_TYPES, *ROLES)
}


def finished(run: runs.Run) -> Json:
    if run.result is None:
        raise CmpwbError(f"Run {run.id} has not finished. Run its experiment again to resume it.")
    return run.result


def pair_answers(store: Store, run: runs.Run) -> Answers:
    finished(run)
    if run.settings["task"] != "pairs":
        raise CmpwbError(f"Run {run.id} classified no pairs. `cmpwb runs show` prints its tables.")
    return Answers(**runs.get_step(store, run.id, STEP))


def one_of(name: str | None, known: Iterable[str], what: str) -> str:
    """The name, which may be left out where there is no choice."""
    names = list(known)
    if name is None and len(names) == 1:
        return names[0]
    if name not in names:
        problem = f"Name a {what}" if name is None else f"There is no {what} {name!r}"
        raise CmpwbError(f"{problem}. Choose from: {', '.join(names)}.")
    return name


def run_errors(
    store: Store, run: runs.Run, *, system: str | None, level: str | None, measure: str
) -> list[Json]:
    """Those made in most splits come first. An `id` is a pair's, or for structures a sentence's."""
    if run.settings["task"] == "structures":
        finished(run)
        system = one_of(system or SYSTEMS[0], SYSTEMS, "system")
        labels = _LABELS[one_of(level or "predicates", _LABELS, "level")]
        made = [
            (error["id"], error["kind"], f"{error['label']}: {error['word']}")
            for error in runs.get_step(store, run.id, STEP)["errors"]
            if error["system"] == system and error["label"] in labels
        ]
    else:
        answers = pair_answers(store, run)
        scored = answers.level(one_of(level or LEVELS[0], LEVELS, "level"))
        guesses = scored.guesses[one_of(system, answers.systems, "system")]
        names = scored.classes
        made = [
            (str(pair), _kind(gold, guess, scored.cases), f"{names[guess]} for {names[gold]}")
            for pair, gold, guess in zip(scored.ids, scored.cases.gold, guesses, strict=True)
            if gold != guess
        ]
    errors = [
        {"id": name, "kind": kind, "answer": answer, "times": times}
        for (name, kind, answer), times in Counter(made).most_common()
        if kind in _LOWERING[measure]
    ]
    return with_texts(store, errors)


def with_texts(store: Store, rows: Sequence[Json]) -> list[Json]:
    """Add each row's sentence as `text`, which is None if its corpus has been deleted."""
    numbers = [int(row["id"].partition(":")[0]) for row in rows]
    texts = {s.number: s.text for s in load_sentences(store, sorted(set(numbers)))}
    return [row | {"text": texts.get(number)} for row, number in zip(rows, numbers, strict=True)]


def _kind(gold: int, guess: int, cases: Cases) -> str:
    if not cases.is_target(gold):
        return "spurious"
    return "confused" if cases.is_target(guess) else "missed"
