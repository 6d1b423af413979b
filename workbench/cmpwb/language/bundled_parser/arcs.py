"""The biaffine parser (Dozat and Manning 2017): scores for each word's head and relation."""

from collections.abc import Sequence

import numpy as np

from cmpwb.language.bundled_parser.checkpoints import ROOT, Embedding, checkpoint, word_vectors
from cmpwb.language.bundled_parser.graph import Graph
from cmpwb.language.bundled_parser.spanning_tree import best_tree
from cmpwb.language.bundled_parser.tagger import Tags
from cmpwb.language.encoder.encoder import Array


def _biaffine(graph: Graph, name: str, states: str) -> tuple[str, str]:
    """Vectors for a word as dependent, one for each output, and as head. A score is a product."""
    weights = graph.weights
    form = weights[f"{name}.scorer.W_bilin.weight"].transpose(2, 1, 0).copy()
    form[:, -1, -1] += weights[f"{name}.scorer.W_bilin.bias"]
    form = form.reshape(-1, form.shape[2])
    dependent = graph.op("Relu", graph.linear(f"{name}.W1", states))
    # A head's vector ends in a 1.
    weight = np.pad(weights[f"{name}.W2.weight"], ((0, 1), (0, 0)))
    head = graph.op("Relu", graph.affine(states, weight, np.append(weights[f"{name}.W2.bias"], 1)))
    return graph.affine(dependent, form[:, :-1], form[:, -1]), head


class Attacher:
    def __init__(self) -> None:
        saved = checkpoint("depparse")
        weights, vocabulary = saved["model"], saved["vocab"]
        self._relations = vocabulary["deprel"]["_id2unit"][ROOT + 1 :]
        self._embeddings = [word_vectors()] + [
            Embedding(vocabulary[name], weights[f"{name}_emb.weight"])
            for name in ("word", "lemma", "upos", "xpos")
        ]
        graph = Graph(weights)
        vector, word, lemma, upos, xpos = (graph.input() for _ in self._embeddings)
        parts = graph.linear("trans_pretrained", vector), word, lemma, graph.op("Add", upos, xpos)
        states = graph.highway_lstm("parserlstm", graph.op("Concat", *parts, axis=1))
        names = "unlabeled", "linearization", "distance", "deprel"
        self._vectors = graph.network(*(v for n in names for v in _biaffine(graph, n, states)))

    def __call__(
        self, sentences: Sequence[tuple[Sequence[str], Sequence[str], Sequence[Tags]]]
    ) -> list[list[tuple[int, str]]]:
        """From forms, lemmas and tags: each word's head, from 1 or 0 for the root, and relation."""
        given = [self._embedded(*sentence) for sentence in sentences]
        trees = {place: self._tree(*vectors) for place, vectors in self._vectors.each(given)}
        return [trees[place] for place in range(len(given))]

    def _embedded(
        self, forms: Sequence[str], lemmas: Sequence[str], tags: Sequence[Tags]
    ) -> list[Array]:
        lower = [form.lower() for form in forms]
        upos, xpos, _ = zip(*tags, strict=True)
        columns = lower, lower, [lemma.lower() for lemma in lemmas], upos, xpos
        return [embed(["<ROOT>", *c]) for embed, c in zip(self._embeddings, columns, strict=True)]

    def _tree(self, *vectors: Array) -> list[tuple[int, str]]:
        arcs, side, distance = (vectors[n] @ vectors[n + 1].T for n in (0, 2, 4))
        dependents, heads = vectors[6:]
        places = np.arange(len(arcs), dtype=np.float32)
        ahead = places - places[:, None]
        arcs -= np.logaddexp(0, -side * np.sign(ahead))
        arcs -= np.log1p((abs(ahead) - 1 - np.logaddexp(0, distance)) ** 2 / 2)
        tree = best_tree(arcs)
        dependents = dependents.reshape(len(arcs), len(self._relations), -1)
        labels = (dependents @ heads[tree, :, None])[:, :, 0].argmax(1)
        named = [self._relations[label] for label in labels.tolist()]
        return list(zip(tree.tolist(), named, strict=True))[1:]
