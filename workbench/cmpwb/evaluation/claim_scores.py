"""Scoring claims against their reviews' labels."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cmpwb.evaluation.metrics import counted_scores
from cmpwb.reader.scoring import labelled_units, outcomes
from cmpwb_store.claims import Claim
from cmpwb_store.records import Json, Labels


def score_claims(reviews: Iterable[tuple[Sequence[Claim], Labels]]) -> Json:
    counts: dict[str, Counter[str]] = {name: Counter() for name in ("beats", "ties", "replaces")}
    for claims, labels in reviews:
        for relation, count in counts.items():
            count["labelled"] += len(labelled_units(labels, relation))
            for outcome in outcomes(claims, labels, relation):
                count.update(
                    found=1,
                    right=outcome.right,
                    reversed=outcome.reversed,
                    aspects=outcome.aspect is not None,
                    aspect=bool(outcome.aspect),
                )
    return {
        relation: {
            **counted_scores(right=count["right"], found=count["found"], gold=count["labelled"]),
            "found": count["found"],
            "reversed": count["reversed"] / max(count["found"], 1),
            "aspect": count["aspect"] / max(count["aspects"], 1),
        }
        for relation, count in counts.items()
    }
