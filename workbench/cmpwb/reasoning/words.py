"""A sentence as a row of tagged words. Forms rest on their order, and not on the tree."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import groupby

from cmpwb.language import cues, lexicon, noun_kinds
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.numerals import is_numeral
from cmpwb.reasoning.quantities import LONGEST, Quantity, is_quantity_word, quantity, unit_of
from cmpwb.reasoning.scales import Pole
from cmpwb_store.records import Parse, Span

# Some words of the sentence, by their positions, in order.
Run = tuple[int, ...]
NOUNS = ("NOUN", "PROPN")
_ENDINGS = (("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ies", "y"), ("ied", "y"))
_SAME_IN_THE_PAST = frozenset("cost beat cut hit put read set shed".split())


class Words:
    """`poles` are what a model made of each adjective elsewhere in the text.

    `time` is the tense of the sentence before, for a verb such as "cost" that shows none.
    """

    def __init__(
        self, text: str, parse: Parse, poles: Mapping[str, Pole] = {}, time: f.Time = ""
    ) -> None:
        self.text, self.parse, self.poles, self._time = text, parse, poles, time
        self.lower = [word.text.lower().replace("’", "'") for word in parse]
        self.all = tuple(range(len(parse)))

    def form(self, node: int) -> str:
        return self.lower[node] if 0 <= node < len(self.parse) else ""

    def tag(self, node: int) -> str:
        return self.parse[node].upos if 0 <= node < len(self.parse) else ""

    def at(self, *spans: Span | None) -> Run:
        touched = {
            node
            for start, end in filter(None, spans)
            for node, word in enumerate(self.parse)
            if word.start < end and start < word.end
        }
        return tuple(sorted(touched))

    def said(self, nodes: Iterable[int]) -> str:
        pieces = (self.text[self.parse[r[0]].start : self.parse[r[-1]].end] for r in runs(nodes))
        return " ".join(" ".join(pieces).split())

    def plain(self, nodes: Iterable[int]) -> str:
        """The words, less a capital that only starts the sentence."""
        run = tuple(nodes)
        said = self.said(run)
        common = run[:1] == (0,) and self.tag(0) != "PROPN" and self.parse[0].text[1:].islower()
        common = common and not (
            1 in run and self.tag(0) != "PRON" and self.parse[1].text.istitle()
        )
        return said[0].lower() + said[1:] if common else said

    def noun(self, run: Run) -> str:
        """In the singular and in lower case."""
        *first, last = self.said(run).lower().split() or [""]
        return " ".join([*first, "person" if last == "people" else noun_kinds.singular(last)])

    def kind(self, node: int) -> str:
        """WordNet's class of a noun: person, time, artifact."""
        kinds = noun_kinds.kinds(self.form(node))
        return kinds[-1].removeprefix("noun.") if kinds else ""

    def is_plural(self, node: int) -> bool:
        return self.noun((node,)) != self.form(node) or self.parse[node].xpos == "NNS"

    def verb(self, node: int) -> str:
        """Its plain form, or "" if it can be no verb. The lemmatiser may be wrong."""
        word, lemma = self.lower[node], self.parse[node].lemma.lower()
        if word in cues.AUXILIARIES:
            return cues.AUXILIARIES[word]
        stems = (word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old))
        known = (stem for stem in (lemma, *stems) if lexicon.word_class(stem, "VERB"))
        return next(known, lemma if self.tag(node) == "VERB" else "")

    def is_auxiliary(self, node: int) -> bool:
        return self.form(node) in cues.AUXILIARIES and not self.is_possessive(node)

    def is_possessive(self, node: int) -> bool:
        after = self.form(node - 1)
        pronoun = self.tag(node - 1) == "PRON" or after in ("it", "that", "there")
        mark = self.form(node) == "'s" or (self.form(node) == "'" and after.endswith("s"))
        return mark and not pronoun and self.tag(node) != "AUX"

    def is_preposition(self, node: int) -> bool:
        return self.form(node) in cues.PREPOSITIONS and self.form(node - 1) != "-"

    def is_adjective(self, node: int) -> bool:
        return self.tag(node) == "ADJ" or lexicon.adjective_of(self.form(node)) in self.poles

    @cached_property
    def breaks(self) -> Run:
        return tuple(filter(self.is_break, self.all))

    def is_break(self, node: int) -> bool:
        """Whether a clause may end here."""
        word = self.form(node)
        if word in ("-", ",", ":", ".") and 0 < node < len(self.parse) - 1:
            before, own, after = self.parse[node - 1 : node + 2]
            if word == "-" and own.end == after.start and after.text[:1].isdigit():
                return False
            if before.end == own.start and own.end == after.start:
                return word == "," and not after.text[:1].isdigit()
            return word != "." or not after.text[:1].islower()
        if word in ("so", "that", "since", "once"):
            opens = self.tag(node + 1) in ("PRON", "DET") or self.tag(node) == "SCONJ"
            return opens or (word == "that" and self.tag(node - 1) in NOUNS)
        return word in cues.CONNECTIVES or (word != "" and not word.strip("-–—,;:.!?()…"))

    def is_idle(self, node: int) -> bool:
        """Whether a form may leave it out."""
        word = self.lower[node]
        small = word in (*cues.FILLERS, *cues.ARTICLES, "than", "as", "either", "neither", "nor")
        linking = self.is_preposition(node) or self.is_auxiliary(node) or self.verb(node) == "be"
        return small or linking or self.is_break(node) or not any(map(str.isalnum, word))

    def clause(self, node: int, unbroken: Collection[int]) -> Run:
        """The words around one, up to a break on each side."""
        ends = [n for n in self.breaks if n not in unbroken and n != node]
        first = max((n + (self.lower[n] != "nor") for n in ends if n < node), default=0)
        return self.all[first : min((n for n in ends if n > node), default=len(self.all))]

    def tense(self, nodes: Iterable[int]) -> f.Time | None:
        """Of the first verb among them. "Has won" is present."""
        for node in nodes:
            word = self.lower[node]
            if self.is_auxiliary(node):
                future = cues.AUXILIARIES[word] == "will"
                return (
                    "past" if word in ("was", "were", "did", "had") else "future" if future else ""
                )
            if word in _SAME_IN_THE_PAST and self.form(node - 1) not in cues.ARTICLES:
                return self._time
            if self.tag(node) == "VERB":
                return "past" if self.parse[node].xpos in ("VBD", "VBN") else ""
        return None

    def amount(self, core: Run, taken: Collection[int] = ()) -> tuple[Quantity, Run] | None:
        """The longest quantity that holds these words, with its bound, if it is read whole."""

        def reach(node: int, step: int) -> range:
            end = node
            while abs(end - node) < LONGEST and (word := self.form(end + step)):
                if end + step in taken or not (is_quantity_word(word) or self._is_unit(end + step)):
                    break
                end += step
            return range(node, end + step, step)

        spans = [(first, last) for first in reach(core[0], -1) for last in reach(core[-1], 1)]
        for first, last in sorted(spans, key=lambda span: span[0] - span[1]):
            run = self.all[first : last + 1]
            own = self.parse[last].text if last in core or self._is_unit(last) else ""
            found = quantity(
                self.said(run), own if own.isalpha() and not unit_of(own.lower()) else ""
            )
            if found and found.kind != "none" and self.form(last) not in ("-", ",", "."):
                return None if self._is_part(first, last, taken) else (found, run)
        return None

    def _is_unit(self, node: int) -> bool:
        """One that is not listed: an abbreviation after a number, or one that WordNet knows."""
        text = self.parse[node].text
        short = (
            text.isupper() and text.isalpha() and len(text) > 1 and self.tag(node + 1) not in NOUNS
        )
        known = "unit" in lexicon.resemblances(self.noun((node,)))
        return self.form(node - 1)[:1].isdigit() and (short or known)

    def _is_part(self, first: int, last: int, taken: Collection[int]) -> bool:
        """The 30% of "20-30%" is not the amount, and nor is the 50 of "50ish"."""

        def numeral(node: int) -> bool:
            return node not in taken and self.form(node) != "one" and is_numeral(self.form(node))

        before = first - 1 - (self.form(first - 1) in ("-", "–", "to", "or", ","))
        after = last + 1 + (self.form(last + 1) in ("-", "–", "to", "or"))
        after += self.form(after) in ("$", "€", "£")
        end = self.parse[last].end
        cut = self.lower[last][-1].isdigit() and self.text[end : end + 1].isalpha()
        spaced = self.form(first - 1) == "," and self.parse[first - 1].end < self.parse[first].start
        named = before > 0 and self.tag(before - 1) == "PROPN" and before == first - 1
        return cut or (numeral(before) and not spaced and not named) or numeral(after)


def runs(nodes: Iterable[int]) -> Iterator[Run]:
    """The unbroken stretches."""
    for _, pairs in groupby(enumerate(sorted(nodes)), lambda pair: pair[1] - pair[0]):
        yield tuple(node for _, node in pairs)
