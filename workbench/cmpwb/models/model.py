"""A model as users name it: a pair classifier, a structure model, or both, in one file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from cmpwb.formats.output.model_file import Arrays, damaged, nest, pack, unnest, unpack
from cmpwb.language.parser_folder import BUNDLED
from cmpwb.language.sentences import fingerprint
from cmpwb.models.census import Census
from cmpwb.models.files import ModelFile, file_digest, find_model, model_file
from cmpwb.pairs.classifier import PairClassifier
from cmpwb.pairs.recipe import GIVEN_VIEW
from cmpwb.pairs.views import VIEWS
from cmpwb.structures.model import StructureModel, bundled_structure_model
from cmpwb_kernels.compiling import Array
from cmpwb_store import models as stored
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json, Parse, Sentence, Structure


@dataclass(frozen=True, eq=False)
class Model:
    """A loaded model file. `trained_on` holds its sentences' fingerprints.

    A file of format 1 or 2 has no `census`.
    """

    file: ModelFile
    pairs: PairClassifier | None
    structures: StructureModel | None
    trained_on: Array
    census: Census | None = None

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def card(self) -> Json:
        return self.file.card

    @property
    def parser(self) -> str:
        return self.file.parser

    def seen(self, texts: Iterable[str], *, pairs: bool = True, structures: bool = True) -> int:
        """How many of these sentences the chosen parts of the model were trained on."""
        known = [self.trained_on if pairs else self.trained_on[:0]]
        known += [self.structures.trained_on] if structures and self.structures else []
        prints = np.fromiter(map(fingerprint, texts), np.uint64)
        return int(np.isin(prints, np.concatenate(known)).sum())

    def find_structures(self, sentence: Sentence, parse: Parse) -> tuple[Structure, ...]:
        return self.structures.analyse(sentence.text, parse) if self.structures else ()


def model_bytes(
    card: Json,
    pairs: PairClassifier | None,
    structures: StructureModel | None,
    seen: Iterable[int],
    census: Census | None = None,
) -> bytes:
    parts: Json = {}
    arrays: Arrays = {"trained_on": np.unique(np.fromiter(seen, np.uint64))}
    arrays |= nest("census", census.to_arrays()) if census else {}
    for name, part in (("pairs", pairs), ("structures", structures)):
        if part:
            parts[name], own = part.to_arrays()
            arrays |= nest(name, own)
    return pack({"card": card, "parts": parts}, arrays)


def structures_digest(structures: StructureModel) -> str:
    return file_digest(pack(*structures.to_arrays()))


@lru_cache(4)
def read_model(file: ModelFile) -> Model:
    """A reader that was trained for claims goes with the bundled pairs and structures."""
    if file.reads_claims:
        file.reader.load()
        return replace(read_model(file.for_sentences), file=file)
    description, arrays = unpack(file.content, file.name)
    try:
        parts = description["parts"]
        pairs = structures = None
        if "pairs" in parts:
            pairs = PairClassifier.from_arrays(parts["pairs"], unnest("pairs", arrays), file.viewer)
        if "structures" in parts:
            structures = StructureModel.from_arrays(
                parts["structures"], unnest("structures", arrays)
            )
        elif file.card.get("bundled"):
            structures = bundled_structure_model()
        views = pairs.views if pairs else ()
        known = all(view in VIEWS if structures else view.startswith(GIVEN_VIEW) for view in views)
        if not (known and parts):
            raise ValueError("it is empty, or names a view that this cmpwb lacks")
        counted = unnest("census", arrays)
        census = Census.from_arrays(counted, pairs.detector) if pairs and counted else None
        return Model(file, pairs, structures, arrays["trained_on"], census)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise damaged(file.name, error) from error


def exported(file: ModelFile) -> bytes:
    """The bundled pair models share one file of structures, which a copy must carry itself."""
    if not file.card.get("bundled"):
        return file.content
    model = read_model(file)
    return model_bytes(file.card, model.pairs, model.structures, model.trained_on, model.census)


def load_model(store: Store, name: str | None) -> Model:
    """A stored model by name, or a bundled one."""
    return read_model(find_model(store, name))


def check_name(store: Store, name: str, *, force: bool) -> None:
    if name == BUNDLED or not name.strip() or not name.isprintable():
        raise CmpwbError(f"A model cannot be called {name!r}. Choose another name.")
    if not force and stored.model_digest(store, name):
        raise CmpwbError(f"The model {name!r} exists. Choose another name, or pass --force.")


def save_model(store: Store, name: str, content: bytes, *, force: bool) -> Model:
    file = model_file(name, content)
    model = read_model(file)
    with store.writing():
        check_name(store, name, force=force or stored.model_digest(store, name) == file.digest)
        stored.put_model(store, name, digest=file.digest, card=file.card, content=content)
    return model
