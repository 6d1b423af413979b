"""Matching a list of products in text: longest match, any case, any hyphenation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from store.records import Mention, Span

# Letters and digits are separate runs, which makes "D-90", "d90" and "D 90" the same name.
_RUN = re.compile(r"(?:[^\W\d_]+|\d+)(?:[+#]+(?![^\W_]))?")
_FREE_GAP = frozenset(" \t\r\n\xa0-‐‑–_")
_SUBTITLE = re.compile(r":\s|\s[-–—|]\s|\s\(")

Key = tuple[str, ...]
# Each product's name, with its aliases.
Entities = dict[str, list[str]]


def name_key(name: str) -> Key:
    return tuple(run.casefold() for run in _RUN.findall(name))


def is_model_number(word: str) -> bool:
    return any(map(str.isdigit, word)) and any(map(str.isalpha, word))


class EntityList:
    """Products by name and alias. Short forms that only one product can claim are aliases too."""

    def __init__(self, aliases: Mapping[str, Sequence[str]]) -> None:
        given = [(name, name) for name in aliases]
        given += [(alias, name) for name, others in aliases.items() for alias in others]
        short = {(form, name) for alias, name in given for form in _short_forms(alias)}
        claims = Counter(key for key, _ in {(name_key(form), name) for form, name in short})
        unique = sorted(entry for entry in short if claims[name_key(entry[0])] == 1)
        self._entries: dict[Key, tuple[str, str]] = {}
        for alias, name in given + unique:
            for key in (name_key(alias), name_key(re.sub(r"[-\s.'’]", "", alias))):
                if key:
                    self._entries.setdefault(key, (name, alias))
        self._prefixes = {key[:n] for key in self._entries for n in range(1, len(key) + 1)}
        self._firsts = {key[0] for key in self._entries}

    def lookup(self, name: str) -> str | None:
        entry = self._entries.get(name_key(name))
        return entry and entry[0]

    def subject(self, title: str) -> str | None:
        """A shop's title, such as "Nikon D90 12MP body", stands for the one product inside it."""
        inside = {mention.entity for mention in self.find(title)}
        return self.lookup(title) or (inside.pop() if len(inside) == 1 else None)

    def find(self, text: str) -> list[Mention]:
        if self._firsts.isdisjoint(_RUN.findall(text.casefold())):
            return []
        runs = list(_RUN.finditer(text))
        words = [run[0].casefold() for run in runs]
        mentions, first = [], 0
        while first < len(runs):
            best, last = None, first
            while last < len(runs) and (key := tuple(words[first : last + 1])) in self._prefixes:
                span = Span(runs[first].start(), runs[last].end())
                last += 1
                if key in self._entries and _stands_for(text, span, self._entries[key][1]):
                    best = (Mention(span, self._entries[key][0]), last)
            if best:
                mentions.append(best[0])
            first = best[1] if best else first + 1
        return mentions


def roll_up(names: Iterable[str]) -> dict[str, str]:
    """With no list to go by: map spellings and short forms to one name, the commonest spelling."""
    spellings: dict[Key, str] = {}
    counts = Counter(names)
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        spellings.setdefault(name_key(name), name)
    short = {name_key(form) for name in spellings.values() for form in _short_forms(name)}
    full = EntityList({name: () for key, name in spellings.items() if key not in short})
    return {name: full.lookup(name) or spellings[name_key(name)] for name in counts}


def _short_forms(name: str) -> Iterator[str]:
    """ "Nikon D90" is also "D90", and "Tides: sea forecasts" is also "Tides"."""
    title = _SUBTITLE.split(name)[0]
    if title != name:
        yield title
    words = title.split()
    for position, word in enumerate(words[1:], 1):
        if is_model_number(word) and not is_measure(word):
            yield " ".join(words[position:])
            return


def is_measure(word: str) -> bool:
    return bool(_MEASURE.fullmatch(word))


_MEASURE = re.compile(
    r"[\d.,-]+-?(?:st|nd|rd|th|mm|cm|km|mp|[kmgt]b|[kmg]?hz|fps|mah|mph|kg|oz|lbs?|ms|[ap]m|x|p|k"
    r"|s|ft|in|v|w|hrs?|min|sec)|[\d.]+-[a-z]{3,}.*|\d+x\d+|f/?[\d.]+|iso-?\d+|mp[34]|[23]d",
    re.I,
)


def _stands_for(text: str, span: Span, alias: str) -> bool:
    if text[span.start - 1 : span.start].isalnum() or text[span.end : span.end + 1].isalnum():
        return False
    found = span.of(text)
    # "a 7 inch screen" does not name the A7.
    if found.startswith("a ") and not alias.lower().startswith("a "):
        return False
    return all(c.isalnum() or c in _FREE_GAP or c in alias for c in found.replace("’", "'"))
