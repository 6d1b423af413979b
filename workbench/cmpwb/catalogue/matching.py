"""Which product a name means, given all the names of a corpus.

A name means a product under review that has its core, or this core and more words, or a part of it.
Failing that, it means the like among the other names, and failing that, itself.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from functools import cache
from itertools import pairwise
from string import digits

from cmpwb.catalogue.generations import dated
from cmpwb.catalogue.keys import Key, Name, numbered, telling, worded
from cmpwb.catalogue.lines import is_sister, with_lines
from cmpwb.catalogue.spelling import VARIANTS, Word, Words, runs

_WORDLIKE = re.compile(r"[aeiouy][a-z]{2}|.[aeiouy].")
_GENERIC = frozenset(("series", "class", "part"))
# Among names that share a word, only this many of the commonest are tried.
_CANDIDATES = 200


def _is_digit(name: Name) -> bool:
    return "".join(runs(name.whole)) in set(digits)


class Matcher:
    """`known` counts the reviews of each product that is given, and `typed` the uses of names.

    `apart` are pairs that writers set against each other. `called` are the brands that have one
    product, which writers call by the brand's name.
    """

    def __init__(
        self,
        known: Mapping[Name, int],
        typed: Mapping[Name, int],
        apart: Set[frozenset[Key]] = frozenset(),
        called: Mapping[Word, Key] = {},
    ) -> None:
        self._known = {name.key for name in known}
        self.makers = {key.brand for key in self._known if key.brand}
        self._apart, self._called = apart, called
        self._reviews: Counter[Key] = Counter()
        self._uses: Counter[Key] = Counter()
        self.names: dict[Key, Name] = {}
        for counts, names in ((self._reviews, known), (self._uses, typed)):
            for name in sorted(names, key=lambda name: (-names[name], name)):
                counts[name.key] += names[name]
                self.names.setdefault(name.key, name)
        self._same: dict[Word, list[Key]] = defaultdict(list)
        self._holding: dict[str, list[Key]] = defaultdict(list)
        self._starting: dict[str, list[Key]] = defaultdict(list)
        self._opened: dict[Words, list[Key]] = defaultdict(list)
        self._ended: Counter[Word] = Counter()
        for key, name in self.names.items():
            self._ended[key.core] += self._uses[key] if key.brand else 0
            self._starting[name.words[0][0][:3] if name.words else ""].append(key)
            for size in range(1, min(len(whole := name.whole), 4)):
                self._opened[whole[:size]].append(key)
            self._same[key.core].append(key)
            for run in {*key.core, *key.brand}:
                self._holding[run].append(key)
        self._variants = VARIANTS | self._learned_variants()
        self.generic = _GENERIC | self._generic_words()
        self._trims = self._trim_words()
        self.endings = self._ending_words()
        # Such as "Mobile", which writers both say and leave out after several names.
        wholes = (self.names[key].whole for n in self.names.values() for key in self._completed(n))
        finishing = Counter(whole[-1][0] for whole in wholes)
        self._optional = {word for word in self.endings if finishing[word] > 1}
        self._lined = with_lines(self.names.values(), self._uses)
        self._options = cache(self._find_options)

    def match(self, name: Name, subject: Key | None) -> Key:
        """`subject` is the product under review, which settles what "the 6s" is short for."""
        seen: list[Key] = []
        while name.key not in self._known and name.key not in seen:
            seen.append(name.key)
            step = next(
                (key for keys in self._options(name) if (key := self._pick(name, keys, subject))),
                None,
            )
            if step is None:
                break
            name = self.names[step]
        # Where names lead round to each other, all take the same one.
        if name.key in seen[:-1]:
            return max(seen[seen.index(name.key) :], key=lambda key: (self._uses[key], key))
        return name.key

    def of_year(self, name: Name, year: int, subject: Key | None) -> Key | None:
        """The product under review that has this year in its name, as in "2007 Honda Accord"."""
        if not any(key in self._known for key in self._holding.get(str(year), ())[:1]):
            return None
        if subject and not name.brand and not name.words:
            words = self.names[subject].words
            name = Name(subject.brand, tuple(w for w in words if not dated(w[0]).year))
        key = self.match(name._replace(words=((str(year),), *name.words)), subject)
        whole = (str(year),) in self.names.get(key, name).words and key in self._known
        return key if whole and name.words and name.words[0][0] in key.core else None

    def is_trim(self, name: Name, subject: Key | None = None) -> bool:
        """Such as "V6": it names no product, and follows the subject's name or those of many."""
        if name.brand:
            return False
        if all(word in self._trims for word in name.words):
            return True
        if not subject or not subject.core or self.match(name, subject) in self._known:
            return False
        words = (*self.names[subject].words, *name.words)
        forms = (Name(brand, words) for brand in (subject.brand, ()))
        return any(f.key in self.names and self.match(f, subject) == subject for f in forms)

    def _learned_variants(self) -> set[str]:
        """Words that are often all the difference between two products under review."""
        held = Counter(run for key in self._known for run in set(key.core))
        parting = Counter(
            run
            for brand, core in self._known
            for i, run in enumerate(core)
            if len(core) > 1 and Key(brand, core[:i] + core[i + 1 :]) in self._known
        )
        return {run for run, count in parting.items() if 3 * count >= held[run]}

    def _generic_words(self) -> set[str]:
        """Such as "hotel": many products under review have it, and few of them start with it."""
        cores = [runs(self.names[key].words) for key in self._known]
        held = Counter(run for core in cores for run in set(core))
        first = Counter(core[0] for core in cores if core)
        counted = Counter(a for core in cores for a, b in pairwise(core) if b[0].isdigit())
        alone = {key.core[0] for key, n in self._uses.items() if len(key.core) == 1 and n > 2}
        return {
            run
            for run, count in held.items()
            if count >= max(3, len(cores) / 40) and run.isalpha() and len(run) > 2
            if (3 * first[run] < count or (run not in alone and 2 * count > len(cores)))
            if run not in self._variants and 2 * counted[run] < count
        }

    def _trim_words(self) -> set[Word]:
        after = defaultdict(set)
        for name in self.names.values():
            for n in range(1, len(name.words)):
                head = Name(name.brand, name.words[:n]).key
                for key in self._same.get(head.core, ())[:1]:
                    if key in self._known and telling(key.core):
                        after[name.words[n]].add(key)
        cores = {key.core for key in self._known}
        return {
            word
            for word, keys in after.items()
            if len({key.brand or key for key in keys}) > 2
            and tuple(sorted(word)) not in cores
            and not word[0][0].isdigit()
            and self._variants.isdisjoint(word)
        }

    def _ending_words(self) -> set[str]:
        """Such as "Mobile" or "CLI": it ends several makers' names, and is less often alone."""
        heads: dict[str, Counter[Word]] = defaultdict(Counter)
        for key, name in self.names.items():
            if len(whole := name.whole) > 1 and len(whole[-1]) == 1:
                heads[whole[-1][0]][whole[0]] += self._uses[key] + self._reviews[key]
        return {
            run
            for run, counts in heads.items()
            if run.isalpha()
            and len(run) > 2
            and len(counts) > 2
            and max(counts.values()) < 0.8 * counts.total()
            if counts.total() > self._uses[Key((), (run,))] + self._uses[Key((run,), ())]
        }

    def _find_options(self, name: Name) -> list[list[Key]]:
        """Groups of products that it may mean, the likeliest group first."""
        key = name.key
        if not key.core:
            # A brand whose one product has no name of its own, as in "Iams cat food".
            makes = [k for k in self._opened[name.whole[:3]] if k in self._known]
            if len(makes) == 1 and self.generic >= set(makes[0].core):
                return [makes]
            if key.brand in self.makers:
                return [[self._called[key.brand]]] if key.brand in self._called else []
        groups = self._model_options(name) if key.core else [self._completed(name)]
        ending = not key.brand and self.endings.issuperset(key.core)

        def fits(other: Key) -> bool:
            """A product is not taken for one writer's odd way of naming it."""
            unsure = worded(runs(name.whole)) and other.brand not in self.makers
            odd = 10 * self._uses[other] < self._uses[key] and (unsure or _is_digit(name))
            return other in self._known or not (odd or ending or {key, other} in self._apart)

        return [kept for group in groups if (kept := list(filter(fits, group)))]

    def _model_options(self, name: Name) -> list[list[Key]]:
        brand, core = key = name.key
        same = [k for k in self._same.get(core, ()) if k != key]
        # One model may be sold under two brands, but "6" or "G6" says too little to tell.
        shared = numbered(core) and any(len(run) > 4 and run.isalpha() for run in core)
        options = [[k for k in same if k in self._known and (not brand or not k.brand or shared)]]
        longer = list(self._longer(name))
        given = [k for k in longer if k in self._known]
        others = [k for k in longer if k not in self._known]
        branded = [k for k in same if not brand and k.brand and k not in self._known]
        options += [[] if given else self._unfinished(name) or self._commoner(name)]
        options += [given + branded + others, *([k] for k in self._shorter(name))]
        return [*options, list(self._clipped(name)), self._completed(name), self._maker(name)]

    def _maker(self, name: Name) -> list[Key]:
        """ "BMW SUV" is the brand alone, since writers put "SUV" after many brands."""
        core, alone = name.key.core, Key(name.brand, ())
        brands = {k.brand for k in self._same.get(core, ()) if worded(core) and not numbered(core)}
        return [alone] if len(brands & self.makers) > 3 and alone in self.names else []

    def _unfinished(self, name: Name) -> list[Key]:
        """The commoner name that this one adds an optional word to: "Telstra Mobile"."""
        head = Name(name.brand, name.words[:-1]).key
        optional = "".join(name.words[-1]) in self._optional and head.brand not in self.makers
        model = numbered(head.core) and len("".join((*head.brand, *head.core))) > 1
        return [head] if optional and not model and self._uses[head] > self._uses[name.key] else []

    def _commoner(self, name: Name) -> list[Key]:
        """The far commoner name that this one puts a maker's before: "Claude Sonnet 4"."""
        if not name.brand or name.brand in self.makers:
            return []
        keys = []
        for start in range(1 if numbered(name.words[0]) else 2):
            core = Name((), name.words[start:]).key.core
            if worded(set(core) - self.endings):
                keys.append(Key((), core))
                keys += [Key((run,), core[:i] + core[i + 1 :]) for i, run in enumerate(core)]
        least = max(3 * self._uses[name.key], self._ended[name.key.core])
        return [key for key in keys if self._uses[key] > least and key not in self._known][:1]

    def _completed(self, name: Name) -> list[Key]:
        """The name that reviewers finish this one with: "Cathay" is "Cathay Pacific"."""
        whole = name.whole
        if numbered(runs(whole)) or not telling(name.key.core or name.brand):
            return []
        longer = self._opened.get(whole, [])[:_CANDIDATES]
        best = max(longer, key=self._uses.__getitem__, default=None)
        if best is None or best in self._known or len(self._known.intersection(longer)) > 3:
            return []
        [word, *more] = runs(self.names[best].whole[len(whole) :])
        if more or word in self._variants or not (_WORDLIKE.search(word) or word in self.endings):
            return []
        share = self._uses[best] / max(1, sum(self._uses[key] for key in longer))
        usual = share > 2 / 3 and 4 * self._uses[best] > self._uses[name.key]
        return [best] if usual or (share > 0.4 and word in self.endings) else []

    def _clipped(self, name: Name) -> Iterator[Key]:
        """Names that this one is the start of: "Strat" of "Stratosphere", and "335" of "335i"."""
        [run, *others] = name.key.core
        if others or len(run) < 3 or run in self._variants | self.generic or self.is_trim(name):
            return
        for key in self._starting.get(run[:3], ())[:_CANDIDATES]:
            first, *rest = runs(self.names[key].words)
            if first.startswith(run) and name.brand in ((), key.brand) and key != name.key:
                if run.isdigit():
                    fits = first[len(run) :].isalpha() and not rest
                    fits = fits and self._uses[key] >= self._uses[name.key]
                else:
                    fits = key in self._known and len("".join(self.names[key].words[0])) > len(run)
                if fits:
                    yield key

    def _longer(self, name: Name) -> Iterator[Key]:
        """Names of which this is a short form."""
        said = runs(name.words)
        needed = set(said) - self.generic or set(said)
        if needed <= self.generic and not name.brand and len(said) < 3:
            return
        rarest = min((self._holding.get(run, []) for run in (*needed, *name.brand)), key=len)
        for key in rarest[:_CANDIDATES]:
            whole = runs(self.names[key].words)
            held = {*whole, *key.brand}
            if key == name.key or not held.issuperset((*needed, *name.brand)):
                continue
            left = set(whole) - set(said) - set(name.brand)
            if key not in self._known:
                # "S7" is the "Galaxy S7", but "Galaxy" is not.
                line = whole[1:] == said and (name.brand, key) in self._lined
                model = numbered(said) or (not telling(said) and not name.brand)
                if line and model:
                    yield key
            elif not (left & self._variants or self._cuts_a_model(said, key)):
                yield key

    def _cuts_a_model(self, said: Word, key: Key) -> bool:
        """ "iPhone 6" is not short for "iPhone 6S", nor "Moto G" for "Moto G7"."""
        words = self.names[key].words
        cut = any(0 < sum(run in said for run in word) < len(word) for word in words)
        if cut or is_sister(said, self.names[key], self._uses):
            return True
        whole = runs(words)
        after = whole[max((i for i, run in enumerate(whole) if run in said), default=0) + 1 :]
        if numbered(said):
            start = min((i for i, run in enumerate(whole) if run in said), default=0)
            return not self.generic.issuperset(set(whole[start:]) - set(said))
        # A short number counts generations, and the name without it is the first or the line.
        short = [run for run in after if len(run) < 3]
        if short and (numbered(tuple(short)) or self._is_line(Key((), said))):
            return True
        return len(said) == 1 and said[0] in VARIANTS

    def _shorter(self, name: Name) -> Iterator[Key]:
        """Names that this one only adds a description to, the longest first."""
        words, uses = name.words, self._uses[name.key]
        last = words[-1]
        if len(last) > 1 and last[-1][0].isdigit() and last[-1][-1] == "s":
            singular = Name(name.brand, (*words[:-1], (*last[:-1], last[-1][:-1]))).key
            if self._uses[singular] >= 5 * uses:
                yield singular
        for size in range(min(len(words) - 1, 6), 0, -1):
            for start in range(min(len(words) - size, 3) + 1):
                part = Name(name.brand, words[start : start + size]).key
                before, after = words[:start], words[start + size :]
                extra = runs(w for w in (*before, *after) if w not in self._trims)
                model = bool(after) and after[0] not in self._trims and not numbered(part.core)
                if not self._variants.isdisjoint(extra) or self.generic.issuperset(part.core):
                    continue
                if model and (numbered(after[0]) or len("".join(after[0])) == 1):
                    continue
                described = self.generic.issuperset(extra)
                trimmed = not self._trims.isdisjoint(after)
                # After a model's number, a word such as "Edge" makes another model.
                if (
                    not (described or trimmed)
                    and numbered(part.core)
                    and _WORDLIKE.search("".join(extra))
                ):
                    continue
                for key in self._same.get(part.core, ()):
                    fits = key.brand == name.brand or (not name.brand and telling(key.core))
                    common = self._uses[key] + self._reviews[key] >= 4 * uses
                    # An unknown word in front may be another maker's name.
                    opens = not before or (
                        key in self._known and not any(map(str.isdigit, runs(before)))
                    )
                    # An ending such as "LX" is a version of a product, however often it is used.
                    code = key in self._known and not _WORDLIKE.search("".join(extra))
                    own = uses > 4 and not described and not code
                    if not fits or not opens or own:
                        continue
                    if described or (common and (key in self._known or not self._is_line(key))):
                        yield key

    def _is_line(self, key: Key) -> bool:
        """Whether it opens the names of several numbered models, as "Galaxy" does."""
        if numbered(key.core):
            return False
        near = self._holding[key.core[0]][:_CANDIDATES]
        models = (w for k in near for w in self.names[k].words[1:2] if w not in self._trims)
        return len({word for word in models if numbered(word)}) > 2

    def _pick(self, name: Name, keys: list[Key], subject: Key | None) -> Key | None:
        core = name.key.core
        context = {*subject.core, *subject.brand} if subject else set()
        only = len(keys) == 1 and keys[0] in self._known
        if only and len("".join(core)) == 2 and not core[0].isdigit():
            return keys[0]
        if not name.brand and not telling(core) and keys[0].core != core:
            keys = [k for k in keys if context & {*k.core, *k.brand} - set(core) - self.generic]
        elif not name.brand and not telling(core) and core[0].isdigit():
            keys = [k for k in keys if subject and k.brand == subject.brand]
        if len(keys) < 2:
            return keys[0] if keys else None

        def nearness(key: Key) -> int:
            return len(context & {*key.core, *key.brand} - set(core))

        if numbered(core) or all(key.core == core for key in keys):
            # Among model numbers, a reviewer means the reviewed maker's unless saying otherwise.
            return max(
                keys, key=lambda k: (nearness(k) > 0, self._uses[k], k in self._known, nearness(k))
            )
        spare = {key: set(key.core) - set(core) - self.generic for key in keys}
        bare = [key for key in keys if not spare[key]]
        given = [key for key in keys if key in self._known]
        opening = [k for k in given if set(runs(self.names[k].words)[:1]) & set(core)]
        # A chain's name is not that of the small branch whose other words happen to be generic.
        reviews = [sum(self._reviews[key] for key in group) for group in (bare, given)]
        chain = len(opening) > 3 and 2 * reviews[0] < reviews[1]
        if chain or (not bare and len(opening or given) > 3):
            return None
        keys = bare or opening or keys
        if bare or opening:
            nearest = max(map(nearness, keys))
            keys = [key for key in keys if nearness(key) == nearest]
        # A word that opens several products' names, as "Droid" does, is the name of their line.
        if not bare and len(keys) > 1 and opening and not any(numbered(k.core) for k in keys):
            return None
        weights = {key: self._reviews[key] + 5 * self._uses[key] for key in keys}
        best = max(keys, key=weights.__getitem__)
        return best if weights[best] >= 0.6 * sum(weights.values()) else None
