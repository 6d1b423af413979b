"""JSON and JSON Lines as records: our own, or an export's objects read as a table's rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any

from store.records import Json, Labels, Record
from workbench.formats.header import HEAD_ROWS, column_key
from workbench.formats.json_values import Value, json_values
from workbench.formats.record_json import RESERVED, with_annotations
from workbench.formats.review_labels import has_labels, read_labels
from workbench.formats.source import Numbered, ReadOptions, Rejected, RowError
from workbench.formats.table import Columns, choose_columns, expected_headings

# How far down a wrapper's list, or a nested object's fields, are looked for.
_DEPTH = 4
_key = lru_cache(1024)(column_key)

_Object = tuple[int, Json] | Rejected


def read_json_lines(pieces: Iterator[str], options: ReadOptions) -> Iterator[Numbered]:
    return _records(json_values(pieces, lines_expected=True), options)


def read_json(pieces: Iterator[str], options: ReadOptions) -> Iterator[Numbered]:
    return _records(json_values(pieces, lines_expected=False), options)


def _records(values: Iterator[Value], options: ReadOptions) -> Iterator[Numbered]:
    objects = _objects(values, options)
    asked = options.subject_column or options.id_column or options.label_column
    head: list[_Object] = []
    sample: list[Json] = []
    for item in objects:
        head.append(item)
        if not isinstance(item, Rejected):
            sample.append(item[1])
            # A pipe of plain records is answered at once. Otherwise more are seen before choosing.
            if not asked and (options.text_column or "text").casefold() in _fields(item[1]):
                break
        if len(sample) == HEAD_ROWS or len(head) == 100 * HEAD_ROWS:
            break
    if any(map(has_labels, sample)) and all(set(d) <= {"id", *Labels._fields} for d in sample):
        yield from map(_labels_alone, chain(head, objects))
        return
    columns = _columns(sample, options)
    for ordinal, item in enumerate(chain(head, objects), 1):
        if isinstance(item, Rejected):
            yield item
            continue
        try:
            record = _record(item[1], ordinal, columns, options)
            labels = read_labels(item[1]) if has_labels(item[1]) else None
            yield item[0], replace(record, labels=labels) if labels is not None else record
        except RowError as error:
            yield Rejected(item[0], str(error))


def _labels_alone(item: _Object) -> Numbered:
    if isinstance(item, Rejected):
        return item
    try:
        if item[1].get("id") is None:
            raise RowError("labels with no `text` need the `id` of their review")
        return item[0], Record(id=str(item[1]["id"]), text="", labels=read_labels(item[1]))
    except RowError as error:
        return Rejected(item[0], str(error))


def _objects(values: Iterator[Value], options: ReadOptions) -> Iterator[_Object]:
    names = expected_headings(options)
    subject = options.subject_column and column_key(options.subject_column)
    for item in values:
        if isinstance(item, Rejected):
            yield item
            continue
        line, value = item
        for data in value if isinstance(value, list) else [value]:
            for found in _unwrapped(data, names, subject, _DEPTH) or [data]:
                if isinstance(found, str | dict):
                    yield line, {"text": found} if isinstance(found, str) else found
                else:
                    yield Rejected(line, 'it is not an object, such as {"text": "..."}')


def _unwrapped(data: Any, names: frozenset[str], subject: str | None, depth: int) -> list[Any]:
    """The reviews inside an object that has no text itself, such as {"reviews": [...]}."""
    if not isinstance(data, dict) or not depth or "text" in data or "mentions" in data:
        return []
    # A server's reply has a "message" of its own.
    if _has_text(data, names - {"message"}):
        return []
    found = []
    for name, value in data.items():
        if not isinstance(value, list):
            found += _unwrapped(value, names, subject, depth - 1)
        elif inner := [x for item in value for x in _unwrapped(item, names, subject, depth - 1)]:
            found += inner
        elif _key(name) in names or any(_has_text(item, names) for item in value):
            found += value
    lists = [v for v in data.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if not found and len(lists) == 1 and depth == _DEPTH and not any(map(_is_prose, data.values())):
        found = lists[0]
    shared = {name: value for name, value in data.items() if _key(name) == subject}
    return [shared | item if isinstance(item, dict) else item for item in found]


def _has_text(data: Any, names: frozenset[str]) -> bool:
    return isinstance(data, dict) and any(
        isinstance(value, str) and _key(name) in names for name, value in data.items()
    )


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) and len(value.split(maxsplit=4)) > 3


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
    return dict(_flattened({k: v for k, v in data.items() if k not in reserved}, "", _DEPTH))


def _flattened(data: Json, prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    """{"User": {"name": ...}} has the column "user.name"."""
    for name, value in data.items():
        column = prefix + name.strip().casefold()
        if isinstance(value, dict) and depth and len(column) < 100:
            yield from _flattened(value, f"{column}.", depth - 1)
        else:
            yield column, value
