"""JSON Lines, and JSON files that hold a list of objects. Both are streamed."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from store.errors import CmpwbError
from store.records import Json
from workbench.formats.header import column_key
from workbench.formats.record_json import RESERVED, with_annotations
from workbench.formats.source import ReadOptions, Rejected, RowError
from workbench.formats.table import Columns, Numbered, choose_columns
from workbench.limits import MAX_LINE_CHARS

# NaN is how pandas writes an empty cell.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
# Exports that cut a review short can leave half an emoji, which is no character.
_HALF_EMOJI = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][0-9a-f]{2}", re.I)
# An opening bracket, perhaps inside a wrapper such as {"count": 2, "reviews": [...
_LIST = re.compile(r'\s*(?:\{(?:[^][{}"]|"(?:[^"\\]|\\.)*+"|\{[^][{}]*\})*+)?\[(?=\s*[]{"])')
_BETWEEN = re.compile(r"[\s,]*")

_Value = tuple[int, Any] | Rejected


def read_json_lines(lines: Iterator[str], options: ReadOptions) -> Iterator[Numbered]:
    return _records(_line_values(lines), options)


def read_json(pieces: Iterator[str], options: ReadOptions) -> Iterator[Numbered]:
    """A list of objects, bare or wrapped in one; or objects one after another."""
    return _records(_stream_values(pieces), options)


def _mended(text: str) -> str:
    return _HALF_EMOJI.sub(lambda match: match[1] or r"\ufffd", text) if "\\u" in text else text


def _line_values(lines: Iterator[str]) -> Iterator[_Value]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, _DECODER.decode(_mended(line))
            except json.JSONDecodeError as error:
                yield Rejected(number, f"broken JSON at column {error.pos + 1}: {error.msg}")
            except (RecursionError, ValueError):
                yield Rejected(number, "the JSON is nested too deeply, or has an endless number")


def _stream_values(pieces: Iterator[str]) -> Iterator[_Value]:
    buffer, position, line = "", 0, 1

    def refill() -> bool:
        nonlocal buffer, position
        more = "".join(islice(pieces, 1 if len(buffer) > MAX_LINE_CHARS else 20_000))
        buffer, position = buffer[position:] + more, 0
        return bool(more)

    def advance(to: int) -> None:
        nonlocal position, line
        line, position = line + buffer.count("\n", position, to), to

    refill()
    opening = _LIST.match(buffer)
    in_list = opening is not None and not re.search(
        r'"text"\s*:|"(?:mentions|tokens|structures|pairs)"\s*:\s*\[$', opening[0]
    )
    advance(opening.end() if opening and in_list else 0)
    while True:
        advance(_BETWEEN.match(buffer, position).end())  # type: ignore[union-attr]
        if position == len(buffer):
            if refill():
                continue
            if in_list:
                yield Rejected(line, "the file ends before its list does; it may be cut short")
            return
        if in_list and buffer[position] == "]":
            return
        try:
            value, end = _DECODER.raw_decode(buffer, position)
        except (RecursionError, ValueError) as error:
            if len(buffer) - position <= MAX_LINE_CHARS and refill():
                continue
            raise CmpwbError(
                f"the record at line {line} is broken JSON ({getattr(error, 'msg', 'too deep')}) "
                f"or past the limit of {MAX_LINE_CHARS:,} characters. Mend it and run again."
            ) from error
        if "\\u" in (source := buffer[position:end]):
            value = _DECODER.decode(_mended(source))
        yield line, value
        advance(end)


def _records(values: Iterator[_Value], options: ReadOptions) -> Iterator[Numbered]:
    """Objects with `text` are records. Other objects are a table's rows, so columns are chosen."""
    layouts: dict[tuple[str, ...], Columns] = {}
    for ordinal, item in enumerate(values, 1):
        if isinstance(item, Rejected):
            yield item
            continue
        line, data = item
        try:
            data = {"text": data} if isinstance(data, str) else data
            if not isinstance(data, dict):
                raise RowError('it is not an object, such as {"text": "..."}')
            fields = _fields(data)
            columns = layouts.get(tuple(fields)) or _layout(fields, layouts, options)
            record = columns.record(fields, ordinal)
            if _is_record(data):
                record = with_annotations(record, data, trust_predictions=options.trust_predictions)
                if isinstance(data.get("meta"), dict):
                    own = {k: v for k, v in record.meta.items() if k not in _folded(data["meta"])}
                    record = replace(record, meta=own | data["meta"])
            yield line, record
        except RowError as error:
            yield Rejected(line, str(error))


def _is_record(data: Json) -> bool:
    return "text" in data or not any(isinstance(data.get(name), str | int) for name in RESERVED)


def _folded(meta: Json) -> set[str]:
    return {name.casefold() for name in meta}


def _fields(data: Json) -> Json:
    if not _is_record(data):
        return data
    meta = data.get("meta")
    if meta is not None and not isinstance(meta, dict):
        raise RowError("`meta` must be an object")
    return (meta or {}) | {name: value for name, value in data.items() if name not in RESERVED}


def _layout(fields: Json, layouts: dict[tuple[str, ...], Columns], options: ReadOptions) -> Columns:
    """The first object settles the text column. A later one that lacks it is a bad row."""
    first = next(iter(layouts.values()), None)
    if first is not None:
        if len(layouts) > 1000 or first.text not in fields:
            return first
        options = replace(options, text_column=first.text)
    elif not options.text_column and "text" in fields:
        options = replace(options, text_column="text")
    named = filter(None, (options.subject_column, options.id_column) if first else ())
    absent = [name for name in named if column_key(name) not in map(column_key, fields)]
    try:
        layouts[tuple(fields)] = choose_columns(list(chain(fields, absent)), [fields], options)
    except CmpwbError as error:
        raise RowError(str(error).rstrip(".")) from error
    return layouts[tuple(fields)]
