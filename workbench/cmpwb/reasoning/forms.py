"""The types of a logical form. A term names a thing, a degree is a point on a scale, and a formula
is true or false."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, Self, TypeVar

from cmpwb_store.records import Json

Relation = Literal[">", "≥", "=", "≈", "≤", "<"]
# "" for the present, "past", "future", or a stage between two changes.
Time = str
NO_RULE = "no rule reads these words here"


@dataclass(frozen=True)
class Node:
    def parts(self) -> Iterator[Node]:
        for value in vars(self).values():
            for each in value if isinstance(value, tuple) else (value,):
                if isinstance(each, Node):
                    yield each

    def walk(self) -> Iterator[Node]:
        """This node and all below it."""
        yield self
        for part in self.parts():
            yield from part.walk()

    def mapped(self, change: Callable[[Node], Node]) -> Self:
        """The same node with each of its parts changed."""

        def apply(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(apply, value))
            return change(value) if isinstance(value, Node) else value

        return replace(self, **{name: apply(value) for name, value in vars(self).items()})

    def json(self) -> Json:
        said = {name: _json(value) for name, value in vars(self).items() if value not in _UNSET}
        return {"kind": type(self).__name__.lower(), **said}


N = TypeVar("N", bound=Node)
_UNSET = (None, "", ())


def _json(value: Any) -> Any:
    if isinstance(value, Node):
        return value.json()
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else float(value)
    return [_json(each) for each in value] if isinstance(value, tuple) else value


# Terms


@dataclass(frozen=True)
class Name(Node):
    """Two different `proper` names are two things. A description may be anything."""

    words: str
    proper: bool = False


@dataclass(frozen=True)
class Variable(Node):
    name: str


@dataclass(frozen=True)
class Unsaid(Node):
    pass


@dataclass(frozen=True)
class Part(Node):
    """The lens of a camera, or the pictures of its taking them."""

    noun: str
    owner: Term


@dataclass(frozen=True)
class Argument(Node):
    """`role` is subject, object, a preposition or an adverb. An adverb has no term."""

    role: str
    term: Term | None = None


@dataclass(frozen=True)
class Event(Node):
    verb: str
    arguments: tuple[Argument, ...]
    time: Time = ""


Term = Name | Variable | Unsaid | Part | Event

# Degrees


@dataclass(frozen=True)
class Measure(Node):
    """`respects` narrow the scale: good at chess, good as a cook."""

    scale: str
    of: Term
    respects: tuple[Argument, ...] = ()
    time: Time = ""


@dataclass(frozen=True)
class Count(Node):
    """How many things satisfy the body, or with `mass` how much stuff does."""

    variable: Variable
    body: Formula
    mass: bool = False


@dataclass(frozen=True)
class Amount(Node):
    """`up_to` makes it a range, which a formula states as two comparisons.

    A point in time is an amount `since` some origin.
    """

    value: Fraction
    unit: str = ""
    words: str = ""
    up_to: Fraction | None = None
    since: str = ""


@dataclass(frozen=True)
class Margin(Node):
    """A difference that is given no number: much, slightly."""

    scale: str
    words: str
    large: bool


@dataclass(frozen=True)
class Standard(Node):
    """Where tall begins (the `high` end) or short does, `among` things of one kind."""

    scale: str
    high: bool
    among: str = ""
    intensity: str = ""


@dataclass(frozen=True)
class Limit(Node):
    """The highest or lowest degree at which something holds or is possible."""

    scale: str
    high: bool
    words: str


@dataclass(frozen=True)
class Sum(Node):
    left: Degree
    sign: Literal["+", "−"]
    right: Degree


@dataclass(frozen=True)
class Product(Node):
    factor: Fraction
    degree: Degree


Degree = Measure | Count | Amount | Margin | Standard | Limit | Sum | Product

# Formulas


@dataclass(frozen=True)
class Compare(Node):
    left: Degree
    relation: Relation
    right: Degree


@dataclass(frozen=True)
class Holds(Node):
    """A noun or an ungraded adjective of one term, or a preposition of two."""

    name: str
    terms: tuple[Term, ...]
    time: Time = ""


@dataclass(frozen=True)
class Happens(Node):
    event: Event


@dataclass(frozen=True)
class Same(Node):
    left: Term
    right: Term


@dataclass(frozen=True)
class Not(Node):
    body: Formula


@dataclass(frozen=True)
class And(Node):
    members: tuple[Formula, ...]


@dataclass(frozen=True)
class Or(Node):
    members: tuple[Formula, ...]


@dataclass(frozen=True)
class Every(Node):
    variable: Variable
    restriction: Formula
    body: Formula


@dataclass(frozen=True)
class Some(Node):
    variable: Variable
    restriction: Formula
    body: Formula


@dataclass(frozen=True)
class Given(Node):
    """The body, with what it takes for granted: whoever runs faster than Bo runs, as does Bo."""

    granted: Formula
    body: Formula


Formula = Compare | Holds | Happens | Same | Not | And | Or | Every | Some | Given
TRUE = And(())
HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Gap(Node):
    """Words whose meaning a form leaves out, and why."""

    words: str
    why: str


@dataclass(frozen=True)
class Form:
    """The whole formula is unsaid where the words may compare nothing."""

    formula: Formula | Unsaid
    gaps: tuple[Gap, ...] = ()

    def json(self) -> Json:
        unsaid = any(isinstance(node, Unsaid) for node in self.formula.walk())
        return {
            "formula": self.formula.json(),
            "complete": not self.gaps and not unsaid,
            "gaps": [{"words": gap.words, "why": gap.why} for gap in self.gaps],
        }


class Unread(Exception):
    """Raised at words that no rule gives a meaning."""

    def __init__(self, words: str, why: str = NO_RULE) -> None:
        super().__init__(words, why)
        self.gap = Gap(words, why)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.members if isinstance(formula, And) else (formula,)


def all_of(*formulas: Formula) -> Formula:
    members = tuple(dict.fromkeys(each for formula in formulas for each in conjuncts(formula)))
    return members[0] if len(members) == 1 else And(members)


def given(granted: Formula, body: Formula) -> Formula:
    return body if granted == TRUE else Given(granted, body)


def free_variables(node: Node) -> set[Variable]:
    if isinstance(node, Variable):
        return {node}
    found = {variable for part in node.parts() for variable in free_variables(part)}
    return found - {node.variable} if isinstance(node, Every | Some | Count) else found


def substituted(node: N, variable: Variable, term: Term) -> N:
    return node.mapped(lambda part: term if part == variable else substituted(part, variable, term))
