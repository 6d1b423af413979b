"""Reviews as scrapers, pandas and archives write them."""

import datetime
import decimal
import gzip
import io
import json
import random
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from cmpwb.formats.exports import json_records, json_stream
from cmpwb.formats.inputs import input_files, read
from cmpwb.formats.source import ReadOptions
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Record

ROWS = [
    {"id": f"r{n}", "body": f'Review {n} says it’s "fine", and it\'s light.', "stars": n}
    for n in range(1, 6)
]
RECORDS = [
    Record(id=row["id"], id_given=True, text=row["body"], meta={"stars": row["stars"]})
    for row in ROWS
]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS).encode()
COLUMNS = {name: [row[name] for row in ROWS] for name in ROWS[0]}
KEYED = {row["id"]: {"body": row["body"], "stars": row["stars"]} for row in ROWS}
LABELLED = [{k: {"label": v, "attributes": {"type": "text"}} for k, v in r.items()} for r in ROWS]
SHAPES = {
    "keyed": KEYED,
    "keyed in a wrapper": {"summary": {"total": 5}, "reviews": KEYED, "cursor": "x"},
    "by index": dict(enumerate(ROWS)),
    "columns": {name: dict(enumerate(cells)) for name, cells in COLUMNS.items()},
    "columns by id": {name: {k: v[name] for k, v in KEYED.items()} for name in ("body", "stars")},
    "lists": COLUMNS,
    "split": {"columns": [*COLUMNS], "index": [*range(5)], "data": [[*r.values()] for r in ROWS]},
    "table": {"schema": {"fields": [{"name": "id"}]}, "data": ROWS},
    "feed": {"feed": {"title": {"label": "All"}, "entry": LABELLED, "link": [{"rel": "self"}]}},
    "values": [{name: {"value": value} for name, value in row.items()} for row in ROWS],
}


def zstd(content):
    """With the long window of Reddit's dumps, and no size in the header."""
    settings = zstandard.ZstdCompressionParameters(window_log=31, write_checksum=True)
    packer = zstandard.ZstdCompressor(compression_params=settings).compressobj()
    return packer.compress(content) + packer.flush()


def parquet(columns, **options):
    out = io.BytesIO()
    pq.write_table(pa.table(columns), out, **options)
    return out.getvalue()


DUMPS = {
    "RC_2020.zst": lambda: zstd(LINES),
    "frames.jsonl.zst": lambda: zstd(LINES[:99]) + zstd(LINES[99:]),
    "list.json.zstd": lambda: zstd(json.dumps(ROWS, indent=1).encode()),
    "literals.json.gz": lambda: gzip.compress("\n".join(map(repr, ROWS)).encode()),
    "literals.txt": lambda: "\n".join(map(repr, ROWS)).replace("{'", "{u'"),
    "printed.json": lambda: repr(ROWS),
    "r.parquet": lambda: parquet(COLUMNS | {"__index_level_0__": [*range(5)]}, row_group_size=2),
}


@pytest.mark.parametrize("name", DUMPS)
def test_a_dump_gives_the_plain_files_records(items, name):
    assert items(name, DUMPS[name]()) == RECORDS


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("indent", [None, 1])
def test_a_shape_gives_the_plain_files_records(items, shape, indent):
    assert items("r.json", json.dumps(SHAPES[shape], indent=indent)) == RECORDS


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("indent", [None, 1])
def test_a_shape_that_is_longer_than_a_record(items, monkeypatch, shape, indent):
    for module in (json_records, json_stream):
        monkeypatch.setattr(module, "MAX_LINE_CHARS", 220)
    assert items("r.json", json.dumps(SHAPES[shape], indent=indent)) == RECORDS


def test_what_scripts_write_in_a_list_is_read(items):
    content = (
        b'[\n{"text": "One\tand\ntwo, ] NaN", "n": NaN, "m": -Infinity, "k": 4.0}\n'
        b'{"text": "Half \\ud83d"},\n{"text": "caf\xe9"},\n7,\n]\n[{"text": "More."}]'
    )
    one, half, damaged, number, more = items("r.json", content, encoding="utf-8")
    assert (one.text, one.meta) == ("One\tand\ntwo, ] NaN", {"k": 4})
    assert (half.text, damaged.line, number.line, more.text) == ("Half \ufffd", 5, 6, "More.")


