"""JSON that runs over many lines, or past a line's limit, streamed with ijson."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from cmpwb.formats.exports.json_shapes import Shapes
from cmpwb.formats.json_text import Value, plain_number, whole_characters
from cmpwb.formats.source import too_long
from cmpwb.limits import MAX_HELD_CHARS, MAX_HELD_VALUES, MAX_JSON_DEPTH, MAX_LINE_CHARS
from cmpwb_store.errors import CmpwbError

_BLOCK = 1 << 16
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_WHOLE_STRINGS = re.compile(rf'(?:[^"]*+{_STRING})*+', re.S)
_LOOSE = re.compile(
    rf"{_STRING}|NaN|-?Infinity|,(?=\s*+[]}}])|[]}}](?=\s*+[{{[])|(?<!\d)\d{{4000,}}", re.S
)
# Bytes outside the encoding pass the parser as a non-character, and cost only their record.
_BAD_BYTE = "\ufdd0"
_ESCAPES = {code: f"\\u{code:04x}" for code in range(32)} | dict.fromkeys(
    range(0xD800, 0xE000), _BAD_BYTE
)


def _strict(token: re.Match[str]) -> str:
    """ijson takes only strict JSON. Scripts write NaN, raw line breaks and stray commas.

    Users would lose whole files without this. Of 19 real exports that were loaded with pandas and
    saved with `json.dump`, 16 held a NaN, and ijson alone refused them.
    """
    text = token[0]
    if text[0] != '"':
        return {",": "", "]": "],", "}": "},"}.get(text, "?" if text.isdecimal() else "null")
    if text.isprintable():
        return whole_characters(text)
    return whole_characters(text).translate(_ESCAPES) + "\n" * text.count("\n")


def _strict_lines(pieces: Iterator[str]) -> Iterator[tuple[int, str]]:
    """The file's values as the members of one list, which is left open."""
    line, text, ended = 1, "[", False
    while not ended:
        ahead, size = [text], 0
        while size < _BLOCK and not (ended := not (piece := next(pieces, ""))):
            ahead.append(piece)
            size += len(piece)
        text = "".join(ahead)
        strings = _WHOLE_STRINGS.match(text)
        assert strings
        ready, text = (
            (text.rstrip().rstrip(","), "") if ended else (strings[0], text[strings.end() :])
        )
        yield from enumerate(_LOOSE.sub(_strict, ready).split("\n"), line)
        line += ready.count("\n")
        if len(text) > MAX_LINE_CHARS:
            raise too_long(line)


def _events(pieces: Iterator[str]) -> Iterator[tuple[int, str, Any]]:
    """ijson's events, each with its line."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    advice = "Mend it"
    try:
        for line, text in _strict_lines(pieces):
            data = f"{text} ".encode(errors="replace")
            for start in range(0, len(data), _BLOCK):
                parser.send(data[start : start + _BLOCK])
                yield from ((line, event, value) for event, value in events)
                events.clear()
        advice = "The file may be cut short"
        parser.send(b"]")
        parser.close()
    except (ijson.JSONError, ArithmeticError) as error:
        cause = str(error).partition("\n")[0].rpartition(": ")[2].rstrip(".")
        raise CmpwbError(f"line {line} is broken JSON ({cause}). {advice}.") from error


@dataclass(slots=True)
class _Open:
    """A list or object that is being read, with its members so far as (line, key, value)."""

    keyed: bool
    line: int
    start: tuple[int, int]
    members: list[tuple[int, str, Any]] = field(default_factory=list)
    key: str = ""

    def value(self) -> Any:
        if self.keyed:
            return {key: value for _, key, value in self.members}
        return [value for _, _, value in self.members]

    def give_up(self, shapes: Shapes, first: int, *, everything: bool) -> list[Value]:
        """Take out the reviews among its members from `first` on."""
        given: list[Value] = []
        members, self.members[first:] = self.members[first:], []
        for line, key, value in members:
            if everything or (not self.keyed and isinstance(value, dict)):
                given.append((line, value))
            elif self.keyed and (found := shapes.reviews_under(key, value)):
                given.append((line, found))
            else:
                self.members.append((line, key, value))
        return given


def streamed_values(pieces: Iterator[str], shapes: Shapes) -> Iterator[Value]:
    """A list gives up its members one by one, and so does a wrapper longer than a record.

    What else such a wrapper has is held to its end, since it may be a table's columns.
    """
    stack: list[_Open] = []
    # The first `entered` of the stack are giving up their members.
    entered = chars = values = held_chars = held_values = 0
    gave = False
    for line, event, value in _events(pieces):
        start, last = (chars, values), line
        chars += 2
        if isinstance(value, str):
            value, chars = value.replace(_BAD_BYTE, "\udc80"), chars + len(value)
        elif isinstance(value, Decimal):
            value = plain_number(value)
        if event == "map_key":
            stack[-1].key = value
        elif event in ("start_map", "start_array"):
            if len(stack) > MAX_JSON_DEPTH:
                raise CmpwbError(
                    f"line {line} is nested past the limit of {MAX_JSON_DEPTH:,} levels."
                )
            entered += event == "start_array" and len(stack) < 2
            stack.append(_Open(event == "start_map", line, start))
        else:
            values += 1
            if event in ("end_map", "end_array"):
                done = stack.pop()
                line, start, value = done.line, done.start, done.value()
            if not stack:
                raise CmpwbError(f"line {last} is broken JSON (a ] closes nothing). Mend it.")
            parent = stack[-1]
            if len(stack) == 1 < entered:
                # A post whose replies were given up is a document too.
                found = shapes.reviews(value) or [value] * (
                    gave and shapes.has_text(value, "message")
                )
                if value and not found and not gave:
                    raise too_long(line)
                yield line, found
                entered, held_chars, held_values, gave = 1, 0, 0, False
                continue
            parent.members.append((line, parent.key, value))
            if len(stack) == entered:
                given = []
                listed = entered <= 2 and not parent.keyed
                if listed or isinstance(value, (dict, list)):
                    given = parent.give_up(shapes, len(parent.members) - 1, everything=listed)
                    yield from given
                    gave |= bool(given) and not listed
                if not given:
                    held_chars += chars - start[0]
                    held_values += values - start[1]
                    _check_held(held_chars, held_values)
            entered = min(entered, len(stack))
        while entered < len(stack) and chars - stack[entered].start[0] > MAX_LINE_CHARS:
            if entered > 1 and not stack[entered - 1].keyed:
                raise too_long(stack[entered].line)
            given = stack[entered].give_up(shapes, 0, everything=False)
            yield from given
            held_values += len(stack[entered].members)
            entered, gave = entered + 1, gave or bool(given)


def _check_held(chars: int, values: int) -> None:
    if chars > MAX_HELD_CHARS or values > MAX_HELD_VALUES:
        raise CmpwbError(
            f"JSON that is no list of reviews is read whole, and this is past the limit of "
            f"{MAX_HELD_VALUES:,} values or {MAX_HELD_CHARS:,} characters. Save one review a "
            'line, as pandas does with orient="records", lines=True.'
        )
