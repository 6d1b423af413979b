"""Logical forms as text, in the degree semantics of the structures paper's section 2.

`μ_s(x)` is the degree of x on scale s, `?` is something left unsaid, and `d` ranges over degrees.
What a formula takes for granted is left out, and so is tense unless there are two.
"""

from collections.abc import Iterable
from fractions import Fraction

from cmpwb.language import cues
from cmpwb.reasoning import forms as f

DENIED = {">": "≤", "<": "≥", "≥": "<", "≤": ">", "=": "≠", "≈": "≉"}
_POSSESSIVES = {forms[0]: forms[-2] for forms in cues.PERSONS}
_UNLABELLED = ("subject", "object", "time")


def written_form(form: f.Form) -> str:
    """A form that is only `?` says why. Words that a longer gap shows are not shown again."""
    if isinstance(form.formula, f.Unsaid):
        causes = "; ".join(f'"{gap.words}": {gap.why}' for gap in form.gaps)
        return f"?  [incomplete: {causes}]"
    words = [f" {gap.words} " for gap in form.gaps]
    shown = [each for each in words if not any(each in other != each for other in words)]
    left_out = ", ".join(f'"{each.strip()}"' for each in shown)
    return written(form.formula) + (f"  [incomplete: {left_out}]" if left_out else "")


def written(node: f.Node, *, tenses: bool | None = None) -> str:
    return _Writer(has_two_tenses([node]) if tenses is None else tenses).write(node)


def has_two_tenses(nodes: Iterable[f.Node]) -> bool:
    below = (each for node in nodes for each in node.walk())
    timed = (
        each
        for each in below
        if isinstance(each, f.Event)
        or (isinstance(each, f.Holds | f.Measure) and each.time)
        or (isinstance(each, f.Measure) and not isinstance(each.of, f.Event))
    )
    return len({each.time for each in timed}) > 1


def number(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value.numerator)
    return "½" if value == Fraction(1, 2) else f"{float(value):.6g}"


def _stated(formula: f.Formula) -> f.Formula:
    return _stated(formula.body) if isinstance(formula, f.Given) else formula


def _spelt_out(formula: f.Formula) -> list[f.Formula]:
    """The conjuncts, with those that are taken for granted."""
    if isinstance(formula, f.Given | f.And):
        parts = formula.members if isinstance(formula, f.And) else (formula.granted, formula.body)
        return [each for part in parts for each in _spelt_out(part)]
    return [formula]


class _Writer:
    def __init__(self, tenses: bool) -> None:
        self.tenses = tenses

    def write(self, node: f.Node) -> str:
        write = self.write
        match node:
            case f.Name(words) | f.Variable(words) | f.Margin(_, words):
                return words
            case f.Unsaid():
                return "?"
            case f.Part(noun, f.Name(owner)) if owner in _POSSESSIVES:
                return f"{_POSSESSIVES[owner]} {noun}"
            case f.Part(noun, owner):
                return f"{noun}({write(owner)})"
            case f.Argument(role, term):
                label = "" if role in _UNLABELLED else f"{role}: "
                if term is None:
                    return role
                return label + ("me" if label and term == f.Name("I") else write(term))
            case f.Event(name, arguments, time):
                lacking = all(argument.role != "subject" for argument in arguments)
                return self.call(name, [f.Unsaid()] * lacking + [*arguments], time)
            case f.Holds(name, terms, time):
                return self.call(name, terms, time)
            case f.Measure(scale, of, respects, time):
                return self.call(f"μ_{scale}", (of, *respects), time)
            case f.Count(variable, body, mass):
                return f"μ_{'amount' if mass else 'number'}({{{variable.name} : {write(body)}}})"
            case f.Amount(value, unit, words):
                return words or f"{number(value)} {unit}".strip()
            case f.Standard(scale, high, among, intensity):
                plain = f"{'pos' if high else 'neg'}_{scale}" + (f"({among})" if among else "")
                return f"{intensity}({plain})" if intensity else plain
            case f.Limit(_, high, words):
                return f"{'max' if high else 'min'}{{d : {words}}}"
            case f.Sum(left, sign, right):
                inner = f"({write(right)})" if isinstance(right, f.Sum) else write(right)
                return f"{write(left)} {sign} {inner}"
            case f.Product(factor, degree):
                if factor.numerator == 1 and factor.denominator % 3 == 0:
                    return f"{write(degree)} ÷ {factor.denominator}"
                return f"{number(factor)} × {write(degree)}"
            case f.Compare(left, relation, right):
                return f"{write(left)} {relation} {write(right)}"
            case f.Same(one, other):
                return f"{write(one)} = {write(other)}"
            case f.Happens(inside) | f.Given(_, inside):
                return write(inside)
            case f.Not(f.Not(body)):
                return write(body)
            case f.Not(body):
                return self.denial(_stated(body))
            case f.And(members) | f.Or(members):
                joint = " ∧ " if isinstance(node, f.And) else " ∨ "
                return joint.join(map(self.bracketed, members)) or "true"
            case f.Every() | f.Some():
                return self.quantified(node)
        raise TypeError(node)

    def call(self, name: str, parts: Iterable[f.Node], time: str) -> str:
        when = [time] if time and self.tenses else []
        return f"{name}({', '.join([*map(self.write, parts), *when])})"

    def bracketed(self, formula: f.Formula) -> str:
        text = self.write(formula)
        loose = isinstance(_stated(formula), f.And | f.Or) or text.lstrip("¬")[0] in "∀∃"
        return f"({text})" if loose else text

    def denial(self, body: f.Formula) -> str:
        match body:
            case f.Compare(left, relation, right):
                return f"{self.write(left)} {DENIED[relation]} {self.write(right)}"
            case f.Same(one, other):
                return f"{self.write(one)} ≠ {self.write(other)}"
            case f.And() | f.Or() | f.Not():
                return f"¬({self.write(body)})"
        return f"¬{self.write(body)}"

    def quantified(self, node: f.Every | f.Some) -> str:
        """Nouns and their phrases make a set, as in `∀x ∈ {girl in her class}, x ≠ Ann: …`."""
        kind: list[str] = []
        conditions = []
        for each in _spelt_out(node.restriction):
            if isinstance(each, f.Holds) and each.terms[0] == node.variable and not each.time:
                bare = not kind and each.name == "of" and len(each.terms) == 2
                kind += [each.name] * (not bare) + [*map(self.write, each.terms[1:])]
            else:
                conditions.append(self.bracketed(each))
        start = ("∀" if isinstance(node, f.Every) else "∃") + node.variable.name
        start += f" ∈ {{{' '.join(kind)}}}" if kind else ""
        return f"{', '.join([start, *conditions])}: {self.write(node.body)}"
