"""How many of the wins found in whole exports are right, by a blind labelling.

    python benchmarks/blind_wins.py CORPORA CLAIMS.jsonl... [--size N] > questions.jsonl
    python benchmarks/blind_wins.py CORPORA CLAIMS.jsonl... [--size N] --answers ANSWERS.jsonl

CLAIMS is what `cmpwb claims --corpus NAME --json` prints. A question holds a review and a win's two
sides in alphabetical order, with no direction, cue or probability. No labelled text is drawn. An
answer has `source` and `favours`, which is "a", "b", "each" (on different aspects) or "neither".
"""

import argparse
import csv
import gzip
import json
import random
import sys
from pathlib import Path

from cmpwb_store.records import Json

OUR_LABELS = [
    Path(__file__).parent / "labels" / f"{n}.jsonl" for n in ("reviews", "posts", "pairs")
]


def rows(*paths: Path | str) -> list[Json]:
    return [json.loads(line) for path in paths for line in Path(path).read_bytes().splitlines()]


def named_wins(paths: list[str]) -> list[Json]:
    """The likeliest claim of each review that one named product beats another."""
    wins = {}
    for claim in sorted(rows(*paths), key=lambda claim: claim["probability"]):
        names = claim["first"]["entity"], claim["second"]["entity"]
        if claim["relation"] == "beats" and all(names):
            wins[claim["source"], *names] = claim
    return [wins[key] for key in sorted(wins)]


def drawn(folder: Path, paths: list[str], size: int) -> list[Json]:
    labelled = {row["id"] for row in rows(*OUR_LABELS, *folder.glob("*/labels/*.jsonl"))}
    unseen = [win for win in named_wins(paths) if win["source"] not in labelled]
    return random.Random(0).sample(unseen, size)


def ask(folder: Path, wins: list[Json]) -> None:
    reviews = {}
    for path in folder.glob("*/*.csv.gz"):
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            reviews |= {row["id"]: row for row in csv.DictReader(file)}
    for win in wins:
        sides = sorted((win["first"], win["second"]), key=lambda side: side["entity"])
        a, b = ("THIS" if side["subject"] else side["text"] for side in sides)
        review = reviews[win["source"]]
        question = {"source": win["source"], "a": a, "b": b, "product": review.get("product")}
        print(json.dumps(question | {"text": review["text"]}, ensure_ascii=False))


def score(answers: list[Json], wins: list[Json]) -> None:
    results = []
    for answer, win in zip(answers, wins, strict=True):
        if answer["source"] != win["source"]:
            sys.exit("These answers are to other questions.")
        winner = "a" if win["first"]["entity"] <= win["second"]["entity"] else "b"
        results.append((win["probability"], answer["favours"] in (winner, "each")))
    for least in (0, 0.9):
        marks = [right for probability, right in results if probability > least]
        print(f"Probability over {least}: {sum(marks)} of {len(marks)} are right")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("claims", nargs="+")
    parser.add_argument("--answers")
    parser.add_argument("--size", type=int, default=200)
    options = parser.parse_args()
    sample = drawn(options.corpora, options.claims, options.size)
    score(rows(options.answers), sample) if options.answers else ask(options.corpora, sample)
