"""The document that every component reads and adds to."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from cmpwb.language.cleaning import clean_text
from cmpwb.language.doc_html import doc_html
from cmpwb.language.tokens import is_name
from cmpwb_store.claims import Claim, Party, Reading
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Analysis, Json, Mention, Record, Sentence

if TYPE_CHECKING:
    from cmpwb_kernels import Tree


class _PairFields(NamedTuple):
    a: Party
    b: Party
    compared: bool
    score: float
    probability: float
    winner: Party | None
    aspect: str | None
    opinion: str | None
    sentence: str
    category: str | None = None


class ScoredPair(_PairFields):
    """Two mentions of one sentence. `winner` is `a`, `b`, or None if neither is favoured.

    `category` is the class, from a model that was trained on classes.
    """

    id: str = ""
    # Its document, and the places of its sentence and of itself.
    _origin: "tuple[Doc, int, int] | None" = None

    @property
    def tree(self) -> "Tree":
        """The Skip-node paper's pair tree."""
        return self._trees()[0]

    @property
    def views(self) -> "dict[str, Tree]":
        """The trees that the model scored, by the name of their view."""
        return dict(self._trees()[1])

    def _trees(self) -> "tuple[Tree, dict[str, Tree]]":
        if self._origin is None:
            raise CmpwbError("A copy of a pair has no trees. Take the pair from `doc.pairs`.")
        doc, sentence, place = self._origin
        found: tuple[Tree, dict[str, Tree]] = layer_of(doc, "trees")[sentence][place]
        return found

    def __getstate__(self) -> Json:
        """A pickled pair leaves its document, and so the models, behind."""
        return {"id": self.id}


class FoundStructure(NamedTuple):
    """A comparison's structure. `roles` gives each role's words, and None for one left unsaid.

    `arguments` gives each role's argument type, such as "individual".
    """

    type: str
    predicate: str
    roles: dict[str, str | None]
    negated: bool
    logical_form: str | None
    sentence: str
    start: int
    form: Json | None = None
    arguments: Mapping[str, str | None] = {}


class Doc:
    """A text, the product under review, and the layers found so far. Each is found on first use."""

    def __init__(
        self,
        record: Record,
        *,
        number: int = 0,
        run: Callable[[Sequence["Doc"], str], object] | None = None,
        min_probability: float = 0.0,
    ) -> None:
        """`record` has cleaned text. `number` is its row, if it came from a store."""
        self._record, self._number, self._run = record, number, run
        self._least = min_probability
        self._layers: dict[str, Any] = {}

    @property
    def text(self) -> str:
        """The cleaned text, which every offset counts."""
        return self._record.text

    @property
    def subject(self) -> str | None:
        return self._record.subject

    @property
    def names(self) -> list[Party]:
        """Every mention of another product by name."""
        return list(reading_of(self).names)

    @property
    def claims(self) -> list[Claim]:
        return [claim for claim in reading_of(self).claims if claim.probability >= self._least]

    @property
    def pairs(self) -> list[ScoredPair]:
        found = []
        for number, (sentence, analysis) in enumerate(analysed(self, "pairs")):
            parties = [party(sentence, mention) for mention in sentence.mentions or ()]
            answers = zip(sentence.all_pairs(), analysis.predictions, strict=False)
            for place, (pair, answer) in enumerate(answers):
                # A line of trees has no mentions.
                a, b = (parties[i] if parties else Party(None) for i in pair[:2])
                winner = {"a": a, "b": b, None: None}[answer.winner]
                verdict = (bool(answer.label), answer.score, answer.probability, winner)
                words = answer.aspect, answer.opinion, sentence.text
                found.append(scored := ScoredPair(a, b, *verdict, *words, answer.category))
                scored.id, scored._origin = sentence.pair_id(pair), (self, number, place)
        return found

    @property
    def structures(self) -> list[FoundStructure]:
        return [
            FoundStructure(
                found.type,
                found.predicate.of(sentence.text),
                {
                    role.role: (span := role.phrase or role.head) and span.of(sentence.text)
                    for role in found.roles
                },
                found.negated,
                found.logical_form,
                sentence.text,
                sentence.start + found.predicate.start,
                json.loads(found.form) if found.form else None,
                {role.role: role.argument for role in found.roles},
            )
            for sentence, analysis in analysed(self, "structures")
            for found in analysis.structures
        ]

    def rows(self) -> list[Json]:
        """A flat row for each claim, as `pandas.DataFrame` takes them."""
        return [
            {
                "source": self._record.id,
                "subject": self.subject,
                **claim.json(),
                "first": claim.first.name,
                "second": claim.second.name,
                "first_is_subject": claim.first.subject,
                "second_is_subject": claim.second.subject,
            }
            for claim in self.claims
        ]

    def __repr__(self) -> str:
        return f"Doc({self.text!r}, subject={self.subject!r})"

    def _repr_html_(self) -> str:
        return doc_html(self.text, self.subject, self.claims)


class Component(Protocol):
    """Adds one layer to documents, from the layers that it `needs`.

    It is sent to workers, so it holds settings, and loads its model only when it is called.
    `weights` is the digest of that model, and `settings` is whatever else decides its answers.
    """

    @property
    def layer(self) -> str: ...
    @property
    def needs(self) -> tuple[str, ...]: ...
    @property
    def weights(self) -> str: ...
    @property
    def settings(self) -> object: ...
    def __call__(self, docs: Sequence[Doc]) -> Sequence[Any]:
        """The layer's value for each document."""


# Components reach into a Doc through these, which keeps its own names few.


def cleaned(record: Record) -> Record:
    """A record that brings offsets of its own is left as it is."""
    return record if record.is_instance else replace(record, text=clean_text(record.text))


def record_of(doc: Doc) -> Record:
    return doc._record


def number_of(doc: Doc) -> int:
    return doc._number


def layers_of(doc: Doc) -> dict[str, Any]:
    return doc._layers


def layer_of(doc: Doc, layer: str) -> Any:
    if layer not in doc._layers and doc._run:
        doc._run([doc], layer)
    return doc._layers[layer]


def reading_of(doc: Doc) -> Reading:
    reading: Reading = layer_of(doc, "claims")
    return reading


def by_sentence(doc: Doc, *layers: str) -> Iterator[Any]:
    """Each sentence with its mentions, and its part of each of these layers."""
    # Structures may add mentions, so those are taken last.
    found = [layer_of(doc, layer) for layer in layers]
    return zip(layer_of(doc, "mentions"), *found, strict=True)


def analysed(doc: Doc, layer: str) -> Iterator[tuple[Sentence, Analysis]]:
    """`layer` is `pairs`, or `structures` for analyses with no pairs."""
    for sentence, found in by_sentence(doc, layer):
        yield sentence, found if layer == "pairs" else Analysis(found)


def party(sentence: Sentence, mention: Mention, *, subject: str | None = None) -> Party:
    """A sentence's mention as a side of a claim. `subject` is the subject's listed name."""
    own = bool(sentence.subject) and mention.entity in (sentence.subject, subject or "")
    if mention.span is None:
        return Party(mention.entity, own or bool(sentence.subject and sentence.found))
    words = mention.span.of(sentence.text)
    entity = mention.entity or (words if is_name(words) else None)
    return Party(entity, own, words, *mention.span).shifted(sentence.start)
