"""Looking up a stored sentence, pair or claim. Importing this loads no model, numba or torch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cmpwb.corrections.claims import find_claim
from cmpwb.corrections.correction import same_side
from cmpwb.language.parser_folder import parser_key
from cmpwb.language.tokens import fit_parse
from cmpwb.models.files import ModelFile, bundled_file
from cmpwb.pipeline.parsing import parse_of
from cmpwb_kernels.tree import Tree
from cmpwb_store.browse import Row
from cmpwb_store.claims import Claim, Party, is_claim_id
from cmpwb_store.database import Store
from cmpwb_store.encoding import mention_json
from cmpwb_store.errors import CmpwbError
from cmpwb_store.parses import load_parses
from cmpwb_store.records import Json, Mention, Pair, Parse, Sentence, Side, Structure
from cmpwb_store.reviews import sentence_at
from cmpwb_store.sentences import get_pair, get_sentence


class Subject(NamedTuple):
    """A sentence, with one of its pairs if it has any. A typed one brings its `parse`.

    Where a `claim` was asked for, the pair is its two sides.
    """

    sentence: Sentence
    pair: Pair | None
    parse: Parse | None = None
    claim: Claim | None = None

    @property
    def id(self) -> str:
        if self.claim:
            return self.claim.id
        return self.sentence.pair_id(self.pair) if self.pair else str(self.sentence.number)


def find_subject(store: Store, wanted: str, model: ModelFile | None = None) -> Subject:
    """By a pair's id, a claim's, or a sentence's number, which gives its first pair."""
    if is_claim_id(wanted):
        return _claim_subject(store, find_claim(store, wanted, model or bundled_file()))
    if ":" in wanted:
        return Subject(*get_pair(store, wanted))
    if not wanted.isdecimal() or len(wanted) > 18:
        raise CmpwbError(f"{wanted!r} is no id. `cmpwb browse --corpus NAME` shows the ids.")
    sentence = get_sentence(store, int(wanted))
    return Subject(sentence, sentence.pairs[0] if sentence.pairs else None)


def row_json(row: Row) -> Json:
    sentence, pair = row.sentence, row.pair
    mentions = sentence.mentions or ()
    return {
        "id": row.id,
        "source": sentence.id,
        "text": sentence.text,
        "mentions": [mention_json(mention) for mention in mentions],
        "pair": pair and {**pair._asdict(), "corrected": row.corrected},
        "prediction": row.prediction and row.prediction._asdict(),
    }


def stored_parse(store: Store, sentence: Sentence, parsers: Sequence[str]) -> Parse | None:
    """The first of these parsers' parses that exists. None is made."""
    for parser in parsers:
        if parse := load_parses(store, [sentence.number], parser_key(parser)).get(sentence.number):
            spans = sentence.spans
            return fit_parse(sentence.text, parse, spans)
    return None


def with_parse(store: Store, subject: Subject, parser: str) -> Parse:
    """The subject's parse, which is made and stored now if need be."""
    return subject.parse or parse_of(store, subject.sentence, parser)


def paper_tree(sentence: Sentence, parse: Parse, pair: Pair, found: Sequence[Structure]) -> Tree:
    """The paper's pair tree, or a line of trees' first. `found` places an implicit mention."""
    from cmpwb.pairs.layout import cases
    from cmpwb.pairs.pair_tree import pair_tree

    if sentence.trees:
        return Tree.parse(sentence.trees[0])
    return pair_tree(cases(sentence, parse, found, [pair])[0]).tree


def _claim_subject(store: Store, claim: Claim) -> Subject:
    """Its pair is only for showing: a label given here goes to the claim."""
    read, pair = claim.as_read, Pair(0, 1)
    if claim.rejected:
        pair = Pair(0, 1, 0)
    elif claim.labelled:
        winner: Side = "a" if same_side(claim.first, read.first) else "b"
        pair = Pair(0, 1, 1, None if claim.relation == "ties" else winner)
    number, _ = sentence_at(store, claim.review.number, read.anchor)
    return Subject(claim_sentence(get_sentence(store, number), read, pair), pair, claim=claim)


def claim_sentence(sentence: Sentence, claim: Claim, pair: Pair) -> Sentence:
    """The sentence with the claim's two sides as its only mentions."""

    def mention(side: Party) -> Mention:
        span = side.shifted(-sentence.start).span
        inside = span is not None and 0 <= span.start < span.end <= len(sentence.text)
        return Mention(span, side.entity) if inside else Mention(None, side.name)

    a, b = mention(claim.first), mention(claim.second)
    if a.span and b.span and a.span.overlaps(b.span):
        b = Mention(None, claim.second.name)
    return replace(sentence, mentions=(a, b), pairs=(pair,))
