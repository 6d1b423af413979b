"""A name without what only describes it: "regular 2019 Pixel 64GB phone" is "Pixel"."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Set
from functools import cache

from cmpwb.catalogue.generations import Dated, dated
from cmpwb.catalogue.spelling import VARIANTS, runs, spelling_key, split_name

_SIZE = re.compile(r"\b\d+ ?[gt]b\b|\b\d[\d.]*(?:[\"”]|-? ?inch\b|in\b)", re.I)
_EMPTY = frozenset(
    """regular normal standard plain product products brand brands ones kind type line
    counterpart counterparts equivalent""".split()
)


def bare_names(
    uses: Mapping[str, int], given: Set[str], is_common: Callable[[str, int], bool]
) -> dict[str, Dated]:
    """`given` are the words of names that are known to be right.

    `is_common(word, n)` says whether the corpus has a word far more often than n times.
    """
    found = {name: dated(_SIZE.sub("", name)) for name in uses}
    whole = {spelling_key(each.rest) for each in found.values()}
    counts: Counter[str] = Counter()
    for name, count in uses.items():
        counts.update(dict.fromkeys(name.split(), count))

    @cache
    def is_ordinary(word: str) -> bool:
        if not (word.isalpha() and word.islower()) or word in given or word in VARIANTS:
            return False
        lower = len(word) > 2 and 3 * counts[word.title()] <= counts[word]
        return word in _EMPTY or (lower and is_common(word, counts[word]))

    def bare(name: str) -> str:
        """What is left must be a name too, so that "far cry" is not cut to "cry"."""
        # "New" opens names, so it may be given, but it ends none and is none.
        name = re.sub(r"^New$|(?:^| )new$", "", name)
        words = name.split()
        while len(words) > 1 and is_ordinary(words[-1]):
            del words[-1]
        while len(words) > 1 and is_ordinary(words[0]):
            del words[0]
        rest = " ".join(words)
        named = spelling_key(rest) in whole or given >= set(runs(split_name(rest)))
        return rest if named and len(rest) > 1 else name

    return {name: each._replace(rest=bare(each.rest)) for name, each in found.items()}
