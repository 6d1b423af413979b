"""Each refusal, and each input built to be slow, in a process with little memory and time."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from cmpwb import limits

resource = pytest.importorskip("resource")

READER = """
import sys
from pathlib import Path
from cmpwb_store.errors import CmpwbError
from cmpwb.formats.exports.entity_file import read_entities
from cmpwb.formats.inputs import read
from cmpwb.formats.source import ReadOptions
path = Path(sys.argv[1])
try:
    if path.suffix == ".cmpwb":
        from cmpwb.formats.output.model_file import read_model_file, unpack
        unpack(read_model_file(path), path.name)
    for item in read_entities(path) if path.stem == "names" else read(path, ReadOptions()):
        print(getattr(item, "reason", "read"))
except CmpwbError as error:
    print(error)
"""
WORD = "1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n"
STRUCTURE = {"predicate": {"start": 0, "end": 1}, "type": "greater"}


def capped(path):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (600 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    command = [sys.executable, "-c", READER, path]
    done = subprocess.run(
        command, preexec_fn=cap, env={"OMP_NUM_THREADS": "1"}, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def endless(opening, piece):
    """A gigabyte, gzipped."""
    return (
        gzip.compress(opening.encode())
        + gzip.compress(piece.encode() * (2**20 // len(piece))) * 1000
    )


def repeated(text, rows):
    """A Parquet file that stores one text, and says that every row has it."""
    out = io.BytesIO()
    column = pa.DictionaryArray.from_arrays(pa.repeat(0, rows), [text])
    pq.write_table(pa.table({"text": column}), out, compression="zstd", store_schema=False)
    return out.getvalue()


def record(**fields):
    return json.dumps({"text": "a", **fields})


REFUSED = {
    "line.txt": (lambda: endless("", "a "), "4,000,000"),
    "string.json": (lambda: endless('[{"text": "', "a "), "4,000,000"),
    "block.conllu": (lambda: endless("", WORD), "4,000,000"),
    "field.csv": (lambda: "id,text\n1," + "a" * (limits.MAX_FIELD_CHARS + 1), "1,000,000"),
    "field.jsonl": (lambda: record(text="a" * (limits.MAX_FIELD_CHARS + 1)), "1,000,000"),
    "columns.csv": (lambda: "text" + ",a" * limits.MAX_COLUMNS, "16,384"),
    "nesting.jsonl": (lambda: '{"text": "a", "b": ' + "[" * 100_000, "50 levels"),
    "meta.jsonl": (lambda: '{"text": "a", "b": ' + "[" * 60 + "]" * 60 + "}", "50 levels"),
    "sentence.jsonl": (lambda: record(text="a " * 2501, mentions=[]), "5,000"),
    "mentions.jsonl": (lambda: record(mentions=[{"implicit": True}] * 50_000), "40"),
    "structures.jsonl": (lambda: record(structures=[STRUCTURE] * 201), "200"),
    "tuples.txt": (lambda: "a\t1\n" + "[[1&&a];[];[];[];[1]]\n" * 50_000, "200"),
    "chain.trees": (lambda: "+1 " + "(a" * 100_001 + ")" * 100_001, "100,000"),
    "literal.json": (lambda: "{'text': [" + "0," * 600_000 + "]}", "1,000,000"),
    "columns.json": (lambda: endless('{"text": ["a"', ', "' + "a" * 9999 + '"'), "2,000,000"),
    "cells.json": (lambda: endless('{"text": ["a"', ',"a"'), "2,000,000"),
    "deep.json": (lambda: "[\n" * 100_000, "20,000 levels"),
    "rows.zst": (lambda: zstandard.compress(b'{"text": "a"}\n' * 100_000) * 999, "1,000 times"),
    "rows.parquet": (lambda: repeated("a", 10_000_000), "1,000 times"),
    "cells.parquet": (lambda: repeated("a" * 900_000, 10_000), "1,000 times"),
    "names.txt": (lambda: "".join(f"{n}\n" for n in range(limits.MAX_NAMES + 1)), "200,000"),
}
SLOW = {
    "quotes.csv": "id,text\n" + 'a","b\n' * 50_000,
    "loose.csv": 'id,text\n"a"b' + ',"a" b' * 100_000,
    "tabs.txt": "a" + "\t " * 300_000 + "b",
    "brackets.txt": "a (a " + "(" * 900_000,
    "names.csv.gz": "text,a,b,label\na,[" + "',' " * 200_000 + ",b,1\n",
    "spaces.json": '[{"text": "a"}' + " " * 9_000_000 + "]",
}


@pytest.mark.parametrize("name", REFUSED)
def test_input_past_a_limit_is_refused_by_name(saved, name):
    make, limit = REFUSED[name]
    assert f"limit of {limit}" in capped(saved(name, make()))


@pytest.mark.parametrize("name", ["book.xlsx", "model.cmpwb"])
def test_an_archive_that_claims_gigabytes_is_refused(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("card.json", "{}")
        archive.filelist[0].file_size = 3 << 30
    assert "limit of 2 GB" in capped(tmp_path / name)


def test_a_model_file_too_large_to_store_is_refused(tmp_path):
    with (tmp_path / "model.cmpwb").open("wb") as file:
        file.truncate(10**9)
    assert "limit of 900 MB" in capped(tmp_path / "model.cmpwb")


@pytest.mark.parametrize("name", SLOW)
def test_no_input_takes_quadratic_time(saved, name):
    assert capped(saved(name, SLOW[name]))
