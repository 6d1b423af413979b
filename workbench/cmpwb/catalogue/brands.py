"""Which words of a name are its brand: from the brand column, and from how names are built."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from cmpwb.catalogue.spelling import Word, Words, runs

_LONGEST = 4


class Brands:
    """A brand is known by its runs. `given` are the brand column's, and `typed` counts names."""

    def __init__(
        self, given: Iterable[Word], products: Mapping[Words, Word], typed: Mapping[Words, int]
    ) -> None:
        """`products` are the names under review or on the list, each with its brand or ()."""
        self._forms = {brand: brand for brand in given if brand}
        self._add_openings(products, typed, least_reviewed=1)
        products = {name: brand or self.split(name)[0] for name, brand in products.items()}
        self._add_short_forms(products, typed)
        self._add_nicknames(products, typed)
        self._add_openings(products, typed, least_reviewed=0)

    def split(self, words: Words) -> tuple[Word, Words]:
        """The brand that a name starts or ends with, or (), and the rest of the name."""
        brand: Word = ()
        while found := self._opening(runs(words)):
            if brand and self._forms[found] != brand:
                break
            brand, left = self._forms[found], len(found)
            while left > 0:
                first, left = words[0][left:], left - len(words[0])
                words = (first, *words[1:]) if first else words[1:]
        if not brand and len(words) > 1 and self._forms.get(words[-1]) == words[-1]:
            return words[-1], words[:-1]
        return brand, words

    def _opening(self, name: Word) -> Word:
        return next((name[:n] for n in range(_LONGEST, 0, -1) if name[:n] in self._forms), ())

    def _add_short_forms(self, products: Mapping[Words, Word], typed: Mapping[Words, int]) -> None:
        """ "Mercedes" and "Benz" are Mercedes-Benz, and "Moto" is Motorola."""
        first = {words[0][0] for words in typed if words}
        openings = {runs(words)[:2] for words in typed}
        inside = {run for name in products for run in runs(self.split(name)[1])}
        claims = defaultdict(set)
        for brand in self._forms:
            parts = [brand[:n] for n in range(1, len(brand))]
            parts += [brand[n:] for n in range(1, len(brand))]
            for part in parts:
                free = inside.isdisjoint(part) and len("".join(part)) > 3
                if free and part[0] in first and (len(part) == 1 or part[:2] in openings):
                    claims[part].add(brand)
        for name, brand in products.items():
            line = runs(self.split(name)[1])[:1]
            if brand and line and len(line[0]) > 3 and brand[0].startswith(line[0]):
                claims[line].add(brand)
        for part, brands in claims.items():
            if len(brands) == 1:
                self._forms.setdefault(part, *brands)

    def _add_nicknames(self, products: Mapping[Words, Word], typed: Mapping[Words, int]) -> None:
        """ "Chevy" stands before several of Chevrolet's products, and before no other maker's."""
        makers = {runs(self.split(name)[1]): brand for name, brand in products.items() if brand}
        inside = {run for name in makers for run in name}
        before: dict[Word, dict[Word, Word]] = defaultdict(dict)
        for words in typed:
            if len(words) > 1 and words[0][0] not in inside and not self._opening(runs(words)):
                for end in range(2, len(words) + 1):
                    if brand := makers.get(runs(words[1:end])):
                        before[words[0]][runs(words[1:end])] = brand
        for word, found in before.items():
            [(brand, count)] = Counter(found.values()).most_common(1)
            alone = typed.get((word,), 0) > 0
            if count + alone > 1 and count >= 0.8 * len(found) and word[0][0] == brand[0][0]:
                self._forms[word] = brand

    def _add_openings(
        self, products: Mapping[Words, Word], typed: Mapping[Words, int], *, least_reviewed: int
    ) -> None:
        """Words that are used alone, open several names and seldom follow another word."""
        names = Counter(typed) + Counter(products.keys())
        following: dict[Word, set[Word]] = defaultdict(set)
        opens: Counter[str] = Counter()
        follows: Counter[str] = Counter()
        reviewed: Counter[Word] = Counter()
        for words, count in names.items():
            if words:
                opens[words[0][0]] += count
                follows.update({word[0]: count for word in words[1:]})
            for n in range(1, min(len(words), _LONGEST)):
                following[runs(words[:n])].add(words[n])
                reviewed[runs(words[:n])] += words in products and not products[words]
        whole = {runs(words) for words in products}
        inside = {run for words, brand in products.items() if brand for run in runs(words)}
        given = {run for words in products for run in runs(words)}
        first = {words[0] for words in products if words}
        inner = Counter(word[0] for words in products for word in words[1:])
        alone = {runs(words) for words, n in typed.items() if words and 10 * n > opens[words[0][0]]}
        for start in sorted(following, key=len):
            word = start[0]
            kinds = len(following[start])
            numbered = all(not "".join(after).isalpha() for after in following[start])
            leads = follows[word] <= 0.15 * opens[word] or reviewed[start] > 2
            if (
                reviewed[start] < least_reviewed
                or start in whole
                or word in inside
                or self._opening(start)
            ):
                continue
            if word in given and reviewed[start] < max(2 if numbered else 3, inner[word] / 3):
                continue
            plain = all(map(str.isalpha, start)) and len("".join(start)) > 1
            used = start in alone or (start in first and reviewed[start] > (1 if numbered else 4))
            if plain and leads and used and kinds >= (2 if reviewed[start] else 3):
                self._forms[start] = start
