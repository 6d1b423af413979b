"""Which columns of a table hold a review's text, id and subject, and one row as a record."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cmpwb.formats.exports.header import (
    heading_words,
    known_columns,
    listed,
    named_column,
)
from cmpwb.formats.exports.pair_table import PairColumns, pair_columns, with_pair
from cmpwb.formats.exports.text_cells import is_error, text_of
from cmpwb.formats.exports.titles import TITLE_HEADINGS, Titles, with_title
from cmpwb.formats.source import ReadOptions, RowError
from cmpwb.limits import MAX_COLUMNS
from cmpwb_store.columns import column_key
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json, Record
from cmpwb_store.signs import signs_of

_SURE = ("text", "sentence", "reviewtext", "reviewstext", "reviewbody", "reviewcontent")
_LIKELY = ("review", "reviews", "body", "content", "comment", "comments", "feedback", "message")
# What discussion sites call a post's body, the plainest form first.
_POST = ("selftext", "textoriginal", "textdisplay", "commenttext", "cooked")
TEXT_HEADINGS = (*_SURE, *_LIKELY, *_POST)
ID_HEADINGS = ("id", "reviewid", "sentenceid", "sentid", "commentid", "documentid", "docid")
# Other names for a piece of writing, each before those that it may answer. A user, a product, an
# order and a thread are none.
_KINDS = (
    "answer response recommendation feedback msg message tweet post submission question".split()
)
_OPENINGS = ("post", "submission", "question")
_KIND_ID = re.compile(rf"(?:client|external|source|unique)?({'|'.join(_KINDS)})(?:uu|gu)?id")
# A review form's boxes for what was good and bad. Some of these names also head counts and flags.
_PARTS = re.compile(
    r"(?:reviews? ?)?(?:(?P<sure>pros|cons|(?:dis)?advantages|what .*(?:like|love|hate)d?\b.*)"
    r"|pro|con|(?:dis)?like[sd]?|love|hate|(?:posi|nega)tives?|strengths|weaknesses|good|bad)"
    r"(?: ?(?:reviews?|text|comments?|points|most|least|best))*"
)
_TWO_WORDS = re.compile(r"\b[^\W\d]{2,}\W+[^\W\d]")
# A spreadsheet saves a long id as 1.23457E+18, which many reviews then share.
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d", re.I)


class RowNumber(str):
    """An id that may be only the row's place in the file."""


class Columns(NamedTuple):
    """With `whole`, a row's pros and cons are read after its `text`.

    A `guessed` id has none of the usual headings, and also stays a column.
    """

    text: tuple[str, ...]
    id: str | None
    subject: str | None
    pair: PairColumns | None
    whole: bool = False
    titles: Titles | None = None
    guessed: bool = False

    def used(self) -> set[str | None]:
        name = None if self.guessed else self.id
        return {*self.text, name, *(self.pair.headings() if self.pair else ())} - {self.subject}

    def record(self, fields: Json, ordinal: int) -> Record:
        """Columns with no other use are kept as `meta`, under their headings in lower case."""
        parts = [text_of(fields.get(name)) for name in self.text]
        if self.whole:
            parts += (
                part_text(n, fields[n]) for n in fields if part_kind(n) and n not in self.text
            )
        name, used = _cell(fields, self.id), self.used()
        given = name and not isinstance(fields.get(self.id or ""), RowNumber)
        record = Record(
            id=name or str(ordinal),
            id_given=bool(given) and not _ROUNDED.fullmatch(name or ""),
            text="\n\n".join(dict.fromkeys(part for part in parts if part.strip())),
            subject=_cell(fields, self.subject),
            meta={
                name.casefold(): value
                for name, value in fields.items()
                if name not in used and value not in ("", None)
            },
        )
        has_body = record.text or not fields.keys().isdisjoint(self.text)
        if self.titles and has_body and (title := text_of(self.titles.own(fields, record))):
            return with_title(record, title)
        if not record.text:
            raise RowError(f"there is no text in {' or '.join(map(repr, self.text))}")
        return with_pair(record, fields, self.pair) if self.pair else record

    def for_reviews(
        self, headings: Sequence[str], sample: Sequence[Json], options: ReadOptions
    ) -> "Columns":
        """Add the title, the pros and the cons. Labelled pairs and sentences are read alone."""
        keys = set(map(column_key, self.text))
        if self.pair or "sentence" in keys:
            return self
        titled = keys.isdisjoint(TITLE_HEADINGS)
        titles = Titles(headings, sample, {*self.used(), self.subject}) if titled else None
        columns = self._replace(whole=not options.text_columns, titles=titles)
        return columns if self.id in headings else columns.with_guessed_id(headings, sample)

    def with_guessed_id(self, headings: Sequence[str], sample: Sequence[Json]) -> "Columns":
        """Take a heading such as "message_id", unless it may name what the record answers."""
        kinds = {m[1]: h for h in headings if (m := _KIND_ID.fullmatch(column_key(h)))}
        if not kinds:
            return self
        kind, text = min(kinds, key=_KINDS.index), column_key(self.text[0])
        answers = re.search("comment|reply|answer", text)
        opens = known_columns(headings, ("title",)) or kind in text
        own = kind in text or not answers
        if own and (opens or kind not in _OPENINGS) and self._tells_apart(kinds[kind], sample):
            return self._replace(id=kinds[kind], guessed=True)
        return self

    def _tells_apart(self, heading: str, sample: Sequence[Json]) -> bool:
        """Two texts may share its value only if one is dated as an edit of the other."""
        first: dict[str, Json] = {}
        for row in sample:
            other = first.setdefault(name, row) if (name := _cell(row, heading)) else row
            if any(row.get(column) != other.get(column) for column in self.text):
                new, old = signs_of(None, row), signs_of(None, other)
                if (new.author, new.written) != (
                    old.author,
                    old.written,
                ) or new.changed == old.changed:
                    return False
        return bool(first)


