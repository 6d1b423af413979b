"""What a verb says of its subject, with any comparison in its adverbs or its objects."""

from collections.abc import Callable

from cmpwb.language.cues import LINKING
from cmpwb.reasoning import degrees, scales
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.actions import Action, acting, measure_of
from cmpwb.reasoning.arguments import (
    Roles,
    is_one_thing,
    over,
)
from cmpwb.reasoning.degrees import Grade
from cmpwb.reasoning.ellipsis import other_side
from cmpwb.reasoning.forms import Unread
from cmpwb.reasoning.grounds import against, compare
from cmpwb.reasoning.nouns import NounReader
from cmpwb.reasoning.phrasing import NOMINAL
from cmpwb.reasoning.quantities import Quantity, unit_dimension
from cmpwb.reasoning.scales import Pole

# Kinds of thing that may own or do something.
_ACTORS = ("person", "animal", "group", "artifact", "location", "object", "plant")
_ALSO_ALONE = ("leave", "call")
_RESULTING = "make keep leave find consider call want need have be".split()


def verb_predicate(reader: NounReader, action: Action, x: f.Term) -> f.Formula:
    p, frame, phrases = reader.p, action.frame, dict(action.phrases)
    first = "subject"
    if frame.head in p.passive:
        first = "object"
        phrases = {"subject" if role == "by" else role: node for role, node in phrases.items()}
        if "object" in phrases:
            raise reader.unread(frame.head)
    compared = [
        (role, node, grade)
        for role, node in phrases.items()
        if node is not None and (grade := _comparison_in(reader, node))
        if not _only_describes(reader, action, node, grade)
    ]
    if len(compared) + bool(action.manners) + (action.measure is not None) > 1:
        raise reader.unread(frame.head, "it holds two comparisons")
    for role, _, _ in compared:
        del phrases[role]

    def whole(terms: Roles) -> f.Formula:
        roles = {first: x} | terms
        if compared:
            return _compared_phrase(reader, action, roles, *compared[0])
        if action.manners:
            return f.all_of(*(_manner(reader, action, roles, node) for node in action.manners))
        if action.measure:
            return _amount(reader, action, roles, action.measure)
        return f.Happens(action.event(roles))

    kinds = {p.grades[node].kind for node in action.manners}
    generic = bool(compared or kinds & {"more", "as", "most"})
    if generic:
        for node in phrases.values():
            if node is not None and (
                node in p.counts or reader.determiner(node) not in ("", "the")
            ):
                raise reader.unread(node, "the two sides may or may not share it")
    return over(reader, phrases, whole, generic=generic, denied=frame.denied)


def _comparison_in(reader: NounReader, node: int) -> Grade | None:
    """The comparison that a phrase makes between the clause's subject and others."""
    p = reader.p
    if (grade := p.grade_at(node)) and grade.kind in ("more", "as", "most"):
        return grade
    for child in p.dependents(node, "amod") if reader.determiner(node) in ("", "a") else ():
        if (grade := p.grades.get(child)) and grade.kind in ("more", "as"):
            # "A car faster than the Z5" only describes the car.
            return None if grade.level or child > node else grade
    return None


def _only_describes(reader: NounReader, action: Action, node: int, grade: Grade) -> bool:
    """In a proof, any of her cars may be the one in "she has a faster car than the Z5"."""
    elided = grade.ground is not None and reader.p.dependents(grade.ground, "case")
    one = reader.determiner(node) == "a"
    return reader.exact and one and not elided and _is_direct(reader, action, node, grade)


def _amount(reader: NounReader, action: Action, roles: Roles, quantity: Quantity) -> f.Formula:
    """ "Weighs 5 kg", "runs at 10 mph"."""
    if action.verb in scales.MEASURE_VERBS:
        scale = scales.MEASURE_VERBS[action.verb]
        measure = measure_of(reader, action, roles, scale)
    else:
        dimension = unit_dimension(quantity.unit)
        scale = {"length": "distance", "speed": "speed", "time": "duration"}.get(
            dimension, "amount"
        )
        measure = f.Measure(scale, action.event(roles))
    amount = degrees.amount_on(scale, quantity, quantity.amounts[0].words)
    return acting(reader, action, [roles], degrees.bounded(measure, quantity.bound, amount))


