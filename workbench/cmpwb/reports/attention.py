"""How many of a product's reviews mention each topic, and the stars that they give.

This needs no comparison. A review mentions a topic if it has one of the topic's words.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from cmpwb.catalogue.topics import word_forms
from cmpwb.reports.periods import Period, period_number
from cmpwb.reports.wins import month_of
from cmpwb_store.catalogue import documents_with, sentence_texts
from cmpwb_store.claims import Review
from cmpwb_store.columns import column_key
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus, Json
from cmpwb_store.signs import STARS

_EXAMPLES = 5
# A column of this name may hold a post's votes. It is stars if all its values are in this range.
_MAY_BE_VOTES, _STARS_RANGE = "score", (1, 10)


class Stars(NamedTuple):
    """Some reviews: how many, how many give stars, and the sum of those and of their squares."""

    reviews: int = 0
    rated: int = 0
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, given: Mapping[float | None, int]) -> "Stars":
        rated = [(stars, count) for stars, count in given.items() if stars is not None]
        return cls(
            sum(given.values()),
            sum(count for _, count in rated),
            sum(stars * count for stars, count in rated),
            sum(stars * stars * count for stars, count in rated),
        )

    @property
    def mean(self) -> float | None:
        return self.total / self.rated if self.rated else None

    def without(self, part: "Stars") -> "Stars":
        return Stars._make(whole - some for whole, some in zip(self, part, strict=True))


class Attention(NamedTuple):
    """Of `everyone`, some product's reviews, those `mentioning` a topic."""

    mentioning: Stars
    everyone: Stars

    @property
    def mentions(self) -> int:
        return self.mentioning.reviews

    @property
    def reviews(self) -> int:
        return self.everyone.reviews

    @property
    def share(self) -> float:
        return self.mentions / self.reviews if self.reviews else 0.0

    @property
    def stars(self) -> float | None:
        """The mean of the reviews that mention it."""
        return self.mentioning.mean

    @property
    def other_stars(self) -> float | None:
        """The mean of the reviews that do not."""
        return self.everyone.without(self.mentioning).mean

    @property
    def drag(self) -> float:
        """How much higher the product's mean stars are without the reviews that mention it."""
        whole, rest = self.everyone.mean, self.other_stars
        return 0.0 if whole is None or rest is None else rest - whole

    def json(self) -> Json:
        means = {"stars": self.stars, "other_stars": self.other_stars}
        rounded = {name: mean and round(mean, 2) for name, mean in means.items()}
        counts = {"reviews": self.reviews, "mentions": self.mentions}
        return {**counts, "share": round(self.share, 3), **rounded}


class Example(NamedTuple):
    """A sentence that mentions a topic, with its review's id and stars."""

    quote: str
    source: str
    stars: float | None


class _Sort(NamedTuple):
    """Reviews that are alike in all that is counted here."""

    month: str | None
    stars: float | None
    topics: tuple[str, ...]


class Coverage:
    """What the reviews of each product mention. Reviews of no product are under None."""

    def __init__(
        self,
        words: Mapping[str, Sequence[str]] | None = None,
        sorts: Mapping[str | None, Counter[_Sort]] | None = None,
        examples: Mapping[tuple[str | None, str], list[Example]] | None = None,
    ) -> None:
        self.words, self._sorts, self._examples = words or {}, sorts or {}, examples or {}
        self.reviews = {name: sorts.total() for name, sorts in self._sorts.items()}
        self.months = {sort.month for sorts in self._sorts.values() for sort in sorts if sort.month}
        self._whole = self._counted(None, None)

    def attention(
        self, product: str | None, during: tuple[Period, int] | None = None
    ) -> dict[str, Attention]:
        """By topic, in all the reviews if `product` is None. `during` has a period's number.

        The topic with the greatest drag is first, or without stars the most mentioned.
        """
        if product is None and not during:
            return self._whole
        return self._counted(product, during)

    def stars(self, product: str | None, during: tuple[Period, int] | None = None) -> Stars:
        """Of the product's reviews, whatever they mention."""
        return Stars.of(self._given(product, during)[None])

    def elsewhere(self, product: str) -> dict[str, Attention]:
        """By topic, in every review but the product's."""
        own = self.attention(product)
        return {
            topic: Attention(*map(Stars.without, whole, own[topic]))
            for topic, whole in self._whole.items()
        }

    def examples(self, product: str | None, topic: str) -> list[Example]:
        """A few, from the reviews with the fewest stars."""
        products = self._sorts if product is None else [product]
        found = [each for name in products for each in self._examples.get((name, topic), ())]
        return sorted(found, key=lambda each: _lowest(each.stars))[:_EXAMPLES]

    def _counted(
        self, product: str | None, during: tuple[Period, int] | None
    ) -> dict[str, Attention]:
        given = self._given(product, during)
        everyone = Stars.of(given[None])
        found = [(topic, Attention(Stars.of(given[topic]), everyone)) for topic in self.words]
        return dict(sorted(found, key=lambda item: (-item[1].drag, -item[1].mentions)))

    def _given(
        self, product: str | None, during: tuple[Period, int] | None
    ) -> dict[str | None, Counter[float | None]]:
        """How many reviews give each number of stars: by topic, and under None in all."""
        given: dict[str | None, Counter[float | None]] = defaultdict(Counter)
        for name in self._sorts if product is None else [product]:
            for (month, stars, topics), count in self._sorts.get(name, Counter()).items():
                if not during or (month and period_number(month, during[0]) == during[1]):
                    for topic in (None, *topics):
                        given[topic][stars] += count
        return given


