"""The meaning of a noun phrase: a term, or a quantifier that binds a variable."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from itertools import count

from cmpwb.language import lexicon
from cmpwb.reasoning import degrees, scales
from cmpwb.reasoning import forms as f
from cmpwb.reasoning.degrees import ZERO, Grade
from cmpwb.reasoning.forms import Unread
from cmpwb.reasoning.noun_syntax import (
    DEMONSTRATIVES,
    PERSONS,
    UNIVERSAL,
    NounSyntax,
    is_first_name,
)
from cmpwb.reasoning.phrasing import NOMINAL, Phrasing
from cmpwb.reasoning.quantities import Quantity
from cmpwb.reasoning.scales import Pole

Scope = Callable[[f.Term], f.Formula]
Side = Callable[[f.Term], f.Degree]

_THINGS = ("it", *DEMONSTRATIVES, "mine", "yours", "ours", "theirs", "his", "hers")
_RELATIVES = ("who", "whom", "which", "that")
# A former student is no student now, and an alleged thief may or may not be one.
_FORMER = ("former", "ex", "erstwhile", "onetime")
_PRIVATIVE = ("fake", "false", "counterfeit", "imaginary", "fictional", "mock", "pretend", "toy")
_MODAL = frozenset(
    "alleged supposed possible potential probable likely apparent suspected presumed putative "
    "future prospective aspiring previous next last same different average typical only main "
    "first second third artificial".split()
)
_GENERAL = ("person", "people", "thing", "one", "individual")
_OWN = ("flat", "compound", "goeswith")


class NounReader(NounSyntax, ABC):
    """`context` holds the text's plain adjectives, which say whether short is opposed to tall or to
    long. `exact` reads "3 inches taller" as just that. `asserted` is false for a hypothesis."""

    def __init__(
        self, phrasing: Phrasing, context: Collection[str], *, exact: bool, asserted: bool
    ) -> None:
        super().__init__(phrasing)
        self.context, self.exact, self.asserted = context, exact, asserted
        # What the descriptions take for granted: the red car is a car, and is red.
        self.facts: list[f.Formula] = []
        # Words that were given a meaning, though perhaps not their whole or their right one.
        self.doubts: list[f.Gap] = []
        self.read_grades: list[Grade] = []
        # Whether the predicate that is being read is denied.
        self.denied = False
        self.bound: dict[int, f.Term] = {}
        self._names: Iterator[str] = ("xyz"[n] if n < 3 else f"x{n - 1}" for n in count())

    @abstractmethod
    def clause(self, head: int) -> f.Formula: ...

    @abstractmethod
    def against(
        self, grade: Grade, pole: Pole, side: Side, figure: f.Term, among: str = ""
    ) -> f.Formula: ...

    def variable(self) -> f.Variable:
        return f.Variable(next(self._names))

    def pole(self, grade: Grade, thing: f.Term | None = None, noun: str = "") -> Pole:
        named = isinstance(thing, f.Name) and (is_first_name(thing) or thing.words in PERSONS)
        person = named or lexicon.word_class(noun, "NOUN") == "noun.person"
        found = scales.poles(grade.word, self.context, person=person)
        if len(found) > 1:
            raise Unread(grade.word, f"it may be about {' or '.join(p.scale for p in found)}")
        return found[0]

    def phrase(
        self,
        node: int,
        scope: Scope,
        *,
        free_choice: bool = False,
        other_than: f.Term | None = None,
        generic: bool = False,
    ) -> f.Formula:
        """`scope` said of the phrase. After "than", "any" means every one and "or" means each:
        that is `free_choice`. With `generic`, a bare plural names a kind."""
        if node in self.bound:
            return scope(self.bound[node])
        members, joint = self.coordinated(node)
        if len(members) > 1 and any(self._shares_words(members[0], m) for m in members[1:]):
            raise self.unread(node, "it is not clear which words the conjuncts share")
        each = [self._single(m, scope, free_choice, other_than, generic) for m in members]
        if joint == "nor":
            return f.all_of(*map(f.Not, each))
        return f.Or(tuple(each)) if joint == "or" and not free_choice else f.all_of(*each)

    def _shares_words(self, first: int, other: int) -> bool:
        """ "Every boy and girl", "red cars and vans"."""
        bare = self.p.tags[other] == "NOUN" and self.is_bare(other)
        return bare and bool(
            self.p.dependents(first, "det", "amod", "poss") or first in self.p.counts
        )

    def _single(
        self, node: int, scope: Scope, free_choice: bool, other_than: f.Term | None, generic: bool
    ) -> f.Formula:
        p, determiner = self.p, self.determiner(node)
        if p.tags[node] not in NOMINAL or node in p.measures:
            raise self.unread(node)
        counted = p.counts.get(node)
        if any(not p.grades[c].rank for c in p.dependents(node, "amod") if c in p.grades):
            # To have one of the best lenses is not to have just one.
            counted, determiner = None, "a"
        if counted and not isinstance(counted, str):
            if determiner:
                raise self.unread(node)
            return self.how_many(node, counted, scope)
        existential = p.relations[node] == "nsubj" and p.dependents(p.heads[node], "expl")
        named = not determiner and not existential and (generic or not self.is_plural(node))
        if determiner == "the" or named:
            return scope(self.term(node))
        x = self.variable()
        kind = self.description(node, x)
        if determiner in ("most", "several"):
            size = f.Count(x, f.all_of(kind, scope(x)))
            if determiner == "several":
                return f.Compare(size, "≥", f.Amount(Fraction(2)))
            return f.Compare(size, ">", f.Product(Fraction(1, 2), f.Count(x, kind)))
        universal = determiner in UNIVERSAL or (determiner == "any" and free_choice)
        if other_than and (universal or determiner in ("any", "no")):
            kind = f.all_of(kind, f.Not(f.Same(x, other_than)))
        if determiner in UNIVERSAL and self.asserted and f.free_variables(kind) <= {x}:
            # Nobody says "every boy" where there are none.
            self.facts.append(f.Some(x, kind, f.TRUE))
        if universal:
            return f.Every(x, kind, scope(x))
        if determiner not in ("", "a", "some", "any", "no"):
            raise self.unread(node)
        some = f.Some(x, kind, scope(x))
        return f.Not(some) if determiner == "no" else some

    def how_many(
        self, node: int, counted: Grade | Quantity, scope: Scope, *, denied: bool = False
    ) -> f.Formula:
        """A bare number is exact, but "did not solve nine" means fewer than nine."""
        x = self.variable()
        kind = self.description(node, x)
        size = f.Count(x, f.all_of(kind, scope(x)), self.is_mass(node))
        if isinstance(counted, Quantity):
            share = counted.kind == "share"
            if counted.value > 1 and not self.is_plural(node) and self.kind(node) != "noun.animal":
                # "10 am" and "12 March", but not "six fish".
                self.doubts.append(f.Gap(self.p.quoted(node), "it may not be a number of things"))
            target = (
                f.Product(counted.value, f.Count(x, kind))
                if share
                else degrees.amount_on("number", counted, self.p.quoted(node))
            )
            formula = degrees.bounded(size, counted.bound, target, "≥" if denied else "=")
            return f.Given(f.Some(x, kind, f.TRUE), formula) if share else formula
        if counted.kind in ("more", "as", "most"):
            raise self.unread(node)
        self.read_grades.append(counted)
        pole = Pole("amount" if size.mass else "number", 1)
        formula = degrees.against_standard(counted, pole, size, self.noun(node))
        # Whoever says "few" suggests some, though "few" is true of none.
        some = counted.kind == "plain" and counted.sign < 0 and self.asserted and not denied
        return f.Given(f.Compare(size, ">", ZERO), formula) if some else formula

    def term(self, node: int, without: Collection[int] = ()) -> f.Term:
        """A definite phrase. The same words name the same thing."""
        p, word = self.p, self.p.lower[node]
        rest = [c for c in p.dependents(node) if c not in (*self.outside(node), *without)]
        if p.tags[node] in ("PRON", "DET") and p.words[node].xpos != "PRP$":
            if word not in (*PERSONS, *_THINGS) or rest:
                raise self.unread(node)
            return f.Name(PERSONS.get(word, word))
        for child in rest:
            if p.relations[child] not in (*_OWN, "det", "poss", "amod", "nmod", "nummod", "acl"):
                raise self.unread(child)
        owners = [
            child
            for child in rest
            if (p.relations[child] == "poss" and p.tags[child] != "PRON")
            or (p.relations[child] == "nmod" and self.preposition(child) == "of")
        ]
        plain = all(p.relations[c] in ("det", "compound") for c in rest if c not in owners)
        term: f.Term = self.name(node, without)
        if len(owners) == 1 and plain and p.tags[node] == "NOUN":
            if self.determiner(owners[0]) != "the" or p.dependents(owners[0], "conj"):
                raise self.unread(node)
            term = f.Part(self.noun(node, as_said=True), self.term(owners[0]))
            self.facts.append(self.holds("have", term.owner, term))
            without = [*without, *owners]
        if p.tags[node] == "NOUN" and not self.is_plural(node) and self.determiner(node):
            self._grant(node, term, without)
        elif any(self._compares(child) for child in rest):
            raise self.unread(node)
        return term

    def _compares(self, node: int) -> bool:
        grades = map(self.p.grade_at, self.p.below(node))
        return any(grade and grade.ground is not None for grade in grades)

    def _grant(self, node: int, term: f.Term, without: Collection[int]) -> None:
        """A description that cannot be taken apart still names one thing."""
        before = len(self.read_grades)
        try:
            self.facts.append(self.description(node, term, without))
        except Unread as error:
            if self._compares(node):
                raise
            self.doubts.append(error.gap)
        del self.read_grades[before:]

    def holds(self, verb: str, subject: f.Term, thing: f.Term) -> f.Formula:
        return f.Happens(
            f.Event(verb, (f.Argument("subject", subject), f.Argument("object", thing)))
        )

    def description(
        self, node: int, x: f.Term, without: Collection[int] = (), time: f.Time = ""
    ) -> f.Formula:
        """That x is such a thing. Adjectives apply from the noun outwards."""
        p, noun = self.p, self.noun(node)
        skipped = (*self.outside(node), *without, *p.dependents(node, "det", "compound"))
        rest = [child for child in p.dependents(node) if child not in skipped]
        adjectives = [
            c
            for c in rest
            if p.relations[c] == "amod" or (c in p.grades and not p.dependents(c, "nsubj"))
        ]
        adjectives += [c for each in adjectives for c in p.dependents(each, "conj")]
        formula: f.Formula = f.TRUE if noun in ("thing", "one") else f.Holds(noun, (x,), time)
        if noun.split()[0] in _PRIVATIVE and " " in noun:
            formula = f.Holds(noun.replace(" ", "-"), (x,), time)
        for child in rest:
            if child not in adjectives:
                formula = f.all_of(formula, self._modifier(child, x))
        # One that follows the noun comes first: "the best phone available".
        adjectives.sort(key=lambda child: node - child)
        for place, child in enumerate(adjectives):
            word, grade = p.lower[child], p.grades.get(child)
            if word in (*_FORMER, *_PRIVATIVE, *_MODAL) and not p.dependents(child):
                if time or (grade and grade.kind != "plain"):
                    raise self.unread(child)
                noun = f"{word}-{p.said(child + 1, node).lower().replace(' ', '-')}"
                if not self.is_proper(node):
                    noun = noun.removesuffix(p.lower[node]) + p.lemma(node)
                now = f.Not(formula) if word not in _MODAL else f.TRUE
                past = f.Holds(self.noun(node), (x,), "past") if word in _FORMER else f.TRUE
                formula = f.all_of(f.Holds(noun, (x,)), past, now)
            elif grade and grade.kind == "most":
                inner = [*without, *adjectives[place:]]
                field = lambda y: self.description(node, y, inner, time)  # noqa: B023, E731
                best = self.superlative(child, x, field, noun, time)
                formula = f.given(formula, best) if grade.rank == 1 else f.all_of(formula, best)
            elif grade and grade.kind in ("more", "as"):
                formula = f.given(formula, self.attribute(child, x, noun, time))
            elif word != "other":
                formula = f.all_of(formula, self.attribute(child, x, noun, time))
        return formula

    def _modifier(self, node: int, x: f.Term) -> f.Formula:
        p, relation = self.p, self.p.relations[node]
        if relation == "poss":
            owner = f.Name(p.lower[node]) if p.tags[node] == "PRON" else self.term(node)
            return self.holds("have", owner, x)
        if relation in ("nmod", "obl") and self.preposition(node):
            return self.related(node, x)
        if p.lower[node] == "else":
            return f.TRUE
        pronouns = [c for c in p.dependents(node, "nsubj", "obj") if p.lower[c] in _RELATIVES]
        if relation != "acl" or len(pronouns) != 1:
            raise self.unread(node)
        self.bound[pronouns[0]] = x
        return self.clause(node)

    def related(self, node: int, x: f.Term, without: Collection[int] = ()) -> f.Formula:
        """ "In Asia" of x. To be one of the boys is to be a boy."""
        word = self.preposition(node)
        if word == "of" and self.p.quoted(node).lower() == "of all":
            return f.TRUE
        if (
            word in ("of", "among")
            and self.is_plural(node)
            and self.determiner(node) in ("the", "all")
        ):
            return self.description(node, x, without)
        if word in ("of", "among") and self.p.dependents(node, "conj"):
            members, _ = self.coordinated(node)
            return f.Or(tuple(f.Same(x, self.term(member)) for member in members))
        if without:
            return f.Holds(word, (x, self.term(node, without)))
        return self.phrase(node, lambda y: f.Holds(word, (x, y)), generic=True)

    def side(
        self, grade: Grade, x: f.Term, noun: str, respects: tuple[f.Argument, ...], time: f.Time
    ) -> tuple[Pole, Side]:
        """The scale of an adjective that is said of x, and any thing's degree on it."""
        if isinstance(x, f.Part) and (sign := scales.magnitude(grade.word, x.noun)):
            part, scale = x.noun, scales.noun_scale(x.noun)

            def owned(y: f.Term) -> f.Degree:
                owner = y.owner if isinstance(y, f.Part) and y.noun == part else y
                return f.Measure(scale, owner, respects, time)

            return Pole(scale, sign), owned
        pole = self.pole(grade, x, noun)
        if any(respect.role.startswith("to ") and not respect.term for respect in respects):
            pole = scales.task_pole(grade.word) or pole
        described = noun or (x.words if isinstance(x, f.Name) and not x.proper else "")
        if pole.scale == "height" and scales.magnitude(grade.word, described):
            pole = pole._replace(scale="level")
        if noun and noun not in _GENERAL and scales.depends_on_noun(grade.word):
            respects = (*respects, f.Argument("as", f.Name(noun)))
        return pole, lambda y: f.Measure(pole.scale, y, respects, time)

    def attribute(self, node: int, x: f.Term, noun: str = "", time: f.Time = "") -> f.Formula:
        """An adjective before a noun. A small elephant is small for an elephant."""
        p, grade = self.p, self.p.grades.get(node)
        joints = [c for c in p.dependents(node, "cc") if p.lower[c] in ("and", "but")]
        others = [*joints, *p.dependents(node, "conj")]
        rest = [child for child in p.dependents(node) if child not in others]
        if p.lower[node] in (*_FORMER, *_PRIVATIVE, *_MODAL) and others:
            raise self.unread(node)
        if grade is None:
            if any(p.relations[c] not in _OWN and p.form(c + 1) != "-" for c in rest):
                raise self.unread(node)
            return f.Holds(p.quoted(node, others).lower(), (x,), time)
        if rest:
            raise self.unread(rest[0])
        pole, side = self.side(grade, x, noun, (), time)
        relative = scales.is_measured(pole.scale) or scales.depends_on_noun(grade.word)
        return self.against(grade, pole, side, x, noun if relative and noun not in _GENERAL else "")

    def superlative(
        self, node: int, x: f.Term, field: Scope, noun: str = "", time: f.Time = ""
    ) -> f.Formula:
        grade, y = self.p.grades[node], self.variable()
        if noun and (rest := self.p.dependents(node)):
            raise self.unread(rest[0])
        self.read_grades.append(grade)
        pole, side = self.side(grade, x, noun, (), time)
        return degrees.ranked(grade, pole, (side(x), side(y)), (x, y), field(y))
