"""What follows "is": a measure, a noun or an adjective."""

from dataclasses import replace

from cmpwb.reasoning import degrees, scales
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.arguments import (
    Roles,
    changed_role,
    in_order,
    is_one_thing,
    over,
    role_of,
    without_reason,
)
from cmpwb.reasoning.degrees import Grade
from cmpwb.reasoning.forms import Unread
from cmpwb.reasoning.frames import Frame
from cmpwb.reasoning.grounds import against, compare
from cmpwb.reasoning.nouns import NounReader, Scope
from cmpwb.reasoning.quantities import unit_dimension


def measure_predicate(reader: NounReader, frame: Frame, x: f.Term) -> f.Formula:
    """ "Ann is 5 feet", and "Ann's height is 5 feet"."""
    quantity = reader.p.measures[frame.head]
    if frame.others:
        raise reader.unread(frame.others[0])
    dimension = unit_dimension(quantity.unit)
    if isinstance(x, f.Part) and scales.magnitude("great", x.noun):
        scale, x = scales.noun_scale(x.noun), x.owner
    else:
        known = {
            pole.scale for word in reader.context for pole in scales.poles(word, reader.context)
        }
        fitting = [scale for scale in known if scales.dimension(scale) == dimension]
        fitting = fitting if reader.exact else []
        if len(fitting) > 1 or dimension not in scales.DIMENSION_SCALES:
            raise reader.unread(frame.head, "it does not say what is measured")
        scale = fitting[0] if fitting else scales.DIMENSION_SCALES[dimension]
    amount = degrees.amount_on(scale, quantity, reader.p.quoted(frame.head, frame.clausal))
    return degrees.bounded(f.Measure(scale, x, (), frame.time), quantity.bound, amount)


def noun_predicate(reader: NounReader, frame: Frame, x: f.Term) -> f.Formula:
    p, head = reader.p, frame.head
    if reader.preposition(head):
        formula = reader.related(head, x, frame.clausal)
        if not isinstance(formula, f.Holds) or reader.determiner(head) != "the":
            raise reader.unread(head)
        return replace(formula, time=frame.time) if reader.exact and frame.time else formula
    grades = [p.grades[child] for child in p.dependents(head) if child in p.grades]
    ranked = any(grade.kind == "most" for grade in grades)
    determiner = reader.determiner(head)
    if head in p.counts or determiner not in ("", "a", "the", "no"):
        raise reader.unread(head)
    if determiner == "the" and not ranked:
        other = reader.term(head, frame.clausal)
        if frame.time or all(isinstance(t, f.Name) and t.proper for t in (x, other)):
            raise reader.unread(head, "two names are taken to be two things")
        return f.Same(x, other)
    if ranked and (reader.is_plural(head) or determiner != "the"):
        raise reader.unread(head)
    formula = reader.description(head, x, frame.clausal, frame.time)
    for grade in grades:
        # Whoever is a fatter politician than Bill, Bill is a politician.
        ground = grade.ground
        if ground is None or p.tags[head] != "NOUN" or not is_one_thing(reader, ground):
            continue
        if reader.determiner(ground) == "the":
            also = f.Holds(reader.noun(head), (reader.term(ground),), frame.time)
            formula = f.Given(also, formula)
    return f.Not(formula) if determiner == "no" else formula


def adjective_predicate(reader: NounReader, frame: Frame, x: f.Term) -> f.Formula:
    p, head = reader.p, frame.head
    grade = p.grades.get(head)
    if grade is None:
        rest = [c for c in frame.others if p.form(c + 1) != "-" and p.form(c - 1) != "-"]
        if rest or p.tags[head] not in ("ADJ", "VERB"):
            raise reader.unread(rest[0] if rest else head)
        return f.Holds(p.quoted(head, frame.clausal).lower(), (x,), frame.time)
    if not grade.word:
        raise Unread(grade.words)
    others = without_reason(reader, grade, frame.others)
    if grade.kind == "most":
        domains = [child for child in others if p.lower[child] != "the"]
        inside: Scope = lambda y: f.all_of(*(_domain(reader, d, y) for d in domains))  # noqa: E731
        return f.given(inside(x), reader.superlative(head, x, inside, "", frame.time))
    roles = dict(_respect(reader, grade, child) for child in others)
    if len(roles) < len(others) or (others and others[0] < head and not reader.exact):
        # What comes first is often a comment: "in the end", "in my opinion".
        raise reader.unread(others[0])

    def said(terms: Roles) -> f.Formula:
        pole, side = reader.side(grade, x, _kind_of(reader, frame), in_order(terms), frame.time)
        if grade.ground is not None and (changed := changed_role(reader, grade.ground, terms)):
            return over(
                reader,
                changed,
                lambda new: compare(
                    reader,
                    grade,
                    pole,
                    side(x),
                    reader.side(grade, x, "", in_order(terms | new), frame.time)[1](x),
                ),
            )
        return against(reader, grade, pole, side, x)

    return over(reader, roles, said, generic=True)


def _respect(reader: NounReader, grade: Grade, node: int) -> tuple[str, int | None]:
    """ "Good at chess", "easy to use". Near to the beach and far from it are on one scale."""
    if reader.preposition(node) == "to" and scales.poles(grade.word)[0].scale == "distance":
        return "from", node
    if reader.p.is_bare_infinitive(node):
        return f"to {reader.p.lower[node]}", None
    return role_of(reader, node)


def _kind_of(reader: NounReader, frame: Frame) -> str:
    """The subject's noun, if it helps to choose a scale: a short boy lacks height."""
    subject = frame.subject
    return "person" if subject is not None and reader.is_person(subject) else ""


def _domain(reader: NounReader, node: int, x: f.Term) -> f.Formula:
    if reader.preposition(node) not in ("in", "of", "among", "on", "at"):
        raise reader.unread(node)
    return reader.related(node, x)
