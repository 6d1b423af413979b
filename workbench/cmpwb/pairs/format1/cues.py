"""Cues from structures: where a sentence sets one thing against another, and whom it favours."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cmpwb.language.lexicon import is_graded
from cmpwb.pairs.format1 import scope
from cmpwb.pairs.format1.preference import is_neutral, is_wanted, welcome
from cmpwb.pairs.format1.scope import Nodes
from cmpwb.pairs.layout import Layout
from cmpwb.structures.constructions import Construction, Wording
from cmpwb.structures.negation import ADDING, RAISING, is_negated
from cmpwb_store.records import Span, Structure
from cmpwb_store.structure_labels import COMPARATIVES, MEASUREMENTS

_FEWER = ("less", "fewer", "lesser", "least")
_OPERATORS = ("more", "most", "as", "so", "too", "enough", *_FEWER)
_FRACTIONS = ("half", "third", "quarter")
_NOT_GRADED = ("rather", "other", "either", "never", "ever", "over", "under", "after", "whether")


class Cue(NamedTuple):
    """`sign` is 1 if the figure is favoured, -1 if the ground is, and 0 if neither can be told.

    `level` says that the two are held to be equal; `neutral`, that the scale has no better end.
    """

    kind: str
    node: int
    figure: Nodes
    ground: Nodes
    sign: int
    opinion: Span
    aspect: int | None
    negated: bool = False
    level: bool = False
    neutral: bool = False


def structure_cues(layout: Layout) -> Iterator[Cue]:
    structures = {
        node: structure
        for structure in layout.structures
        if (node := layout.head_of(structure.predicate)) is not None
        and node not in layout.mentioned
        and structure.type not in MEASUREMENTS
    }
    for node, kind in _plain_to_see(layout):
        if node not in structures or structures[node].type not in COMPARATIVES:
            structures[node] = Structure(layout.words[node].span, kind)
    cues = [_cue(layout, node, structures[node]) for node in sorted(structures)]
    draws = [cue for cue in cues if cue.level and cue.ground]
    for cue in cues:
        # In "as good as the Z5, if not better" the second verdict has the first one's sides.
        draw = next((d for d in draws if 0 < cue.node - d.node < 14), None)
        if (
            draw
            and cue.kind in ("greater", "less")
            and not cue.ground
            and cue.figure <= draw.figure
        ):
            cue = cue._replace(figure=draw.figure, ground=draw.ground)
        yield cue


def _plain_to_see(layout: Layout) -> Iterator[tuple[int, str]]:
    """Predicates that "than" or a second "as" gives away, in case the classifier missed them."""
    for marker in range(len(layout.words)):
        before = range(marker - 1, max(-1, marker - 13), -1)
        if _is_than(layout, marker) and layout.lower(marker - 1) not in _NOT_GRADED:
            graded = [n for n in before if is_comparative(layout, n)]
            if graded:
                yield graded[0], "less" if layout.lower(graded[0]) in _FEWER else "greater"
            elif layout.lower(marker - 1).endswith("er") and marker - 1 not in layout.mentioned:
                yield marker - 1, "greater"
        elif layout.lower(marker) == "as" and scope.object_after(layout, marker):
            first = next((n for n in before[1:8] if layout.lower(n) == "as"), None)
            if first is not None and layout.words[first + 1].upos in ("ADJ", "ADV", "VERB"):
                idiom = first + 2 == marker and layout.lower(first + 1) in ("well", "far", "soon")
                if not idiom or scope.denial(layout, first) is not None:
                    yield first, "at_least"


def _is_than(layout: Layout, node: int) -> bool:
    """Reviewers also write "better then"."""
    if layout.lower(node) == "then" and node > 1:
        return is_comparative(layout, node - 1) or layout.lower(node - 2) in ("more", "less")
    return layout.lower(node) == "than"


def is_comparative(layout: Layout, node: int) -> bool:
    text, word = layout.lower(node), layout.words[node]
    if node in layout.mentioned or text in _NOT_GRADED or text.endswith("st"):
        return False
    graded = is_graded(text) and word.upos in ("ADJ", "ADV")
    return (
        graded or text in ("more", *_FEWER) or text.endswith("ier") or word.xpos in ("JJR", "RBR")
    )


def _cue(layout: Layout, node: int, structure: Structure) -> Cue:
    kind, text = structure.type, layout.lower(node)
    figure = layout.argument(structure, "figure")
    quality, about = _scale(layout, node, figure)
    # Taggers often miss the verb in "the X2 freezes more", so word order gets a say as well.
    subject = max((n for n in layout.mentioned if node - 5 <= n < node), default=node)
    measured = [layout.words[n].lemma.lower() for n in (*about, *range(subject + 1, node))]
    word = "much" if quality == node and text in _OPERATORS else layout.lower(quality)
    said_of_product = not about and layout.words[quality].upos == "ADJ"
    sign = 1 if layout.words[node].upos == "VERB" and not text.endswith("er") else 0
    sign = sign or welcome(word, measured, whole=said_of_product)
    if not sign and quality != node and layout.words[quality].upos == "VERB":
        sign = welcome(layout.words[quality].lemma.lower(), [])
    if not sign and quality != node and kind in ("less", "at_least") and not is_neutral(word):
        # "Less grippy" and "not as grippy" are nearly always said of something wanted.
        sign = 1
    if text in _FEWER and quality == node and about and not any(map(is_wanted, measured)):
        # People mostly count what they want fewer of, unless it is known to be wanted.
        sign = -1
    factor = layout.lower(node - 1) if kind == "at_least" else ""
    if kind in ("less", "at_most") or text == "least" or factor in _FRACTIONS:
        sign = -sign
    if kind == "excessive":
        sign = -1
    denial = scope.denial(layout, node, reach=5 if kind == "at_least" else 3)
    negated = _negated(layout, structure) or denial is not None or scope.disbelieved(layout, node)
    # "As fast, if not faster" denies nothing.
    negated = negated and (layout.lower(node - 2), layout.lower(node - 1)) != ("if", "not")
    level = kind == "at_least" and not negated and factor not in (*_FRACTIONS, "twice", "times")
    # "Not half as good" is no denial of "half as good".
    if negated and factor not in _FRACTIONS:
        sign = -sign
        # "No worse than" claims a draw, not a win.
        level = kind in ("greater", "less") and sign > 0

    ground = _ground(layout, node, structure) if kind in COMPARATIVES else frozenset()
    figures = (scope.mentions_under(layout, figure, node) - ground) or scope.subjects_of(
        layout, node
    )
    pointer = next((n for n in scope.clause_around(layout, node) if _points_back(layout, n)), node)
    if not ground and pointer < node:
        two = sorted(n for n in layout.mentioned if n < pointer)[-2:]
        two = two if layout.lower(pointer) in ("former", "first") else two[::-1]
        figures, ground = frozenset(two[:1]), frozenset(two[1:])
    if figure in layout.mentioned and layout.words[node].head == figure:
        # "A better Z5" is something else, measured against the Z5.
        figures -= {figure} if layout.lower(node - 1) in ("a", "an") else set()
    if ground and not figures - ground:
        # "Less lag on the X2 than on the Z5" has its figure between the predicate and the ground.
        figures = layout.mentioned.intersection(range(node, min(ground)))
    host = layout.words[quality].head
    aspect = next((n for n in about if scope.says_something(layout, n)), None)
    return Cue(
        kind if kind in (*COMPARATIVES, "superlative") else "plain",
        node,
        figures - ground,
        ground,
        sign,
        scope.phrase(layout, min(node if denial is None else denial, quality), max(node, quality)),
        scope.topic(layout, quality, host) if aspect is None else aspect,
        negated,
        level,
        not sign and is_neutral(word),
    )


def _points_back(layout: Layout, node: int) -> bool:
    """As in "the latter" and "the second one"."""
    ordinal = layout.lower(node) in ("first", "second") and layout.lower(node + 1) in ("one", "is")
    return ordinal or (
        layout.lower(node) in ("former", "latter") and layout.lower(node - 1) == "the"
    )


def _scale(layout: Layout, node: int, figure: int | None) -> tuple[int, list[int]]:
    """The word that names the scale, and the words that it is said of, the most telling first."""
    words, quality = layout.words, node
    if layout.lower(node) == "enough" and node and words[node - 1].upos in ("ADJ", "ADV"):
        quality = node - 1
    elif layout.lower(node) in _OPERATORS and node + 1 < len(words):
        following = words[node + 1]
        nominal = node + 2 < len(words) and words[node + 2].upos == "NOUN"
        graded = following.upos in ("ADJ", "ADV") or following.xpos in ("VBN", "VBG")
        graded = graded and not _is_than(layout, node + 1)
        if graded and layout.lower(node) != "fewer" and node + 1 not in layout.mentioned:
            # In "more audio lag" it is the lag that there is more of.
            named = welcome(layout.lower(node + 1), []) or not nominal
            quality = node + 1 if named else node
    run = []
    for after in range(quality + 1, min(len(words), quality + 5)):
        if after in layout.mentioned or words[after].upos not in ("NOUN", "ADJ", "VERB", "PROPN"):
            break
        if words[after].upos == "VERB" and words[after].xpos not in ("VBG", "VBN"):
            break
        run.append(after)
    nouns = [n for n in run if words[n].upos != "ADJ"]
    if nouns and words[nouns[-1]].upos != "VERB":
        return quality, nouns[::-1]
    about = []
    for above in layout.ancestors(quality)[1:3]:
        if words[above].upos == "VERB" and words[quality].relation not in (
            "conj",
            "ccomp",
            "advcl",
        ):
            about = [above, *layout.dependents(above, "compound")]
            break
    if figure is not None and scope.says_something(layout, figure):
        about = [figure, *layout.dependents(figure, "compound"), *about]
    return quality, about


def _negated(layout: Layout, structure: Structure) -> bool:
    """As release 1 had it, where "not to mention" and "if not better" were denials."""
    figure, words = structure.role("figure"), (word.text.lower() for word in layout.parse)
    if figure is None or {*ADDING, RAISING}.isdisjoint(pairwise(words)):
        return structure.negated
    wording = Wording(layout.parse)
    construction = Construction(wording, wording.head_of(structure.predicate) or 0)
    return is_negated(construction, figure.head and wording.head_of(figure.head), idioms=False)


def _ground(layout: Layout, node: int, structure: Structure) -> Nodes:
    head = layout.argument(structure, "ground")
    equative = structure.type in ("at_least", "at_most")
    for marker in range(node + 1, min(len(layout.words), node + 16)):
        if layout.lower(marker) in ("but", ";", "."):
            break
        marks = layout.lower(marker) == "as" if equative else _is_than(layout, marker)
        if marks and (head is None or head > marker):
            return scope.object_after(layout, marker) or scope.mentions_under(layout, head, node)
    return scope.mentions_under(layout, head, node)
