"""Which scale an adjective or adverb measures on, and toward which end."""

import re
from collections.abc import Collection
from typing import NamedTuple

from cmpwb.language import lexicon


class Pole(NamedTuple):
    """One end of a scale: tall is (height, 1), and short is (height, -1)."""

    scale: str
    sign: int


# Scales that can be measured: the dimension, the high end's words and the low end's. A word that is
# listed twice takes the scale of its opposite in the same text, and otherwise the first.
_MEASURED = {
    "length": ("length", "long", "short"),
    "height": ("length", "tall high", "short low"),
    "width": ("length", "wide broad", "narrow"),
    "depth": ("length", "deep", "shallow"),
    "thickness": ("length", "thick", "thin"),
    "distance": ("length", "far distant", "near close"),
    "size": ("", "big large", "small little"),
    "fatness": ("", "fat", "thin slim skinny"),
    "weight": ("mass", "heavy", "light"),
    "speed": ("speed", "fast quick rapid swift speedy", "slow"),
    "age": ("time", "old", "young new"),
    "time": ("time", "late", "early soon"),
    "price": ("money", "expensive costly pricey", "cheap inexpensive"),
    "wealth": ("money", "rich wealthy", "poor"),
    "temperature": ("temperature", "hot warm", "cold cool"),
    "loudness": ("", "loud noisy", "quiet soft"),
    "strength": ("", "strong", "weak"),
    "brightness": ("", "bright", "dim dark"),
    "hardness": ("", "hard", "soft"),
    "frequency": ("", "often frequent", "seldom rare infrequent"),
}
# Scales that depend on the noun: a better cook need not be a better driver.
_SKILLS = {
    "quality": ("", "good superior", "bad poor inferior"),
    "intelligence": ("", "intelligent smart clever", "stupid dumb unintelligent"),
}
_OTHERS = {
    "ease": ("", "easy", "difficult hard"),
    "happiness": ("", "happy", "sad unhappy"),
    "safety": ("", "safe", "dangerous unsafe"),
}
_TABLE = _MEASURED | _SKILLS | _OTHERS
# Without their opposites, these words are on a scale other than the first that lists them.
_USUAL = {"poor": "quality", "soft": "hardness", "cool": "coolness"}
# These look like opposites, but what is more incredible is not less credible.
_PRAISE = ("incredible", "unbelievable", "unreal", "invaluable", "priceless", "insane")
_MANNERS = {"long": Pole("duration", 1), "soft": Pole("loudness", -1), "hard": Pole("effort", 1)}
_SKILLED = frozenset(
    "good bad skilled skillful skilful competent incompetent successful unsuccessful talented "
    "experienced inexperienced able capable great excellent superior inferior brilliant important "
    "famous efficient effective careful careless reliable keen".split()
)
# "A higher price" and "a bigger discount" only say that there is more of the noun.
MAGNITUDES = {"high": 1, "great": 1, "big": 1, "large": 1, "low": -1, "small": -1}
MEASURE_VERBS = {"weigh": "weight", "cost": "price"}
DIMENSION_SCALES = {
    "length": "length",
    "mass": "weight",
    "speed": "speed",
    "money": "price",
    "time": "duration",
    "temperature": "temperature",
    "information": "capacity",
    "volume": "capacity",
    "pixels": "resolution",
}
# Differences make sense on these, but ratios do not.
WITHOUT_ZERO = ("time", "temperature")
_ABSTRACT = frozenset(
    f"noun.{name}"
    for name in "attribute quantity possession time relation state phenomenon process".split()
)
_CONCRETE = frozenset(
    f"noun.{name}" for name in "artifact object location person plant animal body food".split()
)


def _poles() -> dict[str, list[Pole]]:
    poles: dict[str, list[Pole]] = {}
    for scale, (_, high, low) in _TABLE.items():
        for sign, words in ((1, high), (-1, low)):
            for word in words.split():
                poles.setdefault(word, []).append(Pole(scale, sign))
    return poles


_POLES = _poles()


def adjective(word: str) -> str:
    """The plain adjective behind "taller" or "slowly"."""
    base = lexicon.adjective_of(word)
    stems = (base, base[:-2], base[:-1], base[:-3]) if base.endswith(("er", "est")) else ()
    return next((stem for stem in stems if stem in _POLES), base)


def is_listed(word: str) -> bool:
    return adjective(word) in _POLES


def plain_adjectives(texts: Collection[str]) -> set[str]:
    words = {word for text in texts for word in re.findall("[a-z]+", text.lower())}
    return {adjective(word) for word in words if is_listed(word)}


def poles(word: str, context: Collection[str] = (), *, person: bool = False) -> list[Pole]:
    """Several, if the plain adjectives of the `context` leave it open which is meant."""
    base = adjective(word)
    if listed := _POLES.get(base):
        opposed = [
            pole
            for pole in listed
            if any(other in context for other in _TABLE[pole.scale][1 + (pole.sign > 0)].split())
        ]
        if person and Pole("height", -1) in (opposed or listed):
            return [Pole("height", -1)]
        if opposed or base not in _USUAL:
            return opposed or listed[:1]
        return [next((p for p in listed if p.scale == _USUAL[base]), Pole(_USUAL[base], 1))]
    pair = () if base in _PRAISE else lexicon.opposites(base)
    high = pair[0] if pair and not any(each in _POLES for each in pair) else base
    name = lexicon.scale_name(high)
    # WordNet gives some unlisted words a listed scale's name, without saying which end they are.
    return [Pole(high if name in _TABLE or base in _PRAISE else name, 1 if base == high else -1)]


def manner_pole(word: str) -> Pole | None:
    """For the words that mean something else of an action: to last long, to sing softly."""
    return _MANNERS.get(adjective(word))


def task_pole(word: str) -> Pole | None:
    """What is hard to use lacks ease."""
    return next((pole for pole in _POLES.get(adjective(word), ()) if pole.scale == "ease"), None)


def high_word(scale: str) -> str:
    """ "Tall" for height, and "" for a scale that is not listed."""
    return _TABLE[scale][1].split()[0] if scale in _TABLE else ""


def dimension(scale: str) -> str:
    """What its units measure, or "" if that is not fixed. A length may be one of time."""
    return _TABLE[scale][0] if scale in _TABLE else ""


def is_measured(scale: str) -> bool:
    return scale in _MEASURED


def depends_on_noun(word: str) -> bool:
    base = adjective(word)
    cluster = (lexicon.word_class(base, "ADJ") or "").removeprefix("adj.")
    return poles(base)[0].scale in _SKILLS or base in _SKILLED or cluster in _SKILLED


def is_gradable(word: str) -> bool:
    """Not "American", "legal" or "four-legged". A word that WordNet lacks is taken not to be."""
    base = adjective(word)
    return base in _POLES or lexicon.word_class(base, "ADJ") not in (None, "adj.relational")


def magnitude(word: str, noun: str) -> int:
    """1 or -1 if the adjective only says how much of the noun there is, and otherwise 0."""
    base, kind = adjective(word), lexicon.word_class(noun.rpartition(" ")[2], "NOUN")
    vertical = base in ("high", "low") and bool(noun) and kind not in _CONCRETE
    return MAGNITUDES.get(base, 0) if vertical or kind in _ABSTRACT or noun in _TABLE else 0


def noun_scale(noun: str) -> str:
    """The scale that a noun names."""
    return {"cost": "price", "mass": "weight"}.get(noun, noun.replace(" ", "_"))
