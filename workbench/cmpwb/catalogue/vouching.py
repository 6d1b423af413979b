"""Which entries the corpus vouches for as products, and which two of them may be one.

The reader takes some people, places and parts for names. Those are seldom a side of a claim,
however often they come up, whereas writers who name a rival often go on to compare it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from math import sqrt
from statistics import median
from typing import TypeVar

from cmpwb.catalogue.catalogue import Catalogue, Entry
from cmpwb.catalogue.found import Found, Use
from cmpwb.catalogue.generations import split_generation
from cmpwb.catalogue.spelling import VARIANTS, initials, runs, spelling_key, split_name

Key = TypeVar("Key")
# The reader's probabilities, one for each writer, must add up to this: two sure ones, or more.
_SUPPORT = 1.3
# For each use of its words, a name must have this share of the support that the leaders have.
_RATE = 0.3
_LEADERS = 10
# Twins are looked for among this many entries.
_MUCH_USED = 60


def _support(uses: Iterable[Use]) -> dict[str, float]:
    """How many writers use each name as a product, each counted by how sure the reader is."""
    best: dict[tuple[str, bytes], float] = defaultdict(float)
    for use in uses:
        key = split_generation(use.name)[0], use.writer
        best[key] = max(best[key], use.probability / (2 if use.aside else 1))
    total: dict[str, float] = defaultdict(float)
    for (name, _), weight in sorted(best.items()):
        total[name] += weight
    return dict(sorted(total.items(), key=lambda item: -item[1]))


def set_apart(uses: Iterable[tuple[Use, Key, Key | None]]) -> set[frozenset[Key]]:
    """The pairs that writers set against each other too often for them to be one product.

    Each use comes with what its two sides mean.
    """
    writers: dict[frozenset[Key], set[bytes]] = defaultdict(set)
    for use, name, other in uses:
        writers[frozenset([name])].add(use.writer)
        writers[frozenset([name, other or name])].add(use.writer)
    return {
        pair
        for pair, both in writers.items()
        if len(pair) == 2
        and len(both) >= max(2, min(len(writers.get(frozenset([n]), ())) for n in pair) / 10)
    }


def judged(catalogue: Catalogue, found: Found, settled: Set[str], endings: Set[str]) -> Catalogue:
    """With its `unconfirmed` and `twins`.

    `settled` names are right whatever the writers say. `endings` are words, such as "Mobile", that
    are no name without another.
    """
    linked = [
        (use, name, use.other and catalogue.link(use.other, use.subject))
        for use in found.uses
        if (name := catalogue.link(use.name, use.subject)) and not catalogue.is_junk(name)
    ]
    supports = _support(
        use._replace(name=name)
        for use, name, _ in linked
        if not {*runs(split_name(name))} <= endings
    )
    sure = settled | _vouched(catalogue.entries, supports, _counter(catalogue, found), settled)
    entries = [catalogue.entries[name] for name in supports if name in sure]
    return replace(
        catalogue,
        unconfirmed=frozenset(n for n in catalogue.entries if split_generation(n)[0] not in sure),
        twins=tuple(_twins(entries, settled, set_apart(linked))),
    )


def _counter(catalogue: Catalogue, found: Found) -> Callable[[str, int], int]:
    """`found.occurrences`, less those inside other products' names: "GPT" in "GPT-5"."""
    inside: Counter[str] = Counter()
    for (name, _), count in found.names.items():
        for gap in re.finditer(r"[ .-]+", name):
            for part in (name[: gap.start()], name[gap.end() :]):
                inside[part] += count * (catalogue.links.get(part) != catalogue.links.get(name))
    return lambda name, most: found.occurrences(name, most + inside[name]) - inside[name]


def _vouched(
    entries: Mapping[str, Entry],
    supports: Mapping[str, float],
    occurrences: Callable[[str, int], int],
    settled: Set[str],
) -> set[str]:
    most = max(supports.values(), default=0)
    rates = {}
    for name, support in supports.items():
        # The larger the corpus, the more writers repeat a mistake. A known maker's name is none.
        if support >= _SUPPORT + (0 if entries[name].brand in settled else sqrt(most) / 20):
            said = max(1, entries[name].mentions, occurrences(name, int(200 * support)))
            rates[name] = support / said
    # In a small corpus every use of a name may be a claim, which is too much to ask of the rest.
    least = _RATE * min(0.4, median(list(rates.values())[:_LEADERS] or [0]))
    return {name for name, rate in rates.items() if rate >= least or 2 * supports[name] > most}


def _twins(
    entries: Sequence[Entry], settled: Set[str], apart: Set[frozenset[str]]
) -> Iterator[tuple[str, str]]:
    """`entries` has the most used first. Two `settled` names are known to be two products."""
    words = {entry.name: set(runs(split_name(entry.name))) for entry in entries[:_MUCH_USED]}
    mentions = {entry.name: entry.mentions for entry in entries}
    order = sorted(words, key=lambda name: name not in settled)
    found: dict[tuple[str, ...], None] = {}
    for short in words:
        longer = Counter({name: mentions[name] for name in words if words[short] < words[name]})
        others = [name for name in words if name not in longer and _is_respelling(short, name)]
        for name, count in longer.most_common(1):
            # "Pro" or a second number makes another model of a model.
            model = any(map(_is_number, words[short]))
            model = model and any(map(_marks_a_model, words[name] - words[short]))
            if 2 * count > longer.total() and 10 * count > mentions[short] and not model:
                others.insert(0, name)
        for pair in (frozenset((short, name)) for name in others[:1]):
            if not pair <= settled and pair not in apart:
                found[tuple(sorted(pair, key=order.index))] = None
    return ((rarer, commoner) for commoner, rarer in found)


def _is_number(run: str) -> bool:
    return run[0].isdigit()


def _marks_a_model(run: str) -> bool:
    return _is_number(run) or run in VARIANTS or len(run) < 3


def _is_respelling(short: str, long: str) -> bool:
    """Its initials, or a word that starts as it does: "Tarnet" and "Tarnel"."""
    one, other = spelling_key(short), spelling_key(long)
    if short == long or len(split_name(short)) > 1 or not one.isalpha():
        return False
    return one == initials(split_name(long)) or (len(one) > 3 and other.startswith(one[:5]))
