"""Grouping aspects into topics, by their words' embeddings and by the words around them.

The embeddings know that "cost" is like "price". They may not know a trade's own word, but the
corpus uses it among the same words as its synonyms.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from cmpwb.catalogue.topics import OTHER, aspect_key, content_words
from cmpwb.language.meanings import singular
from cmpwb.reader.words import Array
from cmpwb_store.claims import OVERALL

MOST_TOPICS = 20
# The commonest aspects form the groups, which the others then join.
_CORE = 150
_WITH_CONTEXT = 600
_SENTENCES = 300
_WINDOW = 4
_CONTEXT_ADDS = 0.15
# The weight of an aspect that only unlikely claims have.
_UNLIKELY = 0.2
# Groups this alike are one topic, and an aspect less alike than `_JOINS` to all joins none.
_SAME = 0.3
_JOINS = 0.17
# How much less alike two aspects are if reviewers list them side by side: "camera and screen".
_LISTED_APART = 0.3
# Two groups that each hold this share of the claims, and this many, could each be a topic. To
# merge, they must be more alike by the margin.
_LARGE_SHARE, _LARGE_CLAIMS, _LARGE_MARGIN = 0.05, 50, 0.15
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[$.!,]")


class _Use(NamedTuple):
    before: list[str]
    after: list[str]


def group_aspects(
    aspects: Mapping[str, int],
    vector: Callable[[str], Array],
    sentences: Callable[[str, int], Sequence[str]],
    fixed: Mapping[str, str],
) -> dict[str, str]:
    """The topic of each aspect's key. `fixed` are the user's, and draw in new aspects like them.

    `sentences(words, most)` gives sentences of the corpus that have these words.
    """
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for aspect, count in sorted(aspects.items()):
        spellings[aspect_key(aspect)][aspect.lower()] += count
    spellings.pop(OVERALL, None)
    totals = {key: counts.total() or _UNLIKELY for key, counts in spellings.items()}
    followers = _followers(totals)
    keys = sorted(totals.keys() - followers.keys(), key=lambda key: (-totals[key], key))
    if not keys:
        return dict(fixed)
    counts = np.array([totals[key] for key in keys])
    shown = [spellings[key].most_common(1)[0][0] for key in keys]
    alike, core = _likeness(shown, vector, sentences), min(_CORE, len(keys))
    groups = _merged(np.array([alike(i)[:core] for i in range(core)]), counts[:core])
    groups = sorted(groups, key=lambda group: -counts[group].sum())
    topics = {keys[i]: shown[min(group)] for group in groups[:MOST_TOPICS] for i in group}
    placed = [i for i, key in enumerate(keys[:_WITH_CONTEXT]) if key in topics]
    for i, key in enumerate(keys):
        if key not in topics:
            near = alike(i)[placed]
            best = int(np.argmax(near + 0.02 * np.log(counts[placed])))
            topics[key] = topics[keys[placed[best]]] if near[best] >= _JOINS else OTHER
    # Edits come after the grouping, so that renaming a topic moves no aspect out of another.
    members: dict[str, list[int]] = defaultdict(list)
    for i, key in enumerate(keys):
        members[topics[key]].append(i)
    for topic, group in members.items():
        said = [i for i in group if keys[i] in fixed]
        if topic != OTHER and 2 * counts[said].sum() > counts[group].sum():
            # A new aspect of an edited topic goes where the one most like it was put.
            guides = [i for i in said if i < _WITH_CONTEXT]
            for i in set(group) - set(said):
                guide = guides[int(np.argmax(alike(i)[guides]))] if guides else said[0]
                topics[keys[i]] = fixed[keys[guide]]
    topics |= fixed
    for key in sorted(followers, key=len):
        topics.setdefault(key, topics[followers[key]])
    commonest = {topics[key]: name for key, name in zip(keys[::-1], shown[::-1], strict=True)}
    kept = {OTHER, *fixed.values()}
    return {key: topic if topic in kept else commonest[topic] for key, topic in topics.items()}


def _followers(totals: Mapping[str, float]) -> dict[str, str]:
    """ "Camera quality" goes where "camera" goes, since "quality" ends many aspects."""
    split = {key: key.rpartition(" ") for key in totals if " " in key}
    endings = Counter(last for start, _, last in split.values() if start in totals)
    return {
        key: start
        for key, (start, _, last) in split.items()
        if endings[last] > 2 and totals.get(start, 0) >= max(totals[key], 2)
    }


def _likeness(
    aspects: Sequence[str],
    vector: Callable[[str], Array],
    sentences: Callable[[str, int], Sequence[str]],
) -> Callable[[int], Array]:
    """Gives how like one aspect is to each of the commonest, as a cosine."""
    tokens = cache(_tokens)
    uses = [_uses(aspect, sentences, tokens) for aspect in aspects[:_WITH_CONTEXT]]
    words, contexts = _word_vectors(aspects, vector), _context_vectors(uses, len(aspects), vector)
    both = _unit(np.hstack([words, contexts]))
    known, words = np.linalg.norm(words, axis=1), _unit(words)
    apart = _LISTED_APART * _listed_together(aspects[: len(uses)], uses)

    def alike(i: int) -> Array:
        # Any two parts of a product stand among the same words, so known words must be alike too.
        most = words[: len(uses)] @ words[i] + _CONTEXT_ADDS + 1 - known[: len(uses)] * known[i]
        found = np.minimum(both[: len(uses)] @ both[i], most)
        return np.asarray(found - apart[i] if i < len(uses) else found)

    return alike


def _uses(
    aspect: str, sentences: Callable[[str, int], Sequence[str]], split: Callable[[str], list[str]]
) -> list[_Use]:
    own = split(aspect)
    return [
        _Use(tokens[max(0, at - _WINDOW) : at], tokens[at + len(own) :][:_WINDOW])
        for tokens in map(split, sentences(aspect, _SENTENCES) if own else ())
        for at, token in enumerate(tokens)
        if token == own[0] and tokens[at : at + len(own)] == own
    ]


def _listed_together(aspects: Sequence[str], uses: Sequence[list[_Use]]) -> Array:
    """For each two aspects, from 0 towards 1, how often only "and" or a comma parts them."""
    places = {tuple(_tokens(aspect)): i for i, aspect in enumerate(aspects)}
    counts = np.zeros((len(aspects), len(aspects)))
    for i in range(len(aspects)):
        for _, after in uses[i]:
            if after[:1] in (["and"], [","]):
                rest = [word for word in after[1:] if word not in ("and", "the")]
                other = places.get(tuple(rest[:2]), places.get(tuple(rest[:1]), i))
                counts[i, other] += other != i
    counts += counts.T
    return np.asarray(counts / (counts + 3))


def _unit(rows: Array) -> Array:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9))


def _word_vectors(aspects: Sequence[str], vector: Callable[[str], Array]) -> Array:
    """A word that ends many aspects, as "quality" does, says less than the word before it."""
    split = [content_words(aspect) or [aspect] for aspect in aspects]
    endings = Counter(singular(words[-1]) for words in split if len(words) > 1)
    rows = [sum(vector(w) / (1 + endings[singular(w)]) ** 0.3 for w in ws) for ws in split]
    known = [[max(np.linalg.norm(vector(word)) for word in words)] for words in split]
    return np.asarray(_unit(np.array(rows)) * known)


def _context_vectors(
    uses: Sequence[list[_Use]], aspects: int, vector: Callable[[str], Array]
) -> Array:
    """The embeddings of the words that stand near an aspect more often than near the others.

    The fewer sentences an aspect has, the shorter its vector.
    """
    near = [Counter(chain.from_iterable(chain(*each))) for each in uses]
    seen = [len(each) for each in uses]
    totals: Counter[str] = Counter()
    for found in near:
        totals.update(found)
    vocabulary = [word for word, _ in totals.most_common(3000)]
    result = np.zeros((aspects, len(vector("a"))))
    if vocabulary:
        columns = {word: column for column, word in enumerate(vocabulary)}
        observed = np.zeros((len(near), len(vocabulary)))
        for row, found in zip(observed, near, strict=True):
            words = found.keys() & columns.keys()
            row[[columns[word] for word in words]] = [found[word] for word in words]
        expected = observed.sum(axis=1, keepdims=True) * observed.sum(axis=0) / observed.sum()
        surprise = np.maximum(np.log((observed + 1) / (expected + 1)), 0)
        rows = _unit(surprise @ np.array([vector(word) for word in vocabulary]))
        trust = np.array(seen)[:, None] / (np.array(seen)[:, None] + 5)
        result[: len(near)] = _unit(rows - (rows * trust).sum(axis=0) / trust.sum()) * trust
    return result


def _tokens(text: str) -> list[str]:
    return ["0" if token.isdigit() else token for token in _TOKEN.findall(text.lower())]


def _merged(alike: Array, counts: Array) -> list[list[int]]:
    """Average linkage in which common aspects weigh more, which scikit-learn's does not offer."""
    groups = {i: [i] for i in range(len(counts))}
    alike, weights = alike.copy(), counts.copy()
    np.fill_diagonal(alike, -np.inf)
    large = max(_LARGE_SHARE * counts.sum(), _LARGE_CLAIMS)
    while True:
        merit = alike - _LARGE_MARGIN * (np.minimum.outer(weights, weights) > large)
        if merit.max() < _SAME:
            return list(groups.values())
        one, other = sorted(map(int, np.unravel_index(merit.argmax(), merit.shape)))
        total = weights[one] + weights[other]
        row = (alike[one] * weights[one] + alike[other] * weights[other]) / total
        alike[one] = alike[:, one] = row
        alike[other] = alike[:, other] = -np.inf
        weights[one] = total
        groups[one] += groups.pop(other)
