"""The encoder's word embeddings. Training leaves them alone, and reading them runs no network."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np
import onnx

from cmpwb.reader.words import Array, Vocabulary

_IN_PIECES = 0.4


def word_vectors(files: Mapping[str, bytes]) -> Callable[[str], Array]:
    """Gives a word's vector. It has length 1, or less if the word is known only by its pieces."""
    vocabulary = Vocabulary(files["tokenizer.json"].decode())
    table = _table(files["encoder.onnx"])
    # Taking the mean away also undoes the offset of int8, and its scale does not change an angle.
    mean = table.mean(axis=0, dtype=np.float32)

    @cache
    def vector(word: str) -> Array:
        pieces = list(vocabulary.entry(word)[0])
        total: Array = (table[pieces] - mean).sum(axis=0)
        return total / (np.linalg.norm(total) or 1) * (1 if len(pieces) == 1 else _IN_PIECES)

    return vector


def _table(model: bytes) -> Array:
    """The matrix with the most rows, which has one for each piece of the vocabulary."""
    tensors = onnx.load_from_string(model).graph.initializer
    table = max((each for each in tensors if len(each.dims) == 2), key=lambda each: each.dims[0])
    return np.asarray(onnx.numpy_helper.to_array(table))
