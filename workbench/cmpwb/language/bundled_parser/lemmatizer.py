"""A word's lemma: from the treebank's list, or else spelt out by a network that can copy."""

import gzip
import json
from functools import lru_cache

import numpy as np

from cmpwb.language.bundled_parser.checkpoints import END, START, UNKNOWN, Embedding, checkpoint
from cmpwb.language.bundled_parser.graph import Graph
from cmpwb.language.encoder.encoder import Array


class Lemmatizer:
    def __init__(self) -> None:
        saved = checkpoint("lemma")
        weights, vocabulary = saved["model"], saved["vocab"]
        self._known: dict[str, dict[str, str]] = json.loads(gzip.decompress(saved["dicts"]))
        self._longest = saved["config"]["max_dec_len"]
        self._letters = Embedding(vocabulary["char"], weights["embedding.weight"])
        self._tags = Embedding(vocabulary["pos"], weights["pos_embedding.weight"])

        graph = Graph(weights)
        states, *last = graph.lstm("encoder", graph.input())
        # The decoder starts from the backward direction's last state, then the forward one's.
        hidden, cell = (
            graph.op("Flatten", graph.op("Gather", x, np.array([1, 0])), axis=0) for x in last
        )
        edit = graph.linear("edit_clf.2", graph.op("Relu", graph.linear("edit_clf.0", hidden)))
        self._encode = graph.network(states, hidden, cell, edit)

        prefix = "decoder.lstm_cell."
        graph = Graph(weights | {f"{k}_l0": v for k, v in weights.items() if k.startswith(prefix)})
        letter, states = graph.input(), graph.input()
        start = [graph.op("Unsqueeze", graph.input(), np.array([0])) for _ in range(2)]
        hidden, _, cell = graph.lstm(prefix[:-1], letter, 0, *start)
        wanted = graph.linear("decoder.attention_layer.linear_in", hidden)
        attention = graph.op("Gemm", wanted, states, transB=1)
        seen = graph.op("MatMul", graph.op("Softmax", attention), states)
        both = graph.op("Concat", seen, hidden, axis=1)
        out = graph.op("Tanh", graph.linear("decoder.attention_layer.linear_out", both))
        self._decode = graph.network(
            hidden,
            graph.op("Flatten", cell),
            graph.op("Softmax", graph.linear("dec2vocab", out)),
            graph.op("Sigmoid", graph.linear("copy_gate", out)),
            # The tag, which comes first, cannot be copied.
            graph.op("Softmax", graph.op("Slice", attention, *np.array([[1], [2**31], [1]]))),
        )
        self._guess = lru_cache(50_000)(self._guessed)

    def __call__(self, form: str, upos: str) -> str:
        listed = self._known.get(upos, {}).get(form) or self._known["*"].get(form)
        return listed or self._guess(form, upos)

    def _guessed(self, form: str, upos: str) -> str:
        units = ["<SOS>", *form, "<EOS>"]
        *encoded, edit = self._encode(np.vstack([self._tags([upos]), self._letters(units)]))
        kind = int(edit.argmax())
        return (form, form.lower())[kind - 1] if kind else self._spelt(units, *encoded) or form

    def _spelt(self, units: list[str], states: Array, hidden: Array, cell: Array) -> str:
        """Empty if it fails. A letter that the network never saw can only be copied."""
        known = self._letters.ids
        alphabet = [*known, *sorted(set(units) - known.keys())]
        source = [alphabet.index(unit) for unit in units]
        rows = [known.get(unit, UNKNOWN) for unit in alphabet]
        lemma, last = "", START
        while len(lemma) < self._longest and last != UNKNOWN:
            letter = self._letters.table[[rows[last]]]
            hidden, cell, made, copies, attention = self._decode(letter, states, hidden, cell)
            copied = np.bincount(source, attention[0], len(alphabet))
            last = int(((1 - copies[0]) * made[0, rows] + copies[0] * copied).argmax())
            if last == END:
                return lemma
            lemma += alphabet[last]
        return ""
