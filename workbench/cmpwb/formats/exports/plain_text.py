"""Plain text: one document a line, or one a paragraph."""

from collections.abc import Iterator
from itertools import groupby

from cmpwb.formats.source import Numbered, ReadOptions, too_long
from cmpwb.limits import MAX_LINE_CHARS
from cmpwb_store.records import Record


def blocks(lines: Iterator[str]) -> Iterator[list[tuple[int, str]]]:
    """Runs of numbered lines between blank ones."""
    for filled, run in groupby(enumerate(lines, 1), key=lambda line: bool(line[1].strip())):
        if filled:
            block, size = [], 0
            for number, line in run:
                block.append((number, line.rstrip("\n")))
                if (size := size + len(line)) > MAX_LINE_CHARS:
                    raise too_long(block[0][0])
            yield block


def read_lines(lines: Iterator[str], _: ReadOptions) -> Iterator[Numbered]:
    filled = ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())
    for ordinal, (number, text) in enumerate(filled, 1):
        yield number, Record(id=str(ordinal), text=text)


def read_paragraphs(lines: Iterator[str], _: ReadOptions) -> Iterator[Numbered]:
    for ordinal, block in enumerate(blocks(lines), 1):
        yield block[0][0], Record(id=str(ordinal), text=" ".join(line.strip() for _, line in block))
