"""One spelling for each word of a corpus's names: "CR-V" is "crv", and "Camerys" is "camry"."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise, takewhile

# A name is its words, and a word its runs of letters or of digits: "G35 coupe" has ("g", "35").
# One last letter belongs to its number, so that "5s" is not "S5".
Word = tuple[str, ...]
Words = tuple[Word, ...]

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
    return tuple(run for word in words for run in word)


def spelling_key(name: str) -> str:
    """The same for "CR-V", "cr v" and "CRV's"."""
    return "".join(runs(split_name(name)))


def spelled_out(names: Iterable[str]) -> dict[str, Words]:
    """The words that initials stand for, where one name of three or more words has them."""
    found = defaultdict(set)
    for name in names:
        words = tuple(takewhile(lambda word: "".join(word).isalpha(), split_name(name)))
        if len(words) > 2:
            found["".join(word[0][0] for word in words)].add(words)
    return {
        initials: min(names)
        for initials, names in found.items()
        if len({tuple(run.removesuffix("s") for run in runs(words)) for words in names}) == 1
    }


def expanded(words: Words, full: Mapping[str, Words]) -> Words:
    """With the initials that open it spelled out: "RDR2" is "red dead redemption 2"."""
    if not words or words[0][0] not in full:
        return words
    return (*full[words[0][0]], *filter(None, [words[0][1:]]), *words[1:])


class Speller:
    """`typed` counts the names that reviews use. `given` are names that are spelled rightly."""

    def __init__(self, typed: Mapping[Words, int], given: Iterable[Words]) -> None:
        self._counts: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        given = list(given)
        self._given = {run for words in given for run in runs(words)}
        for words, count in (*typed.items(), *((words, 5) for words in given)):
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
        if len(run) < 5:
            return None
        slips = 1 if len(run) < 8 else 2
        near = extract(run, self._targets[run[0]], scorer=OSA.distance, score_cutoff=slips)
        return next((other for other, *_ in near if self._counts[other] >= 4 * count), None)
