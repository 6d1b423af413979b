"""Precision, recall, F1, accuracy and kappa, for every kind of answer, by scikit-learn."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from cmpwb_store.records import Json

_DIRECTION = re.compile(r"\(e1, ?e2\)$|\(e2, ?e1\)$")


def class_scores(
    gold: Sequence[Any],
    predicted: Sequence[Any],
    classes: Sequence[Any],
    weights: Sequence[int] | None = None,
) -> dict[Any, Json]:
    """Each class's precision, recall and F1, from 0 to 1, and its count in the gold."""
    from sklearn.metrics import precision_recall_fscore_support

    columns = precision_recall_fscore_support(
        gold, predicted, labels=classes, sample_weight=weights, zero_division=0
    )
    return {
        name: {"precision": float(p), "recall": float(r), "f1": float(f1), "support": int(count)}
        for name, p, r, f1, count in zip(classes, *columns, strict=True)
    }


def counted_scores(*, right: int, found: int, gold: int) -> Json:
    """For answers that are found and matched, such as claims, and are not one to a case."""
    # Hits, false alarms and misses. One true rejection keeps the weights from summing to 0.
    weights = [right, found - right, gold - right, 1]
    return class_scores([1, 0, 1, 0], [1, 1, 0, 0], [1], weights)[1]


def binary_scores(answers: Sequence[tuple[int | None, int]]) -> Json:
    """Of (gold, predicted), for the class 1."""
    gold, predicted = ([int(bool(x)) for x in side] for side in zip(*answers, strict=True))
    return class_scores(gold, predicted, [1])[1] | {"accuracy": _accuracy(gold, predicted)}


def kappa(first: Sequence[str], second: Sequence[str]) -> float | None:
    """Cohen's. None where both give one and the same answer throughout."""
    from sklearn.metrics import cohen_kappa_score

    return float(cohen_kappa_score(first, second)) if len({*first, *second}) > 1 else None


def _accuracy(gold: Sequence[Any], predicted: Sequence[Any]) -> float:
    from sklearn.metrics import accuracy_score

    return float(accuracy_score(gold, predicted))


def overall_scores(gold: Sequence[str], predicted: Sequence[str]) -> Json:
    """Accuracy, the plain and the weighted mean over the gold classes, and each class.

    `confusion[g][p]` counts the cases of class g that were taken for p.
    """
    classes = class_scores(gold, predicted, sorted(set(gold)))
    confusion: dict[str, dict[str, int]] = {name: {} for name in classes}
    for (truth, guess), count in sorted(Counter(zip(gold, predicted, strict=True)).items()):
        confusion[truth][guess] = count
    means = _means(classes)
    scores = means | {
        "macro_f1": means["f1"],
        "accuracy": _accuracy(gold, predicted),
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
        name: counted_scores(right=hits[name], found=claimed[name], gold=support[name])
        for name in sorted(filter(None, support))
    }
    return _means(relations) | {"relations": relations}


def _means(classes: Json) -> Json:
    return {key: fmean(c[key] for c in classes.values()) for key in ("precision", "recall", "f1")}
