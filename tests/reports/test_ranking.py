import random

import numpy as np
import pytest
from scipy.stats import spearmanr

from cmpwb.reports import ranking
from cmpwb.reports.ranking import NO_HOME, Home, rank
from cmpwb.reports.tallies import Tally, chance, tally
from cmpwb.reports.wins import Game
from cmpwb_store.claims import Claim, Party, Review

HOME = 1.2
TRUTH = dict(zip("abcdefgh", np.linspace(1.05, -1.05, 8), strict=True))
# The weakest product has thirty times the reviews of the strongest.
REVIEWS = dict(zip(TRUTH, (60, 300, 90, 900, 150, 600, 1200, 1800), strict=True))


def simulated(seed):
    rng = random.Random(seed)
    for subject, count in REVIEWS.items():
        for other in rng.choices([name for name in TRUTH if name != subject], k=count):
            won = rng.random() < chance(TRUTH[subject] - TRUTH[other] + HOME)
            yield Game(subject, other, 1) if won else Game(other, subject, -1)


def test_the_order_is_recovered_and_intervals_cover_the_truth():
    fits = [rank(simulated(seed)) for seed in range(200)]
    in_order = np.mean([[e.entity for e in fit.ranking] == list(TRUTH) for fit in fits])
    covered = np.mean([e.low <= TRUTH[e.entity] <= e.high for fit in fits for e in fit.ranking])
    home = np.mean([fit.home.interval[0] <= HOME <= fit.home.interval[1] for fit in fits])
    print(f"in order {in_order:.1%}, strengths covered {covered:.1%}, home covered {home:.1%}")
    assert in_order > 0.9 and 0.9 < covered < 0.99 and 0.9 < home < 0.99


def test_without_the_home_term_the_most_reviewed_rise():
    def agreement(fit):
        return spearmanr([(e.strength, TRUTH[e.entity]) for e in fit.ranking]).statistic

    assert agreement(rank(simulated(0), NO_HOME)) < 0.8 < agreement(rank(simulated(0)))


def test_many_products_get_the_same_fit_as_few(monkeypatch):
    dense = rank(simulated(1))
    monkeypatch.setattr(ranking, "_DENSE", 0)
    sparse = rank(simulated(1))
    assert sparse.ranking == dense.ranking and sparse.home == pytest.approx(dense.home)


def test_two_upsets_make_no_lead():
    each = Tally("a", 12, 2, 0, (12, 2), par=13.9, share=0.1, low=0.02, high=0.45, quotes=())
    assert (each.verdict, each._replace(wins=11, losses=3).verdict) == ("unsettled", "behind")


def test_one_lucky_win_does_not_top_the_ranking():
    games = [Game("proven", "weak")] * 40 + [Game("weak", "proven")] * 2 + [Game("lucky", "weak")]
    found = [(entry.entity, entry.few_games) for entry in rank(games).ranking]
    assert found == [("proven", False), ("lucky", True), ("weak", False)]


def test_products_that_never_meet_are_in_different_leagues():
    fit = rank([Game("a", "b"), Game("b", "c"), Game("x", "y")])
    assert {e.entity: e.league for e in fit.ranking} == {"a": 1, "b": 1, "c": 1, "x": 2, "y": 2}


@pytest.mark.parametrize(
    ("won", "lost", "home", "verdict"),
    [
        (3, 0, 0, "unsettled"),
        (30, 10, 0, "ahead"),
        (30, 10, 1, "unsettled"),
        (20, 20, 1, "behind"),
        (20, 20, -1, "ahead"),
    ],
)
def test_a_lead_allows_for_luck_and_for_whose_reviews_they_are(won, lost, home, verdict):
    a, b = Party("a", home == 1), Party("b", home == -1)
    win = Claim("beats", 0.9, a, b, "size", "size", None, "", 0, None)
    wins = [
        claim._replace(review=Review(n, str(n), None, bytes([n]), {}))
        for n, claim in enumerate([win] * won + [win.reversed()] * lost)
    ]
    ours, theirs = (tally(name, wins, Home(HOME, 0.1)) for name in "ab")
    assert (ours.wins, ours.losses, ours.verdict) == (won, lost, verdict)
    assert (theirs.share, theirs.low) == pytest.approx((1 - ours.share, 1 - ours.high))
