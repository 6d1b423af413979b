"""What a model learned: its telling fragments, counted in its training pairs and in a corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from cmpwb.explanations.fragment_words import Spelled, spelled
from cmpwb.explanations.fragments import classifier_of
from cmpwb.language.meanings import known_words
from cmpwb.models.census import Survey, Weighed, effects, foremost, spell, survey, weighed
from cmpwb.models.model import Model
from cmpwb.pairs.classifier import BINARY
from cmpwb.pairs.instances import Column
from cmpwb.pairs.recipe import GIVEN_VIEW
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.pipeline.prediction import fill_predictions, numbers_to_predict
from cmpwb.pipeline.workers import Workers
from cmpwb_kernels import Tree
from cmpwb_kernels.compiling import Array
from cmpwb_kernels.forest import label_hashes
from cmpwb_kernels.tree import write_brackets
from cmpwb_kernels.vocabulary import Vocabulary
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json
from cmpwb_store.sentences import sentence_numbers
from cmpwb_store.sifting import judged_pairs

Order = Literal["training", "corpus", "misleading", "weight"]
MOST_PAIRS = 10_000
# Of each view, this many are spelled out for a class and as many against, by each measure.
_SPELLED = 150
# A share of errors is taken as if there were this many more pairs, so that one error is little.
_DOUBT = 10


class Counts(NamedTuple):
    """A fragment in some pairs: those of its class that hold it, and the others that do.

    `push` and `effect` are as in `census`.
    """

    inside: int
    outside: int
    push: float
    effect: float


class Learned(NamedTuple):
    """One fragment. It speaks for or against the class that it is `about`; None is comparison.

    Of the corpus's pairs that hold it, `misled` were predicted wrongly in its direction. `harm` is
    its push, times how many more those are than the model's rate of such errors would give, times
    their share of its pairs.
    """

    view: str
    text: str
    spelled: Spelled
    about: str | None
    weight: float
    trained: Counts | None
    here: Counts | None
    misled: int
    harm: float

    def merit(self, order: Order) -> float:
        counts = self.trained if order == "training" else self.here
        effect = counts.effect if counts else 0
        return {"weight": abs(self.weight), "misleading": self.harm}.get(order, effect)

    def counts(self, order: Order) -> Counts | None:
        """Those that go with this order."""
        return self.trained if order == "training" else self.here or self.trained

    def json(self, order: Order) -> Json:
        counts, trained = self.counts(order), self.trained
        return {
            "view": self.view,
            "fragment": self.text,
            "words": self.spelled.words,
            "size": self.spelled.size,
            "skips": self.spelled.skips,
            "class": self.about,
            "weight": self.weight,
            "compared": counts and counts.inside,
            "other": counts and counts.outside,
            "contribution": counts and counts.push,
            "effect": counts and counts.effect,
            "misled": self.here and self.misled,
            "training": trained and {"compared": trained.inside, "other": trained.outside},
        }


class Sieve(NamedTuple):
    """Which fragments to list. A `sign` of 1 keeps those that speak for, and -1 those against."""

    view: str | None = None
    size: int | None = None
    skips: bool = False
    sign: int = 0

    def keeps(self, each: Learned) -> bool:
        return (
            self.view in (None, each.view)
            and self.size in (None, each.spelled.size)
            and self.skips <= each.spelled.skips
            and self.sign * each.weight >= 0
        )


class Lessons(NamedTuple):
    """`trained` and `counted` are how many pairs were counted in training and in the corpus.

    Of the corpus's, `labelled` have a label. The rest count as the model predicted them.
    """

    fragments: list[Learned]
    trained: int
    counted: int
    labelled: int

    @property
    def orders(self) -> list[Order]:
        """Those that there are counts for."""
        have = (self.trained, self.counted, self.labelled, True)
        every: tuple[Order, ...] = ("training", "corpus", "misleading", "weight")
        return [order for order, has in zip(every, have, strict=True) if has]

    def ranked(self, order: Order, sieve: Sieve) -> list[Learned]:
        kept = (each for each in self.fragments if sieve.keeps(each) and each.merit(order) > 0)
        return sorted(kept, key=lambda each: -each.merit(order))


class _Sample(NamedTuple):
    """A corpus's predicted pairs, with places among the model's classes."""

    rows: list[list[str]]
    classes: Array
    predicted: Array
    labelled: int


def lessons(store: Store, model: Model, corpus: Corpus | None) -> Lessons:
    """Only the corpus's predicted pairs are counted."""
    classifier = classifier_of(model)
    parts = weighed(classifier.detector)
    if not parts:
        kernels = (part.kernel for part in classifier.detector.parts)
        raise CmpwbError(
            f"The model {model.name!r} has no list of fragments, because "
            f"{next(k.name for k in kernels if not k.explicit)} keeps whole training trees. "
            "Choose a model with a skip-node kernel."
        )
    sample = corpus and _sample(store, corpus, model)
    fragments = [
        each
        for index, part in enumerate(parts)
        for each in _distinct(_of_part(model, index, part, sample))
    ]
    trained = int(model.census.totals.sum()) if model.census else 0
    return Lessons(fragments, trained, *((len(sample.rows), sample.labelled) if sample else (0, 0)))


