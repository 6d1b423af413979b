"""What surrounds a comparison in its sentence, and whether that changes what it says."""

from collections.abc import Iterator

from cmpwb.language.cues import PLAIN_NEGATORS
from cmpwb.reasoning import word_order as order
from cmpwb.reasoning.forms import Form, Gap, Measure
from cmpwb.reasoning.nouns import NounReader
from cmpwb.reasoning.phrasing import NOMINAL, Phrasing
from cmpwb_store.records import Structure

_BESIDE = ("conj", "parataxis", "advcl", "discourse", "vocative", "list", "mark", "cc")
# A clause that starts with one of these is asserted, and leaves its main clause asserted.
_ASSERTING = ("because", "since", "although", "though", "while", "whereas", "so", "as", "that")
_VOUCHING = frozenset(
    "think find know believe mention notice agree admit realize realise love like mean".split()
)
_NOT_ASSERTED = "the comparison is not simply asserted"


def clause_head(p: Phrasing, node: int) -> int:
    """The predicate of the smallest clause that holds a node."""
    while p.heads[node] >= 0 and not p.dependents(node, "nsubj", "csubj", "cop", "expl"):
        relation = p.relations[node]
        predicate = relation == "conj" and (
            p.tags[p.heads[node]] == "VERB" or p.dependents(p.heads[node], "cop")
        )
        if relation == "parataxis" or predicate or (p.tags[node] == "VERB" and relation != "amod"):
            break
        node = p.heads[node]
    return node


def asides(p: Phrasing, head: int) -> list[int]:
    """The dependents of a predicate that are statements of their own, or only join it to one."""
    grades = map(p.grade_at, (head, *p.children[head]))
    limited = any(grade and grade.kind in ("too", "enough") for grade in grades)
    return [
        child
        for child in p.dependents(head, *_BESIDE)
        if not (limited and p.relations[child] == "advcl" and _marks(p, child) == ["to"])
        and not (head in p.grades and p.is_bare_infinitive(child))
    ]


def _marks(p: Phrasing, node: int) -> list[str]:
    return [p.lower[mark] for mark in p.dependents(node, "mark")]


def context_gaps(p: Phrasing, head: int, ground: int | None) -> Iterator[Gap]:
    """A question, a wish, a condition or an alternative."""
    if "?" in p.lower[-1]:
        yield Gap("?", _NOT_ASSERTED)
    node = head
    while node >= 0:
        above, relation = p.heads[node], p.relations[node]
        marks = [mark for mark in _marks(p, node) if mark not in _ASSERTING]
        if marks and marks != ["to"]:
            yield Gap(" ".join(marks), _NOT_ASSERTED)
        joints = [c for n in (node, *p.dependents(node, "conj")) for c in p.dependents(n, "cc")]
        if any(p.lower[joint] in ("or", "nor") for joint in joints):
            yield Gap("or", _NOT_ASSERTED)
        if (
            relation in ("ccomp", "xcomp", "csubj")
            and above >= 0
            and p.lemma(above) not in _VOUCHING
        ) or (relation == "ccomp" and p.lower[above] in ("thought", "believed")):
            yield Gap(p.words[above].text, _NOT_ASSERTED)
        if relation == "conj" and not p.dependents(node, "nsubj"):
            modals = [c for c in p.dependents(above, "aux") if p.words[c].xpos == "MD"]
            yield from (Gap(p.words[modal].text, _NOT_ASSERTED) for modal in modals)
        for child in p.dependents(node, "advcl"):
            marks = _marks(p, child)
            near = node == head and child in asides(p, head) and not set(marks) & set(_ASSERTING)
            if (
                child != head
                and p.lower[max(child - 2, 0) : child + 1] != ["not", "to", "mention"]
                and ground not in p.below(child)
                and (near or "if" in marks or "unless" in marks)
            ):
                yield Gap(p.quoted(child), "it may limit the comparison")
        node = above


def unclear_denial(p: Phrasing, structure: Structure) -> Gap | None:
    """A denial that the parse and the order of the words disagree on could reverse the form."""
    node = p.node_at(structure.predicate)
    first = order.denial(p, node)
    if structure.negated:
        if first is not None:
            return None
        first = max((n for n in range(node) if p.lower[n] in PLAIN_NEGATORS), default=node)
    elif (
        first is None
        or p.lower[first] not in PLAIN_NEGATORS
        or first not in order.stretch(p, node)
        or p.form(first - 1) == "if"
        or p.form(first + 1) in ("to", "only", "just")
        or any(p.relations[n] == "nsubj" for n in range(first, node))
    ):
        return None
    return Gap(p.said(max(first - 1, 0), node), "it is not clear whether the comparison is denied")


def other_senses(reader: NounReader, structure: Structure, form: Form) -> Iterator[Gap]:
    """A harder bed is firm, but a harder game is difficult, and a softer fan quiet."""
    p, figure = reader.p, structure.role("figure")
    said = p.node_at(figure.head) if figure and figure.head else None
    solid = said is not None and reader.kind(said) in (
        "noun.artifact",
        "noun.food",
        "noun.substance",
    )
    named = {each.scale for each in form.formula.walk() if isinstance(each, Measure)}
    if "coolness" in named or ("hardness" in named and not solid):
        word = order.adjective_at(p, p.node_at(structure.predicate))
        yield Gap(p.words[word].text, "it may name another scale")


def hedges(p: Phrasing, predicate: int) -> Iterator[Gap]:
    """The "if not" of "as good if not better" says only that it may be better."""
    for node in range(max(predicate - 4, 0), predicate - 1):
        if p.lower[node : node + 2] == ["if", "not"]:
            yield Gap(p.said(node, node + 1), _NOT_ASSERTED)


def nearer_subjects(p: Phrasing, figure: int, head: int) -> Iterator[Gap]:
    """A predicate with no subject of its own may belong to any subject before it."""
    if p.dependents(head, "nsubj") and figure in p.below(head):
        return
    inside = p.below(figure)
    for node in range(figure + 1, head):
        if p.relations[node] == "nsubj" and node not in inside:
            yield Gap(p.quoted(node), "the comparison may be said of this")


def may_be_owner(reader: NounReader, figure: int, ground: int) -> bool:
    """ "The screen is sharper than the Z5" probably means the Z5's screen."""
    p = reader.p
    own = [p.lower[child] for child in p.dependents(figure, "det", "poss")]
    part = (
        p.tags[figure] == "NOUN"
        and not reader.is_proper(figure)
        and reader.kind(figure) != "noun.person"
    )
    if not part or own in (["this"], ["these"], ["my"]) or p.tags[ground] not in NOMINAL:
        return False
    if p.lemma(ground) in (p.lemma(figure), "one") or any(
        mark > ground for mark in p.dependents(ground, "case")
    ):
        return False
    alike = [p.lower[child] for child in p.dependents(ground, "det", "poss")] == own
    common = p.tags[ground] == "NOUN" and not reader.is_proper(ground)
    return not (alike and common) or bool(p.dependents(ground, "amod", "compound"))


def is_unlike(reader: NounReader, figure: int, ground: int) -> bool:
    """In "I get more miles than my old car", the car is not the speaker's rival."""
    p = reader.p
    speaker = p.lower[figure] in ("i", "we", "you")
    thing = p.tags[ground] == "NOUN" or p.lower[ground] in ("this", "that", "it")
    return speaker and thing and not reader.is_person(ground)
