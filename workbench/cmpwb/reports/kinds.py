"""What a name in a report stands for: a product, a brand alone, or an unnamed generation."""

import re
from collections import Counter

from cmpwb.catalogue.generations import split_generation
from cmpwb.reports.evidence import Evidence


def _stray_generations(evidence: Evidence) -> set[str]:
    """Those that one writer gives to a product that otherwise has none."""
    said = {
        (side.entity, claim.review.identity)
        for claim in evidence.claims
        for side in (claim.first, claim.second)
        if side.entity and split_generation(side.entity)[1]
    }
    writers = Counter(name for name, _ in said)
    ageless = evidence.catalogue.ageless
    return {name for name, n in writers.items() if n < 2 and split_generation(name)[0] in ageless}


class Kinds:
    def __init__(self, evidence: Evidence) -> None:
        self.level = evidence.level
        self._catalogue = evidence.catalogue
        sides = (s for each in evidence.claims for s in (each.first, each.second))
        self._reviewed = {side.entity for side in sides if side.subject}
        self.has_subjects = bool(self._reviewed or self._catalogue.subjects)
        labelled = (s for c in evidence.claims if c.labelled for s in (c.first, c.second))
        doubted = self._catalogue.unconfirmed | _stray_generations(evidence)
        self._unconfirmed = doubted - {side.entity for side in labelled}
        self.twins = self._catalogue.twins if self.level == "product" else ()
        # "Opus" beside "Opus 4.1" is a line of models.
        pairs = (sorted(pair, key=len) for pair in self.twins)
        self._lines = {line for line, model in pairs if re.match(rf"{re.escape(line)}\W*\d", model)}

    def resolve(self, typed: str) -> str | None:
        name = self._catalogue.resolve(typed)
        return name and self._at_level(name)

    def brand(self, name: str) -> str | None:
        """None where the report is of brands."""
        return self._catalogue.brand(name) if self.level == "product" else None

    def of_subject(self, subject: str) -> str:
        """The name that a value of the subject column has in the report."""
        return self._at_level(self._catalogue.subjects.get(subject, subject))

    def _at_level(self, name: str) -> str:
        return (self.level == "brand" and self._catalogue.brand(name)) or name

    def is_confirmed(self, name: str) -> bool:
        """Whether it is listed, reviewed, labelled, or used as a product by several writers."""
        return self._unconfirmed.isdisjoint((name, split_generation(name)[0]))

    @property
    def listed(self) -> set[str]:
        """The user's list. If it has no product under review, it is a list of their rivals."""
        listed, reviewed = self._catalogue.listed, set(self._catalogue.subjects.values())
        names = listed | reviewed if listed and listed.isdisjoint(reviewed) else listed
        return set(map(self._at_level, names))

    def note(self, name: str) -> str:
        """Why a name takes no place in the ranking, however many games it has. Else empty."""
        if not self.is_confirmed(name):
            return "unconfirmed"
        if self.level == "brand" or name in self._reviewed:
            return ""
        if age := split_generation(name)[1]:
            return f"{age} generation"
        # Where no product is under review, as in a forum, brands are what people compare.
        return "brand alone" if self._reviewed and name in self._catalogue.makers else ""

    def kind(self, name: str) -> str:
        return self.note(name) or self.level

    def label(self, name: str) -> str:
        if name in self._lines:
            return f"{name} (no model named)"
        return f"{name} (brand alone)" if self.note(name) == "brand alone" else name

    def same_line(self, one: str, other: str) -> bool:
        """Whether the two are generations of one product."""
        return self._latest(one) == self._latest(other)

    def is_own_brand(self, product: str, other: str) -> bool:
        return self._catalogue.brand(product) == other

    def _latest(self, name: str) -> str:
        name = split_generation(name)[0]
        seen = {name}
        while (later := self._catalogue.successor(name)) and later not in seen:
            seen.add(name := later)
        return name
