"""What words mean as aspects: a sentence encoder's vector for each, kept as a table."""

import re
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from cmpwb.language.encoder.encoder import Array

FILE = Path(__file__).parents[1] / "assets" / "word_meanings.npz"


@cache
def _loaded() -> tuple[dict[str, int], Array]:
    with np.load(FILE) as arrays:
        words = arrays["words"].tobytes().decode().split("\n")
        return {word: row for row, word in enumerate(words)}, arrays["table"]


def known_words() -> list[str]:
    return list(_loaded()[0])


def singular(word: str) -> str:
    if word.endswith("ies"):
        return re.sub(r"(?<=\w\w)ies$", "y", word)
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] not in "su" else word


@lru_cache(100_000)
def meaning(word: str) -> Array:
    """A vector of length 1, or of zeros for a word that the table lacks."""
    rows, table = _loaded()
    row = rows.get(word, rows.get(singular(word)))
    if row is None:
        return np.zeros(table.shape[1])
    vector = table[row].astype(float)
    return np.asarray(vector / np.linalg.norm(vector))
