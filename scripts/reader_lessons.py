"""What the bundled reader learns from, and in which order.

The first stage has all but one community, so that the reader can be measured on a
community that it has never seen. The second has that one too. The network has a short third,
with asides: verdicts on two other products, in a review of something else. The referee goes over
the posts again in its third, and ends on roundabout wordings.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from random import Random

from labelled_texts import (
    given_reviews,
    is_for_tuning,
    our_pairs,
    our_posts,
    our_reviews,
    unmeasured,
    written_posts,
)
from public_corpora import pair_records

from cmpwb.language.cleaning import clean_text
from cmpwb.pipeline.samples import written_reviews
from cmpwb.reader.decoding import read_review
from cmpwb.reader.reader import Reader
from cmpwb.reader.scheme import BEATS, COMPARED
from cmpwb.reader.scoring import THIS
from cmpwb.reader.training.examples import Example, pair_example, review_example
from cmpwb_store.claims import Party
from cmpwb_store.records import LabelledClaim, Labels, Record

LAST_COMMUNITY = "discussions/buildapc"
# The share of each source that each stage draws. Stages go round one shuffle of it.
NETWORK = {
    "reviews": (0.2, 0.14, 0.055),
    "forum": (0.3, 0.2, 0.03),
    "written reviews": (0.4, 0.3, 0.1),
    "compsent": (0.25, 0.15, 0.03),
    "pixie wins": (0.25, 0.15, 0.05),
    "pixie none": (0.25, 0.15, 0.05),
    "posts": (0.95, 0.25, 0.06),
    "last posts": (0, 1, 0.06),
    "written": (1, 0.6, 0.4),
    "pairs": (0.8, 0.35, 0.05),
    "last pairs": (0, 1, 0.05),
    "aside written": (0, 0, 0.5),
    "aside posts": (0, 0, 0.05),
}
REFEREE = {
    "reviews": (0.07, 0.03, 0.12, 0.015),
    "forum": (0.4, 0.15, 1, 0.2),
    "written reviews": (0.3, 0.1, 0.3, 0.05),
    "compsent": (0.25, 0.1, 0.15, 0.03),
    "pixie wins": (0.25, 0.1, 0.15, 0.03),
    "pixie none": (0.25, 0.1, 0.15, 0.03),
    "posts": (0.85, 0.15, 0.95, 0.08),
    "last posts": (0, 0.8, 0.8, 0.08),
    "written": (1, 0.5, 0.7, 0.3),
    "pairs": (0.45, 0.15, 0.7, 0.15),
    "last pairs": (0, 0.6, 0.7, 0.15),
    "burdens": (0, 3, 1, 1),
    "roundabout": (0, 0, 0, 3),
}
# The share of each export that is read for the gate, and the least probability of a claim there.
READ = {
    "reviews/cars": 0.4,
    "reviews/phones": 1,
    "reviews/hotels": 0.45,
    "reviews/carriers": 1,
    "reviews/airlines": 0.6,
    "discussions/coding-tools": 1,
    LAST_COMMUNITY: 0.5,
}
_POSSIBLE = 0.15


def read_by(reader: Reader, folder: Path) -> list[Example]:
    """Texts with the reader's names and claims as their labels. Only their places matter."""

    def side(party: Party) -> str:
        return THIS if party.subject or not party.text else "?" * (not party.entity) + party.text

    examples = []
    for name, share in READ.items():
        rows = unmeasured(folder, folder / f"{name}.csv.gz")
        for row in Random(0).sample(rows, round(share * len(rows))):
            text = clean_text(row["text"])[:1_500]
            record = Record(id=row["id"], text=text, subject=row.get("product") or None)
            names, claims = read_review(reader, record, None)
            said = tuple(
                LabelledClaim(side(c.first), ">", side(c.second), "", c.cue or c.second.text or "")
                for c in claims
                if c.probability > _POSSIBLE
            )
            labels = Labels(tuple(map(side, names)), said)
            examples.append(review_example(replace(record, labels=labels)))
    return [example for example in examples if example.tokens]


def source(folder: Path, name: str) -> list[Example]:
    def wanted(record: Record) -> bool:
        last = record.meta["file"] == LAST_COMMUNITY
        return last == name.startswith("last") and not is_for_tuning(record)

    examples: Iterable[Example]
    if name.startswith("aside"):
        subjects, random = (
            sorted({r.subject for r in given_reviews(folder) if r.subject}),
            Random(0),
        )
        posts = (e for e in source(folder, name.partition(" ")[2]) if all(e.named))
        examples = (replace(post, subject=random.choice(subjects)) for post in posts)
    elif name in ("reviews", "forum"):
        reviews = [r for r in given_reviews(folder) if not is_for_tuning(r)] + our_reviews(folder)
        examples = (review_example(r) for r in reviews if bool(r.subject) == (name == "reviews"))
    elif name == "written reviews":
        examples = map(review_example, written_reviews())
    elif name in ("written", "burdens", "roundabout"):
        examples = (review_example(*post) for post in written_posts(name))
    elif name.endswith("posts"):
        examples = (review_example(*post) for post in our_posts(folder) if wanted(post[0]))
    elif name.endswith("pairs"):
        records = filter(wanted, our_pairs(folder))
        examples = (_unnamed(pair_example(record, (BEATS, COMPARED))) for record in records)
    else:
        # CompSent-19 and Pixie say who is favoured, and nothing of whether two things are compared.
        corpus, _, kind = name.partition(" ")
        examples = (
            pair_example(record, (BEATS,))
            for record in pair_records(folder, corpus, "training")
            if not kind or any(pair.winner for pair in record.pairs) == (kind == "wins")
        )
    return [example for example in examples if example.tokens]


def _unnamed(example: Example) -> Example:
    """A dictionary found its mentions, so they say nothing of where a name starts and ends."""
    return replace(example, tokens=tuple(token._replace(unsure=True) for token in example.tokens))
