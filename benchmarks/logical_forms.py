"""Logical forms of real sentences, for docs/results.md. From the repository's root:

python -m benchmarks.logical_forms draw CORPORA SEED   100 comparative sentences and forms, to judge
python -m benchmarks.logical_forms same CORPORA SEED   500 sentences, typed and in a corpus

CORPORA has the folders `reviews` and `discussions`, of .csv.gz exports with a `text` column.
Sentences that the structure model was trained on are left out.
"""

import csv
import gzip
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from cmpwb.language.cleaning import clean_text
from cmpwb.language.sentences import fingerprint, split_sentences
from cmpwb.structures.model import bundled_structure_model
from cmpwb_store.records import Json
from cmpwb_store.structure_labels import MEASUREMENTS, PLAIN

TEXTS_A_FILE = 200
COMPARATIVE = re.compile(
    r"\b(?!rather|other)(\w+er|more|less|worse)\b.{0,40}\bthan\b"
    r"|\bas (?!well|soon|far|long)\w+ as\b|\bthe (best|worst|most|least|(?!rest)\w{3,}est)\b",
    re.I,
)


def sentences(folder: Path, draw: random.Random) -> list[str]:
    csv.field_size_limit(10**8)
    found = []
    for path in sorted([*folder.glob("reviews/*.csv.gz"), *folder.glob("discussions/*.csv.gz")]):
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            texts = [row["text"] for row in csv.DictReader(file)]
        for text in map(clean_text, draw.sample(texts, min(TEXTS_A_FILE, len(texts)))):
            found += [" ".join(span.of(text).split()) for span in split_sentences(text)]
    seen = set(bundled_structure_model().trained_on.tolist())
    return [t for t in dict.fromkeys(found) if t[0].isalpha() and fingerprint(t) not in seen]


def cmpwb(store: Path, *words: str) -> str:
    command = [sys.executable, "-m", "cmpwb", "--store", str(store), *words]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def predicted(store: Path, *words: str) -> dict[str, list[Json]]:
    """Each sentence's structures, but for the plain types."""
    records = map(json.loads, cmpwb(store, "predict", "--json", *words).splitlines())
    return {
        record["text"]: [s for s in record.get("structures") or () if s["type"] not in PLAIN]
        for record in records
    }


def show(store: Path, texts: list[str]) -> None:
    for number, (text, structures) in enumerate(predicted(store, *texts).items(), 1):
        print(number, text)
        for structure in structures:
            if structure["type"] not in MEASUREMENTS:
                print("    ", structure["logical_form"])


def same(store: Path, texts: list[str]) -> None:
    path = store.with_name("sentences.jsonl")
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    cmpwb(store, "ingest", str(path), "--corpus", "c")
    stored, typed = predicted(store, "--corpus", "c", "--jobs", "1"), predicted(store, *texts)
    compared = [text for text in typed if typed[text] or stored.get(text)]
    differing = [text for text in compared if typed[text] != stored.get(text)]
    for text in differing:
        print(text, *([s["logical_form"] for s in side.get(text, ())] for side in (typed, stored)))
    print(f"{len(compared)} of {len(typed)} sentences have structures; {len(differing)} differ")


def main(task: str, folder: str, seed: str) -> None:
    draw = random.Random(int(seed))
    found = sentences(Path(folder), draw)
    with tempfile.TemporaryDirectory() as work:
        if task == "draw":
            show(Path(work, "store.db"), draw.sample(list(filter(COMPARATIVE.search, found)), 100))
        else:
            same(Path(work, "store.db"), draw.sample(found, 500))


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in ("draw", "same"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
