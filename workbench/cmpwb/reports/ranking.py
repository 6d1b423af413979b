"""Bradley-Terry strengths, with a term for being the product under review.

A beats B with odds of exp(A's strength - B's + home), where home is added in a review of A and
taken away in a review of B.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cmpwb.reports.wins import Game
from cmpwb_kernels.compiling import Array

Z_95 = 1.959964
# A product with fewer games is shown apart from the ranking.
ENOUGH_GAMES = 10
# A standard normal prior keeps an unbeaten product finite, and one lucky win from topping the list.
PRIOR_PRECISION = 1.0
# Intervals allow for the uncertainty of this many of the most compared rivals; more costs n³.
_JOINT = 1000
# Up to this many products, a dense matrix is quicker than a sparse one.
_DENSE = 200


class Home(NamedTuple):
    """The log-odds that being under review adds, with their standard error."""

    advantage: float
    error: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.advantage - Z_95 * self.error, self.advantage + Z_95 * self.error


UNKNOWN_HOME = Home(0.0, 2.0)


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
    draws: int
    few_games: bool

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws


class Fit(NamedTuple):
    ranking: list[Rank]
    home: Home


class _Posterior:
    """Its parameters are each product's strength, then the home advantage."""

    def __init__(self, games: Counter[Game], place: dict[str, int], prior: Home) -> None:
        results = [(place[g.winner], place[g.loser], g.home, g.drawn, n) for g, n in games.items()]
        winners, losers, homes, drawn, self.counts = np.array(results).T
        self.size = len(place) + 1
        self.scores = 1 - drawn / 2
        # Each game's three parameters, and what each is multiplied by.
        self.columns = np.stack([winners, losers, np.full_like(homes, len(place))], axis=1)
        self.signs = np.stack([np.ones(len(homes)), -np.ones(len(homes)), homes], axis=1)
        self.centre = np.append(np.zeros(len(place)), prior.advantage)
        self.precision = np.append(np.full(len(place), PRIOR_PRECISION), prior.error**-2)

    def _gaps(self, at: Array) -> Array:
        gaps: Array = (at[self.columns] * self.signs).sum(axis=1)
        return gaps

    def loss(self, at: Array) -> float:
        gaps = self._gaps(at)
        surprise = self.counts @ (np.logaddexp(0, gaps) - self.scores * gaps)
        return float(surprise + self.precision @ (at - self.centre) ** 2 / 2)

    def derivatives(self, at: Array) -> tuple[Array, Any]:
        """The loss's gradient and its Hessian, which is sparse where there are many products."""
        from scipy.sparse import csr_array

        size, chances = self.size, (1 + np.tanh(self._gaps(at) / 2)) / 2
        pulls = (self.counts * (chances - self.scores))[:, None] * self.signs
        slope = np.bincount(self.columns.ravel(), pulls.ravel(), size)
        slope += self.precision * (at - self.centre)
        weights = (self.counts * chances * (1 - chances))[:, None, None]
        values = np.append(weights * self.signs[:, :, None] * self.signs[:, None], self.precision)
        cells = self.columns[:, :, None] * size + self.columns[:, None]
        cells = np.append(cells, np.arange(size) * (size + 1))
        if size <= _DENSE:
            return slope, np.bincount(cells, values, size * size).reshape(size, size)
        return slope, csr_array((values, np.divmod(cells, size)), (size, size))

    def mode(self) -> tuple[Array, Any]:
        """By Newton's method, with the Hessian there."""
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import cg

        at, loss = self.centre, self.loss(self.centre)
        for _ in range(100):
            slope, hessian = self.derivatives(at)
            if self.size <= _DENSE:
                step = np.linalg.solve(hessian, slope)
            else:
                step = cg(hessian, slope, M=diags_array(1 / hessian.diagonal()), rtol=1e-8)[0]
            while np.abs(step).max() > 1e-6 and (lower := self.loss(at - step)) > loss:
                step = step / 2
            if np.abs(step).max() <= 1e-6:
                break
            at, loss = at - step, lower
        return at, hessian


def rank(games: Iterable[Game], prior: Home = UNKNOWN_HOME) -> Fit:
    """Best first. `prior` is what is known of the home advantage before these games."""
    counted = Counter(games)
    names = sorted({name for game in counted for name in game[:2]})
    if not names:
        return Fit([], prior)
    posterior = _Posterior(counted, {name: i for i, name in enumerate(names)}, prior)
    estimates, hessian = posterior.mode()
    errors = np.sqrt(_variances(hessian))
    # Adding zero turns -0.0 into 0.0.
    bounds = (np.round(estimates + np.outer((0, -Z_95, Z_95), errors), 3) + 0.0).T.tolist()
    won, lost, drawn = Counter[str](), Counter[str](), Counter[str]()
    for game, count in counted.items():
        (drawn if game.drawn else won)[game.winner] += count
        (drawn if game.drawn else lost)[game.loser] += count
    ranks = []
    for name, league, (strength, low, high) in zip(
        names, _leagues(posterior), bounds, strict=False
    ):
        few = won[name] + lost[name] + drawn[name] < ENOUGH_GAMES
        ranks.append(
            Rank(name, won[name], lost[name], strength, low, high, league, drawn[name], few)
        )
    ranks.sort(key=lambda r: (-r.strength, r.losses - r.wins, r.entity))
    return Fit(ranks, Home(float(estimates[-1]), float(errors[-1])))


def _variances(hessian: Any) -> Array:
    precision = hessian.diagonal()
    variances: Array = 1 / precision
    top = np.argsort(-precision[:-1], kind="stable")[:_JOINT]
    kept = np.append(top, len(precision) - 1)
    block = hessian[kept][:, kept]
    covariance = np.linalg.inv(block if isinstance(block, np.ndarray) else block.toarray())
    # Only differences mean anything, so strengths are measured from their mean.
    among = covariance[:-1, :-1]
    variances[top] = among.diagonal() - 2 * among.mean(axis=1) + among.mean()
    variances[-1] = covariance[-1, -1]
    return variances


def _leagues(posterior: _Posterior) -> list[int]:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    met = coo_array((posterior.counts, posterior.columns[:, :2].T), (posterior.size - 1,) * 2)
    parts = connected_components(met, directed=False)[1].tolist()
    numbers = {part: number for number, (part, _) in enumerate(Counter(parts).most_common(), 1)}
    return [numbers[part] for part in parts]
