"""The bundled files, which `torch.save` wrote, read as NumPy arrays."""

import codecs
import io
import pickle
from collections import OrderedDict
from functools import cache
from typing import Any
from zipfile import ZipFile

import numpy as np

from cmpwb.language.encoder.encoder import Array
from cmpwb.language.parser_folder import BUNDLED_FOLDER

# The first entries of Stanza's vocabularies. The networks that spell have START and END instead.
PAD, UNKNOWN, EMPTY, ROOT = range(4)
START, END = EMPTY, ROOT


def _tensor(storage: Array, offset: int, shape: Any, strides: Any, *_: Any) -> Array:
    size = storage.itemsize
    return np.ndarray(shape, storage.dtype, storage, offset * size, [s * size for s in strides])


_ALLOWED = {
    "_codecs.encode": codecs.encode,
    "collections.OrderedDict": OrderedDict,
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch.FloatStorage": "<f4",
    "torch.HalfStorage": "<f2",
    "torch.LongStorage": "<i8",
}


class _Unpickler(pickle.Unpickler):
    """It makes arrays and plain values, and can run no other code."""

    def __init__(self, archive: ZipFile) -> None:
        super().__init__(io.BytesIO(archive.read("compact/data.pkl")))
        self._archive = archive

    def find_class(self, module: str, name: str) -> Any:
        return _ALLOWED[f"{module}.{name}"]

    def persistent_load(self, pid: Any) -> Array:
        _, kind, key, *_ = pid
        stored = np.frombuffer(self._archive.read(f"compact/data/{key}"), kind)
        return stored.astype(np.float32, copy=False)


def checkpoint(processor: str) -> Any:
    with ZipFile(BUNDLED_FOLDER / "en" / processor / "compact.pt") as archive:
        return _Unpickler(archive).load()


class Embedding:
    """A vector for each unit of a vocabulary: a character, a word or a tag."""

    def __init__(self, vocabulary: Any, table: Array) -> None:
        self.ids: dict[str, int] = vocabulary["_unit2id"]
        self.table = table

    def __call__(self, units: Any) -> Array:
        return self.table[[self.ids.get(unit, UNKNOWN) for unit in units]]


@cache
def word_vectors() -> Embedding:
    saved = checkpoint("pretrain")
    return Embedding(saved["vocab"], saved["emb"])
