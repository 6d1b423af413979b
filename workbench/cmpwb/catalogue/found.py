"""What a corpus says of names: all that its catalogue is built from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cmpwb_store.catalogue import Subject
from cmpwb_store.claims import Claim, Review

# A less likely claim says nothing of its sides.
_LIKELY = 0.4
# Words are common if the corpus has them this many times more often than as a name.
_COMMON = 8


class Use(NamedTuple):
    """A name as one side of a likely claim. `other` is the other side's name, if it has one.

    A use is `aside` if the review has a subject and the claim leaves that out.
    """

    writer: bytes
    subject: str | None
    name: str
    other: str | None
    probability: float
    aside: bool = False


def uses_in(claim: Claim, review: Review) -> Iterator[Use]:
    """Each named side goes by its own words."""
    first, second = (
        (side.text or side.entity) if side.entity and not side.subject else None
        for side in (claim.first, claim.second)
    )
    aside = bool(review.subject) and not claim.home
    for name, other in ((first, second), (second, first)):
        if name and claim.probability >= _LIKELY:
            yield Use(review.identity, review.subject, name, other, claim.probability, aside)


class Found(NamedTuple):
    """`names` counts each name that the reader found, with its subject.

    `occurrences(words, most)` counts the sentences that have these very words, up to `most`.
    """

    subjects: Mapping[str, Subject]
    names: Mapping[tuple[str, str | None], int]
    aspects: Mapping[str, int]
    occurrences: Callable[[str, int], int]
    uses: Sequence[Use] = ()

    def is_common(self, words: str, as_name: int) -> bool:
        most = _COMMON * as_name + 10
        return self.occurrences(words, most) >= most
