"""The public corpora of labelled pairs, each cut once into three parts.

    python scripts/public_corpora.py CORPORA_FOLDER OUT_FOLDER

writes each one's test fifth as NAME.jsonl, for `cmpwb evaluate`, and the other four fifths as
NAME-train.jsonl, for `cmpwb train` and `cmpwb experiment`.
"""

import sys
import zlib
from pathlib import Path
from typing import Literal

from cmpwb.formats.inputs import read
from cmpwb.formats.research.record_json import gold_json
from cmpwb.formats.source import ReadOptions
from cmpwb.language.sentence_component import sentences_of
from cmpwb.language.sentences import fingerprint
from cmpwb.structures.model import bundled_structure_model
from cmpwb_store.encoding import dumps
from cmpwb_store.records import Record

Part = Literal["test", "calibration", "training"]

SOURCES = {
    "compsent": ("compsent/train.jsonl", ReadOptions()),
    "camera": ("camera/pairs.jsonl", ReadOptions()),
    "pixie": (
        "pixie/train.csv",
        ReadOptions(subject_column="current_app", label_column="preferred"),
    ),
}
# Its pairs have classes, so no bundled model learns from it.
_ALL = SOURCES | {"semeval": ("semeval/train.jsonl", ReadOptions())}


def part_of(text: str) -> Part:
    """A fifth, a tenth and the rest. It goes by the letters, so copies of a text stay together."""
    tenth = zlib.crc32("".join(filter(str.isalnum, text.lower())).encode()) % 10
    return "test" if tenth < 2 else "calibration" if tenth == 2 else "training"


def pair_records(folder: Path, name: str, *parts: Part) -> list[Record]:
    path, options = _ALL[name]
    records = (item for item in read(folder / path, options) if isinstance(item, Record))
    return [record for record in records if record.pairs and part_of(record.text) in parts]


def write_records(path: Path, records: list[Record]) -> None:
    lines = (dumps(gold_json(sentences_of(record)[0])) + "\n" for record in records)
    path.write_text("".join(lines), encoding="utf-8")


def main(folder: Path, out: Path) -> None:
    seen = set(bundled_structure_model().trained_on.tolist())
    out.mkdir(parents=True, exist_ok=True)
    for name in _ALL:
        rest = pair_records(folder, name, "training", "calibration")
        write_records(out / f"{name}-train.jsonl", rest)
        records = pair_records(folder, name, "test")
        write_records(
            out / f"{name}.jsonl", [r for r in records if fingerprint(r.text) not in seen]
        )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
