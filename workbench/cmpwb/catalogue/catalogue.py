"""A corpus's products and brands, and which of them a name means."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from cmpwb.catalogue.generations import Age, dated, generation_name, split_generation
from cmpwb.catalogue.spelling import spelling_key
from cmpwb_store.records import Json

Kind = Literal["product", "brand", "junk"]


class Entry(NamedTuple):
    """`aliases` mean it in any review. `successor` is the product that it came before."""

    name: str
    kind: Kind = "product"
    brand: str | None = None
    successor: str | None = None
    reviews: int = 0
    mentions: int = 0
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Catalogue:
    """`subjects` gives the entry for each value of the subject column, and `links` for each name
    that the reader found. `local` has, by subject, the names that mean something else there.
    `listed` are the entries that are on the user's list, and `edited` the links that the user made.
    `unconfirmed` are the entries that the corpus does not vouch for. `twins` are two much-used
    entries that may be one product, the commoner last. `merged` has the user's
    name for each spelling key. In a review of an `ageless` product, its own name is no earlier one.
    """

    entries: dict[str, Entry]
    subjects: dict[str, str]
    links: dict[str, str]
    local: dict[str, dict[str, str]]
    listed: frozenset[str]
    edited: frozenset[str]
    unconfirmed: frozenset[str] = frozenset()
    twins: tuple[tuple[str, str], ...] = ()
    merged: dict[str, str] = field(default_factory=dict)
    ageless: frozenset[str] = frozenset()

    def generation(self, product: str, age: Age) -> str:
        name = generation_name(product, age)
        return self.merged.get(spelling_key(name), name)

    def link(self, found: str, subject: str | None) -> str | None:
        """The entry that a name means in a review of `subject`, even if it is junk."""
        own = self.local.get(subject or "", {})
        return own.get(found) or self.links.get(found) or self.exactly(found)

    def exactly(self, typed: str) -> str | None:
        """The entry with this name or alias, whatever its case and punctuation."""
        if typed in self.entries:
            return typed
        product, age = split_generation(typed)
        if age and (name := self.exactly(product)):
            return self.generation(name, age)
        return self._keys.get(spelling_key(typed))

    def resolve(self, typed: str) -> str | None:
        """The product or brand that a user means, who may leave words out or make a slip."""
        product, age = split_generation(typed)
        if age and typed not in self.entries:
            name = self.resolve(product)
            return name and self.generation(name, age)
        name = self.exactly(typed) or self._roughly(typed) or self._roughly(dated(typed).rest)
        return None if name is None or self.is_junk(name) else name

    def brand(self, name: str) -> str | None:
        entry = self._entry(name)
        return entry and (entry.name if entry.kind == "brand" else entry.brand)

    @cached_property
    def makers(self) -> set[str]:
        """The brands whose products are reviewed or often named, as a carrier's are not."""
        named: Counter[str | None] = Counter()
        for entry in self.entries.values():
            named[entry.brand] += entry.mentions
        reviewed = {entry.brand for entry in self.entries.values() if entry.reviews}
        brands = (entry for entry in self.entries.values() if entry.kind == "brand")
        return {e.name for e in brands if e.name in reviewed or 4 * named[e.name] >= e.mentions}

    def is_junk(self, name: str) -> bool:
        entry = self._entry(name)
        return entry is not None and entry.kind == "junk"

    def successor(self, name: str) -> str | None:
        """The product of which this is an earlier generation."""
        product, age = split_generation(name)
        entry = self.entries.get(name)
        return (entry and entry.successor) or (product if age == "earlier" else None)

    def json(self) -> Json:
        tables = {"subjects": self.subjects, "links": self.links, "local": self.local}
        return {
            "entries": list(self.entries.values()),
            "listed": sorted(self.listed),
            "edited": sorted(self.edited),
            "unconfirmed": sorted(self.unconfirmed),
            "twins": self.twins,
            "merged": self.merged,
            "ageless": sorted(self.ageless),
            **tables,
        }

    @classmethod
    def from_json(cls, data: Json) -> "Catalogue":
        entries = {row[0]: Entry._make((*row[:-1], tuple(row[-1]))) for row in data["entries"]}
        return cls(
            entries,
            data["subjects"],
            data["links"],
            data["local"],
            frozenset(data["listed"]),
            frozenset(data["edited"]),
            frozenset(data["unconfirmed"]),
            tuple((rarer, commoner) for rarer, commoner in data["twins"]),
            data["merged"],
            frozenset(data["ageless"]),
        )

    def _entry(self, name: str) -> Entry | None:
        return self.entries.get(name) or self.entries.get(split_generation(name)[0])

    @cached_property
    def _keys(self) -> dict[str, str]:
        keys = {spelling_key(a): e.name for e in self.entries.values() for a in e.aliases}
        return self.merged | keys | {spelling_key(name): name for name in reversed(self.entries)}

    @cached_property
    def _unbranded(self) -> dict[str, list[str]]:
        """By what is left of a name without its first words."""
        found = defaultdict(list)
        for name in self.entries:
            words = name.split() if not split_generation(name)[1] else []
            for start in range(1, len(words)):
                found[spelling_key(" ".join(words[start:]))].append(name)
        return found

    def _roughly(self, typed: str) -> str | None:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        key = spelling_key(typed.removeprefix("the "))
        if key in self._keys:
            return self._keys[key]
        if len(names := self._unbranded.get(key, [])) == 1:
            return names[0]
        # A slip in a model's number or letter names another model.
        marks = [word for word in typed.lower().split() if len(word) < 4 or not word.isalpha()]
        near = extract(key, list(self._keys), scorer=OSA.distance, score_cutoff=1)
        close = {
            self._keys[other]
            for other, *_ in near
            if len(key) > 4
            and all(spelling_key(mark) in other for mark in marks)
            and (len(other) == len(key) or other[-1] == key[-1] or key[-1] == "s")
            and [*filter(str.isdigit, other)] == [*filter(str.isdigit, key)]
        }
        return close.pop() if len(close) == 1 else None
