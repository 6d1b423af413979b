"""The logical form of one structure. `predict` prints it, and `entails` reasons with it."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from cmpwb.language import cues
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.degrees import amount_on, bounded, exceeding, plain_degree, toward
from cmpwb.reasoning.frames import Frame, Phrase, frame, is_time, main_verb
from cmpwb.reasoning.hedges import CONDITION, hedges
from cmpwb.reasoning.layout import Layout
from cmpwb.reasoning.quantities import Quantity, ordinal
from cmpwb.reasoning.scales import Pole
from cmpwb.reasoning.sides import figure_side
from cmpwb.reasoning.things import OWNED, Body
from cmpwb.reasoning.words import Run, Words
from cmpwb_store.records import Parse, Structure
from cmpwb_store.structure_labels import COMPARATIVES, EXTREMES, MEASUREMENTS, PLAIN

_EQUAL = ("same", "equally", "equal", "identical", "match", "tie", "level")
_EARLIER = ("before", "ever", "previously", "used to", "it used to", "earlier")
_UNCLEAR = "it is unclear what is denied"


class Reading(NamedTuple):
    """A clause's form. It accounts for the `taken` words, and is about its `topic`."""

    form: f.Form
    clause: Run
    taken: frozenset[int]
    topic: Run = ()
    facts: tuple[f.Formula, ...] = ()


def structure_form(text: str, parse: Parse, structure: Structure, *, edited: bool) -> f.Form:
    """A denial that a user has `edited` is never doubted."""
    return reading(Words(text, parse), structure, edited=edited).form


def reading(w: Words, structure: Structure, *, edited: bool = False) -> Reading:
    at = Layout(w, structure)
    named = at.taken - {*at.about}
    reader = _Reader(at)
    try:
        formula: f.Formula | f.Unsaid = reader.formula(edited)
    except f.Unread as error:
        formula = f.Unsaid()
        at.gaps.append(error.gap)
    gaps = (*at.gaps, *hedges(w, at.predicate[0], at.clause, named))
    form = f.Form(formula, tuple({gap.words: gap for gap in gaps}.values()))
    return Reading(form, at.clause, frozenset(at.taken), reader.topic, tuple(at.things.facts))


