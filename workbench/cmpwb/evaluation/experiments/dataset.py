"""A corpus's labelled pairs, one a row, held in memory while an experiment runs."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from cmpwb.formats.research.tree_lines import as_labels
from cmpwb.language.sentences import fingerprint
from cmpwb.models.model import structures_digest
from cmpwb.pairs.classifier import BINARY
from cmpwb.pairs.instances import Example, given_trees, needs_structures, viewers
from cmpwb.pairs.views import Viewer, viewer_for
from cmpwb.pipeline.workers import Workers
from cmpwb.structures.model import StructureModel, bundled_structure_model
from cmpwb.training.sentence_models import given_count, gold_class, parsed_corpora
from cmpwb_kernels import Tree
from cmpwb_kernels.compiling import Array
from cmpwb_store.database import Store
from cmpwb_store.encoding import digest
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Pair, Parse, Sentence, Side
from cmpwb_store.sentences import Which

# A winner's code is its place here.
WINNERS: tuple[Side | None, ...] = (None, "a", "b")


def content_hash(parts: Iterable[object]) -> str:
    total = hashlib.blake2b(digest_size=12)
    for part in parts:
        total.update(digest(part))
    return total.hexdigest()


class Dataset:
    """`labels` index `classes`, `winners` index `WINNERS`, and `sentences` index `parsed`.

    `given` is how many trees a line has, or 0 for text. With `relations`, the rows are the pairs
    that have a class.
    """

    def __init__(
        self,
        parsed: Sequence[tuple[Sentence, Parse]],
        given: int,
        structures: StructureModel | None,
        workers: Workers,
        relations: bool = False,
    ) -> None:
        parsed = [(s, p) for s, p in parsed if given or _labelled(s, relations)]
        self.parsed, self.given, self.structures = parsed, given, structures
        self.relations = relations
        self._workers = workers
        self._pairs = [s.all_pairs() if given else _labelled(s, relations) for s, _ in parsed]
        rows = [(s, pair) for (s, _), own in zip(parsed, self._pairs, strict=True) for pair in own]
        self.rows = rows
        self.ids = [sentence.pair_id(pair) for sentence, pair in rows]
        self.sentences = np.repeat(np.arange(len(parsed)), list(map(len, self._pairs)))
        self.groups = np.array([fingerprint(s.text) for s, _ in parsed], np.uint64)[self.sentences]
        names = [gold_class(pair, relations) for _, pair in rows]
        names = as_labels([s.category or "" for s, _ in rows]) if given else names
        self.classes = BINARY if set(names) <= set(BINARY) else tuple(sorted(set(names)))
        self.labels = np.searchsorted(self.classes, names)
        self.winners = np.array(
            [0 if relations else WINNERS.index(pair.winner) for _, pair in rows]
        )
        self._viewers: list[Viewer] = []
        self._columns: dict[str, list[Tree]] = {}

    def digest(self) -> str:
        """Of everything that the figures depend on, and of nothing that differs between stores."""
        read = ((s.text, s.mentions, s.pairs, s.trees, s.category, p) for s, p in self.parsed)
        return content_hash([*read, self.structures and structures_digest(self.structures)])

    def scorable(self) -> Array:
        """No sentence is scored by a system any part of which trained on it."""
        seen = self.structures.trained_on if self.structures else np.empty(0, np.uint64)
        return ~np.isin(self.groups, seen)

    def viewers(self) -> list[Viewer]:
        if not self._viewers and not self.given:
            viewer = viewer_for(self.relations)
            for done, (sentence, parse) in enumerate(self.parsed):
                if not done % 250:
                    self._workers.progress("Reading pairs", done, len(self.parsed))
                found = self.structures.analyse(sentence.text, parse) if self.structures else ()
                self._viewers += viewers(sentence, parse, found, self._pairs[done], viewer)
        return self._viewers

    def column(self, view: str) -> list[Tree]:
        """Every row's tree in one view."""
        if view not in self._columns:
            self._columns[view] = (
                [Tree.parse(given_trees(sentence, [view])[0]) for sentence, _ in self.parsed]
                if self.given
                else [viewer.view(view).tree for viewer in self.viewers()]
            )
        return self._columns[view]

    def examples(self, views: Sequence[str]) -> list[Example]:
        """The rows as `cmpwb train` makes them."""
        trees = zip(*map(self.column, views), strict=True)
        fields = self.labels, self.groups.tolist()
        return [
            Example(own, self.classes[label], group)
            for own, label, group in zip(trees, *fields, strict=True)
        ]


def load_dataset(
    store: Store,
    corpora: Sequence[Corpus],
    views: Sequence[str],
    *,
    whole: bool,
    workers: Workers,
    relations: bool = False,
) -> Dataset:
    """`whole` means that the whole product runs, which always reads structures."""
    given = given_count(store, corpora)
    which: Which = "all" if given else "labelled"
    parsed = list(parsed_corpora(store, corpora, which, corpora[0].parser, workers))
    if not any(given or _labelled(sentence, relations) for sentence, _ in parsed):
        raise CmpwbError(
            f"There are no {'pairs with a class' if relations else 'labelled pairs'} in "
            f"{', '.join(corpus.name for corpus in corpora)}. "
            "Ingest records that have them, or label some in `cmpwb tui`."
        )
    needed = whole or any(needs_structures(sentence, views) for sentence, _ in parsed)
    structures = bundled_structure_model() if needed else None
    return Dataset(parsed, given, structures, workers, relations)


def _labelled(sentence: Sentence, relations: bool) -> list[Pair]:
    return [pair for pair in sentence.all_pairs() if gold_class(pair, relations)]
