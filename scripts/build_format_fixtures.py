"""Make the store and models of the current formats, which every later release must open.

    python scripts/build_format_fixtures.py [--reader]

writes tests/release/format-N, with what some commands answer on them. Run it until format N is
released, and never after. `--reader` also trains the tiny reader, which needs the `train` extra.
"""

import gzip
import json
import shlex
import sqlite3
import sys
from collections import Counter
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from typer.testing import CliRunner

from cmpwb.cli.main import app
from cmpwb.formats.output.model_file import FORMAT
from cmpwb.pipeline.samples import FOLDER, written_reviews

TARGET = Path(__file__).parents[1] / "tests" / "release" / f"format-{FORMAT}"
EXPERIMENT = 'splits = 2\n[systems.BoW]\nkernel = "bow"\n'
# The structure model comes first, so that the others carry it and not the large bundled one.
STEPS = """
ingest SAMPLES/cameras.jsonl --corpus pairs --limit 30
ingest SAMPLES/structures.jsonl --corpus structures --limit 20
ingest SAMPLES/reviews.csv --corpus reviews --limit 12 --subject-column product
ingest SAMPLES/reader/reviews.jsonl --corpus labelled --limit 5
ingest classes.jsonl --corpus classes
entities set SAMPLES/products.csv --corpus reviews
export --corpus pairs --out pairs.trees
ingest pairs.trees --corpus trees
train structures --task structures --name structures
train pairs --structures structures --name pairs
train classes --structures structures --name classes
train trees --kernel pt --name trees
experiment small.toml --corpus pairs --jobs 1
label 1:4-12:43-49 --reject
label 1 --mention "the halvik" --entity Halvik
label 1 --predicate 27-29 --delete
label 1 --predicate snapped --type negative
label 31 --complete
label --add R1001 --corpus reviews --first K9 --second this --aspect colours
audit --corpus reviews --size 2
entities merge "Veltrix K6" "Veltrix K9" --corpus reviews
topics move colours --to Picture --corpus reviews
report --corpus reviews
""".strip().splitlines()
# Each has the name of its corpus.
MODELS = ("pairs", "structures", "classes", "trees")
ASKED = [
    *(f"predict --corpus {name} --model {name}" for name in MODELS),
    *("corpora list", "models list", "runs list", "runs show 1", "label 1 --blind"),
]
EXPORTS = [(name, "jsonl") for name in (*MODELS, "reviews")]
EXPORTS += [("reviews", "reviews"), ("labelled", "reviews")]
READ = (
    'claims "I did lose 2 mpg, so the Turanza takes fuel economy." '
    '--subject "Michelin CrossClimate 2" --model claims --min-probability 0'
)


def cmpwb(line: str, keys: str = "") -> str:
    words = [word.replace("SAMPLES", str(FOLDER)) for word in shlex.split(line)]
    result = CliRunner().invoke(app, ["--store", "store.db", *words], keys, catch_exceptions=False)
    if result.exit_code:
        sys.exit(f"`cmpwb {line}` failed: {result.output}")
    return result.stdout


def answer(line: str) -> list[Any]:
    return [json.loads(each) for each in cmpwb(line).splitlines()]


def write_classes() -> None:
    with Path("classes.jsonl").open("w") as file:
        for line in (FOLDER / "phones.jsonl").read_text(encoding="utf-8").splitlines()[:20]:
            record = json.loads(line)
            for pair in record["pairs"]:
                pair["class"] = pair.pop("winner", None) or "neither"
            print(json.dumps(record), file=file)


def train_reader() -> None:
    """On a random encoder of one narrow layer. It reads badly, and its file is small."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = Counter(w for r in written_reviews() for w in r.text.lower().split() if w.isalpha())
    letters = "abcdefghijklmnopqrstuvwxyz0123456789.,'"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    pieces = [*dict.fromkeys([*pieces, *(word for word, _ in words.most_common(1500))])]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)
    BertModel(config).save_pretrained("tiny")
    BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained("tiny")
    cmpwb("train labelled --task claims --encoder tiny --epochs 6 --name claims")
    cmpwb(f"models export claims --out '{TARGET}/claims.cmpwb' --force")
    cmpwb("models delete claims --yes")


def main() -> None:
    TARGET.mkdir(exist_ok=True)
    Path("small.toml").write_text(EXPERIMENT)
    write_classes()
    for step in STEPS:
        cmpwb(step, keys="yn")
    if "--reader" in sys.argv:
        train_reader()
    for model in MODELS:
        cmpwb(f"models export {model} --out '{TARGET}/{model}.cmpwb' --force")
    asked = [f"{line} --json" for line in ASKED]
    asked += [f"export --corpus {corpus} --format {form} --out -" for corpus, form in EXPORTS]
    answers = {line: answer(line) for line in asked}
    with closing(sqlite3.connect("store.db")) as db:
        db.execute("VACUUM")
    packed = gzip.compress(Path("store.db").read_bytes(), mtime=0)
    cmpwb(f"models import '{TARGET}/claims.cmpwb' --name claims")
    answers[f"{READ} --json"] = answer(f"{READ} --json")
    (TARGET / "store.db.gz").write_bytes(packed)
    lines = (f"{json.dumps(line)}: {json.dumps(said)}" for line, said in answers.items())
    (TARGET / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        main()
