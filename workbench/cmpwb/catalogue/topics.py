"""A corpus's topics: named groups of the aspects that its claims have."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from cmpwb.language.encoder.encoder import Array
from cmpwb.language.meanings import meaning, singular
from cmpwb_store.claims import OVERALL, Claim

# The topic of aspects that are like no other.
OTHER = "other"
# A topic that cmpwb found is looked for in reviews by this many of its aspects at most.
_WORDS = 8
# A stray aspect has few claims, but its word may be in any number of reviews. So a main aspect has
# these claims, and this share of the commonest one's. Any other needs this cosine with a main one.
_MAIN_CLAIMS, _MAIN_SHARE, _AKIN = 5, 0.15, 0.45
_WORD = re.compile(r"[^\W_]+|\$")
_FUNCTION_WORDS = frozenset(
    """a an the and or of for in on to at with its it's s my their your is are was it this that
    more less much most as than not no very all overall""".split()
)


def content_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in _FUNCTION_WORDS]


@lru_cache(100_000)
def aspect_key(aspect: str) -> str:
    """The same for "Seats" and "the seat"."""
    return " ".join(map(singular, content_words(aspect))) or OVERALL


def word_forms(word: str) -> list[str]:
    """A topic's word stands for its singular and its plural. A last `*` stands for any ending."""
    if word.endswith("*"):
        return [word]
    one = re.sub(r"(?<=ch|sh|ss|.x)es$", "", word)
    one = singular(word) if one == word else one
    many = re.sub(r"(?<=[^aeiou])y$", "ie", one) + (
        "es" if re.search(r"(s|x|[cs]h)$", one) else "s"
    )
    return list(dict.fromkeys([word, one, many]))


def defined_topic(key: str, defined: Mapping[str, Sequence[str]]) -> str | None:
    """The user's topic that has this aspect's name, or else the longest of its words."""
    for topic in defined:
        if aspect_key(topic) == key:
            return topic
    found = [
        (len(word), topic)
        for topic, words in defined.items()
        for word in words
        for form in word_forms(word)
        if f" {aspect_key(form)}{'' if form.endswith('*') else ' '}" in f" {key} "
    ]
    return max(found, key=lambda each: each[0])[1] if found else None


@dataclass(frozen=True)
class Topics:
    """`topics` has the topic of each aspect, by the aspect's key.

    `defined` has the words of each topic that the user added.
    """

    topics: dict[str, str]
    defined: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def of(self, claim: Claim) -> str:
        key = aspect_key(claim.aspect)
        if key != OVERALL:
            known = self.topics.get(key) or defined_topic(key, self.defined)
            return known or self._named.get(key) or self._by_word(key) or OTHER
        return OVERALL

    def including(self, claims: Iterable[Claim]) -> "Topics":
        """With the aspects that only these claims have, as a correction's may be."""
        added = {aspect_key(claim.aspect): self.of(claim) for claim in claims}
        added.pop(OVERALL, None)
        return replace(self, topics=added | self.topics)

    @cached_property
    def _named(self) -> dict[str, str]:
        return {aspect_key(topic): topic for topic in self.topics.values()}

    def _by_word(self, key: str) -> str | None:
        """For an aspect that only a correction has."""
        return next((self.topics[w] for w in reversed(key.split()) if w in self.topics), None)


def aspects_by_topic(claims: Iterable[Claim]) -> dict[str, Counter[str]]:
    """Of claims that have their topics, the commonest topic first. A move is about no aspect."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for claim in claims:
        if claim.relation != "replaces":
            found[claim.topic][claim.aspect.lower()] += 1
    return dict(sorted(found.items(), key=lambda item: (-item[1].total(), item[0])))


def topic_words(
    claims: Iterable[Claim], defined: Mapping[str, Sequence[str]]
) -> dict[str, Sequence[str]]:
    """The words by which a review mentions each topic: the user's, or its main aspects."""
    words = dict(defined)
    for topic, aspects in aspects_by_topic(claims).items():
        if topic not in (OVERALL, OTHER, *defined):
            common = aspects.most_common(_WORDS)
            least = min(common[0][1], max(_MAIN_CLAIMS, _MAIN_SHARE * common[0][1]))
            main = np.array([_direction(aspect) for aspect, count in common if count >= least])
            words[topic] = [
                aspect
                for aspect, count in common
                if count >= least or (count > 1 and (main @ _direction(aspect)).max() >= _AKIN)
            ]
    return words


def _direction(aspect: str) -> Array:
    total = np.sum([meaning(word) for word in content_words(aspect) or [aspect]], axis=0)
    return np.asarray(total / (np.linalg.norm(total) or 1))
