"""Word vectors in the text of word2vec, fastText and GloVe: a word and its numbers on each line."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cmpwb.formats.source import open_text, whole_lines
from cmpwb.limits import MAX_VECTOR_SIZE, VECTOR_WORDS
from cmpwb_store.errors import CmpwbError

_HEADER = re.compile(r"\s*([0-9]{1,12})\s+([0-9]{1,12})\s*")
# Only these divide fields: a word may be a no-break space.
_FIELD = re.compile(r"[^ \t\r\n]+")
_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?", re.IGNORECASE)
_ADVICE = "Give word2vec, fastText or GloVe vectors as text, not in a binary format."


def read_vectors(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    """The first `VECTOR_WORDS` words, which in such files are the commonest, and their rows."""
    try:
        with open_text(path, None) as lines:
            entries = list(islice(_entries(whole_lines(lines)), VECTOR_WORDS))
    except CmpwbError as error:
        problem = str(error).removeprefix(f"{path} ").partition(". ")[0]
        raise CmpwbError(f"{path}: {problem.removeprefix('is ')}. {_ADVICE}") from error
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise CmpwbError(f"{path} cannot be read ({error}). Get a new copy.") from error
    if not entries:
        raise CmpwbError(f"{path} holds no word vectors. {_ADVICE}")
    words, rows = zip(*entries, strict=True)
    return list(words), np.array(rows)


def _entries(lines: Iterator[str]) -> Iterator[tuple[str, NDArray[np.float32]]]:
    size = promised = count = 0
    for number, line in enumerate(lines, 1):
        fields = _FIELD.findall(line)
        if not fields:
            continue
        header = None if size else _HEADER.fullmatch(line)
        if header:
            promised, size = map(int, header.groups())
        size = size or len(fields) - 1
        if size > MAX_VECTOR_SIZE:
            raise CmpwbError(f"{size:,} numbers a word are past the limit of {MAX_VECTOR_SIZE:,}")
        if not header:
            count += 1
            yield _entry(fields, size, number)
    if count < promised:
        raise CmpwbError(f"it is cut short, with {count:,} of its {promised:,} words")


def _entry(fields: list[str], size: int, line: int) -> tuple[str, NDArray[np.float32]]:
    # A few of GloVe's words have spaces in them.
    word = fields[:-size]
    if word and (len(word) == 1 or word[-1] == "." or not _NUMBER.fullmatch(word[-1])):
        with suppress(ValueError), np.errstate(over="ignore"):
            row = np.array(fields[-size:], np.float32)
            if np.isfinite(row).all():
                return " ".join(word), row
    raise CmpwbError(f"line {line} is not a word and then {size or 'its'} numbers")
