"""Word knowledge from WordNet and VADER, read from tables that `build_lexicon.py` writes."""

import gzip
import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

TABLES = Path(__file__).parents[1] / "assets" / "lexicon.json.gz"
_remembered = lru_cache(50_000)


@cache
def _tables() -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = json.loads(gzip.decompress(TABLES.read_bytes()))
    return tables


@_remembered
def base_form(word: str) -> str:
    """The positive form of a comparative or superlative, else the word; in lower case."""
    lower = word.lower()
    return str(_tables()["graded"].get(lower, lower))


@_remembered
def is_graded(word: str) -> bool:
    """Whether the word has the form of a comparative or superlative, whatever a tagger said."""
    return word.lower() in _tables()["graded"]


@_remembered
def polarity(word: str) -> float:
    """How welcome the word is, from -1 to 1, and 0 if unknown."""
    table = _tables()["polarity"]
    return float(table.get(adjective_of(word)) or table.get(word.lower(), 0)) / 100


def attribute(adjective: str) -> str | None:
    """The property that an adjective describes: height, for both "tall" and "short"."""
    return _tables()["attribute"].get(adjective_of(adjective))


def scale_name(adjective: str) -> str:
    """What there is more of in the comparative: height for "tall", but smallness for "small"."""
    base = adjective_of(adjective)
    return str(_tables()["scale"].get(base, base))


def opposites(adjective: str) -> tuple[str, ...]:
    """The adjective and its opposite, if it has one, the unmarked first: careful, careless."""
    return tuple(_tables()["opposites"].get(adjective_of(adjective), ()))


@_remembered
def word_class(lemma: str, upos: str) -> str | None:
    """A coarse class: WordNet's file for a noun or verb, the head of an adjective's cluster."""
    if upos in ("ADJ", "ADV"):
        return _tables()["ADJ"].get(adjective_of(lemma))
    return _tables()[upos].get(lemma.lower()) if upos in ("NOUN", "VERB") else None


def noun_classes() -> dict[str, str]:
    """`word_class` of every noun."""
    return dict(_tables()["NOUN"])


def resemblances(lemma: str) -> list[str]:
    """The landmarks of comparison that the word is near in WordNet: surpass, unit, and so on."""
    return list(_tables()["near"].get(lemma.lower(), ()))


def adjective_of(word: str) -> str:
    """The plain adjective behind a graded form or an adverb."""
    base = base_form(word)
    return str(_tables()["adverb"].get(base, base))
