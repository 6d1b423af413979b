"""Figures for docs/results.md that `cmpwb evaluate` does not give. From the repository's root:

python -m benchmarks.structure_figures folds CORPORA   both learners, cross-validated
python -m benchmarks.structure_figures speed CORPORA   structures against parsing
python -m benchmarks.structure_figures agreement       the two independent labellings
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from scripts.build_structure_model import OWN, REAL, labelled, parsed, read_records
from sklearn.metrics import cohen_kappa_score

from cmpwb.evaluation.structure_scores import Tally, analyses, score, structure_tables
from cmpwb.language.parser import Parser, Unparsed
from cmpwb.structures.assembly import Analysis
from cmpwb.structures.model import bundled_structure_model
from cmpwb.structures.scheme import Example
from cmpwb.structures.training import LEARNERS, train_structures
from cmpwb_store.records import Json
from cmpwb_store.structure_labels import PLAIN, ROLES

FOLDS = 4


def held_out(
    real: list[Example], own: list[Example], learner: str
) -> Iterator[tuple[Example, dict[str, Analysis]]]:
    """Each real sentence, analysed by a model that saw the other folds and our own sentences."""
    for fold in range(FOLDS):
        rest = [example for number, example in enumerate(real) if number % FOLDS != fold]
        model = train_structures(rest + own, learner=learner)
        yield from ((example, analyses(model, example)) for example in real[fold::FOLDS])


def folds(corpora: Path) -> None:
    real, own = parsed(labelled(corpora, "train")), parsed(read_records(*OWN))
    for learner in LEARNERS:
        for title, header, rows in structure_tables(score(held_out(real, own, learner))):
            print(f"\n{learner}: {title}")
            for label, *cells in (header, *rows):
                print(f"{label:34}", *(f"{cell:>22}" for cell in cells))


def speed(corpora: Path) -> None:
    """Processor time, with both models loaded and the solver imported."""
    texts = [record["text"] for record in labelled(corpora, "test")]
    parser, model = Parser("bundled"), bundled_structure_model()
    for chosen in (texts[:50], texts):
        start = time.process_time()
        parses = parser.parse([Unparsed(text) for text in chosen])
        middle = time.process_time()
        found = sum(len(model.analyse(*pair)) for pair in zip(chosen, parses, strict=True))
        end = time.process_time()
    print(f"{len(texts)} sentences, {found} structures")
    print(f"parsing {middle - start:.2f} s, structures {end - middle:.2f} s")
    print(f"structures take {(end - middle) / (middle - start):.2f} of the time of parsing")


def agreement() -> None:
    """Kappa is over the words that either labelling marks, so easy non-predicates add nothing."""
    first = {(row["source"], row["id"]): row["structures"] for row in read_records(REAL)}
    twice = read_records(REAL.with_name("structures-twice.jsonl"))
    types, roles = [], Tally()
    for row in twice:
        both = (first[row["source"], row["id"]], row["structures"])
        a, b = ({s["predicate"]["start"]: s["type"] for s in side} for side in both)
        types += [(a.get(start, "none"), b.get(start, "none")) for start in a.keys() | b.keys()]
        roles.add(*map(_roles, both))
    same = sum(a == b for a, b in types)
    kappa = cohen_kappa_score(*zip(*types, strict=True))
    print(f"{len(twice)} sentences; types agree on {same} of {len(types)} words, kappa {kappa:.2f}")
    for name, labels in (("figure", ["figure"]), ("ground", ["ground"]), ("all roles", ROLES)):
        print(f"{name}: F1 {100 * roles.figures(labels)['f1']:.1f}")


def _roles(structures: list[Json]) -> set[tuple[str, object]]:
    return {
        (role["role"], (structure["predicate"]["start"], role.get("start")))
        for structure in structures
        if structure["type"] not in PLAIN
        for role in structure["roles"]
    }


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["folds", corpora]:
            folds(Path(corpora))
        case ["speed", corpora]:
            speed(Path(corpora))
        case ["agreement"]:
            agreement()
        case _:
            sys.exit(__doc__)
