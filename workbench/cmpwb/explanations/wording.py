"""Plain words for what a model sees: where a word stands, the two sides, and the views."""

from collections.abc import Collection, Sequence

from cmpwb.explanations.parts import READER_VIEW
from cmpwb.language.lexicon import is_graded
from cmpwb.pairs.pair_tree import PairTree
from cmpwb.pairs.views import Viewer
from cmpwb_store.records import Pair, Prediction, Sentence, Span
from cmpwb_store.structure_labels import COMPARATIVES

VIEW_WORDS = {
    "path-words": "the words that link the two in the grammar",
    "path-classes": "the kinds of word that link the two",
    "path-relations": "the grammatical relations that link the two",
    "between-words": "the words between the two",
    "between-classes": "the kinds of word between the two",
    "sentence-words": "the sentence's words, alone and in twos",
    "skeleton": "only little words, praise and blame",
    "zones": "words before, between and after the two",
    "near": "the words close to each of the two",
    "setting": "each mention's kind and neighbours",
    "verdict": "their roles in a comparison, and distance",
    "pair-tree": "the whole dependency tree",
    "sided-tree": "the whole tree, with the two told apart",
    "joining-tree": "the part of the tree that holds both",
    "nouns": "the last word of each mention",
    "kinds": "what kind of thing each mention is",
    "bag": "the sentence's words, in no order",
    "bag-between": "the words between the two, in no order",
    READER_VIEW: "a neural network over the whole sentence",
}
NEGATIONS = frozenset(("no", "not", "n't", "n’t", "never", "neither", "nor", "hardly"))
DOUBT = "the reader (a neural network) doubts it, on the whole"
LEANING = "the reader (a neural network) leans to it, from the names alone"
# What a view may have in a word's place.
_INSTEAD = {"relation": "grammatical relation", "kind": "kind of word", "thing": "kind of thing"}
_PUNCTUATION = {",": "comma", ".": "full stop", "?": "question mark", "!": "exclamation mark"}
_EDGES = ' ,.;:()"'
_LONGEST_NAME = 20
# In words. The view `near` looks this far.
_NEAR = 6


def view_words(view: str) -> str:
    return VIEW_WORDS.get(view, "")


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1].rstrip() + "…"


def quote(text: str, start: int, end: int) -> str:
    """Whole words, so that "n't" is "don't". Punctuation goes by its name, or else is trimmed."""
    words = text[start:end]
    if words in _PUNCTUATION:
        return f"the {_PUNCTUATION[words]}"
    if words[:1].isalnum():
        while start and text[start - 1].isalnum():
            start -= 1
    words = text[start:end]
    return f'"{words.strip(_EDGES) or words}"'


def side_names(sentence: Sentence, pair: Pair) -> list[str]:
    """Each side as the sentence has it, in brackets. Two of one name are numbered."""
    sides = [(sentence.mentions or ())[i] for i in pair[:2]]
    names = [short(m.span.of(sentence.text) if m.span else m.name(sentence.text)) for m in sides]
    if names[0] == names[1] and sides[0].span and sides[1].span:
        order = ("first", "second")[:: 1 if sides[0].span < sides[1].span else -1]
        return [f"the {place} [{names[0]}]" for place in order]
    return [f"[{name}]" for name in names]


def side_spans(sentence: Sentence, pair: Pair) -> tuple[Span, ...]:
    """Where the sentence names the pair's two sides, if it does."""
    mentions = [sentence.mentions[i] for i in pair[:2]] if sentence.mentions else []
    return tuple(mention.span for mention in mentions if mention.span)


def bracketed(sentence: Sentence, pair: Pair) -> str:
    """The sentence with the pair's two mentions in brackets."""
    text = sentence.text
    for start, end in sorted(side_spans(sentence, pair), reverse=True):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


def answer_words(sentence: Sentence, pair: Pair, answer: Prediction | Pair) -> str:
    """A prediction, or the pair's own label."""
    category = answer.category or (sentence.category if isinstance(answer, Pair) else None)
    if not sentence.mentions:
        return f"class {category or ('+1' if answer.label else '-1')}"
    a, b = side_names(sentence, pair)
    if category:
        return f"{a} → {b}: {category}"
    if not answer.label:
        return "not compared" if isinstance(answer, Pair) else f"{a} and {b} are not compared"
    on = f" on {answer.aspect}" if answer.aspect else ""
    if answer.winner is None:
        return f"{a} and {b} are compared{on}"
    return f"{a} beats {b}{on}" if answer.winner == "a" else f"{b} beats {a}{on}"


