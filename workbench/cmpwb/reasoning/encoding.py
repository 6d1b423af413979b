"""Logical forms as Z3 terms. Things are all of one sort."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import count
from typing import Any

import z3

from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.quantities import unit_dimension
from cmpwb.reasoning.units import MONTHS, conversion, days_in

Expression = Any
Bindings = dict[f.Variable, Expression]
# "About 100" is somewhere from 75 to 125. How close it has to be is left open.
_ROUGHLY = Fraction(1, 4)


class Encoder:
    """`axioms` gathers what the symbols that it has used so far need to be true."""

    def __init__(self, context: Any, size: int | None, in_days: Iterable[str]) -> None:
        """With a `size`, there are just that many things, the `members`. The families of scales
        that are `in_days` have amounts both by the calendar and by the clock."""
        self.context, self.members = context, []
        self.thing = z3.DeclareSort("Thing", context)
        if size:
            labels = [f"thing {n} of {size}" for n in range(size)]
            self.thing, self.members = z3.EnumSort(f"Thing{size}", labels, context)
        self.real, self.truth = z3.RealSort(self.context), z3.BoolSort(self.context)
        self.axioms: list[Expression] = []
        # The first unit seen for a dimension, or else a scale. Its degrees are in that unit's base.
        self.units = dict.fromkeys(in_days, "day")
        self._numbers = count()

    def fresh(self) -> Expression:
        return z3.Const(f"?{next(self._numbers)}", self.thing)

    def number(self, value: Fraction | int) -> Expression:
        return z3.RealVal(str(value), self.context)

    def all(self, members: list[Expression]) -> Expression:
        return z3.And(*members, self.context)

    def for_all(self, things: list[Expression], body: Expression) -> Expression:
        return z3.ForAll(things, body) if things else body

    def formula(self, node: f.Formula, bound: Bindings) -> Expression:
        match node:
            case f.Compare():
                return self._comparison(node, bound)
            case f.Holds() | f.Happens():
                return self._applied(node, self.truth, bound)
            case f.Same(left, right):
                return self.term(left, bound) == self.term(right, bound)
            case f.Not(body):
                return z3.Not(self.formula(body, bound))
            case f.And(members):
                return self.all([self.formula(member, bound) for member in members])
            case f.Or(members):
                return z3.Or(*(self.formula(member, bound) for member in members))
            case f.Given(granted, body):
                return z3.And(self.formula(granted, bound), self.formula(body, bound))
        x = self.fresh()
        parts = [self.formula(p, bound | {node.variable: x}) for p in (node.restriction, node.body)]
        if isinstance(node, f.Every):
            return z3.ForAll([x], z3.Implies(*parts))
        return z3.Exists([x], z3.And(*parts))

    def term(self, node: f.Node, bound: Bindings) -> Expression:
        if isinstance(node, f.Variable):
            return bound[node]
        if isinstance(node, f.Name):
            return z3.Const(node.words.lower(), self.thing)
        return self._applied(node, self.thing, bound)

    def _applied(self, node: f.Node, sort: Any, bound: Bindings) -> Expression:
        pattern, terms = abstracted(node)
        function = z3.Function(repr(pattern).lower(), *[self.thing] * len(terms), sort)
        return function(*(self.term(term, bound) for term in terms))

    def _comparison(self, node: f.Compare, bound: Bindings) -> Expression:
        scale = _scale(node)
        left, right = (self.degree(side, bound, scale) for side in (node.left, node.right))
        if node.relation != "≈":
            return {
                ">": left > right,
                "≥": left >= right,
                "=": left == right,
                "≤": left <= right,
                "<": left < right,
            }[node.relation]
        # In "about 3 inches taller", it is the 3 inches that are rough.
        rough = node.right
        if isinstance(rough, f.Sum) and not isinstance(rough.left, f.Amount):
            rough = rough.right
        room = z3.Abs(self.degree(rough, bound, scale, difference=True)) * self.number(_ROUGHLY)
        near = z3.Function(f"near {scale}", self.real, self.real, self.truth)(left, right)
        return z3.Or(left == right, z3.And(near, z3.Abs(left - right) <= room))

    def degree(
        self, node: f.Degree, bound: Bindings, scale: str = "", *, difference: bool = False
    ) -> Expression:
        match node:
            case f.Amount():
                origin = z3.Real(f"since {node.since}", self.context) if node.since else 0
                return self._amount(node, scale, difference) + origin
            case f.Sum(left, sign, right):
                first = self.degree(left, bound, scale, difference=difference)
                second = self.degree(right, bound, scale, difference=True)
                return first + second if sign == "+" else first - second
            case f.Product(factor, degree):
                return self.number(factor) * self.degree(degree, bound, scale)
            case f.Count(_, _, mass):
                size = self._applied(node, self.real if mass else z3.IntSort(self.context), bound)
                return size if mass else z3.ToReal(size)
            case f.Margin(name, words, large):
                node = f.Margin(name, "very" * words.startswith(("very", "so")), large)
        return self._applied(node, self.real, bound)

    def _amount(self, amount: f.Amount, scale: str, difference: bool) -> Expression:
        base, size, zero = conversion(amount.unit)
        value = self.number(amount.value * size + (0 if difference else zero))
        family = scales.dimension(scale) or scale
        if conversion(self.units.setdefault(family, amount.unit)).base == base:
            return value
        if amount.unit in MONTHS and self.units[family] == "day":
            return self._months(amount.value * size, family)
        # Dollars beside euros: there is some rate between them.
        rate = z3.Real(f"rate {family} {base}", self.context)
        self.axioms.append(rate > 0)
        return value * rate

    def _months(self, months: Fraction, family: str) -> Expression:
        """Each number of months has one length, so 12 months are still a year."""
        days = z3.Real(f"days in {months} months of {family}", self.context)
        fewest, most = map(self.number, days_in(months))
        self.axioms.append(z3.And(fewest <= days, days <= most))
        return days * self.number(conversion("day").size)


def _scale(node: f.Compare) -> str:
    scale = next((n.scale for n in node.left.walk() if isinstance(n, f.Measure)), "")
    return "" if isinstance(node.left, f.Count) else scale


def timed_families(formulas: Iterable[f.Formula], *, calendar: bool) -> set[str]:
    """The families of scales with an amount in months or years, or else in other units of time."""
    return {
        scales.dimension(_scale(node)) or _scale(node)
        for formula in formulas
        for node in formula.walk()
        if isinstance(node, f.Compare)
        for amount in node.walk()
        if isinstance(amount, f.Amount) and unit_dimension(amount.unit) == "time"
        if (amount.unit in MONTHS) == calendar
    }


def mixed_families(formulas: Sequence[f.Formula]) -> set[str]:
    return timed_families(formulas, calendar=True) & timed_families(formulas, calendar=False)


def abstracted(node: f.Node) -> tuple[f.Node, list[f.Node]]:
    """The node with a numbered blank for each term in it, and those terms.

    Nodes with the same pattern are one function: the number of books that _ has.
    """
    terms: list[f.Node] = []
    own: dict[f.Variable, f.Variable] = {}

    def blank(part: f.Node) -> f.Node:
        is_term = isinstance(part, f.Name | f.Variable | f.Part)
        if is_term and own.keys().isdisjoint(f.free_variables(part)):
            terms.append(part)
            return f.Variable(f"_{len(terms)}")
        return own[part] if isinstance(part, f.Variable) else inside(part)

    def inside(part: f.Node) -> f.Node:
        if isinstance(part, f.Count | f.Every | f.Some):
            own.setdefault(part.variable, f.Variable(f"#{len(own)}"))
        if isinstance(part, f.Amount):
            return f.Amount(part.value, part.unit)
        return part.mapped(blank)

    return inside(node), terms
