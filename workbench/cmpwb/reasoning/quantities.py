"""Numbers, units and bounds, read from a run of words: "at least two and a half inches"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

from cmpwb.reasoning.forms import Amount, Degree, Relation, Sum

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
        first, *rest = self.amounts
        return Sum(first, "+", rest[0]) if rest else first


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
BOUND_TYPES: dict[str, Bound] = {
    "bound_exact": "=",
    "bound_approximate": "≈",
    "bound_lower": "≥",
    "bound_higher": "≤",
}
# By dimension, each unit as pint spells it, and then its other spellings. Pint knows nothing of the
# dimensions in `UNCONVERTED`, where each unit stands alone.
_UNIT_WORDS = {
    "length": "foot feet ft ',inch inches \",millimeter millimetre mm,centimeter centimetre cm,"
    "meter metre m,kilometer kilometre km,mile mi,yard yd",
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
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMBERS = {word: n for n, word in enumerate(_SMALL)} | {
    word: 10 * n for n, word in enumerate(_TENS, 2)
}
_POWERS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
# After a sum of money. Only "k" also comes before other units: "5m" is a length, and "4k" a screen.
_SHORT_POWERS = {"k": "thousand", "m": "million", "mil": "million", "bn": "billion"}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
_FACTORS = {"twice": 2, "double": 2, "thrice": 3, "triple": 3}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_MUCH = re.compile(
    r"((very|so) )*(much|many|far|way|a (whole )?lot|alot|lots|tons|a great deal|significantly|"
    r"considerably|substantially|noticeably|vastly|infinitely|massively|dramatically|hugely)( \3)*"
)
_LITTLE = re.compile(
    r"(only |just )?((very )?(slightly|marginally|barely|fractionally|somewhat)|"
    r"a (little|few|(little |tiny )?bit|tad|touch|hair))"
)
_DIGITS = re.compile(r"-?(\d{1,3}(,\d{3}){1,5}|\d{1,18})(\.\d{1,12})?|\.\d{1,12}|\d{1,6}/[1-9]\d?")
_PIECES = re.compile(r"-?[\d.,/]*\d|°[cf]\b|[a-z]+(?:/[a-z]+)?|\S")
_VOCABULARY = frozenset(
    (
        *(*UNITS, *_NUMBERS, *_POWERS, *_PARTS, *_FACTORS, *(w for b in BOUNDS for w in b)),
        *re.findall("[a-z]+", f"{_MUCH.pattern} {_LITTLE.pattern} an and per percent times x"),
        *("between", "or", *_OPEN_ENDS, *_SHORT_POWERS),
    )
)
LONGEST = 12


def unit_of(word: str) -> tuple[str, str] | None:
    """The unit's name and its dimension."""
    return UNITS.get(word) or (
        UNITS.get(word[:-1]) if word.endswith("s") and word != "ms" else None
    )


def unit_dimension(unit: str) -> str:
    return "speed" if "/" in unit else UNITS.get(unit.lower(), ("", "other"))[1]


def is_quantity_word(word: str) -> bool:
    """Whether the word can be part of a quantity, which most cannot."""
    return not word.isalpha() or word in _VOCABULARY or word.removesuffix("s") in _VOCABULARY


def ordinal(word: str) -> int | None:
    if match := re.fullmatch(r"([1-9]\d{0,5})(st|nd|rd|th)", word):
        return int(match[1])
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else None


