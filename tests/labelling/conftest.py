import json
from pathlib import Path

import pytest


@pytest.fixture
def add(cmpwb):
    """Ingest records, or plain texts, as a corpus."""

    def ingest(corpus, *records, options=()):
        rows = ({"text": each} if isinstance(each, str) else each for each in records)
        Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        result = cmpwb.json("ingest", "in.jsonl", "--corpus", corpus, "--no-parse", *options)
        assert result["rejected"] == 0
        return result

    return ingest


@pytest.fixture
def exported(cmpwb):
    def export(corpus, form="jsonl"):
        cmpwb("export", "--corpus", corpus, "--out", "out", "--format", form, "--force")
        return [json.loads(line) for line in Path("out").read_text().splitlines()]

    return export
