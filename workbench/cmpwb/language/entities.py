"""Matching a list of products in text: longest match, any case, any hyphenation, any accents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from cmpwb_store.records import Mention, Span

# Letters and digits are separate runs, which makes "D-90", "d90" and "D 90" the same name.
_RUN = re.compile(r"(?:[^\W\d_]+|\d+)(?:[+#]+(?![^\W_]))?")
_ACCENTS = re.compile("[\u0300-\u036f]")
_FREE_GAP = frozenset(" \t\r\n\xa0-‐‑–_")
_APOSTROPHES = str.maketrans("’‘´`", "''''")
_SUBTITLE = re.compile(r":\s|\s[-–—|]\s|\s\(")
_AS_SIGNS = ((re.compile(r"(?<=\w)[ -]plus\b", re.I), "+"), (re.compile(r" and ", re.I), " & "))
_AS_WORDS = ((re.compile(r"(?<=\w)\+(?![+\w])"), " Plus"), (re.compile(r" ?& ?"), " and "))
_EDITION = (
    r"pro|max|ultra|plus|mini|lite|air|slim|fe|se|xl|xt|ti|super|oled|ii|iii|iv"
    r"|(?:mark|mk\.?|gen)[ -]?(?:i{1,3}|iv|vi?|\d)"
)
_EDITIONS = re.compile(rf"(?:[ -](?:{_EDITION})\b(?!-[a-z]))+", re.I)
# Where capitals do not tell, "the K9 max is" has a name, and "the K9 max aperture" has none.
_AFTER_NAME = re.compile(
    r"\s*(?:$|[^\w\s:]|\n|(?:is|isn|was|wasn|are|were|has|had|have|does|doesn|did|can|will|would"
    r"|beats|feels|and|or|but|vs|in|on|at|for|to|by|with|than|over|when|because|which)\b)",
    re.I,
)
_ANOTHER_THING = re.compile(r" (?:a|an|the|my|it|its|i|you|we|this|they|\d+)\b", re.I)
_PLURAL_VERB = re.compile(r" (?:are|were|have|do)(?:n.t)?\b")

Key = tuple[str, ...]
# Each product's name, with its aliases.
Entities = dict[str, list[str]]


def name_key(name: str) -> Key:
    """Equal for "Nestlé" and "nestle", "S22 Plus" and "S22+", or "A and W" and "A&W"."""
    return _runs(_respelled(_unaccented(name), _AS_SIGNS))


def _runs(name: str) -> Key:
    return tuple(run.casefold() for run in _RUN.findall(name))


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def _respelled(name: str, rules: Iterable[tuple[re.Pattern[str], str]]) -> str:
    for pattern, spelling in rules:
        name = pattern.sub(spelling, name)
    return name


def edition(name: str) -> Key:
    """The words, such as "Pro" or "Mark II", that make another model of what stands before them."""
    return name_key(" ".join(_EDITIONS.findall(name.replace("+", " plus"))))


def is_model_number(word: str) -> bool:
    return not word.isalpha() and any(map(str.isdigit, word)) and any(map(str.isalpha, word))


class EntityList:
    """Products by name and alias. Short forms that only one product can claim are aliases too.

    A `literal` list knows no plurals, other spellings or longer models. A labelled pair is located
    with one, since where its names stand is part of its identity.
    """

    def __init__(self, aliases: Mapping[str, Sequence[str]], *, literal: bool = False) -> None:
        self._literal = literal
        given = [(name, name) for name in aliases]
        given += [(alias, name) for name, others in aliases.items() for alias in others]
        short = {(form, name) for alias, name in given for form in _short_forms(alias)}
        key_of = _runs if literal else name_key
        claims = Counter(key for key, _ in {(key_of(form), name) for form, name in short})
        forms = given + sorted(entry for entry in short if claims[key_of(entry[0])] == 1)
        if not literal:
            plain = [(_unaccented(alias), name) for alias, name in forms]
            forms = plain + [
                (other, name)
                for alias, name in plain
                for rules in (_AS_SIGNS, _AS_WORDS)
                if (other := _respelled(alias, rules)) != alias
            ]
        self._entries: dict[Key, tuple[str, str]] = {}
        for alias, name in forms:
            for key in (_runs(alias), _runs(re.sub(r"[-\s.'’]", "", alias))):
                if key:
                    self._entries.setdefault(key, (name, alias))
        self._plurals = {} if literal else dict(_plurals(self._entries))
        keys = [*self._entries, *self._plurals]
        self._prefixes = {key[:n] for key in keys for n in range(1, len(key) + 1)}
        self._firsts = {key[0] for key in keys}

    def lookup(self, name: str) -> str | None:
        entry = self._entries.get(_runs(name if self._literal else _unaccented(name)))
        return entry and entry[0]

    def subject(self, title: str) -> str | None:
        """A shop's title, such as "Nikon D90 12MP body", stands for the one product inside it."""
        inside = {mention.entity for mention in self.find(unicodedata.normalize("NFC", title))}
        return self.lookup(title) or (inside.pop() if len(inside) == 1 else None)

    def find(self, text: str) -> list[Mention]:
        """A longer model that the list lacks is a product of its own, such as "Veltrix K9 Pro"."""
        plain = self._literal or text.isascii()
        if self._firsts.isdisjoint(_RUN.findall((text if plain else _unaccented(text)).casefold())):
            return []
        runs = list(_RUN.finditer(text))
        words = [(run[0] if plain else _unaccented(run[0])).casefold() for run in runs]
        mentions, free = [], 0
        for first in [n for n, word in enumerate(words) if word in self._firsts]:
            if first < free:
                continue
            best, last = None, first
            while last < len(runs) and (key := tuple(words[first : last + 1])) in self._prefixes:
                span = Span(runs[first].start(), runs[last].end())
                last += 1
                if name := self._named(text, span, key):
                    best = (span, name, last)
            if best:
                span, name, free = best
                more = "" if self._literal else _longer_model(text, span)
                free += len(_RUN.findall(more))
                mentions.append(Mention(Span(span.start, span.end + len(more)), name + _tidy(more)))
        return mentions

    def _named(self, text: str, span: Span, key: Key) -> str | None:
        entry = self._entries.get(key)
        if entry is None and _is_plural(text, span):
            entry = self._plurals.get(key)
        if entry is None or not _stands_for(text, span, entry[1], literal=self._literal):
            return None
        sum_of_two = key[-1] == "plus" and not self._literal and span.of(text).endswith("plus")
        return None if sum_of_two and _ANOTHER_THING.match(text, span.end) else entry[0]


