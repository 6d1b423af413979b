"""The labelled reviews that the reader learns from: the corpus's own, and this project's.

Ours are in benchmarks/labels/reviews.jsonl, where every string is its [start, end] in the review,
and an unnamed side is ["?", start, end].
"""

import csv
import gzip
import json
import zlib
from pathlib import Path
from typing import Any

from cmpwb.formats.research.review_labels import read_labels
from cmpwb_store.records import Json, Record

OUR_LABELS = Path(__file__).parents[1] / "benchmarks" / "labels" / "reviews.jsonl"


def as_record(review: Json) -> Record:
    subject = review.get("product") or None
    return Record(id=review["id"], text=review["text"], subject=subject, labels=read_labels(review))


def is_for_tuning(record: Record) -> bool:
    """One in twelve of the corpus's training reviews sets thresholds and probabilities."""
    return zlib.crc32(record.id.encode()) % 12 == 0


def given_reviews(folder: Path) -> list[Record]:
    """The training files only. The development files are for measuring."""
    paths = sorted(folder.glob("reviews/labels/*-train.jsonl"))
    return [
        as_record(json.loads(line)) for path in paths for line in path.read_bytes().splitlines()
    ]


def our_reviews(folder: Path) -> list[Record]:
    labels = {row["id"]: row for row in map(json.loads, OUR_LABELS.read_bytes().splitlines())}
    records = []
    for path in sorted(folder.glob("reviews/*.csv.gz")):
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                if own := labels.get(row["id"]):
                    spelt = {name: _spelt(value, row["text"]) for name, value in own.items()}
                    records.append(as_record(row | spelt))
    return records


def _spelt(value: Any, text: str) -> Any:
    if not isinstance(value, list):
        return value
    if value and isinstance(value[-1], int):
        *mark, start, end = value
        return "".join(mark) + text[start:end]
    return [_spelt(item, text) for item in value]
