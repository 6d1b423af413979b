"""The types that flow through cmpwb. Offsets count characters of the text, end excluded."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Literal, NamedTuple

from cmpwb_store.columns import Column

Json = dict[str, Any]
Side = Literal["a", "b"]
OTHER_SIDE: dict[Side | None, Side | None] = {"a": "b", "b": "a", None: None}


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Word(NamedTuple):
    """One node of a Universal Dependencies parse. `head` indexes the parse; the root's is -1."""

    start: int
    end: int
    text: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    relation: str

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


Parse = tuple[Word, ...]


class Mention(NamedTuple):
    """A product in a sentence. One that is meant but not named has no span."""

    span: Span | None
    entity: str | None = None

    def name(self, text: str) -> str:
        return self.entity or (self.span.of(text) if self.span else "?")


class Pair(NamedTuple):
    """Two mentions, by position, with what is known of them. `label` None means unlabelled.

    `category` is its class: any relation that holds from `a` to `b`.
    """

    a: int
    b: int
    label: int | None = None
    winner: Side | None = None
    aspect: str | None = None
    opinion: str | None = None
    category: str | None = None


class Bound(NamedTuple):
    span: Span
    argument: str


class Role(NamedTuple):
    """An argument of a predicate. `head` is its head word, and None for an implicit figure."""

    role: str
    head: Span | None
    argument: str | None = None
    phrase: Span | None = None
    conjuncts: tuple[Span, ...] = ()
    bound: Bound | None = None


class Structure(NamedTuple):
    """`form` is the logical form as JSON text. docs/labelling.md defines the fields after it."""

    predicate: Span
    type: str
    roles: tuple[Role, ...] = ()
    negated: bool = False
    logical_form: str | None = None
    form: str | None = None
    scale: str | None = None
    direction: int | None = None
    counterpart: Span | None = None
    about: tuple[Span, ...] = ()

    def role(self, name: str) -> Role | None:
        return next((role for role in self.roles if role.role == name), None)


class Prediction(NamedTuple):
    """A model's answer for one pair. `category` is the class, from a model that learned classes."""

    score: float
    probability: float
    label: int
    winner: Side | None = None
    aspect: str | None = None
    opinion: str | None = None
    category: str | None = None


class Analysis(NamedTuple):
    """A model's answers for one sentence. `predictions` and `trees` follow its `all_pairs()`."""

    structures: tuple[Structure, ...]
    predictions: tuple[Prediction, ...] = ()
    trees: tuple[tuple[str, ...], ...] = ()


class LabelledClaim(NamedTuple):
    """A side is `THIS`, a name, or `?` and the words for an unnamed product."""

    one: str
    sign: str
    other: str
    cue: str
    aspect: str


class Labels(NamedTuple):
    """Everything that a review claims, in the review's own words. A move is (from, to)."""

    others: tuple[str, ...] = ()
    claims: tuple[LabelledClaim, ...] = ()
    moves: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """What a reader yields. None means that the input did not say, which is not "there are none".

    `subject` is the product under review. A line of a peer's file has `trees` and a `category`.
    `partial` structures leave other words unknown, except for the `not_predicates`.
    A record with `labels` and no text labels the stored review that has its id.
    `id_given` says that the file supplied the id, which is otherwise the record's number.
    With a `title`, the text is the title, a blank line, and the review's body. A review
    with no body is its title alone.
    `layout` is what only `export` needs to write another tool's file back, such as the names of
    KeLP's trees. It is no part of the record's identity.
    """

    id: str
    text: str
    tokens: tuple[str, ...] | None = None
    mentions: tuple[Mention, ...] | None = None
    pairs: tuple[Pair, ...] = ()
    structures: tuple[Structure, ...] | None = None
    partial: bool = False
    not_predicates: tuple[Span, ...] = ()
    meta: Json = field(default_factory=dict)
    subject: str | None = None
    parse: Parse | None = None
    trees: tuple[str, ...] = ()
    category: str | None = None
    labels: Labels | None = None
    id_given: bool = False
    title: str | None = None
    layout: Json = field(default_factory=dict)

    @property
    def spans(self) -> tuple[Span, ...]:
        """Where its mentions are, the implicit ones aside."""
        return tuple(mention.span for mention in self.mentions or () if mention.span)

    @property
    def is_instance(self) -> bool:
        """An instance is kept whole, as one tree. Anything else is split into sentences."""
        given = (self.tokens, self.mentions, self.structures, self.parse)
        return bool(self.trees) or any(part is not None for part in given)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sentence(Record):
    """An instance, or one sentence of a document, with its mentions found.

    `number` is its row in the store, or 0. `document` and `start` point back to a document.
    `found` says that cmpwb found the mentions, so a new entity list may replace them.
    """

    number: int = 0
    document: str | None = None
    start: int = 0
    found: bool = False

    def all_pairs(self) -> list[Pair]:
        """Every two mentions make a pair. A line of trees counts as one pair."""
        if self.trees:
            return list(self.pairs)
        listed = {pair[:2]: pair for pair in self.pairs}
        positions = combinations(range(len(self.mentions or ())), 2)
        return [listed.get((a, b)) or Pair(a, b) for a, b in positions]

    def pair_key(self, pair: Pair) -> str:
        """Name a pair by its offsets, which outlive a change of parser or entity list."""
        if not self.mentions:
            return "tree"
        spans = [(position, self.mentions[position].span) for position in pair[:2]]
        return ":".join(f"{s.start}-{s.end}" if s else f"implicit{i}" for i, s in spans)

    def pair_id(self, pair: Pair) -> str:
        """A sentence that is not stored has no number, and goes by its record's id."""
        return f"{self.number or '@' + self.id}:{self.pair_key(pair)}"


def key_spans(key: str) -> list[Span | None]:
    """Where the two mentions of a `pair_key` are."""
    sides = (side.partition("-") for side in key.split(":"))
    return [Span(int(start), int(end)) if end else None for start, _, end in sides]


class Corpus(NamedTuple):
    """`entities` maps each product's name to its aliases, and is None with no list.

    `columns` says what each column of the reviews' `meta` holds. `date_column` and `brand_column`
    are the ones that the user named, or else ones that are plainly so named.
    """

    number: int
    name: str
    parser: str
    entities: dict[str, list[str]] | None
    date_column: str | None = None
    brand_column: str | None = None
    columns: Mapping[str, Column] = {}
