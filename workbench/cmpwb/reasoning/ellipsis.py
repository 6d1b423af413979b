"""The clause that "than" leaves out: in "Ann runs faster than Bo", that Bo runs."""

from collections.abc import Callable, Collection

from cmpwb.language import lexicon
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.actions import Action, action_of
from cmpwb.reasoning.arguments import PLACES, TIMES, Roles, changed_role, over
from cmpwb.reasoning.degrees import Grade
from cmpwb.reasoning.frames import frame_of
from cmpwb.reasoning.grounds import each_ground, elided_noun, is_anaphor
from cmpwb.reasoning.nouns import NounReader
from cmpwb.reasoning.phrasing import NOMINAL

_PRO_VERBS = ("be", "do", "can", "could", "will")
# Verbs whose subject and object are alike: "Ann likes Bo more than Cy" has two readings.
_MUTUAL = ("verb.emotion", "verb.social", "verb.perception", "verb.competition", "verb.contact")
_AMBIGUOUS = "it may be compared with the subject or with the object"


def other_side(
    reader: NounReader,
    action: Action,
    roles: Roles,
    grade: Grade,
    versus: Callable[[Action, Roles], f.Formula],
    counted: int | None = None,
) -> f.Formula:
    """What follows "than" is the same clause, but for the parts that it says anew."""
    p, ground = reader.p, grade.ground
    first = next(iter(roles))
    if ground is None:
        return versus(action, roles | {first: f.Unsaid()})
    if changed := changed_role(reader, ground, roles):
        kept = _unchanged(roles, changed)
        return over(reader, changed, lambda new: versus(action, kept | new), generic=True)
    if p.tags[ground] in NOMINAL and not p.dependents(ground, "nsubj", "cop"):
        if p.dependents(ground, "case"):
            return versus(action, roles | {first: elided_noun(reader, ground, roles[first])})
        role = _correlate(reader, action, first, ground) if counted is None else first
        return each_ground(
            reader, grade, ground, roles[role], lambda y: versus(action, roles | {role: y})
        )
    frame = frame_of(reader, ground)
    if frame.denied or frame.conjuncts or frame.copular or p.tags[ground] not in ("VERB", "AUX"):
        raise reader.unread(ground)
    if p.lemma(ground) == "be" and not any(p.lemma(c) == "be" for c in action.frame.clausal):
        raise reader.unread(ground)
    other = action_of(reader, frame)
    if counted is not None:
        other.phrases.pop("object", None)
    if other.manners or other.measure or (ground in p.passive) != (first == "object"):
        raise reader.unread(ground)
    elided = p.lemma(ground) in _PRO_VERBS or other.verb == action.verb
    if elided or p.tags[ground] == "AUX":
        other.verb = action.verb
        if p.lemma(ground) == "have" != action.verb:
            frame.time = action.frame.time

    def clause(y: f.Term) -> f.Formula:
        kept = _unchanged(roles, other.phrases) if other.verb == action.verb else {}
        return over(
            reader, other.phrases, lambda new: versus(other, kept | {first: y} | new), generic=True
        )

    subject = roles[first]
    if frame.subject is None or frame.existential:
        raise reader.unread(ground)
    anew = other.phrases or other.verb != action.verb or frame.time != action.frame.time
    if subject and anew and is_anaphor(reader, frame.subject):
        return clause(subject)
    return each_ground(reader, grade, frame.subject, subject, clause)


def _unchanged(roles: Roles, anew: Collection[str]) -> Roles:
    """ "Yesterday" takes the place of "today"."""
    gone = [word for group in (TIMES, PLACES) if set(group) & set(anew) for word in group]
    return {role: term for role, term in roles.items() if role not in gone}


def _correlate(reader: NounReader, action: Action, first: str, ground: int) -> str:
    """Whether a bare ground stands for the subject or for the object, by which it is like."""
    subject, thing = action.frame.subject, action.phrases.get("object")
    if (
        thing is None
        and reader.is_degree(ground)
        and (subject is None or reader.is_person(subject))
    ):
        raise reader.unread(ground, "it may be a degree, and not something that acts")
    if thing is None or subject is None:
        if thing is not None:
            raise reader.unread(ground, _AMBIGUOUS)
        return first
    mutual = lexicon.word_class(action.verb, "VERB") in _MUTUAL

    def likeness(node: int) -> int:
        tests = (reader.is_person, reader.is_proper, reader.is_plural, reader.is_bare)
        return sum(
            weight * (test(node) == test(ground))
            for weight, test in zip((4, 1, 1, 1), tests, strict=True)
        )

    lead = likeness(subject) - likeness(thing)
    rivals = [n for n in action.phrases.values() if n is not None and n != thing]
    if any(likeness(n) >= max(likeness(subject), likeness(thing)) for n in rivals):
        raise reader.unread(ground, _AMBIGUOUS)
    if abs(lead) < 3 and mutual and not reader.is_bare(thing):
        raise reader.unread(ground, _AMBIGUOUS)
    if lead > 0 and mutual and reader.p.lower[subject] in ("i", "we") and reader.is_proper(ground):
        raise reader.unread(ground, _AMBIGUOUS)
    return first if lead >= 0 else "object"
