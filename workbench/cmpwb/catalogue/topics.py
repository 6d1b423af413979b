"""A corpus's topics: named groups of the aspects that its claims have."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from cmpwb.language.meanings import singular
from cmpwb_store.claims import OVERALL, Claim

# The topic of aspects that are like no other.
OTHER = "other"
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


@dataclass(frozen=True)
class Topics:
    """`topics` has the topic of each aspect, by the aspect's key."""

    topics: dict[str, str]

    def of(self, claim: Claim) -> str:
        key = aspect_key(claim.aspect)
        if key != OVERALL:
            return self.topics.get(key) or self._named.get(key) or self._by_word(key) or OTHER
        return OVERALL

    def including(self, claims: Iterable[Claim]) -> "Topics":
        """With the aspects that only these claims have, as a correction's may be."""
        added = {aspect_key(claim.aspect): self.of(claim) for claim in claims}
        added.pop(OVERALL, None)
        return Topics(added | self.topics)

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
