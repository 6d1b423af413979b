"""The `claims` layer, and which reader makes it. Importing this loads no model."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cmpwb.code_digest import code_digest
from cmpwb.language.doc import Doc, record_of
from cmpwb.language.entities import Entities, EntityList
from cmpwb.reader.long_lists import with_long_lists
from cmpwb_store.claims import Reading
from cmpwb_store.records import Record

if TYPE_CHECKING:
    from cmpwb.reader.reader import Reader

FOLDER = Path(__file__).parents[1] / "assets" / "reader"
FILES = (
    "encoder.onnx",
    "judge.onnx",
    "gate.onnx",
    "tokenizer.json",
    "heads.npz",
    "shared.onnx",
    "shared-tokenizer.json",
    "referee.npz",
)
# The share of the bundled reader's wins that were right in a blind check (docs/results.md). A
# report quotes it until it is audited.
MEASURED_PRECISION = 0.79


class ReaderFiles(NamedTuple):
    """The name of a reader's model, its digest, and how to load it."""

    name: str
    digest: str
    load: Callable[[], Reader]

    @property
    def code(self) -> str:
        return code_digest("reader/*.py")


def bundled_files() -> dict[str, bytes]:
    return {name: (FOLDER / name).read_bytes() for name in FILES}


@cache
def bundled_digest() -> str:
    total = hashlib.sha256()
    for name in FILES:
        total.update((FOLDER / name).read_bytes())
    return total.hexdigest()[:24]


@cache
def bundled_reader() -> Reader:
    from cmpwb.reader.reader import Reader

    return Reader(bundled_files())


@dataclass(frozen=True)
class ClaimReader:
    """It sees only a text, its subject and the user's list, so its answer is the same anywhere."""

    reader: ReaderFiles
    entities: Entities | None
    layer, needs = "claims", ()

    @property
    def weights(self) -> str:
        return self.reader.digest

    @property
    def settings(self) -> object:
        return self.entities, self.reader.code

    @cached_property
    def _listed(self) -> EntityList | None:
        return EntityList(self.entities) if self.entities else None

    def __call__(self, docs: Sequence[Doc]) -> list[Reading]:
        from cmpwb.reader.decoding import read_review

        reader = self.reader.load()

        def read(record: Record) -> Reading:
            return read_review(reader, record, self._listed)

        return [with_long_lists(read, record_of(doc)) for doc in docs]
