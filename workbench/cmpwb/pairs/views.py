"""Views: the ways of showing a pair to a kernel as a tree. docs/pairs.md describes each.

Stored models name their views, so a view never changes within a model format: add another.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile

from cmpwb.language.entities import is_model_number, name_key
from cmpwb.language.lexicon import is_graded, polarity, word_class
from cmpwb.language.noun_kinds import kinds, singular
from cmpwb.language.tokens import is_name
from cmpwb.pairs.layout import Case
from cmpwb.pairs.pair_tree import PairTree, cut_tree, pair_tree, word_label
from cmpwb_kernels import Tree
from cmpwb_store.records import Span, Structure
from cmpwb_store.structure_labels import COMPARATIVES, PLAIN

_OPEN = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X", "SYM")
_OPERATORS = frozenset(("more", "less", "fewer", "most", "least", "as", "not", "never", "too"))

Leaf = tuple[str, Span | None]


class Viewer:
    """Builds one pair's views, sharing the work between them."""

    def __init__(self, case: Case) -> None:
        self.case, self.layout = case, case.layout
        self.names = dict.fromkeys(case.layout.mentioned, "#other")
        self.names |= {node: f"#{side}" for side, node in self.sides}

    @property
    def sides(self) -> tuple[tuple[str, int], ...]:
        return ("a", self.case.a), ("b", self.case.b)

    def view(self, name: str) -> PairTree:
        return VIEWS[name](self)

    @cached_property
    def path(self) -> tuple[int, frozenset[int], frozenset[int]]:
        """The top of the path between the mentions, its nodes, and those with their neighbours."""
        basic = self.layout.basic
        up, top, down = basic.path(self.case.a, self.case.b)
        on = frozenset((*up, top, *down))
        near = {c for n in on for c in basic.children[n] if basic.words[c].upos != "PUNCT"}
        return top, on, on | near

    def label(self, node: int, kind: str) -> str:
        word = self.layout.basic.words[node]
        if kind == "relations":
            return word.relation + self.names.get(node, "")
        if node in self.names or kind == "words":
            return self.names.get(node) or word_label(word).lower()
        return _class(word.text.lower(), word.lemma.lower(), word.upos, word.xpos, self.sign)

    @staticmethod
    def sign(quality: str) -> int:
        """Whether an adjective or adverb praises, blames or neither."""
        value = polarity(quality)
        return (value > 0.1) - (value < -0.1)

    def around_path(self, kind: str) -> PairTree:
        top, on, kept = self.path
        marks = on - {self.case.a, self.case.b}
        return cut_tree(
            self.layout.basic, top, kept, lambda n: self.label(n, kind) + "^" * (n in marks)
        )

    def joining(self) -> PairTree:
        """The smallest whole subtree that holds both mentions, less its punctuation."""
        basic = self.layout.basic
        kept = {node for node, word in enumerate(basic.words) if word.upos != "PUNCT"}
        return cut_tree(basic, self.path[0], kept, lambda n: self.label(n, "words"))

    def chain(self, nodes: Sequence[int], kind: str) -> PairTree:
        """Words in order, each the child of the one before, so a skip in the tree skips a word."""
        labels = tuple(self.label(node, kind) for node in nodes)
        spans = tuple(self.layout.words[node].span for node in nodes)
        return PairTree(Tree(labels, tuple(range(-1, len(nodes) - 1))), spans)

    def between(self, kind: str) -> PairTree:
        return self.chain(range(self.case.a, self.case.b + 1), kind)

    def bag(self, nodes: Sequence[int]) -> PairTree:
        """The words as they are, mentions' names included, for the paper's baselines."""
        words = [self.layout.words[node] for node in nodes]
        return star("#words", [(word_label(word).lower(), word.span) for word in words])

    def zones(self) -> PairTree:
        """Every word, marked < before the first mention, = between the two, or > after."""
        a, b = self.case.a, self.case.b
        return star(
            "#zones",
            [
                ("<=>"[(node >= a) + (node >= b)] + self.label(node, "words"), word.span)
                for node, word in enumerate(self.layout.words)
            ],
        )

    def near(self) -> PairTree:
        """The words just before (<), after (>) and above (^) each mention."""
        words, leaves = self.layout.words, []
        for side, mention in self.sides:
            around = {
                "<": range(max(0, mention - 6), mention),
                ">": range(mention + 1, min(len(words), mention + 7)),
                "^": self.layout.basic.ancestors(mention)[1:4],
            }
            for mark, nodes in around.items():
                leaves += [(f"{side}{mark}{self.label(n, 'words')}", words[n].span) for n in nodes]
        return star("#near", leaves)

    def nouns(self, root: str, facts: Callable[[str], Iterable[str]]) -> PairTree:
        """Facts about the last word of each mention, which every other view hides."""
        leaves: list[Leaf] = []
        for side, node in self.sides:
            word = self.layout.words[node]
            for noun in re.findall(r"[^\W_]+", word.text)[-1:]:
                leaves += [(f"{side}={fact}", word.span) for fact in facts(noun)]
        return star(root, leaves)

    def skeleton(self) -> PairTree:
        """The sentence cut down to its mentions, comparatives, little words and praise or blame."""
        labels, spans = [], []
        for node, word in enumerate(self.layout.words):
            label = self.label(node, "classes")
            if word.upos in _OPEN and label not in _OPERATORS and label[0] not in "#E":
                feeling = polarity(word.lemma)
                label = "" if abs(feeling) < 0.15 else "+" if feeling > 0 else "-"
            if label and (word.upos not in ("DET", "AUX") or node in self.names):
                labels.append(label)
                spans.append(word.span)
        return PairTree(Tree(tuple(labels), tuple(range(-1, len(labels) - 1))), tuple(spans))

    def setting(self) -> PairTree:
        """What kind of mention each is, how it is attached, and where the comparatives are."""
        layout = self.layout
        facts: list[Leaf] = []
        for side, node in self.sides:
            word = layout.words[node]
            kind = "model" if is_model_number(word.text) else "name"
            if not word.text or not is_name(word.text):
                kind = "reference" if word.text else "unsaid"
            around = (f"<{layout.lower(node - 1)}", f">{layout.lower(node + 1)}")
            marks = (
                f"={kind}",
                f":{word.relation}",
                *around,
                *["=reviewed"] * (node in layout.reviewed),
            )
            facts += [(side + mark, word.span) for mark in marks]
        zones = {
            ("before", "between", "after")[(node > self.case.a) + (node > self.case.b)]: word.span
            for node, word in enumerate(layout.words)
            if self.is_comparative(node)
        }
        return star("#setting", facts + [(f"comparative-{z}", span) for z, span in zones.items()])

    def is_comparative(self, node: int) -> bool:
        word = self.layout.words[node]
        return word.xpos in ("JJR", "RBR") or any(
            found.type in COMPARATIVES and found.predicate.overlaps(word.span)
            for found in self.layout.structures
        )

    def verdict(self) -> PairTree:
        """Which roles the two mentions have in the decoded structures."""
        layout, facts, link = self.layout, self.placing(), "apart"
        for found in layout.structures:
            a, b = (self._role(found, node) for _, node in self.sides)
            if (a or b) and found.type not in PLAIN:
                link = "linked" if {a, b} == {"figure", "ground"} else link
                facts.append((f"{found.type}:a={a or 'none'},b={b or 'none'}", found.predicate))
                facts += [("negated", found.predicate)] * found.negated
        facts += [("question", None)] * ("?" in layout.text[layout.words[self.case.b].end :])
        return star(link, facts + self.same_name())

    def _role(self, structure: Structure, node: int) -> str | None:
        """The role whose head word is nearest above the node."""
        heads = {self.layout.argument(structure, role.role): role.role for role in structure.roles}
        predicate = self.layout.head_of(structure.predicate)
        above = takewhile(lambda n: n != predicate, self.layout.ancestors(node))
        return next((heads[n] for n in above if n in heads), None)

    def placing(self) -> list[Leaf]:
        a, b = self.case.a, self.case.b
        return [
            (f"distance={min((b - a).bit_length(), 5)}", None),
            (f"path={min(len(self.path[1]), 8)}", None),
            (f"between={min(sum(a < node < b for node in self.layout.mentioned), 2)}", None),
        ]

    def same_name(self) -> list[Leaf]:
        words = [self.layout.words[node] for _, node in self.sides]
        one, other = (set(name_key(word.text)) for word in words)
        return [("same-name", words[1].span)] * bool(
            one and other and (one <= other or other <= one)
        )


