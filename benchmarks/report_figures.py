"""Checks of the ranking on real reviews, beside the same ranking from named games alone.

    python benchmarks/report_figures.py STORE CORPUS...

Each corpus must have been ingested with its subject and brand columns, and read.

Halves: the reviews are split at random 20 times, and the strengths of products that are ranked in
both halves are compared. Stars: strengths are compared with the mean stars of ranked products that
have enough reviews. Tiers: of the pairs that one half puts in different tiers, the share that the
other half's strengths put in the same order. "Same products" keeps to the baseline's products.
"""

import random
import statistics
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from scipy.stats import spearmanr

from cmpwb.models.files import bundled_file
from cmpwb.reports import ranking
from cmpwb.reports.evidence import corpus_evidence
from cmpwb.reports.report import Report
from cmpwb.reports.request import build_report
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store

SPLITS = 20
ENOUGH_STARS = 10
Strengths = Mapping[str, float]


def baseline(report: Report) -> Strengths:
    """No field, no brands, and a standard normal prior."""
    entries = ranking.rank(report.games, rounds=0).ranking
    return {
        e.entity: e.strength for e in entries if not (e.few_games or report.kinds.note(e.entity))
    }


def rankings(report: Report) -> dict[str, Strengths]:
    before, now = baseline(report), {entry.entity: entry.strength for entry in report.ranked}
    return {"baseline": before, "report": now, "same products": {n: now[n] for n in before}}


def agreement(one: Strengths, other: Strengths) -> tuple[float, int]:
    """Spearman's correlation, and how many products it is over."""
    both = [(one[name], other[name]) for name in one if name in other]
    return (spearmanr(both).statistic if len(both) > 2 else float("nan")), len(both)


def halves(report: Report, seed: int) -> list[Report]:
    reviews = sorted({claim.review.identity for claim in report.claims})
    first = set(random.Random(seed).sample(reviews, len(reviews) // 2))
    return [
        replace(report, claims=[c for c in report.claims if (c.review.identity in first) == side])
        for side in (True, False)
    ]


def kept_order(half: Report, other: Report) -> Iterator[bool]:
    strengths = {entry.entity: entry.strength for entry in other.ranking}
    for upper, lower in combinations(half.tiers, 2):
        for a in (entry.entity for entry in upper if entry.entity in strengths):
            yield from (strengths[a] > strengths[b.entity] for b in lower if b.entity in strengths)


def figures(report: Report, splits: int = SPLITS) -> Iterator[str]:
    yield (
        f"{report.corpus.name}: {report.reviews:,} reviews, {len(report.games):,} games and "
        f"{len(report.field_games):,} against the field, home advantage {report.home.advantage:.2f}"
    )
    given = {name: report.coverage.stars(name) for name in report.coverage.reviews if name}
    stars = {name: each.mean or 0 for name, each in given.items() if each.rated >= ENOUGH_STARS}
    split, kept = [], list[bool]()
    for seed in range(splits):
        one, other = halves(report, seed)
        split.append((rankings(one), rankings(other)))
        kept += [*kept_order(one, other), *kept_order(other, one)]
    for label, whole in rankings(report).items():
        rhos, sizes = zip(*(agreement(a[label], b[label]) for a, b in split), strict=True)
        line = f"  {label}: halves {statistics.mean(rhos):.2f} over {statistics.mean(sizes):.0f}"
        yield line + (", stars {:.2f} over {}".format(*agreement(whole, stars)) if stars else "")
    held = f"{statistics.mean(kept):.1%} of {len(kept) / 2 / splits:.0f} pairs" if kept else "none"
    sizes = [len(tier) for tier in report.tiers]
    yield f"  tiers of {sizes} among {len(report.ranked)} ranked; order kept: {held}"


def main(path: str, *names: str) -> None:
    with open_store(Path(path)) as store:
        for corpus in (get_corpus(store, name) for name in names):
            report = build_report(store, corpus, corpus_evidence(store, corpus, bundled_file()))
            print(*figures(report), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
