"""What is true whatever the premises say: facts about scales, counting, nouns and events.

Each is stated only for the symbols that a problem uses.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, permutations, product

import z3

from cmpwb.language import cues, lexicon
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.encoding import Bindings, Encoder, Expression, abstracted
from cmpwb.reasoning.things import head

# Up to this many counted sets are related all together, and more are related two at a time.
_JOINT_SETS = 4
_BEGINNING = ("", "born", "built", "founded", "made", "released", "open", "opened")
_MILD = ("quite", "fairly", "pretty", "rather")


class Background:
    def __init__(self, encoder: Encoder, formulas: Sequence[f.Formula]) -> None:
        self.e = encoder
        self.nodes = list(dict.fromkeys(node for each in formulas for node in each.walk()))
        proper = {name.words.lower(): name for name in self.every(f.Name) if name.proper}
        self.names = list(proper.values())

    def every(self, kind: type[f.N]) -> list[f.N]:
        return [node for node in self.nodes if isinstance(node, kind)]

    def axioms(self) -> Iterator[Expression]:
        if len(self.names) > 1:
            yield z3.Distinct(*(self.e.term(name, {}) for name in self.names))
        yield from chain(self.scales(), self.times(), self.standards(), self.descriptions())
        yield from chain(self.nouns(), self.events(), self.counts())

    def _bindings(self, node: f.Node) -> Bindings:
        return {v: self.e.fresh() for v in sorted(f.free_variables(node), key=repr)}

    def _always(self, formula: f.Formula) -> Expression:
        bound = self._bindings(formula)
        return self.e.for_all(list(bound.values()), self.e.formula(formula, bound))

    def scales(self) -> Iterator[Expression]:
        """No degree is below zero, "much" is some, and "slightly" is less than "much"."""
        for measure in self.every(f.Measure):
            if measure.scale not in scales.WITHOUT_ZERO and scales.is_physical(measure.scale):
                bound = self._bindings(measure)
                yield self.e.for_all(list(bound.values()), self.e.degree(measure, bound) >= 0)
        for scale in dict.fromkeys(margin.scale for margin in self.every(f.Margin)):
            rising = [("very", False), ("", False), ("", True), ("very", True)]
            sizes = [0, *(self.e.degree(f.Margin(scale, *each), {}) for each in rising)]
            yield from (low < high for low, high in combinations(sizes, 2))

    def times(self) -> Iterator[Expression]:
        """Who was born earlier is older, and who does a thing in less time does it faster."""
        e, closed = self.e, [m for m in self.every(f.Measure) if not f.free_variables(m)]
        used = {measure.scale for measure in closed}
        for one in closed:
            verb = one.of.verb if isinstance(one.of, f.Event) else ""
            if one.scale == "time" and "age" in used and verb in _BEGINNING:
                age = f.Measure("age", next(one.of.parts()).term if verb else one.of)  # type: ignore[attr-defined]
                yield e.degree(one, {}) + e.degree(age, {}) == z3.Real("now", e.context)
        tasks = [m for m in closed if m.scale == "duration" and "speed" in used and _is_task(m)]
        for one, other in permutations(tasks, 2):
            (pattern, terms), (same, others) = abstracted(one), abstracted(other)
            if pattern == same and terms[1:] == others[1:]:
                speeds = [e.degree(replace(m, scale="speed"), {}) for m in (one, other)]
                yield (speeds[0] > speeds[1]) == (e.degree(one, {}) < e.degree(other, {}))

    def descriptions(self) -> Iterator[Expression]:
        """The oak table is a table, and is not the pine table. What a room has is in it."""
        described = [name for name in self.every(f.Name) if " " in name.words and head(name)]
        nouns = {holds.name for holds in self.every(f.Holds)}
        for name in described:
            if head(name) in nouns:
                yield self._always(f.Holds(head(name), (name,)))
        for one, other in combinations(described, 2):
            if head(one) == head(other) and one.words.lower() != other.words.lower():
                yield self._always(f.Not(f.Same(one, other)))
        if "in" in nouns and any(event.verb == "have" for event in self.every(f.Event)):
            x, y = f.Variable("x"), f.Variable("y")
            has = f.Happens(f.Event("have", (f.Argument("subject", y), f.Argument("object", x))))
            inside = f.Holds("in", (x, y))
            yield self._always(f.Or((f.And((has, inside)), f.Not(f.Or((has, inside))))))

    def standards(self) -> Iterator[Expression]:
        """Nothing is both tall and short, and very tall is tall."""

        def at(standard: f.Standard, **changes: bool | str) -> Expression:
            return self.e.degree(replace(standard, **changes), {})  # type: ignore[arg-type]

        standards = self.every(f.Standard)
        for each in standards:
            low, high = (at(each, high=end, intensity="") for end in (False, True))
            yield low < high
            if each.scale == "number":
                yield high >= 2
            if " " in each.intensity:
                once = at(each, intensity=each.intensity.split()[0])
                yield at(each) > once if each.high else at(each) < once
            if each.intensity:
                further = at(each) - high if each.high else low - at(each)
                yield further >= 0 if each.intensity in _MILD else further > 0
        # Two nouns for the same things have the same standard of size, though not of skill.
        x, nouns = f.Variable("x"), {holds.name for holds in self.every(f.Holds)}
        for one, other in combinations(standards, 2):
            named = one.among != other.among and {one.among, other.among} <= nouns
            if named and replace(one, among=other.among) == other and scales.is_physical(one.scale):
                a, b = (f.Holds(each.among, (x,)) for each in (one, other))
                same = f.And((f.Every(x, a, b), f.Every(x, b, a)))
                yield z3.Implies(self.e.formula(same, {}), at(one) == at(other))

    def nouns(self) -> Iterator[Expression]:
        """A university student is a student. A boy is a person, and so is Bo, unless he is
        said to be something else."""
        x = f.Variable("x")
        kinds = list(
            dict.fromkeys((h.name, h.time) for h in self.every(f.Holds) if not h.terms[1:])
        )
        for (name, time), (shorter, then) in permutations(kinds, 2):
            if time == then and name.endswith(f" {shorter}"):
                yield self._always(
                    f.Every(x, f.Holds(name, (x,), time), f.Holds(shorter, (x,), time))
                )
        colours = [name for name, _ in kinds if lexicon.word_class(name, "ADJ") in cues.COLOURS]
        for one, other in combinations(colours, 2):
            yield self._always(f.Every(x, f.Holds(one, (x,)), f.Not(f.Holds(other, (x,)))))
        if ("person", "") not in kinds:
            return
        others = []
        for name, time in kinds:
            kind = lexicon.word_class(name.rpartition(" ")[2], "NOUN")
            if kind == "noun.person":
                yield self._always(f.Every(x, f.Holds(name, (x,), time), f.Holds("person", (x,))))
            elif kind and name != "person" and not lexicon.word_class(name, "ADJ"):
                others.append(name)
        for named in self.names:
            if named.words.isalpha() and named.words.istitle():
                said = (h for h in self.every(f.Holds) if h.terms == (named,) and h.name in others)
                yield self._always(f.Or((f.Holds("person", (named,)), *said)))

    def events(self) -> Iterator[Expression]:
        """To butter the toast at midnight is to butter the toast."""
        patterns = dict.fromkeys(_blanked(happens.event) for happens in self.every(f.Happens))
        for full, bare in permutations(patterns, 2):
            if _extends(full, bare):
                yield self._always(f.Or((f.Not(f.Happens(full)), f.Happens(bare))))

    def counts(self) -> Iterator[Expression]:
        closed = {}
        for size in self.every(f.Count):
            if size.mass or f.free_variables(size):
                bound = self._bindings(size)
                value = self.e.degree(size, bound)
                some = self.e.formula(f.Some(size.variable, size.body, f.TRUE), bound)
                yield self.e.for_all(list(bound.values()), z3.And(value >= 0, (value > 0) == some))
            else:
                pattern, terms = abstracted(size)
                closed[pattern, *terms] = size
        sets = list(closed.values())
        if len(sets) > _JOINT_SETS:
            groups = [list(pair) for pair in combinations(sets, 2)]
        else:
            groups = [sets] if sets else []
        for number, group in enumerate(groups):
            yield from self._regions(group, number)

    def _regions(self, sets: list[f.Count], number: int) -> Iterator[Expression]:
        """Each region of the sets' Venn diagram has a size, so 3,000 orders need no 3,000 terms."""
        e = self.e
        named = [e.term(name, {}) for name in self.names]
        sizes = {}
        for region in product((True, False), repeat=len(sets)):
            if not any(region):
                continue

            def holds(x: Expression, region: tuple[bool, ...] = region) -> Expression:
                inside = (e.formula(each.body, {each.variable: x}) for each in sets)
                return e.all([a == b for a, b in zip(inside, region, strict=True)])

            size = sizes[region] = z3.Int(f"region {number} {region}", e.context)
            x, first, second = e.fresh(), e.fresh(), e.fresh()
            among = z3.Sum(z3.IntVal(0, e.context), *(z3.If(holds(name), 1, 0) for name in named))
            yield size >= among
            yield z3.Implies(size >= 1, holds(first))
            yield z3.Implies(size >= 2, z3.And(holds(second), first != second))
            yield z3.ForAll(
                [x], z3.Implies(holds(x), z3.And(size >= 1, z3.Or(x == first, size >= 2)))
            )
        for n, each in enumerate(sets):
            yield e.degree(each, {}) == z3.Sum([s for region, s in sizes.items() if region[n]])


def _is_task(measure: f.Measure) -> bool:
    """To run the mile has an end, and to run has none."""
    event = measure.of
    return not isinstance(event, f.Event) or any(a.role == "object" for a in event.arguments)


def _blanked(event: f.Event) -> f.Event:
    blanks = (f.Argument(a.role, a.term and f.Variable(a.role)) for a in event.arguments)
    return replace(event, arguments=tuple(blanks))


def _extends(full: f.Event, bare: f.Event) -> bool:
    same = (full.verb, full.time) == (bare.verb, bare.time)
    return same and set(bare.arguments) < set(full.arguments)
