"""The meaning of a clause, put together from its subject, its predicate and its degree phrase.

Every word must be given a meaning. At the first that cannot be, reading stops with `Unread`.
"""

from collections.abc import Sequence
from dataclasses import replace

from cmpwb.reasoning import forms as f
from cmpwb.reasoning.actions import action_of
from cmpwb.reasoning.arguments import argument, is_one_thing
from cmpwb.reasoning.copulas import adjective_predicate, measure_predicate, noun_predicate
from cmpwb.reasoning.degrees import Grade
from cmpwb.reasoning.frames import Frame, frame_of
from cmpwb.reasoning.grounds import against, compare
from cmpwb.reasoning.noun_syntax import UNIVERSAL
from cmpwb.reasoning.nouns import NounReader, Scope, Side
from cmpwb.reasoning.phrasing import NOMINAL
from cmpwb.reasoning.quantities import Quantity
from cmpwb.reasoning.scales import Pole
from cmpwb.reasoning.verbs import verb_predicate


class ClauseReader(NounReader):
    def sentence(self) -> f.Formula:
        return self.clause(self.p.root)

    def clause(self, head: int) -> f.Formula:
        p = self.p
        conditions = [
            child
            for child in p.dependents(head, "advcl")
            if [p.lower[mark] for mark in p.dependents(child, "mark")] == ["if"]
        ]
        then = [c for c in p.dependents(head, "advmod") if p.lower[c] == "then" and conditions]
        marks = [
            c for c in p.dependents(head, "mark") if p.lower[c] in ("if", "that") and head != p.root
        ]
        if (judged := self._true_or_false(head)) is not None:
            return judged
        frame = frame_of(self, head, [*conditions, *then, *marks])
        own = [c for c in frame.conjuncts if p.dependents(c, "nsubj", "expl")]
        frame.conjuncts = [c for c in frame.conjuncts if c not in own]
        formula = self._joined([self.statement(frame), *map(self.clause, own)], own)
        if conditions:
            return f.Or((f.Not(f.all_of(*map(self.clause, conditions))), formula))
        return formula

    def _true_or_false(self, head: int) -> f.Formula | None:
        """ "It is not true that Ann is tall"."""
        p = self.p
        inner, it = p.dependents(head, "csubj", "ccomp"), p.dependents(head, "expl")
        if p.lower[head] not in ("true", "false") or len(inner) != 1 or not it:
            return None
        frame = frame_of(self, head, [*inner, *it])
        if frame.others or frame.conjuncts or frame.subject is not None or frame.time:
            raise self.unread(head)
        formula = self.clause(inner[0])
        return f.Not(formula) if frame.denied != (p.lower[head] == "false") else formula

    def _joined(self, formulas: Sequence[f.Formula], later: Sequence[int]) -> f.Formula:
        p = self.p
        joints = {p.lower[c] for node in later for c in p.dependents(node, "cc")}
        if joints == {"or"}:
            return f.Or(tuple(formulas))
        if not joints <= {"and", "but", "yet"}:
            raise self.unread(later[-1])
        return f.all_of(*formulas)

    def statement(self, frame: Frame) -> f.Formula:
        """The subject, with each predicate that is said of it."""
        subject = frame.subject
        if subject is None:
            if self.exact:
                raise self.unread(frame.head, "there is no subject")
            return self._predicates(frame, f.Unsaid())
        if frame.existential:
            return self._there_is(frame, subject)
        if subject in self.bound:
            return self._predicates(frame, self.bound[subject])
        if frame.denied and self.determiner(subject) in UNIVERSAL:
            raise self.unread(subject, 'it may mean "none" or "not all"')
        formula = self._of_subject(frame, subject)
        return f.Not(formula) if self.not_before(subject) else formula

    def _of_subject(self, frame: Frame, subject: int) -> f.Formula:
        p, grade = self.p, self.p.grade_at(subject)
        # In a question or a condition, "any boy" is some boy.
        some = p.lower[-1] == "?" or "if" in map(p.form, p.dependents(frame.head, "mark"))
        if self.determiner(subject) == "any" and not some and not self.asserted:
            raise self.unread(subject, 'it may mean "some" or "every"')
        if grade and grade.kind in ("more", "as"):
            return self._more_subjects(subject, grade, lambda x: self._predicates(frame, x))
        if (alike := self._each_other(frame, subject)) is not None:
            return alike
        return self.phrase(
            subject,
            lambda x: self._predicates(frame, x),
            free_choice=self.determiner(subject) == "any" and not some,
            other_than=self._named_ground(frame),
            generic=True,
        )

    def _named_ground(self, frame: Frame) -> f.Term | None:
        """ "Everyone is taller than Bo" is not about Bo."""
        p = self.p
        grades = [g for n in (frame.head, *frame.others) if (g := p.grade_at(n))]
        if frame.conjuncts or len(grades) != 1 or (ground := grades[0].ground) is None:
            return None
        [ground, *_] = [*p.dependents(ground, "nsubj"), ground]
        named = self.is_proper(ground) and is_one_thing(self, ground)
        return self.name(ground) if named else None

    def _each_other(self, frame: Frame, subject: int) -> f.Formula | None:
        """ "Ann and Bo are equally tall"."""
        grade, (members, joint) = self.p.grades.get(frame.head), self.coordinated(subject)
        equal = grade and grade.kind == "as" and grade.quantity == Quantity("none", "=")
        if not grade or not equal or grade.ground is not None or grade.level or len(members) != 2:
            return None
        definite = all(self.determiner(member) == "the" for member in members)
        if frame.others or frame.conjuncts or joint != "and" or not definite:
            return None
        one, other = map(self.term, members)
        pole, side = self.side(grade, one, "", (), frame.time)
        formula = compare(self, grade, pole, side(one), side(other))
        return f.Not(formula) if frame.denied else formula

    def _there_is(self, frame: Frame, subject: int) -> f.Formula:
        p, grade = self.p, self.p.grade_at(subject)
        if p.lemma(frame.head) != "be" or frame.conjuncts or self.determiner(subject) == "the":
            raise self.unread(frame.head)

        def placed(x: f.Term) -> f.Formula:
            there = f.Holds("there", (x,), frame.time) if frame.time else f.TRUE
            return f.all_of(there, *(self._modifier(child, x) for child in frame.others))

        if grade and grade.kind in ("more", "as"):
            formula = self._more_subjects(subject, grade, placed)
        else:
            formula = argument(self, subject, placed, frame.denied)
        return f.Not(formula) if frame.denied else formula

    def _more_subjects(self, node: int, grade: Grade, scope: Scope) -> f.Formula:
        """ "More boys than girls smiled"."""
        x = self.variable()

        def size(noun: int) -> f.Count:
            return f.Count(x, f.all_of(self.description(noun, x), scope(x)), self.is_mass(node))

        ground = grade.ground
        if ground is not None and (self.p.tags[ground] != "NOUN" or not self.is_bare(ground)):
            raise self.unread(ground)
        if any(self.p.dependents(n, "conj", "case") for n in (node, ground) if n is not None):
            raise self.unread(node)
        return compare(
            self, grade, Pole("number", 1), size(node), None if ground is None else size(ground)
        )

    def _predicates(self, frame: Frame, x: f.Term) -> f.Formula:
        later = [
            replace(frame_of(self, c, shared=frame), subject=frame.subject) for c in frame.conjuncts
        ]
        if deeper := [c for each in later for c in each.conjuncts]:
            raise self.unread(deeper[0])
        joints = {self.p.lower[c] for n in frame.conjuncts for c in self.p.dependents(n, "cc")}
        under = frame.denied and any(not self.p.dependents(e.head, "cop", "aux") for e in later)
        if (under and joints == {"or"}) or (joints == {"nor"} and not frame.denied):
            each = [self.predicate(replace(one, denied=True), x) for one in (frame, *later)]
            return f.all_of(*each)
        if under and joints != {"but"}:
            raise self.unread(later[0].head, "it is not clear how far the denial reaches")
        return self._joined([self.predicate(one, x) for one in (frame, *later)], frame.conjuncts)

    def predicate(self, frame: Frame, x: f.Term) -> f.Formula:
        p, head = self.p, frame.head
        self.denied = frame.denied
        if p.tags[head] == "VERB" and not frame.copular:
            formula = verb_predicate(self, action_of(self, frame), x)
        elif not frame.copular and (self.exact or head not in p.grades):
            raise self.unread(head)
        elif head in p.measures:
            formula = measure_predicate(self, frame, x)
        elif p.tags[head] in NOMINAL and head not in p.grades:
            formula = noun_predicate(self, frame, x)
        else:
            formula = adjective_predicate(self, frame, x)
        return f.Not(formula) if frame.denied else formula

    def against(
        self, grade: Grade, pole: Pole, side: Side, figure: f.Term, among: str = ""
    ) -> f.Formula:
        return against(self, grade, pole, side, figure, among)