def test_a_python_literal_is_never_run(texts, tmp_path):
    call = f"{{'text': open({str(tmp_path / 'ran')!r}, 'w').name}}"
    assert texts("r.json", call + "\n{'text': 'Fine.', 'ok': True}\n") == [1, "Fine."]
    assert not (tmp_path / "ran").exists()


def test_parquets_types_become_plain_values(items):
    columns = {
        "text": [b"Stored as bytes.", None],
        "day": [datetime.datetime(2024, 3, 1)] * 2,
        "price": [decimal.Decimal("9.50")] * 2,
        "votes": [float("nan"), 1.0],
        "user": [{"name": "Al"}] * 2,
        "photo": [b"\xff\xd8"] * 2,
    }
    record, rejected = items("r.parquet", parquet(columns))
    assert record.text == "Stored as bytes."
    assert record.meta == {"day": "2024-03-01", "price": 9.5, "user.name": "Al"}
    assert rejected.line == 2


@pytest.mark.parametrize(("name", "form"), [("RC_2020.zst", "jsonl"), ("r.parquet", "parquet")])
def test_a_dump_may_come_down_a_pipe(name, form):
    script = (
        "from cmpwb.formats.inputs import *\n"
        f"print(*(r.id for r in read(STANDARD_INPUT, ReadOptions(format={form!r}))))"
    )
    out = subprocess.check_output([sys.executable, "-c", script], input=DUMPS[name]())
    assert out.split() == [row["id"].encode() for row in ROWS]


def test_a_folder_gives_its_dumps(saved, tmp_path):
    for name in (*DUMPS, "backup.tar.zst"):
        saved(name, "")
    assert {path.name for path, _ in input_files([tmp_path])} == set(DUMPS)


@pytest.mark.parametrize("name", ["r.jsonl.zst", "r.jsonl.gz", "r.parquet"])
def test_a_damaged_dump_gives_nothing_false(saved, name):
    rng = random.Random(0)
    bodies = [f"It is {rng.randbytes(900).hex()}" for _ in range(100)]
    lines = "".join(json.dumps({"text": body}) + "\n" for body in bodies).encode()
    content = {
        "r.jsonl.zst": zstd(lines),
        "r.jsonl.gz": gzip.compress(lines),
        "r.parquet": parquet({"text": bodies}, write_page_checksum=True, write_statistics=False),
    }[name]
    for at in range(999, len(content) - 999, len(content) // 12):
        for damaged in (content[:at], content[:at] + b"oops" + content[at + 4 :]):
            found = []
            with pytest.raises(CmpwbError, match=r"damaged|cut short|cannot be read to its end"):
                found.extend(read(saved(name, damaged), ReadOptions()))
            assert [record.text for record in found] == bodies[: len(found)]
            assert not found or name.endswith(".gz")


@pytest.mark.parametrize(
    ("name", "content", "given"),
    [
        ("r.csv", "id,text\n7,Fine.\n,Fine.\n", [("7", True), ("2", False)]),
        ("r.csv", ",text\n7,Fine.\n", [("1", False)]),
        ("r.txt", "Fine.\n", [("1", False)]),
        ("r.json", '{"text": {"7": "Fine."}}', [("7", False)]),
        ("r.json", '{"7": {"text": "Fine."}}', [("7", False)]),
        ("r.json", '{"7": {"text": "Fine.", "postid": 7}}', [("7", True)]),
        ("c.conllu", "# sent_id = s\n1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n", [("s", True)]),
        ("t.trees", "+1 (a)\n", [("1", False)]),
    ],
)
def test_only_an_id_from_the_file_counts_as_given(items, name, content, given):
    assert [(record.id, record.id_given) for record in items(name, content)] == given
