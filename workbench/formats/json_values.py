"""The values in a JSON or JSON Lines file, streamed, each with its line."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from store.errors import CmpwbError
from workbench.formats.record_json import DECODER, decode_json
from workbench.formats.source import Rejected, RowError, too_long, whole_lines
from workbench.limits import MAX_LINE_CHARS

Value = tuple[int, Any] | Rejected

_FILLED = re.compile(r"[^\s,:]|\Z")
_WRAPPER_DEPTH = 4


def json_values(pieces: Iterator[str], *, lines_expected: bool) -> Iterator[Value]:
    """The first line says which of the two it is, since exports mix up their names."""
    blank = 0
    while (first := next(pieces, "")).isspace():
        blank += 1
    pieces = chain(("\n" for _ in range(blank)), [first], pieces)
    opening = first.strip()
    runs_on = opening in ("[", "{") or len(first) > MAX_LINE_CHARS
    if runs_on or (not lines_expected and (opening[:1] != "{" or opening[-1] in "[{,")):
        return _streamed(pieces)
    return _by_line(whole_lines(pieces))


def _by_line(lines: Iterator[str]) -> Iterator[Value]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, decode_json(line.rstrip().removesuffix(","))
            except RowError as error:
                yield Rejected(number, str(error))


class _Window:
    """The text ahead. It holds a longest record or more, unless the file ends first."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._ended = False
        self.text, self.position, self.line = "", 0, 1

    def advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.position, to)
        self.position = to

    def next_character(self) -> str:
        """The start of the next value or bracket, or "" at the end."""
        while True:
            filled = _FILLED.search(self.text, self.position)
            assert filled
            self.advance(filled.start())
            if self._ended or len(self.text) - self.position > MAX_LINE_CHARS:
                return filled[0]
            parts, size = [self.text[self.position :]], 0
            while size <= MAX_LINE_CHARS and not self._ended:
                parts.append(next(self._pieces, ""))
                size, self._ended = size + len(parts[-1]), not parts[-1]
            self.text, self.position = "".join(parts), 0


def _streamed(pieces: Iterator[str]) -> Iterator[Value]:
    """A list is entered, and so is a wrapper around one that is too long to decode whole."""
    window = _Window(pieces)
    entered: list[str] = []
    key = None
    while character := window.next_character():
        start = window.position
        if entered and character in "]}":
            entered.pop()
            window.advance(start + 1)
            continue
        decoded = None if character == "[" and not entered else _decode(window)
        if decoded is None:
            if character not in "[{" or "[" in entered or len(entered) > _WRAPPER_DEPTH:
                raise too_long(window.line)
            entered.append(character)
            window.advance(start + 1)
            key = None
            continue
        value, end = decoded
        if entered[-1:] != ["{"]:
            yield window.line, value
        elif key is None:
            key = str(value)
        else:
            # The wrapper's counts and links are no records, but its shorter lists may hold some.
            if isinstance(value, list) and any(isinstance(item, dict) for item in value):
                yield window.line, {key: value}
            key = None
        window.advance(end)
    if entered:
        raise CmpwbError(f"it ends at line {window.line}, inside a list. It may be cut short.")


def _decode(window: _Window) -> tuple[Any, int] | None:
    """The next value and its end, or None if it is too long."""
    text, start = window.text, window.position
    try:
        value, end = DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        if len(text) - start > MAX_LINE_CHARS and (
            error.pos - start > MAX_LINE_CHARS // 2 or error.msg.startswith("Unterminated")
        ):
            return None
        line = window.line + text.count("\n", start, error.pos)
        raise CmpwbError(f"line {line} is broken JSON ({error.msg}). Mend it.") from error
    except (RecursionError, ValueError) as error:
        raise CmpwbError(
            f"the JSON at line {window.line} is nested too deeply, or has an endless number."
        ) from error
    if text.find("\\u", start, end) >= 0:
        try:
            value = decode_json(text[start:end])
        except RowError as error:
            raise CmpwbError(f"line {window.line}: {error}.") from error
    return value, end
