"""Search by tree: the pairs of a corpus that hold a pattern. It loads no model, numba or torch."""

import json
import math
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from cmpwb.corpora.browsing import stored_parse
from cmpwb.explanations.patterns import Match, Pattern
from cmpwb.language.parser_folder import parser_key
from cmpwb.models.files import ModelFile
from cmpwb.pairs.layout import cases
from cmpwb.pairs.pair_tree import PLACEHOLDER, PairTree
from cmpwb.pairs.views import VIEWS
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_kernels import Tree
from cmpwb_store.browse import Row
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.parses import load_parses
from cmpwb_store.predictions import load_predicted_structures, pairs_with_opinion
from cmpwb_store.records import Corpus, Parse, Span
from cmpwb_store.sentences import load_sentences
from cmpwb_store.sifting import pair_places, sift_parses, sift_trees, trees_per_line

PAPER_VIEW = "pair-tree"
# How `explain` writes the reader's share of a score.
_READER_TERM = re.compile(r'the reader(?:, from "(?P<cue>.*)")?', re.DOTALL)
# These are made from the structures as well as the parse.
_STRUCTURED = ("setting", "verdict")
_BATCH = 200


class Lit(NamedTuple):
    """Where a pair holds the pattern."""

    view: str
    drawn: PairTree
    match: Match

    @property
    def words(self) -> list[Span]:
        return sorted(span for node in self.match.nodes if (span := self.drawn.spans[node]))


def searchable_views(store: Store, corpus: Corpus, model: ModelFile) -> list[str]:
    """The trees that a line came with; or the paper's, the model's and then the other views."""
    if given := trees_per_line(store, corpus):
        return [f"given-{n + 1}" for n in range(given)]
    return list(dict.fromkeys((PAPER_VIEW, *(v for v in model.views if v in VIEWS), *VIEWS)))


class TreeSearch:
    """`found` has the ids of the pairs so far, and `advance` looks at some more.

    With no `view` it searches the paper's tree of each parsed pair, and the model's views of each
    predicted one. `passed` counts the pairs that had no tree to search. `places` are the pairs to
    look at, in order, if not the corpus's.
    """

    def __init__(
        self,
        store: Store,
        corpus: Corpus,
        model: ModelFile,
        text: str,
        view: str | None = None,
        *,
        places: Sequence[int] | None = None,
    ) -> None:
        self.model, self.keys = model, Pipeline(model).keys
        self.found: list[str] = []
        self.seen = self.passed = 0
        self.places: Sequence[int] = ()
        self.views: list[str] = []
        if "reader_term" in model.for_sentences.card and (term := _READER_TERM.fullmatch(text)):
            self.found += pairs_with_opinion(store, corpus, self.keys.pairs, term["cue"])
            return
        self.pattern = Pattern(text)
        known = searchable_views(store, corpus, model)
        if view and view not in known:
            raise CmpwbError(f"There is no view {view!r}. Choose from: {', '.join(known)}.")
        given = PAPER_VIEW not in known
        stored = known if given else model.views
        self.views = [view] if view else [v for v in known if v == PAPER_VIEW or v in stored]
        self._stored = {name: stored.index(name) for name in self.views if name in stored}
        self._maker = None if given else model.maker
        self._parsers = list(dict.fromkeys((model.for_sentences.parser, corpus.parser)))
        # A fragment of the Subtree kernel is an entire subtree.
        kernels = model.for_sentences.card.get("kernels", ())
        self._whole = set(model.views) - {each["view"] for each in kernels if each["name"] != "st"}
        self.places = pair_places(store, corpus) if places is None else places

    @property
    def finished(self) -> bool:
        return self.seen >= len(self.places)

    def advance(self, store: Store, seconds: float, *, enough: float = math.inf) -> "TreeSearch":
        """For about this long, or until it has `enough` pairs."""
        deadline = time.monotonic() + seconds
        while not self.finished and len(self.found) < enough and time.monotonic() < deadline:
            batch = self.places[self.seen : self.seen + _BATCH]
            hits = self._search(store, batch)
            self.found += [hits[place] for place in batch if place in hits]
            self.seen += len(batch)
        return self

    def _search(self, store: Store, places: Sequence[int]) -> dict[int, str]:
        hits, searched, needles = {}, set(), self.pattern.needles()
        rows = sift_trees(store, places, self._maker, needles) if self._stored else []
        for place, name, text in rows:
            searched.add(place)
            if text is None:
                continue
            trees = json.loads(text)
            if any(
                all(any(needle in trees[at] for needle in group) for group in needles)
                and self._find(view, Tree.parse(trees[at]))
                for view, at in self._stored.items()
                if at < len(trees)
            ):
                hits[place] = name
        # Only the first view is ever built here: the one that was named, or else the paper's.
        done = searched if self.views[0] in self._stored else hits
        if self._maker and (rest := [place for place in places if place not in done]):
            hits |= self._build(store, rest, searched)
        self.passed += len(places) - len(searched)
        return hits

    def _build(self, store: Store, places: Sequence[int], searched: set[int]) -> dict[int, str]:
        """Search trees that are made now from the parses, and add their places to `searched`."""
        view, parsers = self.views[0], list(map(parser_key, self._parsers))
        needles = self.pattern.needles(but=PLACEHOLDER) if view == PAPER_VIEW else []
        rows = sift_parses(store, places, parsers, needles)
        searched.update(place for place, *_, likely in rows if not likely)
        wanted = {name: place for place, _, name, likely in rows if likely}
        numbers = sorted({number for _, number, _, likely in rows if likely})
        parses: dict[int, Parse] = {}
        for parser in reversed(parsers):
            parses |= load_parses(store, numbers, parser)
        structures = load_predicted_structures(store, numbers, self.keys.structures)
        hits = {}
        for sentence in load_sentences(store, numbers):
            if view in _STRUCTURED and sentence.number not in structures:
                continue
            pairs = {n: pair for pair in sentence.pairs if (n := sentence.pair_id(pair)) in wanted}
            found = structures.get(sentence.number, ())
            made = cases(sentence, parses[sentence.number], found, list(pairs.values()))
            for name, case in zip(pairs, made, strict=True):
                searched.add(wanted[name])
                if self._find(view, self.model.viewer(case).view(view).tree):
                    hits[wanted[name]] = name
        return hits

    def _find(self, view: str, tree: Tree) -> Match | None:
        return self.pattern.find(tree, whole=view in self._whole)

    def light(self, store: Store, row: Row) -> Lit | None:
        """In the first view that has it."""
        sentence, pair = row.sentence, row.pair
        if pair is None or not self.views:
            return None
        if sentence.trees:
            given = (
                Tree.parse(t) for at in self._stored.values() for t in sentence.trees[at : at + 1]
            )
            trees = (PairTree(tree, (None,) * len(tree)) for tree in given)
        elif parse := stored_parse(store, sentence, self._parsers):
            viewer = self.model.viewer(cases(sentence, parse, row.structures or (), [pair])[0])
            trees = (viewer.view(view) for view in self.views)
        else:
            return None
        for view, drawn in zip(self.views, trees, strict=False):
            if match := self._find(view, drawn.tree):
                return Lit(view, drawn, match)
        return None
