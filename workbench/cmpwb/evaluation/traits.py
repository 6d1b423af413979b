"""What a set of pairs has in common that other pairs lack, in plain words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cmpwb.explanations.wording import NEGATIONS
from cmpwb_store.records import Pair, Sentence, Structure
from cmpwb_store.structure_labels import COMPARATIVES

_WORD = re.compile(r"[^\W\d_]+(?=n['’]t)|n['’]t|[^\W_]+")
_CLOSE, _FAR = 2, 10
# A trait must be in this many of the set's sentences, and in this share of them.
_FEWEST, _LEAST_SHARE = 3, 0.08
# Only a few facts are tried, but so many words that 0.05 would let some through by chance.
_CHANCE_OF_FACT, _CHANCE_OF_WORD = 0.05, 0.002
_OF_WORD = re.compile('"|^the node ')
# A trait adds nothing if it picks out so nearly the same pairs as a better one.
_SAME = 0.7
_MOST = 5


def pair_traits(sentence: Sentence, pair: Pair, structures: Sequence[Structure]) -> set[str]:
    """They come from the text and its structures alone, so they hold for any kind of model."""
    if not sentence.mentions:
        labels = re.findall(r"[^()\s]+", sentence.trees[0])
        return {f"the node {label}" for label in labels}
    named = sorted(span for i in pair[:2] if (span := sentence.mentions[i].span))
    words = [
        (found.start(), found[0].lower())
        for found in _WORD.finditer(sentence.text)
        if not any(span.start <= found.start() < span.end for span in named)
    ]
    types = {each.type for each in structures}
    facts = {
        "one of the two is not named": len(named) < 2,
        "the sentence has more than two mentions": len(sentence.mentions) > 2,
        "the sentence has a comparative": not types.isdisjoint(COMPARATIVES),
        "the sentence has no comparative": types.isdisjoint(COMPARATIVES),
        "the sentence has a superlative": "superlative" in types,
        "the sentence has a negation": any(word in NEGATIONS for _, word in words),
        "the sentence asks a question": "?" in sentence.text,
    }
    facts |= {f'the sentence has "{word}"': True for _, word in words}
    if len(named) == 2:
        inside = range(named[0].end, named[1].start)
        between = [word for start, word in words if start in inside]
        facts |= {f'"{word}" is between the two': True for word in between}
        facts |= {
            f"the two are at most {_CLOSE} words apart": len(between) <= _CLOSE,
            f"the two are more than {_FAR} words apart": len(between) > _FAR,
            "another mention is between the two": any(s.start in inside for s in sentence.spans),
        }
    return {trait for trait, holds in facts.items() if holds}


def common_traits(
    pairs: Sequence[tuple[int, set[str]]], usual: Mapping[str, int], others: int
) -> Iterator[tuple[str, list[int]]]:
    """The traits that chance explains least, each with the places of the pairs that have it.

    A pair is its sentence's number and its traits. `usual` counts the traits of the `others`.
    """
    from scipy.special import bdtrc

    holders = defaultdict(list)
    for place, (_, traits) in enumerate(pairs):
        for trait in traits:
            holders[trait].append(place)
    # One long list makes many pairs, so each sentence counts as one trial.
    trials = len({number for number, _ in pairs})
    ranked = []
    for trait, places in holders.items() if others else ():
        sentences = len({pairs[place][0] for place in places})
        if sentences >= max(_FEWEST, _LEAST_SHARE * trials):
            hits = min(sentences, round(trials * len(places) / len(pairs)))
            share = (usual.get(trait, 0) + 1) / (others + 2)
            ranked.append((float(bdtrc(hits - 1, trials, share)), -len(places), trait))
    given: list[set[int]] = []
    for chance, _, trait in sorted(ranked):
        own = set(holders[trait])
        allowed = _CHANCE_OF_WORD if _OF_WORD.search(trait) else _CHANCE_OF_FACT
        if chance < allowed and len(given) < _MOST and not any(_alike(own, x) for x in given):
            given.append(own)
            yield trait, holders[trait]


def _alike(one: set[int], other: set[int]) -> bool:
    return len(one & other) > _SAME * len(one | other)
