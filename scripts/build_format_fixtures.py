"""Make the store and models of the current formats, which every later release must open.

    python scripts/build_format_fixtures.py

writes tests/release/format-N, with what some commands answer on them. Run it until format N is
released, and never after. It needs the `train` extra.
"""

import gzip
import json
import shlex
import shutil
import sqlite3
import sys
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from typer.testing import CliRunner

from cmpwb.cli.main import app
from cmpwb.formats.output.model_file import FORMAT
from cmpwb.pipeline.samples import FOLDER, written_reviews
from cmpwb_kernels.kernel import NAMES as KERNELS

RELEASES = Path(__file__).parents[1] / "tests" / "release"
TARGET = RELEASES / f"format-{FORMAT}"
LONG = (
    "After two winters of daily use the Tarn lamp is still brighter than the Brio that stood on "
    "this desk before it, and it has never flickered."
)
HEADING = "id,product,maker,author,bought,text"
SOURCES = {
    "small.toml": 'splits = 2\n[systems.BoW]\nkernel = "bow"',
    "catalogue.csv": "name,kind,brand,successor\nVeltrix K9,product,Veltrix Optics,Kestrow R20\n"
    "Veltrix Optics,brand,,\nBrisko G40,junk,,",
    "first.csv": f'{HEADING}\nS7,Tarn,Acme,ann,03/04/2024,"{LONG}"\n'
    "S9,Tarn,Acme,bob,05/04/2024,It is steadier than the Brio.",
    # A copy under another id, and an edit that drops a corrected sentence.
    "second.csv": f'{HEADING}\nS8,Tarn Red,Acme,ann,03/04/2024,"{LONG}"\n'
    "S9,Tarn,Acme,bob,05/04/2024,I sent mine back.",
    "north.csv": "id,text\n1,The shade is thin.\n2,It came early.\n3,The cord is short.",
    "south.csv": "id,text\n1,The switch sticks.\n2,A heavy foot.\n3,No bulb in the box.",
    "vectors.txt": "good 1 0.2 0\nsharp 0.9 0.3 0\nbad -1 0.2 0\nthan 0 1 0.1\nas 0 0.9 0.3\n"
    "be 0.1 0 1\nhave 0.2 0 0.9",
    "worded.jsonl": '{"text": "Tarn has a nicer shade than Brio.", "mentions": [{"start": 0, '
    '"end": 4}, {"start": 28, "end": 32}], "pairs": [{"a": 0, "b": 1, "label": 1, "winner": "a", '
    '"aspect": "shade", "opinion": "nicer"}]}',
    "notes.txt": "The Brio hums more than the Tarn.",
}
# The structure model comes first, so that the others carry it and not the large bundled one.
# The store's first sentences are those of format 1, and FIRST is the number of the next.
STEPS = f"""
ingest SAMPLES/cameras.jsonl --corpus pairs --limit 30
ingest SAMPLES/structures.jsonl --corpus structures --limit 20
ingest SAMPLES/reviews.csv --corpus reviews --limit 12 --subject-column product
ingest SAMPLES/reader/reviews.jsonl --corpus labelled --limit 5
ingest sources/worded.jsonl --corpus pairs
ingest classes.jsonl --corpus classes
entities set SAMPLES/products.csv --corpus reviews
export --corpus pairs --out pairs.trees
ingest pairs.trees --corpus trees
export --corpus labelled --out parsed.conllu
ingest parsed.conllu --corpus parsed --limit 2
ingest sources/first.csv --corpus shop --subject-column product --brand-column maker \
  --date-column bought --date-order dmy
label --add S9 --corpus shop --first this --second Brio
ingest sources/second.csv sources/north.csv sources/south.csv sources/notes.txt --corpus shop
ingest sources/south.csv --corpus shop --same-ids
train structures --task structures --name structures
train pairs --structures structures --name pairs
train pairs --structures structures --name kernels --vectors sources/vectors.txt \
  --kernel {"+".join(KERNELS)}
train classes --structures structures --name classes
train reviews --structures structures --name taught --teacher pairs --kernel snk
train trees --kernel pt --name trees
experiment sources/small.toml --corpus pairs --jobs 1
label FIRST:4-12:43-49 --reject
label FIRST:4-12:43-49 --winner a
label FIRST --mention "the halvik" --entity Halvik
label FIRST --predicate 27-29 --delete
label FIRST --predicate snapped --type negative
label FIRST --complete
label --add R1001 --corpus reviews --first K9 --second this --aspect colours
audit --corpus reviews --size 2
entities merge "Veltrix K6" "Veltrix K9" --corpus reviews
entities import sources/catalogue.csv --corpus reviews
topics add Battery batter* --corpus reviews
topics move colours --to Picture --corpus reviews
report --corpus reviews
""".strip().splitlines()
# Each model, and the corpus that it is asked about.
MODELS = {name: name for name in ("pairs", "structures", "classes", "trees")}
MODELS |= {"kernels": "pairs", "taught": "pairs"}
EXPORTS = [(name, "jsonl") for name in (*dict.fromkeys(MODELS.values()), "reviews", "shop")]
EXPORTS += [("reviews", "reviews"), ("labelled", "reviews"), ("parsed", "conllu")]
ASKED = [
    *(f"predict --corpus {corpus} --model {name} --json" for name, corpus in MODELS.items()),
    *(f"{line} --json" for line in ("corpora list", "models list", "runs list", "runs show 1")),
    *(f"export --corpus {corpus} --format {form} --out -" for corpus, form in EXPORTS),
    "models fragments pairs --limit 6 --json",
    "label FIRST --blind --json",
]
# These would change the store. The last brings back an old text, and its correction.
ASKED_LAST = [
    *(f"ingest sources/{name} --corpus shop --json" for name in ("second.csv", "north.csv")),
    "ingest sources/first.csv --corpus shop --update --json",
]
# Only format 2 wrote it.
UNUSED = {("documents", "version_of")}


