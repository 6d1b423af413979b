"""Numbers, units and bounds, read from a run of words: "at least two and a half inches"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from cmpwb.reasoning.forms import Amount, Degree, Relation, Sum
from cmpwb.reasoning.numerals import (
    ONE,
    ORDINALS,
    PARTS,
    POWERS,
    fraction,
    is_numeral,
    number,
    plainly_spelt,
)

Bound = Relation | Literal["almost", "between", ""]


class Quantity(NamedTuple):
    """`share` is a percentage or a fraction, `times` a factor. `much` and `little` are vague."""

    kind: Literal["amount", "share", "times", "much", "little", "none"]
    bound: Bound = ""
    amounts: tuple[Amount, ...] = ()
    words: str = ""

    @property
    def value(self) -> Fraction:
        return self.amounts[0].value

    @property
    def unit(self) -> str:
        return self.amounts[0].unit if self.amounts else ""

    @property
    def degree(self) -> Degree:
        """ "5 feet 3 inches" is a sum."""
        total: Degree = self.amounts[-1]
        for larger in reversed(self.amounts[:-1]):
            total = Sum(larger, "+", total)
        return total


_BOUND_WORDS: dict[Bound, str] = {
    "≥": "at least,no less than,no fewer than,a minimum of",
    "≤": "at most,no more than,up to,a maximum of",
    ">": "more than,over,above,upwards of",
    "<": "less than,fewer than,under,below",
    "≈": "about,around,approximately,roughly,close to,~",
    "almost": "almost,nearly",
    "=": "exactly,precisely,only",
}
BOUNDS = {
    tuple(phrase.split()): bound
    for bound, phrases in _BOUND_WORDS.items()
    for phrase in phrases.split(",")
}
# "Five or more".
_OPEN_ENDS: dict[str, Bound] = {"more": "≥", "less": "≤", "fewer": "≤"}
# By dimension, each unit as pint spells it, and then its other spellings. Pint knows nothing of the
# dimensions in `UNCONVERTED`, where each unit stands alone.
_UNIT_WORDS = {
    "length": "foot feet ft ' ’ ′,inch inches \" ” ″,millimeter millimetre mm,"
    "centimeter centimetre cm,meter metre m,kilometer kilometre km,mile mi,yard yd",
    "mass": "gram g,milligram mg,kilogram kilo kg,pound lb,ounce oz,tonne,ton,stone",
    "speed": "mph,kph kmh km/h,knot,m/s",
    "time": "millisecond ms,second sec,minute min,hour hr h,day,week,month,year yr,decade,"
    "century centuries",
    "temperature": "degC °c celsius centigrade,degF °f fahrenheit,kelvin",
    "information": "byte,kilobyte kb,megabyte mb,gigabyte gb gig,terabyte tb",
    "volume": "liter litre l,milliliter millilitre ml,gallon,pint",
    "frequency": "hertz hz,kilohertz khz,megahertz mhz,gigahertz ghz",
    "power": "watt,kilowatt kw,horsepower hp",
    "money": "dollar $ buck usd,cent,euro € eur,£ gbp,yen ¥",
    "pixels": "pixel,megapixel mp,dpi",
    "other": "degree °,point,star,stop,size,floor,mpg,fps,decibel db,mah,rpm",
}
UNCONVERTED = ("money", "pixels", "other")
UNITS = {
    spelling.lower(): (unit.split()[0], dimension)
    for dimension, units in _UNIT_WORDS.items()
    for unit in units.split(",")
    for spelling in unit.split()
}
# Units that add up when said from the larger down. "6 feet, 183 cm" says one length twice.
_LADDERS = [
    ladder.split()
    for ladder in (
        "mile yard foot inch,kilometer meter centimeter millimeter,ton stone pound ounce,"
        "tonne kilogram gram,year month week day hour minute second millisecond,dollar cent,"
        "gallon pint,liter milliliter"
    ).split(",")
]
# The unit that "5 foot 11" leaves out, and how many of it make the larger one.
_UNSAID = {"foot": ("inch", 12), "stone": ("pound", 14), "hour": ("minute", 60)}
# After a sum of money. Only "k" also comes before other units: "5m" is a length, and "4k" a screen.
_SHORT_POWERS = {"k": "thousand", "m": "million", "mil": "million", "bn": "billion"}
_FACTORS = {"twice": 2, "double": 2, "thrice": 3, "triple": 3}
_MUCH = re.compile(
    r"((very|so) )*(much|many|far|way|a (whole )?lot|alot|lots|tons|a great deal|significantly|"
    r"considerably|substantially|noticeably|vastly|infinitely|massively|dramatically|hugely)( \3)*"
)
_LITTLE = re.compile(
    r"(only |just )?((very )?(slightly|marginally|barely|fractionally|somewhat)|"
    r"a (little|few|(little |tiny )?bit|tad|touch|hair))"
)
_PIECES = re.compile(r"-?[\d.,/]*\d|°[cf]\b|[a-z]+(?:/[a-z]+)?|\S")
_VOCABULARY = frozenset(
    (
        *(*UNITS, *PARTS, *_FACTORS, *(w for b in BOUNDS for w in b)),
        *re.findall("[a-z]+", f"{_MUCH.pattern} {_LITTLE.pattern} an and per percent times x"),
        *("between", "square", "sq", "or", "of", "in", "minus", *_OPEN_ENDS, *_SHORT_POWERS),
    )
)
LONGEST = 20


def unit_of(word: str) -> tuple[str, str] | None:
    """The unit's name and its dimension."""
    return UNITS.get(word) or (
        UNITS.get(word[:-1]) if word.endswith("s") and word != "ms" else None
    )


