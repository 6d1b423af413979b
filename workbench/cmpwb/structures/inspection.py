"""Why a structure came out as it did."""

from typing import NamedTuple

from cmpwb_store.encoding import structure_json
from cmpwb_store.records import Json, Span, Structure


class Candidate(NamedTuple):
    """A possible argument. `head` is None for the implicit figure, and "none" names no label.

    `role` and `argument` are the decoder's choice; `roles` and `arguments` are the classifiers'
    probabilities, highest first.
    """

    head: Span | None
    text: str
    role: str | None
    argument: str | None
    roles: dict[str, float]
    arguments: dict[str, float]


class Inspection(NamedTuple):
    """`overruled` says which constraints the classifiers' own favourites would have broken.

    `types` are the predicate classifier's probabilities. `margin` is how far the runner-up's
    summed log-probability falls short.
    """

    structure: Structure
    types: dict[str, float]
    candidates: tuple[Candidate, ...]
    overruled: tuple[str, ...]
    runner_up: Structure | None
    margin: float | None

    def json(self) -> Json:
        return {
            "structure": structure_json(self.structure),
            "types": self.types,
            "candidates": [
                candidate._asdict() | {"head": candidate.head and candidate.head._asdict()}
                for candidate in self.candidates
            ],
            "overruled": list(self.overruled),
            "runner_up": self.runner_up and structure_json(self.runner_up),
            "margin": self.margin,
        }