class _Reader:
    def __init__(self, at: Layout) -> None:
        self.at, self.w, self.things, self.type = at, at.w, at.things, at.s.type
        turned = self.type == "less" or self.w.lower[at.predicate[0]] in ("least", "fewest")
        self.pole = Pole(at.pole.scale, -at.pole.sign if turned else at.pole.sign)
        self.intensity = at.before(cues.BOOSTERS) if self.type in PLAIN else ""
        self.by = at.times or at.plus
        if self.type in ("at_least", "at_most") and not self.by:
            self.by = at.bound()
        self.rank = self._rank() if self.type == "superlative" else 1
        self.side, self.topic = figure_side(at)
        if self.side.counted:
            self.pole = self.pole._replace(
                scale="number" if at.unit or at.pole.scale == "number" else "amount"
            )
            self.by = self.by and self._counting(self.by)
        self.denied = False

    def formula(self, edited: bool) -> f.Formula:
        at, things = self.at, self.things
        self.denied, outer = self._denials(edited)
        joint, parts = things.conjuncts(self.topic) if self.topic else ("", [])
        if self.type == "at_least" and not at.ground and joint == "and" and self._is_equal():
            first, *rest = (self.side.degree(things.term(part)) for part in parts)
            return self._denied(f.all_of(*(f.Compare(first, "=", each) for each in rest)))
        if self.type == "superlative" and joint == "and":
            self.rank = 0
        other = things.term(at.ground) if things.is_simple(at.ground) and not at.level else None
        said = things.over(self.topic, self._of, other=other)
        return f.Not(said) if outer else said

    def _denials(self, edited: bool) -> tuple[bool, bool]:
        """Whether the comparison is denied, and whether its subject is: "not every boy"."""
        at, w = self.at, self.w
        first = min((*self.topic, at.clause[0]))
        words = [n for n in w.all[first : at.start] if w.lower[n] in cues.DENIALS]
        loose = [n for n in words if n in at.clause and (n not in at.taken or n in at.about)]
        loose = [n for n in loose if w.form(n + 1) not in cues.AFFIRMING]
        loose = [n for n in loose if w.lower[n] != "neither" or n > min(self.topic, default=0)]
        at.taken.update(words)
        if self.topic and self.topic[0] - 1 in loose and self.things.quantifier(self.topic):
            return len(loose) % 2 == 0, True
        opening = w.lower[self.topic[0]] if self.topic else ""
        own = opening in (*cues.NEGATIVE_SUBJECTS, "not") or "nor" in map(w.form, self.topic)
        amounts = (at.value, at.plus, at.times)
        if own or any(each and each.words.lower().startswith("no ") for each in amounts):
            return len(loose) % 2 == 1, False
        if loose and not edited and (not at.s.negated or opening in ("every", "all", "each")):
            raise f.Unread(w.said(range(loose[0], at.predicate[-1] + 1)), _UNCLEAR)
        return at.s.negated, False

    def _denied(self, formula: f.Formula) -> f.Formula:
        return f.Not(formula) if self.denied else formula

    def _of(self, thing: f.Term) -> f.Formula:
        """What is said of one thing."""
        at, side = self.at, self.side
        if self.type == "superlative":
            return self._superlative(thing)
        degree = side.size(side.noun) if side.counted and not side.slot else side.degree(thing)
        if self.type in COMPARATIVES or (at.ground and self.type in PLAIN):
            said = self._comparison(thing, degree)
        elif self.type in PLAIN:
            said = plain_degree(degree, self.pole, self.things.among(side.kind), self.intensity)
        elif self.type in EXTREMES:
            said = self._extreme(degree)
        elif self.type in MEASUREMENTS:
            if at.value is None:
                raise f.Unread(self.w.said(at.predicate), "it has no amount that can be read")
            said = bounded(degree, at.value.bound, self._amount(at.value))
        else:
            said = self._change(degree)
        # Who does not run fast may not run, but who does not run faster than Bo does.
        if self.type in PLAIN:
            return self._denied(
                f.given(side.granted(thing), said)
                if not self.denied
                else f.all_of(said, side.granted(thing))
            )
        return f.given(side.granted(thing), self._denied(said))

    def _amount(self, quantity: Quantity) -> f.Degree:
        return amount_on(self.pole.scale, self._counting(quantity))

    def _counting(self, amount: Quantity) -> Quantity:
        """Where points are counted, "8 points" is 8."""
        counted = self.side.counted and self.at.unit and amount.kind == "amount"
        return (
            amount._replace(amounts=(replace(amount.amounts[0], unit="", words=""),))
            if counted
            else amount
        )

    def _is_equal(self) -> bool:
        node = self.at.predicate[0]
        return not {self.w.lower[node], self.w.verb(node)}.isdisjoint(_EQUAL)

    def _comparison(self, thing: f.Term, figure: f.Degree) -> f.Formula:
        at, side, things = self.at, self.side, self.things
        equative, by = self.type in ("at_least", "at_most"), self.by
        if equative and not (by and by.bound) and (self.type == "at_most" or self._is_equal()):
            by = (by or Quantity("none"))._replace(bound="≤" if self.type == "at_most" else "=")
        if (
            equative
            and self.denied
            and by
            and (by.bound == "almost" or (not by.amounts and by.words))
        ):
            by = None

        def against(ground: f.Degree, own: f.Degree = figure) -> f.Formula:
            return exceeding(own, ground, self.pole, by, equative=equative)

        def with_thing(other: f.Term) -> f.Formula:
            theirs = side
            if at.second:
                word = self.w.said(at.second).lower()
                scale = word if scales.dimension(word) else scales.own_pole(word).scale
                theirs = (
                    replace(side, scale=scale)
                    if scales.dimension(scale) or self.w.tag(at.second[0]) != "NOUN"
                    else side
                )
                other = thing if other == f.Name("it") else other
            if isinstance(other, f.Part) and side.noun and other.noun == self.w.plain(side.noun):
                other = other.owner
            if side.noun and not side.counted and self._is_a_part(other):
                theirs = side.rival()
            if self._is_a_match():
                own, rival = _in_match(figure, other), _in_match(theirs.degree(other), thing)
                return against(rival, own)
            return f.given(theirs.granted(other), against(theirs.degree(other)))

        role = at.s.role("ground")
        if at.level and at.level.kind == "share" and isinstance(figure, f.Count):
            whole = replace(figure, body=things.kind(side.noun, figure.variable))
            return against(f.Product(at.level.value, whole))
        if at.level:
            return against(self._amount(at.level))
        if not role and not at.ground and self._is_becoming():
            return against(_at_time(figure, "past"), _at_time(figure, ""))
        if (
            not at.ground
            and at.clause[:1] == (at.start - 1,)
            and self.w.form(at.start - 1) == "the"
        ):
            raise f.Unread(self.w.said(at.clause), CONDITION)
        if role and role.argument == "amount_value":
            return against(f.Limit(self.pole.scale, True, self.w.said(at.ground)))
        if role and (role.argument == "phrase_value" or self._is_another_time()):
            return self._against_clause(thing, against)
        setting = self.w.form(min(at.ground, default=0) - 1)
        if (
            self.w.is_preposition(min(at.ground, default=0) - 1)
            and not at.counterpart
            and self.w.form(at.ground[0] - 2) in ("than", "as")
        ):
            kept = [each for each in side.frame.phrases if each.role != setting]
            there = replace(side, frame=Frame(side.frame.verb, (*kept, Phrase(setting, at.ground))))
            return against(there.degree(thing) if side.slot else there.size(side.noun))
        if side.counted and at.ground and not at.counterpart and (not side.slot or self._is_bare()):
            return against(side.size(at.ground, thing if side.slot else None))
        like = (
            side.named(thing)
            if self.w.is_possessive(max(at.ground, default=0))
            or self.w.form(min(at.ground, default=-1)) in OWNED
            or self.w.form(min(at.ground, default=-2) + 1) == "of"
            else thing
        )
        return things.over(
            at.ground,
            with_thing,
            other=thing,
            like=like,
            choice=not self.denied and not self._under_no(),
        )

    def _is_becoming(self) -> bool:
        """ "Got cheaper" is cheaper than before."""
        earlier = [n for n in self.at.clause if n < self.at.start and self.w.tag(n) == "VERB"]
        return not self.side.noun and any(self.w.verb(n) in cues.BECOMING for n in earlier[-1:])

    def _under_no(self) -> bool:
        return bool(self.topic) and self.w.lower[self.topic[0]] in cues.NEGATIVE_SUBJECTS

    def _is_bare(self) -> bool:
        """In "more books than pens", the ground stands in for the books."""
        return all(self.w.tag(node) in ("NOUN", "ADJ") for node in self.at.ground)

    def _is_a_part(self, other: f.Term) -> bool:
        """In "a better lens than the Z5's lens", the ground is no owner."""
        words = (
            other.words
            if isinstance(other, f.Name)
            else other.noun
            if isinstance(other, f.Part)
            else ""
        )
        return words.lower().endswith(self.w.lower[self.side.noun[-1]])

    def _is_a_match(self) -> bool:
        """Who beat Bo need not have beaten those whom Bo beat."""
        return self.pole.scale == "rank" and self.w.verb(self.at.predicate[0]) in cues.DEFEATING

    def _is_another_time(self) -> bool:
        return is_time(self.w, self.at.ground) and not is_time(self.w, self.topic)

    def _against_clause(self, thing: f.Term, against: "f.Against") -> f.Formula:
        """ "Than before", "than Bo swims", or a degree that only words give: "than I expected"."""
        at, w, side = self.at, self.w, self.side
        run, said = at.ground, w.said(at.ground).lower()
        verb = main_verb(w, run, [n for n in run[:1] if w.tag(n) == "PROPN"])
        found = frame(w, run, verb)
        subject, echo = found.run("subject"), found.verb in ("", "be", "do", "can", "will")
        same = not subject or (
            len(subject) == 1 and w.lower[subject[0]] in ("it", "they", "he", "she")
        )
        times = [each for each in found.phrases if each.role == "time"]
        if same and echo and times and len(found.phrases) == 1 + bool(subject):
            if is_time(w, self.topic):
                return against(side.degree(self.things.term(times[0].run)))
            kept = [each for each in side.frame.phrases if each.role != "time"]
            then = replace(side, frame=Frame(side.frame.verb, (*kept, *times)))
            return f.given(then.granted(thing), against(then.degree(thing)))
        alone = same and echo and found.phrases == (Phrase("subject", subject),)
        if said.removesuffix(" be").endswith(_EARLIER) or (alone and w.tense(run) == "past"):
            return against(_at_time(side.degree(thing), "past"))
        personal = (
            not subject
            or w.parse[subject[0]].xpos == "PRP"
            or "MD" in (w.parse[n].xpos for n in run)
        )
        if (
            verb is None
            or personal
            or not (side.counted or side.frame.verb not in ("", "be", "have") or echo)
        ):
            return against(f.Limit(self.pole.scale, self.pole.sign > 0, w.said(run)))
        noun = found.run("object") if side.counted and found.run("object") else side.noun
        if echo or (side.counted and not found.run("object")):
            mine = [each for each in side.frame.phrases if each.role not in dict(found.phrases)]
            found = Frame(side.frame.verb if echo else found.verb, (*found.phrases, *mine))
        theirs = replace(side, frame=found, slot=subject, noun=noun if side.counted or echo else ())
        body: Body = lambda other: f.given(theirs.granted(other), against(theirs.degree(other)))  # noqa: E731
        return self.things.over(subject, body, other=thing, choice=not self.denied)

    def _extreme(self, degree: f.Degree) -> f.Formula:
        reason = (
            self.w.said(self.at.reason).removeprefix("to ").removeprefix("for ") or "acceptable"
        )
        scale, sign = self.pole
        if self.type == "assetive":
            return f.Compare(degree, toward("≥", sign), f.Limit(scale, sign < 0, reason))
        return exceeding(degree, f.Limit(scale, sign > 0, reason), self.pole, self.by)

    def _change(self, degree: f.Degree) -> f.Formula:
        """The degree was one thing, and is another."""
        at = self.at
        start, end = _at_time(degree, "past"), _at_time(degree, "")
        by = self.by
        if by and by is at.times and by.kind == "share":
            by = by._replace(kind="times", amounts=(f.Amount(by.value**self.pole.sign),))
        ends = ((start, at.level), (end, at.value))
        unit = next((each.unit for _, each in ends if each and each.unit), "")
        return f.all_of(
            *(bounded(one, q.bound, self._amount(_in_unit(q, unit))) for one, q in ends if q),
            exceeding(end, start, self.pole, by),
        )

    def _rank(self) -> int:
        """2 for "second tallest", and 0 for "one of the tallest"."""
        at, w = self.at, self.w
        node = at.start - 1 - (w.form(at.start - 1) == "-")
        if rank := ordinal(w.form(node)):
            at.taken.update(range(node, at.start))
            return rank
        if (w.form(node - 2), w.form(node - 1)) in (("one", "of"), ("some", "of")):
            at.taken.update(range(node - 2, at.start))
            return 0
        return int(w.form(node - 1) != "among")

    def _superlative(self, thing: f.Term) -> f.Formula:
        at, w, side, things = self.at, self.w, self.side, self.things
        x, kind = things.variable(), side.kind
        if at.modifies_figure() and self.topic == at.figure:
            kind, thing = at.figure, self._named_best()
            said = [each for each in side.frame.phrases if each.run[:1] and each.run[0] in at.about]
            side = replace(side, frame=Frame("", (*said,)).with_subject(at.figure))
        role, domain = at.s.role("domain"), at.domain
        clausal = bool(role) and role is not None and role.argument == "phrase_value"
        if side.noun and not side.counted and (clausal or not self.rank):
            kind, thing, side = side.noun, side.named(thing), side.rival()
        before = w.form(domain[0] - 1) if domain else ""
        if before in ("of", "among") and (
            w.is_plural(domain[things.head_end(domain) - 1]) or w.lower[domain[0]] in ("all", "any")
        ):
            among = things.kind(domain, x) if w.lower[domain[-1]] != "all" else f.TRUE
        elif domain:
            among = things.tail(
                (domain[0] - 1, *domain) if w.is_preposition(domain[0] - 1) else domain, x
            )
        else:
            among = f.TRUE
        field = f.all_of(
            things.kind(kind, x),
            among,
            replace(side, kind=()).granted(x) if not side.noun else f.TRUE,
        )
        own, rival = side.degree(thing), side.degree(x)
        member = f.substituted(field, x, thing)
        if self.rank == 1:
            by = self.by and self.by._replace(bound=self.by.bound or "≥")
            others = f.all_of(field, f.Not(f.Same(x, thing)))
            return f.given(
                member, self._denied(f.Every(x, others, exceeding(own, rival, self.pole, by)))
            )
        ahead = f.Count(x, f.all_of(field, exceeding(rival, own, self.pole, None)))
        if self.rank:
            return f.given(
                member, self._denied(f.Compare(ahead, "=", f.Amount(Fraction(self.rank - 1))))
            )
        return f.given(member, self._denied(f.Compare(ahead, "≤", f.Standard("number", False))))

    def _named_best(self) -> f.Term:
        """In "the best part is the lens", the lens. As the subject of another verb, it is a name."""
        at, w = self.at, self.w
        end = max((*at.figure, *at.domain, *at.about))
        rest = tuple(n for n in at.clause if n > end + 1)
        if w.is_auxiliary(end + 1) and w.verb(end + 1) == "be":
            nominal = w.tag(end + 2) in ("DET", "PRON", "NOUN", "PROPN") or w.form(end + 2) == "how"
            if rest and nominal:
                at.taken.update(rest)
                return self.things.term(rest)
        elif main_verb(w, at.free()) is not None and self.rank and not self.denied:
            return f.Name(w.said(range(at.start, at.figure[-1] + 1)))
        return f.Unsaid()


def _at_time(degree: f.Degree, time: f.Time) -> f.Degree:
    def moved(node: f.Node) -> f.Node:
        return replace(node, time=time) if isinstance(node, f.Event) else node.mapped(moved)

    return replace(degree, time=time) if isinstance(degree, f.Measure) else degree.mapped(moved)


def _in_match(degree: f.Degree, rival: f.Term) -> f.Degree:
    if not isinstance(degree, f.Measure):
        return degree
    return replace(degree, respects=(*degree.respects, f.Argument("against", rival)))


def _in_unit(quantity: Quantity, unit: str) -> Quantity:
    """ "From 25 minutes to 50"."""
    if quantity.unit or quantity.kind != "amount":
        return quantity
    return quantity._replace(amounts=(replace(quantity.amounts[0], unit=unit),))
