"""A parse in which each degree phrase and each counted noun is one node.

The tree says what a degree phrase is said of, and how far the phrase after "than" reaches.
"""

from collections.abc import Iterable

from cmpwb.language.dependencies import Syntax
from cmpwb.reasoning.degree_words import DegreeWords
from cmpwb.reasoning.quantity_words import NOUNS
from cmpwb_store.records import Parse, Span

NOMINAL = (*NOUNS, "PRON", "NUM", "SYM", "X")


class Phrasing(DegreeWords):
    def __init__(self, text: str, words: Parse) -> None:
        super().__init__(text, words)
        self.syntax = Syntax(words)
        self._contract()
        self._find_grounds()

    def dependents(self, node: int, *relations: str) -> list[int]:
        """All but punctuation, if no relation is named."""
        return [
            child
            for child in self.children[node]
            if (self.relations[child] in relations if relations else self.tags[child] != "PUNCT")
        ]

    def below(self, node: int, without: Iterable[int] = ()) -> list[int]:
        """The words of a phrase, in order."""
        skipped, nodes = set(without), [node]
        for parent in nodes:
            nodes += [child for child in self.children[parent] if child not in skipped]
            grade = self.grade_at(parent)
            if grade and grade.ground is not None and grade.ground not in nodes:
                nodes.append(grade.ground)
        return sorted({*nodes, *(n for n, owner in self._owner.items() if owner in nodes)})

    def quoted(self, node: int, without: Iterable[int] = ()) -> str:
        nodes = self.below(node, without)
        kept = [n for n in nodes if self.tags[n] != "PUNCT" or self.lower[n] in "+#)"] or nodes
        return self.said(kept[0], kept[-1])

    def is_bare_infinitive(self, node: int) -> bool:
        """The "to use" of "easier to use"."""
        marked = self.form(node - 1) == "to" and self.dependents(node) == [node - 1]
        return marked and self.tags[node] == "VERB" and self.heads[node] == node - 2

    def node_at(self, span: Span) -> int:
        return self.syntax.head_of(span) or 0

    def _contract(self) -> None:
        """A phrase hangs where its highest word did."""
        words, depth = self.words, self.syntax.depth
        highest: dict[int, int] = {}
        for node in sorted(range(len(words)), key=lambda n: (depth[n], self.owner(n) != n, -n)):
            highest.setdefault(self.owner(node), node)
        self.heads = [-1] * len(words)
        self.relations = [""] * len(words)
        self.children: list[list[int]] = [[] for _ in words]
        for node, top in sorted(highest.items()):
            relation = words[top].relation
            self.relations[node] = "poss" if relation == "nmod:poss" else relation.split(":")[0]
            if words[top].head < 0:
                self.root = node
            else:
                self.heads[node] = self.owner(words[top].head)
                self.children[self.heads[node]].append(node)
        self.passive = {
            self.heads[self.owner(n)] for n, word in enumerate(words) if word.relation == "aux:pass"
        }

    def _find_grounds(self) -> None:
        """A ground is the phrase that starts after its marker. It leaves the tree for its grade."""
        for owner, marker in sorted(self._markers.items()):
            if marker + 1 == len(self.words) or self.owner(marker + 1) <= marker:
                continue
            top = self.owner(marker + 1)
            while self.heads[top] > marker:
                top = self.heads[top]
            grade = self.grade_at(owner)
            attached = self.heads[top] >= 0 and top in self.children[self.heads[top]]
            if grade and attached and self.tags[top] != "PUNCT" and self.below(top)[0] > marker:
                grade.ground = top
                self.children[self.heads[top]].remove(top)
        self._find_opening_ground()
        # "Taller and heavier than Bo".
        for node, grade in sorted(self.grades.items(), reverse=True):
            for later in map(self.grades.get, self.dependents(node, "conj")):
                if later and later.kind == grade.kind and grade.ground is None and not grade.level:
                    grade.ground, grade.level = later.ground, later.level

    def _find_opening_ground(self) -> None:
        """ "Compared to Bo, Ann is taller"."""
        grade = self.grades.get(self.root)
        if not grade or grade.kind != "more" or grade.ground is not None or grade.level:
            return
        if self.lower[0] == "compared" and self.form(1) in ("to", "with"):
            top = self.heads[0]
            if top in self.children[self.root] and self.heads[1] == top != self.root:
                self._claim((0, 1), self.root)
                self.children[top] = [child for child in self.children[top] if child > 1]
                self.children[self.root].remove(top)
                grade.ground = top
