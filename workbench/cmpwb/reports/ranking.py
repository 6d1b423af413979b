"""Bradley-Terry strengths, with a term for being the product under review.

A beats B with odds of exp(A's strength - B's + home), where home is added in a review of A and
taken away in a review of B. The field, which stands for every unnamed side, has a strength too.
A brand's products start from one shared strength, and their own games move them from it. Where
there are many products, the games also say how far apart brands lie, and products within a brand.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cmpwb.reports.wins import FIELD, Game

Array = NDArray[Any]
Z_95 = 1.959964
# A product with fewer games is shown apart from the ranking.
ENOUGH_GAMES = 10
# A standard normal prior keeps an unbeaten product finite, and one lucky win from topping the list.
PRIOR_PRECISION = 1.0
# Half of its variance lies between brands, and half within a brand.
_START = 0.5 / PRIOR_PRECISION
# That prior counts for this many products when the games give a better one.
_PRIOR_PRODUCTS = 1
# With fewer products that have enough games, it stays as it is.
_MANY = 15
_FIELD_PRECISION = 0.25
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
# Takes records as they stand.
NO_HOME = Home(0.0, 1e-6)


class Rank(NamedTuple):
    """`low` and `high` bound a 95% interval on the strength.

    Products share a `league` if a chain of games links them. The largest league is 1.
    `wins`, `losses` and `draws` are against named products, and the next three against the field.
    A report gives the `tier`: see `Report.tiers`.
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
    field_wins: int = 0
    field_losses: int = 0
    field_draws: int = 0
    tier: int | None = None

    @property
    def games(self) -> int:
        """Against named products."""
        return self.wins + self.losses + self.draws

    @property
    def field_games(self) -> int:
        return self.field_wins + self.field_losses + self.field_draws


class Fit(NamedTuple):
    ranking: list[Rank]
    home: Home


class _Posterior:
    """Its parameters are the strength of each product, each brand and the field, then home.

    The field has one strength against the product under review, and one against any other. So
    only games between named products say what the home advantage is.
    """

    def __init__(
        self, games: Counter[Game], names: Sequence[str], brands: Mapping[str, str], prior: Home
    ) -> None:
        place = {name: i for i, name in enumerate(names)}
        shared = {b: i for i, b in enumerate(dict.fromkeys(brands.values()), len(names))}
        self.size = size = len(names) + len(shared) + 3
        results = [
            (place.get(a, field), place.get(b, field), home * (FIELD not in (a, b)), drawn, count)
            for (a, b, home, drawn), count in games.items()
            for field in [size - 2 - abs(home)]
        ]
        winners, losers, homes, drawn, self.counts = np.array(results).T
        self.scores = 1 - drawn / 2
        # Each game's three parameters, and what each is multiplied by.
        self.columns = np.stack([winners, losers, np.full_like(homes, size - 1)], axis=1)
        self.signs = np.stack([np.ones(len(homes)), -np.ones(len(homes)), homes], axis=1)
        self.centre = np.append(np.zeros(size - 1), prior.advantage)
        # The prior is on each parameter's distance from its parent, or else from its centre.
        self.children = np.array([place[name] for name in brands], dtype=int)
        self.parents = np.array([shared[brand] for brand in brands.values()], dtype=int)
        self.brands = np.arange(len(names), size - 3)
        self.precision = np.full(size, _FIELD_PRECISION)
        self.precision[-1] = prior.error**-2
        played = np.bincount(self.columns[:, :2].ravel(), self.counts.repeat(2), size)
        self.products = len(names)
        self.busiest = np.argsort(-played[: len(names)], kind="stable")[:_JOINT]
        self.proven = self.busiest[played[self.busiest] >= ENOUGH_GAMES]
        self.joint = np.concatenate(
            [self.busiest, self._brands_of(self.busiest), np.arange(size - 3, size)]
        )
        self._hold(np.full(2, _START))

    def _brands_of(self, products: Array) -> Array:
        return np.unique(self.parents[np.isin(self.children, products)])

    def _hold(self, spread: Array) -> None:
        """`spread` is the variance within a brand and between brands. With no brand, both add."""
        self.spread = spread
        self.precision[: self.products] = 1 / spread.sum()
        self.precision[self.children], self.precision[self.brands] = 1 / spread

    def learn_spread(self, at: Array, variances: Array) -> None:
        """One step of MacKay's rule, from the products that have enough games, and their brands.

        `variances` are those of the distances. A product with no brand speaks for both spreads.
        """
        squares, settled = self._distances(at) ** 2, 1 - variances * self.precision
        alone = np.setdiff1d(self.proven, self.children)
        parts = np.intersect1d(self.proven, self.children), self._brands_of(self.proven)
        spread = [
            (squares[part].sum() + share**2 * squares[alone].sum() + _PRIOR_PRODUCTS * _START)
            / (settled[part].sum() + share * settled[alone].sum() + _PRIOR_PRODUCTS)
            for part, share in zip(parts, self.spread / self.spread.sum(), strict=True)
        ]
        self._hold(np.array(spread))

    def _gaps(self, at: Array) -> Array:
        gaps: Array = (at[self.columns] * self.signs).sum(axis=1)
        return gaps

    def _distances(self, at: Array) -> Array:
        distances: Array = at - self.centre
        distances[self.children] -= at[self.parents]
        return distances

    def loss(self, at: Array) -> float:
        gaps = self._gaps(at)
        surprise = self.counts @ (np.logaddexp(0, gaps) - self.scores * gaps)
        return float(surprise + self.precision @ self._distances(at) ** 2 / 2)

    def derivatives(self, at: Array) -> tuple[Array, Any]:
        """The loss's gradient and its Hessian, which is sparse where there are many products."""
        from scipy.sparse import csr_array

        size, chances = self.size, (1 + np.tanh(self._gaps(at) / 2)) / 2
        children, parents = self.children, self.parents
        pulls = (self.counts * (chances - self.scores))[:, None] * self.signs
        held = self.precision * self._distances(at)
        slope = np.bincount(self.columns.ravel(), pulls.ravel(), size) + held
        slope -= np.bincount(parents, held[children], size)
        weights = (self.counts * chances * (1 - chances))[:, None, None]
        games = weights * self.signs[:, :, None] * self.signs[:, None]
        tie = self.precision[children]
        values = np.concatenate([games.ravel(), self.precision, tie, -tie, -tie])
        cells = np.concatenate(
            [
                (self.columns[:, :, None] * size + self.columns[:, None]).ravel(),
                np.arange(size) * (size + 1),
                parents * (size + 1),
                parents * size + children,
                children * size + parents,
            ]
        )
        if size <= _DENSE:
            return slope, np.bincount(cells, values, size * size).reshape(size, size)
        return slope, csr_array((values, np.divmod(cells, size)), (size, size))

    def mode(self, at: Array) -> tuple[Array, Any]:
        """By Newton's method from `at`, with the Hessian there."""
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import cg

        loss = self.loss(at)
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


