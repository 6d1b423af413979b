"""The paper's tables 1 to 3: predicate types, roles, argument types, and what goes with what."""

from typing import NamedTuple

from store.records import Parse, Structure

COMPARATIVES = ("greater", "less", "at_least", "at_most")
EXTREMES = ("excessive", "assetive")
PLAIN = ("positive", "negative")
MEASUREMENTS = ("measurement_explicit", "measurement_implicit")
PREDICATE_TYPES = (*COMPARATIVES, "superlative", *EXTREMES, *PLAIN, *MEASUREMENTS)

ROLES = ("figure", "ground", "plus", "times", "domain", "reason", "measurement", "scale")

THINGS = ("individual", "reference", "phrase_value")
AMOUNTS = ("amount_value", "amount_very_low", "amount_low", "amount_high", "amount_very_high")
SCALES = ("scale_explicit", "scale_implicit")
# A bound hangs on an amount and takes no role.
BOUNDS = ("bound_exact", "bound_approximate", "bound_lower", "bound_higher")
ARGUMENT_TYPES = (*THINGS, *AMOUNTS, *BOUNDS, *SCALES)

_OWN_ROLES = {
    **dict.fromkeys(COMPARATIVES, ("ground", "plus", "times")),
    "superlative": ("plus", "domain"),
    "excessive": ("plus", "reason"),
    "assetive": ("reason",),
    **dict.fromkeys(PLAIN, ()),
    **dict.fromkeys(MEASUREMENTS, ("measurement",)),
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
