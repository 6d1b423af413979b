"""JSON and JSON Lines as records: our own, or an export's objects read as a table's rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from cmpwb.formats.exports.header import HEAD_ROWS, column_key
from cmpwb.formats.exports.json_shapes import DEPTH, Shapes
from cmpwb.formats.exports.json_stream import streamed_values
from cmpwb.formats.exports.table import Columns, choose_columns, expected_headings
from cmpwb.formats.json_text import PYTHON_OPENING, Value, decode_json, decode_literal
from cmpwb.formats.research.record_json import RESERVED, with_annotations
from cmpwb.formats.research.review_labels import has_labels, read_labels
from cmpwb.formats.source import Numbered, ReadOptions, Rejected, RowError, whole_lines
from cmpwb.limits import MAX_LINE_CHARS
from cmpwb_store.records import Json, Labels, Record

_PYTHON = re.compile(PYTHON_OPENING)
# Offsets and labels are about the text as it is given, so no title is put before it.
_ANNOTATIONS = ("tokens", "mentions", "structures", "trees")

_Object = tuple[int, Json] | Rejected


def read_json(pieces: Iterator[str], options: ReadOptions) -> Iterator[Numbered]:
    """The first line says whether it is JSON or JSON Lines, since exports mix up their names."""
    blank = 0
    while (first := next(pieces, "")).isspace():
        blank += 1
    pieces = chain(("\n" for _ in range(blank)), [first], pieces)
    opening = first.strip()
    runs_on = opening in ("[", "{") or len(first) > MAX_LINE_CHARS
    runs_on |= options.format != "jsonl" and (opening[:1] != "{" or opening[-1] in "[{,")
    if runs_on and not _PYTHON.match(first):
        return object_records(streamed_values(pieces, _shapes(options)), options)
    return object_records(_by_line(whole_lines(pieces)), options)


def _by_line(lines: Iterator[str]) -> Iterator[Value]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            decode = decode_literal if _PYTHON.match(line) else decode_json
            try:
                yield number, decode(line.rstrip().removesuffix(","))
            except RowError as error:
                yield Rejected(number, str(error))


def _shapes(options: ReadOptions) -> Shapes:
    subject = options.subject_column and column_key(options.subject_column)
    return Shapes(expected_headings(options), subject)


def object_records(values: Iterator[Value], options: ReadOptions) -> Iterator[Numbered]:
    objects = _objects(values, _shapes(options))
    asked = options.subject_column or options.id_column or options.label_column
    asked = asked or options.class_column
    wanted = {name.casefold() for name in options.text_columns} or {"text"}
    head: list[_Object] = []
    sample: list[Json] = []
    for item in objects:
        head.append(item)
        if not isinstance(item, Rejected):
            sample.append(item[1])
            # A pipe of plain records is answered at once. Otherwise more are seen before choosing.
            if not asked and wanted <= _fields(item[1]).keys():
                break
        if len(sample) == HEAD_ROWS or len(head) == 100 * HEAD_ROWS:
            break
    if any(map(has_labels, sample)) and all(set(d) <= {"id", *Labels._fields} for d in sample):
        yield from map(_labels_alone, chain(head, objects))
        return
    untitled = _columns(sample, options)
    if not options.piped:
        head += islice(objects, max(HEAD_ROWS - len(sample), 0))
    rows = [_fields(item[1]) for item in head if not isinstance(item, Rejected)]
    columns = untitled.with_title_from([*dict.fromkeys(chain.from_iterable(rows))], rows)
    for ordinal, item in enumerate(chain(head, objects), 1):
        if isinstance(item, Rejected):
            yield item
            continue
        try:
            labels = read_labels(item[1]) if has_labels(item[1]) else None
            whole = labels is not None or any(
                isinstance(item[1].get(n), list) for n in _ANNOTATIONS
            )
            record = _record(item[1], ordinal, untitled if whole else columns, options)
            yield item[0], replace(record, labels=labels) if labels is not None else record
        except RowError as error:
            yield Rejected(item[0], str(error))


def _labels_alone(item: _Object) -> Numbered:
    if isinstance(item, Rejected):
        return item
    try:
        if item[1].get("id") is None:
            raise RowError("labels with no `text` need the `id` of their review")
        return item[0], Record(
            id=str(item[1]["id"]), id_given=True, text="", labels=read_labels(item[1])
        )
    except RowError as error:
        return Rejected(item[0], str(error))


def _objects(values: Iterator[Value], shapes: Shapes) -> Iterator[_Object]:
    for item in values:
        if isinstance(item, Rejected):
            yield item
            continue
        line, value = item
        for data in value if isinstance(value, list) else [value]:
            for found in shapes.reviews(data) or [data]:
                if isinstance(found, str | dict):
                    yield line, {"text": found} if isinstance(found, str) else shapes.plain(found)
                else:
                    yield Rejected(line, 'it is not an object, such as {"text": "..."}')


def _columns(head: list[Json], options: ReadOptions) -> Columns:
    sample = [_fields(data) for data in head]
    headings = dict.fromkeys(name for fields in sample for name in fields)
    if "text" in headings and not options.text_column:
        options = replace(options, text_column="text")
    if options.subject_column:
        headings |= dict.fromkeys(name.casefold() for data in head for name in _meta(data))
    columns = choose_columns(list(headings) or ["text"], sample, options)
    return columns if columns.id else columns._replace(id="id", used=columns.used | {"id"})


def _record(data: Json, ordinal: int, columns: Columns, options: ReadOptions) -> Record:
    record = columns.record(_fields(data), ordinal)
    if RESERVED.isdisjoint(data) or not _is_ours(data):
        return record
    if not isinstance(data.get("meta"), dict | None):
        raise RowError("`meta` must be an object")
    meta = _meta(data)
    kept = next((value for name, value in meta.items() if name.casefold() == columns.subject), None)
    subject = record.subject or (str(kept) if kept else None)
    record = replace(record, meta=record.meta | meta, subject=subject)
    return with_annotations(record, data, trust_predictions=options.trust_predictions)


def _is_ours(data: Json) -> bool:
    """False for an export that has a plain column called "mentions" or "tokens"."""
    plain = (data.get(name) for name in RESERVED - {"partial", "predicted_by", "under_review"})
    return "text" in data or not any(isinstance(value, str | int) for value in plain)


def _meta(data: Json) -> Json:
    return meta if isinstance(meta := data.get("meta"), dict) else {}


def _fields(data: Json) -> Json:
    reserved = RESERVED if _is_ours(data) else ()
    return dict(_flattened({k: v for k, v in data.items() if k not in reserved}, "", DEPTH))


def _flattened(data: Json, prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    """{"User": {"name": ...}} has the column "user.name"."""
    for name, value in data.items():
        column = prefix + name.strip().casefold()
        if isinstance(value, dict) and depth and len(column) < 100:
            yield from _flattened(value, f"{column}.", depth - 1)
        else:
            yield column, value
