"""One spelling for each word of a corpus's names: "CR-V" is "crv", and "Camerys" is "camry"."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain, pairwise, takewhile

from cmpwb.catalogue.names import in_dictionary

# A name is its words, and a word its runs of letters or of digits: "G35 coupe" has ("g", "35").
# One last letter belongs to its number, so that "5s" is not "S5".
Word = tuple[str, ...]
Words = tuple[Word, ...]

# In any trade these make another product, where "blue" or "sedan" describes the same one.
VARIANTS = frozenset("plus pro max mini lite ultra xl".split())
_POSSESSIVE = re.compile(r"['’`](?:s\b)?")
_CHUNK = re.compile(r"[^\W_]+(?:(?:-|(?<=\d)\.(?=\d))[^\W_]+)*")
_RUN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?(?:-?[^\W\d_](?![^\W_]))?")
_NUMBERS = {
    word: str(number)
    for words in ("two three four five six seven eight nine ten", "ii iii iv")
    for number, word in enumerate(words.split(), 2)
}
# A slip is looked for among this many of the commonest words that start with its letter.
_TARGETS = 300


@lru_cache(100_000)
def split_name(name: str) -> Words:
    """Without case, accents, punctuation or possessives."""
    plain = unicodedata.normalize("NFKD", re.sub("[®™©]", "", name).casefold())
    plain = "".join(c for c in plain if not unicodedata.combining(c))
    plain = _POSSESSIVE.sub("", plain).replace("&", " and ").replace("#", " sharp ")
    plain = re.sub(r"\+(?: plus\b)?", " plus ", plain)
    return tuple(
        tuple(_NUMBERS.get(run, run).replace("-", "") for run in _RUN.findall(chunk))
        for chunk in _CHUNK.findall(plain)
    )


def runs(words: Iterable[Word]) -> Word:
    return tuple(chain.from_iterable(words))


@lru_cache(100_000)
def spelling_key(name: str) -> str:
    """The same for "CR-V", "cr v" and "CRV's"."""
    return "".join(runs(split_name(name)))


def initials(words: Words) -> str:
    return "".join(word[0][0] for word in words)


def spelled_out(names: Mapping[Words, int]) -> dict[str, Words]:
    """The words that initials stand for, from how often each name is used or reviewed."""
    found: dict[str, Counter[Words]] = defaultdict(Counter)
    opens, follows, goes_on = Counter[str](), Counter[str](), Counter[Word]()
    for name, count in names.items():
        opens.update({word[0]: count for word in name[:1]})
        follows.update({word[0]: count for word in name[1:]})
        if len(words := tuple(takewhile(lambda word: "".join(word).isalpha(), name))) > 1:
            found[initials(words)][words] += count
        if len(name) > 1:
            goes_on[name[0]] += count
    full = {}
    for short, every in found.items():
        # Nobody needs the initials of a name whose first word will do.
        counts = Counter({w: n for w, n in every.items() if 4 * n >= names.get(w[:1], 0)}) or every
        words = min(counts, key=lambda words: (-counts[words], words))
        stem = "".join(runs(words)).removesuffix("s")
        count = sum(n for w, n in counts.items() if "".join(runs(w)).removesuffix("s") == stem)
        # Two letters fit many names. They are not those of a brand and one of its models, and
        # are not a trim level, which follows other words.
        plain = count > 2 and 2 * count > goes_on[words[0]] and 4 * follows[short] <= opens[short]
        plain = plain and all(len(word[0]) > 2 for word in words)
        if count >= max(0.8 * counts.total(), opens[short] / 10) and (len(short) > 2 or plain):
            full[short] = words
    return full


def expanded(words: Words, full: Mapping[str, Words]) -> Words:
    """With the initials that open it spelled out: "RDR2" is "red dead redemption 2"."""
    if not words or words[0][0] not in full:
        return words
    return (*full[words[0][0]], *filter(None, [words[0][1:]]), *words[1:])


class Speller:
    """`typed` counts the names in reviews. `given` has right spellings, and their reviews."""

    def __init__(self, typed: Mapping[Words, int], given: Mapping[Words, int]) -> None:
        self._counts: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        self._given = {run for words in given for run in runs(words)}
        for words, count in (*typed.items(), *((w, max(5, n)) for w, n in given.items())):
            self._counts.update(dict.fromkeys(runs(words), count))
            for pair in pairwise(runs(words)):
                if "".join(pair).isalpha():
                    pairs[pair] += count
        self._joined: set[Word] = set()
        self._split: dict[str, Word] = {}
        for pair, count in pairs.most_common():
            if (whole := self._counts["".join(pair)]) >= count:
                self._joined.add(pair)
            elif whole:
                self._split.setdefault("".join(pair), pair)
        self._targets: dict[str, list[str]] = defaultdict(list)
        for run, _ in self._counts.most_common():
            if run.isalpha() and len(run) > 3 and len(self._targets[run[0]]) < _TARGETS:
                self._targets[run[0]].append(run)
        self._mended: dict[str, str] = {}

    def __call__(self, words: Words) -> Words:
        spelled: list[list[str]] = []
        for word in words:
            current: list[str] = []
            for run in word:
                last = current or (spelled[-1] if spelled else [])
                if last and (last[-1], run) in self._joined:
                    last[-1] += run
                else:
                    current.append(run)
            if current:
                spelled.append(current)
        return tuple(
            tuple(part for run in map(self._mend, word) for part in self._split.get(run, (run,)))
            for word in spelled
        )

    def _mend(self, run: str) -> str:
        if run not in self._mended:
            self._mended[run] = run
            doubtful = run.isalpha() and run not in self._given and run not in self._split
            if doubtful and (better := self._better(run)):
                self._mended[run] = self._mend(better)
        return self._mended[run]

    def _better(self, run: str) -> str | None:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        count = self._counts[run]
        for other in (run.removesuffix("s"), re.sub("ies$", "y", run), run.removesuffix("es")):
            known = other in self._given or self._counts[other] >= count
            if other != run and len(other) > 1 and known:
                return other
        if len(run) > 3 and (f"{run}s" in self._given or self._counts[f"{run}s"] > count):
            return f"{run}s"
        if len(run) < 4 or in_dictionary(run):
            return None
        # "Chev" is clipped from "Chevrolet".
        longer = [word for word in self._targets[run[0]] if word.startswith(run)] or [run]
        usual = self._counts[longer[0]] > 0.9 * sum(self._counts[word] for word in longer)
        if usual and longer[0] != run:
            return longer[0]
        if len(run) < 5:
            return None
        slips = 1 if len(run) < 8 else 2
        near = extract(run, self._targets[run[0]], scorer=OSA.distance, score_cutoff=slips)
        return next((other for other, *_ in near if self._counts[other] >= 4 * count), None)