class PairWords:
    """Words for the causes of one pair. `trees` are its views, by name."""

    def __init__(self, viewer: Viewer, names: Sequence[str], trees: dict[str, PairTree]) -> None:
        """`names` are in the order of the record's pair."""
        self.case, self.trees = viewer.case, trees
        self.words, self.text = viewer.layout.words, viewer.layout.text
        order = names[::-1] if self.case.swapped else names
        named = dict(zip((self.case.a, self.case.b), order, strict=True))
        self.sides = {side: (node, named[node]) for side, node in viewer.sides}

    @property
    def linked(self) -> bool | None:
        """Whether one is a comparison's figure and the other its ground. None if no view says."""
        verdict = self.trees.get("verdict")
        return verdict.tree.labels[0] == "linked" if verdict else None

    def comparing(self) -> list[int]:
        """The comparatives and superlatives, and the words of any other comparing predicate."""
        layout = self.case.layout
        heads = {layout.head_of(s.predicate) for s in layout.structures if s.type in COMPARATIVES}
        return [
            node
            for node in range(len(self.words))
            if node in heads or self._kind(node) in ("a comparative", "a superlative")
        ]

    def unsaid(self) -> list[str]:
        """A note on each side that the sentence does not name."""
        notes = []
        for node, name in self.sides.values():
            if self.case.layout.reviewed.get(node) is False:
                here = "the sentence does not name it"
                if word := self.words[node].text:
                    here = f'the model takes "{word}" to mean it'
                notes.append(f"{name} is under review; {here}.")
        return notes

    def phrase(self, first: int, last: int, ways: Sequence[Collection[str]] = ()) -> str:
        """The words from one node to another, what kind they are, and where they stand.

        `ways` has, for each word, the details of its causes: how the model saw it.
        """
        quoted = quote(self.text, self.words[first].start, self.words[last].end)
        unseen = [own for own in ways if "" not in own]
        instead = " and ".join(x for way, x in _INSTEAD.items() if any(way in w for w in unseen))
        by = f", {'partly ' * (len(unseen) < len(ways))}by {instead}" * bool(instead)
        if first in (self.case.a, self.case.b):
            return f"the mention {quoted} itself{by}"
        kinds = dict.fromkeys(filter(None, map(self._kind, range(first, last + 1))))
        kind = f" ({', '.join(kinds)})" if kinds else ""
        return f"{quoted}{kind} {self._place(first, last)}{by}"

    def _kind(self, node: int) -> str | None:
        word = self.words[node]
        if node in self.case.layout.mentioned:
            return "another mention"
        if word.text.lower() in NEGATIONS:
            return "a negation"
        # A tag alone is no proof: the parser may take "dim" for a comparative.
        lower, tagged = word.text.lower(), word.xpos in ("JJR", "RBR", "JJS", "RBS")
        listed = is_graded(lower) and (tagged or word.upos in ("ADJ", "ADV"))
        if listed or (tagged and lower.endswith(("er", "est", "more", "less", "most", "least"))):
            return "a superlative" if lower.endswith("st") else "a comparative"
        return None

    def _place(self, first: int, last: int) -> str:
        said = [
            side
            for side in sorted(self.sides.values())
            if self.case.layout.reviewed.get(side[0], True)
        ]
        for node, name in reversed(said):
            if last < node and all(w.upos == "DET" for w in self.words[last + 1 : node]):
                return f"just before {name}"
        for node, name in said:
            if first == node + 1:
                return f"just after {name}"
        if len(said) == 2 and said[0][0] < first < said[1][0]:
            return "between the two"
        if not said:
            return "in the sentence"
        node, name = min(said, key=lambda side: abs(side[0] - first))
        gap, way = (node - last, "before") if last < node else (first - node, "after")
        return f"{'well ' * (gap > _NEAR)}{way} {name}"
