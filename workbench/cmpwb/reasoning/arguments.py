"""The phrases that go with a predicate, each under its role, and the scope of their quantifiers."""

from collections.abc import Callable, Sequence

from cmpwb.reasoning import forms as f
from cmpwb.reasoning.degrees import Grade
from cmpwb.reasoning.nouns import NounReader, Scope
from cmpwb.reasoning.phrasing import NOMINAL

TIMES = ("today", "yesterday", "tomorrow", "tonight", "now")
PLACES = ("here", "there", "home", "outside", "inside", "indoors", "outdoors", "abroad")

Roles = dict[str, f.Term | None]


def in_order(roles: Roles) -> tuple[f.Argument, ...]:
    return tuple(f.Argument(role, roles[role]) for role in sorted(roles))


def role_of(reader: NounReader, node: int) -> tuple[str, int | None]:
    p, word = reader.p, reader.p.lower[node]
    if p.tags[node] in NOMINAL and (preposition := reader.preposition(node)):
        return preposition, node
    if word in (*TIMES, *PLACES) and not p.dependents(node):
        return word, None
    raise reader.unread(node)


def changed_role(reader: NounReader, ground: int, roles: Roles) -> dict[str, int | None]:
    """The role in which the ground differs: "faster on grass than on clay"."""
    p = reader.p
    if p.dependents(ground, "nsubj"):
        return {}
    if p.lower[ground] in (*TIMES, *PLACES) or reader.preposition(ground):
        role, node = role_of(reader, ground)
        group = next((g for g in (TIMES, PLACES) if role in g), (role,))
        if not any(each in roles for each in group):
            raise reader.unread(ground, "the other side has no such phrase")
        return {role: node}
    return {}


def without_reason(reader: NounReader, grade: Grade, others: Sequence[int]) -> list[int]:
    """Gives "too" and "enough" their "to reach the shelf" or "for basketball"."""
    p = reader.p
    for child in others if grade.kind in ("too", "enough") else ():
        first, _, rest = p.quoted(child).partition(" ")
        if first in ("to", "for") and not p.dependents(child, "conj"):
            grade.reason = rest
            return [other for other in others if other != child]
    return list(others)


def is_one_thing(reader: NounReader, node: int) -> bool:
    p = reader.p
    return p.tags[node] in NOMINAL and not p.dependents(node, "conj", "case", "nsubj", "cop")


def over(
    reader: NounReader,
    phrases: dict[str, int | None],
    scope: Callable[[Roles], f.Formula],
    *,
    generic: bool = False,
    denied: bool = False,
) -> f.Formula:
    """Quantifiers take scope in the order in which they are said."""
    if not phrases:
        return scope({})
    (role, node), *rest = phrases.items()

    def inner(term: f.Term | None) -> f.Formula:
        return over(
            reader,
            dict(rest),
            lambda later: scope({role: term} | later),
            generic=generic,
            denied=denied,
        )

    if node is None:
        return inner(None)
    return (
        reader.phrase(node, inner, generic=True)
        if generic
        else argument(reader, node, inner, denied)
    )


def argument(reader: NounReader, node: int, scope: Scope, denied: bool) -> f.Formula:
    counted = reader.p.counts.get(node)
    if denied and counted and not isinstance(counted, str) and is_one_thing(reader, node):
        return reader.how_many(node, counted, scope, denied=True)
    if denied and reader.coordinated(node)[1] == "and" and reader.p.dependents(node, "conj"):
        raise reader.unread(node, "it is not clear how far the denial reaches")
    return reader.phrase(node, scope)
