"""What every reader shares: the input as lines of text, its options, and its rejects."""

import codecs
import io
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TextIO, runtime_checkable

from cmpwb.formats.unpacking import STANDARD_INPUT as STANDARD_INPUT
from cmpwb.formats.unpacking import open_bytes
from cmpwb.limits import MAX_LINE_CHARS
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Record

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]
_PACKED = re.compile(r"\.(gz|zstd?)$")
_BINARY = re.compile(r"\A\0|(?:[\0-\x08]++[^\0-\x08]{1,8}+){3}")
_OTHER_KINDS = {
    rb"PK\x03\x04": "a zip archive. Unpack it, or if it is a workbook, name it .xlsx",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as XLSX or CSV",
    rb"PAR1\x15": "a Parquet file. Name it .parquet, or pass --format parquet",
    rb"BZh[1-9]1AY&SY|\xfd7zXZ\0|7z\xbc\xaf": "packed with bzip2, xz or 7-Zip. Unpack it",
    rb"%PDF-": "a PDF. Save its text as plain text or CSV",
    rb"\{\\rtf": "rich text. Save it as plain text",
    rb"(?i)<(!doctype|html|table|\?xml)": "HTML or XML. Save it as CSV or JSON",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image. Save its text as plain text or CSV",
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """A reader is given `format` as it was settled, and `piped` if it must not wait to answer.

    `warn` is told of what was read, but perhaps not as it was meant.
    """

    format: str | None = None
    encoding: str | None = None
    text_column: str | Sequence[str] | None = None
    id_column: str | None = None
    subject_column: str | None = None
    a_column: str | None = None
    b_column: str | None = None
    label_column: str | None = None
    class_column: str | None = None
    trust_predictions: bool = False
    piped: bool = False
    warn: Callable[[str], None] | None = None

    @property
    def text_columns(self) -> tuple[str, ...]:
        """The columns that the user named for the text, in the order that they are joined."""
        named = [self.text_column] if isinstance(self.text_column, str) else self.text_column
        return tuple(filter(None, named or ()))


class Rejected(NamedTuple):
    line: int
    reason: str


Numbered = tuple[int, Record] | Rejected


class RowError(ValueError):
    """One row is bad. The rest of the file goes in."""


@runtime_checkable
class Frame(Protocol):
    """As much of a pandas DataFrame as is read."""

    @property
    def columns(self) -> Any: ...

    @property
    def index(self) -> Any: ...

    def items(self) -> Any: ...


Input = Path | Frame


def display(path: Input) -> str:
    if isinstance(path, Frame):
        return "The frame"
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def naming(path: Input) -> Iterator[None]:
    """Put the file's name on whatever goes wrong in reading it."""
    try:
        yield
    except CmpwbError as error:
        if str(error).startswith(display(path)):
            raise
        raise CmpwbError(f"{display(path)}: {error}") from error
    except (EOFError, OSError, UnicodeError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise CmpwbError(f"{display(path)} cannot be read to its end: {cause}.") from error


def ending(path: Path) -> str:
    return Path(_PACKED.sub("", path.name.lower())).suffix[1:]


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[Iterator[str]]:
    """Lines with their endings, one past the limit in pieces. Bad bytes become lone surrogates."""
    with open_bytes(path) as stream:
        sample = stream.peek()
        for signature, kind in _OTHER_KINDS.items():
            if re.match(signature, sample):
                raise CmpwbError(f"{display(path)} is {kind}.")
        name = _checked(encoding) if encoding else _encoding(sample)
        with io.TextIOWrapper(stream, name, errors="surrogateescape") as text:
            yield _pieces(path, text)


def whole_lines(pieces: Iterator[str]) -> Iterator[str]:
    for number, line in enumerate(pieces, 1):
        if len(line) > MAX_LINE_CHARS:
            raise too_long(number)
        yield line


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


def too_long(line: int) -> CmpwbError:
    return CmpwbError(
        f"the record at line {line} is past the limit of {MAX_LINE_CHARS:,} characters. "
        "Split it, or check --format."
    )


def _checked(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise CmpwbError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    return codecs.lookup(encoding).name


def _encoding(sample: bytes) -> str:
    from chardet import detect

    found = detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS)["encoding"]
    return found if found and found != "ascii" else "utf-8"


def _pieces(path: Path, text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARS + 1), "")):
        if number < 5 and _BINARY.search(line):
            raise CmpwbError(
                f"{display(path)} is binary, not text. Save it as CSV, or if it is UTF-16 with "
                "no byte-order mark, pass --encoding utf-16-le."
            )
        # Joined files keep each one's byte-order mark, and fixed-width exports pad with NULs.
        yield line.removeprefix("\ufeff").replace("\0", " ") or "\n"
