"""What each word does for the reader: leave it out, and read the text again."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cmpwb.reader import scheme
from cmpwb.reader.decoding import listed_words
from cmpwb.reader.pair_reading import PairReading, read_pairs
from cmpwb.reader.reader import Reader, Window
from cmpwb.reader.referee import Question, Text
from cmpwb.reader.words import SKIP, Array, Words, split_words, subject_runs
from cmpwb_store.claims import Claim
from cmpwb_store.records import Mention, Pair, Record, Sentence, Span

# A logit, with these spans of the text left out.
Without = Callable[[Sequence[Span]], float]


def pair_without(reader: Reader, sentence: Sentence, pair: Pair) -> Without:
    """The logit that the pair is compared."""

    def logit(gone: Sequence[Span]) -> float:
        # Spaces keep every offset as it was.
        text = sentence.text
        for start, end in gone:
            text = text[:start] + " " * (end - start) + text[end:]
        readings = read_pairs(reader, replace(sentence, text=text), [pair[:2]])
        return readings.get(pair[:2], PairReading()).compared

    return logit


def claim_without(
    reader: Reader, review: Record, listed: Sequence[Mention], claim: Claim
) -> Without | None:
    """The claim's log-odds, up to a constant. None if its sides are not read together."""
    words = split_words(review.text)
    marks = listed_words(words, listed)
    sides = [None if p.subject else p.span for p in (claim.first, claim.second)]
    wanted = [words.within(span)[:1] for span in (*sides, claim.cue_span) if span]
    window = next(
        (
            window
            for gated in (True, False)
            for window in reader.windows(words, marks, review.subject, gated=gated)
            if all(np.isin(place, window.words).all() for place in wanted)
        ),
        None,
    )
    if window is None or not any(sides) or not all(wanted):
        return None
    read = window.words[1:]
    gaps = np.where(np.diff(read, prepend=-1) > 1, SKIP, words.gaps[read])
    relation = scheme.RELATIONS.index(claim.relation)
    refereed = reader.referee and all(p.entity for p in (claim.first, claim.second))

    def logit(gone: Sequence[Span]) -> float:
        kept = ~np.isin(read, [place for span in gone for place in words.within(span)])
        places = read[kept]
        forms = [words.forms[place] for place in places]
        left = Words(
            forms, words.starts[places], words.ends[places], gaps[kept], words.sentences[places]
        )
        (again,) = reader.windows(left, marks[places], review.subject, gated=False)
        own = _judged(reader, again, [_rows(left, span) for span in sides], relation)
        if not refereed:
            return float(reader.heads.calibration[relation, :2] @ own)
        weights = reader.heads.refereed[relation]
        other = _refereed(reader, left, review.subject, sides, relation)
        second = weights[len(scheme.EVIDENCE) :][:3] @ [*other, other[0] * all(sides)]
        return float(weights[:2] @ own + second)

    return logit


def _rows(words: Words, span: Span | None) -> tuple[int, int]:
    """Row 0 of a window is the subject."""
    places = words.within(span) if span else None
    return (places[0] + 1, places[-1] + 1) if places else (0, 0)


def _refereed(
    reader: Reader, words: Words, subject: str | None, sides: list[Span | None], relation: int
) -> list[float]:
    """The same two terms, from the referee."""
    assert reader.referee
    step = -1 if sides[1] is None else 1
    first, second = ([words.within(span)] if span else [] for span in sides[::step])
    named = first or subject_runs(words.forms, subject or "", second[0])
    question = Question(named, second, not first)
    logits = reader.referee(Text(words.forms, words.gaps, words.sentences), question).logits
    own, opposite = logits[::step, relation]
    return [own, np.logaddexp(0, opposite)]


def _judged(
    reader: Reader, window: Window, sides: list[tuple[int, int]], relation: int
) -> list[float]:
    """The two terms of calibration that are about the relation: its logit, and its opposite's."""
    rows = [(0, 0), *(side for side in sides if side != (0, 0))]
    first, second = map(rows.index, sides)
    pairs: Array = np.array(sorted([(first, second), (second, first)]))
    features, _ = reader.judge(window.states, window.sentences, np.array(rows), pairs)
    own, opposite = reader.relations(features, pairs)[:: 1 if first < second else -1, relation]
    return [own, np.logaddexp(0, opposite)]
