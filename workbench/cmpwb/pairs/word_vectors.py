"""The word vectors of the smoothed kernels: the bundled ones, or a file's."""

from __future__ import annotations

import json
import os
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from cmpwb.language.lexicon import noun_classes
from cmpwb.reader.component import bundled_files
from cmpwb_store.errors import CmpwbError

if TYPE_CHECKING:
    from cmpwb_kernels.vectors import WordVectors

BUNDLED = "bundled"
# The cosine that two nouns get from their class alone.
_CLASS_SHARE = 0.35


def word_vectors(path: str | os.PathLike[str] | None = None) -> WordVectors:
    """The `vectors` for `make_kernel`: a word2vec, fastText or GloVe text file's, or our own."""
    if path is None or path == BUNDLED:
        return _bundled()
    file = Path(path).expanduser().absolute()
    if not file.is_file():
        raise CmpwbError(f"There is no file of word vectors {file}. Check the path.")
    status = file.stat()
    return _read(file, (status.st_mtime_ns, status.st_size))


@lru_cache(2)
def _read(file: Path, version: object) -> WordVectors:
    from cmpwb.formats.research.vector_file import read_vectors
    from cmpwb_kernels.vectors import WordVectors

    return WordVectors(*read_vectors(file), name=str(file))


@cache
def _bundled() -> WordVectors:
    """The encoder's embedding of each word, and beside it a noun's class in WordNet."""
    import numpy as np

    from cmpwb.reader import embeddings
    from cmpwb_kernels.vectors import WordVectors

    files, classes = bundled_files(), noun_classes()
    pieces = json.loads(files["tokenizer.json"])["model"]["vocab"]
    words = sorted({*(piece for piece in pieces if piece.isalnum() and piece.isascii()), *classes})
    embed = embeddings.word_vectors(files)
    table = np.array([embed(word) for word in words], np.float32)
    table *= (1 - _CLASS_SHARE) ** 0.5 / np.linalg.norm(table, axis=1, keepdims=True)
    kinds = np.array([classes.get(word, "") for word in words])
    marks = kinds[:, None] == np.array(sorted(set(classes.values())))
    table = np.hstack([table, marks * np.float32(_CLASS_SHARE**0.5)])
    # A model holds its vectors, so they are kept as bytes.
    table *= 127 / np.abs(table).max(axis=1, keepdims=True)
    return WordVectors(words, table.round().astype(np.int8), name=BUNDLED)
