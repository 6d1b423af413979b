"""Dependency trees, put together from words and smaller trees."""

from typing import NamedTuple

UPOS = {
    tag: upos
    for upos, tags in {
        "NOUN": "NN NNS",
        "PROPN": "NNP",
        "VERB": "VB VBZ VBP VBD VBN VBG",
        "ADJ": "JJ JJR JJS",
        "ADV": "RB RBR RBS",
        "DET": "DT PDT",
        "ADP": "IN RP",
        "NUM": "CD",
        "CCONJ": "CC",
        "PRON": "PRP PRP$ EX WP",
        "PART": "POS TO",
        "PUNCT": ". , HYPH",
        "AUX": "MD",
    }.items()
    for tag in tags.split()
}


class Token(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    head: int = -1
    relation: str = "root"


Tree = list[Token]
Item = Tree | tuple[str, Tree] | None


def word(form: str, xpos: str, lemma: str = "", upos: str = "") -> Tree:
    return [Token(form, lemma or form, upos or UPOS[xpos], xpos)]


def tree(*items: Item) -> Tree:
    """The one bare tree is the head, and each (relation, tree) hangs from it."""
    tokens: Tree = []
    tops = []
    for item in filter(None, items):
        relation, part = item if isinstance(item, tuple) else ("", item)
        start = len(tokens)
        tokens += [t._replace(head=t.head + start) if t.head >= 0 else t for t in part]
        tops.append((start + next(n for n, t in enumerate(part) if t.head < 0), relation))
    [head] = [top for top, relation in tops if not relation]
    for top, relation in tops:
        if relation:
            tokens[top] = tokens[top]._replace(head=head, relation=relation)
    return tokens


def adverb(form: str, xpos: str = "RB") -> Item:
    return "advmod", word(form, xpos)


def case(form: str) -> Item:
    return "case", word(form, "IN")


def article(form: str) -> Item:
    return "det", word(form, "DT")


def joined(conjunction: str, second: Tree) -> Item:
    return "conj", tree(("cc", word(conjunction, "CC")), second)
