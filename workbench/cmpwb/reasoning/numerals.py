"""The value of a number in digits or in words: "1,200", "1 1/2", "two and a half million".

text2num reads whole numbers in words. It knows no fractions, dozens or mixtures with digits.
"""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from text_to_num import text2num

_LARGE = ("thousand", "million", "billion", "trillion")
POWERS = {"dozen": 12, "hundred": 100} | {word: 1000**n for n, word in enumerate(_LARGE, 1)}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
PARTS = {"half": 2, "quarter": 4, "sixteenth": 16} | {w: n for n, w in enumerate(ORDINALS[2:], 3)}
ONE = ("a", "an")
_DIGITS = re.compile(r"-?(([1-9]\d{0,2}(,\d{3}){1,5}|\d{1,18})(\.\d{1,12})?|\.\d{1,12})")
_RATIO = re.compile(r"([1-9]\d{0,2})/([1-9]\d{0,3})")
_ONE_SIGN = re.compile("[¼-¾⅐-⅞]")
_SPACED = re.compile(r"(?<![\w.,/-])[1-9]\d{0,2}( \d{3})+(?![\d/])")


def plainly_spelt(text: str) -> str:
    """ "2½" becomes "2 1/2", and "12 000" becomes "12,000"."""
    text = _SPACED.sub(lambda match: match[0].replace(" ", ","), text)
    text = _ONE_SIGN.sub(lambda match: " " + unicodedata.normalize("NFKC", match[0]), text)
    return text.replace("⁄", "/").replace("−", "-")


def is_numeral(word: str) -> bool:
    """Whether a word in lower case is a number or a piece of one, even of one that is not read."""
    if not word.isalpha():
        return re.fullmatch(r"[-−]?[\d.,/⁄]*[\d¼-¾⅐-⅞]", word) is not None
    return word in (*POWERS, "half") or _spelt(word) is not None


def number(words: Sequence[str]) -> Fraction | None:
    """What all the words say together, or None."""
    if not words or words[0] in POWERS:
        # The "hundred" of "several hundred" is not 100.
        return None
    if words[0] == "minus":
        value = number(words[1:])
        return -value if value and value > 0 else None
    if len(words) == 1 and _DIGITS.fullmatch(words[0]):
        return Fraction(words[0].replace(",", ""))
    if (whole := _whole(words)) is not None:
        return Fraction(whole)
    if words[-1] in POWERS:
        value = None if POWERS.keys() & words[:-1] else number(words[:-1])
        return value and value * POWERS[words[-1]]
    if words[-1] in ONE:
        # "Half an hour", "a third of a mile".
        return fraction(words[: -2 if "of" in words[-2:] else -1])
    if "point" in words:
        return _decimal(words)
    # "A third year" is not four months.
    ordinal = len(words) == 2 and words[0] in ONE and words[1] in ORDINALS
    return None if ordinal else fraction(words) or _mixed(words)


def fraction(words: Sequence[str]) -> Fraction | None:
    """One that is less than 1. Nobody writes a fraction as "24/7", "50/60" or "twenty fifth"."""
    if not words:
        return None
    *count, last = words
    if not count and (ratio := _RATIO.fullmatch(last)):
        value = Fraction(last)
        return value if value < 1 and value.numerator == int(ratio[1]) else None
    part = PARTS.get(last.removesuffix("s"))
    if part is None or not count:
        return Fraction(1, part) if part and last in ("half", "quarter") else None
    many = _whole(count)
    fits = many and many < part and (many == 1 or last not in ORDINALS)
    return Fraction(many, part) if many and fits else None


@lru_cache(maxsize=4096)
def _spelt(text: str) -> int | None:
    # The library also takes the letter o for 0, "hundreds" for 100 and "zero five" for 5.
    if re.search(r"\bo\b|s\b|zero ", text):
        return None
    try:
        return int(text2num(text, "en"))
    except ValueError:
        return None


def _whole(words: Sequence[str]) -> int | None:
    if len(words) == 1 and words[0].isdecimal():
        return int(words[0]) if len(words[0]) <= 18 else None
    if any(word == "and" and words[n - 1] not in POWERS for n, word in enumerate(words)):
        return None
    said = " ".join(["one" if words[0] in ONE else words[0], *words[1:]])
    return _spelt(said) if all(map(str.isalpha, words)) else None


def _decimal(words: Sequence[str]) -> Fraction | None:
    """ "Two point five"."""
    cut = words.index("point")
    whole, digits = _whole(words[:cut] or ["0"]), [_spelt(word) for word in words[cut + 1 :]]
    if whole is None or words[0] in ONE or not digits or any(d not in range(10) for d in digits):
        return None
    return Fraction(f"{whole}.{''.join(map(str, digits))}")


def _mixed(words: Sequence[str]) -> Fraction | None:
    """ "1 1/2", "two and three quarters". In "a million and a half", it is half a million."""
    cut = max((n for n, word in enumerate(words) if word == "and"), default=0)
    if cut:
        first, part = words[:cut], fraction(words[cut + 1 :])
    elif len(words) == 2 and words[0][-1].isdigit() and "/" in words[1]:
        first, part = words[:1], fraction(words[1:])
    else:
        return None
    whole = number(first) if part and first[-1] not in ("hundred", "thousand") else None
    if part is None or whole is None or whole.denominator > 1:
        return None
    return whole + part * POWERS.get(first[-1], 1) * (-1 if whole < 0 else 1)
