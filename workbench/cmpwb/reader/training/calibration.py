"""Fitting a reader's probabilities to reviews that it was not trained on."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from cmpwb.reader import scheme
from cmpwb.reader.decoding import read_with_evidence
from cmpwb.reader.reader import Heads, Reader
from cmpwb.reader.scoring import outcomes
from cmpwb.reader.words import Array
from cmpwb_store.records import Labels, Record

# The precision of a normal prior, which holds the weights near their start where claims are few.
_HOLD = 4.0


def calibrated(reader: Reader, reviews: Sequence[Record]) -> Heads:
    """Logistic regression for each relation, from a claim's evidence to whether it was right."""
    read = [(*read_with_evidence(reader, r, None), r.labels or Labels()) for r in reviews]
    rows = reader.heads.calibration.copy()
    for row, relation in zip(rows, scheme.RELATIONS, strict=True):
        found = [
            (evidence[outcome.claim], outcome.right)
            for reading, evidence, labels in read
            for outcome in outcomes(
                sorted(reading.claims, key=lambda claim: -claim.probability), labels, relation
            )
        ]
        if found:
            row[:] = _fit(row.copy(), *map(np.array, zip(*found, strict=True)))
    return reader.heads._replace(calibration=rows)


def _fit(start: Array, evidence: Array, right: Array) -> Array:
    def loss(weights: Array) -> float:
        margins = (2 * right - 1) * (evidence @ weights)
        return float(np.logaddexp(0, -margins).sum() + _HOLD * ((weights - start) ** 2).sum() / 2)

    return np.asarray(minimize(loss, start).x)
