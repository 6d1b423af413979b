"""Seeded mutation fuzzing. CMPWB_FUZZ multiplies the number of inputs."""

import io
import json
import os
import random
import re
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from cmpwb.formats import inputs as readers
from cmpwb.formats.exports.entity_file import read_entities
from cmpwb.formats.output.model_file import pack, unpack
from cmpwb.formats.output.workbook import write_workbook
from cmpwb.formats.research.record_json import gold_json
from cmpwb.formats.source import ReadOptions
from cmpwb.language.sentence_component import sentences_of
from cmpwb.models.files import model_file
from cmpwb.models.model import read_model
from cmpwb.pairs.instances import given_trees
from cmpwb_kernels import KernelError, Tree
from cmpwb_store.encoding import dumps
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Pair, Record, Sentence

SCALE = int(os.environ.get("CMPWB_FUZZ", "1"))
SPAN = {"start": 3, "end": 8}
LABELS = {
    "mentions": [{"start": 0, "end": 2, "entity": "X2"}, {"start": 9, "end": 11}],
    "pairs": [{"a": 0, "b": 1, "label": 1, "winner": "a", "gold": {"label": 0}}],
    "structures": [
        {
            "predicate": SPAN,
            "type": "greater",
            "logical_form": "f",
            "roles": [
                {"role": "plus", **SPAN, "conjuncts": [SPAN], "bound": {**SPAN, "argument": "time"}}
            ],
        }
    ],
    "meta": {"stars": 5},
}
RECORD = {"id": "r1", "text": "X2 beats Z5", "tokens": ["X2", "beats", "Z5"], **LABELS}
WORDS = (
    "1-2\tX2beats\t_\t_\t_\t_\t_\t_\t_\t_\n1\tX2\tX2\tX\t_\t_\t2\tnsubj\t_\t_\n"
    "2\tbeats\tbeat\tX\t_\t_\t0\troot\t_\t_\n3\tZ5\t_\tX\t_\t_\t2\tobj\t_\tSpaceAfter=No\n\n"
)
COMMENT = json.dumps(LABELS | {"words": [[0, 2], [3, 8], [9, 11]]})
SEEDS = {
    "trees": ["+1 (a (b) (c (d)))\n-1 [a [b]]\n", "A |BT:t| (a(b)) |BT| (c d) |ET| 1:0.5 |EV|\n"],
    "coqe": ["X2 beats the Z5 . \t1\n[[1&&X2];[3&&the 4&&Z5];[];[2&&beats];[1]]\n" * 2],
    "conllu": [
        f"# text = X2 beats Z5\n# cmpwb = {COMMENT}\n{WORDS}",
        f"# sent_id = a\n{WORDS}",
    ],
    "jsonl": [
        json.dumps(RECORD) + "\n",
        json.dumps(RECORD | {"predicted_by": "m", "gold": LABELS}),
        '{"text": "t", "trees": ["(a (b))"], "class": "+1"}\n{"text": "a \\ud83d", "n": 1.5}\n',
    ],
    "json": [
        json.dumps({"n": 1, "reviews": [{"body": "a b", "user": {"id": 1}}, "c"]}, indent=1),
        json.dumps({"text": {"0": "a", "1": "b"}, "title": {"0": "c", "1": None}}),
        json.dumps({"reviews": {"1": {"content": {"label": "a"}}}}, indent=1),
        json.dumps({"columns": ["id", "text"], "data": [[1, "a"]]}),
        "{'text': u'a', 'n': (1, 2.0), 'ok': {True}}\n",
    ],
    "kelp": ["A b(1) |BT:t| ( (a (b)) ) |ET| |BT:u| |ET|\n|BT:u| (c) |ET|\n"],
    "csv": [
        'sep=;\nid;review;stars\n1;"a; ""b""\nc";5\n2;d e;4\n',
        "text,a,b,label,winner\nX2 beats Z5,X2,\"['The Z5: b', 'A7']\",1,a\n",
        "id,text,a,b,label,aspect,opinion,a_start,b_start,a_entity,b_entity\n"
        "1,X2 or Z5,X2,Z5,1,,,0,6,,\n1,X2 or Z5,X2,A7,0,,,0,,,A7\n",
    ],
}  # fmt: skip
PIECES = [
    *"()[]{}\"',;:|\t\n \\#-.019a=+\0\x85\u200b\u2028\ufeff²١İ\udc80",
    *("null", "true", "[]", "{}", '""', "-1", "1e999", "9" * 5000, "\\ud800", "\\u0000", "&&"),
    *("|BT|", "|ET|", "];[", "\n\n", "text", "[" * 2000),
]
TOKEN = re.compile(r'"[^"\n]*"|\[[^][]*\]|\{[^{}]*\}|\w+|.', re.S)


