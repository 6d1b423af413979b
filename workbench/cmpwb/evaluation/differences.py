"""Two models on one corpus: the pairs on which they differ, and which of them is right."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cmpwb.evaluation.experiments.significance import MEASURES, Cases, scored_cases
from cmpwb.evaluation.traits import common_traits, pair_traits
from cmpwb.explanations.wording import bracketed
from cmpwb.models.files import ModelFile
from cmpwb.pipeline.prediction import fill_predictions, numbers_to_predict, stored_predictions
from cmpwb.pipeline.workers import Workers
from cmpwb_store.corpora import holds_trees
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json, Pair, Prediction, Sentence, Structure
from cmpwb_store.sentences import sentence_numbers

Models = tuple[ModelFile, ModelFile]
_ANSWERS = ("not compared", "compared")


class Scored(NamedTuple):
    """A pair with both models' predictions, and the first model's structures."""

    sentence: Sentence
    pair: Pair
    predictions: tuple[Prediction, Prediction]
    structures: tuple[Structure, ...]

    @property
    def id(self) -> str:
        return self.sentence.pair_id(self.pair)

    @property
    def answers(self) -> tuple[str, str]:
        first, second = (each.category or self._word(each.label) for each in self.predictions)
        return first, second

    @property
    def gold(self) -> str | None:
        if self.predictions[0].category:
            return self.pair.category or self.sentence.category
        return None if self.pair.label is None else self._word(self.pair.label)

    def _word(self, label: int) -> str:
        return (("-1", "+1") if self.sentence.trees else _ANSWERS)[label]


class Group(NamedTuple):
    """The differences in which the models give these `answers`, or those of them with a `trait`.

    `members` are places among the differences. `usual` is the trait's share where they agree.
    """

    answers: tuple[str, str]
    members: list[int]
    trait: str | None = None
    usual: float | None = None


class Differences(NamedTuple):
    """Of the pairs that both have `scored`. The widest gaps in probability come first."""

    scored: int
    pairs: list[Scored]
    groups: list[Group]


class Judgement(NamedTuple):
    """By the labelled pairs. `gold` has the labels of the differences, by id.

    Each p is how often chance alone would set the two figures as far apart.
    """

    labelled: int
    gold: dict[str, str]
    right: tuple[int, int]
    right_p: float
    f1: tuple[float, float]
    f1_p: float


def check_comparable(models: Models) -> None:
    cards = [model.for_sentences.card for model in models]
    for model, card in zip(models, cards, strict=True):
        if card["task"] != "pairs":
            raise CmpwbError(f"The model {model.name!r} finds structures, not pairs. Name another.")
    first, second = models
    if first.name == second.name:
        raise CmpwbError(f"Both models are {first.name!r}. Name another to set against it.")
    kinds = [
        "classes" if card.get("relations") else "comparisons" if model.reads_text else "trees"
        for model, card in zip(models, cards, strict=True)
    ]
    if kinds[0] != kinds[1]:
        raise CmpwbError(
            f"The model {first.name!r} learned {kinds[0]}, and {second.name!r} learned {kinds[1]}, "
            "so their answers cannot be set side by side."
        )


def predict_both(store: Store, corpus: Corpus, models: Models, workers: Workers) -> None:
    """The second's structures may add mentions, so the first goes again for their pairs."""
    check_comparable(models)
    numbers = numbers_to_predict(store, corpus, everything=False)
    for model in (*models, models[0]):
        fill_predictions(store, numbers, model, workers)


def _scored(store: Store, numbers: Sequence[int], models: Models) -> Iterator[Scored]:
    ours, theirs = (stored_predictions(store, numbers, model) for model in models)
    for (sentence, one), (_, other) in zip(ours, theirs, strict=True):
        pairs = sentence.all_pairs()
        if one and other and len(one.predictions) == len(other.predictions) == len(pairs):
            for pair, first, second in zip(pairs, one.predictions, other.predictions, strict=True):
                yield Scored(sentence, pair, (first, second), one.structures)