def _plurals(entries: Mapping[Key, tuple[str, str]]) -> Iterator[tuple[Key, tuple[str, str]]]:
    for key, entry in entries.items():
        *head, last = key
        if last.isdigit():
            yield (*key, "s"), entry
        elif last.isalpha() and (len(last) > 2 or head):
            yield (*head, last + ("es" if last.endswith(("s", "x", "ch", "sh")) else "s")), entry


def _is_plural(text: str, span: Span) -> bool:
    """ "K9s" is, but "A7S" and "iPhone 6s" are models, unless the verb says otherwise."""
    last = span.of(text).split()[-1]
    if last[:-1].isdigit() or last[-1] != "s":
        return _PLURAL_VERB.match(text[span.end : span.end + 10].lower()) is not None
    return True


def _longer_model(text: str, span: Span) -> str:
    """The words after a listed name that make another model of it."""
    more = _EDITIONS.match(text, span.end)
    if more is None:
        return ""
    if more[0][1:].lower() == "plus" and _ANOTHER_THING.match(text, more.end()):
        return ""
    shouted = text[span.start : more.end() + 8].isupper()
    marked = not more[0].islower() and not shouted
    return more[0] if marked or _AFTER_NAME.match(text, more.end()) else ""


def _tidy(words: str) -> str:
    """ "pro" and "PRO" are "Pro", and "ii" is "II"."""
    return "".join(
        " " + (word.upper() if re.fullmatch("[iv]+|[fs]e|x[lt]|oled", word) else word.title())
        for word in words.lower().replace("-", " ").split()
    )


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


def _stands_for(text: str, span: Span, alias: str, *, literal: bool) -> bool:
    if text[span.start - 1 : span.start].isalnum() or text[span.end : span.end + 1].isalnum():
        return False
    found = span.of(text)
    # "a 7 inch screen" does not name the A7.
    if found.startswith("a ") and not alias.lower().startswith("a "):
        return False
    if literal:
        found = found.replace("’", "'")
    else:
        found, alias = found.translate(_APOSTROPHES), alias.translate(_APOSTROPHES)
    return all(c.isalnum() or c in _FREE_GAP or c in alias for c in found)