def rank(
    games: Iterable[Game],
    prior: Home = UNKNOWN_HOME,
    brand: Callable[[str], str | None] = lambda _: None,
    rounds: int = 5,
) -> Fit:
    """Best first. `prior` is what is known of the home advantage before these games.

    The spread of the strengths is learnt in `rounds` steps.
    """
    counted = Counter(games)
    names = sorted({name for game in counted for name in game[:2]} - {FIELD})
    if not names:
        return Fit([], prior)
    posterior = _Posterior(counted, names, {n: b for n in names if (b := brand(n))}, prior)
    estimates, hessian = posterior.mode(posterior.centre)
    for _ in range(rounds if len(posterior.proven) >= _MANY else 0):
        posterior.learn_spread(estimates, _variances(posterior, hessian)[1])
        estimates, hessian = posterior.mode(estimates)
    *errors, home_error = np.sqrt(_variances(posterior, hessian)[0]).tolist()
    strengths = estimates[: len(names)] - estimates[posterior.busiest].mean()
    reach = np.outer((0, -Z_95, Z_95), errors[: len(names)])
    # Adding zero turns -0.0 into 0.0.
    bounds = (np.round(strengths + reach, 3) + 0.0).T.tolist()
    # By name: wins, losses and draws against named products, then against the field.
    records = {name: [0] * 6 for name in (*names, FIELD)}
    for game, count in counted.items():
        start = 3 * (FIELD in game[:2])
        records[game.winner][start + (2 if game.drawn else 0)] += count
        records[game.loser][start + (2 if game.drawn else 1)] += count
    ranks = []
    for name, league, (strength, low, high) in zip(names, _leagues(posterior), bounds, strict=True):
        won, lost, drawn, *field = records[name]
        few = sum(records[name]) < ENOUGH_GAMES
        ranks.append(Rank(name, won, lost, strength, low, high, league, drawn, few, *field))
    ranks.sort(key=lambda r: (-r.strength, r.losses - r.wins, r.entity))
    return Fit(ranks, Home(float(estimates[-1]), home_error))


def _variances(posterior: _Posterior, hessian: Any) -> tuple[Array, Array]:
    """Of each parameter, and of its distance from where the prior puts it."""
    from scipy.linalg import cholesky
    from scipy.linalg.lapack import dpotri

    top, kept = posterior.busiest, posterior.joint
    block = hessian[kept][:, kept]
    # By Cholesky, which takes a third of the steps and fills one triangle.
    upper = dpotri(cholesky(block if isinstance(block, np.ndarray) else block.toarray()))[0]
    covariance = upper + np.triu(upper, 1).T
    # The rest have few games, and are given the doubt that they would have with no brand.
    variances = 1 / (hessian.diagonal() - posterior.precision + 1 / posterior.spread.sum())
    variances[kept] = covariance.diagonal()
    distances = variances.copy()
    row = np.full(posterior.size, -1)
    row[kept] = np.arange(len(kept))
    known = row[posterior.children] >= 0
    children, parents = posterior.children[known], posterior.parents[known]
    distances[children] += variances[parents] - 2 * covariance[row[children], row[parents]]
    # Only differences mean anything, so strengths are measured from their mean.
    among = covariance[: len(top), : len(top)]
    variances[top] = np.maximum(among.diagonal() - 2 * among.mean(axis=1) + among.mean(), 0)
    return variances, distances


def _leagues(posterior: _Posterior) -> list[int]:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    met = coo_array((posterior.counts, posterior.columns[:, :2].T), (posterior.size,) * 2)
    parts = connected_components(met, directed=False)[1][: posterior.products].tolist()
    numbers = {part: number for number, (part, _) in enumerate(Counter(parts).most_common(), 1)}
    return [numbers[part] for part in parts]
