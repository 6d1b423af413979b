"""What is known of each scale, and the scale of a word for which no model gave one."""

from typing import NamedTuple

from cmpwb.language import lexicon


class Pole(NamedTuple):
    """One end of a scale: tall is (height, 1), and short is (height, -1)."""

    scale: str
    sign: int


# What each scale's units measure. The first scale is the one that a unit alone suggests.
_BY_DIMENSION = {
    "length": "length height width depth thickness distance",
    "mass": "weight",
    "speed": "speed",
    "time": "duration age time",
    "money": "price wealth",
    "temperature": "temperature",
}
_DIMENSIONS = {scale: each for each, names in _BY_DIMENSION.items() for scale in names.split()}
_PHYSICAL = frozenset({*_DIMENSIONS, "size", "capacity", "loudness", "brightness", "strength"})
# These say only how much there is of what another word names.
QUANTITIES = ("number", "amount")
# Differences make sense on these, but ratios do not.
WITHOUT_ZERO = ("time", "temperature")
# A good cook need not be a good driver.
SKILLS = ("quality", "intelligence", "reliability", "success", "importance", "rank")
# Beside the scale's own name: the cost of a van is the van's price.
_NOUNS = {
    "price": ("cost",),
    "wealth": ("money",),
    "weight": ("mass",),
    "size": ("area",),
    "duration": ("life", "length", "time"),
    "likelihood": ("chance",),
    "strength": ("power",),
}
# These look like opposites, but what is more incredible is not less credible.
_PRAISE = ("incredible", "unbelievable", "unreal", "invaluable", "priceless", "insane")
# WordNet names these scales otherwise than the structure models do.
_RENAMED = {
    "level": "height",
    "expensiveness": "price",
    "earliness": "time",
    "timing": "time",
    "fatness": "weight",
}
_REVERSED = ("early", "inferior")


def own_pole(word: str) -> Pole:
    """A word shares its scale with its opposite, which is named for the unmarked of the two."""
    base = lexicon.adjective_of(word)
    high = base if base in _PRAISE else next(iter(lexicon.opposites(base)), base)
    name = high if base in _PRAISE else lexicon.scale_name(high)
    sign = 1 if (base == high) != (high in _REVERSED) else -1
    return Pole(_RENAMED.get(name, name).replace(" ", "_"), sign)


def dimension(scale: str) -> str:
    """What its units measure, or "" if that is not fixed."""
    return _DIMENSIONS.get(scale, "")


def usual_scale(dimension: str) -> str:
    return _BY_DIMENSION.get(dimension, "amount").split()[0]


def is_physical(scale: str) -> bool:
    return scale in _PHYSICAL


def is_named_by(scale: str | None, noun: str) -> bool:
    """With no scale, whether the noun names any."""
    return any(noun in (each, *_NOUNS.get(each, ())) for each in ([scale] if scale else _PHYSICAL))
