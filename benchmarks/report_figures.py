"""Two checks of the ranking on real reviews, with and without the home term.

    python benchmarks/report_figures.py STORE CORPUS...

Each corpus must have been read. Halves: the reviews are split at random 20 times, and the strengths
of products with enough games in both halves are compared. Stars: where there is a `stars` column,
strengths are compared with the mean stars of products that have enough games and reviews.
"""

import random
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from scipy.stats import spearmanr

from cmpwb.models.files import bundled_file
from cmpwb.reports.evidence import corpus_evidence
from cmpwb.reports.ranking import UNKNOWN_HOME, Home, rank
from cmpwb.reports.report import Report
from cmpwb.reports.request import build_report
from cmpwb.reports.wins import games_of
from cmpwb_store.claims import Claim
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import Store, open_store
from cmpwb_store.reviews import document_numbers, load_reviews

SPLITS = 20
ENOUGH_STARS = 10
PRIORS = {"with the home term": UNKNOWN_HOME, "without": Home(0, 1e-6)}


def strengths(report: Report, wins: Iterable[Claim], prior: Home) -> dict[str, float]:
    ranking = rank(games_of(wins), prior).ranking
    ranked = (e for e in ranking if not e.few_games and not report.kinds.note(e.entity))
    return {entry.entity: entry.strength for entry in ranked}


def agreement(one: Mapping[str, float], other: Mapping[str, float]) -> tuple[float, int]:
    """Spearman's correlation, and how many products it is over."""
    both = [(one[name], other[name]) for name in one if name in other]
    return (spearmanr(both).statistic if len(both) > 2 else float("nan")), len(both)


def halves(report: Report, prior: Home, seed: int) -> tuple[float, int]:
    reviews = sorted({win.review.identity for win in report.wins})
    first = set(random.Random(seed).sample(reviews, len(reviews) // 2))
    parts = (
        [w for w in report.wins if (w.review.identity in first) == side] for side in (True, False)
    )
    return agreement(*(strengths(report, part, prior) for part in parts))


def mean_stars(store: Store, report: Report) -> dict[str, float]:
    by_subject, stars = defaultdict(list), defaultdict(list)
    for review in load_reviews(store, document_numbers(store, report.corpus)).values():
        if review.subject and isinstance(given := review.value("stars"), int | float):
            by_subject[review.subject].append(given)
    for subject, given in by_subject.items():
        stars[report.kinds.resolve(subject) or subject] += given
    return {name: statistics.mean(s) for name, s in stars.items() if len(s) >= ENOUGH_STARS}


def main(path: str, *names: str) -> None:
    with open_store(Path(path)) as store:
        for corpus in (get_corpus(store, name) for name in names):
            report = build_report(store, corpus, corpus_evidence(store, corpus, bundled_file()))
            stars = mean_stars(store, report)
            print(
                f"{corpus.name}: {report.reviews:,} reviews, {len(report.games):,} games, "
                f"home advantage {report.home.advantage:.2f}"
            )
            for label, prior in PRIORS.items():
                rhos, sizes = zip(*(halves(report, prior, s) for s in range(SPLITS)), strict=True)
                line = f"halves {statistics.mean(rhos):.2f} over {statistics.mean(sizes):.0f}"
                if stars:
                    rho, size = agreement(strengths(report, report.wins, prior), stars)
                    line += f", stars {rho:.2f} over {size}"
                print(f"  {label}: {line}")


if __name__ == "__main__":
    main(*sys.argv[1:])
