"""What a review's columns say of who wrote it, when, and about what.

A store keeps the keys that are made here, so a change to them needs a migration.
"""

import re
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from cmpwb_store.cells import LONGEST, Order, iso_date
from cmpwb_store.cells import number as number_in
from cmpwb_store.columns import DATE_NAMES, column_key
from cmpwb_store.encoding import digest
from cmpwb_store.records import Json

# Strangers often write the same few words. They seldom share this many, and never a paragraph.
TELLING_WORDS = 7
PARAGRAPH_WORDS = 20

_ROLES = {
    "author": r"(reviews?|comment|snippet|owner)?(author|user|reviewer|customer|respondent"
    r"|poster|writer|nick|profile|screen|display)(display|screen|user|nick)?(name|id|steamid)?"
    r"|by|email|handle",
    "product": r"(product|item|app|game|hotel|business|model)(id|name|title)?|asin|sku|name",
    "shop": r"(shop|store|site|retailer|marketplace|platform)(id|name)?",
    "changed": r".*(updated|edited|modified).*",
    "written": r"(?!.*(scrap|crawl|export|fetch|retriev|collect|seen|snapshot|download))"
    r".*(date|time|created|posted|published|written).*|at|ts|when|day",
}
STARS = re.compile(r"(reviews?)?(stars?|(star)?rating|score|overall)")
_NOBODY = re.compile(r"\W*(|anon\w*|deleted|removed|guest|unknown|n/?a|none|.* (customer|user))\W*")

Cells = tuple[tuple[str, str], ...]


class Signs(NamedTuple):
    """The first three are (column, cell) pairs. The two dates are as they were typed."""

    author: Cells
    product: Cells
    shop: Cells
    written: str | None
    changed: str | None

    @property
    def family(self) -> list[str]:
        """The first word of the subject, which the variants of a product share."""
        return dict(self.product).get("", "").split()[:1]

    @property
    def to_the_second(self) -> bool:
        timed = re.search(r":\d\d:\d\d|\d{9}", self.written or "")
        return bool(timed) and self.same_moment(self)

    def same_author(self, other: "Signs") -> bool | None:
        """None where the two have no such column in common."""
        alike = _alike(self.author, other.author)
        return all(alike) if alike else None

    def same_place(self, other: "Signs") -> bool | None:
        """Of the product and the shop. A product keeps one of its name and its code at least."""
        said = [_alike(self.product, other.product), _alike(self.shop, other.shop)]
        return all(any(alike) for alike in said if alike) if any(said) else None

    def same_day(self, other: "Signs") -> bool | None:
        ours, theirs = ({when[:10] for when in _readings(s.written)} for s in (self, other))
        return bool(ours & theirs) if ours and theirs else None

    def compared(self, other: "Signs") -> tuple[bool | None, bool | None, bool | None]:
        return self.same_author(other), self.same_day(other), self.same_place(other)

    def same_moment(self, other: "Signs") -> bool:
        return self.written == other.written and any("T" in w for w in _readings(self.written))

    def age(self, order: Order | None, other: "Signs", other_order: Order | None) -> int:
        """1 if this was surely written or changed after the other, -1 if before, and else 0."""
        ours = _readings(self.changed, order) or _readings(self.written, order)
        theirs = _readings(other.changed, other_order) or _readings(other.written, other_order)
        if not ours or not theirs:
            return 0
        length = min(map(len, ours + theirs))
        ours, theirs = (tuple(when[:length] for when in both) for both in (ours, theirs))
        return (min(ours) > max(theirs)) - (max(ours) < min(theirs))


def signs_of(subject: str | None, meta: Json) -> Signs:
    found: dict[str, list[tuple[str, str]]] = {role: [] for role in _ROLES}
    for name, key, role in _roles(tuple(meta)):
        cell = str(meta[name]).strip()
        if role in ("written", "changed"):
            if len(cell) <= LONGEST and re.search(r"\d\D+\d|\d{4}", cell):
                found[role].append((key, intern(cell)))
        elif role != "author" or not _NOBODY.fullmatch(cell.casefold()):
            found[role].append((key, cell.casefold()))
    if subject:
        found["product"].append(("", subject.casefold()))
    author, product, shop, changed, written = (_shared(tuple(cells)) for cells in found.values())
    return Signs(author, product, shop, *(c[0][1] if c else None for c in (written, changed)))


def review_keys(
    wording: bytes, text: str, subject: str | None, meta: Json, number: int
) -> tuple[bytes, bytes]:
    """The `review_key` and the `kin` of the stored review with this number."""
    signs = signs_of(subject, meta)
    stars = [number_in(str(v)) for name, v in meta.items() if STARS.fullmatch(column_key(name))]
    key = _copy_key(wording, len(text.split()), signs, stars[:1])
    return key or digest(number), kin_key(text, signs)


def _copy_key(wording: bytes, words: int, signs: Signs, stars: object) -> bytes | None:
    """Equal for copies of one review that have different ids. None where there can be no copy."""
    if words >= PARAGRAPH_WORDS:
        return wording
    author = [cell for _, cell in signs.author]
    if author and words >= TELLING_WORDS:
        return digest(wording.hex(), author)
    if not author and words < TELLING_WORDS:
        return None
    day = min(_readings(signs.written), default="")[:10]
    return digest(wording.hex(), author, day, signs.family, None if author else stars)


def kin_key(text: str, signs: Signs) -> bytes:
    """Likely to outlast an edit, so that a review with no id can be found again."""
    return digest(signs.author or plain_words(text[:200]).split()[:TELLING_WORDS])


def plain_words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def shared_words(one: str, other: str) -> int:
    """How many words the shorter text has if the longer holds all of it, and else 0."""
    short, long = sorted(map(plain_words, (one, other)), key=len)
    return len(short.split()) if f" {short} " in f" {long} " else 0


def edit_weight(new: Signs, old: Signs, text: str, old_text: str) -> int:
    """Of two different texts with one id: whether one is an edit of the other."""
    who, kept = new.same_author(old), shared_words(text, old_text)
    if who is False:
        return -1
    if new.same_place(old) is False:
        # The edit may be shown under another variant of the product.
        return 1 if kept >= TELLING_WORDS and new.family == old.family != [] else -1
    return 2 if who else int(kept > 0)


def _alike(ours: Cells, theirs: Cells) -> list[bool]:
    return [cell == other for name, cell in ours for column, other in theirs if name == column]


@lru_cache(10_000)
def _shared(cells: Cells) -> Cells:
    """One object for all the rows that name one product, since a whole file's signs are held."""
    return cells


@lru_cache(1000)
def _roles(names: tuple[str, ...]) -> list[tuple[str, str, str]]:
    """Each column that has a role, with its plain name. The surest date comes first."""
    found = []
    for name in names:
        key = column_key(name)
        role = next((role for role, form in _ROLES.items() if re.fullmatch(form, key)), None)
        found += [(name, key, role)] if role else []
    return sorted(found, key=lambda each: ([*DATE_NAMES, each[1]].index(each[1]), each[1]))


def _readings(cell: str | None, order: Order | None = None) -> tuple[str, ...]:
    """The one or two dates that a cell may stand for."""
    orders: tuple[Order, ...] = (order,) if order else ("dmy", "mdy")
    return tuple(filter(None, (iso_date(cell, each) for each in orders if cell)))
