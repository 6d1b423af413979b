"""How far two labellings of the same texts agree, and where they do not.

Texts are matched by their characters, and words by overlap. An item counts only if both
labellings speak of it. Its two answers are categories, of which `NONE` says that there is nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from cmpwb.corrections.labelled_reviews import labelled_reviews, same_label
from cmpwb.evaluation.metrics import counted_scores, kappa
from cmpwb.reader.scoring import THIS
from cmpwb_store.database import Store
from cmpwb_store.records import (
    Corpus,
    Json,
    Labels,
    Mention,
    Pair,
    Record,
    Sentence,
    Span,
    Structure,
)
from cmpwb_store.sentences import BATCH, Whose, load_sentences, sentence_numbers

NONE = "none"
_WINS = {"a": "a wins", "b": "b wins", None: NONE}
LEVELS = ("pairs", "winners", "classes", "predicates", "roles", "claims", "moves")


class Labelling(NamedTuple):
    store: Store
    corpus: Corpus
    whose: Whose = "both"


class Item(NamedTuple):
    """One question about a text, with both answers. `id` is the first labelling's."""

    level: str
    id: str
    text: str
    about: str
    first: str
    second: str


def agreement(first: Labelling, second: Labelling) -> Json:
    """Each level that both have labelled, and every item that they answer differently."""
    items = sorted(_items(first, second), key=lambda item: LEVELS.index(item.level))
    levels = {name: [(i.first, i.second) for i in items if i.level == name] for name in LEVELS}
    return {
        "levels": {name: figures(answers) for name, answers in levels.items() if answers},
        "disagreements": [item._asdict() for item in items if item.first != item.second],
    }


def figures(answers: Sequence[tuple[str, str]]) -> Json:
    """Cohen's kappa, and the F1 of either side against the other. None where it is undefined."""
    first, second = zip(*answers, strict=True)
    found, gold = (len(side) - side.count(NONE) for side in (first, second))
    right = sum(a == b != NONE for a, b in answers)
    return {
        "items": len(answers),
        "agreed": sum(a == b for a, b in answers),
        "kappa": kappa(first, second),
        "f1": counted_scores(right=right, found=found, gold=gold)["f1"] if found + gold else None,
    }


def _items(first: Labelling, second: Labelling) -> Iterator[Item]:
    theirs = _sentences(second)
    for text, ours in _sentences(first).items():
        if text in theirs:
            yield from _pairs(ours, theirs[text])
            one, other = (
                [s for s in side if s.structures is not None] for side in (ours, theirs[text])
            )
            if one and other:
                yield from _structures(one[0], other[0])
    reviews = {review.text: review for review in labelled_reviews(*second)}
    for review in labelled_reviews(*first):
        if twin := reviews.pop(review.text, None):
            yield from _claims(review, twin)


def _sentences(labelling: Labelling) -> dict[str, list[Sentence]]:
    store, corpus, whose = labelling
    numbers = sorted(
        {
            *sentence_numbers(store, corpus, "labelled"),
            *sentence_numbers(store, corpus, "structured"),
        }
    )
    found = defaultdict(list)
    for start in range(0, len(numbers), BATCH):
        for sentence in load_sentences(store, numbers[start : start + BATCH], whose):
            found[sentence.text].append(sentence)
    return found


def _same_mention(one: Mention, other: Mention) -> bool:
    if one.span and other.span:
        return one.span.overlaps(other.span)
    return (
        one.span == other.span and (one.entity or "").casefold() == (other.entity or "").casefold()
    )


def _labelled_pairs(sentences: Iterable[Sentence]) -> list[tuple[Sentence, Pair, Mention, Mention]]:
    return [
        (sentence, pair, sentence.mentions[pair.a], sentence.mentions[pair.b])
        for sentence in sentences
        for pair in sentence.pairs
        if sentence.mentions and (pair.label is not None or pair.category)
    ]


def _pairs(ours: Sequence[Sentence], theirs: Sequence[Sentence]) -> Iterator[Item]:
    """A text may be in a corpus several times, with other mentions. A pair is matched once."""
    left = _labelled_pairs(theirs)
    for sentence, pair, a, b in _labelled_pairs(ours):
        for place, (_, twin, c, d) in enumerate(left):
            forward = _same_mention(a, c) and _same_mention(b, d)
            if forward or (_same_mention(a, d) and _same_mention(b, c)):
                del left[place]
                about = f"a: {a.name(sentence.text)}, b: {b.name(sentence.text)}"
                for level, one, other in _pair_answers(pair, twin, forward):
                    yield Item(level, sentence.pair_id(pair), sentence.text, about, one, other)
                break


