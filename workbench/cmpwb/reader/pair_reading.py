"""What the reader makes of a sentence's pairs: whether each is compared, and who is favoured."""

from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

import numpy as np

from cmpwb.language.entities import name_key
from cmpwb.reader.aspects import implied_aspect
from cmpwb.reader.decoding import listed_words
from cmpwb.reader.reader import Reader
from cmpwb.reader.referee import Question, Text
from cmpwb.reader.scheme import BEATS, COMPARED, TIES, reverses
from cmpwb.reader.weighing import blended
from cmpwb.reader.wording import wordings
from cmpwb.reader.words import split_words
from cmpwb_store.claims import OVERALL
from cmpwb_store.records import Mention, Sentence, Side, Span

# The referee is asked about this many pairs at most: those to which the judge gives the highest
# logit of a comparison or a win, unless that is hopeless.
_MOST_QUESTIONS, _HOPELESS = 10, -1.5
# A pair that is compared has a winner from this logit of favour. But a plain difference has none:
# one that the two opinions call compared, and give a mean logit of a win under the second.
_FAVOURED, _NEUTRAL = -0.5, -1.25


class PairReading(NamedTuple):
    """`compared` is a logit. Mentions too far apart to be read together keep these defaults.

    `winner` is the side that is favoured, if they are compared. `evidence` made both answers.
    """

    compared: float = -8.0
    winner: Side | None = None
    aspect: str | None = None
    cue: Span | None = None
    tie: bool = False
    evidence: tuple[float, ...] = ()


def read_pairs(
    reader: Reader, sentence: Sentence, only: Collection[tuple[int, int]] | None = None
) -> dict[tuple[int, int], PairReading]:
    """By the positions of the two mentions, the lower first."""
    text, mentions = sentence.text, sentence.mentions or ()
    words = split_words(text, [])
    others = {n: m for n, m in enumerate(mentions) if not _is_subject(m, sentence.subject)}
    unsaid = next((m.entity for m in mentions if m.span is None), None)
    places = [words.within(mention.span) if mention.span else range(0) for mention in mentions]
    readings: dict[tuple[int, int], PairReading] = {}
    listed = listed_words(words, list(others.values()))
    for window in reader.windows(words, listed, sentence.subject or unsaid, gated=False):
        rows = {n: (0, 0) for n in range(len(mentions)) if n not in others}
        for n in others:
            if len(found := np.flatnonzero(np.isin(window.words, places[n]))):
                rows[n] = found[0], found[-1]
        positions = sorted(rows)
        if len(positions) < 2:
            continue
        sides = np.array([rows[n] for n in positions])
        pairs = np.argwhere(~np.eye(len(sides), dtype=bool))
        features, roles = reader.judge(window.states, window.sentences, sides, pairs)
        logits = reader.relations(features, pairs)
        row_of = {(i, j): row for row, (i, j) in enumerate(pairs.tolist())}
        hopes = logits[:, [BEATS, COMPARED]].max(axis=1)
        hopes = np.maximum(hopes, hopes[reverses(pairs)])
        least = max(_HOPELESS, np.sort(hopes)[-2 * _MOST_QUESTIONS :][0])
        for (i, j), forward in row_of.items():
            key = positions[i], positions[j]
            if i > j or (sides[i] == sides[j]).all() or (only is not None and key not in only):
                continue
            ways = [forward, row_of[j, i]]
            judged = refereed = logits[ways, : COMPARED + 1]
            marks = list(roles[ways])
            if reader.referee and hopes[forward] >= least:
                # The subject comes first in a question.
                step = 1 if key[1] in others else -1
                first, second = ([places[n]] * bool(places[n]) for n in key[::step])
                question = Question(first, second, key[::step][0] not in others)
                opinion = reader.referee(Text(words.forms, words.gaps, words.sentences), question)
                refereed = opinion.logits[::step]
                marks = [
                    blended(marks[n], window, opinion, n if step > 0 else 1 - n) for n in (0, 1)
                ]
            both = (judged + refereed) / 2
            way = int(both[:, BEATS].argmax())
            tie = bool(both[way, TIES] > max(both[way, BEATS], 0))
            neutral = reader.referee and both[way, COMPARED] > 0 and both[way, BEATS] < _NEUTRAL
            logit_pairs = (each[way, [COMPARED, BEATS]] for each in (judged, refereed))
            evidence = (*chain(*logit_pairs), not others.keys() >= set(key), 1)
            compared, favoured = reader.heads.pairing @ evidence
            cue, aspect = wordings(words, window, marks[way])[0]
            about = aspect.of(text) if aspect else implied_aspect(cue and cue.of(text))
            winner: Side = "b" if way else "a"
            reading = PairReading(
                # To favour one of two is to compare them, whatever the wording.
                float(max(compared, favoured) if reader.referee else compared),
                None if tie or neutral or favoured < _FAVOURED else winner,
                None if about == OVERALL else about,
                cue,
                tie,
                tuple(map(float, evidence)),
            )
            readings[key] = max(reading, readings.get(key, reading), key=lambda r: r.compared)
    return readings


def _is_subject(mention: Mention, subject: str | None) -> bool:
    if mention.span is None:
        return True
    return bool(mention.entity and subject and name_key(mention.entity) == name_key(subject))
