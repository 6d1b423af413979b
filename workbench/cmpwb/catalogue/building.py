"""Building a catalogue from a corpus's subjects, its brand column and the names in its reviews."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import accumulate

from cmpwb.catalogue.bare_names import bare_names
from cmpwb.catalogue.brands import Brands
from cmpwb.catalogue.catalogue import Catalogue, Entry
from cmpwb.catalogue.found import Found
from cmpwb.catalogue.generations import generation_name, split_generation
from cmpwb.catalogue.keys import Key, Name, numbered, worded
from cmpwb.catalogue.matching import Matcher
from cmpwb.catalogue.spelling import (
    VARIANTS,
    Speller,
    Word,
    Words,
    expanded,
    runs,
    spelled_out,
    spelling_key,
    split_name,
)
from cmpwb.catalogue.titles import short_names
from cmpwb.catalogue.vouching import judged, set_apart
from cmpwb.language.entities import Entities, EntityList
from cmpwb_store.catalogue import Edits

_FILLERS = frozenset((word,) for word in "the my our and by at of an".split())


def build_catalogue(found: Found, entities: Entities | None, edits: Edits) -> Catalogue:
    return _Builder(found, entities or {}, edits).catalogue()


def _significant(words: Words) -> Words:
    return tuple(word for word in words if word not in _FILLERS) or words


def _without_shared_aliases(entries: list[Entry]) -> Iterator[Entry]:
    """A spelling belongs to the entry that it is the name of, or else to the commonest."""
    taken = {spelling_key(entry.name) for entry in entries}
    for entry in entries:
        aliases = {key: alias for alias in entry.aliases[::-1] if (key := spelling_key(alias))}
        free = {alias for key, alias in aliases.items() if key not in taken}
        taken.update(aliases)
        yield entry._replace(aliases=tuple(alias for alias in entry.aliases if alias in free))


class _Builder:
    def __init__(self, found: Found, entities: Entities, edits: Edits) -> None:
        self.found, self.edits, self.entities = found, edits, entities
        self.listed = EntityList(entities)
        self.uses: Counter[str] = Counter()
        for (name, _), count in sorted(found.names.items(), key=lambda item: item[0][0]):
            self.uses[name] += count
        short = short_names(found.subjects)
        self.short = {title: self.listed.subject(title) or short[title] for title in short}
        self.reviews: Counter[str] = Counter()
        self.makers: dict[str, str] = {}
        for title, subject in sorted(found.subjects.items(), key=lambda i: (-i[1].reviews, i[0])):
            self.reviews[self.short[title]] += subject.reviews
            if subject.brand:
                self.makers.setdefault(self.short[title], subject.brand)
        self.makers |= {name: brand for name, brand in edits.brands.items() if brand}
        # The user's names come first, so that theirs is the spelling that is shown.
        self.fixed = dict.fromkeys((*edits.names.values(), *entities))
        self.named_brands = [name for name, kind in edits.kinds.items() if kind == "brand"]
        self.given = [
            name
            for name in dict.fromkeys((*self.fixed, *self.reviews))
            if not split_generation(name)[1] and split_name(name)
        ]
        self.given_words = {run for name in self.given for run in runs(split_name(name))}
        self.dated = bare_names(self.uses, self.given_words, found.is_common)
        self.spelled = {spelling_key(name): name for name in reversed(self.given)}
        self.cased = {
            word.lower(): word
            for name in self.given[::-1]
            for word in name.split()
            if word[0].islower() and not word.islower()
        }
        self._learn()

    def _edited(self, typed: str) -> str | None:
        return self.edits.names.get(spelling_key(typed)) if self.edits.names else None

    def _chosen(self, typed: str) -> str | None:
        listed = self.listed.lookup(typed) if self.entities else None
        return self._edited(typed) or (listed and (self._edited(listed) or listed))

    def _learn(self) -> None:
        weights: Counter[Words] = Counter()
        for given in self.given:
            # Among hundreds of products under review, any two letters are the initials of one.
            main = len(given.split()) > 2 or 10 * self.reviews[given] > self.reviews.total()
            weights[split_name(given)] += 2 + self.reviews[given] if main else 1
        for text, count in self.uses.items():
            weights[split_name(self.dated[text].rest)] += count
        full = spelled_out(weights)
        full = {short: words for short, words in full.items() if short not in self.given_words}

        def written(name: str) -> Words:
            return _significant(expanded(split_name(name), full))

        typed: Counter[Words] = Counter()
        for text, count in self.uses.items():
            typed[written(self.dated[text].rest)] += count
        brands = list(dict.fromkeys((*self.named_brands, *self.makers.values())))
        speller = Speller(typed, {written(n): self.reviews[n] for n in (*brands, *self.given)})
        self.spell = spell = cache(lambda name: speller(written(name)))
        spelled: Counter[Words] = Counter()
        for words, count in typed.items():
            spelled[speller(words)] += count
        self.brand_names = {runs(spell(b)): b for b in reversed(brands)}
        products = {spell(name): runs(spell(self.makers.get(name, ""))) for name in self.given}
        self.brands = Brands(self.brand_names, products, spelled)
        self.keys: dict[str, Key] = {}
        self.shown: dict[Key, str] = {}
        known: Counter[Name] = Counter()
        for given in self.given:
            brand, words = self.brands.split(spell(given))
            column = products[spell(given)]
            name = Name(column or brand, words if column in ((), brand) else spell(given))
            known[name] += self.reviews[given]
            self.keys[given] = name.key
            for opening in accumulate(given.split()[:4], "{} {}".format):
                if brand and runs(spell(opening)) == brand:
                    self.brand_names.setdefault(brand, opening.removesuffix("'s"))
            self.shown.setdefault(name.key, given)
        self.parsed = {n: Name(*self.brands.split(spell(self.dated[n].rest))) for n in self.uses}
        self.lines = self._lines(known)
        inner = {word[0] for name in known for word in name.words[1:]}
        names: Counter[Name] = Counter()
        self.spellings: dict[Key, Counter[str]] = defaultdict(Counter)
        for text, name in self.parsed.items():
            if not name.brand and name.words and (first := name.words[0][0]) not in inner:
                name = self.parsed[text] = name._replace(brand=self.lines.get(first, ()))
            if name.brand or name.words:
                names[name] += self.uses[text]
                self.spellings[name.key][self.dated[text].rest] += self.uses[text]
        keys = {text: name.key for text, name in self.parsed.items()}
        apart = set_apart(
            (use, keys[use.name], keys.get(use.other or "")) for use in self.found.uses
        )
        self.called = dict(self._called())
        self.matcher = Matcher(known, names, apart, self.called)

    def _called(self) -> Iterator[tuple[Word, Key]]:
        """A brand with one product, whose own words the corpus seldom uses: "Tarn Australia"."""
        makes = Counter(key.brand for key in set(self.keys.values()))
        for name, key in self.keys.items():
            if key.brand and key.core and makes[key.brand] == 1 and self.reviews[name] > 20:
                said = self.found.occurrences(self._brand_name(key.brand), 5000)
                own = [word for word in name.split() if spelling_key(word) in key.core]
                if own and all(5 * self.found.occurrences(w, said) < said for w in own):
                    yield key.brand, key

    def _lines(self, known: Mapping[Name, int]) -> dict[str, Word]:
        """The brand that a name's first word implies, as "iPhone" does."""
        brands: dict[str, Counter[Word]] = defaultdict(Counter)
        for name in dict.fromkeys((*known, *self.parsed.values())):
            if name.brand and name.words and len(first := name.words[0][0]) > 3 and first.isalpha():
                brands[first][name.brand] += 1
        return {
            word: brand
            for word, counts in brands.items()
            for brand, count in counts.most_common(1)
            if count > 1 and count >= 0.8 * counts.total()
        }

    def catalogue(self) -> Catalogue:
        self.entries: dict[str, Entry] = {}
        self.forms: dict[Key, Counter[Key]] = defaultdict(Counter)
        for key, spellings in self.spellings.items():
            self.forms[self.matcher.match(self.matcher.names[key], None)][key] = spellings.total()
        subjects = {t: self._given(self._edited(t) or name) for t, name in self.short.items()}
        for name in self.fixed:
            self._given(name)
        meanings: dict[str, dict[str, str]] = defaultdict(dict)
        totals: dict[str, Counter[str]] = defaultdict(Counter)
        for (typed, subject), count in self.found.names.items():
            if meant := self._meaning(typed, subject, subjects.get(subject or "")):
                meant = (split_generation(meant)[1] and self._edited(meant)) or meant
                meanings[typed][subject or ""] = meant
                totals[typed][meant] += count
        links, local = {}, defaultdict[str, dict[str, str]](dict)
        mentions: Counter[str] = Counter()
        aliases: dict[str, Counter[str]] = defaultdict(Counter)
        for typed, counts in sorted(totals.items()):
            mentions.update(counts)
            # "2002 Camry" is a Camry, though in a Camry's review it is an earlier one.
            general = self._meaning(typed, None, None)
            links[typed] = general if general and general in counts else counts.most_common(1)[0][0]
            for subject, name in meanings[typed].items():
                if name != links[typed]:
                    local[subject][typed] = name
            if general and {split_generation(name)[0] for name in counts} == {general}:
                aliases[general][self.dated[typed].rest] += counts.total()
        reviews: Counter[str] = Counter()
        for title, name in subjects.items():
            reviews[name] += self.found.subjects[title].reviews
            aliases[name][title] += 0
        for name, others in self.entities.items():
            aliases[self._given(name)].update(dict.fromkeys(others, 0))
        for maker, key in self.called.items():
            aliases[self._entry(key)][self._brand_name(maker)] += 0
        wanted = {*mentions, *reviews, *map(self._given, self.fixed)}
        wanted |= {split_generation(name)[0] for name in wanted}
        entries = [
            self._finished(name, reviews[name], mentions[name], aliases[name]) for name in wanted
        ]
        # A brand whose name means one of its products has no entry of its own.
        taken = {spelling_key(alias) for entry in entries for alias in entry.aliases}
        brands = {entry.brand for entry in entries if entry.brand} - wanted
        entries += [Entry(brand, "brand") for brand in brands if spelling_key(brand) not in taken]
        entries.sort(key=lambda entry: (-entry.mentions, -entry.reviews, entry.name))
        entries = list(_without_shared_aliases(entries))
        listed = frozenset(map(self._given, self.entities))
        edited = frozenset(filter(self._edited, links))
        named = {entry.name: entry for entry in entries}
        linked = Catalogue(named, subjects, links, dict(local), listed, edited)
        linked = replace(linked, merged=self.edits.names, ageless=self._ageless(linked))
        settled = {*reviews, *map(self._given, self.fixed), *self.edits.kinds}
        settled |= {self._brand_name(brand) for brand in self.matcher.makers}
        endings = self.matcher.endings | self.matcher.generic
        return judged(linked, self.found, settled, endings)

    def _ageless(self, catalogue: Catalogue) -> frozenset[str]:
        """The subjects that go by a brand's name, or that reviewers often name and seldom date."""
        counts: Counter[tuple[str, bool]] = Counter()
        for (typed, title), count in self.found.names.items():
            product, age = split_generation(catalogue.link(typed, title) or "")
            counts[product, bool(age)] += count * (product == catalogue.subjects.get(title or ""))
        called = set(self.called.values())
        brands = {self._given(n) for n, k in self.keys.items() if k in called or not k.core}
        return frozenset(
            name
            for name in catalogue.subjects.values()
            if name in brands or counts[name, False] > 10 * counts[name, True] + 20
        )

    def _given(self, name: str) -> str:
        """The entry of a name from the user or the subject column."""
        name = self._edited(name) or name
        key = self.keys.get(name)
        if key and name not in self.fixed:
            return self._entry(key)
        brand = key and key.brand and self._brand_name(key.brand)
        alone = bool(key and not key.core and not self.reviews[name])
        entry = Entry(name, "brand") if alone else Entry(name, "product", brand or None)
        self.entries.setdefault(name, entry)
        return name

    def _meaning(self, typed: str, title: str | None, subject: str | None) -> str | None:
        rest, year, age = self.dated[typed]
        name, own = self.parsed[typed], self.keys.get(self.short.get(title or "", ""))
        if chosen := self._chosen(typed):
            return self._given(chosen)
        if year and (key := self.matcher.of_year(name, year, own)):
            return self._entry(key)
        if chosen := self._chosen(rest):
            meant = self._given(chosen)
        elif not rest and not age:
            return self.entries.setdefault(typed, Entry(typed, "junk")).name
        elif not name.brand and not name.words:
            return subject and age and generation_name(subject, age)
        elif subject and self.matcher.is_trim(name, own):
            meant = subject
        else:
            meant = self._entry(self.matcher.match(name, own))
        return generation_name(meant, age) if age and meant == subject else meant

    def _entry(self, key: Key) -> str:
        if key not in self.shown:
            name = self._display(key)
            self.shown[key] = self.spelled.setdefault(spelling_key(name), name)
        name = self.shown[key]
        if (chosen := self._chosen(name)) or name in self.fixed:
            return self._given(chosen or name)
        if name not in self.entries:
            brand = self._brand_of(key)
            if key.core or self.reviews[name]:
                maker = self._brand_name(brand) if brand else None
                self.entries[name] = Entry(name, "product", maker)
            else:
                self.entries[name] = Entry(name, "brand")
        return name

    def _brand_of(self, key: Key) -> Word:
        """Its own, or its line's, or the one that writers put before it."""
        words = self.matcher.names[key].words
        said: Counter[Word] = Counter()
        for form, count in self.forms[key].items():
            said[form.brand] += count if form.brand else 0
        # Two slips such as "Emirates Qatar" give a much-used name no maker.
        least = max(1, 0.8 * said.total(), self.forms[key].total() / 20 * (not numbered(key.core)))
        usual = (brand for brand, n in said.items() if n > least)
        return key.brand or self.lines.get(words[0][0]) or next(usual, ())

    def _brand_name(self, brand: Word) -> str:
        if brand not in self.brand_names:
            spellings = self.spellings.get(Key(brand, ())) or Counter([" ".join(brand)])
            self.brand_names[brand] = self._commonest(spellings)
        return self._chosen(self.brand_names[brand]) or self.brand_names[brand]

    def _display(self, key: Key) -> str:
        """The commonest spelling, after its brand if that is reviewed or often written with it."""
        forms, brand = self.forms[key], self._brand_of(key)
        # A short form must be twice as common as the name that it is short for.
        commoner = (f for f, n in forms.most_common() if n > 2 * forms[key])
        form = next((f for f in commoner if worded((*f.brand, *f.core))), key)
        if not form.core:
            return self._brand_name(form.brand)
        spelling = self._commonest(self.spellings[form])
        if brand not in self.matcher.makers:
            seldom = 10 * sum(n for f, n in forms.items() if f.brand == brand) < forms.total()
            first = spelling_key(spelling.split()[0]).removeprefix("".join(brand))
            glued = first not in ("", spelling_key(spelling.split()[0]))
            if not brand or glued or (seldom and worded(form.core)):
                return spelling
        maker = self._brand_name(brand)
        words = re.sub(rf"(?i)^{re.escape(maker)}(?=\d)", "", spelling).split()
        # "Chevy" gives way to the brand's own name, but "Moto" is in its products' names.
        kept = self.given_words - set(runs(split_name(maker)))
        for n in range(len(words) - 1, 0, -1):
            if spelling_key(words[n - 1]) not in kept and self._is_maker(words[:n], brand):
                return " ".join((maker, *words[n:]))
        return " ".join((maker, *(words[:-1] if self._is_maker(words[-1:], brand) else words)))

    def _is_maker(self, words: list[str], brand: Word) -> bool:
        return self.brands.split(self.spell(" ".join(words))) == (brand, ())

    def _commonest(self, spellings: Counter[str]) -> str:
        """One that needs no mending comes first, and then one with capitals."""

        def merit(text: str) -> tuple[bool, bool, int, str]:
            sound = "".join(runs(self.spell(text))) == "".join(runs(_significant(split_name(text))))
            capitals = any(word[0].isalpha() and not word.islower() for word in text.split())
            return sound, capitals, spellings[text], text

        best = max(spellings, key=merit)
        words = re.sub(r"(?<=\d)['’]s$", "", best).split()
        return " ".join(
            word
            if i and (word.lower(),) in _FILLERS
            else self.cased.get(word.lower(), word.capitalize() if word.islower() else word)
            for i, word in enumerate(words)
        )

    def _finished(self, name: str, reviews: int, mentions: int, aliases: Counter[str]) -> Entry:
        product, age = split_generation(name)
        entry = self.entries.get(product, Entry(product))._replace(name=name)
        plain = not (age or reviews or entry.brand or name in self.fixed)
        if plain and self._is_junk(entry, aliases or Counter([name]), mentions):
            entry = entry._replace(kind="junk")
        brand = self.edits.brands.get(product, entry.brand)
        successor = self.edits.successors.get(name, product if age == "earlier" else None)
        return Entry._make(
            (
                name,
                self.edits.kinds.get(product, entry.kind),
                (self._chosen(brand) or brand) if brand else None,
                (self._chosen(successor) or successor) if successor else None,
                reviews,
                mentions,
                tuple(alias for alias, _ in aliases.most_common()),
            )
        )

    def _is_junk(self, entry: Entry, spellings: Counter[str], mentions: int) -> bool:
        """Whether the corpus mostly uses these words for something that is not a rival product."""
        if entry.kind == "brand" and entry.name in self.makers.values():
            return False
        if self.found.aspects.get(entry.name.lower(), 0) > max(mentions, 1):
            return True
        said = set(runs(split_name(entry.name))) - self.matcher.generic
        # Words from the names of several products under review name one of those.
        if said and said <= self.given_words and len("".join(said)) > 3 and not said & VARIANTS:
            return False
        return self.found.is_common(max(spellings, key=spellings.__getitem__), mentions)
