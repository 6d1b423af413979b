"""Linking the sides of claims to a catalogue, and their aspects to topics."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from cmpwb.catalogue.catalogue import Catalogue
from cmpwb.catalogue.generations import (
    Age,
    dated,
    owned_before,
    split_generation,
    unnamed_age,
)
from cmpwb.catalogue.spelling import VARIANTS, runs, spelling_key, split_name
from cmpwb.catalogue.topics import Topics, aspect_key
from cmpwb.language.entities import is_model_number
from cmpwb_store.claims import Claim, Party, Review

Level = Literal["product", "brand"]


def link_claims(
    claims: Iterable[Claim], catalogue: Catalogue, topics: Topics, level: Level
) -> list[Claim]:
    return list(_sharing(_linked(claims, catalogue, topics, level)))


def _sharing(claims: Iterable[Claim]) -> Iterator[Claim]:
    """Equal names, words and unsaid sides become one object, to save memory."""
    held: dict[Any, Any] = {}
    quote = ""

    def one(value: Any) -> Any:
        return held.setdefault(value, value)

    def side(party: Party) -> Party:
        party = party._replace(entity=one(party.entity), text=one(party.text))
        return party if party.text else one(party)

    for claim in claims:
        quote = quote if quote == claim.quote else claim.quote
        yield claim._replace(
            relation=one(claim.relation),
            first=side(claim.first),
            second=side(claim.second),
            aspect=one(claim.aspect),
            cue=one(claim.cue),
            quote=quote,
        )


def _linked(
    claims: Iterable[Claim], catalogue: Catalogue, topics: Topics, level: Level
) -> Iterator[Claim]:
    for claim in claims:
        first, second = (_side(side, claim, catalogue) for side in (claim.first, claim.second))
        if not (claim.labelled or first.subject or second.subject):
            linked = zip((first, second), (claim.first, claim.second), strict=True)
            first, second = (_owner(*each, claim, catalogue, topics) for each in linked)
        # The reader took two names of one product for two products.
        if first.entity and first.entity == second.entity and not claim.labelled:
            continue
        if level == "brand":
            first, second = (
                side._replace(entity=side.entity and (catalogue.brand(side.entity) or side.entity))
                for side in (first, second)
            )
        yield claim._replace(first=first, second=second, topic=topics.of(claim))


def _side(side: Party, claim: Claim, catalogue: Catalogue) -> Party:
    review = claim.review
    subject = catalogue.subjects.get(review.subject or "")
    if side.subject:
        name = subject or (side.entity and (catalogue.link(side.entity, None) or side.entity))
    elif side.entity:
        name = catalogue.link(side.entity, review.subject) or side.entity
        if not claim.labelled and side.text and side.text != side.entity:
            name = _own_meaning(side.text, name, review, catalogue)
        if name == subject and name not in catalogue.ageless and _is_another(side, name, claim):
            name = catalogue.generation(name, "earlier")
        elif subject and claim.moved and not claim.labelled and _is_trim(name, subject, catalogue):
            left = claim.first.subject and subject not in catalogue.ageless
            name = catalogue.generation(subject, "earlier") if left else subject
        elif subject and split_generation(name) == (subject, "earlier"):
            name = catalogue.generation(subject, _age(side.entity, review))
    else:
        age = unnamed_age(side.text or "")
        name = subject and age and catalogue.generation(subject, age)
    junk = name and not claim.labelled and catalogue.is_junk(name)
    return side._replace(entity=None if junk else name)


def _owner(side: Party, read: Party, claim: Claim, catalogue: Catalogue, topics: Topics) -> Party:
    """In "Autofocus is slower than the K9" the aspect is no product. It is the subject's."""
    subject = catalogue.subjects.get(claim.review.subject or "")
    known = read.entity and aspect_key(read.entity) in topics.topics
    is_aspect = side.entity is None and (side.text == claim.aspect or known)
    return Party(subject, subject=True) if subject and is_aspect else side


def _own_meaning(words: str, fuller: str, review: Review, catalogue: Catalogue) -> str:
    """The reader gives a review's names their fullest form, but "Pixel 3" is no "Pixel 3 XL"."""
    own = catalogue.entries.get(catalogue.link(words, review.subject) or "")
    if own and words in catalogue.edited:
        return own.name
    if own and fuller in catalogue.unconfirmed and own.name not in catalogue.unconfirmed:
        numbered = any(map(str.isdigit, fuller))
        if own.kind != "junk" and (own.reviews or not numbered):
            return own.name
    if not own or own.kind != "product" or fuller in catalogue.listed:
        return fuller
    rest = dated(words).rest
    if own.name == split_generation(fuller)[0] or (len(rest) < 5 and not is_model_number(rest)):
        return fuller
    return own.name if own.reviews or any(map(str.isdigit, own.name)) else fuller


def _is_trim(name: str, subject: str, catalogue: Catalogue) -> bool:
    """ "Tahoe Z71" may be compared with the Tahoe, but is no other product to move from."""
    entry, whole, own = catalogue.entries.get(name), split_name(name), split_name(subject)
    if not entry or entry.reviews or name in catalogue.listed or split_generation(name)[1]:
        return False
    if (
        whole[: len(own)] != own
        or not (more := whole[len(own) :])
        or name in catalogue.merged.values()
    ):
        return False
    # After a number, or as one, more words make another model: "Galaxy S7 Edge", "Pixel 3".
    numbered = any(run[0].isdigit() for run in (*runs(own), more[0][0]))
    return not numbered and VARIANTS.isdisjoint(runs(more))


def _is_another(side: Party, name: str, claim: Claim) -> bool:
    """Whether the subject's own name, set against the subject, means one that the writer had.

    Its initials and respellings do not: the reader only failed to see that they are the subject.
    """
    said, words = spelling_key(side.text or side.name), runs(split_name(name))
    starts = ("".join(words[n:]) for n in range(len(words)))
    if not (claim.home and any(s in said or s.startswith(said) for s in starts)):
        return False
    before = claim.quote[: max(0, (side.start or 0) - claim.quote_start)]
    return (claim.relation == "replaces" and claim.first.subject) or owned_before(before)


def _age(name: str, review: Review) -> Age:
    """A year is a later one if it comes after the year in the subject or in a column for it."""
    year = dated(name).year
    if year is None:
        return "earlier"
    cells = (str(v) for c, v in review.meta.items() if c.casefold().endswith("year"))
    own = next(filter(None, (dated(text).year for text in (review.subject or "", *cells))), year)
    return "later" if year > own else "earlier"
