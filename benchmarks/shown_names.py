"""The names that a report shows, as lines for a labeller to judge.

    python benchmarks/shown_names.py STORE CORPUS [--hidden]

The corpus must have been read. A line is one name that the report shows as a rival or in a move,
the most used first: how many reviews set it against another, its place if it is in the top ten, and
two quotes. `--hidden` lists the unconfirmed names instead. Notices of twins go to standard error.
"""

import json
import sys
from pathlib import Path

from cmpwb.models.files import bundled_file
from cmpwb.reports.doubts import possible_twins, unconfirmed
from cmpwb.reports.evidence import corpus_evidence
from cmpwb.reports.request import build_report
from cmpwb.reports.wins import by_product
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store


def main(path: str, name: str, *flags: str) -> None:
    with open_store(Path(path)) as store:
        corpus = get_corpus(store, name)
        report = build_report(store, corpus, corpus_evidence(store, corpus, bundled_file()))
    wins = (win for matchup in report.matchups for win in matchup.tally.quotes)
    shown = by_product([*wins, *report.moves])
    if "--hidden" in flags:
        shown = {each.entity: list(each.quotes) for each in unconfirmed(report)}
    reviews = {entity: len({q.review.identity for q in quotes}) for entity, quotes in shown.items()}
    for place, entity in enumerate(sorted(shown, key=lambda each: (-reviews[each], each)), 1):
        line = {
            "name": report.kinds.label(entity),
            "reviews": reviews[entity],
            "top_ten": place if place <= 10 else None,
            "quotes": [quote.quote[:200] for quote in shown[entity][:2]],
        }
        print(json.dumps(line, ensure_ascii=False))
    for twins in possible_twins(report):
        print(twins.text, twins.command, file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