def unit_dimension(unit: str) -> str:
    if unit.endswith("**2"):
        return "area"
    return "speed" if "/" in unit else UNITS.get(unit.lower(), ("", "other"))[1]


def counts_things(unit: str) -> bool:
    """Points and pages do, and miles and MIPS do not."""
    return unit == "point" or (unit.isalpha() and unit.islower() and unit not in UNITS)


def is_quantity_word(word: str) -> bool:
    """Whether the word can be part of a quantity, which most cannot."""
    listed = word in _VOCABULARY or word.removesuffix("s") in _VOCABULARY
    return listed or not word.isalpha() or is_numeral(word)


def ordinal(word: str) -> int | None:
    if match := re.fullmatch(r"([1-9]\d{0,5})(st|nd|rd|th)", word):
        return int(match[1])
    return ORDINALS.index(word) + 1 if word in ORDINALS else None


@lru_cache(10_000)
def quantity(text: str, own_unit: str = "") -> Quantity | None:
    """What the whole text says, or None if it is not one quantity. It may end in its `own_unit`."""
    words = _words(text)
    if words[:1] == ["between"]:
        return _range(words[1:])
    if words[-2:-1] == ["or"] and words[-1] in _OPEN_ENDS:
        found = quantity(" ".join(words[:-2]), own_unit)
        plain = found and found.amounts and not found.bound
        return found._replace(bound=_OPEN_ENDS[words[-1]]) if found and plain else None
    bound: Bound = ""
    for size in (3, 2, 1):
        if tuple(words[:size]) in BOUNDS and not _LITTLE.fullmatch(" ".join(words)):
            phrase = words[:size]
            bound, words = BOUNDS[tuple(phrase)], words[size:]
            text = re.sub(r"\s*".join(map(re.escape, phrase)), "", text, count=1, flags=re.I)
            break
    said, text = " ".join(words), " ".join(text.split())
    if not words:
        return Quantity("none", bound) if bound else None
    if _MUCH.fullmatch(said):
        return None if bound else Quantity("much", words=said)
    if _LITTLE.fullmatch(said):
        return None if bound else Quantity("little", words=said)
    if said in _FACTORS:
        return Quantity("times", bound, (Amount(Fraction(_FACTORS[said])),))
    value = number(words[:-1])
    if value is not None and words[:-1] != ["a"] and words[-1] in ("times", "x", "×"):
        return Quantity("times", bound, (Amount(value),)) if value > 0 else None
    if value is not None and words[-1] in ("%", "percent"):
        return Quantity("share", bound, (Amount(value / 100),))
    if part := fraction(words):
        return Quantity("share", bound, (Amount(part),))
    if value is not None and words[-1] == own_unit.lower():
        return Quantity("amount", bound, (Amount(value, own_unit.removesuffix("s"), text),))
    if amounts := _amounts(words):
        shown = (Amount(amounts[0].value, amounts[0].unit, text),) if len(amounts) == 1 else amounts
        return Quantity("amount", bound, shown if amounts[0].unit else amounts)
    return None


