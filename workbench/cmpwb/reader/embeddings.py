"""The encoder's word embeddings. Training leaves them alone, and reading them runs no network."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from cmpwb.reader.words import Array, Vocabulary

# Field numbers in onnx.proto. The `onnx` package, which knows them, is only needed for training.
_GRAPH, _INITIALIZER, _DIMENSIONS, _TYPE, _RAW_DATA = 7, 5, 1, 2, 9
_IN_PIECES = 0.4
_TYPES = {1: np.float32, 2: np.uint8, 3: np.int8}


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
    tensors = []
    for tensor in _fields(next(_fields(model, _GRAPH)), _INITIALIZER):
        if len(shape := tuple(_fields(tensor, _DIMENSIONS))) == 2:
            tensors.append((shape, tensor))
    shape, tensor = max(tensors, key=lambda each: each[0])
    kind = _TYPES[next(_fields(tensor, _TYPE))]
    return np.frombuffer(next(_fields(tensor, _RAW_DATA)), kind).reshape(shape)


def _fields(message: bytes, number: int) -> Iterator[Any]:
    return (f.data for f in UnknownFieldSet(Empty.FromString(message)) if f.field_number == number)
