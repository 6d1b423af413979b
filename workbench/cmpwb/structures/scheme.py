"""The paper's tables 1 to 3: the roles of each predicate type, and the arguments of each role."""

from typing import NamedTuple

from cmpwb_store.records import Parse, Span, Structure
from cmpwb_store.structure_labels import (
    AMOUNTS,
    COMPARATIVES,
    MEASUREMENTS,
    PLAIN,
    PREDICATE_TYPES,
    ROLES,
    SCALES,
    THINGS,
)

_OWN_ROLES = {
    **dict.fromkeys(COMPARATIVES, ("ground", "plus", "times")),
    "superlative": ("plus", "domain"),
    "excessive": ("plus", "reason"),
    "assetive": ("reason",),
    **dict.fromkeys(PLAIN, ()),
    **dict.fromkeys(MEASUREMENTS, ("measurement",)),
    # Its ground is where it starts, and its measurement where it ends.
    "change": ("ground", "plus", "times", "measurement"),
}
ALLOWED_ROLES: dict[str, tuple[str, ...]] = {
    kind: ("figure", *_OWN_ROLES[kind], "scale") for kind in PREDICATE_TYPES
}
ALLOWED_ARGUMENTS: dict[str, tuple[str, ...]] = {
    "figure": (*THINGS, "amount_value"),
    "ground": (*THINGS, "amount_value"),
    "plus": AMOUNTS,
    "times": AMOUNTS,
    "domain": THINGS,
    "reason": THINGS,
    "measurement": AMOUNTS,
    "scale": SCALES,
}
# "Taller than the bed is long" has two scales.
MOST_USES = {role: 2 if role == "scale" else 1 for role in ROLES}


class Example(NamedTuple):
    """A labelled sentence. With `partial`, what is not listed is unknown, not absent."""

    text: str
    parse: Parse
    structures: tuple[Structure, ...]
    partial: bool = False
    not_predicates: tuple[Span, ...] = ()