def _manner(reader: NounReader, action: Action, roles: Roles, node: int) -> f.Formula:
    p, grade = reader.p, reader.p.grades[node]
    linking = action.verb in LINKING and action.verb != "be" and "object" not in roles
    adjective = p.tags[node] == "ADJ" and grade.word and not scales.is_listed(grade.word)
    # "Left the room cleaner", but not "left early" or "found it quickly".
    plainly = grade.word.endswith("ly") or ("object" not in roles and action.verb in _ALSO_ALONE)
    if not linking and (adjective or (action.verb in (*LINKING, *_RESULTING) and not plainly)):
        raise reader.unread(node, "it may describe the object, and not the action")
    if grade.word:
        pole = (not linking and scales.manner_pole(grade.word)) or reader.pole(grade)
    else:
        pole = Pole(scales.MEASURE_VERBS.get(action.verb, "amount"), 1)
    own = measure_of(reader, action, roles, pole.scale)
    if grade.kind == "most":
        return _ranked(
            reader, action, roles, grade, pole, lambda r: measure_of(reader, action, r, pole.scale)
        )
    if grade.kind not in ("more", "as"):
        reader.read_grades.append(grade)
        plain = degrees.against_standard(grade, pole, own, action.verb)
        return f.all_of(f.Happens(action.event(roles)), plain) if reader.exact else plain

    def versus(other: Action, theirs: Roles) -> f.Formula:
        formula = compare(reader, grade, pole, own, measure_of(reader, other, theirs, pole.scale))
        if grade.word:
            return acting(reader, action, [roles], acting(reader, other, [theirs], formula))
        # Whoever eats more than Bo eats, though Bo may not.
        ahead = action.event(roles) if grade.sign > 0 else other.event(theirs)
        strict = grade.kind == "more" and not grade.denied and not grade.quantity
        acts = strict and reader.exact and action.verb not in scales.MEASURE_VERBS
        return f.all_of(f.Happens(ahead), formula) if acts else formula

    if grade.level:
        return acting(reader, action, [roles], compare(reader, grade, pole, own, None))
    return other_side(reader, action, roles, grade, versus)


def _ranked(
    reader: NounReader,
    action: Action,
    roles: Roles,
    grade: Grade,
    pole: Pole,
    side: Callable[[Roles], f.Degree],
) -> f.Formula:
    """ "Ann runs fastest" and "Ann has the most books" compare the subject with all others."""
    x, y = roles.get("subject"), reader.variable()
    if x is None or len(roles) > 1:
        raise Unread(grade.words, "it is not clear who else is compared")
    reader.read_grades.append(grade)
    rival = roles | {"subject": y}
    field = f.Happens(action.event(rival)) if grade.word else f.TRUE
    formula = degrees.ranked(grade, pole, (side(roles), side(rival)), (x, y), field)
    return acting(reader, action, [roles], formula)


