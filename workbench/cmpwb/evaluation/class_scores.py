"""Precision, recall and F1 of each class, their means, and which classes are confused."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import fmean

from cmpwb_store.records import Json

_DIRECTION = re.compile(r"\(e1, ?e2\)$|\(e2, ?e1\)$")


def class_scores(
    gold: Sequence[Hashable], predicted: Sequence[Hashable], target: Hashable = 1
) -> Json:
    """Precision, recall and F1 of one class, from 0 to 1."""
    hits = sum(g == p == target for g, p in zip(gold, predicted, strict=True))
    return _figures(hits, sum(p == target for p in predicted), sum(g == target for g in gold))


def overall_scores(gold: Sequence[str], predicted: Sequence[str]) -> Json:
    """Accuracy, the plain and the weighted mean over the gold classes, and each class.

    `confusion[g][p]` counts the cases of class g that were taken for p.
    """
    classes = {name: class_scores(gold, predicted, name) for name in sorted(set(gold))}
    confusion: dict[str, dict[str, int]] = {name: {} for name in classes}
    for (truth, guess), count in sorted(Counter(zip(gold, predicted, strict=True)).items()):
        confusion[truth][guess] = count
    means = _means(classes)
    scores = means | {
        "macro_f1": means["f1"],
        "accuracy": fmean(g == p for g, p in zip(gold, predicted, strict=True)),
        "weighted_f1": sum(c["f1"] * c["support"] for c in classes.values()) / len(gold),
        "classes": classes,
        "confusion": confusion,
    }
    if any(map(relation_of, classes)):
        scores["directed"] = _directed_scores(gold, predicted)
    return scores


def relation_of(category: str) -> str | None:
    """The relation of a class that is written with a direction, as in Part-Whole(e2,e1)."""
    found = _DIRECTION.search(category)
    return (category[: found.start()] or None) if found else None


def _directed_scores(gold: Sequence[str], predicted: Sequence[str]) -> Json:
    """The official measure of SemEval-2010 task 8.

    A relation's two directions are pooled, the wrong direction is an error, and a class that has
    no direction (Other) is left out of the mean.
    """
    support, claimed = Counter(map(relation_of, gold)), Counter(map(relation_of, predicted))
    hits = Counter(relation_of(g) for g, p in zip(gold, predicted, strict=True) if g == p)
    relations = {
        name: _figures(hits[name], claimed[name], support[name])
        for name in sorted(filter(None, support))
    }
    return _means(relations) | {"relations": relations}


def _figures(hits: int, claimed: int, support: int) -> Json:
    return {
        "precision": hits / claimed if claimed else 0.0,
        "recall": hits / support if support else 0.0,
        "f1": 2 * hits / (claimed + support) if hits else 0.0,
        "support": support,
    }


def _means(classes: Json) -> Json:
    return {key: fmean(c[key] for c in classes.values()) for key in ("precision", "recall", "f1")}
