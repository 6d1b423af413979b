"""Scores from the shared encoder: predicates, roles, scales, and the words of each phrase.

One pass over a sentence serves all its predicates. `tagger_training.py` has the same sums in torch.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np

from cmpwb.language.encoder.encoder import GRAPH, TOKENIZER, Array, Encoder, Pieces, linear
from cmpwb.structures.assembly import Choice, Detail
from cmpwb.structures.decoder import ARGUMENT_LABELS, ROLE_LABELS, Scores
from cmpwb.structures.linear import log_softmax
from cmpwb_store.records import Parse, Span

# What a word is part of, for one predicate.
PARTS = (*ROLE_LABELS, "counterpart", "about")
# For a predicate and a word: the word's role and argument type as a head, and then its part.
CUTS = (len(ROLE_LABELS), len(ROLE_LABELS) + len(ARGUMENT_LABELS))
FARTHEST = 12
# Attention grows with the square of the length, so a longer sentence is read in pieces.
_MOST_WORDS = 100


def pieces_of(pieces: Pieces, parse: Parse) -> tuple[Array, Array]:
    """The ids, and the first and last piece of each word. Row 0 stands for the implicit figure."""
    ids, places = [pieces.open], [(0, 0)]
    for node, word in enumerate(parse):
        own = pieces.of(word.text, not node or parse[node - 1].end < word.start)
        places.append((len(ids), len(ids) + len(own) - 1))
        ids += own
    return np.array([*ids, pieces.close]), np.array(places)


def distances(predicate: int, rows: Array) -> Array:
    """Rows of the table of distances. The implicit figure has the last."""
    return np.where(rows, (rows - 1 - predicate).clip(-FARTHEST, FARTHEST) + FARTHEST, -1)


class Tagger:
    """`weights` are an adapter for the encoder, and the layers above it."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = dict(weights)
        self._layers = {
            name: weights[name].astype(np.float32)
            for name in ("types", "poles", "predicate", "word", "distance", "answers")
        }
        self._states = lru_cache(8)(self._read)
        self._words = lru_cache(8)(lambda parse: linear(self._layers["word"], self._states(parse)))

    @cached_property
    def _loaded(self) -> tuple[Encoder, Pieces]:
        return Encoder(GRAPH.read_bytes(), self.weights), Pieces(TOKENIZER.read_text("utf-8"))

    def _read(self, parse: Parse) -> Array:
        encoder, pieces = self._loaded
        rows = []
        for start in range(0, len(parse), _MOST_WORDS):
            ids, places = pieces_of(pieces, parse[start : start + _MOST_WORDS])
            rows.append(encoder.states(ids)[places].mean(axis=1)[bool(start) :])
        return np.concatenate(rows)

    def types(self, parse: Parse) -> Array:
        """Logits of each word's predicate type."""
        return linear(self._layers["types"], self._states(parse)[1:])

    def arguments(self, parse: Parse, predicate: int, candidates: Sequence[int | None]) -> Scores:
        rows = np.array([0 if node is None else node + 1 for node in candidates])
        return Scores(*self._answers(parse, predicate, rows)[:2])

    def poles(self, parse: Parse, predicate: int, scale_word: int) -> Array:
        """Logits of each scale and direction."""
        both = self._states(parse)[[predicate + 1, scale_word + 1]].ravel()
        return linear(self._layers["poles"], both)

    def _answers(self, parse: Parse, predicate: int, rows: Array) -> list[Array]:
        layers, states = self._layers, self._states(parse)
        one, gate = np.split(linear(layers["predicate"], states[predicate + 1]), 2)
        other, gated = np.hsplit(self._words(parse)[rows], 2)
        hidden = one + other + gate * gated + layers["distance"][distances(predicate, rows)]
        return np.hsplit(linear(layers["answers"], np.maximum(hidden, 0)), CUTS)

    def detail(self, parse: Parse, predicate: int, chosen: Sequence[Choice]) -> Detail:
        """Each phrase is the run of words around its head that the tagger likes best."""
        near = range(max(predicate - _MOST_WORDS, 0), min(predicate + _MOST_WORDS, len(parse)))
        parts = self._answers(parse, predicate, np.array(near) + 1)[2]
        free = {*near} - {predicate, *(choice.head for choice in chosen)}
        extents = {}
        for role, head, _ in chosen:
            if head is not None:
                column = PARTS.index(role)
                lead = parts[:, column] - np.delete(parts, column, axis=1).max(axis=1)
                gains = {node: float(lead[node - near.start]) for node in free}
                first, last = extents[head] = _reach(gains, head, -1), _reach(gains, head, 1)
                free -= {*range(first, last + 1)}
        runs: dict[str | None, list[Span]] = {part: [] for part in PARTS}
        best = {node: PARTS[parts[node - near.start].argmax()] for node in free}
        for part, nodes in groupby(near, best.get):
            run = list(nodes)
            runs[part].append(Span(parse[run[0]].start, parse[run[-1]].end))
        counterpart = max(runs["counterpart"], key=lambda run: run.end - run.start, default=None)
        for role, head, _ in chosen:
            if head is not None:
                best |= dict.fromkeys(range(extents[head][0], extents[head][1] + 1), role)
        logs = log_softmax(parts)
        total = sum(logs[n - near.start, PARTS.index(best[n])] for n in near if n in best)
        return Detail(extents, None, None, counterpart, tuple(runs["about"]), float(np.exp(total)))


def _reach(gains: Mapping[int, float], head: int, step: int) -> int:
    """The end of the run from the head that gains most, over the words that are still free."""
    node, total, best = head, 0.0, (0.0, head)
    while (node := node + step) in gains:
        total += gains[node]
        best = max(best, (total, node), key=lambda each: each[0])
    return best[1]
