"""The logical form of one structure in a sentence, however untidy the sentence is.

If the structure's clause can be read in full, and that reading agrees with its roles, that is the
form. Otherwise the form is built from those roles that the order of the words bears out.
Either way, what it leaves out is a gap.
"""

from functools import lru_cache

from cmpwb.reasoning import forms as f
from cmpwb.reasoning.clause_checks import is_borne_out
from cmpwb.reasoning.clauses import ClauseReader
from cmpwb.reasoning.context import (
    asides,
    clause_head,
    context_gaps,
    hedges,
    may_be_owner,
    nearer_subjects,
    other_senses,
    unclear_denial,
)
from cmpwb.reasoning.degrees import KINDS, Grade
from cmpwb.reasoning.frames import frame_of
from cmpwb.reasoning.idioms import idiom
from cmpwb.reasoning.phrasing import Phrasing
from cmpwb.reasoning.role_checks import RoleChecker
from cmpwb.reasoning.role_forms import RoleReader
from cmpwb.reasoning.scales import plain_adjectives
from cmpwb_store.records import Parse, Structure
from cmpwb_store.structure_labels import MEASUREMENTS, PLAIN


@lru_cache(maxsize=4)
def _phrasing(text: str, parse: Parse) -> tuple[Phrasing, set[str]]:
    return Phrasing(text, parse), plain_adjectives([text])


def structure_form(text: str, parse: Parse, structure: Structure, *, edited: bool) -> f.Form:
    """A reading may add a ground or an amount that a model missed, but not one that a user has
    `edited` away. A user's roles are never doubted."""
    p, adjectives = _phrasing(text, parse)
    node = p.owner(p.node_at(structure.predicate))
    head = clause_head(p, node)
    checker = RoleChecker(p, structure)
    doubted = not edited and structure.type not in (*PLAIN, *MEASUREMENTS)
    if doubted and (gap := idiom(p, structure) or unclear_denial(p, structure)):
        return f.Form(f.Unsaid(), (gap,))
    try:
        reader = ClauseReader(p, adjectives, exact=False, asserted=True)
        form = _from_clause(reader, structure, node, head, edited)
        if doubted and not is_borne_out(reader, structure, form, node, head):
            raise reader.unread(head)
    except f.Unread:
        structure = checker.checked() if doubted else structure
        reader = ClauseReader(p, adjectives, exact=False, asserted=True)
        form = RoleReader(reader, structure, head).form()
    ground = structure.role("ground")
    said = p.node_at(ground.head) if ground and ground.head else None
    gaps = [*checker.gaps, *form.gaps, *hedges(p, checker.predicate), *context_gaps(p, head, said)]
    if doubted:
        gaps += other_senses(reader, structure, form)
    if (figure := structure.role("figure")) and figure.head:
        gaps += nearer_subjects(p, p.owner(p.node_at(figure.head)), head)
    if p.relations[head] == "conj" and not p.dependents(head, "nsubj"):
        for subject in p.dependents(p.heads[head], "nsubj"):
            gaps += nearer_subjects(p, subject, head)
    return f.Form(form.formula, tuple({gap.words: gap for gap in gaps}.values()))


def _from_clause(
    reader: ClauseReader, structure: Structure, node: int, head: int, edited: bool
) -> f.Form:
    p, grade = reader.p, reader.p.grade_at(node)
    frame = frame_of(reader, head, asides(p, head))
    if p.relations[head] == "conj" and frame.subject is None:
        shared = frame_of(reader, p.heads[head], asides(p, p.heads[head]))
        frame = frame_of(reader, head, asides(p, head), shared)
        frame.subject = shared.subject
        if shared.denied:
            raise reader.unread(head)
    subject = frame.subject
    relatives = ("which", "who", *["that"] * (p.relations[head] in ("acl", "advcl")))
    if subject is not None and p.lower[subject] in relatives:
        raise reader.unread(subject)
    if subject is None and p.relations[head] not in ("root", "parataxis"):
        raise reader.unread(head)
    formula = reader.statement(frame)
    nobody = subject is not None and reader.determiner(subject) == "no"
    denials = frame.denied + nobody + bool(grade and grade.denied)
    if grade is None:
        read = structure.type in MEASUREMENTS and node in p.measures
    else:
        read = any(each is grade for each in reader.read_grades)
        read = read and _agrees(p, structure, grade, edited)
    figure = structure.role("figure")
    said = p.owner(p.node_at(figure.head)) if figure and figure.head else None
    figures: list[int | None] = [None] if subject is None else [*p.below(subject)]
    figures += [n for n in (node, p.heads[node]) if n != head and p.tag(n) == "NOUN"]
    if not read or denials % 2 != structure.negated or said not in figures:
        raise reader.unread(head)
    ground = grade and grade.ground
    if ground and subject is not None and node == head and may_be_owner(reader, subject, ground):
        raise reader.unread(ground)
    return f.Form(formula)


def _agrees(p: Phrasing, structure: Structure, grade: Grade, edited: bool) -> bool:
    ground = structure.role("ground")
    has_ground = grade.ground is not None or grade.level is not None
    if ground and ground.head:
        node = p.node_at(ground.head)
        inside = p.below(grade.ground) if grade.ground is not None else ()
        if node not in inside and not (grade.level and p.grade_at(p.owner(node)) is grade):
            return False
    elif edited and has_ground:
        return False
    amount = any(map(structure.role, ("plus", "times", "measurement")))
    has_amount = grade.quantity is not None and grade.quantity.kind != "none"
    if (amount and not has_amount and structure.type not in PLAIN) or (
        edited and has_amount > amount
    ):
        return False
    return KINDS[structure.type] == grade.kind and structure.type != "at_most"
