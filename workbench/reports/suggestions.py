"""Names that reviews often compare, and that the entity list lacks."""

import re
from collections import Counter
from typing import NamedTuple

from store.corpora import subjects
from store.database import Store
from store.documents import found_texts
from store.records import Corpus
from workbench.catalogue.mentions import MentionFinder
from workbench.catalogue.names import find_names
from workbench.text.entities import roll_up

_COMPARING = re.compile(
    r"\b(?:than|vs|versus|compared|comparison|unlike|beats?|outperform\w*|prefer\w*|superior"
    r"|inferior|upgraded?|switched|as \w+ as)\b",
    re.I,
)


class Suggestion(NamedTuple):
    name: str
    sentences: int
    example: str


def suggest_entities(store: Store, corpus: Corpus) -> list[Suggestion]:
    """The most frequent first. It goes by wording alone, so it parses nothing."""
    finder = MentionFinder(corpus.entities or {}, subjects(store, corpus))
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for _, text in found_texts(store, corpus):
        if _COMPARING.search(text):
            listed = [m.span for m in finder.find(text) if m.span and m.entity]
            for name in {s.of(text) for s in find_names(text) if not any(map(s.overlaps, listed))}:
                counts[name] += 1
                examples.setdefault(name, text)
    totals: Counter[str] = Counter()
    for name, rolled in roll_up(counts.elements()).items():
        totals[rolled] += counts[name]
    order = sorted(totals, key=lambda name: (-totals[name], name))
    return [Suggestion(name, totals[name], examples[name]) for name in order]
