"""Looking at stored pairs and sentences. Importing this loads no model, numba or torch."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from store.database import Store
from store.errors import CmpwbError
from store.models import list_models, model_digest, model_file
from store.records import Json, Pair, Parse, Sentence
from store.sentences import get_pair, get_sentence
from workbench.language.parser_folder import BUNDLED

_BUNDLED_FILE = Path(__file__).parents[1] / "assets" / "pairs.cmpwb"


class ModelTag(NamedTuple):
    """What can be known of a model without loading it. The bundled one's `card` is empty."""

    name: str
    digest: str
    card: Json

    @property
    def parser(self) -> str:
        return str(self.card.get("parser", BUNDLED))

    @property
    def summary(self) -> str:
        if not self.card:
            return f"{self.name}  (comes with cmpwb)"
        corpora = ", ".join(self.card["corpora"])
        return f"{self.name}  ({self.card['task']}, {self.card['examples']:,} from {corpora})"


class Subject(NamedTuple):
    """A sentence, with one of its pairs if it has any. A typed one brings its `parse`."""

    sentence: Sentence
    pair: Pair | None
    parse: Parse | None = None

    @property
    def id(self) -> str:
        return self.sentence.pair_id(self.pair) if self.pair else str(self.sentence.number)


@cache
def _bundled_tag() -> ModelTag:
    digest = hashlib.blake2b(_BUNDLED_FILE.read_bytes(), digest_size=12).hexdigest()
    return ModelTag(BUNDLED, digest, {})


def model_tags(store: Store) -> list[ModelTag]:
    stored = [
        ModelTag(c["name"], model_digest(store, c["name"]) or "", c) for c in list_models(store)
    ]
    return [_bundled_tag(), *stored]


def model_tag(store: Store, name: str | None) -> ModelTag:
    tags = {tag.name: tag for tag in model_tags(store)}
    if name and name not in tags:
        model_file(store, name)  # Refuses, naming the models that there are.
    return tags[name or BUNDLED]


def find_subject(store: Store, wanted: str) -> Subject:
    """By a pair's id, or by a sentence's number, which gives its first pair."""
    if ":" in wanted:
        return Subject(*get_pair(store, wanted))
    if not wanted.isdecimal() or len(wanted) > 18:
        raise CmpwbError(f"{wanted!r} is no id. `cmpwb browse --corpus NAME` shows the ids.")
    sentence = get_sentence(store, int(wanted))
    return Subject(sentence, sentence.pairs[0] if sentence.pairs else None)
