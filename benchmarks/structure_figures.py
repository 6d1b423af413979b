"""Figures for docs/results.md that `cmpwb evaluate` does not give. With PYTHONPATH=scripts:

python benchmarks/structure_figures.py folds CORPORA    the paper's two learners, cross-validated
python benchmarks/structure_figures.py parts CORPORA    with and without the tagger; scales
python benchmarks/structure_figures.py records CORPORA OUT    files for `experiment` and `agree`
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from build_structure_model import OWN, REAL, labelled, parsed, read_records

from cmpwb.evaluation.structure_scores import analyses, score, structure_tables
from cmpwb.structures.assembly import Analysis
from cmpwb.structures.constructions import Wording
from cmpwb.structures.model import bundled_structure_model
from cmpwb.structures.scheme import Example
from cmpwb.structures.training import LEARNERS, train_structures
from cmpwb_store.encoding import dumps
from cmpwb_store.records import Json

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


def parts(corpora: Path) -> None:
    """On the test split. Scales and phrases are scored with the labelled predicate given."""
    test, model = parsed(labelled(corpora, "test")), bundled_structure_model()
    for name, each in (("features alone", replace(model, tagger=None)), ("bundled", model)):
        roles = score((e, analyses(each, e)) for e in test)["systems"]["decoder"]["roles"]
        right, total = Counter[str](), Counter[str]()
        for text, parse, structures, *_ in test:
            wording = Wording(parse)
            for gold in (structure for structure in structures if structure.scale):
                found = each.structure(
                    text, wording, wording.head_of(gold.predicate) or 0, gold.type
                )
                checks = [("scale", (found.scale, found.direction) == (gold.scale, gold.direction))]
                checks += [
                    ("phrase", role.phrase == own.phrase)
                    for role, own in product(gold.roles, found.roles)
                    if role.phrase and role[:2] == own[:2]
                ]
                total.update(kind for kind, _ in checks)
                right.update(kind for kind, good in checks if good)
        f1 = {role: round(100 * roles[role]["f1"], 1) for role in ("average", "figure", "ground")}
        print(name, f1, *(f"{kind} {right[kind]} of {count}" for kind, count in total.items()))


def records(corpora: Path, out: Path) -> None:
    """Write the sentences of reviews and posts, and each of the two independent labellings."""
    known = {r["id"]: r for split in ("train", "test") for r in labelled(corpora, split)}
    rows = enumerate(read_records(REAL), 1)
    first = {_place(row): known[str(number)] for number, row in rows}
    twice = read_records(REAL.with_name("structures-twice.jsonl"))
    files = {
        "reviews-and-posts": [record for (*_, span), record in first.items() if span],
        "first": [first[_place(row)] for row in twice],
        "second": [first[_place(row)] | {"structures": row["structures"]} for row in twice],
    }
    out.mkdir(parents=True, exist_ok=True)
    for name, own in files.items():
        (out / f"{name}.jsonl").write_text("".join(f"{dumps(r)}\n" for r in own), "utf-8")


def _place(row: Json) -> tuple[str, str, tuple[int, ...]]:
    """Only a sentence of a review or a post has offsets."""
    return row["source"], row["id"], tuple(row.get("sentence", ()))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["folds", corpora]:
            folds(Path(corpora))
        case ["parts", corpora]:
            parts(Path(corpora))
        case ["records", corpora, out]:
            records(Path(corpora), Path(out))
        case _:
            sys.exit(__doc__)
