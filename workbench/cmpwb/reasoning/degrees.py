"""From a degree phrase and the degrees of its two sides to a formula."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.quantities import Bound, Quantity, unit_dimension
from cmpwb.reasoning.scales import Pole

Kind = Literal["plain", "more", "as", "most", "too", "enough", "measure"]
# The kind of degree phrase for each of the paper's predicate types.
KINDS: dict[str, Kind] = {
    "greater": "more",
    "less": "more",
    "at_least": "as",
    "at_most": "as",
    "superlative": "most",
    "excessive": "too",
    "assetive": "enough",
    "positive": "plain",
    "negative": "plain",
    "measurement_explicit": "measure",
    "measurement_implicit": "measure",
}
_MIRRORED: dict[str, f.Relation] = {">": "<", "≥": "≤", "≤": "≥", "<": ">", "=": "=", "≈": "≈"}
ZERO, ONE = f.Amount(Fraction(0)), f.Amount(Fraction(1))


@dataclass
class Grade:
    """A degree phrase: "at least 3 inches taller than". Nodes are positions in the parse.

    `word` is the adjective or adverb, or "" for an amount ("more books"). `sign` is -1 for less,
    least and few. `rank` is 2 for "second tallest", and 0 for "one of the tallest".
    The ground is the phrase at `ground`, or else the amount `level`.
    """

    kind: Kind
    word: str
    words: str
    predicate: int = -1
    sign: int = 1
    quantity: Quantity | None = None
    intensity: str = ""
    rank: int = 1
    denied: bool = False
    ground: int | None = None
    level: Quantity | None = None
    reason: str = "acceptable"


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


def amount_on(scale: str, quantity: Quantity, words: str) -> f.Degree:
    """Refuses "5 kg tall", and a bare number where the scale has units."""
    wanted = scales.dimension(scale)
    if quantity.kind != "amount" or (wanted and not quantity.unit and scale != "age"):
        raise f.Unread(words, "the amount has no unit")
    if not quantity.unit and scale in ("", "number") and quantity.value.denominator > 1:
        raise f.Unread(words, "only whole things are counted")
    if not quantity.unit:
        return replace(quantity.amounts[0], unit="year") if scale == "age" else quantity.degree
    if wanted == "money" and quantity.unit == "pound" and len(quantity.amounts) == 1:
        return replace(quantity.amounts[0], unit="£")
    found = unit_dimension(quantity.unit)
    if wanted and found not in (wanted, "other") and (scale, found) != ("length", "time"):
        raise f.Unread(words, f"the unit does not measure {scale}")
    return quantity.degree


def against_standard(grade: Grade, pole: Pole, figure: f.Degree, among: str = "") -> f.Formula:
    """A degree phrase with no second thing: tall, 5 feet tall, too tall, tall enough."""
    sign, scale = pole.sign * grade.sign, pole.scale
    if grade.kind == "plain":
        standard = f.Standard(scale, sign > 0, among, grade.intensity)
        return f.Compare(figure, toward("≥", sign), standard)
    if grade.kind == "enough":
        return f.Compare(figure, toward("≥", sign), f.Limit(scale, sign < 0, grade.reason))
    if grade.kind == "too":
        return compared(grade, pole, figure, f.Limit(scale, sign > 0, grade.reason), exact=False)
    if grade.kind != "measure" or grade.quantity is None or scale == "time":
        raise f.Unread(grade.words)
    return bounded(figure, grade.quantity.bound, amount_on(scale, grade.quantity, grade.words))


def compared(
    grade: Grade, pole: Pole, figure: f.Degree, ground: f.Degree, *, exact: bool
) -> f.Formula:
    """With `exact`, "3 inches taller" is just that. The paper reads it as at least 3 inches."""
    sign, quantity = pole.sign * grade.sign, grade.quantity
    bare: f.Relation = "=" if exact else "≥"
    beyond = f.Compare(figure, toward(">", sign), ground)
    if quantity is None or quantity.kind == "none":
        bound = quantity.bound if quantity else ""
        if grade.kind == "as":
            return bounded(figure, bound, ground, bare if grade.level else "≥", sign)
        if bound:
            raise f.Unread(grade.words)
        return beyond
    if quantity.kind in ("times", "share"):
        factor = _factor(grade, quantity, sign, pole.scale)
        ratio = bounded(figure, quantity.bound, f.Product(factor, ground), bare, sign)
        return f.Given(f.Compare(ground, ">", ZERO), ratio)
    if grade.kind == "as":
        raise f.Unread(grade.words)
    difference = (
        amount_on(pole.scale, quantity, grade.words)
        if quantity.kind == "amount"
        else f.Margin(pole.scale, quantity.words, quantity.kind == "much")
    )
    target = f.Sum(ground, "+" if sign > 0 else "−", difference)
    if quantity.kind == "little" and exact:
        return f.all_of(beyond, bounded(figure, "≤", target, sign=sign))
    formula = bounded(figure, quantity.bound, target, bare if quantity.amounts else "≥", sign)
    return f.Given(beyond, formula) if quantity.bound == "<" else formula


def _factor(grade: Grade, quantity: Quantity, sign: int, scale: str) -> Fraction:
    """ "20% slower" is 0.8 of the speed, and "twice as slow" is half of it."""
    if quantity.kind == "share" and grade.kind != "as":
        factor = 1 + sign * quantity.value
    else:
        factor = quantity.value ** (sign if quantity.value else 1)
    if factor <= 0 or scale in scales.WITHOUT_ZERO:
        raise f.Unread(grade.words, "this ratio has no clear meaning")
    return Fraction(factor)


def ranked(
    grade: Grade,
    pole: Pole,
    sides: tuple[f.Degree, f.Degree],
    terms: tuple[f.Term, f.Variable],
    field: f.Formula,
) -> f.Formula:
    """A superlative: `sides` are the degrees of the figure and of a rival in the `field`."""
    (figure, rival), (thing, variable) = sides, terms
    if grade.rank == 1:
        others = f.all_of(field, f.Not(f.Same(variable, thing)))
        return f.Every(variable, others, compared(grade, pole, figure, rival, exact=False))
    if grade.quantity:
        raise f.Unread(grade.words)
    ahead = f.all_of(field, f.Compare(rival, toward(">", pole.sign * grade.sign), figure))
    if not grade.rank:
        return f.Compare(f.Count(variable, ahead), "≤", f.Standard("number", False))
    return f.Compare(f.Count(variable, ahead), "=", f.Amount(Fraction(grade.rank - 1)))
