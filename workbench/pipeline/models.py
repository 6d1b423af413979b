"""A model as users name it: a pair classifier, a structure model, or both, in one file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from cmpwb_kernels.compiling import Array
from store import models as stored
from store.database import Store
from store.encoding import digest
from store.errors import CmpwbError
from store.records import Analysis, Json, Parse, Sentence, Structure
from workbench.formats.model_file import Arrays, damaged, nest, pack, unnest, unpack
from workbench.pairs.classifier import PairClassifier
from workbench.pairs.instances import given_trees, view_trees, viewers
from workbench.pairs.recipe import GIVEN_VIEW
from workbench.pairs.views import VIEWS
from workbench.pipeline.model_identity import BUNDLED_FILE, file_digest
from workbench.structures.model import StructureModel
from workbench.syntax.parser_folder import BUNDLED
from workbench.text.sentences import fingerprint


@dataclass(frozen=True, eq=False)
class Model:
    """`card` says how it was made. `trained_on` holds its sentences' fingerprints."""

    name: str
    content: bytes
    card: Json
    pairs: PairClassifier | None
    structures: StructureModel | None
    trained_on: Array

    @cached_property
    def digest(self) -> str:
        return file_digest(self.content)

    @property
    def parser(self) -> str:
        return str(self.card["parser"])

    @property
    def maker(self) -> str:
        """Models with the same maker have the same pair trees, which are stored once."""
        views = self.pairs.views if self.pairs else ()
        return digest(self.parser, views, self.card.get("structures_digest")).hex()

    def seen(self, texts: Iterable[str], *, pairs: bool = True, structures: bool = True) -> int:
        """How many of these sentences the chosen parts of the model were trained on."""
        known = [self.trained_on if pairs else self.trained_on[:0]]
        known += [self.structures.trained_on] if structures and self.structures else []
        prints = np.fromiter(map(fingerprint, texts), np.uint64)
        return int(np.isin(prints, np.concatenate(known)).sum())

    def find_structures(self, sentence: Sentence, parse: Parse) -> tuple[Structure, ...]:
        return self.structures.analyse(sentence.text, parse) if self.structures else ()

    def check_kind(self, sentence: Sentence) -> None:
        if bool(sentence.trees) == bool(self.structures):
            wanted, given = ("text", "trees") if self.structures else ("trees", "text")
            raise CmpwbError(
                f"The model {self.name!r} reads {wanted}, but this is {given}. Pass --model with "
                f"one that was trained on {given}."
            )

    def analyse(
        self, parsed: Sequence[tuple[Sentence, Parse]], *, trees: bool = False
    ) -> list[Analysis]:
        """With `trees`, the analyses keep the pair trees that they were made from."""
        for sentence, _ in parsed:
            self.check_kind(sentence)
        structures = [self.find_structures(sentence, parse) for sentence, parse in parsed]
        if self.pairs is None:
            return [Analysis(found) for found in structures]
        views = self.pairs.views
        if self.structures is None:
            predicted = self.pairs.predict([given_trees(sentence, views) for sentence, _ in parsed])
            return [Analysis((), (prediction,)) for prediction in predicted]
        groups = [
            viewers(sentence, parse, found, sentence.all_pairs())
            for (sentence, parse), found in zip(parsed, structures, strict=True)
        ]
        flat = [viewer for group in groups for viewer in group]
        rows = [view_trees(viewer, views) for viewer in flat]
        predictions, written = iter(self.pairs.predict(rows, flat)), iter(rows)
        return [
            Analysis(
                found,
                tuple(next(predictions) for _ in group),
                tuple(tuple(map(str, next(written))) for _ in group if trees),
            )
            for found, group in zip(structures, groups, strict=True)
        ]


def model_bytes(
    card: Json, pairs: PairClassifier | None, structures: StructureModel | None, seen: Iterable[int]
) -> bytes:
    parts: Json = {}
    arrays: Arrays = {"trained_on": np.unique(np.fromiter(seen, np.uint64))}
    for name, part in (("pairs", pairs), ("structures", structures)):
        if part:
            parts[name], own = part.to_arrays()
            arrays |= nest(name, own)
    return pack({"card": card, "parts": parts}, arrays)


def structures_digest(structures: StructureModel) -> str:
    return file_digest(pack(*structures.to_arrays()))


@lru_cache(4)
def read_model(name: str, content: bytes) -> Model:
    description, arrays = unpack(content, name)
    try:
        parts, card = description["parts"], description["card"]
        pairs = structures = None
        if "pairs" in parts:
            pairs = PairClassifier.from_arrays(parts["pairs"], unnest("pairs", arrays))
        if "structures" in parts:
            structures = StructureModel.from_arrays(
                parts["structures"], unnest("structures", arrays)
            )
        views = pairs.views if pairs else ()
        known = all(view in VIEWS if structures else view.startswith(GIVEN_VIEW) for view in views)
        if not (known and parts and {"task", "parser", "corpora", "examples"} <= set(card)):
            raise ValueError("its card is incomplete, or names a view that this cmpwb lacks")
        return Model(name, content, card, pairs, structures, arrays["trained_on"])
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise damaged(name, error) from error


def bundled_model() -> Model:
    return read_model(BUNDLED, BUNDLED_FILE.read_bytes())


def load_model(store: Store, name: str | None) -> Model:
    """A stored model by name, or the bundled one."""
    if name is None or name == BUNDLED:
        return bundled_model()
    return read_model(name, stored.model_file(store, name))


def check_name(store: Store, name: str, *, force: bool) -> None:
    if name == BUNDLED or not name.strip() or not name.isprintable():
        raise CmpwbError(f"A model cannot be called {name!r}. Choose another name.")
    if not force and stored.model_digest(store, name):
        raise CmpwbError(f"The model {name!r} exists. Choose another name, or pass --force.")


def save_model(store: Store, name: str, content: bytes, *, force: bool) -> Model:
    model = read_model(name, content)
    with store.writing():
        check_name(store, name, force=force or stored.model_digest(store, name) == model.digest)
        stored.put_model(store, name, digest=model.digest, card=model.card, content=content)
    return model
