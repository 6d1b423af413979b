"""The ranking of many products, in simulated markets whose true strengths are known."""

import itertools

import numpy as np
import pytest

from cmpwb.reports import ranking
from cmpwb.reports.ranking import Rank, rank
from cmpwb.reports.tiers import tiers
from cmpwb.reports.wins import FIELD, Game

HOME = 1.5
PRODUCTS, BRANDS, FIELD_STRENGTH = 80, 10, 0.4


def brand(name):
    return f"brand {int(name) % BRANDS}"


def market(seed, spread, shared=0.5):
    """The true strengths, and two independent draws of games, a third of them against the field.

    `shared` is the part of the strengths' variance that lies between brands.
    """
    rng = np.random.default_rng(seed)
    own, brands = rng.normal(size=PRODUCTS), np.resize(rng.normal(size=BRANDS), PRODUCTS)
    truth = spread * (own * (1 - shared) ** 0.5 + brands * shared**0.5)
    truth -= truth.mean()
    fame = rng.lognormal(size=PRODUCTS)
    names, strengths = [*map(str, range(PRODUCTS)), FIELD], np.append(truth, FIELD_STRENGTH)

    def games(count=2400):
        hosts, guests = rng.choice(PRODUCTS, (2, count), p=fame / fame.sum())
        guests[rng.random(count) < 1 / 3] = PRODUCTS
        won = rng.logistic(size=count) < strengths[hosts] - strengths[guests] + HOME
        return [
            Game(names[a], names[b], 1) if win else Game(names[b], names[a], -1)
            for a, b, win in zip(hosts, guests, won, strict=True)
            if a != b
        ]

    return dict(zip(names, truth, strict=False)), games(), games()


def kept_order(tiers, strengths):
    """For each two products in different tiers, whether these strengths agree."""
    placed = sorted(tiers.keys() & strengths.keys(), key=tiers.get)
    pairs = itertools.combinations(placed, 2)
    return [strengths[a] > strengths[b] for a, b in pairs if tiers[a] < tiers[b]]


def ranked(games, **options):
    return [entry for entry in rank(games, **options).ranking if not entry.few_games]


@pytest.mark.parametrize(("spread", "shared"), [(0.3, 0.5), (0.5, 0), (1, 0.5)])
def test_intervals_cover_the_truth_and_tiers_hold_in_another_sample(spread, shared):
    covered, kept, errors, plain_errors = [], [], [], []
    for seed in range(100, 112):
        truth, games, again = market(seed, spread, shared)
        entries = ranked(games, brand=brand)
        covered += [e.low <= truth[e.entity] <= e.high for e in entries]
        other = {e.entity: e.strength for e in rank(again, brand=brand).ranking}
        kept += kept_order(tiers(entries), other)
        plain = rank([game for game in games if FIELD not in game[:2]], rounds=0).ranking
        names = {entry.entity for entry in entries}
        errors += [e.strength - truth[e.entity] for e in entries]
        plain_errors += [e.strength - truth[e.entity] for e in plain if e.entity in names]
    error, plain_error = np.std(errors), np.std(plain_errors)
    print(f"covered {np.mean(covered):.0%}, kept {np.mean(kept):.0%} of {len(kept)}", end=" ")
    print(f"error {error:.2f}, and {plain_error:.2f} from named games alone")
    assert 0.9 < np.mean(covered) < 0.99 and error < plain_error
    assert len(kept) > 300 and np.mean(kept) > 0.9


def test_sparse_and_dense_fits_agree_with_brands_and_the_field(monkeypatch):
    games = market(0, 0.5)[1]
    dense = {entry.entity: entry[3:6] for entry in ranked(games, brand=brand)}
    monkeypatch.setattr(ranking, "_DENSE", 0)
    for entry in ranked(games, brand=brand):
        assert entry[3:6] == pytest.approx(dense[entry.entity], abs=0.002)


def test_a_product_with_an_even_record_leans_to_its_brand():
    games = [Game("1", "2")] * 30 + [Game("11", "12"), Game("12", "11")]
    strengths = {entry.entity: entry.strength for entry in rank(games, brand=brand).ranking}
    assert strengths["1"] > strengths["11"] > strengths["12"] > strengths["2"]


def test_a_product_that_could_be_in_either_tier_is_in_neither():
    def entries(**products):
        return [Rank(n, 0, 0, s, s - r, s + r, 1, 0, False) for n, (s, r) in products.items()]

    clear = {"a": (2, 0.3), "b": (1.9, 0.3), "c": (0, 0.3), "d": (-2, 0.3), "e": (-2.1, 0.3)}
    assert tiers(entries(**clear, vague=(0, 5))) == {"a": 1, "b": 1, "c": 2, "d": 3, "e": 3}
    assert tiers(entries(a=(0.2, 1), b=(0, 1), c=(-0.2, 1))) == {}
