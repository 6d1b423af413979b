"""Finding a model by its name, and what can be known of it without loading it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cmpwb.formats.output.model_file import damaged, read_card, unnest, unpack
from cmpwb.language.parser_folder import BUNDLED
from cmpwb.pairs.component import views_digest
from cmpwb.reader.component import (
    FOLDER,
    ReaderFiles,
    bundled_digest,
    bundled_files,
    bundled_reader,
)
from cmpwb_store import models as stored
from cmpwb_store.database import Store
from cmpwb_store.encoding import digest
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json, Record

if TYPE_CHECKING:
    from cmpwb.pairs.views import Viewer
    from cmpwb.reader.reader import Reader

KERNEL_ONLY = "skip-node"
BUNDLED_FILES = {
    BUNDLED: Path(__file__).parents[1] / "assets" / "pairs.cmpwb",
    KERNEL_ONLY: Path(__file__).parents[1] / "assets" / "skip-node.cmpwb",
}


@dataclass(frozen=True)
class ModelFile:
    """`card` says how it was made. One from `model_tags` has no `content`, and cannot be loaded."""

    name: str
    digest: str
    card: Json = field(compare=False)
    content: bytes = field(compare=False, repr=False)

    @property
    def parser(self) -> str:
        return str(self.card["parser"])

    @property
    def summary(self) -> str:
        if self.card.get("bundled"):
            return f"{self.name}  (comes with cmpwb)"
        corpora = ", ".join(self.card["corpora"])
        return f"{self.name}  ({self.card['task']}, {self.card['examples']:,} from {corpora})"

    @property
    def reads_text(self) -> bool:
        """Otherwise it reads lines of trees."""
        return self.card["task"] != "pairs" or bool(self.card.get("structures_digest"))

    @property
    def reads_claims(self) -> bool:
        """Whether it holds a reader of its own."""
        return bool(self.card["task"] == "claims")

    @property
    def claims_from_pairs(self) -> bool:
        """The claims of a pair model that the user names are its pairs that have a winner."""
        return not self.reads_claims and self.name != BUNDLED

    @property
    def for_sentences(self) -> ModelFile:
        """The file that holds its pair classifier and structure model."""
        return bundled_file() if self.reads_claims else self

    @property
    def for_claims(self) -> ModelFile:
        """The file whose reader made the claims that have ids such as `12:3`."""
        return self if self.reads_claims else bundled_file()

    @property
    def reader(self) -> ReaderFiles:
        if self.reads_claims:
            return ReaderFiles(self.name, self.digest, partial(_own_reader, self))
        return ReaderFiles(BUNDLED, bundled_digest(), bundled_reader)

    @property
    def views(self) -> list[str]:
        """The view that each of its kernels sees."""
        return [kernel["view"] for kernel in self.for_sentences.card.get("kernels", ())]

    @property
    def viewer(self) -> type[Viewer]:
        """Builds the views as it saw them in training. Format 1 did not record `views_format`."""
        from cmpwb.pairs.views import viewer_for

        card = self.for_sentences.card
        if card["task"] == "pairs" and "views_format" not in card:
            from cmpwb.pairs.format1.views import Format1Viewer

            return Format1Viewer
        return viewer_for(bool(card.get("relations")))

    @property
    def maker(self) -> str:
        """Models with the same maker have the same pair trees, which are stored once."""
        card = self.for_sentences.card
        made = (card["parser"], self.views, card.get("structures_digest"), card.get("views_format"))
        return digest(*made, card.get("relations"), views_digest()).hex()

    def reader_files(self) -> dict[str, bytes]:
        if not self.reads_claims:
            return bundled_files()
        arrays = unnest("reader", unpack(self.content, self.name)[1])
        return {name: array.tobytes() for name, array in arrays.items()}

    def reviews_seen(self) -> Any:
        """The fingerprints of the texts that its reader was trained on."""
        if self.reads_claims:
            return unpack(self.content, self.name)[1]["trained_on"]
        import numpy as np

        return np.load(FOLDER / "trained_on.npy")

    def check_kind(self, record: Record) -> None:
        if bool(record.trees) == self.reads_text:
            wanted, given = ("text", "trees") if self.reads_text else ("trees", "text")
            raise CmpwbError(
                f"The model {self.name!r} reads {wanted}, but this is {given}. Pass --model with "
                f"one that was trained on {given}."
            )


def file_digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()


def model_file(name: str, content: bytes) -> ModelFile:
    card = read_card(content, name).get("card")
    if not isinstance(card, dict) or not {"task", "parser", "corpora", "examples"} <= set(card):
        raise damaged(name, ValueError("its card is incomplete"))
    return ModelFile(name, file_digest(content), card, content)


@cache
def bundled_file(name: str = BUNDLED) -> ModelFile:
    return model_file(name, BUNDLED_FILES[name].read_bytes())


def find_model(store: Store, name: str | None, *, content: bool = True) -> ModelFile:
    """A stored model called `skip-node` comes before the bundled one."""
    name = name or BUNDLED
    found = stored.model_digest(store, name)
    if name in BUNDLED_FILES and not found:
        return bundled_file(name)
    file = stored.model_file(store, name) if content or not found else b""
    return ModelFile(name, found or "", stored.model_card(store, name), file)


def model_tags(store: Store) -> list[ModelFile]:
    """Every model, the stored ones without their content."""
    names = dict.fromkeys((*BUNDLED_FILES, *(card["name"] for card in stored.list_models(store))))
    return [find_model(store, name, content=False) for name in names]


@lru_cache(2)
def _own_reader(file: ModelFile) -> Reader:
    from cmpwb.reader.reader import Reader

    files = file.reader_files()
    try:
        return Reader(files)
    except Exception as error:  # onnxruntime, tokenizers and NumPy share no error class.
        raise damaged(file.name, error) from error
