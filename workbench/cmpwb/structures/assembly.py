"""From chosen head words to a full structure: phrases, conjuncts, bounds and negation."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cmpwb.language import cues
from cmpwb.reasoning.notation import written_form
from cmpwb.reasoning.structure_forms import structure_form
from cmpwb.structures.constructions import NOMINAL, Construction, Wording
from cmpwb.structures.negation import is_negated
from cmpwb_store.encoding import dumps
from cmpwb_store.records import Bound, Role, Span, Structure
from cmpwb_store.structure_labels import AMOUNTS, ROLES

# Dependents that belong to the clause around a word, not to the word's own phrase.
OUTSIDE = ("parataxis", "discourse", "vocative", "list", "reparandum")
CLAUSAL = ("nsubj", "csubj", "cop", "aux", "expl", "advcl", "obl", "mark")
_QUANTITIES = (*cues.INTENSIFIERS, "$", "€", "£", "few", "several", "little")
_VAGUE = ("bit", "little", "lot", "tad", "few", "tiny", "whole")
# With a smaller chance, most forms of real sentences were wrong.
_TRUSTED = 0.35


class Choice(NamedTuple):
    role: str
    head: int | None
    argument: str | None


class Detail(NamedTuple):
    """What a tagger says beyond the roles. `extents` has each head's first and last word.

    An argument that has none takes its phrase from the parse. `chance` is the model's own estimate
    that every word has the right part.
    """

    extents: Mapping[int, tuple[int, int]] = {}
    scale: str | None = None
    direction: int | None = None
    counterpart: Span | None = None
    about: tuple[Span, ...] = ()
    chance: float = 1.0


def assemble(
    text: str,
    wording: Wording,
    predicate: int,
    kind: str,
    choices: Sequence[Choice],
    detail: Detail | None = None,
    *,
    negated: bool | None = None,
) -> Structure:
    """No two phrases overlap, and none covers the predicate. A user's edit gives `negated`."""
    construction = Construction(wording, predicate)
    heads = [choice.head for choice in choices if choice.head is not None]
    owners = _owners(wording, predicate, choices)
    extents, *measured, chance = detail or Detail()
    roles = []
    for role, head, argument in sorted(choices, key=lambda c: (ROLES.index(c.role), c.head or 0)):
        if head is None:
            roles.append(Role(role, None))
            continue
        first, last = extents.get(head) or _extent(wording, owners, head)
        bound = None
        if argument in AMOUNTS:
            bound, first = _bound(wording, first, head, {predicate, *heads})
        conjuncts = [
            wording.words[wording.name_end(node)].span
            for node in wording.dependents(wording.name_top(head), "conj")
            if head < node <= wording.name_end(node) <= last
        ]
        phrase = Span(wording.words[first].start, wording.words[last].end)
        if last > head and _is_suffix(wording, last):
            phrase = Span(phrase.start, phrase.start + len(phrase.of(text).rstrip(".,;:!?")))
        roles.append(Role(role, wording.words[head].span, argument, phrase, (*conjuncts,), bound))
    edited = negated is not None
    if negated is None:
        figure = next((choice.head for choice in choices if choice.role == "figure"), None)
        negated = is_negated(construction, figure)
    said = dict[str, Any](zip(Detail._fields[1:-1], measured, strict=True))
    structure = Structure(wording.words[predicate].span, kind, tuple(roles), negated, **said)
    form = structure_form(text, wording.words, structure, edited=edited, sure=chance >= _TRUSTED)
    return structure._replace(logical_form=written_form(form), form=dumps(form.json()))


def _owners(wording: Wording, predicate: int, choices: Sequence[Choice]) -> list[int | None]:
    """For each word, the nearest argument or predicate above it that it is part of."""
    roles = {choice.head: choice.role for choice in choices if choice.head is not None}
    tops = {wording.name_top(head): head for head in roles}
    tops |= {head: head for head in (*roles, predicate)}
    owners: list[int | None] = [None] * len(wording.words)
    for node in wording.subtree(wording.root):
        head = wording.words[node].head
        if node in tops:
            owners[node] = tops[node]
        elif head >= 0 and (owner := owners[head]) in roles:
            direct = tops.get(head) == owner
            if not direct or _belongs(wording, node, roles[owner]):
                owners[node] = owner
    # Parsers often scatter the words of "a tiny bit" or "$ 40", so amounts go by word order too.
    for _, amount, argument in choices:
        if amount is not None and argument in AMOUNTS:
            node = amount - 1
            while node >= 0 and node not in tops and _is_quantity(wording, node):
                owners[node] = amount
                node -= 1
    for node in range(1, len(owners)):
        if node not in tops and _is_suffix(wording, node):
            owners[node] = owners[node - 1]
    return owners