def _pair_answers(pair: Pair, twin: Pair, forward: bool) -> Iterator[tuple[str, str, str]]:
    if pair.label is not None and twin.label is not None:
        yield "pairs", "compared" if pair.label else NONE, "compared" if twin.label else NONE
    if pair.label and twin.label:
        winner = twin.winner if forward else {"a": "b", "b": "a", None: None}[twin.winner]
        yield "winners", _WINS[pair.winner], _WINS[winner]
    if pair.category and twin.category:
        yield "classes", pair.category, twin.category if forward else f"{twin.category}, b to a"


def _aligned(
    ours: Iterable[tuple[Span | None, str]], theirs: Iterable[tuple[Span | None, str]]
) -> Iterator[tuple[Span | None, str, str]]:
    """Every word that either side marks, with what each says of it."""
    left = list(theirs)
    for span, said in ours:
        twin = next(
            (t for t in left if (t[0].overlaps(span) if t[0] and span else t[0] == span)), None
        )
        if twin:
            left.remove(twin)
        yield span, said, twin[1] if twin else NONE
    yield from ((span, NONE, said) for span, said in left)


def _structures(one: Sentence, other: Sentence) -> Iterator[Item]:
    text, name = one.text, str(one.number)

    def marked(sentence: Sentence) -> list[tuple[Span, str]]:
        denied = [(span, NONE) for span in sentence.not_predicates]
        return [(s.predicate, s.type) for s in sentence.structures or ()] + denied

    def speaks(sentence: Sentence, word: Span) -> bool:
        return not sentence.partial or any(word.overlaps(span) for span, _ in marked(sentence))

    for span, ours, theirs in _aligned(marked(one), marked(other)):
        if span and speaks(one, span) and speaks(other, span):
            yield Item("predicates", name, text, f'"{span.of(text)}"', ours, theirs)
    for structure in one.structures or ():
        for twin in other.structures or ():
            if structure.predicate.overlaps(twin.predicate):
                for span, ours, theirs in _aligned(_roles(structure), _roles(twin)):
                    word = f'"{span.of(text)}"' if span else "the unsaid"
                    about = f'{word} of "{structure.predicate.of(text)}"'
                    yield Item("roles", name, text, about, ours, theirs)


def _roles(structure: Structure) -> list[tuple[Span | None, str]]:
    return [(role.head, role.role) for role in structure.roles]


def _claims(review: Record, twin: Record) -> Iterator[Item]:
    """The subject with each product that either names, and any other two with a claim or move."""
    both = review.labels or Labels(), twin.labels or Labels()
    sides = [THIS]

    def side(label: str) -> int:
        exact = (i for i, known in enumerate(sides) if known.casefold() == label.casefold())
        alike = (i for i, known in enumerate(sides) if same_label(known, label))
        if (place := next(exact, next(alike, len(sides)))) == len(sides):
            sides.append(label)
        return place

    said = [_said(labels, side) for labels in both]
    for one, other in combinations(range(len(sides)), 2):
        for level in ("claims", "moves"):
            ours, theirs = (", ".join(sorted(s.get((level, one, other), [NONE]))) for s in said)
            if one == 0 or (ours, theirs) != (NONE, NONE):
                about = f"a: {sides[one]}, b: {sides[other]}"
                yield Item(level, review.id, review.text, about, ours, theirs)


def _said(labels: Labels, side: Callable[[str], int]) -> dict[tuple[str, int, int], set[str]]:
    """For each level and two sides in order, what is said of them, whatever the aspect."""
    found = defaultdict(set)
    for name in labels.others:
        side(name)
    for claim in labels.claims:
        a, b = side(claim.one), side(claim.other)
        verdict = "tie" if claim.sign == "=" else "a wins" if a < b else "b wins"
        found["claims", min(a, b), max(a, b)].add(verdict)
    for source, target in labels.moves:
        a, b = side(source), side(target)
        found["moves", min(a, b), max(a, b)].add("a to b" if a < b else "b to a")
    return found
