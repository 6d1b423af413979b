"""What a review claims, and its JSON. Offsets count characters of the document's cleaned text."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from cmpwb_store.columns import Column
from cmpwb_store.records import Json, Span

Relation = Literal["beats", "ties", "replaces"]
OVERALL = "overall"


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


class Review(NamedTuple):
    """A stored document without its text.

    Documents with one `identity` are copies of one review, which a report counts once.
    `meta` has its columns as they were typed. A report sets
    `month`, which looks like 2024-03.
    """

    number: int
    source: str
    subject: str | None
    identity: bytes
    meta: Json
    columns: Mapping[str, Column] = {}
    month: str | None = None

    def __hash__(self) -> int:
        return hash(self[:4])

    @property
    def values(self) -> Json:
        """Its columns, with dates as ISO strings and numbers as numbers."""
        return {name: self.value(name) for name in self.meta}

    def value(self, column: str) -> Any:
        """One of `values`, or None."""
        cell = self.meta.get(column)
        return self.columns[column].value(cell) if column in self.columns else cell


class Claim(NamedTuple):
    """`first` beats or ties `second`, or replaces it: the writer moved from second to first.

    `cue` is the words that carry the verdict, and `quote` the sentences around them.

    A corpus's claim also has an `id` and a `review`. It is `labelled` if a label or a correction
    stands for the model, and `rejected` if that says it does not hold. `original` is then what the
    model had said.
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
    id: str = ""
    review: Review = Review(0, "", None, b"", {})
    labelled: bool = False
    rejected: bool = False
    original: "Claim | None" = None

    @property
    def winner(self) -> str:
        return self.first.name

    @property
    def loser(self) -> str:
        return self.second.name

    def other(self, product: str) -> str:
        return self.loser if product == self.winner else self.winner

    @property
    def moved(self) -> bool:
        return self.relation == "replaces"

    @property
    def home(self) -> int:
        """1 if the first side is the product under review, -1 if the second is, and else 0."""
        return self.first.subject - self.second.subject

    @property
    def as_read(self) -> "Claim":
        """As the model made it, with no id, review or correction."""
        return Claim(*(self.original or self).row())

    def row(self) -> tuple[Any, ...]:
        """The fields that the reader fills, which are the ones that are stored."""
        return self[: -len(self._field_defaults)]

    @property
    def quote_span(self) -> Span:
        return Span(self.quote_start, self.quote_start + len(self.quote))

    @property
    def cue_span(self) -> Span | None:
        if self.cue is None or self.cue_start is None:
            return None
        return Span(self.cue_start, self.cue_start + len(self.cue))

    @property
    def anchor(self) -> int:
        """An offset in the sentence that makes the claim."""
        return (self.cue_span or self.second.span or self.first.span or self.quote_span).start

    @property
    def cue_in_quote(self) -> Span | None:
        """Counted from the start of the quote. None if the cue is not all there."""
        cue, (start, end) = self.cue_span, self.quote_span
        inside = cue and start <= cue.start and cue.end <= end
        return Span(cue.start - start, cue.end - start) if cue and inside else None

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
        said = dict(zip(self._fields, self.row(), strict=False))
        said |= {"first": self.first._asdict(), "second": self.second._asdict()}
        if not self.id:
            return said
        return {"id": self.id, "source": self.review.source, **said, "labelled": self.labelled}

    def __str__(self) -> str:
        on = "" if self.aspect == OVERALL else f" on {self.aspect}"
        return f"{self.first.name} {self.relation} {self.second.name}{on}"


class Reading(NamedTuple):
    """What the reader found in one document: other products' names, and claims however unlikely."""

    names: tuple[Party, ...] = ()
    claims: tuple[Claim, ...] = ()

    def row(self) -> tuple[Any, ...]:
        return self.names, [claim.row() for claim in self.claims]


def claim_from(row: list[Any]) -> Claim:
    """The reverse of `Claim.row`, after a trip through JSON."""
    return Claim(row[0], row[1], Party._make(row[2]), Party._make(row[3]), *row[4:])


def reading_from(row: list[Any]) -> Reading:
    return Reading(tuple(map(Party._make, row[0])), tuple(map(claim_from, row[1])))


def is_claim_id(name: str) -> bool:
    """A claim's id looks like `12:3`: its document's number, then its place in the document."""
    parts = name.split(":")
    return len(parts) == 2 and all(part.isdecimal() and len(part) < 19 for part in parts)
