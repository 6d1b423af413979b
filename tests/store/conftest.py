import csv
import re
from pathlib import Path

import pytest

from cmpwb.reader import decoding
from cmpwb_store.claims import Claim, Party, Reading

LISTS = {
    "full.csv": "name,aliases\nAcme X2,X2\nBolt Z5,Z5\nCorvo Q3,Q3\n",
    "short.txt": "X2\nZ5\nQ3\n",
    "other.txt": "Corvo Q3\nDelta W8\n",
}


def plain_reading(_, record, known):
    """Stands in for the reader, so that what the store does to claims is all that can vary."""
    text, claims = record.text, []
    own = record.subject and ((known and known.subject(record.subject)) or record.subject)

    def side(match, group):
        name = match[group] and ((known and known.subject(match[group])) or match[group])
        return (
            Party(name, False, match[group], *match.span(group)) if name else Party(own, bool(own))
        )

    form = r"(?:The ([\w ]+?) is|This camera is|Much) (\w+) than the ([\w ]+)\."
    for m in re.finditer(form, text):
        said = (m[2], m[2], m[2], m[0], m.start(), m.start(2))
        claims.append(Claim("beats", 0.9, side(m, 1), side(m, 3), *said))
    return Reading((), tuple(claims))


class Shop:
    """The command line on one corpus, with three product lists at hand."""

    def __init__(self, run, corpus="c"):
        self.run, self.corpus = run, corpus

    def __call__(self, *arguments):
        return self.run(*arguments, "--corpus", self.corpus)

    def ingest(self, header, rows, *options):
        with Path("in.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header.split(), *rows])
        return self.run.json("ingest", "in.csv", "--corpus", self.corpus, *options)

    def claims(self, *options):
        return self.run.lines("claims", "--corpus", self.corpus, "--jobs", 1, *options)

    def report(self, *options):
        return self.run.json("report", "--corpus", self.corpus, "--jobs", 1, *options)

    def wins(self, *options):
        return {e["entity"]: e["wins"] for e in self.report(*options)["ranking"] if e["wins"]}


@pytest.fixture
def shop(cmpwb, monkeypatch):
    monkeypatch.setattr(decoding, "read_review", plain_reading)
    for name, content in LISTS.items():
        Path(name).write_text(content)
    return Shop(cmpwb)
