"""A verb with its phrases and adverbs, and what can be measured of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.arguments import TIMES, Roles, in_order, role_of, without_reason
from cmpwb.reasoning.frames import Frame
from cmpwb.reasoning.nouns import NounReader
from cmpwb.reasoning.quantities import Quantity, unit_dimension

_TENSES: dict[str, f.Time] = {"yesterday": "past", "tomorrow": "future"}


@dataclass
class Action:
    """A verb and its phrases, by role. An adverb is a role with no phrase."""

    frame: Frame
    verb: str
    phrases: dict[str, int | None] = field(default_factory=dict)
    manners: list[int] = field(default_factory=list)
    measure: Quantity | None = None

    def event(self, roles: Roles) -> f.Event:
        order = sorted(roles, key=lambda role: (role != "subject", role != "object", role))
        time = next((_TENSES[role] for role in roles if role in _TENSES), self.frame.time)
        return f.Event(self.verb, tuple(f.Argument(r, roles[r]) for r in order), time)


def action_of(reader: NounReader, frame: Frame) -> Action:
    p, head = reader.p, frame.head
    action = Action(frame, frame.modal + p.lemma(head))
    participle = p.words[head].xpos in ("VBG", "VBN") and not p.dependents(head, "aux")
    if participle and p.relations[head] != "conj" and (reader.exact or frame.subject is None):
        raise reader.unread(head)
    others = list(frame.others)
    for child in filter(p.grades.__contains__, frame.others):
        # What hangs on an adverb is the verb's: "faster on grass", "slowly and carefully".
        others = without_reason(reader, p.grades[child], others + _on_adverb(reader, child))
    for child in others:
        relation = p.relations[child]
        role: tuple[str, int | None] | None = None
        if child in p.grades:
            action.manners.append(child)
        elif child in p.measures and action.measure is None:
            # "For 8 hours" is how long, and "at 10 mph" how fast.
            dimension = unit_dimension(p.measures[child].unit)
            fitting = ("", {"time": "for", "speed": "at"}.get(dimension))
            rest = [c for c in p.dependents(child) if p.relations[c] != "case" or c > child]
            if reader.preposition(child) not in fitting or rest:
                raise reader.unread(child)
            action.measure = p.measures[child]
        elif relation == "compound" and not p.dependents(child):
            action.verb += f" {p.lower[child]}"
        elif relation in ("obj", "iobj") and p.lower[child] not in TIMES:
            role = "object" if relation == "obj" else "to", child
        else:
            role = role_of(reader, child)
        if role and role[0] in action.phrases:
            raise reader.unread(child)
        action.phrases.update([role] if role else ())
    return action


def _on_adverb(reader: NounReader, node: int) -> list[int]:
    p = reader.p
    for child in p.dependents(node, "conj"):
        joints = [p.lower[c] for c in p.dependents(child)]
        if child not in p.grades or joints not in ([], ["and"], ["but"]):
            raise reader.unread(child)
    idle = ("the", "of all") if p.grades[node].kind == "most" else ()
    return [child for child in p.dependents(node) if p.quoted(child).lower() not in idle]


def measure_of(reader: NounReader, action: Action, roles: Roles, scale: str) -> f.Measure:
    subject = roles.get("subject")
    if scales.MEASURE_VERBS.get(action.verb) == scale and subject and "object" not in roles:
        rest = in_order({role: term for role, term in roles.items() if role != "subject"})
        return f.Measure(scale, subject, rest, action.frame.time)
    return f.Measure(scale, action.event(roles))


def acting(
    reader: NounReader, action: Action, sides: Sequence[Roles], formula: f.Formula
) -> f.Formula:
    if action.verb in scales.MEASURE_VERBS:
        return formula
    return f.Given(f.all_of(*(f.Happens(action.event(roles)) for roles in sides)), formula)
