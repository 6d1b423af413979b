"""Which sentences are worth parsing for structures. Parsing every one takes four times as long."""

import re
from itertools import pairwise

from cmpwb.language import cues, lexicon
from cmpwb.reasoning.quantities import unit_of

_WORDS = re.compile(r"[a-z]+|\d[\d.,]*|[$€£\"″”°]|(?<=\d)['′’]")
_NUMBERS = frozenset(
    "one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty "
    "fifty sixty seventy eighty ninety hundred thousand million half a an few several".split()
)
_UNLISTED = ("sooner", "soonest")
_CUES = frozenset({*cues.OPERATORS, *cues.LATINATE, "than"} - {"as", "so"})
_VERBS = re.compile(
    rf"\b(?:{'|'.join(v.removesuffix('e') for v in sorted(cues.SURPASSING | cues.EQUALLING))})"
    r"(?:e|l?e[sd]|s|l?ing|ne|en)?\b|\bout(?:did|shone|sold)\b|\bovertook\b"
    r"|\bas \w+ (?:\w+ ){0,3}as\b|(?:not|n['’]?t|just|quite|nearly|twice|half|times) as\b"
    r"|\bso \w+ as\b"
)


def may_compare(text: str) -> bool:
    """Whether it has a word of comparison or a measure. Plain adjectives do not count."""
    words = _WORDS.findall(text.lower())
    return (
        any(word in _CUES or _is_graded(word) for word in words)
        or any(_is_measure(words[n : n + 3]) for n in range(len(words) - 1))
        or any(a == "as" and lexicon.word_class(b, "ADJ") for a, b in pairwise(words))
        or _VERBS.search(text.lower()) is not None
    )


def _is_graded(word: str) -> bool:
    return lexicon.is_graded(word) or word in _UNLISTED


def _is_measure(words: list[str]) -> bool:
    """ "5 feet", "$40", or a number with any noun and an adjective of size: "three floors high"."""
    first, second, *rest = words
    if first in cues.UNITS and not first.isalpha():
        return second[0].isdigit()
    if not first[0].isdigit() and first not in _NUMBERS:
        return False
    sized = bool(rest) and rest[0] in _SIZES
    unit = second.removesuffix("s") in cues.UNITS or unit_of(second) is not None or second in "″”′’"
    return sized or (unit and first not in ("a", "an"))


_SIZES = frozenset("tall high long wide deep thick old late early away short large big".split())
