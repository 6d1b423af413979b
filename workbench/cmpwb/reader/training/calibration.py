"""Fitting a reader's probabilities to labels that it was not trained on."""

from collections.abc import Sequence
from copy import copy

import numpy as np
from scipy.optimize import minimize

from cmpwb.reader import scheme
from cmpwb.reader.decoding import read_with_evidence
from cmpwb.reader.pair_reading import read_pairs
from cmpwb.reader.reader import Heads, Reader
from cmpwb.reader.scoring import outcomes
from cmpwb.reader.words import Array
from cmpwb_store.records import Labels, Record, Sentence

# The precision of a normal prior, which holds the weights near their start where claims are few.
_HOLD = 4.0


def calibrated(reader: Reader, reviews: Sequence[Record]) -> Heads:
    """Logistic regression for each relation, from a claim's evidence to whether it was right.

    The judge's own probabilities come first, since they decide what the referee is asked.
    """
    alone = copy(reader)
    alone.referee = None
    heads = reader.heads._replace(calibration=_fitted(alone, reviews, reader.heads.calibration))
    if reader.referee:
        both = copy(reader)
        both.heads = heads
        heads = heads._replace(refereed=_fitted(both, reviews, heads.refereed))
    return heads


def _fitted(reader: Reader, reviews: Sequence[Record], start: Array) -> Array:
    read = [(*read_with_evidence(reader, r, None), r.labels or Labels()) for r in reviews]
    rows = start.copy()
    for row, relation in zip(rows, scheme.RELATIONS, strict=True):
        found = [
            (evidence[outcome.claim][: len(row)], outcome.right)
            for reading, evidence, labels in read
            for outcome in outcomes(
                sorted(reading.claims, key=lambda claim: -claim.probability), labels, relation
            )
            if evidence[outcome.claim][-1] == bool(reader.referee)
        ]
        if found:
            row[:] = _fit(row.copy(), *map(np.array, zip(*found, strict=True)))
    return rows


def pairing(reader: Reader, compared: Sequence[Sentence], favoured: Sequence[Sentence]) -> Array:
    """The weights of a pair's two answers, each from sentences whose labels mean it."""

    def rows(sentences: Sequence[Sentence]) -> tuple[Array, ...]:
        found = [
            (readings[pair[:2]].evidence, pair.label, pair.winner is not None)
            for sentence in sentences
            for readings in [read_pairs(reader, sentence)]
            for pair in sentence.pairs
            if pair[:2] in readings
        ]
        return tuple(map(np.array, zip(*found, strict=True)))

    evidence, labels, _ = rows(compared)
    comparison = _fit(np.array([0.5, 0, 0.5, 0, 0, 0]), evidence, labels)
    evidence, _, won = rows(favoured)
    favour = _fit(np.array([0, 0.5, 0, 0.5, 0, 0]), evidence, won)
    return np.stack([comparison, favour])


def _fit(start: Array, evidence: Array, right: Array) -> Array:
    def loss(weights: Array) -> float:
        margins = (2 * right - 1) * (evidence @ weights)
        return float(np.logaddexp(0, -margins).sum() + _HOLD * ((weights - start) ** 2).sum() / 2)

    return np.asarray(minimize(loss, start).x)