def quantity(text: str, own_unit: str = "") -> Quantity | None:
    """What the whole text says, or None if it is not one quantity. It may end in its `own_unit`."""
    words = [
        word for word in _PIECES.findall(re.sub(r"(?<=\w)-", " ", text.lower())) if word != "-"
    ]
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
    if _MUCH.fullmatch(said) or _LITTLE.fullmatch(said):
        return (
            None if bound else Quantity("much" if _MUCH.fullmatch(said) else "little", words=said)
        )
    if said in _FACTORS:
        return Quantity("times", bound, (Amount(Fraction(_FACTORS[said])),))
    value = _number(words[:-1])
    if value is not None and words[0] != "a" and words[-1] in ("times", "x", "×"):
        return Quantity("times", bound, (Amount(value),)) if value > 0 else None
    if value is not None and words[-1] in ("%", "percent"):
        return Quantity("share", bound, (Amount(value / 100),))
    if (part := _PARTS.get(words[-1].removesuffix("s"))) and (value or said == "half"):
        return Quantity("share", bound, (Amount((value or Fraction(1)) / part),))
    if value is not None and words[-1] == own_unit.lower():
        return Quantity("amount", bound, (Amount(value, own_unit.removesuffix("s"), text),))
    if amounts := _amounts(words):
        shown = (Amount(amounts[0].value, amounts[0].unit, text),) if len(amounts) == 1 else amounts
        return Quantity("amount", bound, shown if amounts[0].unit else amounts)
    return None


def _range(words: Sequence[str]) -> Quantity | None:
    """ "5 and 6 feet", or "$5 and $6"."""
    for cut in range(1, len(words) - 1):
        if words[cut] != "and":
            continue
        low, high = _amounts(words[:cut]), _amounts(words[cut + 1 :])
        if len(low) == len(high) == 1 and low[0].unit in ("", high[0].unit):
            whole = replace(high[0], value=low[0].value, up_to=high[0].value)
            return (
                Quantity("amount", "between", (whole,))
                if 0 <= whole.value < high[0].value
                else None
            )
    return None


def _amounts(words: Sequence[str]) -> tuple[Amount, ...]:
    if words[0] in "$€£¥":
        words = [*words[1:], words[0]]
    named = unit_of(words[2]) if len(words) > 2 and words[1] in _SHORT_POWERS else None
    if named and (words[1] == "k" or named[1] == "money"):
        words = [words[0], _SHORT_POWERS[words[1]], *words[2:]]
    if list(words) not in (["a"], ["an"]) and (value := _number(words)) is not None:
        return (Amount(value),)
    for cut in range(1, len(words)):
        if (value := _number(words[:cut])) is None:
            continue
        if unit := _unit(words[cut:]):
            return (Amount(value, unit),)
        if (unit := _unit(words[cut : cut + 1])) and len(rest := _amounts(words[cut + 1 :])) == 1:
            smaller = rest[0].unit or ("inch" if unit == "foot" else "")
            if smaller and smaller != unit and unit_dimension(smaller) == unit_dimension(unit):
                return Amount(value, unit), Amount(rest[0].value, smaller)
    return ()


def _unit(words: Sequence[str]) -> str | None:
    units = [unit_of(word) for word in words]
    first, last = units[0], units[-1]
    if first is None or last is None:
        return None
    if len(words) == 2 and first[0] == "degree" and last[1] == "temperature":
        return last[0]
    if len(words) == 3 and words[1] in ("per", "an", "a", "/"):
        return f"{first[0]}/{last[0]}" if (first[1], last[1]) == ("length", "time") else None
    return first[0] if len(words) == 1 else None


def _number(words: Sequence[str]) -> Fraction | None:
    words = list(words)
    if words[-3:] == ["and", "a", "half"]:
        whole = _number(words[:-3])
        return None if whole is None else whole + Fraction(1, 2)
    if words in (["half", "a"], ["half", "an"]):
        return Fraction(1, 2)
    total, group = Fraction(0), None
    for place, word in enumerate(words):
        if place == 0 and (word in ("a", "an") or _DIGITS.fullmatch(word)):
            group = Fraction(1 if word[0] == "a" else word.replace(",", ""))
        elif word in _NUMBERS:
            # "Twenty five" and "two hundred five" are numbers, and "five twenty" is not.
            room = 10 if _NUMBERS[word] < 10 else 100
            if group is not None and (group % room or not group):
                return None
            group = (group or Fraction(0)) + _NUMBERS[word]
        elif word in _POWERS and group is not None:
            group *= _POWERS[word]
            if _POWERS[word] > 100:
                total, group = total + group, None
        elif not (word == "and" and 0 < place < len(words) - 1 and words[place - 1] in _POWERS):
            return None
    return total + (group or 0) if words else None
