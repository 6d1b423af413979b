"""How likely each relation is between every two sides of a window."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cmpwb.reader import scheme
from cmpwb.reader.reader import Reader, Window
from cmpwb.reader.referee import Opinion, Question, Text
from cmpwb.reader.sides import Side
from cmpwb.reader.words import Array, Words, subject_runs, subject_words
from cmpwb_store.claims import Party

# The referee is asked about two products when the judge's best probability is in this range. The
# judge is sure of itself with good reason only where one of them is the subject. Asking about
# the subject gains no F1 on labelled reviews, but in whole exports it weeds out false rivals.
ASKED_OF_SUBJECT, ASKED_IN_REVIEW, ASKED_IN_POST = (0.28, 0.7), (0.15, 1.0), (0.03, 1.0)
# It costs as much as the rest of the reading, so a window has a limit.
_MOST_QUESTIONS = 8
_SAME = 1.0


class Weighed(NamedTuple):
    """Side 0 is the subject. `probabilities` is (pairs, relations), and `evidence` what made them.

    `roles` is (pairs, words, 2), and `same` marks the pairs that are two names of one product.
    """

    window: Window
    sides: list[Side]
    pairs: Array
    probabilities: Array
    evidence: Array
    roles: Array
    same: Array

    def parties(self, row: int) -> list[Party | None]:
        return [self.sides[side - 1].party if side else None for side in self.pairs[row]]


def weigh(reader: Reader, window: Window, sides: list[Side], subject: str | None) -> Weighed:
    rows = np.array([(0, 0), *(side[:2] for side in sides)])
    pairs = scheme.candidate_pairs(rows)
    features, roles = reader.judge(window.states, window.sentences, rows, pairs)
    logits = reader.relations(features, pairs)
    evidence = _evidence(logits[:, : len(scheme.RELATIONS)], roles, pairs, sides, subject)
    weights = reader.heads.calibration
    probabilities = _probability((evidence[..., : weights.shape[1]] * weights).sum(axis=2))
    same = logits[:, scheme.SAME :].max(axis=1, initial=0) > _SAME
    return Weighed(window, sides, pairs, probabilities, evidence, roles, same)


def _probability(log_odds: Array) -> Array:
    return np.asarray(0.5 + np.tanh(log_odds / 2) / 2)


def _evidence(
    logits: Array, roles: Array, pairs: Array, sides: list[Side], subject: str | None
) -> Array:
    """What calibration weighs, as (pairs, relations, REFEREED). The referee's part is zero."""
    own = subject_words(subject)
    doubt = np.log([1, *(min(side.confidence, 1) for side in sides)])
    # "Accord" in a review of the Honda Accord is more often the subject than an earlier Accord.
    names = (subject_words(side.party.text) for side in sides)
    alike = np.array([False, *(bool(own) and (name <= own or own <= name) for name in names)])
    of_pair: list[Any] = [
        doubt[pairs].sum(axis=1),
        -np.logaddexp(0, -roles[:, 1:, 0].max(axis=1)),
        alike[pairs].any(axis=1),
        pairs.min(axis=1) > 0,
        np.ones(len(pairs)),
    ]
    against = np.logaddexp(0, logits[scheme.reverses(pairs)])
    evidence = np.zeros((*logits.shape, len(scheme.REFEREED)))
    for column, values in enumerate([logits, against, *(each[:, None] for each in of_pair)]):
        evidence[..., column] = values
    return evidence


def consult_referee(
    reader: Reader,
    words: Words,
    weighed: Weighed,
    subject: str | None,
    product: Callable[[Party], str | None],
) -> None:
    """Where it pays, put the referee's opinion of two products beside the judge's, in place."""
    if not reader.referee:
        return
    window, sides, pairs, probabilities, evidence, roles, _ = weighed
    products = ["" if subject else None, *(product(side.party) for side in sides)]
    between = defaultdict(list)
    for row, (one, other) in enumerate(pairs.tolist()):
        if products[one] != products[other] and None not in (products[one], products[other]):
            between[products[one], products[other]].append(row)
    asked = []
    for (first, second), rows in between.items():
        best = probabilities[rows + between[second, first], scheme.BEATS].max()
        low, high = ASKED_IN_REVIEW if subject else ASKED_IN_POST
        low, high = (low, high) if first else ASKED_OF_SUBJECT
        if (first or "") < (second or "") and low <= best <= high:
            asked.append((-best, first, second))

    places = defaultdict(list)
    for side, name in zip(sides, products[1:], strict=True):
        places[name].append(range(window.words[side.first], window.words[side.last] + 1))
    if subject and asked:
        taken = {word for own in places.values() for place in own for word in place}
        places[""] = subject_runs(words.forms, subject, taken)
    for _, first, second in sorted(asked)[:_MOST_QUESTIONS]:
        ways = between[first, second], between[second, first]
        likeliest = max(ways[0] + ways[1], key=lambda row: probabilities[row, scheme.BEATS])
        cue = int(window.words[1 + roles[likeliest, 1:, 0].argmax()])
        question = Question(places[first], places[second], not first, cue)
        opinion = reader.referee(Text(words.forms, words.gaps, words.sentences), question)
        for way, rows in enumerate(ways):
            for relation, weights in enumerate(reader.heads.refereed):
                row = max(rows, key=lambda row: probabilities[row, relation])
                own, opposite = opinion.logits[:, relation][:: -1 if way else 1]
                added = [own, np.logaddexp(0, opposite), own * bool(first), not subject, 1]
                evidence[row, relation, len(scheme.EVIDENCE) :] = added
                probabilities[rows, relation] = 0
                probabilities[row, relation] = _probability(evidence[row, relation] @ weights)
            roles[rows] = blended(roles[rows], window, opinion, way)


def blended(roles: Array, window: Window, opinion: Opinion, way: int) -> Array:
    """The judge's logits of cue and aspect, (..., words, 2), averaged with the referee's."""
    _, rows, read = np.intersect1d(window.words, opinion.words, return_indices=True)
    roles = roles.copy()
    roles[..., rows, :] = (roles[..., rows, :] + opinion.roles[way, read]) / 2
    return roles


def same_product(windows: Sequence[Weighed]) -> list[list[Party]]:
    """Every two mentions that the judge takes for two names of one product."""
    found = (each.parties(row) for each in windows for row in np.flatnonzero(each.same).tolist())
    return [[one, other] for one, other in found if one and other and one.entity and other.entity]