def mutants(seeds, count):
    rng = random.Random(0)
    split = [pattern.findall(s) for s in seeds for pattern in (TOKEN, re.compile(r'"\w*"|\w+|\W'))]
    for _ in range(count * SCALE):
        tokens = list(rng.choice(split))
        for _ in range(rng.choice((1, 1, 2, 4))):
            start = rng.randrange(len(tokens) + 1)
            source = rng.choice((PIECES, tokens or PIECES))
            new = rng.choices(source, k=rng.choice((0, 1, 1, 1, 3)))
            tokens[start : start + rng.choice((0, 1, 1, 1, 8))] = new
        yield "".join(tokens)


def damaged_archives(content, count):
    """Damage to the zip's own bytes, and to one of the files inside it."""
    rng = random.Random(0)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    inside = {name: mutants([part.decode("latin-1")], count) for name, part in parts.items()}
    for number in range(count * SCALE):
        if number % 4 == 0:
            at = rng.randrange(len(content))
            yield content[:at] + rng.randbytes(2) + content[at + rng.choice((2, 2, 99)) :]
            continue
        chosen, out = rng.choice(list(parts)), io.BytesIO()
        changed = {chosen: next(inside[chosen]).encode("latin-1", "replace")}
        with zipfile.ZipFile(out, "w") as archive:
            for name, part in (parts | changed).items():
                archive.writestr(name, part)
        yield out.getvalue()


def survivors(path, options):
    """How many records came out. Each must be fit to store and export."""
    count = 0
    with suppress(CmpwbError):
        for item in readers.read(path, options):
            for sentence in sentences_of(item) if isinstance(item, Record) else ():
                json.dumps(gold_json(sentence), allow_nan=False)
                dumps(gold_json(sentence)).encode()
                count += 1
    return count


@pytest.mark.parametrize("form", SEEDS)
def test_readers(tmp_path, form):
    path, read = tmp_path / "input", 0
    for number, text in enumerate(mutants(SEEDS[form], 500)):
        path.unlink(missing_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))
        # Now and then the format and the encoding are left to be recognised.
        given = {"format": form, "encoding": "utf-8"} if number % 10 else {}
        read += survivors(path, ReadOptions(**given, trust_predictions=number % 3 == 0))
    assert read > 50


def test_entities(tmp_path):
    read = 0
    for text in mutants(["name,aliases\nVela X2,X2|two\nOrb Z5,\n", "# c\nX2\nZ5,five\n"], 100):
        (tmp_path / "e.csv").write_bytes(text.encode(errors="surrogateescape"))
        with suppress(CmpwbError):
            read += bool(dumps(read_entities(tmp_path / "e.csv")).encode())
    assert read > 20


def test_a_tree_that_parses_reads_back_the_same():
    read = 0
    for text in mutants(["(a (b) (c\\x20 (d e)))", "[a [*] [\\0 [b]]]"], 1000):
        try:
            tree = Tree.parse(text)
        except KernelError:
            continue
        assert Tree.parse(str(tree)) == tree
        read += 1
    assert read > 100


def test_workbooks(tmp_path):
    path = tmp_path / "r.xlsx"
    write_workbook(path, {"One": [["id", "text"], [1, "X2 beats Z5"]]})
    read = 0
    for content in damaged_archives(path.read_bytes(), 20):
        path.write_bytes(content)
        read += survivors(path, ReadOptions())
    assert read


@pytest.mark.parametrize("kernel", ["snk", "sst"])
def test_model_files(cmpwb, saved, kernel):
    lines = "".join(f"+1 (a (b{n}) (c))\n-1 (a (d{n}))\n" for n in range(6))
    cmpwb("ingest", saved("t.trees", lines), "--corpus", "t")
    cmpwb("train", "t", "--name", "m", "--kernel", kernel, "--jobs", 1)
    cmpwb("models", "export", "m", "--out", "m.cmpwb")
    content = cmpwb.store.with_name("m.cmpwb").read_bytes()
    card, arrays = unpack(content, "m")
    changed = []
    for text in mutants([json.dumps(card)], 100):
        with suppress(ValueError, RecursionError, TypeError):
            changed.append(pack(json.loads(text), arrays))
    for name, array in arrays.items():
        for other in (array[:0], array[None], array.astype(str), np.array(1), array[::-1]):
            changed.append(pack(card, arrays | {name: other}))
    sentence, read = Sentence(id="1", text="(a)", trees=("(a (c))",)), 0
    for damaged in (*changed, *damaged_archives(content, 50)):
        with suppress(CmpwbError, KernelError):
            model = read_model(model_file("m", damaged))
            model.seen(["(a)"])
            if model.pairs:
                row = given_trees(sentence, model.pairs.views)
                read += len(model.pairs.predict([row], [(sentence, Pair(0, 0))], None))
    assert read
