"""Bradley-Terry strengths: a product beats another with odds of exp(the difference)."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array

# A standard normal prior keeps an unbeaten product finite, and one lucky win from topping the list.
_PRIOR_PRECISION = 1.0
_Z_95 = 1.959964
# Intervals allow for the uncertainty of this many of the most compared rivals; more costs n³.
_JOINT = 1500


class Rank(NamedTuple):
    """`low` and `high` bound a 95% interval on the strength.

    Products share a `league` if a chain of comparisons links them. The largest league is 1.
    """

    entity: str
    wins: int
    losses: int
    strength: float
    low: float
    high: float
    league: int


def rank(results: Iterable[tuple[str, str]]) -> list[Rank]:
    """From (winner, loser) results, best first."""
    from scipy.optimize import minimize
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components
    from scipy.special import expit

    games = Counter(results)
    names = sorted({name for game in games for name in game})
    if not names:
        return []
    place, n = {name: i for i, name in enumerate(names)}, len(names)
    winners, losers = (np.array([place[game[side]] for game in games]) for side in (0, 1))
    counts = np.array(list(games.values()), float)

    def loss(strengths: Array) -> tuple[float, Array]:
        gaps = strengths[winners] - strengths[losers]
        upsets = counts * expit(-gaps)
        slope = np.bincount(losers, upsets, n) - np.bincount(winners, upsets, n)
        prior = _PRIOR_PRECISION * strengths
        return counts @ np.logaddexp(0, -gaps) + prior @ strengths / 2, slope + prior

    strengths = minimize(loss, np.zeros(n), jac=True, method="L-BFGS-B", tol=1e-14).x
    chance = expit(strengths[winners] - strengths[losers])
    links = coo_matrix((counts * chance * (1 - chance), (winners, losers)), (n, n)).tocsr()
    links = links + links.T
    precision = np.asarray(links.sum(axis=1)).ravel() + _PRIOR_PRECISION
    variance = 1 / precision
    top = np.argsort(-precision, kind="stable")[:_JOINT]
    covariance = np.linalg.inv(np.diag(precision[top]) - links[top][:, top].toarray())
    # Only differences mean anything, so strengths are measured from their mean.
    variance[top] = covariance.diagonal() - 2 * covariance.mean(axis=1) + covariance.mean()
    margins = _Z_95 * np.sqrt(variance)
    parts = connected_components(links, directed=False)[1].tolist()
    leagues = {part: n for n, (part, _) in enumerate(Counter(parts).most_common(), 1)}
    wins, losses = np.bincount(winners, counts, n), np.bincount(losers, counts, n)
    ranks = []
    for i, name in enumerate(names):
        # Adding zero turns -0.0 into 0.0.
        strength, low, high = (
            round(float(strengths[i] + k * margins[i]), 3) + 0.0 for k in (0, -1, 1)
        )
        ranks.append(
            Rank(name, int(wins[i]), int(losses[i]), strength, low, high, leagues[parts[i]])
        )
    return sorted(ranks, key=lambda r: (-r.strength, r.losses - r.wins, r.entity))