def counted_lessons(store: Store, model: Model, name: str | None, workers: Workers) -> Lessons:
    """The lessons, after predicting the corpus's labelled pairs, or all if it has none."""
    corpus = get_corpus(store, name) if name else None
    if corpus and weighed(classifier_of(model).detector):
        numbers = sentence_numbers(store, corpus, "labelled")
        numbers = numbers or numbers_to_predict(store, corpus, everything=False)
        fill_predictions(store, numbers[:: len(numbers) // MOST_PAIRS + 1], model.file, workers)
    return lessons(store, model, corpus)


def _sample(store: Store, corpus: Corpus, model: Model) -> _Sample | None:
    classifier, file = classifier_of(model), model.file
    numbers = {name: number for number, name in enumerate(classifier.detector.classes)}
    pairs = judged_pairs(store, corpus, Pipeline(file).keys.pairs, file.maker, MOST_PAIRS)
    predicted = np.array([numbers[p.predicted_category or str(p.predicted)] for p in pairs])
    gold = np.array(
        [numbers.get((p.predicted_category and p.category) or str(p.label), -1) for p in pairs]
    )
    classes, labelled = np.where(gold < 0, predicted, gold), int((gold >= 0).sum())
    return _Sample([p.trees for p in pairs], classes, predicted, labelled) if pairs else None


def _of_part(model: Model, index: int, part: Weighed, sample: _Sample | None) -> Iterator[Learned]:
    classifier, census = classifier_of(model), model.census
    view, names = classifier.views[index], classifier.detector.classes
    named = census.parts[index].named if census else {}
    texts = {place: text for place, (text, _) in named.items()}
    pushes, misled, harms = (np.zeros(len(part.ids)) for _ in range(3))
    here = trained = None
    if sample:
        at = int(view.removeprefix(GIVEN_VIEW)) - 1 if view.startswith(GIVEN_VIEW) else index
        trees = Column([row[at] for row in sample.rows])
        found = survey(part, trees, sample.classes, sample.predicted)
        totals = np.bincount(sample.classes, minlength=len(names))
        here = found.counts, found.pushes, effects(found.pushes, found.counts, part.about, totals)
        pushes, misled = found.pushes.copy(), found.misled
        harms = _harms(part, found, sample, totals)
        measures = (here[2], harms, np.abs(part.weights))
        best = np.concatenate([foremost(each, pushes, _SPELLED) for each in measures])
        texts |= spell(part, trees, found.holders, np.setdiff1d(best, list(texts)))
    elif not census:
        texts = _guessed(part)
    if census:
        # The file has the pushes of the fragments that it spells out. The corpus gives the others'.
        pushes[list(named)] = [push for _, push in named.values()]
        counts = census.parts[index].counts
        trained = counts, pushes, effects(pushes, counts, part.about, census.totals)
    plain = names == BINARY and not classifier.relations
    for place, text in texts.items():
        about, weight = None if plain else names[part.about[place]], float(part.weights[place])
        both = (_counts(trained, place), _counts(here, place))
        wrong = int(misled[place]), float(harms[place])
        yield Learned(view, text, spelled(view, text), about, weight, *both, *wrong)


def _distinct(fragments: Iterable[Learned]) -> Iterator[Learned]:
    """One with the very weight of a smaller one inside it came in the same pairs, and goes."""
    kept: dict[float, list[set[str]]] = defaultdict(list)
    for each in sorted(fragments, key=lambda each: each.spelled.size):
        labels = set(Tree.parse(each.text).labels) - {"*"}
        if not any(smaller < labels for smaller in kept[each.weight]):
            kept[each.weight].append(labels)
            yield each


def _counts(arrays: tuple[Array, Array, Array] | None, place: int) -> Counts | None:
    if arrays is None:
        return None
    counts, pushes, merits = arrays
    inside, outside = counts[:, place].tolist()
    return Counts(inside, outside, float(pushes[place]), float(merits[place]))


def _harms(part: Weighed, found: Survey, sample: _Sample, totals: Array) -> Array:
    wrong = sample.classes != sample.predicted
    taken, missed = (
        np.bincount(side[wrong], minlength=len(totals))[part.about]
        for side in (sample.predicted, sample.classes)
    )
    inside = totals[part.about]
    expected = np.where(
        part.weights > 0,
        found.counts[1] * taken / np.maximum(totals.sum() - inside, 1),
        found.counts[0] * missed / np.maximum(inside, 1),
    )
    share = found.misled / (found.counts.sum(axis=0) + _DOUBT)
    return np.asarray(np.abs(found.pushes) * (found.misled - expected) * share)


def _guessed(part: Weighed) -> dict[int, str]:
    """With nothing to spell them from, the heaviest fragments that are one common word."""
    labels = [form.format(w) for w in known_words() for form in ("{}", "{}^", "<{}", "={}", ">{}")]
    # The id of a fragment of one node is its label's hash.
    places = Vocabulary(part.ids).find(label_hashes(labels))
    hits = np.flatnonzero(places >= 0)
    weights = part.weights[places[hits]]
    best = hits[foremost(np.abs(weights), weights, _SPELLED)].tolist()
    return {int(places[n]): write_brackets([labels[n]], [-1], "[") for n in best}
