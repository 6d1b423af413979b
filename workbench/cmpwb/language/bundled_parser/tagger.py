"""Each word's parts of speech and features."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from cmpwb.language.bundled_parser.checkpoints import EMPTY, Embedding, checkpoint, word_vectors
from cmpwb.language.bundled_parser.graph import Graph
from cmpwb.language.encoder.encoder import Array

# UPOS, XPOS and features.
Tags = tuple[str, str, str]


class Tagger:
    def __init__(self) -> None:
        saved = checkpoint("pos")
        weights, vocabulary = saved["model"], saved["vocab"]
        self._words = Embedding(vocabulary["word"], weights["word_emb.weight"])
        self._letters = Embedding(vocabulary["char"], weights["charmodel.char_emb.weight"])
        self._features = vocabulary["feats"]["_id2unit"]
        self._upos, self._xpos = vocabulary["upos"]["_id2unit"], vocabulary["xpos"]["_id2unit"]

        graph = Graph(weights)
        word, vector, letters = graph.input(), graph.input(), graph.input()
        start = weights["charmodel.charlstm_h_init"], weights["charmodel.charlstm_c_init"]
        states = graph.lstm("charmodel.charlstm.lstm", letters, 0, *start)[0]
        attention = graph.op("Sigmoid", graph.linear("charmodel.char_attn", states))
        spelling = graph.linear("trans_char", graph.op("Gemm", attention, states, transA=1))
        parts = word, graph.linear("trans_pretrained", vector), spelling
        self._embed = graph.network(graph.op("Concat", *parts, axis=1))

        heads = ["upos_clf", "tag_clf.xpos"]
        heads += [f"tag_clf.feats.{n}" for n in range(len(self._features))]
        graph = Graph(weights)
        states = graph.highway_lstm("taggerlstm", graph.input())
        hidden = graph.op("Relu", graph.linear("upos_hid", states))
        best = [graph.op("ArgMax", graph.linear(head, hidden), axis=1) for head in heads]
        self._tag = graph.network(graph.op("Cast", graph.op("Concat", *best, axis=1), to=1))
        self._vector = lru_cache(50_000)(self._word_vector)
        self._named = lru_cache(10_000)(self._names)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[list[Tags]]:
        vectors = [[np.concatenate(list(map(self._vector, forms)))] for forms in sentences]
        chosen = dict(self._tag.each(vectors))
        return [
            [self._named(*row) for row in chosen[n][0].astype(int).tolist()]
            for n in range(len(sentences))
        ]

    def _word_vector(self, form: str) -> Array:
        lower = [form.lower()]
        return self._embed(self._words(lower), word_vectors()(lower), self._letters(form))[0]

    def _names(self, upos: int, xpos: int, *features: int) -> Tags:
        chosen = zip(self._features.items(), features, strict=True)
        joined = "|".join(f"{name}={values[n]}" for (name, values), n in chosen if n != EMPTY)
        return self._upos[upos], "_" if xpos == EMPTY else self._xpos[xpos], joined or "_"
