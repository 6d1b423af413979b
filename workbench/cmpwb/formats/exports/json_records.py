"""JSON and JSON Lines as records: our own, or an export's objects read as a table's rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from cmpwb.formats.exports.columns import (
    ID_HEADINGS,
    TEXT_HEADINGS,
    Columns,
    choose_columns,
    expected_headings,
)
from cmpwb.formats.exports.header import HEAD_ROWS, known_columns
from cmpwb.formats.exports.json_shapes import DEPTH, Shapes, has_prose
from cmpwb.formats.exports.json_stream import streamed_values
from cmpwb.formats.exports.text_cells import is_rich, text_of
from cmpwb.formats.exports.threads import Post, Thread, are_replies, is_titled, posts
from cmpwb.formats.json_text import PYTHON_OPENING, Value, decode_json, decode_literal
from cmpwb.formats.research.record_json import RESERVED, with_annotations
from cmpwb.formats.research.review_labels import has_labels, read_labels
from cmpwb.formats.source import Numbered, ReadOptions, Rejected, RowError, whole_lines
from cmpwb.limits import MAX_LINE_CHARS
from cmpwb_store.columns import column_key
from cmpwb_store.records import Json, Labels, Record

_PYTHON = re.compile(PYTHON_OPENING)
# Offsets and labels are about the text as it is given, so no title is put before it.
_ANNOTATIONS = ("tokens", "mentions", "structures", "trees")

_Object = Post | Rejected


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
    named = (*options.text_columns, options.subject_column, options.id_column)
    return Shapes(expected_headings(options), subject, not any("." in (n or "") for n in named))


def object_records(values: Iterator[Value], options: ReadOptions) -> Iterator[Numbered]:
    objects = _objects(values, _shapes(options))
    asked = options.subject_column or options.id_column or options.label_column
    asked = asked or options.class_column
    wanted = {name.casefold() for name in options.text_columns} or {"text"}
    head: list[_Object] = []
    sample: list[Json] = []
    for item in objects:
        head.append(item)
        if not isinstance(item, Rejected) and (options.text_columns or not item.depth):
            sample.append(item.data)
            # A pipe of plain records is answered at once. Otherwise more are seen before choosing.
            if not asked and wanted <= _fields(item.data).keys():
                break
        if len(sample) == HEAD_ROWS or len(head) == 100 * HEAD_ROWS:
            break
    if any(map(has_labels, sample)) and all(set(d) <= {"id", *Labels._fields} for d in sample):
        yield from map(_labels_alone, chain(head, objects))
        return
    if not head:
        return
    alone = _columns(sample, options)
    if not options.piped:
        head += islice(objects, max(HEAD_ROWS - len(sample), 0))
    rows = [_fields(p.data) for p in head if not isinstance(p, Rejected) and not p.depth]
    columns = alone.for_reviews([*dict.fromkeys(chain.from_iterable(rows))], rows, options)
    thread = Thread()
    for ordinal, item in enumerate(chain(head, objects), 1):
        if isinstance(item, Rejected):
            yield item
            continue
        line, data, depth, answered = item
        fields = _fields(data)
        fitted = _fitted(columns, fields, options, reply=depth > 0)
        if answered or depth:
            fields, fitted = thread.linked(fields, fitted, depth)
        try:
            labels = read_labels(data) if has_labels(data) else None
            if labels is not None or any(isinstance(data.get(n), list) for n in _ANNOTATIONS):
                fitted = alone
            record = _annotated(fitted.record(fields, ordinal), data, fitted, options)
            yield line, replace(record, labels=labels) if labels is not None else record
        except RowError as error:
            yield Rejected(line, str(error))


def _fitted(columns: Columns, fields: Json, options: ReadOptions, *, reply: bool) -> Columns:
    """One file may hold several kinds of record, such as posts with `selftext` and comments."""
    if reply:
        name = "id" if columns.guessed else columns.id
        ids = [name] if name in fields else known_columns([*fields], ID_HEADINGS)
        columns = columns._replace(id=next(iter(ids), name), guessed=False)
        columns = columns if ids else columns.with_guessed_id([*fields], [fields])
    if not fields.keys().isdisjoint(columns.text) or (options.text_columns and not reply):
        return columns
    # A lone "message" is as likely a server's.
    names = [columns.text[0].rpartition(".")[2], *TEXT_HEADINGS]
    keys = [column_key(name) for name in names if reply or name != "message"]
    found = [
        name
        for key in keys
        for name, cell in fields.items()
        if column_key(name.rpartition(".")[2] if reply else name) == key
        and (isinstance(cell, str) or text_of(cell))
    ]
    found += (name for name, cell in fields.items() if reply and has_prose({name: cell}))
    return columns._replace(text=(found[0],)) if found else columns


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
    for item in _unwrapped(values, shapes):
        if isinstance(item, Rejected):
            yield item
            continue
        line, found = item
        for data in found:
            if isinstance(data, str | dict):
                yield from posts(line, {"text": data} if isinstance(data, str) else data, shapes)
            else:
                yield Rejected(line, 'it is not an object, such as {"text": "..."}')


def _unwrapped(values: Iterator[Value], shapes: Shapes) -> Iterator[Value]:
    """Each value's records. A post alone in its wrapper is answered by the next wrapper's."""
    held: list[tuple[int, list[Any]]] = []
    for item in values:
        if isinstance(item, Rejected):
            yield from (*held, item)
            held = []
            continue
        line, value = item
        for data in value if isinstance(value, list) else [value]:
            found = shapes.reviews(data)
            if held and are_replies(found, held[0][1][0], shapes):
                first, [post] = held.pop()
                yield first, [shapes.answered(post, found)]
                continue
            yield from held
            held = [(line, found)] if len(found) == 1 and is_titled(found[0], shapes) else []
            if not held:
                yield line, found or [data]
    yield from held


def _columns(head: list[Json], options: ReadOptions) -> Columns:
    sample = [_fields(data) for data in head]
    headings = dict.fromkeys(name for fields in sample for name in fields)
    if "text" in headings and not options.text_columns:
        options = replace(options, text_column="text")
    if options.subject_column:
        headings |= dict.fromkeys(name.casefold() for data in head for name in _meta(data))
    columns = choose_columns(list(headings) or ["text"], sample, options)
    return columns if columns.id else columns._replace(id="id")


def _annotated(record: Record, data: Json, columns: Columns, options: ReadOptions) -> Record:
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
        if isinstance(value, dict) and depth and len(column) < 100 and not is_rich(value):
            yield from _flattened(value, f"{column}.", depth - 1)
        else:
            yield column, value
