"""Words that a formula keeps only as a label, though they say more.

A proof from such a formula stands. But if there is no proof, these words may have held one.
"""

from collections.abc import Iterator

from cmpwb.language import cues, lexicon
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.numerals import is_numeral

_POINTING = frozenset("he she it they his her hers its their theirs mine yours ours".split())
_CHANGING = frozenset(
    "rise,fall,grow,shrink,increase,decrease,drop,gain,double,triple,halve,improve,worsen,"
    "go up,go down,come down".split(",")
)
_ORDERING = frozenset("predate precede follow lead trail top".split())
_RELATING = cues.COMPARING | {"per", "ahead", "behind"}
UNREAD_NUMBER = "this number is not read as an amount"


def loose_ends(formula: f.Formula) -> Iterator[f.Gap]:
    for node in formula.walk():
        if isinstance(node, f.Event) and _compares(verb := node.verb.removeprefix("can ")):
            yield f.Gap(verb, "it is read as an action, and not as a comparison or a change")
        if isinstance(node, f.Argument) and node.role.partition(" ")[0] in _RELATING:
            yield f.Gap(node.role, "it is read as a plain preposition")
        if not (words := label(node).split()):
            continue
        if isinstance(node, f.Name) and (
            words[0].lower() in _POINTING or words[-1] in ("one", "ones")
        ):
            yield f.Gap(node.words, "it is not linked to what it stands for")
        # The 7 of "Pixel 7" is part of a name.
        elif any(
            is_numeral(word.lower()) and before == before.lower()
            for before, word in zip(["", *words], words, strict=False)
        ):
            yield f.Gap(label(node), UNREAD_NUMBER)


def label(node: f.Node) -> str:
    """The words that a node holds as they were said."""
    match node:
        case f.Name(words) | f.Holds(words) | f.Part(words) | f.Limit(_, _, words):
            return words
    return ""


def _compares(verb: str) -> bool:
    outdoing = verb.startswith("out") and lexicon.word_class(verb[3:], "VERB") is not None
    return outdoing or verb in cues.SURPASSING | cues.EQUALLING | _CHANGING | _ORDERING
