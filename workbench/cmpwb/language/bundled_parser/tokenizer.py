"""Where tokens end, and where one such as "don't" divides into words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from cmpwb.language.bundled_parser.checkpoints import PAD, Embedding, checkpoint
from cmpwb.language.bundled_parser.graph import Graph
from cmpwb.language.encoder.encoder import Array
from cmpwb_store.records import Span

_UNIT, _SPACES = re.compile(r" +|.", re.S), re.compile("  +")
# An e-mail or web address is one token, whatever the network says.
_ADDRESS = re.compile(
    r"""(?<![a-z\d.+_-])[a-z\d.+_-]++@(?:[a-z\d-]++\.)+[a-z\d-]+
    | (?:https?://|www\.)[a-zA-Z\d-]++\.[^\s"]{2,}
    | (?<![a-zA-Z\d])[a-zA-Z\d]++\.(?:gov|org|edu|net|com?)\.[^\s"]{2,}""",
    re.X,
)


class Tokenizer:
    def __init__(self) -> None:
        saved = checkpoint("tokenize")
        self._characters = Embedding(saved["vocab"], saved["model"]["embeddings.weight"])
        graph = Graph(saved["model"])
        first = graph.lstm("rnn", graph.input())[0]
        sharpness = np.array([saved["config"]["hier_invtemp"]])
        ends = graph.op("Sigmoid", graph.op("Mul", graph.linear("tok_clf", first), sharpness))
        second = graph.lstm("rnn2", graph.op("Mul", first, ends))[0]
        scores = [
            graph.op("Add", graph.linear(name, first), graph.linear(f"{name}2", second))
            for name in ("tok_clf", "sent_clf", "mwt_clf")
        ]
        self._scores = graph.network(graph.op("Concat", *scores, axis=1))

        saved = checkpoint("mwt")
        self._known = saved["dict"]
        self._letters = Embedding(saved["vocab"], saved["model"]["embedding.weight"])
        graph = Graph(saved["model"])
        states = graph.lstm("encoder", graph.lstm("encoder", graph.input())[0], 1)[0]
        hidden = graph.op("Relu", graph.linear("output_layer.0", states))
        self._cuts = graph.network(graph.linear("output_layer.2", hidden))
        self._lengths = lru_cache(20_000)(self._word_lengths)

    def __call__(self, texts: Sequence[str]) -> list[list[Span]]:
        """The words of texts whose only white space is spaces. A word may hold some."""
        units = [_SPACES.sub(" ", text.rstrip()) for text in texts]
        scores = dict(self._scores.each([[self._described(each)] for each in units]))
        return [
            list(self._words(text, units[n], scores[n][0])) if units[n] else []
            for n, text in enumerate(texts)
        ]

    def _described(self, units: str) -> Array:
        features = np.zeros((len(units) + 1, 5), np.float32)
        for column, test in enumerate((" ".__eq__, str.isupper, str.isdecimal)):
            features[:-1, column] = np.frombuffer(bytes(map(test, units)), np.uint8)
        features[len(units) - 1, 3] = features[0, 4] = 1
        vectors = np.vstack([self._characters(units), self._characters.table[PAD]])
        return np.hstack([vectors, features])

    def _words(self, text: str, units: str, scores: Array) -> Iterator[Span]:
        starts = [match.start() for match in _UNIT.finditer(text)]
        token, sentence, several = scores[:-1].T
        # An end must be likelier than none, with the likelier answer to each other question.
        ends = token > np.logaddexp(0, -abs(sentence)) + np.logaddexp(0, -abs(several))
        divides = ends & (several > 0)
        ends[-1] = True
        for address in _ADDRESS.finditer(units):
            ends[address.start() : address.end()] = False
            ends[address.end() - 1] = True
        start = 0
        for last in np.flatnonzero(ends).tolist():
            end = starts[last] + 1
            form = text[start:end].lstrip()
            lengths = self._lengths(form) if divides[last] and form else [len(form)]
            yield from map(Span._make, pairwise(accumulate(lengths, initial=end - len(form))))
            start = end

    def _word_lengths(self, token: str) -> list[int]:
        plain = token.isupper() or (token[0].isupper() and token[1:].islower())
        words = self._known.get(token) or (plain and self._known.get(token.lower()))
        if not words:
            scores = self._cuts(self._letters(["<SOS>", *token, "<EOS>"]))[0][1:-1]
            words = "".join(" " * cut + c for c, cut in zip(token, scores.argmax(1), strict=True))
        lengths = [len(word) for word in words.split()]
        return lengths if sum(lengths) == len(token) else [len(token)]
