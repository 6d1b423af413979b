"""Whether a formula follows from others, decided by Z3."""

import time
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import cycle
from typing import Literal, NamedTuple

import z3

from cmpwb.reasoning import forms as f
from cmpwb.reasoning.encoding import Expression, mixed_families, timed_families
from cmpwb.reasoning.worlds import Worlds

Outcome = Literal["follows", "contradicted", "open", "inconsistent", "time_limit"]
_SHOWN_FACTS = 30
_UNNAMED_THINGS = (2, 5, 10)
# In Z3's own count of steps, which unlike time is the same on every machine.
_FIRST_EFFORT, _MOST_EFFORT = 50_000, 2**29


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
    deadline = time.monotonic() + seconds
    try:
        verdict = _Problem(premises, hypothesis, granted, deadline).verdict()
        mixed = mixed_families([*premises, hypothesis, granted])
        if verdict.outcome != "open" or not mixed:
            return verdict
        # As ranges of days, 28 years and 2 years do not make 30. Without the days, they do.
        kept = [f.TRUE if mixed & timed_families([p], calendar=False) else p for p in premises]
        exact = _Problem(kept, hypothesis, granted, deadline).verdict()
        return verdict if exact.outcome == "open" else exact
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
        # A context of its own, because Z3's default one may not be shared between threads.
        context = z3.Context()
        self.deadline = deadline
        self.switches = [z3.Bool(f"premise {n}", context) for n in range(len(premises))]
        self.claim, self.granted = (z3.Bool(name, context) for name in ("claim", "granted"))
        wholes = (f.all_of(premise, *_projected(premise)) for premise in premises)
        stated = [*zip(self.switches, wholes, strict=True), (self.granted, granted)]
        self.worlds = cache(partial(Worlds, (self.claim, claim), stated, self._time_left))
        # Where the last check was decided.
        self.last = self.worlds(None)

    def _time_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise _OutOfTime
        return left

    def possible(self, *assumptions: Expression) -> bool:
        """Z3 may invent things without end: books that have books. So it is stopped to try a small
        world, and then both again with more effort. A small world can prove only possibility."""
        effort = _FIRST_EFFORT
        for unnamed in cycle(_UNNAMED_THINGS):
            self.last = self.worlds(None)
            if (result := self.last.check(assumptions, effort)) != z3.unknown:
                break
            self.last = self.worlds(len(self.last.background.every(f.Name)) + unnamed)
            if (result := self.last.check(assumptions, 4 * effort)) == z3.sat:
                break
            effort = min(2 * effort, _MOST_EFFORT)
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
        core = {switch.get_id() for switch in self.last.solver.unsat_core()}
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
        if not self.possible(*self.switches, *assumptions, self.last.natural):
            self.possible(*self.switches, *assumptions)
        facts = list(dict.fromkeys(self.last.facts()))
        return (*facts[:_SHOWN_FACTS], *["…"] * (len(facts) > _SHOWN_FACTS))
