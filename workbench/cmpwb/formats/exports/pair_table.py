"""Labelled pairs given as a table: a sentence, two names, and a label or a class."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

from cmpwb.formats.checks import check_length
from cmpwb.formats.exports.header import known_columns, listed, named_column
from cmpwb.formats.research.pair_classes import class_name, in_order
from cmpwb.formats.source import Numbered, ReadOptions, Rejected, RowError
from cmpwb.language.entities import EntityList, name_key
from cmpwb.language.references import find_references
from cmpwb.limits import MAX_MENTIONS, MAX_NAME_CHARS
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json, Mention, Pair, Record, Side, Span

# What `export` adds, so that its table reads back with the very same mentions.
EXPORTED = ("aspect", "opinion", "a_start", "b_start", "a_entity", "b_entity")

_STEMS = ("object", "entity", "product", "name", "mention", "item")
_A = (*(stem + end for stem in _STEMS for end in "a1"), "a", "first")
_B = (*(stem + end for stem in _STEMS for end in "b2"), "b", "second")
_RIVALS = ("rival", "competitor", "other", "mentionedapps", "mentionedproducts")
_LABEL = ("label", "mostfrequentlabel", "gold", "class")
_MEANINGS: dict[str, tuple[int, Side | None]] = {
    **dict.fromkeys(("1", "yes", "true", "comparative"), (1, None)),
    **dict.fromkeys(("0", "-1", "no", "false", "none", "n", "neither"), (0, None)),
    **dict.fromkeys(("better", "a", "first", "t", "this"), (1, "a")),
    **dict.fromkeys(("worse", "b", "second", "o", "other"), (1, "b")),
}
_SAYS: dict[tuple[int, Side | None] | None, str] = {
    None: "rejected",
    (0, None): "read as not compared",
    (1, None): "read as compared",
    (1, "a"): "read as a wins",
    (1, "b"): "read as b wins",
}
_EMPTY_WORDS = frozenset("a an my go the new and for with your app apps free mobile".split())


class LabelWatch:
    """Warns, once, of a label column that has two values with one meaning, or any with none."""

    def __init__(self, column: str | None, warn: Callable[[str], None] | None) -> None:
        self._column, self._warn = column, warn
        self._seen: dict[str, tuple[int, Side | None] | None] = {}

    def see(self, word: str, meaning: tuple[int, Side | None] | None) -> None:
        if self._warn is None or word in self._seen:
            return
        self._seen[word] = meaning
        meanings = list(self._seen.values())
        if len(meanings) > 1 and (None in meanings or meanings.count(meaning) > 1):
            values = (f"{word!r:.40} ({_SAYS[means]})" for word, means in self._seen.items())
            self._warn(
                f"The column {self._column!r} is read as labels of comparison, but it holds "
                f"{', '.join(values)}. If these are classes, ingest the file into a new corpus "
                f"with --class-column {self._column!r}."
            )
            self._warn = None


class PairColumns(NamedTuple):
    a: str
    b: str
    label: str | None
    winner: str | None
    category: str | None
    exported: bool
    watch: LabelWatch

    def headings(self) -> tuple[str | None, ...]:
        own = self.a, self.b, self.label, self.winner, self.category
        return (*own, *(EXPORTED if self.exported else ()))


def pair_columns(
    headings: Sequence[str], options: ReadOptions, subject: str | None
) -> PairColumns | None:
    """None for an ordinary table of reviews."""

    def column(name: str | None, option: str, usual: Sequence[str]) -> str | None:
        found = [named_column(headings, name, option)] if name else known_columns(headings, usual)
        return next(iter(found), None)

    asked = options.a_column or options.b_column or options.label_column or options.class_column
    a = column(options.a_column, "--a-column", _A) or (subject if asked else None)
    b = column(options.b_column, "--b-column", _B + _RIVALS if asked else _B)
    exported = set(EXPORTED) <= {*headings}
    # In an export, a `class` after these columns is one of the sentence's own.
    ours = exported and "class" in headings[: headings.index(EXPORTED[0])]
    category = column(options.class_column, "--class-column", ["class"] * ours)
    usual = () if options.class_column else _LABEL
    label = column(options.label_column, "--label-column", usual[:1] if exported else usual)
    if a and b and (label or asked):
        winner = column(None, "", ("winner",)) if label or not category else None
        return PairColumns(a, b, label, winner, category, exported, LabelWatch(label, options.warn))
    if asked:
        raise CmpwbError(
            "labelled pairs need two columns of names. Pass --a-column and --b-column from: "
            f"{listed(headings)}."
        )
    return None


def with_pair(record: Record, fields: Json, columns: PairColumns) -> Record:
    """A name that the sentence does not spell out becomes an implicit mention."""
    if columns.exported and not (fields.get(columns.a) or fields.get(columns.b)):
        return record
    check_length(record.text)
    names = _names(fields, columns.a), _names(fields, columns.b)
    label, winner = _verdict(fields, columns, names)
    category = class_name(fields.get(columns.category)) if columns.category else None
    pair = Pair(0, 1, label, winner, category=category)
    if columns.exported:
        a, b = (_placed(record.text, fields, side, names[n][0]) for n, side in enumerate("ab"))
        aspect, opinion = (str(fields.get(name) or "") or None for name in EXPORTED[:2])
        pair = pair._replace(aspect=aspect, opinion=opinion)
        return replace(record, mentions=(a, b), pairs=(pair,))
    a, b = _locate_both(record, *names)
    # A class is read from a to b, wherever they stand, and so is the class that a model gives.
    if not columns.category and (b.span or Span(-1, -1)) < (a.span or Span(-1, -1)):
        a, b, pair = b, a, pair._replace(a=1, b=0)
    mentions, pairs = in_order((a, b), [pair])
    return replace(record, mentions=mentions, pairs=pairs)


def joined_pairs(items: Iterator[Numbered]) -> Iterator[Numbered]:
    """An exported table has a row for each pair, so a sentence's rows are put together again."""

    def sentence(item: Numbered) -> object:
        return item if isinstance(item, Rejected) else (item[1].id, item[1].text, item[1].meta)

    for _, group in groupby(items, sentence):
        first = next(group)
        if isinstance(first, Rejected) or not first[1].pairs:
            yield first
            continue
        positions: dict[Mention, int] = {}
        pairs = []
        for item in (first, *group):
            if not isinstance(item, Rejected) and item[1].mentions:
                a, b = (positions.setdefault(m, len(positions)) for m in item[1].mentions)
                pairs.append(item[1].pairs[0]._replace(a=a, b=b))
        try:
            mentions, ordered = in_order(list(positions), pairs)
            yield first[0], replace(first[1], mentions=mentions, pairs=ordered)
        except RowError as error:
            yield Rejected(first[0], str(error))