def _words(text: str) -> list[str]:
    text = re.sub(r"(?<=\w)-", " ", plainly_spelt(text.lower())).replace("per cent", "%")
    text = re.sub(r"^(?:a )?factor of (.+)|^(.+?) ?fold$", r"\1\2 times", text)
    text = re.sub(r"-([$€£¥])", r"\1-", re.sub("['’′]{2}", '"', text))
    return [word for word in _PIECES.findall(re.sub(r"(?<=[a-z])\.", "", text)) if word != "-"]


def _range(words: Sequence[str]) -> Quantity | None:
    """ "5 and 6 feet", or "$5 and $6"."""
    for cut in range(1, len(words) - 1):
        if words[cut] != "and":
            continue
        low, high = _amounts(words[:cut]), _amounts(words[cut + 1 :])
        if len(low) == len(high) == 1 and low[0].unit in ("", high[0].unit):
            # "Between two and three hundred" may start at 2 or at 200.
            if any(low[0].value * POWERS[w] < high[0].value for w in words[cut:] if w in POWERS):
                return None
            whole = replace(high[0], value=low[0].value, up_to=high[0].value)
            rising = 0 <= whole.value < high[0].value
            return Quantity("amount", "between", (whole,)) if rising else None
    return None


def _amounts(words: Sequence[str]) -> tuple[Amount, ...]:
    if words and words[0] in "$€£¥":
        words = [*words[1:], words[0]]
    named = unit_of(words[2]) if len(words) > 2 and words[1] in _SHORT_POWERS else None
    if named and (words[1] == "k" or named[1] == "money"):
        words = [words[0], _SHORT_POWERS[words[1]], *words[2:]]
    if list(words) not in (["a"], ["an"]) and (value := number(words)) is not None:
        return (Amount(value),)
    for cut in range(1, len(words)):
        if (value := number(words[:cut])) is None:
            continue
        if unit := _unit(words[cut:]):
            # "4/5 stars" is four out of five.
            score = cut == 1 and "/" in words[0] and unit in ("star", "point")
            return () if score else (Amount(value, unit),)
        unit = _unit(words[cut : cut + 1])
        if unit and value >= 0 and (found := _compound(Amount(value, unit), words[cut + 1 :])):
            return found
    return ()


def _compound(first: Amount, words: Sequence[str]) -> tuple[Amount, ...]:
    """An amount with the words after it: "an hour" "and a half", "5 feet" "11 inches"."""
    joint = words[0] if words[0] in ("and", ",") else ""
    words = words[bool(joint) :]
    if joint == "and" and (part := fraction(words)):
        return (Amount(first.value + part, first.unit),)
    if not words or (words[0] in ONE and joint != "and"):
        return ()
    if first.unit == "foot" and words[-1] == "in":
        words = [*words[:-1], "inch"]
    rest = _amounts(words)
    if not rest or rest[0].value < 0:
        return ()
    if not rest[0].unit:
        unit, most = _UNSAID.get(first.unit, ("", 0))
        whole = rest[0].value < most and not joint and not fraction(words[:1])
        return (first, Amount(rest[0].value, unit)) if whole else ()
    lower = (ladder[ladder.index(first.unit) + 1 :] for ladder in _LADDERS if first.unit in ladder)
    return (first, *rest) if rest[0].unit in next(lower, []) else ()


def _unit(words: Sequence[str]) -> str | None:
    units = [unit_of(word) for word in words]
    if len(words) == 2 and words[0] in ("square", "sq") and units[1] and units[1][1] == "length":
        return f"{units[1][0]}**2"
    first, last = units[0], units[-1]
    if first is None or last is None:
        return None
    if len(words) == 2 and first[0] == "degree" and last[1] == "temperature":
        return last[0]
    if len(words) == 3 and words[1] in ("per", "an", "a", "/"):
        return f"{first[0]}/{last[0]}" if (first[1], last[1]) == ("length", "time") else None
    return first[0] if len(words) == 1 else None