class DirectedViewer(Viewer):
    """For classes, which are read from a to b: #a is the record's `a`, wherever it stands."""

    @property
    def sides(self) -> tuple[tuple[str, int], ...]:
        nodes = (self.case.b, self.case.a) if self.case.swapped else (self.case.a, self.case.b)
        return tuple(zip("ab", nodes, strict=True))


def viewer_for(relations: bool) -> type[Viewer]:
    return DirectedViewer if relations else Viewer


def star(root: str, leaves: Sequence[Leaf]) -> PairTree:
    labels = (root, *(label for label, _ in leaves))
    return PairTree(Tree(labels, (-1, *[0] * len(leaves))), (None, *(span for _, span in leaves)))


@lru_cache(100_000)
def _class(text: str, lemma: str, upos: str, xpos: str, sign: Callable[[str], int]) -> str:
    """A back-off label: function words stay, and other words give way to their kind."""
    if upos not in _OPEN or text in _OPERATORS:
        return lemma
    if upos in ("ADJ", "ADV"):
        degree = "ER" if xpos in ("JJR", "RBR") or (is_graded(text) and text[-1] != "t") else upos
        return degree + ("", "+", "-")[sign(text)]
    return (upos == "VERB" and word_class(lemma, upos)) or upos


VIEWS: dict[str, Callable[[Viewer], PairTree]] = {
    "pair-tree": lambda v: pair_tree(v.case),
    "sided-tree": lambda v: pair_tree(v.case, v.sides),
    "joining-tree": Viewer.joining,
    "path-words": lambda v: v.around_path("words"),
    "path-classes": lambda v: v.around_path("classes"),
    "path-relations": lambda v: v.around_path("relations"),
    "between-words": lambda v: v.between("words"),
    "between-classes": lambda v: v.between("classes"),
    "sentence-words": lambda v: v.chain(range(len(v.layout.words)), "words"),
    "zones": Viewer.zones,
    "near": Viewer.near,
    "skeleton": Viewer.skeleton,
    "setting": Viewer.setting,
    "verdict": lambda v: v.verdict(),
    "nouns": lambda v: v.nouns("#nouns", lambda noun: [singular(noun)]),
    "kinds": lambda v: v.nouns("#kinds", kinds),
    "bag": lambda v: v.bag(range(len(v.layout.words))),
    "bag-between": lambda v: v.bag(range(v.case.a + 1, v.case.b)),
}
