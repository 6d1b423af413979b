"""Real sentences that nobody labelled, with the reader's answers, for the kernels to learn from.

    python scripts/taught_pairs.py CORPORA_FOLDER WORK_FOLDER [PART...]

It takes about half a core hour, and keeps each part in WORK_FOLDER. build_pair_model.py makes those
that are missing, so run this only to make parts side by side.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice, zip_longest
from pathlib import Path
from random import Random

from labelled_texts import given_reviews, our_pairs, our_posts, rows_of, unmeasured

from cmpwb.catalogue.mentions import MentionFinder
from cmpwb.language.cleaning import clean_text
from cmpwb.language.sentences import fingerprint, split_sentences
from cmpwb.reader.component import bundled_reader
from cmpwb.reader.pair_reading import read_pairs
from cmpwb.structures.screening import may_compare
from cmpwb_store.encoding import dumps
from cmpwb_store.records import Json, Mention, Pair, Sentence, Span

# It chooses twenty parts, but those past the twelfth are not taught, as the gain is too small.
PARTS, CHOSEN_PARTS, PART_SENTENCES = 12, 20, 5_000
_MOST_CHARS, _MOST_MENTIONS = 190, 4


def dictionaries(folder: Path) -> dict[str, set[str]]:
    """For each file, its brands and the names that its labels give twice or more."""
    counts = defaultdict[str, Counter[str]](Counter)
    labelled = [(f"reviews/{r.id.rpartition('-')[0]}", r) for r in given_reviews(folder)]
    for file, record in labelled + [(post.meta["file"], post) for post, _ in our_posts(folder)]:
        counts[file].update(record.labels.others if record.labels else ())
    for path in folder.glob("reviews/*.csv.gz"):
        counts[_name(path)].update(row.get("brand") or "" for row in rows_of(path).values())
    return {
        file: {name for name, count in own.items() if count > 1 and len(name) > 2}
        for file, own in counts.items()
    }


def _name(path: Path) -> str:
    return f"{path.parent.name}/{path.name.partition('.')[0]}"


def candidates(folder: Path, path: Path, names: set[str]) -> Iterator[tuple[int, Json]]:
    """Each with its rank. Two known names come first, and a guessed or an unsaid one later."""
    finders = MentionFinder(dict.fromkeys(names, ())), MentionFinder(None)
    rows = unmeasured(folder, path)
    for row in Random(0).sample(rows, len(rows)):
        text, subject = clean_text(row["text"]), row.get("product")
        for sentence in (span.of(text) for span in split_sentences(text)):
            if not 15 < len(sentence) < _MOST_CHARS or "\n" in sentence:
                continue
            spans, rank = _spans(finders[0], sentence), 0
            if len(spans) < 2:
                rank = 2 - may_compare(sentence)
                # A capital says nothing of the first word.
                guessed = [s for s in _spans(finders[1], sentence) if s.start or s in spans]
                spans = guessed if len(guessed) > 1 else spans
            if 1 < len(spans) <= _MOST_MENTIONS:
                yield rank, {"text": sentence, "mentions": spans}
            elif subject and len(spans) == 1 and _is_another(spans[0].of(sentence), subject):
                yield rank, {"text": sentence, "mentions": spans, "subject": subject}


def _spans(finder: MentionFinder, text: str) -> list[Span]:
    """A brand and the model after it are one mention."""
    spans: list[Span] = []
    for span in filter(None, (mention.span for mention in finder.find(text))):
        start = (
            spans.pop().start if spans and text[spans[-1].end : span.start] == " " else span.start
        )
        spans.append(Span(start, span.end))
    return spans


def _is_another(name: str, subject: str) -> bool:
    return {"this", "these", *subject.lower().split()}.isdisjoint(name.lower().split())


@cache
def chosen(folder: Path, work: Path) -> list[Json]:
    """The files take turns, so that the small ones are used up before the large."""
    if not (path := work / "chosen.jsonl").exists():
        names, seen = dictionaries(folder), {fingerprint(r.text) for r in our_pairs(folder)}
        # Copies of a review have other ids, so the sentences for measuring go by their text too.
        measured = (folder / "pairs" / "phones-dev.jsonl").read_bytes().splitlines()
        seen |= {fingerprint(json.loads(line)["text"]) for line in measured}
        ranks = defaultdict[int, defaultdict[Path, list[Json]]](lambda: defaultdict(list))
        for export in sorted(folder.glob("*/*.csv.gz")):
            for rank, found in candidates(folder, export, names[_name(export)]):
                if (key := fingerprint(found["text"])) not in seen:
                    seen.add(key)
                    ranks[rank][export].append(found)
        turns = chain.from_iterable(zip_longest(*ranks[rank].values()) for rank in sorted(ranks))
        rows = list(islice(filter(None, chain.from_iterable(turns)), CHOSEN_PARTS * PART_SENTENCES))
        Random(0).shuffle(rows)
        path.write_text("".join(f"{dumps(row)}\n" for row in rows), "utf-8")
    return list(map(json.loads, path.read_bytes().splitlines()))


def part_sentences(folder: Path, work: Path, part: int) -> Iterator[Sentence]:
    for row in chosen(folder, work)[part::CHOSEN_PARTS]:
        subject, said = row.get("subject"), [Mention(Span(*span)) for span in row["mentions"]]
        mentions = (Mention(None, subject), *said) if subject else tuple(said)
        yield Sentence(id="taught", text=row["text"], subject=subject, mentions=mentions)


def taught(folder: Path, work: Path, part: int) -> Iterator[Sentence]:
    """With the reader's label on every pair."""
    sentences = list(part_sentences(folder, work, part))
    if not (path := work / f"taught-{part}.json").exists():
        readings = (read_pairs(bundled_reader(), sentence) for sentence in sentences)
        path.write_text(
            dumps([[[*k, round(r.compared, 2)] for k, r in each.items()] for each in readings])
        )
    for sentence, answers in zip(sentences, json.loads(path.read_text()), strict=True):
        yield replace(sentence, pairs=tuple(Pair(a, b, int(logit > 0)) for a, b, logit in answers))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    corpora, folder = map(Path, sys.argv[1:3])
    folder.mkdir(parents=True, exist_ok=True)
    print(f"{len(chosen(corpora, folder)):,} sentences")
    for number in sys.argv[3:]:
        list(taught(corpora, folder, int(number)))
