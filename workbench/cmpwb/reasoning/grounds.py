"""What an adjective is compared with: what follows "than" or "as"."""

from dataclasses import replace

from cmpwb.reasoning import degrees, scales
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.degrees import Grade
from cmpwb.reasoning.forms import Unread
from cmpwb.reasoning.frames import frame_of
from cmpwb.reasoning.nouns import NounReader, Scope, Side
from cmpwb.reasoning.scales import Pole


def against(
    reader: NounReader, grade: Grade, pole: Pole, side: Side, figure: f.Term, among: str = ""
) -> f.Formula:
    """An adjective's degree phrase, said of the figure."""
    p, ground, own = reader.p, grade.ground, side(figure)
    if grade.kind not in ("more", "as"):
        reader.read_grades.append(grade)
        return degrees.against_standard(grade, pole, own, among)
    if ground is None:
        return compare(reader, grade, pole, own, None if grade.level else side(f.Unsaid()))
    if p.dependents(ground, "nsubj"):
        frame = frame_of(reader, ground)
        second = p.grades.get(ground)
        simple = not (frame.others or frame.denied or frame.conjuncts or frame.existential)
        if not simple or not (second.kind == "plain" if second else p.lemma(ground) == "be"):
            raise reader.unread(ground)
        scale = reader.pole(second).scale if second else pole.scale
        if second and (reader.pole(second).sign < 0 or pole.sign < 0 or second.intensity):
            raise reader.unread(ground, "these two scales cannot be compared")
        if len({scales.dimension(scale), scales.dimension(pole.scale)}) > 1:
            raise reader.unread(ground, "these two scales cannot be compared")

        def theirs(y: f.Term) -> f.Degree:
            measure = side(y)
            assert isinstance(measure, f.Measure)
            return replace(measure, scale=scale, time=frame.time)

        assert frame.subject is not None
        if is_anaphor(reader, frame.subject) and theirs(figure) != own:
            return compare(reader, grade, pole, own, theirs(figure))
        return each_ground(
            reader,
            grade,
            frame.subject,
            figure,
            lambda y: compare(reader, grade, pole, own, theirs(y)),
        )
    if reader.preposition(ground):
        raise reader.unread(ground, "the other side has no such phrase")
    if p.dependents(ground, "case"):
        return compare(reader, grade, pole, own, side(elided_noun(reader, ground, figure)))
    return each_ground(
        reader, grade, ground, figure, lambda y: compare(reader, grade, pole, own, side(y))
    )


def is_anaphor(reader: NounReader, node: int) -> bool:
    """The "it" of "longer than it is wide" is the figure."""
    return reader.p.lower[node] in ("it", "he", "she", "they") and not reader.p.dependents(node)


def elided_noun(reader: NounReader, ground: int, figure: f.Term | None) -> f.Term:
    """ "Than the Z5's" leaves out the figure's noun."""
    p = reader.p
    if not isinstance(figure, f.Part) or p.dependents(ground, "conj"):
        raise reader.unread(ground, "its noun is left out")
    if reader.determiner(ground) != "the":
        raise reader.unread(ground)
    return f.Part(figure.noun, reader.term(ground, p.dependents(ground, "case")))


def each_ground(
    reader: NounReader, grade: Grade, ground: int, figure: f.Term | None, scope: Scope
) -> f.Formula:
    """The comparison with each thing that the ground names."""
    denied = reader.denied or grade.denied
    members, joint = reader.coordinated(ground)
    if len(members) > 1 and joint == "and" and reader.denied:
        raise reader.unread(ground, "it is not clear how far the denial reaches")
    kind = reader.p.tags[ground] == "NOUN" and reader.determiner(ground) == "a"
    if kind and len(members) == 1 and not reader.exact:
        # In a review, "bigger than a car" is about cars, and not about one of them.
        return scope(f.Name(f"a {reader.name(ground).words}"))
    free_choice = not denied or grade.denied
    return reader.phrase(ground, scope, free_choice=free_choice, other_than=figure, generic=True)


def compare(
    reader: NounReader, grade: Grade, pole: Pole, figure: f.Degree, ground: f.Degree | None
) -> f.Formula:
    """Without a `ground`, against the grade's amount."""
    reader.read_grades.append(grade)
    if grade.level and not grade.level.bound:
        counting = isinstance(figure, f.Count)
        ground = degrees.amount_on("" if counting else pole.scale, grade.level, grade.words)
    unsaid = ground is not None and any(isinstance(n, f.Unsaid) for n in ground.walk())
    if ground is None or (unsaid and reader.exact):
        raise Unread(grade.words, "it does not say than what")
    # Whoever is as tall as 6 feet is 6 feet tall, but to ask or deny it is to mean "at least".
    loose = grade.kind == "as" and not grade.quantity and (reader.denied or not reader.asserted)
    formula = degrees.compared(grade, pole, figure, ground, exact=reader.exact and not loose)
    return f.Not(formula) if grade.denied else formula
