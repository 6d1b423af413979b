"""An example as arrays: what the networks are given, and what they should answer."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from cmpwb.reader import scheme
from cmpwb.reader.scheme import BEATS, COMPARED, REPLACES, TIES
from cmpwb.reader.training.examples import Example, Token, mention_runs
from cmpwb.reader.words import WINDOW_PIECES, Array, Pieces, Vocabulary

IGNORED = -100


class Targets(NamedTuple):
    """Words count from 1, since word 0 and side 0 are the subject.

    `false` marks the (pair, output) cells that do not hold. Each of `bags` is an output and some
    pairs, of which at least one holds. `leads` are (pair, its reverse), where only the direction is
    known. `marked` lists the pairs whose cue and aspect words, (pairs, words, 2), are in `marks`.
    """

    pieces: Pieces
    sentences: Array
    tags: Array
    sides: Array
    pairs: Array
    false: Array
    bags: list[tuple[int, list[int]]]
    leads: list[tuple[int, int]]
    marked: list[int]
    marks: Array


def example_targets(example: Example, vocabulary: Vocabulary) -> Iterator[Targets]:
    """One for each window of the example."""
    window: list[Token] = []
    size = 0
    for _, group in groupby(example.tokens, lambda token: token.sentence):
        sentence = list(group)[: WINDOW_PIECES * 3 // 5]
        length = sum(len(vocabulary.entry(token.form)[0]) for token in sentence)
        if window and size + length > WINDOW_PIECES:
            yield _targets(example, window, vocabulary)
            window, size = [], 0
        if length <= WINDOW_PIECES * 3 // 2:
            window += sentence
            size += length
    if window:
        yield _targets(example, window, vocabulary)


def describe(
    tokens: Sequence[Token], subject: str | None, vocabulary: Vocabulary
) -> tuple[list[tuple[int, ...]], Array]:
    gaps, listed = np.array([t.gap for t in tokens]), np.array([t.listed for t in tokens])
    return vocabulary.describe([token.form for token in tokens], gaps, listed, subject)


def _targets(example: Example, tokens: Sequence[Token], vocabulary: Vocabulary) -> Targets:
    pieces = vocabulary.pieces(*describe(tokens, example.subject, vocabulary), example.subject)
    mentions = [(0, range(-1, 0)), *mention_runs(tokens)]
    products = [product for product, _ in mentions]
    sides = np.array([(place[0] + 1, place[-1] + 1) for _, place in mentions])
    pairs = scheme.candidate_pairs(sides)
    between: dict[tuple[int, int], list[int]] = {}
    for row, (i, j) in enumerate(pairs.tolist()):
        between.setdefault((products[i], products[j]), []).append(row)

    false = np.full((len(pairs), scheme.OUTPUTS), example.judged is None)
    bags: list[tuple[int, list[int]]] = []
    leads: list[tuple[int, int]] = []
    marks: dict[int, Array] = {}
    if example.judged is None:
        false[:, COMPARED] = False
    for one, other, compared in example.judged or ():
        for rows in (between.get((one, other), []), between.get((other, one), [])):
            false[rows, COMPARED] = not compared
            bags += [(COMPARED, rows)] * bool(compared and rows)
            # Where one is said to win, the other does not; unlabelled winners teach nothing.
            false[rows, BEATS] = not example.loose and (not compared or bool(example.facts))
    for one, other, relation in example.denied:
        false[between.get((one, other), []), relation] = True
    for number, (one, other, relation) in enumerate(example.facts):
        for key in [(one, other), (other, one)][: 1 + (relation == TIES)]:
            if not (rows := between.get(key, [])):
                continue
            false[rows, relation] = False
            if example.judged is not None and relation == BEATS:
                leads.append((rows[0], between[other, one][0]))
            if example.loose:
                continue
            if example.judged is not None or relation == REPLACES:
                bags.append((relation, rows))
            elif cue := [i + 1 for i, token in enumerate(tokens) if number in token.cues]:
                away = np.where(sides[:, 0] > 0, np.abs(sides.mean(axis=1) - np.mean(cue)), 0)
                nearest = min(rows, key=lambda row: away[pairs[row]].sum())
                bags.append((relation, [nearest]))
                marks[nearest] = _marks(example, tokens, key)
    if example.judged is None:
        # A review's wins also show what "compared" means, as long as the sides are close.
        for (one, other), rows in between.items():
            facts = {fact[:2] for fact in example.facts}
            false[rows, COMPARED] = (one, other) not in facts and (other, one) not in facts
        for output, rows in list(bags):
            if output == BEATS:
                reverse = np.flatnonzero((pairs == pairs[rows[0], ::-1]).all(axis=1)).tolist()
                bags += [(COMPARED, rows), (COMPARED, reverse)]
    unique = list({(output, *rows): (output, rows) for output, rows in bags}.values())
    sentences = np.array([-1, *(token.sentence for token in tokens)])
    stacked = np.array(list(marks.values()), np.float32).reshape(-1, len(tokens) + 1, 2)
    tags = np.array([IGNORED, *(_tag(example, token) for token in tokens)])
    return Targets(
        pieces, sentences, tags, sides, pairs, false, unique, leads, list(marks), stacked
    )


def _marks(example: Example, tokens: Sequence[Token], key: tuple[int, int]) -> Array:
    """The cues and aspects of all that is claimed from one product to another."""
    facts = {
        number
        for number, fact in enumerate(example.facts)
        if fact[:2] == key or (fact.relation == TIES and fact[:2] == key[::-1])
    }
    words = [(not facts.isdisjoint(t.cues), not facts.isdisjoint(t.aspects)) for t in tokens]
    return np.array([(False, False), *words])


def _tag(example: Example, token: Token) -> int:
    if not token.product:
        return IGNORED if token.unsure else scheme.OUTSIDE
    if example.loose and not example.subject:
        return IGNORED
    return (scheme.NAME if example.named[token.product] else scheme.UNNAMED) + (not token.opens)