def _verdict(
    fields: Json, columns: PairColumns, names: Sequence[list[str]]
) -> tuple[int | None, Side | None]:
    label, winner = _meaning(fields, columns.label, names, columns.watch)
    if label != 0 and winner is None:
        winner = _meaning(fields, columns.winner, names)[1]
    return 1 if winner else label, winner


def _meaning(
    fields: Json, column: str | None, names: Sequence[list[str]], watch: LabelWatch | None = None
) -> tuple[int | None, Side | None]:
    """The cell holds a number, a word, or the name of the winner."""
    value = fields.get(column) if column else None
    word = "" if value is None else str(value).strip().casefold()
    if not word:
        return None, None
    with suppress(ValueError):
        word = f"{float(word):g}"
    if (meaning := _MEANINGS.get(word)) is None:
        first, second = (name_key(str(value)) in map(name_key, side) for side in names)
        if first != second:
            return 1, "a" if first else "b"
    if watch:
        watch.see(word, meaning)
    if meaning is None:
        raise RowError(
            f"{column} is {value!r:.40}. Use 1 or 0; better, worse or none; or a or b. For "
            "other classes, pass --class-column"
        )
    return meaning


def _names(fields: Json, column: str) -> list[str]:
    """A cell holds one name, or several as a program would print a list."""
    cell = str(fields.get(column) or "").strip()
    if not cell:
        raise RowError(f"there is no name in {column!r}")
    names = [cell]
    if cell[0] == "[":
        names = [quoted[1:-1] for quoted in re.findall(r"""'[^']++'|"[^"]++\"""", cell)] or names
    if len(names) > MAX_MENTIONS or max(map(len, names)) > MAX_NAME_CHARS:
        raise RowError(
            f"{column!r} is past the limit of {MAX_MENTIONS} names of {MAX_NAME_CHARS} characters"
        )
    return names


def _placed(text: str, fields: Json, side: str, name: str) -> Mention:
    start, entity = (str(fields.get(f"{side}_{part}", "")) for part in ("start", "entity"))
    if not start:
        return Mention(None, entity or name)
    # If the text was edited since, the nearest place will do.
    wanted = int(start[:9]) if start.isdecimal() else 0
    places = [Span(*match.span()) for match in re.finditer(re.escape(name), text)]
    if not places:
        raise RowError(f"its text does not hold {name!r}. Mend the name, or clear {side}_start")
    return Mention(min(places, key=lambda span: abs(span.start - wanted)), entity or None)


def _locate_both(record: Record, first: list[str], second: list[str]) -> tuple[Mention, Mention]:
    # A list takes "Google+" for another name than "Google", but this row says that it is meant.
    texts = dict.fromkeys((record.text, record.text.replace("+", " ")))

    def candidates(names: list[str]) -> list[Mention]:
        found = [m for forms in _spellings(*names) for text in texts for m in forms.find(text)]
        if record.subject in names:
            generic = find_references(record.text, record.subject)
            found += [m for m in generic if m.span and m.entity == record.subject]
        return [*found[:MAX_MENTIONS], Mention(None, names[0])]

    def cost(choice: tuple[tuple[int, Mention], ...]) -> tuple[int, int]:
        return sum(m.span is None for _, m in choice), sum(rank for rank, _ in choice)

    # One name may match inside the other, as "Java" does in "Java EE".
    (_, a), (_, b) = min(
        (
            (one, other)
            for one, other in product(enumerate(candidates(first)), enumerate(candidates(second)))
            if not (one[1].span and other[1].span and one[1].span.overlaps(other[1].span))
        ),
        key=cost,
    )
    return a, b


@lru_cache(4096)
def _spellings(*names: str) -> list[EntityList]:
    """The ways to write the names, surest first: reviewers shorten "Chase Mobile" to "Chase"."""
    forms = {name: _short_forms(name) for name in names}
    return [
        EntityList(dict.fromkeys(names, ()), literal=True),
        *(EntityList({n: forms[n][rank] for n in names}, literal=True) for rank in (0, 1)),
    ]


def _short_forms(name: str) -> tuple[list[str], list[str]]:
    """Its openings and initials, then its other words."""
    plain = re.sub("[+\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
    title = re.split(r":|\s[-–—|]\s", plain)[0].removeprefix("The ").split()
    forms = [" ".join(w[:n]) for w in (name.split(), title) for n in range(1, 7)]
    forms += ["".join(word[0] for word in title), "".join(re.findall("[A-Z]", "".join(title)))]
    sure, unsure = (
        [f for f in some if (len(f) > 2 or f in title[:1]) and f.casefold() not in _EMPTY_WORDS]
        for some in (forms, title[1:])
    )
    return sure, unsure
