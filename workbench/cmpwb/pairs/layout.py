"""A sentence laid out for its pairs: every mention is one word of the parse."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from cmpwb.language.dependencies import Syntax
from cmpwb.language.entities import name_key
from cmpwb.language.tokens import fit_parse, is_name
from cmpwb.pairs.basic_dependencies import basic_dependencies
from cmpwb_store.records import Mention, Pair, Parse, Sentence, Span, Structure, Word
from cmpwb_store.structure_labels import COMPARATIVES

_HERE = frozenset(("this", "these"))
_PRONOUNS = frozenset(("it", "its", "they", "their"))


class Layout(Syntax):
    """`nodes[i]` is the word of mention i. An implicit mention takes a pronoun's place, or is
    added, with no width, where the unsaid figure would stand; without `implicit` it is left out.
    """

    def __init__(
        self, sentence: Sentence, parse: Parse, structures: Sequence[Structure], *, implicit: bool
    ) -> None:
        mentions = sentence.mentions or ()
        self.text, self.structures = sentence.text, structures
        self.parse = fit_parse(self.text, parse, sentence.spans)
        words, self.nodes = _collapse(self.text, self.parse, mentions)
        super().__init__(words)
        for position in range(len(mentions)):
            if implicit and position not in self.nodes:
                self._place(position)
        self.mentioned = frozenset(self.nodes.values())
        # The product under review, and whether a word names it.
        self.reviewed = {
            node: mentions[i].span is not None
            for i, node in self.nodes.items()
            if mentions[i].span is None or _same(mentions[i].entity, sentence.subject)
        }

    @cached_property
    def basic(self) -> Syntax:
        return Syntax(basic_dependencies(self))

    def lower(self, node: int) -> str:
        """The word in lower case, and "" beyond either end of the sentence."""
        return self.words[node].text.lower() if 0 <= node < len(self.words) else ""

    def argument(self, structure: Structure, name: str) -> int | None:
        role = structure.role(name)
        return self.head_of(role.head) if role and role.head else None

    def _place(self, position: int) -> None:
        taken = set(self.nodes.values())
        # After another product has been named, "it" and "they" more likely mean that one.
        first = min(taken, default=len(self.words))
        pronouns = [
            node
            for node, word in enumerate(self.words)
            if node not in taken
            and word.relation != "expl"
            and (self.lower(node) in _HERE or (node < first and self.lower(node) in _PRONOUNS))
        ]
        head, relation = self.root, "unsaid"
        for structure in self.structures:
            figure, predicate = (
                self.argument(structure, "figure"),
                self.head_of(structure.predicate),
            )
            if structure.type not in COMPARATIVES or predicate is None:
                continue
            if (
                figure is not None
                and figure not in taken
                and self.lower(figure) in _HERE | _PRONOUNS
            ):
                pronouns = [figure]
                break
            clause = self.ancestors(predicate)[:3]
            owners = [s for node in clause for s in self.dependents(node, "nsubj")][:1]
            owners += [] if figure is None else [figure]
            said = {n for o in owners for n in self.subtree(o) if n < predicate}
            if said & set(pronouns):
                pronouns = [min(said & set(pronouns))]
                break
            if not said & taken:
                pronouns = []
                head, relation = (owners[0], "nmod:poss") if said else (predicate, "nsubj")
                break
        if pronouns:
            self.nodes[position] = pronouns[0]
            return
        at = min(self.subtree(head))
        start = self.words[at].start
        words = [w._replace(head=w.head + (w.head >= at)) for w in self.words]
        words.insert(
            at, Word(start, start, "", "", "PROPN", "NNP", "_", head + (head >= at), relation)
        )
        self.nodes = {i: node + (node >= at) for i, node in self.nodes.items()} | {position: at}
        super().__init__(tuple(words))


class Case(NamedTuple):
    """One pair. `a` comes first in the text; it is `swapped` if the record has it second."""

    layout: Layout
    a: int
    b: int
    swapped: bool


def cases(
    sentence: Sentence, parse: Parse, structures: Sequence[Structure], pairs: Sequence[Pair]
) -> list[Case]:
    layouts: dict[bool, Layout] = {}
    made = []
    for pair in pairs:
        implicit = any((sentence.mentions or ())[i].span is None for i in pair[:2])
        if implicit not in layouts:
            layouts[implicit] = Layout(sentence, parse, structures, implicit=implicit)
        a, b = (layouts[implicit].nodes[i] for i in pair[:2])
        made.append(Case(layouts[implicit], min(a, b), max(a, b), a > b))
    return made


def _same(entity: str | None, subject: str | None) -> bool:
    return bool(entity and subject and set(name_key(entity)) <= set(name_key(subject)))


def _collapse(text: str, parse: Parse, mentions: Sequence[Mention]) -> tuple[Parse, dict[int, int]]:
    syntax = Syntax(parse)
    stands_for = list(range(len(parse)))
    heads: dict[int, tuple[int, Span]] = {}
    for position, (span, _) in enumerate(mentions):
        if span and (head := syntax.head_of(span)) is not None:
            heads[head] = (position, span)
            for node in syntax.covering(span):
                stands_for[node] = head
    kept = {node: new for new, node in enumerate(sorted(set(stands_for)))}
    words = []
    for node in kept:
        word = parse[node]
        if node in heads:
            span = heads[node][1]
            upos, xpos = ("PROPN", "NNP") if is_name(span.of(text)) else ("NOUN", "NN")
            word = Word(*span, span.of(text), span.of(text), upos, xpos, "_", *word[7:])
        words.append(word._replace(head=kept[stands_for[word.head]] if word.head >= 0 else -1))
    return tuple(words), {position: kept[head] for head, (position, _) in heads.items()}
