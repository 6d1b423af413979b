"""The aspect that a cue implies where no noun names one: "quieter" and "louder" are about noise.

It is a linear classifier over the cue's words and their meanings. `build_aspects.py` trains it.
"""

import re
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from cmpwb.language.lexicon import adjective_of
from cmpwb.language.meanings import meaning
from cmpwb.reader.words import Array
from cmpwb_store.claims import OVERALL

FILE = Path(__file__).parents[1] / "assets" / "aspects.npz"


def cue_words(cue: str) -> list[str]:
    return [adjective_of(word) for word in re.findall(r"[a-z]+|\$", cue.lower())]


def word_and_pairs(words: list[str]) -> set[str]:
    """In "light years ahead" and "a big step up", the next word changes what the adjective says."""
    return {*words, *map(" ".join, pairwise(words))}


@cache
def _classifier() -> tuple[list[str], dict[str, Array], Array, Array]:
    with np.load(FILE) as arrays:
        by_word = dict(zip(arrays["words"].tolist(), arrays["by_word"], strict=True))
        return arrays["aspects"].tolist(), by_word, arrays["by_meaning"], arrays["bias"]


@lru_cache(50_000)
def implied_aspect(cue: str | None) -> str:
    if not (words := cue_words(cue or "")):
        return OVERALL
    aspects, by_word, by_meaning, bias = _classifier()
    scores = bias + np.sum([meaning(word) for word in words], axis=0) @ by_meaning
    scores += sum(by_word.get(key, 0) for key in sorted(word_and_pairs(words)))
    return aspects[int(scores.argmax())]
