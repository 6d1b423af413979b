"""Plain text: one document a line, or one a paragraph."""

from collections.abc import Iterator

from cmpwb.formats.source import Numbered, ReadOptions, blocks
from cmpwb_store.records import Record


def read_lines(lines: Iterator[str], _: ReadOptions) -> Iterator[Numbered]:
    filled = ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())
    for ordinal, (number, text) in enumerate(filled, 1):
        yield number, Record(id=str(ordinal), text=text)


def read_paragraphs(lines: Iterator[str], _: ReadOptions) -> Iterator[Numbered]:
    for ordinal, block in enumerate(blocks(lines), 1):
        yield block[0][0], Record(id=str(ordinal), text=" ".join(line.strip() for _, line in block))