def _compared_phrase(
    reader: NounReader, action: Action, roles: Roles, role: str, node: int, grade: Grade
) -> f.Formula:
    if reader.p.dependents(node, "conj"):
        raise reader.unread(node)
    if grade.word:
        return _better_thing(reader, action, roles, role, node, grade)
    p, x, ground = reader.p, reader.variable(), grade.ground
    mass = reader.is_mass(node)
    pole = Pole("amount" if mass else "number", 1)

    def size(doing: Action, terms: Roles, noun: int = node) -> f.Count:
        happens = f.Happens(doing.event(terms | {role: x}))
        return f.Count(x, f.all_of(reader.description(noun, x), happens), mass)

    own = size(action, roles)
    if grade.kind == "most":
        return _ranked(reader, action, roles, grade, pole, lambda terms: size(action, terms))
    if grade.level:
        return compare(reader, grade, pole, own, None)
    noun = node
    if ground is not None and p.tags[ground] == "NOUN" and is_one_thing(reader, ground):
        subject = action.frame.subject
        if reader.is_bare(ground) and not (subject is not None and reader.is_bare(subject)):
            return compare(reader, grade, pole, own, size(action, roles, ground))
        kind = reader.kind(ground) or "noun.person"
        if kind == reader.kind(node) and kind.removeprefix("noun.") not in _ACTORS:
            # "More prizes than the cup": a cup wins nothing, so it is one of the prizes.
            one = reader.term(ground)
            among = f.all_of(
                reader.description(node, one), f.Happens(action.event(roles | {role: one}))
            )
            return f.all_of(among, compare(reader, grade, pole, own, degrees.ONE))
    elif ground is not None and (things := p.dependents(ground, "obj")):
        noun = things[0]
        if not reader.is_bare(noun) or not is_one_thing(reader, noun) or role != "object":
            raise reader.unread(noun)
    return other_side(
        reader,
        action,
        roles,
        grade,
        lambda other, theirs: compare(reader, grade, pole, own, size(other, theirs, noun)),
        node,
    )


def _better_thing(
    reader: NounReader, action: Action, roles: Roles, role: str, node: int, grade: Grade
) -> f.Formula:
    """ "The X2 has a better lens than the Z5" compares two lenses, but "Ann has a faster car
    than the Z5" compares her car with the Z5."""
    p, ground = reader.p, grade.ground
    adjective = next(child for child in p.dependents(node) if p.grades.get(child) is grade)
    if rest := p.dependents(adjective):
        raise reader.unread(rest[0])
    said = reader.name(node, [adjective, *p.dependents(node, "det")]).words

    def thing(doing: Action, terms: Roles) -> f.Part:
        owner = terms.get("subject") if doing.verb == "have" and len(terms) == 1 else None
        return f.Part(said, owner or doing.event(terms))

    def granted(doing: Action, terms: Roles) -> f.Formula:
        part = thing(doing, terms)
        return f.all_of(
            f.Holds(reader.noun(node), (part,)), f.Happens(doing.event(terms | {role: part}))
        )

    if rest := [
        c
        for c in p.dependents(node)
        if p.relations[c] not in ("det", "compound", "case") and c != adjective
    ]:
        raise reader.unread(rest[0])
    own = thing(action, roles)
    pole, side = reader.side(grade, own, "", (), action.frame.time if action.verb == "have" else "")
    if _is_direct(reader, action, node, grade):
        return f.Given(granted(action, roles), against(reader, grade, pole, side, own))
    if ground is not None and p.dependents(ground, "obj"):
        raise reader.unread(ground)

    def versus(other: Action, theirs: Roles) -> f.Formula:
        if other.frame.time != action.frame.time and action.verb == "have":
            raise Unread(grade.words, "the two sides are at different times")
        both = f.all_of(granted(action, roles), granted(other, theirs))
        return f.Given(both, compare(reader, grade, pole, side(own), side(thing(other, theirs))))

    return other_side(reader, action, roles, grade, versus, node)


def _is_direct(reader: NounReader, action: Action, node: int, grade: Grade) -> bool:
    """Whether the ground is itself such a thing as the object, and not the owner of one."""
    p, ground, subject = reader.p, grade.ground, action.frame.subject
    if ground is None or not grade.word:
        return False
    if p.tags[ground] not in NOMINAL or p.dependents(ground, "nsubj"):
        return p.lemma(ground) == "be"
    same_noun = p.lemma(ground) == p.lemma(node) or p.lower[ground] in ("mine", "yours")
    unlike = subject is not None and reader.is_person(subject) and not reader.is_person(ground)
    possessive = any(mark > ground for mark in p.dependents(ground, "case"))
    return (same_noun or unlike or possessive) and not reader.preposition(ground)