def expected_headings(options: ReadOptions) -> frozenset[str]:
    return frozenset(map(column_key, options.text_columns or TEXT_HEADINGS))


def choose_columns(
    headings: Sequence[str], sample: Sequence[Json], options: ReadOptions
) -> Columns:
    def chosen(name: str | None, option: str) -> str | None:
        return named_column(headings, name, option) if name else None

    if len(headings) > MAX_COLUMNS:
        raise CmpwbError(f"it has {len(headings):,} columns, past the limit of {MAX_COLUMNS:,}.")
    named = [named_column(headings, name, "--text-column") for name in options.text_columns]
    text = tuple(dict.fromkeys(named)) or (_text_column(headings, sample),)
    ids = known_columns(headings, ID_HEADINGS)
    name = chosen(options.id_column, "--id-column") or next(iter(ids), None)
    subject = chosen(options.subject_column, "--subject-column")
    return Columns(text, name, subject, pair_columns(headings, options, subject))


@lru_cache(MAX_COLUMNS)
def part_kind(heading: str) -> re.Match[str] | None:
    return _PARTS.fullmatch(" ".join(heading_words(heading[:200])))


def part_text(heading: str, cell: object) -> str:
    """The cell's text if it is a part of the review, as "likes" is not where it is "1.2K"."""
    kind, text = part_kind(heading), text_of(cell)
    if kind and (_TWO_WORDS.search(text) or (kind["sure"] and any(map(str.isalpha, text)))):
        return text
    return ""


def _cell(fields: Json, column: str | None) -> str | None:
    value = fields.get(column) if column else None
    return None if value is None or is_error(str(value)) else str(value).strip() or None


def _text_column(headings: Sequence[str], sample: Sequence[Json]) -> str:
    def words(heading: str) -> float:
        # A list counts only under a text's name, since hashtags and replies have words too.
        kinds = object if column_key(heading) in TEXT_HEADINGS else str
        cells = (cell for row in sample if isinstance(cell := row.get(heading), kinds))
        counts = [count for cell in cells if (count := len(text_of(cell).split()))]
        return sum(counts) / max(len(counts), 1)

    if len(named := known_columns(headings, _SURE)) == 1:
        return named[0]
    parts = [
        h for h in headings if part_kind(h) and any(part_text(h, row.get(h)) for row in sample)
    ]
    prose = dict.fromkeys(h for h in headings if words(h) >= 4 and h not in parts)
    likely = known_columns(headings, _LIKELY)
    # A title is the text only where there is no body, however short the first bodies are.
    titles = known_columns(headings, TITLE_HEADINGS)
    # Beside pros and cons, a long field with no known name is as likely the hotel's address.
    forms = len(parts) > 1
    choices = (
        named,
        [h for h in likely if h in prose],
        known_columns(headings, _POST)[:1],
        [h for h in likely if forms and not any(_is_count(row.get(h)) for row in sample)],
        [h for h in prose if h not in titles and (not forms or _names_prose(h))],
        [h for h in likely if prose and (words(h) > 1 or column_key(h) == "body")],
        parts[:1],
    )
    candidates = next(filter(None, choices), None) or [*prose] or likely or headings
    if len(candidates) == 1:
        return candidates[0]
    raise CmpwbError(
        f"it is not clear which column holds the text. Pass --text-column with one of: "
        f"{listed(candidates)}. Repeat it to read several."
    )


def _is_count(cell: object) -> bool:
    return isinstance(cell, int | float) or (isinstance(cell, str) and cell.isdecimal())


def _names_prose(heading: str) -> bool:
    return bool(re.search(r"review|comment|text|opinion|overall|experience|verdict", heading, re.I))
