"""The labelled texts that the reader and the pair models learn from.

This project's labels are in benchmarks/labels, and docs/labelling.md says what they mean. Those of
public text hold none of it: a string is its [start, end], and an unnamed side is ["?", start, end].
"""

import csv
import gzip
import json
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

from cmpwb.formats.research.review_labels import read_labels
from cmpwb.language.cleaning import clean_text
from cmpwb.language.sentences import split_sentences
from cmpwb_store.records import Json, LabelledClaim, Labels, Mention, Pair, Record, Span

LABELS = Path(__file__).parents[1] / "benchmarks" / "labels"
# A post, and each name's other spellings in it.
Post = tuple[Record, dict[str, list[str]]]


def as_record(review: Json) -> Record:
    subject = review.get("product") or None
    return Record(id=review["id"], text=review["text"], subject=subject, labels=read_labels(review))


def is_for_tuning(record: Record) -> bool:
    """One in twelve of the real texts sets thresholds and probabilities."""
    return zlib.crc32(record.id.encode()) % 12 == 0


def given_reviews(folder: Path) -> list[Record]:
    """The training files only. The development files are for measuring."""
    paths = sorted(folder.glob("reviews/labels/*-train.jsonl"))
    return [as_record(review) for path in paths for review in _lines(path)]


def our_reviews(folder: Path) -> list[Record]:
    labels = {row["id"]: row for row in _lines(LABELS / "reviews.jsonl")}
    return [
        as_record(row | _spelt(labels[name], row["text"]))
        for path in sorted(folder.glob("reviews/*.csv.gz"))
        for name, row in rows_of(path).items()
        if name in labels
    ]


def our_posts(folder: Path) -> Iterator[Post]:
    """Each has its file's name in `meta`."""
    for labels in _lines(LABELS / "posts.jsonl"):
        text = text_of(folder, labels["file"], labels["id"])
        yield _post(_spelt(labels, text) | {"text": clean_text(text)})


def written_posts(name: str = "written") -> Iterator[Post]:
    for number, labels in enumerate(_lines(LABELS / f"{name}.jsonl")):
        yield _post(labels | {"id": f"written-{number}", "file": "written"})


def our_pairs(folder: Path) -> Iterator[Record]:
    """Sentences with every pair labelled. A split verdict stands twice, with each winner."""
    for labels in _lines(LABELS / "pairs.jsonl"):
        mentions = tuple(Mention(Span(*span)) for span in labels["mentions"])
        compared = [
            Pair(min(a, b), max(a, b), 1, None if sign == "~" else "a" if a < b else "b")
            for a, sign, b in labels.get("verdicts", ())
            if sign != "="
        ]
        said = {pair[:2] for pair in compared}
        rest = [Pair(*two, 0) for two in combinations(range(len(mentions)), 2) if two not in said]
        yield Record(
            id=labels["id"],
            text=Span(*labels["sentence"]).of(text_of(folder, labels["file"], labels["id"])),
            mentions=mentions,
            pairs=(*compared, *rest),
            meta={"file": labels["file"]},
        )


def written_pairs() -> Iterator[Record]:
    """The written texts that are one sentence and name each thing once, as labelled pairs."""
    for post, spellings in written_posts():
        text, labels = post.text, post.labels or Labels()
        names = sorted(labels.others, key=text.index)
        plain = all(text.count(name) == 1 and not spellings[name] for name in names)
        if plain and len(names) > 1 and len(list(split_sentences(text))) == 1:
            said = [{c.one, c.other} for c in labels.claims if c.sign != "="]
            spans = [Span(at := text.index(name), at + len(name)) for name in names]
            pairs = [
                Pair(a, b, int({names[a], names[b]} in said))
                for a, b in combinations(range(len(names)), 2)
            ]
            yield Record(
                id=post.id, text=text, mentions=tuple(map(Mention, spans)), pairs=tuple(pairs)
            )


def unmeasured(folder: Path, export: Path) -> list[Json]:
    """An export's rows, less those that a development file has, or has a sentence of."""
    held = [row for path in folder.glob("**/*-dev.jsonl") for row in _lines(path)]
    ids, texts = {row["id"].partition(":")[0] for row in held}, {row["text"] for row in held}
    return [r for r in rows_of(export).values() if r["id"] not in ids and r["text"] not in texts]


def _post(labels: Json) -> Post:
    spellings = {name: others for name, *others in labels.get("names", ())}
    claims = tuple(map(LabelledClaim._make, labels.get("claims", ())))
    said = Labels(tuple(spellings), claims, tuple(map(tuple, labels.get("moves", ()))))
    meta = {"file": labels["file"]}
    return Record(id=labels["id"], text=labels["text"], labels=said, meta=meta), spellings


def _lines(path: Path) -> Iterator[Json]:
    return map(json.loads, path.read_bytes().splitlines())


@cache
def rows_of(path: Path) -> dict[str, Json]:
    csv.field_size_limit(10**8)
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def text_of(folder: Path, file: str, name: str) -> str:
    return str(rows_of(folder / f"{file}.csv.gz")[name]["text"])


def _spelt(value: Any, text: str) -> Any:
    if isinstance(value, dict):
        return {name: _spelt(item, text) for name, item in value.items()}
    if not isinstance(value, list):
        return value
    if value and isinstance(value[-1], int):
        *mark, start, end = value
        return "".join(mark) + clean_text(text[start:end])
    return [_spelt(item, text) for item in value]
