"""What the words of a noun phrase show: its determiner, its number, its conjuncts and its name."""

from collections.abc import Collection

from cmpwb.language import lexicon
from cmpwb.language.cues import ARTICLES
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.degrees import Grade
from cmpwb.reasoning.forms import Unread
from cmpwb.reasoning.phrasing import NOMINAL, Phrasing

DEMONSTRATIVES = ("this", "that", "these", "those")
UNIVERSAL = ("every", "each", "all")
PERSONS = {"i": "I", "me": "I", "us": "we", "him": "he", "her": "she", "them": "they"} | {
    word: word for word in ("you", "we", "he", "she", "they")
}
QUANTIFIED = {
    determiner + ending: (determiner, "thing" if ending == "thing" else "person")
    for determiner in ("every", "some", "any", "no")
    for ending in ("one", "body", "thing")
}
_DEGREES = ("noun.time", "noun.quantity", "noun.possession", "noun.attribute")
_BARRING = ("without", "except", "instead", "unlike", "despite", "like", "than", "as", "versus")


class NounSyntax:
    def __init__(self, phrasing: Phrasing) -> None:
        self.p = phrasing

    def unread(self, node: int, why: str = f.NO_RULE) -> Unread:
        return Unread(self.p.quoted(node), why)

    def preposition(self, node: int) -> str:
        p = self.p
        marks = [c for c in p.dependents(node, "case") if c < node]
        words = " ".join(p.quoted(mark).lower() for mark in marks)
        if any(word in _BARRING for word in words.split()):
            raise self.unread(node)
        return words

    def is_plural(self, node: int) -> bool:
        return self.p.words[node].xpos == "NNS"

    def is_proper(self, node: int) -> bool:
        p = self.p
        text = p.words[node].text
        code = text[0].isupper() and any(map(str.isdigit, text))
        return (code or p.tags[node] in ("PROPN", "NUM", "X")) and node not in p.counts

    def is_person(self, node: int) -> bool:
        p = self.p
        if self.is_proper(node):
            return not p.dependents(node, "det", "poss") and is_first_name(self.name(node))
        quantified = QUANTIFIED.get(p.lower[node], ("", ""))[1] == "person"
        return quantified or p.lower[node] in PERSONS or self.kind(node) == "noun.person"

    def kind(self, node: int) -> str | None:
        return None if self.is_proper(node) else lexicon.word_class(self.p.lemma(node), "NOUN")

    def is_degree(self, node: int) -> bool:
        """The ground of "earlier than the usual time" is a degree, and does nothing itself."""
        return self.p.tags[node] == "NOUN" and self.kind(node) in _DEGREES

    def determiner(self, node: int) -> str:
        """ "the" for any definite phrase, and "" for a bare noun."""
        p = self.p
        words = [p.lower[child] for child in p.dependents(node, "det")]
        if isinstance(counted := p.counts.get(node), str):
            return {"none": "no", "both": "all"}.get(counted, counted)
        if p.lower[node] in QUANTIFIED:
            return QUANTIFIED[p.lower[node]][0]
        others = any(p.lower[child] == "other" for child in p.children[node])
        if words == ["all", "the"] or (words == ["the"] and others and self.is_plural(node)):
            return "all"
        if len(words) > 1 or any(p.dependents(child) for child in p.dependents(node, "det")):
            raise self.unread(node)
        if words:
            [word] = words
            return "the" if word in DEMONSTRATIVES else {"an": "a", "both": "all"}.get(word, word)
        definite = p.dependents(node, "poss") or p.tags[node] != "NOUN" or self.is_proper(node)
        return "the" if definite else ""

    def is_bare(self, node: int) -> bool:
        return not self.determiner(node) and node not in self.p.counts

    def coordinated(self, node: int) -> tuple[list[int], str]:
        """The conjuncts, and "and", "or" or "nor"."""
        p = self.p
        members = [node, *p.dependents(node, "conj")]
        joints = {p.lower[c] for member in members[1:] for c in p.dependents(member, "cc")}
        if len(members) > 1 and (len(joints) != 1 or not joints <= {"and", "or", "nor"}):
            raise self.unread(node)
        for member in members[1:]:
            if p.tags[member] not in NOMINAL or p.dependents(member, "cop", "nsubj", "case"):
                raise self.unread(member)
        return members, joints.pop() if joints else "and"

    def is_mass(self, node: int) -> bool:
        grade = self.p.counts.get(node)
        if self.is_plural(node) or not isinstance(grade, Grade):
            return False
        return not {"many", "few", "fewer", "fewest"} & set(grade.words.lower().split())

    def outside(self, node: int) -> list[int]:
        p = self.p
        marks = [c for c in p.dependents(node, "case") if c < node or p.relations[node] == "poss"]
        return marks + p.dependents(node, "cc", "conj", "mark") + self.not_before(node)

    def not_before(self, node: int) -> list[int]:
        """The "not" of "not every boy" or "not many boys", where it starts the sentence."""
        p = self.p
        if p.lower[0] != "not" or p.relations[node] != "nsubj" or p.below(node, [0])[0] != 1:
            return []
        return [0] if node in p.counts or p.form(1).startswith(UNIVERSAL) else []

    def name(self, node: int, without: Collection[int] = ()) -> f.Name:
        words = self.p.quoted(node, [*self.outside(node), *without]).split()
        words = words[words[0].lower() in ARTICLES and len(words) > 1 :]
        described = self.p.dependents(node, "poss", "amod", "nmod", "acl")
        proper = self.is_proper(node) and not described
        first = self.p.owner(0)
        if self.p.tags[first] != "PROPN" and words[0] == self.p.words[0].text and not proper:
            words[0] = words[0].lower() if words[0].istitle() else words[0]
        return f.Name(" ".join(words), proper)

    def noun(self, node: int, *, as_said: bool = False) -> str:
        """With the nouns before it: "university student"."""
        p = self.p
        if p.lower[node] in QUANTIFIED:
            return QUANTIFIED[p.lower[node]][1]
        first = [
            p.quoted(c) if self.is_proper(c) else p.quoted(c).lower()
            for c in p.dependents(node, "compound")
        ]
        lemma = p.words[node].text if self.is_proper(node) else p.lemma(node)
        last = p.lower[node] if as_said else {"people": "person"}.get(lemma, lemma)
        return " ".join([*first, last])


def is_first_name(name: f.Name) -> bool:
    return name.proper and all(w.isalpha() and w.istitle() for w in name.words.split())
