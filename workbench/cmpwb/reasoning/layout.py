"""Where a structure lies in its sentence: its phrases, its amounts, its scale and its clause."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

from cmpwb.language import cues, lexicon
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.frames import opens_phrase
from cmpwb.reasoning.moments import MOMENT, moment
from cmpwb.reasoning.quantities import (
    BOUNDS,
    Bound,
    Quantity,
    counts_things,
    quantity,
    unit_dimension,
)
from cmpwb.reasoning.scales import Pole
from cmpwb.reasoning.things import Things
from cmpwb.reasoning.words import NOUNS, Run, Words, runs
from cmpwb_store.records import Role, Span, Structure
from cmpwb_store.structure_labels import COMPARATIVES, MEASUREMENTS, PLAIN

_TIME_BOUNDS: dict[str, Bound] = {"before": "<", "after": ">", "by": "≤"}


class Layout:
    """`taken` has the words that the form accounts for, and `gaps` those that it cannot read.

    `word` names the scale, and so does a `second` after the ground: "than the bed is long".
    `by` is a difference or a factor. `level` is a ground that is an amount.
    `unit` is an amount's noun, if that is a thing to count: "8 points".
    """

    def __init__(self, w: Words, s: Structure) -> None:
        self.w, self.s, self.things = w, s, Things(w)
        self.gaps: list[f.Gap] = []
        self.predicate = w.at(s.predicate)
        self.figure, self.ground, self.domain, self.reason = (
            self._phrase(s.role(name)) for name in ("figure", "ground", "domain", "reason")
        )
        self.counterpart = w.at(s.counterpart)
        # "When she jumps" is a clause of its own, and no part of what is measured.
        self.about = tuple(
            node for run in runs(w.at(*s.about)) for node in takewhile(self._in_clause, run)
        )
        self.about = tuple(
            n for n in self.about if (n + 1,) != self.domain[:1] or w.tag(n) != "ADP"
        )
        self.figure = self._described(self.figure)
        self.taken = {*self.predicate, *self.figure, *self.counterpart, *self.about}
        self.taken.update(
            n for each in s.roles if each.role != "figure" for n in self._phrase(each)
        )
        words = sorted(self._phrase(role) for role in s.roles if role.role == "scale" and role.head)
        later = words and self.ground and words[-1] > self.ground and s.type != "change"
        self.second = words.pop() if later else ()
        self.word = words[0] if words else self.predicate
        self.start = (
            self.predicate[0] if w.tag(self.word[0]) in NOUNS else min(self.predicate + self.word)
        )
        self.unit: Run = ()
        plus = self._phrase(s.role("plus")) or self._unlabelled(COMPARATIVES)
        self.by = self._factor() or self._amount(plus, self.argument("plus"))
        measured = self._phrase(s.role("measurement")) or self._unlabelled(["measurement_explicit"])
        measured += self.predicate * (s.type == "measurement_implicit")
        self.value = self._moment(measured) or self._amount(measured)
        whole = quantity(w.said(self.ground))
        valued = self.argument("ground") == "amount_value" or s.type == "change"
        valued = valued or bool(whole and whole.unit)
        self.level = (self._moment(self.ground) or self._amount(self.ground)) if valued else None
        self.pole = self._pole()
        if s.type in PLAIN:
            self._find_standard()
        if s.type == "superlative" and not self.domain:
            self._find_domain()
        self.clause = w.clause(self.predicate[0], self.taken)

    def _phrase(self, role: Role | None) -> Run:
        return self.w.at(role.phrase or role.head) if role else ()

    def _in_clause(self, node: int) -> bool:
        return self.w.lower[node] in ("and", "or") or self.w.lower[node] not in cues.CONNECTIVES

    def _described(self, figure: Run) -> Run:
        """In "Bo is a boy who is taller", Bo."""
        w = self.w
        if not figure or w.form(figure[-1] + 1) not in cues.RELATIVES:
            return figure
        verb = figure[0] - 1 - (w.form(figure[0]) not in cues.ARTICLES)
        linked = w.form(verb) in ("is", "was") and w.tag(verb - 1) == "PROPN"
        return w.all[w.clause(verb, ())[0] : verb] if linked else figure

    def _unlabelled(self, kinds: Collection[str]) -> Run:
        """An amount with a unit just before the degree word, which the model gave no role."""
        node = self.start - 1
        free = self.s.type in kinds and node >= 0 and node not in self.taken
        read = self.w.amount((node,), self.taken) if free else None
        return read[1] if read and read[0].unit and not counts_things(read[0].unit) else ()

    def argument(self, name: str) -> str:
        role = self.s.role(name)
        return (role and role.argument) or ""

    def free(self) -> list[int]:
        return [node for node in self.clause if node not in self.taken]

    def take_before(self, words: Collection[str]) -> tuple[str, ...]:
        """The run of these words that ends where the degree phrase starts: "very", "almost"."""
        node = self.start
        while node - 1 not in self.taken and self.w.form(node - 1) in words:
            node -= 1
        self.taken.update(range(node, self.start))
        return tuple(self.w.lower[node : self.start])

    def _find_standard(self) -> None:
        """ "Compared to Bo, Ann is tall": the plain types have no ground of their own."""
        for node in self.w.all:
            if self.w.lower[node] == "compared" and self.w.form(node + 1) in ("to", "with"):
                run = self.w.clause(node, ())
                ground = tuple(n for n in run if n > node + 1)
                if self.figure and {*ground}.isdisjoint(self.figure):
                    self.ground = ground
                    self.about = tuple(n for n in self.about if not node <= n <= run[-1])
                    self.taken.update((node, node + 1, *ground))

    def _find_domain(self) -> None:
        """A clause straight after the noun narrows the rivals: "the best pen that I own"."""
        w, node = self.w, self.word[-1] + 1
        while node in (*self.figure, *self.about) and w.tag(node) in (*NOUNS, "ADJ"):
            node += 1
        opens = w.form(node) in ("that", "i", "we", "you") and w.tag(node - 1) in NOUNS
        run = tuple(n for n in w.clause(node + 1, (node,)) if n >= node) if opens else ()
        if len(run) > 1 and self.taken.isdisjoint(run) and w.form(node + 1) not in ("'s", "is"):
            self.domain = run[
                : next((n for n in range(2, len(run)) if w.lower[run[n]] == "is"), None)
            ]
            self.taken.update(self.domain)

    def _factor(self) -> Quantity | None:
        """It may be the predicate itself: "has doubled", "a third the price"."""
        if said := self._phrase(self.s.role("times")):
            found = self._amount(said)
            if found and found.kind == "amount" and self.w.said(self.predicate) == "times":
                return found._replace(kind="times")
            return found
        word = re.sub("(?<=l)(ed|es|ing)$", "e", self.w.said(self.predicate).lower())
        found = quantity(re.sub("^halv.*", "half", word))
        if not found or found.kind not in ("times", "share") or self.s.type in MEASUREMENTS:
            return None
        if self.s.type == "change":
            return found._replace(
                kind="times", amounts=(f.Amount(max(found.value, 1 / found.value)),)
            )
        return self._amount(self.predicate)

    def _amount(self, run: Run, argument: str = "amount_value") -> Quantity | None:
        w = self.w
        if not run:
            return None
        whole = quantity(w.said(run))
        if argument not in ("", "amount_value") and not (whole and whole.amounts):
            return Quantity("much" if "high" in argument else "little", words=w.said(run).lower())
        core = w.all[min(run) : max(run) + 1]
        core = core[w.lower[core[0]] == "a" and w.form(core[0] + 1)[:1].isdigit() :] or core
        core = core[:-1] if len(core) > 1 and w.lower[core[-1]] == "." else core
        # To go up to 50 is not to go at most to 50.
        others = self.taken | {n for n in w.all if (self.s.type, w.lower[n]) == ("change", "up")}
        others -= {*core, *self.about}
        # In "$900 a month", the month goes with what is measured.
        rate = next((n for n, node in enumerate(core) if n and opens_phrase(w, node)), len(core))
        if not (read := w.amount(core, others) or w.amount(core[:rate], others)):
            self.gaps.append(f.Gap(w.said(core), "it is not read as an amount"))
            return None
        found, nodes = read
        self.about = tuple(sorted({*self.about, *core} - {*nodes}))
        self.taken.update(nodes)
        if w.tag(nodes[-1]) == "NOUN" and counts_things(found.unit):
            self.unit = nodes[-1:]
        return found._replace(words=found.words or w.said(nodes))

    def _moment(self, core: Run) -> Quantity | None:
        w = self.w
        for match in MOMENT.finditer(w.text) if core and self.s.scale == "time" else ():
            run = w.at(Span(*match.span()))
            if {*core} <= {*run} and (amount := moment(match)):
                word = "" if run[0] - 1 in self.predicate else w.form(run[0] - 1)
                bound = BOUNDS.get((word,)) or _TIME_BOUNDS.get(word, "")
                run += (run[0] - 1,) * bool(bound)
                self.about = tuple(n for n in self.about if n not in run)
                self.taken.update(run)
                return Quantity("amount", bound, (amount,), match[0])
        return None

    def _pole(self) -> Pole:
        """The model's, or else the word's own. "Less" and "least" turn it round."""
        s, w, last = self.s, self.w, self.word[-1]
        units = [each.unit for each in (self.by, self.value, self.level) if each and each.unit]
        unit = unit_dimension(units[0]) if units else ""
        if s.scale and s.scale != "own":
            scale, sign = s.scale, s.direction or 1
        elif self.is_operator() or s.type == "measurement_implicit":
            counted = self.figure[:1] == (last + 1,) and w.is_plural(self.figure[-1])
            scale = "number" if counted else scales.usual_scale(unit)
            sign = -1 if w.lower[last] in ("few", "little") else 1
        elif self.word != self.predicate and self.argument("scale") == "scale_explicit":
            scale, sign = w.noun(self.word).replace(" ", "_"), s.direction or 1
        elif self.is_verbal():
            scale, sign = "degree", s.direction or 1
        elif s.scale and lexicon.attribute(w.lower[last]) == "temperature":
            # The model knows the scale of temperature, so this "cool" is another.
            scale, sign = lexicon.scale_name(w.lower[last]), 1
        else:
            scale, sign = scales.own_pole(w.said(self.word))
        if s.type == "measurement_implicit" and unit in ("speed", "temperature"):
            scale = unit
        if (scale, unit) == ("speed", "time"):
            # Three seconds faster is three seconds shorter.
            scale, sign = "duration", -sign
        turned = s.type == "less" or w.lower[self.predicate[0]] in ("least", "fewest")
        return Pole(scale, -sign if turned else sign)

    def count(self) -> None:
        """Where points are counted, "8 points" is 8."""

        def bare(amount: Quantity | None) -> Quantity | None:
            if not amount or not amount.unit or not counts_things(amount.unit):
                return amount
            return amount._replace(amounts=(replace(amount.amounts[0], unit="", words=""),))

        self.by, self.value, self.level = map(bare, (self.by, self.value, self.level))
        number = self.unit or self.pole.scale == "number"
        self.pole = self.pole._replace(scale="number" if number else "amount")

    def tense(self) -> f.Time:
        """Of the clause's own verb, or else of the last one since the figure."""
        own = {*self.figure, *self.ground, *self.counterpart, *self.domain, *self.reason}
        time = self.w.tense(n for n in self.clause if n not in own and self.precedes_ground(n))
        since = range(min((*self.figure, *self.counterpart, self.start)), self.start)
        return time if time is not None else self.w.tense(n for n in since if n not in own) or ""

    def precedes_ground(self, node: int) -> bool:
        return not self.ground or node < max(self.ground[0], self.start)

    def modifies_figure(self) -> bool:
        """As in "a better lens", "more than 30 people", "as good a cook" and "2 kg of rice"."""
        if not self.figure or self.is_verbal():
            return False
        between = self.w.form(self.figure[0] - 1)
        if self.s.type == "measurement_implicit":
            return (self.figure[0] - 2, between) == (self.predicate[-1], "of")
        ends = (self.predicate[-1], self.word[-1], *self.ground[-1:] * bool(self.level))
        return self.figure[0] - 1 - (between in ("of", "a", "an")) in ends

    def is_operator(self) -> bool:
        """Whether it is "more" or "as many", with no adjective."""
        return self.w.lower[self.word[-1]] in (*cues.OPERATORS, *cues.QUANTIFIERS)

    def is_verbal(self) -> bool:
        verb = self.w.tag(self.predicate[0]) == "VERB" and self.word == self.predicate
        return self.s.type == "change" or (verb and self.s.type in COMPARATIVES)
