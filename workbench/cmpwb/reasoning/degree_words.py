"""Degree phrases, counts and measures, found in a sentence's words.

"At least 3 inches taller than" has a fixed order, so it needs no tree.
"""

import re
from dataclasses import replace

from cmpwb.language import lexicon
from cmpwb.language.cues import PLAIN_NEGATORS, PLAIN_OPERATORS
from cmpwb.reasoning import scales
from cmpwb.reasoning.degrees import KINDS, Grade
from cmpwb.reasoning.numerals import is_numeral
from cmpwb.reasoning.quantities import (
    LONGEST,
    Quantity,
    ordinal,
)
from cmpwb.reasoning.quantity_words import NOUNS, QuantityWords
from cmpwb_store.records import Parse

INTENSIFIERS = frozenset(
    "very extremely really incredibly remarkably exceptionally quite fairly pretty rather so "
    "super".split()
)
OPERATORS = {
    word: (KINDS[usual], -1 if word.startswith(("less", "least", "few")) else 1)
    for word, usual in (PLAIN_OPERATORS | {"fewest": "superlative"}).items()
}
_AMOUNTS = {"many": 1, "much": 1, "few": -1, "little": -1}
_SHARES = ("all", "each", "both", "some", "any", "none", "most")
_EQUAL = Quantity("none", "=")
_LATINATE = ("superior", "inferior")
_STUFF = ("noun.substance", "noun.food", "noun.possession")
_FLAT_ADVERBS = ("well", "often", "soon", "seldom")


