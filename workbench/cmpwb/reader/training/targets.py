"""An example as arrays: what the networks are given, and what they should answer."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from cmpwb.reader import scheme
from cmpwb.reader.scheme import BEATS, COMPARED, REPLACES, SAME, TIES
from cmpwb.reader.training.examples import Example, Fact, Token, mention_runs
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

    false = np.zeros((len(pairs), scheme.OUTPUTS), bool)
    bags: list[tuple[int, list[int]]] = []
    leads: list[tuple[int, int]] = []
    marks: dict[int, Array] = {}
    judged = [key for pair in example.judged or () for key in (pair[:2], pair[1::-1])]
    for key in between if example.judged is None else judged:
        false[np.ix_(between.get(key, []), example.answers)] = True
    for one, other, relation in example.denied:
        false[between.get((one, other), []), relation] = True
    facts = [
        *example.facts,
        *(Fact(a, b, COMPARED) for a, b, is_so in example.judged or () if is_so),
    ]
    for number, (one, other, relation) in enumerate(facts):
        # A win is a comparison too.
        outputs = {relation, *[COMPARED] * (relation == BEATS)}.intersection(example.answers)
        for output, key in product(sorted(outputs), [(one, other), (other, one)]):
            rows = between.get(key, [])
            if not rows or (key != (one, other) and output not in scheme.UNDIRECTED):
                continue
            false[rows, output] = False
            if example.judged is not None and output == BEATS:
                leads.append((rows[0], between[other, one][0]))
            if example.judged is not None or output == REPLACES:
                bags.append((output, rows))
            elif cue := [i + 1 for i, token in enumerate(tokens) if number in token.cues]:
                away = np.where(sides[:, 0] > 0, np.abs(sides.mean(axis=1) - np.mean(cue)), 0)
                nearest = min(rows, key=lambda row: away[pairs[row]].sum())
                bags.append((output, [nearest]))
                if output == relation:
                    marks[nearest] = _marks(example, tokens, key)
    if SAME in example.answers:
        spelt = [[tokens[i].form.lower() for i in place] for _, place in mentions]
        for row, (i, j) in enumerate(pairs.tolist()):
            if products[i] == products[j]:
                false[row, SAME] = False
                bags += [(SAME, [row])] * (spelt[i] != spelt[j])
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
        if fact[:2] == key or (fact.relation in (TIES, COMPARED) and fact[:2] == key[::-1])
    }
    words = [(not facts.isdisjoint(t.cues), not facts.isdisjoint(t.aspects)) for t in tokens]
    return np.array([(False, False), *words])


def _tag(example: Example, token: Token) -> int:
    if token.unsure:
        return IGNORED
    if not token.product:
        return scheme.OUTSIDE
    return (scheme.NAME if example.named[token.product] else scheme.UNNAMED) + (not token.opens)