def _is_suffix(wording: Wording, node: int) -> bool:
    """The end of "C++" or "C#", which a tokenizer may cut off as punctuation."""
    joined = wording.words[node].start == wording.words[node - 1].end
    return joined and wording.lower[node][0] in "+#"


def _is_quantity(wording: Wording, node: int) -> bool:
    if wording.lower[node] in ("a", "an"):
        return wording.lower[node + 1] in _VAGUE
    if wording.lower[node] == "-":
        return wording.is_number(node - 1)
    named = wording.tag(node - 1) == "PROPN"
    return wording.lower[node] in _QUANTITIES or (wording.is_number(node) and not named)


def _belongs(wording: Wording, node: int, role: str) -> bool:
    """Whether a dependent of an argument's head is part of that argument."""
    relation, head = wording.relations[node], wording.words[node].head
    nominal = wording.tags[head] in NOMINAL
    if relation == "conj":
        alike = (wording.tags[node] in NOMINAL) == nominal
        own_clause = wording.dependents(node, "nsubj", "cop") or wording.is_graded(node)
        own_operator = any(wording.lower[c] in cues.OPERATORS for c in wording.children[node])
        return alike and not own_clause and not own_operator
    if role == "scale" and not nominal:
        return relation in ("compound", "punct") or wording.form(node + 1) == "-"
    if role in ("plus", "times", "measurement") and wording.words[node].relation == "nmod:poss":
        return False
    if wording.lower[node] in cues.NEGATORS and (nominal or role in ("plus", "times")):
        return relation == "det"
    return relation not in OUTSIDE and not (nominal and relation in CLAUSAL)


def _extent(wording: Wording, owners: list[int | None], head: int) -> tuple[int, int]:
    """The unbroken run of a head's own words, less the function words at its ends."""
    first = last = head
    while first > 0 and owners[first - 1] == head:
        first -= 1
    while last + 1 < len(owners) and owners[last + 1] == head:
        last += 1
    while first < head and (
        wording.relations[first] in ("case", "mark", "cc", "punct", "fixed")
        or wording.lower[first] in ("than", "then")
    ):
        if any(wording.lower[first : first + 2] == [*phrase] for phrase in cues.BOUND_PHRASES):
            break
        first += 1
    while last > head and (
        wording.relations[last] in ("cc", "punct") or wording.lower[last] in ("than", "as")
    ):
        closing = wording.lower[last] == ")" and "(" in wording.lower[first:last]
        if closing or _is_suffix(wording, last):
            break
        last -= 1
    return first, last


def _bound(wording: Wording, first: int, head: int, taken: set[int]) -> tuple[Bound | None, int]:
    """The bound before an amount, and where the amount itself starts."""
    for start in range(head, max(first - 1, 0), -1):
        for phrase, argument in cues.BOUND_PHRASES.items():
            nodes = range(start - len(phrase), start)
            if tuple(map(wording.form, nodes)) == phrase and taken.isdisjoint(nodes):
                word = nodes[-1] if phrase[0] == "at" else nodes[phrase[0] == "no"]
                return Bound(wording.words[word].span, argument), start
    return None, first


# A sentence's structures: for each predicate's word, its type and arguments.
Analysis = dict[int | None, tuple[str, list[Choice]]]


def as_analysis(wording: Wording, structures: Iterable[Structure]) -> Analysis:
    return {
        wording.head_of(structure.predicate): (
            structure.type,
            [
                Choice(role.role, wording.head_of(role.head) if role.head else None, role.argument)
                for role in structure.roles
            ],
        )
        for structure in structures
    }
