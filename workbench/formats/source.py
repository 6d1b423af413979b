"""What every reader shares: the input as lines of text, its options, and its rejects."""

import codecs
import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from store.errors import CmpwbError
from workbench.limits import MAX_LINE_CHARS

STANDARD_INPUT = Path("-")
_SAMPLE_BYTES = 4 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    subject_column: str | None = None
    a_column: str | None = None
    b_column: str | None = None
    label_column: str | None = None
    trust_predictions: bool = False


class Rejected(NamedTuple):
    line: int
    reason: str


class RowError(ValueError):
    """One row is bad. The rest of the file goes in."""


def display(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def open_lines(
    path: Path, encoding: str | None, *, long_lines: bool = False
) -> Iterator[Iterator[str]]:
    """Lines with their endings. Bytes that do not decode become lone surrogates.

    With `long_lines`, one past the limit comes in pieces and is not refused.
    """
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer
        if path != STANDARD_INPUT:
            stream = stack.enter_context(path.open("rb", buffering=_SAMPLE_BYTES))
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(stack.enter_context(gzip.open(stream)), _SAMPLE_BYTES)
        name = _checked(encoding) if encoding else _encoding(path, stream.peek(_SAMPLE_BYTES))
        text = io.TextIOWrapper(stream, name, errors="surrogateescape")
        stack.callback(text.detach)
        yield _lines(path, text, long_lines)


def _checked(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise CmpwbError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    return codecs.lookup(encoding).name


def _encoding(path: Path, sample: bytes) -> str:
    from charset_normalizer import from_bytes

    if not sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # The sample may stop inside a character.
        sample = sample[: sample.rfind(b"\n") + 1] or sample
    matches = from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=1000, preemptive_behaviour=False
    )
    possible = {name for match in matches for name in match.could_be_from_charset}
    if name := next((name for name in _ENCODINGS if name in possible), None):
        return name
    raise CmpwbError(
        f"{display(path)} is binary, or text in neither UTF-8, UTF-16 nor Windows-1252. If it is "
        "text, pass --encoding."
    )


def _lines(path: Path, text: TextIO, long_lines: bool) -> Iterator[str]:
    number = 0
    while line := text.readline(MAX_LINE_CHARS + 1):
        number += 1
        if len(line) > MAX_LINE_CHARS and not long_lines:
            raise CmpwbError(
                f"{display(path)}, line {number}: longer than the limit of {MAX_LINE_CHARS:,} "
                "characters. Put each record on a line of its own."
            )
        if number <= 5 and "\0" in line:
            raise CmpwbError(
                f"{display(path)} is binary, not text. Save it as CSV, or if it is UTF-16 with "
                "no byte-order mark, pass --encoding utf-16-le."
            )
        yield line.removeprefix("\ufeff")
