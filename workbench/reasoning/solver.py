"""Whether a formula follows from others, decided by Z3."""

import time
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import z3

from workbench.reasoning import forms as f
from workbench.reasoning import scales
from workbench.reasoning.background import Background
from workbench.reasoning.encoding import Encoder, Expression
from workbench.reasoning.notation import has_two_tenses, number, written
from workbench.reasoning.units import conversion

Outcome = Literal["follows", "contradicted", "open", "inconsistent", "time_limit"]
_SHOWN_FACTS = 30


class Verdict(NamedTuple):
    """`used` numbers the premises, from 0, and none of them can be spared. `cases` are the facts of
    one world in which the hypothesis is true and of one in which it is false."""

    outcome: Outcome
    used: tuple[int, ...] = ()
    cases: tuple[tuple[str, ...], ...] = ()


class _OutOfTime(Exception):
    pass


def decide(
    premises: Sequence[f.Formula], hypothesis: f.Formula, granted: f.Formula, seconds: float
) -> Verdict:
    """`granted` is what the hypothesis's own descriptions take for granted."""
    try:
        return _Problem(premises, hypothesis, granted, time.monotonic() + seconds).verdict()
    except _OutOfTime:
        return Verdict("time_limit")


def _projected(formula: f.Formula) -> Iterator[f.Formula]:
    """A denial leaves standing what is taken for granted: who is not the tallest girl is a girl."""
    if isinstance(formula, f.Given):
        yield formula.granted
    if isinstance(formula, f.Given | f.Not):
        yield from _projected(formula.body)
    elif isinstance(formula, f.And):
        yield from (each for member in formula.members for each in _projected(member))


class _Problem:
    def __init__(
        self, premises: Sequence[f.Formula], claim: f.Formula, granted: f.Formula, deadline: float
    ) -> None:
        self.e = e = Encoder()
        self.deadline = deadline
        self.background = Background(e, [claim, *premises, granted])
        self.solver = z3.Solver(ctx=e.context)
        # Left to itself, Z3 takes over Ctrl-C.
        self.solver.set(ctrl_c=False)
        self.switches = [z3.Bool(f"premise {n}", e.context) for n in range(len(premises))]
        for switch, premise in zip(self.switches, premises, strict=True):
            whole = f.all_of(premise, *_projected(premise))
            self.solver.add(z3.Implies(switch, e.formula(whole, {})))
        self.claim, self.granted = (z3.Bool(name, e.context) for name in ("claim", "granted"))
        self.solver.add(self.claim == e.formula(claim, {}))
        self.solver.add(z3.Implies(self.granted, e.formula(granted, {})))
        for axiom in self.background.axioms():
            self._time_left()
            self.solver.add(axiom)
        self.solver.add(*e.axioms)

    def _time_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise _OutOfTime
        return left

    def possible(self, *assumptions: Expression) -> bool:
        self.solver.set(timeout=max(1, int(1000 * self._time_left())))
        result = self.solver.check(*assumptions)
        if result == z3.unknown:
            raise _OutOfTime
        return bool(result == z3.sat)

    def verdict(self) -> Verdict:
        if not self.possible(*self.switches):
            return Verdict("inconsistent", self.needed())
        sides = [(self.granted, self.claim), (self.granted, z3.Not(self.claim))]
        if not self.possible(*self.switches, *sides[0]):
            return Verdict("contradicted", self.needed(*sides[0]))
        if not self.possible(*self.switches, *sides[1]):
            return Verdict("follows", self.needed(*sides[1]))
        return Verdict("open", cases=tuple(self.case(*side) for side in sides))

    def needed(self, *assumptions: Expression) -> tuple[int, ...]:
        """Of the premises that the last check found impossible, drops each that can be spared."""
        core = {switch.get_id() for switch in self.solver.unsat_core()}
        kept = [n for n, switch in enumerate(self.switches) if switch.get_id() in core]
        try:
            for spare in reversed(list(kept)):
                rest = [n for n in kept if n != spare]
                if not self.possible(*(self.switches[n] for n in rest), *assumptions):
                    kept = rest
        except _OutOfTime:
            pass
        return tuple(kept)

    def case(self, *assumptions: Expression) -> tuple[str, ...]:
        """A world in which nobody is 0 feet tall, if there is one."""
        measures = [m for m in self.background.every(f.Measure) if not f.free_variables(m)]
        natural = z3.Bool("natural", self.e.context)
        self.solver.add(
            z3.Implies(natural, self.e.all([self.e.degree(m, {}) > 0 for m in measures]))
        )
        if not self.possible(*self.switches, *assumptions, natural):
            self.possible(*self.switches, *assumptions)
        facts = list(dict.fromkeys(self._facts(self.solver.model())))
        return (*facts[:_SHOWN_FACTS], *["…"] * (len(facts) > _SHOWN_FACTS))

    def _facts(self, model: Any) -> Iterator[str]:
        """The hypothesis's come first. Things without a name are #1, #2 and so on."""
        nodes, e = self.background.nodes, self.e
        tenses = has_two_tenses(self.background.every(f.Happens) + self.background.every(f.Measure))
        shown = f.Measure | f.Count | f.Standard | f.Limit | f.Margin | f.Holds | f.Happens
        atoms = [node for node in nodes if isinstance(node, shown)]
        things: dict[int, tuple[Expression, f.Name]] = {}
        for name in self.background.every(f.Name):
            value = model.eval(e.term(name, {}), True)
            things.setdefault(value.get_id(), (value, name))
        unnamed = [v for v in model.get_universe(e.thing) or () if v.get_id() not in things]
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