class DegreeWords(QuantityWords):
    """`grades` are by adjective or adverb. `counts` are by noun: a number, a word such as "most",
    or a degree phrase such as "as many". `measures` are by unit: "5 kg"."""

    def __init__(self, text: str, words: Parse) -> None:
        super().__init__(text, words)
        self.grades: dict[int, Grade] = {}
        self.counts: dict[int, Grade | Quantity | str] = {}
        self.measures: dict[int, Quantity] = {}
        self._markers: dict[int, int] = {}
        for node in reversed(range(len(words))):
            if node not in self._owner:
                self._read_grade(node)
        for node in range(len(words)):
            if node not in self._owner:
                self._read_count(node)

    def grade_at(self, node: int) -> Grade | None:
        found = self.grades.get(node) or self.counts.get(node)
        return found if isinstance(found, Grade) else None

    def _read_grade(self, node: int) -> None:
        found = self._operator(node)
        if found is None:
            return
        grade, first, last = found
        noun = None if grade.word else self._noun_after(node)
        if grade.kind == "plain" and not grade.word and noun is None:
            return
        if noun is None and not grade.word and grade.kind == "more" and self._is_counted(node - 1):
            # "Twenty cars more".
            noun = first = node - 1
        first = self._read_modifiers(grade, first, node)
        grade.words = self.said(first, last)
        owner = node if noun is None else noun
        if noun is None:
            self.grades[node] = grade
        else:
            self.counts[noun] = grade
        self._claim([*range(first, last + 1), owner], owner)
        if grade.kind in ("more", "as", "most") and not grade.quantity:
            self._read_by_phrase(grade, owner)
        if grade.kind in ("more", "as"):
            self._read_marker(grade, owner)

    def _operator(self, node: int) -> tuple[Grade, int, int] | None:
        """The degree phrase around a word, so far without its modifiers, and its extent."""
        word, before, after = self.lower[node], self.form(node - 1), self.form(node + 1)
        if word in OPERATORS:
            kind, sign = OPERATORS[word]
            bound = (after == "than" and self._is_bound(node)) or self._is_open_end(node)
            definite = before == "the" or (word, before) == ("fewest", "")
            if kind in ("as", "too") or bound or (kind == "most" and not definite):
                return None
            return Grade(kind, "", word, node, sign), node, node
        if (self.form(node - 2), before) == ("the", "same") and scales.high_word(word):
            same = Grade("as", scales.high_word(word), word, node - 1, quantity=_EQUAL)
            return same, node - 2, node
        small = word == "little" and before not in OPERATORS and not self._is_mass(node + 1)
        amount = word in _AMOUNTS and before != "a" and not small
        if (before, word) == ("a", "little") and not small:
            return None
        if not amount and not self._is_gradable(node):
            return None
        grade = Grade("plain", "" if amount else word, word, node, _AMOUNTS[word] if amount else 1)
        if not amount and self._is_inflected(node):
            return replace(grade, kind="most" if word.endswith("st") else "more"), node, node
        if before == "equally":
            return replace(grade, kind="as", predicate=node - 1, quantity=_EQUAL), node - 1, node
        if after == "enough":
            return replace(grade, kind="enough", predicate=node + 1), node, node + 1
        operator = "as" if before == "so" and "as" in self.lower[node:] else before
        quantifier = operator == "most" and self.form(node - 2) in ("", "than", "as", "at")
        if not amount and self._counts_things(node):
            return (grade, node, node) if scales.is_gradable(word) else None
        if operator not in OPERATORS or node - 1 in self._owner or quantifier:
            return grade, node, node
        if operator == "as" and "as" in self.lower[: node - 2] and "as" not in self.lower[node:]:
            # The "as" of "as fast as young Bo".
            return grade, node, node
        kind, sign = OPERATORS[operator]
        return replace(grade, kind=kind, predicate=node - 1, sign=sign * grade.sign), node - 1, node

    def _is_counted(self, node: int) -> bool:
        if node < 1 or self.words[node].xpos != "NNS" or self._numeric[node]:
            return False
        found = self._quantity(node - 1, node - 1)
        return found is not None and found.kind == "amount" and not found.unit

    def _is_bound(self, node: int) -> bool:
        """The "more" of "more than 3 books", but not of "2 kg more than 3 kg"."""
        before = self._quantity(node - 1, node - 1) if node else None
        return not (before and before.kind != "none") and self._quantity_from(node + 2) is not None

    def _is_open_end(self, node: int) -> bool:
        """The "more" of "five or more"."""
        starts = range(max(node - 4, 0), node - 1) if self.form(node - 1) == "or" else ()
        return any(self._quantity(start, node) for start in starts)

    def _is_mass(self, node: int) -> bool:
        """Whether "little" before it is an amount."""
        singular = self.tag(node) == "NOUN" and self.words[node].xpos == "NN"
        return singular and lexicon.word_class(self.lemma(node), "NOUN") in _STUFF

    def _counts_things(self, node: int) -> bool:
        """ "Fewer useful tools" and "more red cars" are numbers: the other reading is "redder"."""
        before, word, noun = self.form(node - 1), self.lower[node], self._noun_after(node - 1)
        if noun is None or self.words[noun].xpos != "NNS":
            return False
        short = len(re.findall("[aeiouy]+", word.removesuffix("e"))) == 1
        ungraded = not scales.is_gradable(word)
        return before in ("fewer", "fewest") or (before == "more" and (short or ungraded))

    def _is_inflected(self, node: int) -> bool:
        word = self.lower[node]
        if word in _LATINATE:
            return self.form(node + 1) == "to"
        tagged = self.words[node].xpos[2:] in ("R", "S") and word.endswith(("er", "est"))
        return lexicon.is_graded(word) or tagged or word.startswith(scales.adjective(word) + "e")

    def _is_gradable(self, node: int) -> bool:
        word, before, after = self.lower[node], self.form(node - 1), self.form(node + 1)
        if after == "than" and lexicon.is_graded(word):
            return True
        if self.tags[node] not in ("ADJ", "ADV") or after == "-" or ordinal(word):
            return False
        if is_numeral(word):
            return False
        marked = before in OPERATORS or before == "very" or self._is_inflected(node)
        if self.tags[node] == "ADV" and not marked:
            manner = scales.is_listed(word) or word in _FLAT_ADVERBS or word.endswith("ly")
            return manner and word not in INTENSIFIERS and self._is_manner(node)
        if before == "-":
            return scales.is_listed(word) and self._quantity(max(node - 4, 0), node - 2) is not None
        return scales.is_gradable(word) or (marked and word.isalpha() and word != "other")

    def _is_manner(self, node: int) -> bool:
        """Not the adverb of "slightly taller" or "exactly 3"."""
        bound = self._quantity(node, node) is not None
        return not bound and scales.is_gradable(self.lower[node])

    def _noun_after(self, node: int) -> int | None:
        """The head of the run of adjectives and nouns that follows."""
        found = None
        for later in range(node + 1, len(self.words)):
            if self.tags[later] in NOUNS and not (found and self.words[found].xpos == "NNS"):
                found = later
            elif (found is not None and self.lower[later] != "-") or not (
                self.tags[later] == "ADJ"
                or self.lower[later] in INTENSIFIERS
                or "-" in self.lower[later - 1 : later + 2]
            ):
                break
        return None if found is None or found in self._owner else found

    def _read_modifiers(self, grade: Grade, first: int, node: int) -> int:
        """Take in the words before the phrase, and say where it now starts."""
        before = self.form(first - 1)
        if grade.kind == "plain" and before in INTENSIFIERS:
            start = first - 1 - (before == self.form(first - 2))
            grade.intensity = " ".join(self.lower[start:first])
            return start
        last = first - 1 - (before == "-")
        if grade.kind == "most":
            if rank := ordinal(self.form(last)):
                grade.rank = rank
                return last
            first -= before == "very"
            if (
                self.form(first - 2) == "among"
                or self.form(first - 3) + self.form(first - 2) == "oneof"
            ):
                grade.rank = 0
            return first
        for start in range(max(last - LONGEST, 0), last + 1):
            found = self._quantity(start, last)
            if found and self.lower[start] != "-" and _fits(found, grade):
                # "Not nearly as tall" denies "as tall".
                emphatic = found.bound == "almost" and self.form(start - 1) in PLAIN_NEGATORS
                grade.quantity = None if emphatic and found.kind == "none" else found
                if grade.kind == "plain":
                    grade.kind = "measure"
                return start
        if grade.kind == "more" and before in ("no", "any", "even", "still"):
            grade.denied = before == "no"
            return first - 1
        return first - (grade.kind == "as" and before == "just")

    def _read_by_phrase(self, grade: Grade, owner: int) -> None:
        """ "Taller than Bo by 3 inches"."""
        for node in range(owner + 1, len(self.words)):
            if self.lower[node] == "by" and (found := self._quantity_from(node + 1)):
                if _fits(found[0], grade) and self.tag(found[1] + 1) not in NOUNS:
                    grade.quantity = found[0]
                    self._claim(range(node, found[1] + 1), owner)
                return
            if node in self.grades or self.lower[node] in ";,":
                return

    def _read_marker(self, grade: Grade, owner: int) -> None:
        ratio = grade.quantity is not None and grade.quantity.kind in ("times", "share")
        wanted: tuple[str, ...] = (
            ("than",) if grade.kind == "more" else ("as", "than") if ratio else ("as",)
        )
        if grade.word in _LATINATE:
            wanted = ("to",)
        for node in range(owner + 1, len(self.words)):
            if self.lower[node] in (";", ",", "but"):
                return
            if self.lower[node] in wanted and node not in self._owner:
                if self.form(node - 1) in ("rather", "other", "such"):
                    return
                self._claim([node], owner)
                found = self._quantity_from(node + 1)
                if found and found[0].kind == "amount" and self._ends_phrase(found[1] + 1):
                    grade.level = found[0]
                    self._claim(range(node + 1, found[1] + 1), owner)
                else:
                    self._markers[owner] = node
                return

    def _ends_phrase(self, node: int) -> bool:
        return self.tag(node) in ("", "PUNCT", "CCONJ", "ADP") and self.form(node) != "-"

    def _read_count(self, node: int) -> None:
        word, after = self.lower[node], self.form(node + 1)
        count: Quantity | str
        if (word, after) == ("a", "few"):
            count, last = "several", node + 1
        elif (word, after) == ("a", "little") and self._is_mass(node + 2):
            count, last = "some", node + 1
        elif word in ("several", "most") or (word in _SHARES and after == "of"):
            count, last = word, node
        elif self.tag(node - 1) != "PROPN" or not word[0].isdigit() or self.tag(node + 1) in NOUNS:
            if not (found := self._quantity_from(node)) or self.form(found[1] + 1) == "-":
                return
            count, last = found
            if count.kind == "much" and self.form(last + 1) == "of":
                count = "many"
            elif count.unit:
                self.measures[last] = count
                # The inch mark of 5'11" is a unit, and punctuation is passed over.
                self.tags[last] = "SYM" if self.tags[last] == "PUNCT" else self.tags[last]
                self._claim(range(node, last + 1), last)
                return
            elif count.kind not in ("amount", "share"):
                return
            elif ordinal(self.lower[last]) and self.form(last + 1) not in ("of", "the"):
                # "A third car".
                return
        else:
            return
        last += self.form(last + 1) == "of"
        last += self.form(last + 1) == "the"
        noun = self._noun_after(last)
        if noun is not None and self.tags[noun] == "NOUN":
            self.counts[noun] = Grade("plain", "", "many") if count == "many" else count
            self._claim([*range(node, last + 1), noun], noun)


def _fits(found: Quantity, grade: Grade) -> bool:
    """Whether a quantity can modify this kind of degree phrase."""
    if grade.kind == "plain":
        return bool(grade.word and found.unit)
    if grade.kind == "as":
        return found.kind in ("times", "share", "none")
    if grade.kind == "enough" or found.kind == "none":
        return False
    return found.kind != "amount" or bool(found.unit) or not grade.word
