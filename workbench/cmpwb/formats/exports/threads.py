"""Replies, at any depth. A record that is listed inside another is a document of its own."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from cmpwb.formats.exports.columns import TEXT_HEADINGS, Columns, RowNumber
from cmpwb.formats.exports.header import heading_words
from cmpwb.formats.exports.json_shapes import (
    DEPTH,
    WRITER,
    Shapes,
    has_prose,
    identified,
    prose_names,
)
from cmpwb.formats.exports.text_cells import text_of
from cmpwb_store.columns import column_key
from cmpwb_store.encoding import digest
from cmpwb_store.records import Json

_REPLIES = re.compile(
    r"(?:sub)?(?:replies|comments|answers|responses|posts|messages|reviews|threads)"
    r"|child|children|kids|descendants|followups"
)
# The seller's answer, and a copy of some other text, are nobody's review.
_NOT_REPLIES = re.compile(
    r"owner|seller|developer|merchant|vendor|business|company|client|history|edits|revisions"
    r"|versions|translations|attachments|embeds|quote[ds]|crosspost"
)


class Post(NamedTuple):
    """`data` lacks its replies. `depth` is 0 for a record that answers none."""

    line: int
    data: Json
    depth: int = 0
    answered: bool = False


class Thread:
    """Adds the columns `thread` and `parent`. Give it a thread's posts in order."""

    def __init__(self) -> None:
        # The id and the fields of each post above the current one.
        self._above: list[tuple[str, Json]] = []

    def linked(self, fields: Json, columns: Columns, depth: int) -> tuple[Json, Columns]:
        """A reply has the subject of what it answers, but not its title."""
        del self._above[depth:]
        parent, answered = self._above[-1] if depth else (None, {})
        own = fields.get(columns.id or "")
        if columns.guessed and depth and str(own).strip() in (parent, self._above[0][0]):
            own, columns = None, columns._replace(id="id", guessed=False)
        if own in ("", None):
            # A row's number would change when a comment is added above it.
            text = ascii([fields.get(name) for name in columns.text])
            own = RowNumber(digest(parent, text).hex()[:10])
        name = str(own).strip()
        thread, opening = self._above[0] if depth else (name, {})
        links = {"thread": thread, "parent": parent, columns.id or "id": own}
        if columns.subject:
            links[columns.subject] = answered.get(columns.subject)
        fields = fields | {
            key: link for key, link in links.items() if fields.get(key) in ("", None)
        }
        self._above.append((name, fields))
        if columns.titles and columns.titles.of(fields) == columns.titles.of(opening):
            columns = columns._replace(titles=None)
        return fields, columns


def is_titled(data: Any, shapes: Shapes) -> bool:
    return isinstance(data, dict) and isinstance(shapes.plain(data).get("title"), str)


def are_replies(records: list[Any], post: Json, shapes: Shapes) -> bool:
    """Records of another kind than the post, and not the next page of its like."""
    kinds = [shapes.plain(data).keys() for data in records if isinstance(data, dict)]
    texts = {name for name in shapes.plain(post) if column_key(name) in shapes.names}
    return bool(kinds) and all(fields.isdisjoint({"title", *texts}) for fields in kinds)


def posts(line: int, root: Json, shapes: Shapes) -> Iterator[Post]:
    """The record, then each reply before the replies to it. A chain may be of any length."""
    stack = [(root, 0)]
    while stack:
        data, depth = stack.pop()
        data, replies = _split(shapes.plain(data), shapes, DEPTH)
        yield Post(line, data, depth, bool(replies))
        stack += ((reply, depth + 1) for reply in reversed(replies))


def _split(data: Json, shapes: Shapes, depth: int) -> tuple[Json, list[Json]]:
    """A record's own fields, and its replies.

    Replies are listed under a name for replies, or look like posts. Other lists hold text too,
    such as hashtags, a poll's options or the pieces of the text itself.
    """
    own, replies = {}, []
    for name, value in data.items():
        found: list[Json] = []
        if value and isinstance(value, dict | list) and not shapes.is_pieces(name, data):
            if _names_replies(name):
                names = shapes.names.union(prose_names(data), TEXT_HEADINGS)
                found = _listed(value, Shapes(names, shapes.subject), DEPTH)
            elif isinstance(value, list) and _names_replies(name) is None:
                found = [item for item in value if _is_post(item, data, name, shapes)]
            elif isinstance(value, dict) and depth and name != "meta":
                value, inner = _split(value, shapes, depth - 1)
                replies += inner
        replies += found
        if not found:
            own[name] = value
    return own, replies


@lru_cache(1024)
def _names_replies(name: str) -> bool | None:
    """None if the name does not say."""
    words = heading_words(name)
    if any(map(_NOT_REPLIES.fullmatch, words)):
        return False
    listing = len(words) > 1 and words[-1] in ("list", "tree") and words[-2] in ("reply", "comment")
    return listing or any(map(_REPLIES.fullmatch, words)) or None


def _listed(value: Any, shapes: Shapes, depth: int) -> list[Json]:
    """The records in a list, which may be wrapped or keyed by id."""
    found = []
    if isinstance(value, list):
        for item in value:
            if isinstance(item, str) and " " in item.strip():
                found.append({"text": item})
            elif isinstance(item, dict) and _is_record(item, shapes):
                found.append(item)
            elif isinstance(item, list) and depth:
                found += _listed(item, shapes, depth - 1)
    elif isinstance(value, dict) and depth:
        if all(map(shapes.has_text, value.values())) and any(map(str.isdigit, "".join(value))):
            return [identified(key, item) for key, item in value.items()]
        for inner in value.values():
            found += _listed(inner, shapes, depth - 1)
    return found


def _is_record(item: Json, shapes: Shapes) -> bool:
    """A deleted comment has no text, but may still have replies."""
    item = shapes.plain(item)
    if shapes.has_text(item) or has_prose(item) or shapes.text_path(item):
        return True
    nested = (value for name, value in item.items() if _names_replies(name))
    return any(
        isinstance(value, dict) or any(isinstance(inner, dict) for inner in value)
        for value in nested
        if value and isinstance(value, dict | list)
    )


def _is_post(item: Any, parent: Json, name: str, shapes: Shapes) -> bool:
    """It has a text of its own, and a writer or most of its parent's fields."""
    if shapes.text_path(item) and shapes.wrapped_alike(item, parent):
        return True
    if not shapes.has_text(item) or ("id" in item and item["id"] == parent.get("id")):
        return False
    fields = parent.keys() - {name}
    alike = 3 * len(fields & item.keys()) > 2 * len(fields) and (len(fields) > 2 or name in item)
    piece = "type" in item and text_of(item) and text_of(item) in text_of(parent)
    return (alike or any(map(WRITER.match, item))) and not piece
