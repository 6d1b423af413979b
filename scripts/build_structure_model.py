"""Join the structure labels to their public sentences, and rebuild the bundled structure model.

python scripts/build_structure_model.py records CORPORA OUT_FOLDER
python scripts/build_structure_model.py model CORPORA

`records` writes structures-train.jsonl and structures-test.jsonl for `cmpwb ingest`. CORPORA holds
compsent/train.jsonl, camera/coqe-train.txt and ewt/en_ewt-ud-{train,dev}.conllu.
"""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from cmpwb.formats.output import model_file
from cmpwb.language.parser import Parser, Unparsed
from cmpwb.structures.model import BUNDLED
from cmpwb.structures.scheme import Example
from cmpwb.structures.training import train_structures
from cmpwb_store.encoding import dumps, structure_from
from cmpwb_store.records import Json

ROOT = Path(__file__).parents[1]
LABELS = ROOT / "benchmarks" / "labels" / "structures.jsonl"
# The second file adds constructions that the real sentences have too few of, such as passives.
OWN = (ROOT / "sample_corpora" / "structures.jsonl", LABELS.with_name("structures-rare.jsonl"))
DATA = (
    "model-labelled: the training split of sentences from UD English-EWT, CompSent-19 and "
    "Camera-COQE, and the project's own"
)


def lines(path: Path) -> list[str]:
    return path.read_text("utf-8").removesuffix("\n").split("\n")


def read_records(*paths: Path) -> list[Json]:
    return [json.loads(line) for path in paths for line in lines(path)]


def sentences(corpora: Path) -> dict[tuple[str, str], str]:
    """Each text by source and id. The id is EWT's sent_id, and elsewhere the line number."""
    texts = {}
    for number, record in enumerate(read_records(corpora / "compsent" / "train.jsonl"), 1):
        texts["compsent", str(number)] = record["text"]
    for number, line in enumerate(lines(corpora / "camera" / "coqe-train.txt"), 1):
        texts["camera", str(number)] = line.partition("\t")[0].strip()
    for part in ("train", "dev"):
        treebank = (corpora / "ewt" / f"en_ewt-ud-{part}.conllu").read_text("utf-8")
        for name, text in re.findall(r"# sent_id = (.*)\n(?:#.*\n)*?# text = (.*)", treebank):
            texts[f"ewt-{part}", name] = text
    return texts


def labelled(corpora: Path, split: str) -> list[Json]:
    texts = sentences(corpora)
    return [
        {
            "id": f"{row['source']}/{row['id']}",
            "text": texts[row["source"], row["id"]],
            "structures": row["structures"],
        }
        for row in read_records(LABELS)
        if row["split"] == split
    ]


def parsed(records: Sequence[Json]) -> list[Example]:
    parses = Parser("bundled").parse([Unparsed(record["text"]) for record in records])
    return [
        Example(r["text"], parse, tuple(map(structure_from, r["structures"])), "partial" in r)
        for r, parse in zip(records, parses, strict=True)
    ]


def write_model(examples: list[Example]) -> None:
    card, arrays = train_structures(examples).to_arrays()
    card["data"] += f", {DATA}"
    content = model_file.pack({"task": "structures", "parser": "bundled", "model": card}, arrays)
    BUNDLED.write_bytes(content)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["records", corpora, folder]:
            Path(folder).mkdir(parents=True, exist_ok=True)
            for split in ("train", "test"):
                text = "".join(f"{dumps(record)}\n" for record in labelled(Path(corpora), split))
                (Path(folder) / f"structures-{split}.jsonl").write_text(text, "utf-8")
        case ["model", corpora]:
            write_model(parsed(labelled(Path(corpora), "train") + read_records(*OWN)))
        case _:
            sys.exit(__doc__)
