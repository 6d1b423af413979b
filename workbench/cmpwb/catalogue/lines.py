"""Whether writers may leave out the first word of a name: "S7" is the "Galaxy S7"."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from cmpwb.catalogue.keys import Key, Name, numbered, worded
from cmpwb.catalogue.spelling import Word, runs


def with_lines(names: Iterable[Name], uses: Counter[Key]) -> set[tuple[Word, Key]]:
    """The names that open with a line's name, each with () and any brand that may stand for it.

    A shop's name is no line: it mostly stands alone, and seldom before the models that it opens.
    Nor does one "Nokia Windows 8.1" make "Windows" a line of Nokia's.
    """
    opened = defaultdict(list)
    for name in names:
        if len(whole := runs(name.words)) > 1 and worded(whole[:1]):
            opened[whole[0]].append((name.key, Key((), tuple(sorted(whole[1:])))))
    found: set[tuple[Word, Key]] = set()
    for word, pairs in opened.items():
        said: Counter[Word] = Counter()
        models: Counter[Word] = Counter()
        for key, _ in pairs:
            said[key.brand] += uses[key]
            models[key.brand] += uses[key] * numbered(key.core)
        unsaid = sum(uses[model] for model in {model for _, model in pairs})
        if 20 * said.total() > unsaid and 5 * said.total() > uses[Key((), (word,))]:
            for key, _ in pairs:
                own = (models if numbered(key.core) else said)[key.brand]
                own += uses[Key((), key.core)]
                found |= {((), key), (key.brand if own > 1 else (), key)}
    return found


def is_sister(said: Word, full: Name, uses: Counter[Key]) -> bool:
    """Whether `said`, which is `full` without its first word, is another of the brand's products.

    Most writers keep the "Grand" of "Grand Cherokee", and yet many write "Jeep Cherokee".
    """
    if not full.brand or said != runs(full.words[1:]) or numbered(said) or not worded(said):
        return False
    core = tuple(sorted(said))
    branded, bare = uses[Key(full.brand, core)], uses[Key((), core)]
    kept = uses[full.key] + uses[Key((), full.key.core)]
    return branded >= max(5, uses[full.key] / 5) and kept > branded + bare
