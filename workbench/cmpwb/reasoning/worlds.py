"""The worlds that some formulas allow, held in one Z3 solver, and the facts of one of them."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import z3

from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.background import Background
from cmpwb.reasoning.encoding import Encoder, Expression, mixed_families
from cmpwb.reasoning.notation import has_two_tenses, number, written
from cmpwb.reasoning.units import conversion

# A Z3 truth value that, when assumed, asserts a formula.
Switched = tuple[Expression, f.Formula]


class Worlds:
    """Of any size, or of `size` things. The `claim`'s switch is true exactly when the claim is."""

    def __init__(
        self,
        claim: Switched,
        stated: Sequence[Switched],
        time_left: Callable[[], float],
        size: int | None,
    ) -> None:
        formulas = [formula for _, formula in (claim, *stated)]
        self.e = e = Encoder(claim[0].ctx, size, mixed_families(formulas))
        self.time_left = time_left
        self.background = Background(e, formulas)
        self.solver = z3.Solver(ctx=e.context)
        # Left to itself, Z3 takes over Ctrl-C.
        self.solver.set(ctrl_c=False)
        for switch, formula in stated:
            self.solver.add(z3.Implies(switch, e.formula(formula, {})))
        self.solver.add(claim[0] == e.formula(claim[1], {}))
        for axiom in self.background.axioms():
            time_left()
            self.solver.add(axiom)
        self.natural = z3.Bool("natural", e.context)
        measures = [m for m in self.background.every(f.Measure) if not f.free_variables(m)]
        self.solver.add(z3.Implies(self.natural, e.all([e.degree(m, {}) > 0 for m in measures])))
        self.solver.add(*e.axioms)

    def check(self, assumptions: Sequence[Expression], effort: int) -> Any:
        self.solver.set(timeout=max(1, int(1000 * self.time_left())), rlimit=effort)
        return self.solver.check(*assumptions)

    def facts(self) -> Iterator[str]:
        """The hypothesis's come first. Things without a name are #1, #2 and so on."""
        nodes, e, model = self.background.nodes, self.e, self.solver.model()
        tenses = has_two_tenses(self.background.every(f.Happens) + self.background.every(f.Measure))
        shown = f.Measure | f.Count | f.Standard | f.Limit | f.Margin | f.Holds | f.Happens
        atoms = [node for node in nodes if isinstance(node, shown)]
        things: dict[int, tuple[Expression, f.Name]] = {}
        for name in self.background.every(f.Name):
            value = model.eval(e.term(name, {}), True)
            things.setdefault(value.get_id(), (value, name))
        unnamed = [
            v for v in e.members or model.get_universe(e.thing) or () if v.get_id() not in things
        ]
        things |= {v.get_id(): (v, f.Name(f"#{n}")) for n, v in enumerate(unnamed[:3], 1)}
        for atom in atoms:
            if not f.free_variables(atom):
                yield self._fact(model, atom, atom, {}, tenses)
        counted = {part for size in self.background.every(f.Count) for part in size.body.walk()}
        for value, name in things.values():
            for atom in atoms:
                if len(free := f.free_variables(atom)) == 1 and atom not in counted:
                    [x] = free
                    yield self._fact(model, atom, f.substituted(atom, x, name), {x: value}, tenses)

    def _fact(self, model: Any, atom: Any, label: f.Node, bound: Any, tenses: bool) -> str:
        text = written(label, tenses=tenses or bool(isinstance(atom, f.Holds) and atom.time))
        if isinstance(atom, f.Holds | f.Happens):
            return text if z3.is_true(model.eval(self.e.formula(atom, bound), True)) else f"¬{text}"
        value = Fraction(model.eval(self.e.degree(atom, bound), True).as_string())
        scale = "" if isinstance(atom, f.Count) else atom.scale
        unit = self.e.units.get(scales.dimension(scale) or scale, "")
        _, size, zero = conversion(unit)
        value = (value - (0 if isinstance(atom, f.Margin) else zero)) / size
        return f"{text} = {number(value)} {unit}".rstrip()
