"""What a review claims, and its JSON. Offsets count characters of the document's cleaned text."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from cmpwb_store.columns import Column
from cmpwb_store.records import Json, Span

Relation = Literal["beats", "ties", "replaces"]
OVERALL = "overall"
# Claims less likely than this are left out unless asked for. It gave the best F1 in tuning.
MIN_PROBABILITY = 0.45
# The share of the bundled reader's wins that were right in a blind check (docs/results.md). A
# report quotes it until it is audited.
MEASURED_PRECISION = 0.74


class Party(NamedTuple):
    """One side of a claim. `entity` is None for something unnamed, such as "my old phone".

    `subject` marks the product under review, which has no `text` where it goes unsaid.
    """

    entity: str | None
    subject: bool = False
    text: str | None = None
    start: int | None = None
    end: int | None = None

    @property
    def name(self) -> str:
        return self.entity or self.text or "this product"

    @property
    def span(self) -> Span | None:
        return None if self.start is None or self.end is None else Span(self.start, self.end)

    def shifted(self, by: int) -> "Party":
        span = self.span
        return self._replace(start=span.start + by, end=span.end + by) if span else self


class Claim(NamedTuple):
    """`first` beats or ties `second`, or replaces it: the writer moved from second to first.

    `cue` is the words that carry the verdict, and `quote` the sentences around them.
    """

    relation: Relation
    probability: float
    first: Party
    second: Party
    aspect: str
    topic: str
    cue: str | None
    quote: str
    quote_start: int
    cue_start: int | None

    @property
    def quote_span(self) -> Span:
        return Span(self.quote_start, self.quote_start + len(self.quote))

    @property
    def cue_span(self) -> Span | None:
        if self.cue is None or self.cue_start is None:
            return None
        return Span(self.cue_start, self.cue_start + len(self.cue))

    def shifted(self, by: int) -> "Claim":
        return self._replace(
            first=self.first.shifted(by),
            second=self.second.shifted(by),
            quote_start=self.quote_start + by,
            cue_start=None if self.cue_start is None else self.cue_start + by,
        )

    def reversed(self) -> "Claim":
        return self._replace(first=self.second, second=self.first)

    def json(self) -> Json:
        return self._asdict() | {"first": self.first._asdict(), "second": self.second._asdict()}

    def __str__(self) -> str:
        on = "" if self.aspect == OVERALL else f" on {self.aspect}"
        return f"{self.first.name} {self.relation} {self.second.name}{on}"


class Reading(NamedTuple):
    """What the reader found in one document: other products' names, and claims however unlikely."""

    names: tuple[Party, ...] = ()
    claims: tuple[Claim, ...] = ()


class Review(NamedTuple):
    """A stored document without its text.

    Reviews with one `identity` count a claim that they share once: they are copies of one wording,
    or versions of one review. `meta` has its columns as they were typed.
    """

    number: int
    source: str
    subject: str | None
    identity: bytes
    meta: Json
    columns: Mapping[str, Column] = {}

    @property
    def values(self) -> Json:
        """Its columns, with dates as ISO strings and numbers as numbers."""
        return {name: self.value(name) for name in self.meta}

    def value(self, column: str) -> Any:
        """One of `values`, or None."""
        cell = self.meta.get(column)
        return self.columns[column].value(cell) if column in self.columns else cell


class Claimed(NamedTuple):
    """A claim of a corpus. It is `labelled` if a label or a correction stands for the model."""

    id: str
    review: Review
    claim: Claim
    labelled: bool = False

    def json(self) -> Json:
        named = {"id": self.id, "source": self.review.source}
        return named | self.claim.json() | {"labelled": self.labelled}


def claim_from(row: list[Any]) -> Claim:
    """The reverse of dumping a claim as JSON, which writes its fields as a list."""
    return Claim._make((*row[:2], Party._make(row[2]), Party._make(row[3]), *row[4:]))


def reading_from(row: list[Any]) -> Reading:
    return Reading(tuple(map(Party._make, row[0])), tuple(map(claim_from, row[1])))


def is_claim_id(name: str) -> bool:
    """A claim's id looks like `12:3`: its document's number, then its place in the document."""
    parts = name.split(":")
    return len(parts) == 2 and all(part.isdecimal() and len(part) < 19 for part in parts)


class Slot(NamedTuple):
    """A place among a review's claims: the `original` that was there, and what holds now."""

    id: str
    review: Review
    original: Claim
    claim: Claim | None
    labelled: bool = False