def find_differences(store: Store, corpus: Corpus, models: Models) -> Differences:
    """From the stored predictions."""
    check_comparable(models)
    pairs, usual, agreed = [], Counter[str](), 0
    for each in _scored(store, sentence_numbers(store, corpus, "paired"), models):
        if len(set(each.answers)) > 1:
            pairs.append(each)
        else:
            usual.update(pair_traits(each.sentence, each.pair, each.structures))
            agreed += 1
    pairs.sort(key=_gap, reverse=True)
    kinds = defaultdict(list)
    for place, each in enumerate(pairs):
        kinds[each.answers].append(place)
    groups = []
    for answers, members in sorted(kinds.items(), key=lambda item: -len(item[1])):
        groups.append(Group(answers, members))
        own = (pairs[place] for place in members)
        traits = [(x.sentence.number, pair_traits(x.sentence, x.pair, x.structures)) for x in own]
        groups += [
            Group(answers, [members[n] for n in holders], trait, usual[trait] / agreed)
            for trait, holders in common_traits(traits, usual, agreed)
        ]
    return Differences(agreed + len(pairs), pairs, groups)


def _gap(each: Scored) -> float:
    """A class's probability is that of the class that was chosen."""
    first, second = each.predictions
    if first.label == second.label:
        return first.probability + second.probability
    return abs(first.probability - second.probability)


def judge(store: Store, corpus: Corpus, models: Models) -> Judgement | None:
    """None if no pair that both have scored is labelled."""
    numbers = sentence_numbers(store, corpus, "all" if holds_trees(store, corpus) else "labelled")
    rows = []
    gold: dict[str, str] = {}
    for each in _scored(store, numbers, models):
        if each.gold:
            rows.append((each.sentence.number, each.gold, *each.answers))
            gold |= {each.id: each.gold} if len(set(each.answers)) > 1 else {}
    if not rows:
        return None
    sentences, *columns = zip(*rows, strict=True)
    named = sorted({answer for column in columns for answer in column})
    binary = next((both for both in (_ANSWERS, ("-1", "+1")) if set(named) <= set(both)), None)
    places = {answer: place for place, answer in enumerate(binary or named)}
    truth, first, second = (np.array([places[x] for x in column]) for column in columns)
    splits, groups = np.zeros_like(truth), np.array(sentences)
    cases = scored_cases(("0", "1") if binary else named, truth, splits, groups)
    # Recall, with each class weighted by its size, is accuracy.
    every = Cases(truth, splits, groups, range(len(places)), weighted=True)
    f1, recall, differing = MEASURES.index("f1"), MEASURES.index("recall"), first != second
    return Judgement(
        len(rows),
        gold,
        (int((first == truth)[differing].sum()), int((second == truth)[differing].sum())),
        float(every.p_values(first, second)[recall]),
        (float(cases.figures(first)[0, f1]), float(cases.figures(second)[0, f1])),
        float(cases.p_values(first, second)[f1]),
    )


def differences_json(found: Differences, judged: Judgement | None) -> Json:
    """Each list of two is the model's, and then that of the one set against it."""
    return {
        "scored": found.scored,
        "count": len(found.pairs),
        "significance": judged
        and {
            "labelled": judged.labelled,
            "differing": len(judged.gold),
            "right": list(judged.right),
            "right_p": judged.right_p,
            "f1": list(judged.f1),
            "f1_p": judged.f1_p,
        },
        "groups": [
            {
                "answers": list(group.answers),
                "trait": group.trait,
                "usual": group.usual,
                "ids": [found.pairs[place].id for place in group.members],
            }
            for group in found.groups
        ],
        "pairs": [
            {
                "id": each.id,
                "text": each.sentence.text,
                "marked": bracketed(each.sentence, each.pair),
                "label": judged and judged.gold.get(each.id),
                "answers": list(each.answers),
                "scores": [prediction.score for prediction in each.predictions],
            }
            for each in found.pairs
        ],
    }
