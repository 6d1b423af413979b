"""A sentence's words, and which runs of them are one whole quantity."""

from collections.abc import Iterable

from cmpwb.language import lexicon
from cmpwb.reasoning.numerals import is_numeral
from cmpwb.reasoning.quantities import LONGEST, Quantity, is_quantity_word, quantity, unit_of
from cmpwb_store.records import Parse

NOUNS = ("NOUN", "PROPN")


class QuantityWords:
    def __init__(self, text: str, words: Parse) -> None:
        self.text, self.words = text, words
        self.lower = [word.text.lower() for word in words]
        self.tags = [word.upos for word in words]
        self._units = {n: word.text for n, word in enumerate(words) if self._is_own_unit(n)}
        self._numeric = [is_quantity_word(w) or n in self._units for n, w in enumerate(self.lower)]
        self._owner: dict[int, int] = {}

    def form(self, node: int) -> str:
        return self.lower[node] if 0 <= node < len(self.words) else ""

    def tag(self, node: int) -> str:
        return self.tags[node] if 0 <= node < len(self.words) else ""

    def lemma(self, node: int) -> str:
        """The lemmatiser may cut a rare word wrongly ("whal"), where WordNet knows better."""
        lemma, word, tag = self.words[node].lemma.lower(), self.lower[node], self.tags[node]
        if tag not in ("NOUN", "VERB") or lemma == word or lexicon.word_class(lemma, tag):
            return lemma
        stems = (word[:-1], word[:-2], word[:-3], word[:-3] + "y", word[:-3] + "e")
        return next((stem for stem in stems if lexicon.word_class(stem, tag)), lemma)

    def said(self, first: int, last: int) -> str:
        return " ".join(self.text[self.words[first].start : self.words[last].end].split())

    def owner(self, node: int) -> int:
        """The node that stands for a word."""
        return self._owner.get(node, node)

    def loose_numerals(self) -> list[int]:
        """Numbers and pieces of numbers that are in no degree phrase, count or measure."""
        return [n for n in range(len(self.words)) if self._is_numeral(n) and n not in self._owner]

    def _is_numeral(self, node: int) -> bool:
        """ "One" is more often a pronoun."""
        return self.form(node) not in ("", "one") and is_numeral(self.form(node))

    def _claim(self, nodes: Iterable[int], owner: int) -> None:
        self._owner.update(dict.fromkeys(nodes, owner))

    def _is_own_unit(self, node: int) -> bool:
        """A unit that is not listed: an abbreviation after a number, or one that WordNet knows."""
        text = self.words[node].text
        if (
            not self.form(node - 1)[:1].isdigit()
            or self.tag(node + 1) in NOUNS
            or unit_of(text.lower())
        ):
            return False
        short = text.isupper() and text.isalpha() and len(text) > 1
        return short or "unit" in lexicon.resemblances(self.lemma(node))

    def _quantity(self, first: int, last: int) -> Quantity | None:
        free = all(self._numeric[n] and n not in self._owner for n in range(first, last + 1))
        if not free or self._ends_inside_word(last) or self._ends_range(first):
            return None
        if self._splits_number(first, last):
            return None
        return quantity(self.said(first, last), self._units.get(last, ""))

    def _splits_number(self, first: int, last: int) -> bool:
        """The "1/2 pounds" of "1 1/2 pounds" is not the amount. The "128 GB" of "Pixel 7 128 GB"
        is, and there "7 128" is no number."""
        if self._ends_name(first) or (self._is_numeral(last) and self._is_numeral(last + 1)):
            return True
        joined = self._is_numeral(first - 1) and self._is_numeral(first)
        return joined and not self._ends_name(first - 1)

    def _ends_name(self, node: int) -> bool:
        """Whether it is the first of two numbers, and follows a name."""
        if node < 1 or not (self.form(node).isdecimal() and self.form(node + 1).isdecimal()):
            return False
        before = self.words[node - 1].text
        return self.tag(node - 1) == "PROPN" or (node > 1 and before != before.lower())

    def _ends_range(self, first: int) -> bool:
        """The 30% of "20-30%" and the $10 of "$5 to $10" are not the amount."""
        joint = first - 1 - (self.form(first - 1) in ("$", "€", "£"))
        spelt = self._is_numeral(joint - 1) and self._is_numeral(first)
        return self.form(joint) in ("-", "–", "to") and (
            spelt or self.form(joint - 1)[-1:].isdigit()
        )

    def _ends_inside_word(self, node: int) -> bool:
        """The 50 of "$50k" or "50ish" is not the amount."""
        end = self.words[node].end
        return self.lower[node][-1].isdigit() and self.text[end : end + 1].isalpha()

    def _quantity_from(self, first: int) -> tuple[Quantity, int] | None:
        if first >= len(self.words) or not self._numeric[first]:
            return None
        for last in reversed(range(first, min(first + LONGEST, len(self.words)))):
            found = self.lower[last] != "-" and self._quantity(first, last)
            if found and found.kind != "none":
                return found, last
        return None
