"""Fitting a reader's probabilities to reviews that it was not trained on."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from store.records import Labels, Record
from workbench.reader import scheme
from workbench.reader.decoding import read_review
from workbench.reader.reader import Heads, Reader
from workbench.reader.scoring import outcomes
from workbench.reader.words import Array


def calibrated(reader: Reader, reviews: Sequence[Record]) -> Heads:
    """Platt scaling for each relation, held near the present scale where examples are few."""
    readings = [(read_review(reader, r, None).claims, r.labels or Labels()) for r in reviews]
    rows = reader.heads.calibration.copy()
    for row, relation in zip(rows, scheme.RELATIONS, strict=True):
        found = [
            (outcome.claim.probability, outcome.right)
            for claims, labels in readings
            for outcome in outcomes(sorted(claims, key=lambda c: -c.probability), labels, relation)
        ]
        if found:
            given, right = np.array(found).T
            slope, offset = _platt(logit(given.clip(1e-4, 1 - 1e-4)), right)
            row *= slope
            row[-1] += offset
    return reader.heads._replace(calibration=rows)


def _platt(logits: Array, right: Array) -> Array:
    def loss(line: Array) -> float:
        margins = (2 * right - 1) * (line[0] * logits + line[1])
        return float(np.logaddexp(0, -margins).sum() + 2 * (line[0] - 1) ** 2 + line[1] ** 2)

    return np.asarray(minimize(loss, np.array([1.0, 0.0])).x)
