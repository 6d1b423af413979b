"""What the reader makes of a sentence's pairs: whether each is compared, who wins, and on what."""

from typing import NamedTuple

import numpy as np

from cmpwb.language.entities import name_key
from cmpwb.reader.aspects import implied_aspect
from cmpwb.reader.decoding import listed_words, wordings
from cmpwb.reader.reader import Reader
from cmpwb.reader.scheme import BEATS, COMPARED, TIES
from cmpwb.reader.words import split_words
from cmpwb_store.claims import OVERALL
from cmpwb_store.records import Mention, Sentence, Side, Span

# Where neither side's win reaches this logit, a comparison has no winner.
_LEAST_WIN = -6.0


class PairReading(NamedTuple):
    """`compared` is a logit. Mentions too far apart to be read together keep these defaults."""

    compared: float = -8.0
    winner: Side | None = None
    aspect: str | None = None
    cue: Span | None = None
    tie: bool = False


def read_pairs(reader: Reader, sentence: Sentence) -> dict[tuple[int, int], PairReading]:
    """By the positions of the two mentions, the lower first."""
    text, mentions = sentence.text, sentence.mentions or ()
    words = split_words(text, [])
    others = {n: m for n, m in enumerate(mentions) if not _is_subject(m, sentence.subject)}
    unsaid = next((m.entity for m in mentions if m.span is None), None)
    readings: dict[tuple[int, int], PairReading] = {}
    listed = listed_words(words, list(others.values()))
    for window in reader.windows(words, listed, sentence.subject or unsaid, gated=False):
        rows = {n: (0, 0) for n in range(len(mentions)) if n not in others}
        for n, mention in others.items():
            place = words.within(mention.span) if mention.span else range(0)
            if len(found := np.flatnonzero(np.isin(window.words, place))):
                rows[n] = found[0], found[-1]
        positions = sorted(rows)
        if len(positions) < 2:
            continue
        sides = np.array([rows[n] for n in positions])
        pairs = np.argwhere(~np.eye(len(sides), dtype=bool))
        features, roles = reader.judge(window.states, window.sentences, sides, pairs)
        logits = reader.relations(features, pairs)
        row_of = {(i, j): row for row, (i, j) in enumerate(pairs.tolist())}
        for (i, j), forward in row_of.items():
            if i > j or (sides[i] == sides[j]).all():
                continue
            best = max(forward, row_of[j, i], key=lambda row: logits[row, BEATS])
            tie = bool(logits[best, TIES] > max(logits[best, BEATS], 0))
            cue, aspect = wordings(words, window, roles[best])[0]
            about = aspect.of(text) if aspect else implied_aspect(cue and cue.of(text))
            winner: Side = "a" if best == forward else "b"
            reading = PairReading(
                float(logits[best, COMPARED]),
                None if tie or logits[best, BEATS] < _LEAST_WIN else winner,
                None if about == OVERALL else about,
                cue,
                tie,
            )
            key = positions[i], positions[j]
            readings[key] = max(reading, readings.get(key, reading), key=lambda r: r.compared)
    return readings


def _is_subject(mention: Mention, subject: str | None) -> bool:
    if mention.span is None:
        return True
    return bool(mention.entity and subject and name_key(mention.entity) == name_key(subject))
