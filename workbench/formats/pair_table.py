"""Labelled pairs given as a table: a sentence, two names and a label."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from store.errors import CmpwbError
from store.records import Json, Mention, Pair, Record, Side, Span
from workbench.formats.header import known_columns, named_column
from workbench.formats.source import ReadOptions, RowError
from workbench.language.entities import EntityList

_STEMS = ("object", "entity", "product", "name", "mention", "item")
_A = (*(stem + end for stem in _STEMS for end in "a1"), "a", "first")
_B = (*(stem + end for stem in _STEMS for end in "b2"), "b", "second")
_RIVALS = ("rival", "competitor", "other", "mentionedapps", "mentionedproducts")
_LABEL = ("label", "mostfrequentlabel", "gold", "class")
_MEANINGS: dict[str, tuple[int, Side | None]] = {
    **dict.fromkeys(("1", "+1", "1.0", "yes", "true", "comparative"), (1, None)),
    **dict.fromkeys(("0", "-1", "0.0", "no", "false", "none", "n", "neither"), (0, None)),
    **dict.fromkeys(("better", "a", "first", "t", "this"), (1, "a")),
    **dict.fromkeys(("worse", "b", "second", "o", "other"), (1, "b")),
}


class PairColumns(NamedTuple):
    a: str
    b: str
    label: str | None
    winner: str | None


def pair_columns(
    headings: Sequence[str], options: ReadOptions, subject: str | None
) -> PairColumns | None:
    """None for an ordinary table of reviews."""

    def column(name: str | None, option: str, usual: Sequence[str]) -> str | None:
        found = [named_column(headings, name, option)] if name else known_columns(headings, usual)
        return next(iter(found), None)

    asked = options.a_column or options.b_column or options.label_column
    a = column(options.a_column, "--a-column", _A) or (subject if asked else None)
    b = column(options.b_column, "--b-column", _B + _RIVALS if asked else _B)
    label = column(options.label_column, "--label-column", _LABEL)
    if a and b and (label or asked):
        return PairColumns(a, b, label, column(None, "", ("winner",)))
    if asked:
        raise CmpwbError(
            "labelled pairs need two columns of names. Pass --a-column and --b-column from: "
            f"{', '.join(headings)}."
        )
    return None


def with_pair(record: Record, fields: Json, columns: PairColumns) -> Record:
    """A name that the sentence does not spell out becomes an implicit mention."""
    first, second = (_names(fields, column) for column in columns[:2])
    a = _locate(record.text, first, None)
    b = _locate(record.text, second, a.span)
    if a.span and b.span is None:
        # The first name may have matched inside the second: "Java" in "Java EE".
        b = _locate(record.text, second, None)
        a = _locate(record.text, first, b.span)
    label, winner = _meaning(fields, columns.label)
    if label and winner is None:
        winner = _meaning(fields, columns.winner)[1]
    if (b.span or Span(-1, -1)) < (a.span or Span(-1, -1)):
        a, b = b, a
        winner = winner and ("b" if winner == "a" else "a")
    return replace(record, mentions=(a, b), pairs=(Pair(0, 1, label, winner),))


def _meaning(fields: Json, column: str | None) -> tuple[int | None, Side | None]:
    value = fields.get(column) if column else None
    if value in (None, ""):
        return None, None
    if meaning := _MEANINGS.get(str(value).strip().casefold()):
        return meaning
    raise RowError(f"{column} is {value!r}. Use 1 or 0; better, worse or none; or a or b")


def _names(fields: Json, column: str) -> list[str]:
    """A cell holds one name, or several as a program would print a list."""
    cell = str(fields.get(column) or "").strip()
    if not cell:
        raise RowError(f"there is no name in {column!r}")
    listed = re.findall(r"""[\[,]\s*(['"])(.+?)\1(?=[,\]])""", cell) if cell[0] == "[" else []
    return [name for _, name in listed] or [cell]


def _locate(text: str, names: list[str], taken: Span | None) -> Mention:
    """Try each whole name, then its opening words: reviewers shorten "Chase Mobile" to "Chase"."""
    split = [(name, name.split()) for name in names]
    for count in range(max(len(words) for _, words in split), 0, -1):
        for name, words in split:
            opening = " ".join(words[:count])
            if count < len(words) and (len(opening) < 3 or opening.casefold() in ("the", "new")):
                continue
            for mention in EntityList({name: [opening]}).find(text):
                if mention.span and not (taken and taken.overlaps(mention.span)):
                    return mention
    return Mention(None, names[0])
