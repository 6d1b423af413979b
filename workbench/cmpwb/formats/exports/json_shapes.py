"""Finding the reviews inside a JSON value: in a wrapper, keyed by id, or column by column."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from cmpwb.formats.exports.columns import ID_HEADINGS, RowNumber, part_kind, part_text
from cmpwb.formats.exports.text_cells import is_rich, text_of
from cmpwb_store.columns import column_key
from cmpwb_store.records import Json

# How far down a wrapper's list, or a nested object's fields, are looked for.
DEPTH = 4
# Where feeds, converters from XML and databases put a field's value.
_VALUE_KEYS = ("label", "value", "$t", "#text", "_text", "rendered", "S", "N", "BOOL")
_BESIDE_VALUE = frozenset(
    ("attributes", "type", "@type", "lang", "language", "format", "protected")
)
# Where an API puts a record's fields, beside its kind or its id.
_ENVELOPES = frozenset(("data", "node", "snippet", "topLevelComment"))
# A list under one of these may be many reviews. Under "body" or "content" it is one text.
_COUNTABLE = ("review", "comment", "feedback", "sentence")
_OPENERS = ("post", "submission", "story", "question", "topic", "thread", "op")
WRITER = re.compile(r"author|user|by$|from$|reviewer", re.I)
_DIGIT = re.compile(r"\d")
_key = lru_cache(1024)(column_key)


class Shapes(NamedTuple):
    """`names` are the headings that the text may have. A wrapper lends its `subject` field.

    Envelopes are `opened` unless the user names a column by its path, as in "data.body".
    """

    names: frozenset[str]
    subject: str | None
    opened: bool = True

    def reviews(self, data: Any) -> list[Any]:
        """Nothing for a value that is one review itself."""
        if not isinstance(data, dict) or "mentions" in data:
            return []
        return self._table(data) or self._inside(data, DEPTH, named=False)

    def reviews_under(self, key: str, value: Any) -> list[Json]:
        """The reviews in one member of a wrapper, whose other members are not known yet."""
        found = self._inside({key: value}, DEPTH - 1, named=False) if _nests(value) else []
        return found if any(isinstance(item, dict) for item in found) else []

    def plain(self, data: Json) -> Json:
        """A review whose text is wrapped, as in {"content": {"label": ...}}, with bare values."""
        if any(isinstance(v, str) and _key(name) in self.names for name, v in data.items()):
            return data
        data = self._open(data, DEPTH)
        bare = {name: _bare(value) for name, value in data.items()}
        return bare if self.has_text(bare) else data

    def answered(self, post: Json, replies: list[Any]) -> Json:
        """A post with replies that its file lists beside it, and not inside."""
        return self.plain(post) | ({"further replies": replies} if replies else {})

    def has_text(self, data: Any, ignored: str = "") -> bool:
        return isinstance(data, dict) and self._own_text(self._open(data, DEPTH), ignored)

    def text_path(self, data: Any, above: tuple[str, ...] = ()) -> tuple[str, ...]:
        """The objects that wrap its text, as "post" does in {"post": {"text": ...}}."""
        if not isinstance(data, dict) or len(above) > DEPTH:
            return ()
        if self.has_text(data) or any(
            _key("".join((*above, n))) in self.names for n in data if above
        ):
            return above
        return next(filter(None, (self.text_path(v, (*above, n)) for n, v in data.items())), ())

    def wrapped_alike(self, item: Any, data: Json) -> bool:
        """Whether it wraps a text as `data` does. An unknown name needs the same fields too."""
        if path := self.text_path(item):
            return path == self.text_path(data)
        if not isinstance(item, dict) or not item.keys() <= data.keys() or self.has_text(item):
            return False
        return any(prose_names({n: data[n] for n in item if isinstance(item[n], dict)}))

    def is_pieces(self, name: str, data: Json) -> bool:
        """Whether this field is one text in pieces, and no list of reviews."""
        value, key = data[name], _key(name)
        plural = key.endswith("s") and not part_kind(name)
        if key not in self.names or plural or not isinstance(value, list | dict):
            return False
        if isinstance(value, dict):
            return is_rich(value)
        objects = [piece for piece in value if isinstance(piece, dict)]
        if key == "text" or 0 < len(objects) < len(value):
            return bool(text_of(value))
        typed = all("type" in piece and "id" not in piece for piece in objects)
        return typed and key not in _COUNTABLE and len(data) > 1 and bool(text_of(value))

    def _own_text(self, data: Json, ignored: str = "") -> bool:
        return any(
            isinstance(_bare(value), str) or self.is_pieces(name, data)
            for name, value in data.items()
            if _key(name) in self.names and _key(name) != ignored
        )

    def _open(self, data: Json, depth: int) -> Json:
        """{"kind": "comment", "data": {"body": ...}} has the fields "kind" and "body"."""
        if not (self.opened and depth) or _ENVELOPES.isdisjoint(data) or self._own_text(data):
            return data
        for name, inner in data.items():
            if name in _ENVELOPES and isinstance(inner, dict):
                inner = self._open(inner, depth - 1)
                if self._own_text(inner):
                    return {key: value for key, value in data.items() if key != name} | inner
        return data

    def _inside(self, data: Any, depth: int, *, named: bool) -> list[Any]:
        """The reviews inside an object that has no text itself, such as {"reviews": [...]}."""
        if not isinstance(data, dict) or not depth or "text" in data or "mentions" in data:
            return []
        # A server's reply has a "message" of its own, but no id for comments to answer.
        post = "id" in data and ("comments" in data or "replies" in data)
        if self.has_text(data, "" if post else "message"):
            return []
        if "replies" in data and any(part_text(name, cell) for name, cell in data.items()):
            return []
        if self._is_keyed(data, named, top=depth == DEPTH):
            return [identified(key, value) for key, value in data.items()]
        found = []
        posts = [name for name in data if _key(name) in _OPENERS and self.has_text(data[name])]
        for name, value in data.items():
            known = _key(name) in self.names
            if name == "entry" and self.has_text(value):
                # A feed with one entry gives it without a list.
                found.append(value)
            elif not isinstance(value, list):
                found += self._inside(value, depth - 1, named=_key(name) == "reviews")
            else:
                inner = [self._inside(item, depth - 1, named=False) for item in value]
                if any(inner):
                    # A deleted comment wraps its replies, beside comments that have their text.
                    for item, within in zip(value, inner, strict=True):
                        found += within or [item] * bool(
                            self.has_text(item) or self.text_path(item)
                        )
                elif (alike := any(self.wrapped_alike(item, data) for item in value)) and not posts:
                    return []
                elif known or alike or any(map(self.has_text, value)):
                    found += value
        lists = [v for v in data.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if not found and len(lists) == 1 and depth == DEPTH and not has_prose(data):
            found = lists[0]
        # A "message" that holds other messages is a post too.
        if self.has_text(data) and any(isinstance(x, dict) and "message" in x for x in found):
            return []
        # {"post": {...}, "comments": [...]} is a record and its replies.
        if len(posts) == 1 and (found or [] in data.values()):
            found = [self.answered(data[posts[0]], found)]
        shared = {name: value for name, value in data.items() if _key(name) == self.subject}
        return [shared | item if isinstance(item, dict) else item for item in found]

    def _is_keyed(self, data: Json, named: bool, *, top: bool) -> bool:
        """True of {"101": {"review": ...}}, but not of {"user": {...}, "review": {"text": ...}}."""
        if not all(isinstance(value, dict) for value in data.values()):
            return False
        numbered = all(map(_DIGIT.search, data))
        if not numbered and not self.names.isdisjoint(map(_key, data)):
            return False
        texts = sum(map(self.has_text, data.values()))
        if numbered or named:
            return texts > 0 or ((top or named) and any(map(has_prose, data.values())))
        return texts > 3

    def _table(self, data: Json) -> list[Any]:
        """The rows of a table that pandas wrote column by column, or with `orient="split"`."""
        if {"columns", "data"} <= set(data) <= {"columns", "data", "index"}:
            headings, rows = data["columns"], data["data"]
            if isinstance(headings, list) and isinstance(rows, list):
                return [
                    dict(zip(map(str, headings), row, strict=True))
                    if isinstance(row, list) and len(row) == len(headings)
                    else row
                    for row in rows
                ]
        columns = list(data.values())
        if all(isinstance(column, list) for column in columns):
            # A list under a plural, as in {"reviews": [...]}, is a wrapper's and no column.
            texts = [c for name, c in data.items() if _key(name) in self.names and name[-1] != "s"]
            if len(columns) > 1 == len(set(map(len, columns))) and _all_text(texts):
                return [dict(zip(data, row, strict=True)) for row in zip(*columns, strict=True)]
            return []
        table = {name: column for name, column in data.items() if isinstance(column, dict)}
        if not table or self.has_text(data) or has_prose(data) or not self._is_table(table):
            return []
        index = dict.fromkeys(chain.from_iterable(table.values()))
        return [identified(key, {n: c[key] for n, c in table.items() if key in c}) for key in index]

    def _is_table(self, table: dict[str, Json]) -> bool:
        """True of {"text": {"0": ..., "1": ...}}, but not of {"review": {"text": ...}}."""
        index = next(iter(table.values())).keys()
        even = all(column.keys() == index for column in table.values())
        texts = [column for name, column in table.items() if _key(name) in self.names]
        if not texts:
            numbered = all(map(_DIGIT.search, index)) and not all(map(_DIGIT.search, table))
            return even and numbered and any(map(has_prose, table.values()))
        numbered = all(map(_DIGIT.search, texts[0]))
        named = (
            even and len(table) > 1 and len(index) > 2 and self.names.isdisjoint(map(_key, index))
        )
        return (numbered or named) and _all_text([column.values() for column in texts])


def identified(key: str, review: Json) -> Json:
    """A review's key is its id, unless it has one. A short number may be a row's number."""
    if any(_key(name) in ID_HEADINGS for name in review):
        return review
    echoed = any(_key(name).endswith("id") and str(value) == key for name, value in review.items())
    return {
        "id": RowNumber(key) if key.isdecimal() and len(key) < 8 and not echoed else key
    } | review


def _bare(value: Any) -> Any:
    """{"label": "5"} is "5", but {"label": "positive", "text": ...} is no wrapped value."""
    if not isinstance(value, dict):
        return value
    key = next((key for key in _VALUE_KEYS if key in value), None)
    if key is None or _nests(value[key]):
        return value
    rest = {name: other for name, other in value.items() if name != key}
    only_prose = has_prose(value) and not has_prose(rest)
    return value[key] if only_prose or _BESIDE_VALUE.issuperset(rest) else value


def _nests(value: Any) -> bool:
    return isinstance(value, dict | list)


def _all_text(columns: list[Any]) -> bool:
    return any(not any(map(_nests, column)) and any(column) for column in columns)


def has_prose(data: Json) -> bool:
    return any(isinstance(v, str) and len(v.split(maxsplit=4)) > 3 for v in data.values())


def prose_names(data: Json, depth: int = DEPTH) -> Iterator[str]:
    """Where a post keeps its text under a name of its own, its replies do too."""
    own = [column_key(name) for name, value in data.items() if has_prose({name: value})]
    yield from own
    for name, value in data.items():
        if not own and depth and isinstance(value, dict) and not WRITER.match(name):
            yield from prose_names(value, depth - 1)
