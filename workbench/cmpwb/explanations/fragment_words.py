"""A fragment in plain words, apart from any sentence. A and B are the pair's two mentions."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from cmpwb.explanations.facts import ALWAYS, setting_words, verdict_words
from cmpwb.explanations.wording import view_words
from cmpwb_kernels import Tree

_SKIP = "*"
_MENTIONS = {"#a": "A", "#b": "B", "#other": "another mention", "#entity": "one of the two"}
_CLASSES = {
    "ER": "a comparative",
    "ER+": "a comparative of praise",
    "ER-": "a comparative of blame",
    "ADJ": "an adjective",
    "ADJ+": "an adjective of praise",
    "ADJ-": "an adjective of blame",
    "ADV": "an adverb",
    "ADV+": "an adverb of praise",
    "ADV-": "an adverb of blame",
    "NOUN": "a noun",
    "PROPN": "a name",
    "VERB": "a verb",
    "NUM": "a number",
}
_FEELINGS = {"+": "praise", "-": "blame"}
_RELATIONS = {
    "root": "the main word",
    "nsubj": "a subject",
    "obj": "an object",
    "pobj": "a preposition's object",
    "obl": "a preposition's phrase",
    "nmod": "a noun's modifier",
    "nmod:poss": "a possessor",
    "amod": "an adjective",
    "advmod": "an adverb",
    "advcl": "an adverbial clause",
    "acl": "a noun's clause",
    "ccomp": "a reported clause",
    "xcomp": "a verb's complement",
    "parataxis": "a clause set beside",
    "conj": "a later item of a list",
    "cc": "a conjunction",
    "cop": 'a linking "be"',
    "aux": "an auxiliary",
    "det": "a determiner",
    "mark": "a clause's opener",
    "compound": "part of a compound",
    "appos": "a restatement",
}
_ZONES = {"<": "before A", "=": "between the two", ">": "after B"}
_NEAR = {"<": "shortly before", ">": "shortly after", "^": "above"}
_SIDES = {"a": "A", "b": "B"}
_OPPOSED = {"a=figure,b=ground": "A against B", "a=ground,b=figure": "B against A"}
_COMPARATIVES = {
    "comparative-before": "a comparative comes before A",
    "comparative-between": "a comparative is between the two",
    "comparative-after": "a comparative comes after B",
}
_CHAINS = {
    "between-words": "from A to B",
    "between-classes": "from A to B",
    "sentence-words": "in the sentence",
    "skeleton": "in the outline",
}
# Each is a root with a row of facts or words, so to skip a node in it skips no word.
_STARS = ("zones", "near", "setting", "verdict", "nouns", "kinds", "bag", "bag-between")
_ROOTS = ("#zones", "#near", "#setting", "#nouns", "#kinds", "#words", _SKIP)


class Spelled(NamedTuple):
    """`size` counts the nodes that it does not skip. It `skips` if it passes over a word."""

    words: str
    size: int
    skips: bool


def spelled(view: str, fragment: str) -> Spelled:
    """
    >>> spelled("between-words", "[be [* [* [than]]]]")
    Spelled(words='"be", any 2 words, "than" (from A to B)', size=2, skips=True)
    >>> spelled("pair-tree", "[better [* [#entity]]]").words
    '"better" over any word over one of the two'
    """
    tree = Tree.parse(fragment)
    skipped = len(re.findall(r"\[\*[ \]]", fragment))
    if view in _STARS:
        facts = [_fact(view, label) for label in tree.labels if label not in _ROOTS]
        words = ", and ".join(facts) or ALWAYS
    elif view in _CHAINS:
        words = f"{_chain(view, tree)} ({_CHAINS[view]})"
    else:
        words = _branches(view, tree)
    return Spelled(words, len(tree) - skipped, bool(skipped) and view not in _STARS)


def view_choices(views: Iterable[str]) -> dict[str, str]:
    """Each view with what it shows, after "" for any."""
    return {"": "(any)"} | {view: f"{view:<16}{view_words(view)}".strip() for view in views}


def _word(view: str, label: str) -> str:
    if view == "skeleton" and label in _FEELINGS:
        return _FEELINGS[label]
    classed = view == "skeleton" or view.endswith("-classes")
    return _MENTIONS.get(label) or (classed and _CLASSES.get(label)) or f'"{label}"'


def _relation(name: str) -> str:
    return _RELATIONS.get(name) or _RELATIONS.get(name.partition(":")[0]) or f"the relation {name}"


def _chain(view: str, tree: Tree) -> str:
    pieces = []
    for skipped, labels in groupby(tree.labels, _SKIP.__eq__):
        run = [_word(view, label) for label in labels]
        pieces += [f"any {len(run)} words" if run[1:] else "any word"] if skipped else run
    return ", ".join(pieces)


def _branches(view: str, tree: Tree) -> str:
    """Built from the leaves up. A word is "over" those that hang on it in the grammar."""
    children = tree.children()
    said: dict[int, str] = {}
    for node in reversed(range(len(tree))):
        below = [
            f"({said[child]})" if children[child] and len(children[node]) > 1 else said[child]
            for child in children[node]
        ]
        said[node] = _node(view, tree.labels[node]) + f" over {' and '.join(below)}" * bool(below)
    return said[0]


def _node(view: str, label: str) -> str:
    if label == _SKIP:
        return "any node" if view.startswith("given-") else "any word"
    if not view.startswith("path-"):
        return _word(view, label)
    own = label.removesuffix("^") or label
    words = _word(view, own)
    if view == "path-relations":
        name, mark, side = own.partition("#")
        words = f"{_word(view, mark + side)} as " * bool(mark) + _relation(name)
    return words + " (on the path)" * (own != label)


def _fact(view: str, label: str) -> str:
    if view == "zones":
        return f"{_word(view, label[1:])} {_ZONES[label[0]]}"
    if view.startswith("bag"):
        return f'"{label}" ' + ("in the sentence" if view == "bag" else _ZONES["="])
    if view == "verdict":
        kind, _, roles = label.partition(":")
        cue = f'a word of type "{kind}"' if roles else "a comparing word"
        if roles in _OPPOSED:
            return f"in the grammar, {cue} sets {_OPPOSED[roles]}"
        return verdict_words(label, cue, _SIDES)
    if view == "setting":
        return _COMPARATIVES.get(label) or setting_words(label, _SIDES)
    side, mark, word = _SIDES[label[0]], label[1], label[2:]
    if view == "near":
        return f"{_word(view, word)} {_NEAR[mark]} {side}"
    return f'{side} {"ends in" if view == "nouns" else "is a kind of"} "{word}"'
