"""What a noun is a kind of, by WordNet. `build_noun_kinds.py` writes the table."""

import gzip
import json
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).parents[1] / "assets" / "noun_kinds.json.gz"
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))


class _Table(NamedTuple):
    """Kinds are numbered. `above[k]` is the kind that k is a kind of, or -1.

    `plurals` has the irregular ones, and the nouns that only look plural, such as "species".
    """

    names: list[str]
    above: list[int]
    files: list[str]
    senses: dict[str, int]
    plurals: dict[str, str]


@cache
def _table() -> _Table:
    return _Table(**json.loads(gzip.decompress(TABLE.read_bytes())))


@lru_cache(100_000)
def singular(noun: str) -> str:
    """In lower case. A word that WordNet has under no other form is left as it is."""
    word, table = noun.lower(), _table()
    if word in table.plurals:
        return table.plurals[word]
    forms = (word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old))
    return next((form for form in forms if form in table.senses and len(form) > 2), word)


@lru_cache(100_000)
def kinds(noun: str) -> tuple[str, ...]:
    """Of its commonest sense, from the narrowest kind up, and then its WordNet file."""
    table = _table()
    sense = kind = table.senses.get(singular(noun), -1)
    found = []
    while kind >= 0:
        found.append(table.names[kind])
        kind = table.above[kind]
    return (*found, table.files[sense]) if found else ()
