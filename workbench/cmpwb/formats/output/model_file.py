"""A model as one file: a zip of `card.json` and NumPy arrays. Loading it never runs code."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import read_array
from numpy.typing import NDArray

from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json

FORMAT = 3
# SQLite holds a gigabyte in one value.
MAX_FILE_BYTES = 900_000_000
MAX_UNPACKED_BYTES = 2 << 30

Arrays = dict[str, NDArray[Any]]


def pack(card: Json, arrays: Arrays) -> bytes:
    """Equal models give equal bytes, so a digest of the file can stand for the model."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:

        def add(name: str, content: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)

        add("card.json", json.dumps({**card, "format": FORMAT}, indent=1, sort_keys=True).encode())
        for name in sorted(arrays):
            content = io.BytesIO()
            np.save(content, arrays[name], allow_pickle=False)
            add(f"{name}.npy", content.getvalue())
    return buffer.getvalue()


def read_model_file(path: Path) -> bytes:
    if not path.is_file():
        raise CmpwbError(f"There is no model file {path}. Check the path.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise CmpwbError(f"{path} is past the limit of 900 MB for a model file.")
    return path.read_bytes()


def read_card(content: bytes, source: str) -> Json:
    """The file's description, without its arrays."""
    with _opened(content, source) as archive:
        card: Json = json.loads(archive.read("card.json"))
        if card["format"] > FORMAT:
            raise CmpwbError(
                f"{source} comes from a newer cmpwb (model format {card['format']}; this one "
                f"reads up to {FORMAT}). Upgrade cmpwb."
            )
    return card


def unpack(content: bytes, source: str) -> tuple[Json, Arrays]:
    card = read_card(content, source)
    with _opened(content, source) as archive:
        arrays = {
            name.removesuffix(".npy"): read_array(io.BytesIO(archive.read(name)))
            for name in archive.namelist()
            if name.endswith(".npy")
        }
        for name, array in arrays.items():
            if name.endswith("trained_on") and (array.ndim, array.dtype.kind) != (1, "u"):
                raise ValueError(f"{name} is not a list of fingerprints")
    return card, arrays


@contextmanager
def _opened(content: bytes, source: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise CmpwbError(f"{source} unpacks to more than the limit of 2 GB.")
            yield archive
    except CmpwbError:
        raise
    except Exception as error:  # zipfile, its codecs and NumPy's header reader share no class.
        raise damaged(source, error) from error


def damaged(source: str, cause: Exception) -> CmpwbError:
    return CmpwbError(
        f"{source} is not a cmpwb model, or is damaged ({cause}). Export it again with "
        "`cmpwb models export`."
    )


def nest(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Arrays) -> Arrays:
    start = f"{prefix}/"
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}
