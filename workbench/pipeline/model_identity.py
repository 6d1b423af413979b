"""Telling which model a file is, without loading it."""

import hashlib
from pathlib import Path

# A pair model carries the structure model that it was trained with, so this one file is both.
BUNDLED_FILE = Path(__file__).parents[1] / "assets" / "pairs.cmpwb"


def file_digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()
