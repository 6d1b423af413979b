"""Join the structure labels to their public sentences, and rebuild the bundled structure model.

python scripts/build_structure_model.py records CORPORA OUT_FOLDER
python scripts/build_structure_model.py model CORPORA WORK_FOLDER

`records` writes structures-train.jsonl and structures-test.jsonl for `cmpwb ingest`. `model` needs
the `train` extra and half a core hour, and carries on from the checkpoints in WORK_FOLDER.
"""

import json
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from labelled_texts import LABELS, text_of

from cmpwb.formats.output import model_file
from cmpwb.language.encoder.encoder import TOKENIZER, Pieces
from cmpwb.language.parser import Parser, Unparsed
from cmpwb.language.sentences import fingerprint
from cmpwb.pipeline.samples import FOLDER
from cmpwb.structures.model import BUNDLED
from cmpwb.structures.scheme import Example
from cmpwb.structures.tagger import Tagger
from cmpwb.structures.training import train_structures
from cmpwb_store.encoding import dumps, structure_from
from cmpwb_store.records import Json, Span

REAL = LABELS / "structures.jsonl"
OWN = (FOLDER / "structures.jsonl", LABELS / "structures-written.jsonl")
DATA = (
    "model-labelled: sentences from UD English-EWT, CompSent-19, Camera-COQE, reviews and "
    "discussions, and the project's own"
)
# Each pass's learning rate at its start and its end, its share of the real sentences, and how often
# it has the written ones. Those hold most examples of the rarer scales.
PASSES = (
    ((1.2e-3, 1e-3), 1, 1),
    ((1e-3, 7e-4), 1, 1),
    ((7e-4, 3.5e-4), 1, 1),
    ((3.5e-4, 0.0), 1, 1),
    ((9e-4, 3e-4), 0.5, 3),
    ((4e-4, 0.0), 0.8, 2),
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

    def text(row: Json) -> str:
        if "sentence" in row:
            return Span(*row["sentence"]).of(text_of(corpora, row["source"], row["id"]))
        return texts[row["source"], row["id"]]

    return [
        {"id": f"{number}", "text": text(row), "structures": row["structures"]}
        for number, row in enumerate(read_records(REAL), 1)
        if row["split"] == split
    ]


def is_for_tuning(text: str) -> bool:
    """One training sentence in twenty is kept for choosing settings."""
    return fingerprint(text) % 20 == 0


def parsed(records: Sequence[Json]) -> list[Example]:
    parses = Parser("bundled").parse([Unparsed(record["text"]) for record in records])
    return [
        Example(r["text"], parse, tuple(map(structure_from, r["structures"])), "partial" in r)
        for r, parse in zip(records, parses, strict=True)
    ]


def trained_tagger(real: list[Example], own: list[Example], work: Path) -> Tagger:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from cmpwb.language.encoder.fitting import fit_adapter
    from cmpwb.language.encoder.network import PRETRAINED
    from cmpwb.structures.tagger_training import Network, lesson

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    definition = TOKENIZER.read_text("utf-8")
    numbers = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    kept = [numbers[piece] for piece, _ in json.loads(definition)["model"]["vocab"]]
    network = Network(AutoModelForSequenceClassification.from_pretrained(PRETRAINED), kept)
    pieces = Pieces(definition)
    work.mkdir(parents=True, exist_ok=True)
    for number, (rates, share, times) in enumerate(PASSES):
        if not (done := work / f"tagger-{number}.pt").exists():
            examples = Random(number).sample(real, round(share * len(real))) + own * times
            lessons = [lesson(example, pieces) for example in examples]
            checkpoint = done.with_suffix(".checkpoint")
            fit_adapter(network, lessons, rates, checkpoint, lambda *now: print(*now, flush=True))
            checkpoint.replace(done)
        network.load_state_dict(torch.load(done)[0], strict=False)
    return network.tagger()


def write_model(real: list[Example], own: list[Example], work: Path) -> None:
    model = replace(train_structures(real + own), tagger=trained_tagger(real, own, work))
    card, arrays = model.to_arrays()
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
        case ["model", corpora, folder]:
            both = labelled(Path(corpora), "train"), read_records(*OWN)
            real, own = (parsed([r for r in rs if not is_for_tuning(r["text"])]) for rs in both)
            write_model(real, own, Path(folder))
        case _:
            sys.exit(__doc__)
