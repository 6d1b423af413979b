"""Matching claims to a review's labels.

A unit is one review's two sides in order, whatever the aspects. Each is named or is the subject.
Two names match if one has all the words of the other, and each label is matched once.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cmpwb_store.claims import Claim, Party
from cmpwb_store.records import Labels

THIS = "THIS"
_Name = frozenset[str]
_SUBJECT = frozenset([THIS])


class Outcome(NamedTuple):
    """`aspect` says whether it has the labelled aspect, and is None where the label has none."""

    claim: Claim
    right: bool
    reversed: bool
    aspect: bool | None


def labelled_units(labels: Labels, relation: str) -> dict[tuple[_Name, _Name], list[str]]:
    """Each with its aspects."""
    sign = ">" if relation == "beats" else "="
    rows = [(c.one, c.other, c.aspect) for c in labels.claims if c.sign == sign]
    if relation == "replaces":
        rows = [(target, source, "") for source, target in labels.moves]
    units: dict[tuple[_Name, _Name], list[str]] = {}
    for *sides, aspect in rows:
        if not any(side.startswith("?") for side in sides):
            one, other = (_SUBJECT if side == THIS else _words(side) for side in sides)
            units.setdefault((one, other), []).append(aspect)
    return units


def outcomes(claims: Sequence[Claim], labels: Labels, relation: str) -> Iterator[Outcome]:
    """One for each unit that the claims make."""
    found: dict[object, list[Claim]] = {}
    for claim in claims:
        sides = claim.first, claim.second
        if claim.relation == relation and all(side.subject or side.entity for side in sides):
            found.setdefault(tuple(side.subject or side.entity for side in sides), []).append(claim)
    gold = labelled_units(labels, relation)
    left = dict(gold)
    for own in found.values():
        first, second = _names(c.first for c in own), _names(c.second for c in own)
        hits = [g for g in left if _same(g[0], first) and _same(g[1], second)]
        backward = [g for g in gold if _same(g[1], first) and _same(g[0], second)]
        if relation == "ties":
            hits, backward = hits or [g for g in backward if g in left], []
        aspect = None
        if hits:
            wanted = left.pop(max(hits, key=lambda g: (g[0] in first) + (g[1] in second)))
            said = [words for claim in own if len(words := _words(claim.aspect)) <= 5]
            aspect = any(a & _words(b) for a in said for b in wanted) if any(wanted) else None
        yield Outcome(own[0], bool(hits), bool(backward and not hits), aspect)


def _words(name: str) -> _Name:
    plain = re.sub(r"['’]s\b", "", name.lower()).replace("-", "")
    words = set(re.findall(r"[^\W_]+", plain)) - {"the", "my", "a"}
    return frozenset(word.removesuffix("s") or word for word in words)


def _names(parties: Iterable[Party]) -> set[_Name]:
    return {
        _SUBJECT if party.subject else _words(name or "")
        for party in parties
        for name in (party.entity, party.text)
    }


def _same(label: _Name, names: set[_Name]) -> bool:
    return any(name and (name <= label or label <= name) for name in names)
