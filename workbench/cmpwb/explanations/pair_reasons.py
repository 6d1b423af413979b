"""A pair's score, shared among its words and gathered into reasons."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cmpwb.explanations.causes import Cause, Tally
from cmpwb.explanations.facts import fact_words
from cmpwb.explanations.halving import Halving, may_go
from cmpwb.explanations.leaving_out import Without
from cmpwb.explanations.parts import Reason, Share
from cmpwb.explanations.wording import DOUBT, LEANING, PairWords
from cmpwb.pairs.classifier import Term
from cmpwb.pairs.layout import Case
from cmpwb_store.records import Span

# Neighbours join a phrase if they push the same way with this much of its strongest word's share.
_JOINS = 0.2
_LONGEST_PHRASE = 5


class ReaderPart(NamedTuple):
    """The reader's term: each node's `own` part, and a `rest` that no word accounts for.

    `fragment` is its place among the pair's fragments.
    """

    own: dict[int, float]
    rest: float
    fragment: int


def reader_part(case: Case, logit: Without, term: Term, value: float, fragment: int) -> ReaderPart:
    """`value` is the term. Its rest is as much of it as the two mentions get with no other word."""
    words = case.layout.words
    nodes = [n for n, word in enumerate(words) if may_go(word.text) and n not in (case.a, case.b)]
    halving = Halving(case.layout.text, [words[node].span for node in nodes], logit)
    bare = value - term.weight * halving.drop(0, len(nodes))
    rest = sorted((0.0, bare, value))[1]
    shares = halving.shares((value - rest) / term.weight)
    return ReaderPart(
        {n: term.weight * s for n, s in zip(nodes, shares, strict=True)}, rest, fragment
    )


def word_shares(
    case: Case, tallies: Mapping[Cause, Tally], reader: ReaderPart | None
) -> list[Share]:
    """Every word in order, and last what belongs to none."""
    words = case.layout.words
    values: dict[Span | None, float] = {w.span: 0.0 for w in words if w.text} | {None: 0.0}

    def add(node: int | None, value: float) -> None:
        values[words[node].span if node is not None and words[node].text else None] += value

    for cause, tally in tallies.items():
        add(cause.word, tally.value)
    if reader:
        for node, value in reader.own.items():
            add(node, value + reader.rest / len(reader.own))
        add(None, 0 if reader.own else reader.rest)
    return [Share(*item) for item in values.items()]


def pair_reasons(
    words: PairWords | None, tallies: Mapping[Cause, Tally], reader: ReaderPart | None
) -> list[Reason]:
    """Phrases and facts, the strongest first. A line of trees has no `words`."""
    facts: dict[str, list[tuple[Cause, Tally]]] = defaultdict(list)
    own: dict[int, Tally] = defaultdict(Tally)
    ways: dict[int, set[str]] = defaultdict(set)
    for cause, tally in tallies.items():
        if cause.kind == "word" and cause.word is not None:
            own[cause.word].value += tally.value
            own[cause.word].fragments |= tally.fragments
            ways[cause.word].add(cause.detail)
        else:
            facts[fact_words(cause, words)].append((cause, tally))
    spans = [word.span for word in words.words] if words else []
    reasons = [
        Reason(
            text,
            math.fsum(tally.value for _, tally in found),
            tuple(sorted({spans[c.word] for c, _ in found if c.word is not None})),
            frozenset(place for _, tally in found for place in tally.fragments),
        )
        for text, found in facts.items()
    ]
    if reader:
        for node, value in reader.own.items():
            own[node].value += value
            own[node].fragments.add(reader.fragment)
            ways[node].add("")
        text = LEANING if reader.rest > 0 else DOUBT
        reasons.append(Reason(text, reader.rest, (), frozenset([reader.fragment])))
    if words:
        alone = (words.case.a, words.case.b)
        for run in phrases({node: tally.value for node, tally in own.items()}, alone):
            reasons.append(
                Reason(
                    words.phrase(run[0], run[-1], [ways[node] for node in run]),
                    math.fsum(own[node].value for node in run),
                    tuple(words.words[node].span for node in run),
                    frozenset(place for node in run for place in own[node].fragments),
                    all("" in ways[node] for node in run),
                )
            )
    return sorted((each for each in reasons if each.value), key=lambda reason: -abs(reason.value))


def phrases(values: Mapping[int, float], alone: Sequence[int] = ()) -> Iterator[range]:
    """Cut words into runs, each grown from the strongest word left. Those `alone` join none."""
    free = set(values)

    def joins(node: int, seed: int) -> bool:
        if node not in free or node in alone or seed in alone or not values[seed]:
            return False
        return values[node] / values[seed] >= _JOINS

    for seed in sorted(values, key=lambda node: -abs(values[node])):
        if seed in free:
            first = last = seed
            for _ in range(_LONGEST_PHRASE - 1):
                if joins(last + 1, seed):
                    last += 1
                elif joins(first - 1, seed):
                    first -= 1
            free.difference_update(range(first, last + 1))
            yield range(first, last + 1)
