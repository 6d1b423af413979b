"""Do the words that `explain` shows as strongest really carry the score?

    python benchmarks/word_removal.py FILE... [--model NAME] [--pairs N]

FILE is a held-out fifth from scripts/public_corpora.py. For N of its pairs, drawn at random, the
three words with the largest shares are deleted, and the new text is parsed and scored afresh. So
are three random words, several times. The two mentions and punctuation are never deleted.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import cmpwb
from cmpwb.formats.inputs import read
from cmpwb.formats.source import ReadOptions
from cmpwb.language.sentence_component import sentences_of
from cmpwb.models.files import BUNDLED_FILES, bundled_file
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store.records import Mention, Record, Sentence, Span

REMOVED, DRAWS, RESAMPLES = 3, 3, 2000


class Trial(NamedTuple):
    """A pair's score, and how far it fell without its strongest words and without random ones."""

    score: float
    strongest: float
    random: float


def without(record: Record, gone: Sequence[Span]) -> Record:
    """Each word goes with the space after it."""
    text, mentions = record.text, record.mentions or ()
    for start, end in sorted(gone, reverse=True):
        end += text[end : end + 1] == " " and text[start - 1 : start] in ("", " ")
        text = text[:start] + text[end:]
        mentions = tuple(
            Mention(Span(m.span.start - end + start, m.span.end - end + start), m.entity)
            if m.span and m.span.start >= end
            else m
            for m in mentions
        )
    return Record(id=record.id, text=text, mentions=mentions, subject=record.subject)


def trial(pipeline: Pipeline, record: Record, dice: random.Random) -> Trial | None:
    (doc,) = pipeline.docs([record])
    explained = cmpwb.Analyser(pipeline).explain(doc).json()
    shares = {
        span: word["contribution"]
        for word in explained["words"]
        if word["start"] is not None
        and any(map(str.isalnum, (span := Span(word["start"], word["end"])).of(record.text)))
        and not any(map(span.overlaps, record.spans))
    }
    if len(shares) < 2 * REMOVED:
        return None
    choices = [sorted(shares, key=lambda span: -shares[span])[:REMOVED]]
    choices += [dice.sample(list(shares), REMOVED) for _ in range(DRAWS)]
    docs = pipeline.docs([without(record, gone) for gone in choices], "pairs")
    strongest, *others = (explained["score"] - each.pairs[0].score for each in docs)
    return Trial(explained["score"], strongest, fmean(others))


def single_pairs(sentence: Sentence) -> list[Record]:
    """Each labelled pair as a record of its own."""
    mentions = sentence.mentions or ()
    return [
        Record(
            id=sentence.id,
            text=sentence.text,
            mentions=(mentions[pair.a], mentions[pair.b]),
            subject=sentence.subject,
        )
        for pair in sentence.pairs
    ]


def line(name: str, trials: Sequence[Trial]) -> str:
    """The ratio's lower bound is from resampling the pairs, at 95% on one side."""
    dice = random.Random(0)

    def ratio(sample: Sequence[Trial]) -> float:
        return fmean(t.strongest for t in sample) / max(abs(fmean(t.random for t in sample)), 1e-9)

    resampled = sorted(ratio(dice.choices(trials, k=len(trials))) for _ in range(RESAMPLES))
    return (
        f"{name:<28} {len(trials):>4} pairs  strongest {fmean(t.strongest for t in trials):+.3f}  "
        f"random {fmean(t.random for t in trials):+.3f}  ratio {ratio(trials):.1f} "
        f"(at least {resampled[RESAMPLES // 20]:.1f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", choices=BUNDLED_FILES, default="bundled")
    parser.add_argument("--pairs", type=int, default=100)
    options = parser.parse_args()
    pipeline, everything = Pipeline(bundled_file(options.model)), []
    for path in options.files:
        dice = random.Random(0)
        records = (item for item in read(path, ReadOptions()) if isinstance(item, Record))
        pairs = [pair for record in records for pair in single_pairs(sentences_of(record)[0])]
        drawn = dice.sample(pairs, min(options.pairs, len(pairs)))
        trials = [found for record in drawn if (found := trial(pipeline, record, dice))]
        print(line(path.stem, trials), flush=True)
        everything += trials
    print(line("all", everything))
    for name, compared in (("said to be compared", True), ("said not to be compared", False)):
        if chosen := [each for each in everything if (each.score > 0) == compared]:
            print(line(name, chosen))


if __name__ == "__main__":
    main()
