"""A user's corrections to a structure: its roles, its type, and whether it is negated."""

from cmpwb.structures.assembly import Choice, Detail, as_analysis, assemble
from cmpwb.structures.constructions import Wording
from cmpwb.structures.model import StructureModel
from cmpwb.structures.rules import usual_argument
from cmpwb.structures.scheme import ALLOWED_ROLES, MOST_USES
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Parse, Span, Structure


def with_role(
    text: str, parse: Parse, structure: Structure, role: str, head: Span | None
) -> Structure:
    """Give a role to a word, in place of the word's old role and the role's old word.

    A `head` of None makes the figure implicit. A structure with two scales keeps the first.
    """
    allowed = ALLOWED_ROLES[structure.type]
    if role not in allowed:
        raise CmpwbError(
            f"The type {structure.type} takes no {role}. Choose from {', '.join(allowed)}."
        )
    wording = Wording(parse)
    node = wording.head_of(head) if head else None
    if node is None and (head or role != "figure"):
        raise CmpwbError(f"The {role} needs a word of the sentence. Choose one.")
    predicate, choices = _choices(wording, structure)
    if node == predicate:
        raise CmpwbError("A predicate cannot be its own argument. Choose another word.")
    same = [choice for choice in choices if choice[:2] == (role, node)]
    others = [choice for choice in choices if choice.head != node]
    displaced = [choice for choice in others if choice.role == role][MOST_USES[role] - 1 :]
    kept = [choice for choice in others if choice not in displaced]
    added = same or [Choice(role, node, usual_argument(wording, role, node))]
    return _rebuilt(text, wording, structure, predicate, kept + added)


def without_role(text: str, parse: Parse, structure: Structure, role: str) -> Structure:
    """Take a role away. The figure becomes implicit, since there is always one."""
    wording = Wording(parse)
    predicate, choices = _choices(wording, structure)
    kept = [choice for choice in choices if choice.role != role]
    return _rebuilt(text, wording, structure, predicate, kept)


def with_type(text: str, parse: Parse, structure: Structure, kind: str, negated: bool) -> Structure:
    """The roles that the new type does not take are dropped."""
    wording = Wording(parse)
    predicate, choices = _choices(wording, structure)
    kept = [choice for choice in choices if choice.role in ALLOWED_ROLES[kind]]
    return _rebuilt(text, wording, structure._replace(type=kind, negated=negated), predicate, kept)


def new_structure(
    text: str, parse: Parse, word: Span, kind: str, model: StructureModel | None
) -> Structure:
    """Its roles are the model's guess. With no model it has only an implicit figure."""
    wording = Wording(parse)
    predicate, _ = _choices(wording, Structure(word, kind))
    if model is None:
        return assemble(
            text, wording, predicate, kind, [Choice("figure", None, None)], negated=False
        )
    return model.structure(text, wording, predicate, kind)


def _choices(wording: Wording, structure: Structure) -> tuple[int, list[Choice]]:
    [(predicate, (_, choices))] = as_analysis(wording, [structure]).items()
    if predicate is None:
        raise CmpwbError("The structure's predicate is no word of the sentence. Mend its offsets.")
    return predicate, choices


def _rebuilt(
    text: str, wording: Wording, structure: Structure, predicate: int, choices: list[Choice]
) -> Structure:
    if all(choice.role != "figure" for choice in choices):
        choices = [Choice("figure", None, None), *choices]
    detail = _detail(wording, structure, choices)
    rebuilt = assemble(
        text, wording, predicate, structure.type, choices, detail, negated=structure.negated
    )
    return rebuilt._replace(predicate=structure.predicate)


def _detail(wording: Wording, structure: Structure, choices: list[Choice]) -> Detail:
    """The phrases that the structure had, but for those that hold the head of another argument."""
    heads = {choice.head for choice in choices}

    def within(span: Span) -> set[int | None]:
        return heads.intersection(wording.covering(span))

    extents = {
        head: (nodes[0], nodes[-1])
        for role in structure.roles
        if role.head and role.phrase and (head := wording.head_of(role.head)) is not None
        if within(role.phrase) == {head} and (nodes := wording.covering(role.phrase))
    }
    counterpart = structure.counterpart
    return Detail(
        extents,
        structure.scale,
        structure.direction,
        None if counterpart and within(counterpart) else counterpart,
        tuple(span for span in structure.about if not within(span)),
    )