def cmpwb(line: str, keys: str = "") -> str:
    words = [word.replace("SAMPLES", str(FOLDER)) for word in shlex.split(line)]
    result = CliRunner().invoke(app, ["--store", "store.db", *words], keys, catch_exceptions=False)
    if result.exit_code:
        sys.exit(f"`cmpwb {line}` failed: {result.output}")
    return result.stdout


def answer(line: str) -> list[Any]:
    said = cmpwb(line).splitlines()
    return said if "conllu" in line else list(map(json.loads, said))


def write_sources() -> None:
    Path("sources").mkdir()
    for name, content in SOURCES.items():
        Path("sources", name).write_text(f"{content}\n")
    with Path("classes.jsonl").open("w") as file:
        for line in (FOLDER / "phones.jsonl").read_text(encoding="utf-8").splitlines()[:20]:
            record = json.loads(line)
            for pair in record["pairs"]:
                pair["class"] = pair.pop("winner", None) or "neither"
            print(json.dumps(record), file=file)


def migrated_store() -> int:
    """Only a migration makes some kinds of row. Gives the next sentence's number."""
    released = RELEASES / "format-1" / "sources" / "store.db.gz"
    Path("store.db").write_bytes(gzip.decompress(released.read_bytes()))
    cmpwb("corpora delete pairs --yes")
    with closing(sqlite3.connect("store.db")) as db:
        [(last,)] = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'sentences'")
    return int(last) + 1


def packed_store() -> bytes:
    """A column that holds nothing but its default would go untested, so it is an error."""
    with closing(sqlite3.connect("store.db")) as db:
        columns = db.execute(
            "SELECT t.name, c.name, coalesce(dflt_value, 'NULL') FROM pragma_table_list t,"
            " pragma_table_info(t.name) c WHERE t.type = 'table' AND t.schema = 'main'"
        ).fetchall()
        sql = 'SELECT 1 FROM {} WHERE "{}" IS NOT {}'
        empty = {each[:2] for each in columns if not db.execute(sql.format(*each)).fetchall()}
        if empty != UNUSED:
            sys.exit(f"Add steps that fill these columns: {sorted(empty - UNUSED)}")
        db.execute("VACUUM")
    return gzip.compress(Path("store.db").read_bytes(), mtime=0)


def surest_reading(model: str) -> str:
    """The command whose likeliest claim leads by most, so that rounding cannot change it."""

    def lead(line: str) -> float:
        first, second, *_ = sorted([0, 0, *(c["probability"] for c in answer(line))], reverse=True)
        return float(first - second)

    options = f"--model {model} --min-probability 0 --json"
    reviews = [r for r in written_reviews() if r.subject and len(r.text) < 150][:60]
    lines = (shlex.join(["claims", r.text, "--subject", r.subject]) for r in reviews)
    return max((f"{line} {options}" for line in lines), key=lead)


def add_networks() -> list[str]:
    """Stores the models that hold networks, and gives the commands that ask them."""
    import tiny_networks

    tiny_networks.save_encoder(Path("tiny"))
    cmpwb("train labelled --task claims --encoder tiny --epochs 4 --name claims")
    Path("refereed.cmpwb").write_bytes(tiny_networks.with_referee(Path("store.db"), "claims"))
    Path("tagger.cmpwb").write_bytes(tiny_networks.with_tagger(Path("store.db"), "structures"))
    for name in ("refereed", "tagger"):
        cmpwb(f"models import {name}.cmpwb")
    tagging = "predict --corpus structures --model tagger --json"
    return [tagging, *map(surest_reading, ("claims", "refereed"))]


def main() -> None:
    write_sources()
    first = str(migrated_store())
    for step in STEPS:
        cmpwb(step.replace("FIRST", first), keys="yn")
    answers = {line: answer(line) for line in (each.replace("FIRST", first) for each in ASKED)}
    packed = packed_store()
    answers |= {line: answer(line) for line in ASKED_LAST}
    answers |= {line: answer(line) for line in add_networks()}
    shutil.copytree("sources", TARGET / "sources", dirs_exist_ok=True)
    for model in (*MODELS, "claims", "refereed", "tagger"):
        cmpwb(f"models export {model} --out '{TARGET}/{model}.cmpwb' --force")
    (TARGET / "store.db.gz").write_bytes(packed)
    lines = (f"{json.dumps(line)}: {json.dumps(said)}" for line, said in answers.items())
    (TARGET / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        main()