def _lowest(stars: float | None) -> float:
    return math.inf if stars is None else stars


def cover(
    store: Store,
    corpus: Corpus,
    reviews: Iterable[Review],
    words: Mapping[str, Sequence[str]],
    product: Callable[[str], str | None],
    date_column: str | None,
) -> Coverage:
    """`words` are each topic's, and `product` gives the name that a subject has in the report."""

    def having(typed: Sequence[str]) -> dict[int, int]:
        return documents_with(store, corpus, [form for w in typed for form in word_forms(w)])

    # A topic's first word is its commonest, and makes the plainest examples.
    plain = {topic: having(typed[:1]) for topic, typed in words.items()}
    found = {t: (having(typed[1:]) if typed[1:] else {}) | plain[t] for t, typed in words.items()}
    column, product = _stars_column(corpus), cache(product)
    sorts: dict[str | None, Counter[_Sort]] = defaultdict(Counter)
    worst: dict[tuple[str | None, str], list[tuple[bool, float, int, str]]] = defaultdict(list)
    for review in reviews:
        name = product(review.subject) if review.subject else None
        stars = _finite(review.value(column)) if column else None
        topics = tuple(topic for topic, documents in found.items() if review.number in documents)
        sorts[name][_Sort(month_of(review, date_column), stars, topics)] += 1
        for topic in topics:
            held, rank = worst[name, topic], (review.number not in plain[topic], _lowest(stars))
            if len(held) < _EXAMPLES or rank < held[-1][:2]:
                example = *rank, found[topic][review.number], review.source
                held[:] = sorted([*held, example])[:_EXAMPLES]
    rated = column is not None and _are_stars(
        column, {sort.stars for each in sorts.values() for sort in each}
    )
    if column and not rated:
        sorts = {name: _unrated(each) for name, each in sorts.items()}
    texts = sentence_texts(store, {number for held in worst.values() for *_, number, _ in held})
    examples = {
        key: [
            Example(texts[number], source, stars if rated and stars < math.inf else None)
            for _, stars, number, source in held
            if number in texts
        ]
        for key, held in worst.items()
    }
    return Coverage(words, dict(sorts), examples)


def _finite(cell: Any) -> float | None:
    return cell if type(cell) in (int, float) and math.isfinite(cell) else None


def _stars_column(corpus: Corpus) -> str | None:
    numeric = [name for name, column in corpus.columns.items() if column.kind == "number"]
    named = [name for name in numeric if STARS.fullmatch(column_key(name))]
    return min(named, key=lambda name: column_key(name) == _MAY_BE_VOTES, default=None)


def _are_stars(column: str, values: Collection[float | None]) -> bool:
    least, most = _STARS_RANGE
    fits = all(value is None or least <= value <= most for value in values)
    return fits or column_key(column) != _MAY_BE_VOTES


def _unrated(sorts: Counter[_Sort]) -> Counter[_Sort]:
    merged = Counter[_Sort]()
    for sort, count in sorts.items():
        merged[sort._replace(stars=None)] += count
    return merged
