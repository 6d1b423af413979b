import json
import re

import pytest

from cmpwb.language.parser import Parser, Unparsed
from cmpwb.pipeline.samples import FOLDER
from cmpwb.structures.scheme import Example
from cmpwb_store.encoding import structure_from
from cmpwb_store.records import Word


@pytest.fixture(scope="session")
def parse_text():
    parser = Parser("bundled")
    return lambda *texts: parser.parse([Unparsed(text) for text in texts])


@pytest.fixture(scope="session")
def own_examples(parse_text):
    """Every fourth of the project's own labelled sentences."""
    lines = (FOLDER / "structures.jsonl").read_text("utf-8").splitlines()
    records = [json.loads(line) for line in lines[::4]]
    parses = parse_text(*(record["text"] for record in records))
    return [
        Example(record["text"], parse, tuple(map(structure_from, record["structures"])))
        for record, parse in zip(records, parses, strict=True)
    ]


@pytest.fixture(scope="session")
def by_hand():
    """A text and its parse from `word[=lemma]/UPOS[:XPOS]/head/relation`, with heads from 1."""

    def build(notation):
        rows = [token.split("/") for token in notation.split()]
        text = " ".join(row[0].partition("=")[0] for row in rows)
        words = []
        for match, (form, tags, head, relation) in zip(
            re.finditer(r"\S+", text), rows, strict=True
        ):
            lemma, (upos, _, xpos) = form.rpartition("=")[2], tags.partition(":")
            tail = (upos, xpos or "_", "_", int(head) - 1, relation)
            words.append(Word(*match.span(), match[0], lemma, *tail))
        return text, tuple(words)

    return build
