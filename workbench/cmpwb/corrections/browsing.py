"""Looking at stored pairs and correcting them. Importing this loads no model, numba or torch."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from cmpwb.corrections.claims import claim_as_pair, find_claim
from cmpwb.corrections.rulings import Slot, same_side
from cmpwb.language.entities import Key, name_key
from cmpwb.language.parser_folder import parser_key
from cmpwb.language.tokens import fit_parse
from cmpwb.models.files import ModelFile, bundled_file
from cmpwb.pipeline.parsing import parse_of
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_kernels.contribution import Contribution
from cmpwb_kernels.tree import Tree, write_brackets
from cmpwb_store.browse import Row
from cmpwb_store.claims import is_claim_id
from cmpwb_store.corrections import correct_claim, correct_pair
from cmpwb_store.database import Store
from cmpwb_store.encoding import mention_json
from cmpwb_store.errors import CmpwbError
from cmpwb_store.parses import load_parses
from cmpwb_store.predictions import load_analyses, pairs_with_opinion
from cmpwb_store.records import Corpus, Json, Pair, Parse, Sentence, Side, Span, Structure
from cmpwb_store.sentences import get_pair, get_sentence

if TYPE_CHECKING:
    from cmpwb.models.model import Model
    from cmpwb.structures.inspection import Inspection

# `a` and `b` name the winner, and `tie` is a comparison with none.
Answer = Literal["accept", "reject", "a", "b", "tie"]


class Subject(NamedTuple):
    """A sentence, with one of its pairs if it has any. A typed one brings its `parse`.

    Where a `claim` was asked for, the pair is its two sides.
    """

    sentence: Sentence
    pair: Pair | None
    parse: Parse | None = None
    claim: Slot | None = None

    @property
    def id(self) -> str:
        if self.claim:
            return self.claim.id
        return self.sentence.pair_id(self.pair) if self.pair else str(self.sentence.number)


def find_subject(store: Store, wanted: str, model: ModelFile | None = None) -> Subject:
    """By a pair's id, a claim's, or a sentence's number, which gives its first pair."""
    if is_claim_id(wanted):
        claim = find_claim(store, wanted, model or bundled_file())
        return Subject(*claim_as_pair(store, claim), claim=claim)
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


def pairs_with_fragment(
    store: Store, corpus: Corpus, model: "Model", fragment: str, view: str | None
) -> tuple[str, ...]:
    """The predicted pairs that have a fragment, written as `explain` does, in one view or any."""
    from cmpwb.explanations.fragments import READER_TERM, classifier_of, pairs_containing

    classifier = classifier_of(model)
    if classifier.term and (term := READER_TERM.fullmatch(fragment)):
        return pairs_with_opinion(store, corpus, Pipeline(model.file).keys.pairs, term["cue"])
    if view and view not in classifier.views:
        views = ", ".join(dict.fromkeys(classifier.views))
        raise CmpwbError(f"The model {model.name!r} has no view {view!r}. It has: {views}.")
    tree = Tree.parse(fragment)
    # A fragment, read as a tree, has itself among its fragments, and that gives its id.
    written = write_brackets([None if x == "*" else x for x in tree.labels], tree.parents, "[")
    found: dict[str, None] = {}
    for part, name in enumerate(classifier.views):
        kernel = classifier.detector.parts[part].kernel
        for own in kernel.fragments(tree) if view in (None, name) else ():
            if own.text in (written, fragment):
                wanted = Contribution(part, own.text, 0, (), (), own.id)
                for batch in pairs_containing(store, corpus, model, wanted):
                    found |= dict.fromkeys(batch)
    return tuple(found)


def winner_answer(store: Store, pair_id: str, winner: str, model: ModelFile) -> Answer:
    """What `a`, `b`, `none` or one of the two products' names comes to."""
    sentence, pair, *_ = find_subject(store, pair_id, model)
    answers: dict[Key, Answer] = {("a",): "a", ("b",): "b", ("none",): "tie"}
    names = []
    if pair and sentence.mentions:
        sides: tuple[tuple[Answer, int], ...] = (("a", pair.a), ("b", pair.b))
        for side, position in sides:
            mention = sentence.mentions[position]
            names.append(f"{side} is {mention.name(sentence.text)}")
            for name in (mention.entity, mention.span and mention.span.of(sentence.text)):
                answers.setdefault(name_key(name or side), side)
    if name_key(winner) not in answers:
        raise CmpwbError(f"The winner must be a, b, none or a name. {'; '.join(names)}")
    return answers[name_key(winner)]


def label_pair(
    store: Store, pair_id: str, answer: Answer, model: ModelFile, *, blind: bool = False
) -> Subject:
    """Record the user's answer. `accept` keeps the winner that the label or the model names.

    With `blind`, it keeps only a winner that the user named.
    """
    if is_claim_id(pair_id):
        slot = find_claim(store, pair_id, model)
        said = slot.claim or slot.original
        forward = said if same_side(said.first, slot.original.first) else said.reversed()
        won = forward if said.relation == "replaces" else forward._replace(relation="beats")
        tie = forward._replace(relation="ties")
        now = {"accept": said, "reject": None, "a": won, "b": won.reversed(), "tie": tie}[answer]
        correct_claim(store, slot.review.number, slot.id, slot.original, now)
        return find_subject(store, pair_id, model)
    sentence, pair = get_pair(store, pair_id, "own" if blind else "both")
    winner: Side | None = answer if answer in ("a", "b") else None
    if answer == "accept" and blind:
        winner = pair.winner
    elif answer == "accept":
        analysis = load_analyses(store, [sentence.number], Pipeline(model).keys).get(
            sentence.number
        )
        predicted = dict(
            zip(sentence.pairs, analysis.predictions if analysis else (), strict=False)
        )
        winner = pair.winner or (predicted[pair].winner if pair in predicted else None)
    correct_pair(store, sentence, pair, label=int(answer != "reject"), winner=winner)
    return find_subject(store, pair_id)


def structures_of(sentence: Sentence, parse: Parse, model: "Model") -> tuple[Structure, ...]:
    """Those that the user or the file gave, or else the model's."""
    if sentence.trees:
        raise CmpwbError("A line of trees has no words, so it has no structures.")
    if sentence.structures is not None:
        beneath = model.find_structures(sentence, parse) if sentence.partial else ()
        return overlaid(apart_from(beneath, sentence.not_predicates), sentence.structures)
    return model.find_structures(sentence, parse)


def inspect_structures(
    sentence: Sentence, parse: Parse, model: "Model"
) -> list[tuple[Structure, "Inspection"]]:
    """Each structure, with how the model reads its predicate."""
    structures = structures_of(sentence, parse, model)
    if model.structures is None:
        raise CmpwbError(f"The model {model.name!r} reads trees, not text. Choose another.")
    return [(s, model.structures.inspect(sentence.text, parse, s.predicate)) for s in structures]


def apart_from(structures: Sequence[Structure], words: Sequence[Span]) -> list[Structure]:
    return [s for s in structures if not any(map(s.predicate.overlaps, words))]


def overlaid(beneath: Sequence[Structure], above: Sequence[Structure]) -> tuple[Structure, ...]:
    kept = apart_from(beneath, [structure.predicate for structure in above])
    return tuple(sorted((*kept, *above), key=lambda structure: structure.predicate))
