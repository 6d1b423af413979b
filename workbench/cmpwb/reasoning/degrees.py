"""Formulas that relate degrees: by a difference, a ratio, a bound or a standard."""

from dataclasses import replace
from fractions import Fraction

from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.quantities import Bound, Quantity, counts_things, unit_dimension
from cmpwb.reasoning.scales import Pole

_MIRRORED: dict[str, f.Relation] = {">": "<", "≥": "≤", "≤": "≥", "<": ">", "=": "=", "≈": "≈"}
ZERO = f.Amount(Fraction(0))


def toward(relation: f.Relation, sign: int) -> f.Relation:
    return relation if sign > 0 else _MIRRORED[relation]


def bounded(
    left: f.Degree, bound: Bound, right: f.Degree, bare: f.Relation = "=", sign: int = 1
) -> f.Formula:
    """`bare` is the relation when there is no bound."""
    ranged = any(isinstance(node, f.Amount) and node.up_to for node in right.walk())
    if bound == "between" or ranged:
        ends: tuple[tuple[f.Relation, bool], ...] = (("≥", False), ("≤", True))
        return f.all_of(*(f.Compare(left, toward(r, sign), _end(right, top)) for r, top in ends))
    if bound == "almost":
        return f.all_of(f.Compare(left, "≈", right), f.Compare(left, toward("<", sign), right))
    return f.Compare(left, toward(bound or bare, sign), right)


def _end(degree: f.Degree, top: bool) -> f.Degree:
    """The degree with its range replaced by one of the range's ends."""
    if isinstance(degree, f.Amount) and degree.up_to:
        return f.Amount(degree.up_to if top else degree.value, degree.unit)
    return replace(degree, right=_end(degree.right, top)) if isinstance(degree, f.Sum) else degree


def amount_on(scale: str, quantity: Quantity) -> f.Degree:
    """Refuses "5 kg tall"."""
    if quantity.kind == "share":
        return f.Amount(100 * quantity.value, "%")
    wanted, found = scales.dimension(scale), unit_dimension(quantity.unit)
    if quantity.kind != "amount":
        raise f.Unread(quantity.words, "it is no amount")
    if not quantity.unit and scale == "age":
        return replace(quantity.amounts[0], unit="year")
    if scale in scales.QUANTITIES and counts_things(quantity.unit):
        return replace(quantity.amounts[0], unit="")
    if wanted == "money" and quantity.unit == "pound" and len(quantity.amounts) == 1:
        return replace(quantity.amounts[0], unit="£")
    if wanted and found not in (wanted, "other"):
        raise f.Unread(quantity.words, f"the unit does not measure {scale}")
    return quantity.degree


def plain_degree(degree: f.Degree, pole: Pole, among: str, intensity: str) -> f.Formula:
    """Tall, or with an `intensity` very tall."""
    standard = f.Standard(pole.scale, pole.sign > 0, among, intensity)
    return f.Compare(degree, toward("≥", pole.sign), standard)


def exceeding(
    figure: f.Degree, ground: f.Degree, pole: Pole, by: Quantity | None, *, equative: bool = False
) -> f.Formula:
    """That the figure lies beyond the ground, toward the pole. "3 inches taller" is just that."""
    scale, sign = pole
    beyond = f.Compare(figure, toward("≥" if equative else ">", sign), ground)
    if by is None:
        return beyond
    if by.kind in ("times", "share"):
        ratio = bounded(figure, by.bound, f.Product(_factor(by, pole, equative), ground), sign=sign)
        return f.Given(f.Compare(ground, ">", ZERO), ratio)
    if equative:
        return bounded(figure, by.bound, ground, "≥", sign)
    step = amount_on(scale, by) if by.amounts else f.Margin(scale, by.words, by.kind == "much")
    target = f.Sum(ground, "+" if sign > 0 else "−", step)
    if by.kind == "little":
        return f.all_of(beyond, bounded(figure, "≤", target, sign=sign))
    formula = bounded(figure, by.bound, target, "=" if by.amounts else "≥", sign)
    return f.Given(beyond, formula) if by.bound in ("<", "≤") else formula


def _factor(by: Quantity, pole: Pole, equative: bool) -> Fraction:
    """ "20% slower" is 0.8 of the speed, and "twice as slow" is half of it."""
    if by.kind == "share" and not equative:
        factor = 1 + pole.sign * by.value
    else:
        factor = by.value ** (pole.sign if by.value else 1)
    if factor <= 0 or pole.scale in scales.WITHOUT_ZERO:
        raise f.Unread(by.words, "this ratio has no clear meaning")
    return Fraction(factor)
