"""Where a structure lies in its sentence: its phrases, its amounts, and the rest of its clause."""

import re
from itertools import takewhile

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.frames import is_time, main_verb, opens_phrase
from cmpwb.reasoning.moments import MOMENT, moment
from cmpwb.reasoning.quantities import BOUNDS, Quantity, counts_things, quantity, unit_dimension
from cmpwb.reasoning.scales import Pole
from cmpwb.reasoning.things import Things
from cmpwb.reasoning.words import NOUNS, Run, Words, runs
from cmpwb_store.records import Role, Span, Structure
from cmpwb_store.structure_labels import COMPARATIVES, MEASUREMENTS

_NOT_AN_AMOUNT = "it is not read as an amount"


class Layout:
    """`taken` has the words that the form accounts for, and `gaps` those that it cannot read."""

    def __init__(self, w: Words, s: Structure) -> None:
        self.w, self.s, self.things = w, s, Things(w)
        self.gaps: list[f.Gap] = []
        self.predicate = w.at(s.predicate)
        self.figure, self.ground, self.domain, self.reason = (
            self.phrase(s.role(name)) for name in ("figure", "ground", "domain", "reason")
        )
        self.counterpart, self.about = w.at(s.counterpart), w.at(*s.about)
        self.scale_words = sorted(self.phrase(role) for role in s.roles if role.role == "scale")
        self.taken = {*self.predicate, *self.counterpart, *self.about}
        self.taken.update(node for role in s.roles for node in self.phrase(role))
        # A second scale follows the ground: "than the bed is long".
        later = [run for run in self.scale_words if self.ground and run[0] > self.ground[0]]
        self.second = later[-1] if later and s.type != "change" else ()
        own = [run for run in self.scale_words if run != self.second]
        self.word = own[0] if own else self.predicate
        # The unit, if it is a thing that is counted: "8 points".
        self.unit: Run = ()
        self.plus, self.times, self.value, self.level = self._amounts()
        self.pole = self._pole()
        if not self.ground:
            self._find_standard()
        self.clause = w.clause(self.predicate[0], self.taken)
        self.start = min(
            self.predicate[0], self.word[0] if own and w.tag(own[0][0]) not in NOUNS else len(w.all)
        )

    def phrase(self, role: Role | None) -> Run:
        return self.w.at(role.phrase or role.head) if role else ()

    def free(self) -> list[int]:
        return [node for node in self.clause if node not in self.taken]

    def before(self, words: tuple[str, ...] | frozenset[str]) -> str:
        """Takes the run of these words that ends where the degree phrase starts."""
        node = self.start
        while node - 1 not in self.taken and self.w.form(node - 1) in words:
            node -= 1
        self.taken.update(range(node, self.start))
        return self.w.said(range(node, self.start)).lower()

    def bound(self) -> Quantity | None:
        """The "almost" of "almost as tall"."""
        for size in (2, 1):
            run = range(self.start - size, self.start)
            if (found := BOUNDS.get(tuple(map(self.w.form, run)))) and self.taken.isdisjoint(run):
                self.taken.update(run)
                return Quantity("none", found)
        return None

    def _find_standard(self) -> None:
        """ "Compared to Bo, Ann is tall": the plain types have no ground of their own."""
        w = self.w
        for node in w.all:
            if w.lower[node] == "compared" and w.form(node + 1) in ("to", "with"):
                run = tuple(n for n in w.clause(node, ()) if n > node + 1)
                if (
                    self.s.type in ("positive", "negative")
                    and self.figure
                    and not {*run} & {*self.figure}
                ):
                    self.ground = run
                    self.about = tuple(
                        n for n in self.about if not node <= n <= max(run, default=0)
                    )
                    self.taken.update((node, node + 1, *run))

    def _amounts(self) -> tuple[Quantity | None, ...]:
        s, w = self.s, self.w
        ground, measured = s.role("ground"), self.phrase(s.role("measurement"))
        if s.type == "measurement_implicit":
            measured = (*measured, *self.predicate)
        times = self._amount(self.phrase(s.role("times")))
        factor = quantity(
            re.sub("(ed|es|ing|s)$", "e", w.said(self.predicate).lower()).replace("halve", "half")
        )
        if (
            not times
            and s.type not in MEASUREMENTS
            and factor
            and factor.kind in ("times", "share")
        ):
            times = (w.amount(self.predicate, self.taken - {*self.predicate}) or (factor,))[0]
        valued = ground and (ground.argument == "amount_value" or s.type == "change")
        whole = quantity(w.said(self.ground))
        valued = valued or (whole and whole.unit)
        return (
            self._amount(self.phrase(s.role("plus")), s.role("plus")),
            times,
            self._amount(measured, point=True),
            self._amount(self.ground, point=True) if valued else None,
        )

    def _amount(
        self, run: Run, role: Role | None = None, *, point: bool = False
    ) -> Quantity | None:
        w = self.w
        if not run:
            return None
        core = w.all[min(run) : max(run) + 1]
        core = core[:-1] if len(core) > 1 and w.lower[core[-1]] == "." else core
        core = core[w.lower[core[0]] == "a" and w.form(core[0] + 1)[:1].isdigit() :] or core
        if point and self.s.scale == "time" and (found := self._moment(core)):
            return found
        others = self.taken - {*core}
        # To go up to 50 is not to go at most to 50.
        others.update(n for n in w.all if self.s.type == "change" and w.lower[n] == "up")
        # In "$900 a month", the month goes with what is measured.
        rate = next((n for n, node in enumerate(core) if n and opens_phrase(w, node)), 0)
        read = (
            w.amount(core, others - {*self.about})
            or (rate and w.amount(core[:rate], others))
            or None
        )
        if read and read[0].amounts and not (role and role.argument not in (None, "amount_value")):
            rest = {*core} - {*read[1]}
            self.about = tuple(sorted({*self.about, *rest} - {*read[1]}))
        vague = role and role.argument and role.argument != "amount_value"
        if read and not (vague and read[0].amounts):
            self.taken.update(read[1])
            last = read[1][-1]
            if w.tag(last) == "NOUN" and read[0].unit and counts_things(read[0].unit):
                self.unit = (last,)
            return read[0]._replace(words=read[0].words or w.said(read[1]))
        if role and role.argument and role.argument != "amount_value":
            return Quantity(
                "much" if "high" in role.argument else "little", words=w.said(run).lower()
            )
        self.gaps.append(f.Gap(w.said(core), _NOT_AN_AMOUNT))
        return None

    def _moment(self, core: Run) -> Quantity | None:
        w = self.w
        for match in MOMENT.finditer(w.text):
            run = w.at(Span(*match.span()))
            if {*core} <= {*run} and (amount := moment(match)):
                self.about = tuple(n for n in self.about if n not in run)
                self.taken.update(run)
                bounds = {"before": "<", "after": ">", "by": "≤"}
                word = "" if run[0] - 1 in self.taken else w.form(run[0] - 1)
                bound = BOUNDS.get((word,)) or bounds.get(word, "")
                self.taken.update([run[0] - 1] * bool(bound))
                return Quantity("amount", bound, (amount,), match[0])  # type: ignore[arg-type]
        return None

    def _pole(self) -> Pole:
        """The model's, or else the word's own."""
        s, w, last = self.s, self.w, self.word[-1]
        amounts = [each for each in (self.plus, self.value, self.level) if each and each.unit]
        unit = unit_dimension(amounts[0].unit) if amounts else ""
        if s.scale and s.scale != "own":
            pole = Pole(s.scale, s.direction or 1)
        elif w.lower[last] in (*cues.OPERATORS, *cues.QUANTIFIERS):
            counted = self.figure[:1] == (last + 1,) and w.is_plural(self.figure[-1])
            scale = "number" if counted else scales.usual_scale(unit)
            pole = Pole(scale, -1 if w.lower[last] in ("few", "little") else 1)
        elif s.type == "measurement_implicit":
            pole = Pole(scales.usual_scale(unit), 1)
        elif self.word == self.predicate and w.tag(last) == "VERB" and s.type != "positive":
            pole = Pole("degree", s.direction or 1)
        elif any(self.phrase(r) == self.word and r.argument == "scale_explicit" for r in s.roles):
            pole = Pole(w.noun(self.word).replace(" ", "_"), s.direction or 1)
        else:
            pole = scales.own_pole(w.said(self.word))
        implied = scales.usual_scale(unit)
        if s.type == "measurement_implicit" and scales.dimension(pole.scale) not in ("", unit):
            pole = Pole(implied, 1) if scales.dimension(implied) and unit != "mass" else pole
        # Three seconds faster is three seconds shorter.
        return Pole("duration", -pole.sign) if (pole.scale, unit) == ("speed", "time") else pole

    def tense(self) -> f.Time:
        """Of the clause's own verb, or else of the last one since the figure."""
        own = {*self.figure, *self.ground, *self.counterpart, *self.domain, *self.reason}
        end = self.ground[0] if self.ground and self.ground[0] > self.start else len(self.w.all)
        time = self.w.tense(n for n in self.clause if n not in own and n < end)
        since = range(min((*self.figure, *self.counterpart, self.start)), self.start)
        return time if time is not None else self.w.tense(n for n in since if n not in own) or ""

    def modifies_figure(self) -> bool:
        """As in "a better lens", "more than 30 people" and "as good a cook"."""
        w = self.w
        if not self.figure or self.is_verbal():
            return False
        if self.s.type == "measurement_implicit":
            return (self.figure[0] - 2, w.form(self.figure[0] - 1)) == (self.predicate[-1], "of")
        before = self.figure[0] - 1 - (w.form(self.figure[0] - 1) in ("of", "a", "an"))
        return before in (self.predicate[-1], self.word[-1], *self.ground[-1:] * bool(self.level))

    def is_operator(self) -> bool:
        """Whether it is "more" or "as many" with no adjective."""
        return self.w.lower[self.word[-1]] in (*cues.OPERATORS, *cues.QUANTIFIERS)

    def is_verbal(self) -> bool:
        return self.s.type == "change" or (
            self.s.type in COMPARATIVES and self.w.tag(self.predicate[0]) == "VERB"
        )

    def rest(self) -> tuple[set[int], int | None]:
        """The words of `about`, with those of the clause that can only belong there, and the verb."""
        w, free = self.w, self.free()
        subjects = [
            r[-1] for r in (self.figure, self.counterpart) if r and not w.is_preposition(r[0] - 1)
        ]
        early = [n for n in free if n < self.start or not self.ground or n < self.ground[0]]
        verb = None if self.is_verbal() else main_verb(w, self.about, subjects)
        if verb is None and not self.is_verbal():
            verb = self._own_verb(early, subjects)
        nodes = {*self.about}
        if verb is not None:
            group = [verb, *(n for n in early if w.is_auxiliary(n) and n < verb)]
            nodes.update(group)
            if not any(last < verb for last in subjects) and (
                verb or not subjects or self.modifies_figure()
            ):
                nodes.update(self._subject(min(group)))
        if not any(w.tag(n) == "VERB" for n in free if n not in nodes):
            fronted = w.clause(0, self.taken) if w.form(self.clause[0] - 1) == "," else ()
            if (
                fronted[-1:] != (self.clause[0] - 2,)
                or self.taken & {*fronted}
                or w.lower[0] == "of"
            ):
                fronted = ()
            for run in runs({*free, *fronted} - nodes):
                nodes.update(self._setting(run))
        if verb is not None and w.verb(verb) == "be" and not self.modifies_figure():
            after = takewhile(
                lambda n: n in free and w.tag(n) == "NOUN",
                w.all[max(self.word[-1], self.predicate[-1]) + 1 :],
            )
            nodes.update(
                after if any(w.lower[n] in cues.ARTICLES for n in range(verb, self.start)) else ()
            )
        self.taken.update(nodes)
        return {n for n in nodes if w.form(n) != "there"}, verb

    def _own_verb(self, nodes: list[int], subjects: list[int]) -> int | None:
        """One that no field names. A model with no tagger names none."""
        w = self.w
        led = [n for n in nodes if any(last < n for last in subjects)]
        verb = main_verb(w, led or nodes, subjects)
        if verb is None or w.verb(verb) == "be":
            return verb
        if not led or (self.modifies_figure() and verb < self.start):
            counts = self.is_operator() or self.s.scale is None or self.s.type in MEASUREMENTS
            return verb if self.modifies_figure() and (counts or self.counterpart) else None
        between = [n for n in led if n < verb]
        return verb if all(w.tag(n) in ("AUX", "ADV", "PART") for n in between) else None

    def _subject(self, verb: int) -> Run:
        """The noun phrase beside a verb, where no role names it."""
        w, node = self.w, verb
        while w.tag(node - 1) in ("ADV", "PART") and not w.is_possessive(node - 1):
            node -= 1
        nominal = (*NOUNS, "PRON", "DET", "ADJ", "NUM", "PART")
        words = (n for n in self.free() if w.tag(n) in nominal or w.lower[n] in ("-", "of"))
        for run in runs(words):
            if run[-1] == node - 1:
                return run[-1:] if w.tag(run[-1]) == "PRON" else run
            if verb == 0 and run[0] == 1:
                return run[:-1] if w.lower[run[-1]] in cues.ARTICLES else run
        return ()

    def _setting(self, run: Run) -> Run:
        """A time or a place, from its first word on."""
        w = self.w
        start = next((n for n, node in enumerate(run) if opens_phrase(w, node)), len(run))
        rest = run[start:]
        if any(
            w.tag(n) in ("VERB", "AUX") or w.lower[n] in (*cues.DENIALS, "than", "as") for n in rest
        ):
            return ()
        measured = any(
            w.tag(n) == "NUM" and (each := w.amount((n,))) and each[0].unit for n in rest
        )
        named = any(w.tag(n) in (*NOUNS, "NUM", "PRON") for n in rest) or is_time(w, rest)
        leading = bool(rest) and rest[-1] + 1 in self.taken and w.tag(rest[-1]) in ("DET", "ADP")
        return rest if named and not measured and not leading else ()
