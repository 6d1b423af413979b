"""Simulated markets of many products, whose true strengths are known."""

import itertools

import numpy as np

from cmpwb.reports.wins import FIELD, Game

PRODUCTS, BRANDS, HOME, FIELD_STRENGTH = 80, 10, 1.5, 0.4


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
