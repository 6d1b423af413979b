"""A logical form from a structure's roles alone, for a clause that cannot be read in full."""

from collections.abc import Iterator
from itertools import groupby

from cmpwb.language import cues
from cmpwb.reasoning import degrees, scales
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import word_order as order
from cmpwb.reasoning.clauses import ClauseReader
from cmpwb.reasoning.context import asides, is_unlike, may_be_owner
from cmpwb.reasoning.degree_words import OPERATORS
from cmpwb.reasoning.degrees import KINDS, Grade
from cmpwb.reasoning.frames import IDLE
from cmpwb.reasoning.idioms import STANDARDS
from cmpwb.reasoning.noun_syntax import UNIVERSAL
from cmpwb.reasoning.nouns import Scope
from cmpwb.reasoning.phrasing import NOMINAL
from cmpwb.reasoning.quantities import BOUND_TYPES, Quantity, quantity, unit_dimension
from cmpwb.reasoning.quantity_words import NOUNS
from cmpwb.reasoning.role_checks import AMOUNT_ROLES, governor_of, nodes_of, unclear_scale
from cmpwb.reasoning.scales import Pole
from cmpwb_store.records import Role, Span, Structure
from cmpwb_store.structure_labels import PLAIN

_WORDLESS = (*OPERATORS, *cues.OPERATORS, "much", "many")
_VAGUE = frozenset(
    "most many some few several no none neither either nothing nobody anything anyone everything "
    "everyone something someone one".split()
)
_LINKS = ("than", "then", "as", "compared", "comparison", *cues.ARTICLES)
_LEFT_OUT = "the form leaves this out"


class RoleReader:
    def __init__(self, reader: ClauseReader, structure: Structure, head: int) -> None:
        self.reader, self.p, self.structure, self.head = reader, reader.p, structure, head
        self.predicate = self.p.node_at(structure.predicate)
        self.anchor = self.p.owner(self.predicate)
        self.gaps: list[f.Gap] = []
        self.used = {self.predicate}
        self.verb = ""
        self.governor = governor_of(self.p, structure)
        self.noun = order.modified_noun(self.p, self.predicate)
        self.compound = unclear_scale(self.p, structure)

    def form(self) -> f.Form:
        number = self.p.measures.get(self.anchor) or self.p.counts.get(self.anchor)
        if isinstance(number, Quantity) and number.kind == "amount":
            return f.Form(self._number(number), (*self.gaps, *self._left_out()))
        pole, second = self._poles()
        if self.compound:
            self.gaps.append(f.Gap(self.compound, "it is not clear which words name the scale"))
            pole = Pole("?", pole.sign if self.p.lower[self.predicate] not in OPERATORS else 1)
        grade = self._grade()
        figure, negated = self.structure.role("figure"), self.structure.negated
        said = self._head(figure)
        if said is not None and self.p.owner(said) == self.anchor and self.anchor in self.p.grades:
            # An adjective is not said of itself.
            self.gaps.append(f.Gap(self._words(figure), "it is not clear what this is said of"))
            figure = None
        if grade.kind == "most" and self._is_only_the_field(figure, grade):
            figure = None

        held = self._held(figure) if grade.kind == "most" else ""

        def of(x: f.Term) -> f.Formula:
            x = f.Part(held, x) if held else x
            try:
                formula = self._statement(grade, pole, second, x)
            except f.Unread:
                formula = self._without_amount(grade, pole, second, x)
            return f.Not(formula) if negated else formula

        formula = self._each(figure, of, ground=False)
        return f.Form(formula, (*self.gaps, *self._left_out()))

    def _held(self, figure: Role | None) -> str:
        """In "the K9 has the best lens", it is the K9's lens that is best."""
        p, verb, node = self.p, self.governor, self._head(figure)
        if node is None or self.noun is None or node > verb or p.lemma(verb) != "have":
            return ""
        self.used.add(verb)
        return self._kind(self.noun)

    def _is_only_the_field(self, figure: Role | None, grade: Grade) -> bool:
        """ "The best game ever" and "one of the best games" do not say which game it is."""
        p, node = self.p, self._head(figure)
        if node is None or p.owner(node) not in (self.anchor, p.heads[self.anchor]):
            return False
        return not grade.rank or (p.owner(node) == self.head and not p.dependents(node, "nsubj"))

    def _number(self, number: Quantity) -> f.Formula:
        """ "Less than two hours" and "more than 10 calls" are amounts, whatever has them."""
        p = self.p
        self.used.update(n for n in range(self.anchor + 1) if p.owner(n) == self.anchor)
        # The "no" of "no more than" is in the bound already.
        negated = self.structure.negated and p.form(self.predicate - 1) != "no"
        if not number.unit:
            size = f.Measure("number", f.Name(p.lower[self.anchor]))
            if number.value < 1 or not self.reader.is_plural(self.anchor):
                self.gaps.append(f.Gap(p.quoted(self.anchor), "it is not clear what is counted"))
                size = f.Measure("?", f.Unsaid())
            counted = degrees.bounded(size, number.bound, number.degree)
            return f.Not(counted) if negated else counted
        scale = scales.DIMENSION_SCALES.get(unit_dimension(number.unit), "amount")
        verb = p.lemma(p.heads[self.anchor]) if p.heads[self.anchor] >= 0 else ""
        own = p.dependents(self.anchor, "cop") or verb in scales.MEASURE_VERBS

        def of(x: f.Term) -> f.Formula:
            formula = degrees.bounded(f.Measure(scale, x), number.bound, number.degree)
            return f.Not(formula) if negated else formula

        figure = self.structure.role("figure")
        other = p.owner(self._head(figure) or 0) != self.anchor
        return self._each(figure if own and other else None, of, ground=False)

    def _without_amount(self, grade: Grade, pole: Pole, second: str, x: f.Term) -> f.Formula:
        """An amount that makes no sense on the scale is left unsaid."""
        self.gaps.append(f.Gap(grade.words, "the amount is not understood"))
        if grade.kind in ("as", "measure") or self.structure.negated:
            unknown = f.Amount(degrees.ZERO.value, "", "?")
            return f.Compare(self._measure(pole.scale, x), "=", unknown)
        grade.quantity = None
        return self._statement(grade, pole, second, x)

    def _nodes(self, role: Role | None) -> list[int]:
        nodes = nodes_of(self.p, role)
        self.used.update(nodes)
        return nodes

    def _words(self, role: Role | None) -> str:
        nodes = self._nodes(role)
        nodes = nodes[len(nodes) > 1 and self.p.lower[nodes[0]] in cues.ARTICLES :]
        return self.p.said(nodes[0], nodes[-1]) if nodes else "?"

    def _head(self, role: Role | None) -> int | None:
        return self.p.node_at(role.head) if role and role.head else None

    def _is_of_action(self, figure: int | None, *, amount: bool) -> bool:
        """ "Runs faster" and "gets more" measure an action, and "gets older" does not."""
        p, verb = self.p, self.governor
        if p.tag(verb) != "VERB" or self.noun is not None or self.anchor not in p.grades:
            return False
        linking = p.lemma(verb) in cues.BEING and not (amount and p.lemma(verb) == "get")
        own = p.form(verb - 1) != "to" if figure is None else figure < verb
        return own and not linking and self.structure.type != "superlative"

    def _poles(self) -> tuple[Pole, str]:
        """The figure's end of its scale, and the ground's scale."""
        p, structure, word = self.p, self.structure, self.p.lower[self.predicate]
        roles = [role for role in structure.roles if role.role == "scale"]
        heads = [node for role in roles if (node := self._head(role)) is not None]
        self.used.update(heads)
        nouns = [p.lemma(node) for node in heads if p.tags[node] in NOMINAL]
        words = [word, *(p.lower[node] for node in heads if p.tags[node] not in NOMINAL)]
        words = [each for each in words if each not in _WORDLESS]
        figure, above = self._head(structure.role("figure")), self.governor
        noun = p.lemma(figure) if figure is not None and p.tags[figure] == "NOUN" else ""
        if self._is_of_action(figure, amount=not words):
            self.verb = p.lemma(above)
            self.used.add(above)
        if structure.type == "measurement_implicit":
            return Pole(nouns[0] if nouns else "amount", 1), ""
        if p.tags[self.predicate] == "VERB" and structure.type not in PLAIN:
            return Pole(nouns[0] if nouns else "degree", 1), ""
        if not words:
            counted = self.anchor in p.counts and self.reader.is_plural(self.anchor)
            scale = scales.MEASURE_VERBS.get(self.verb, "number" if counted else "amount")
            if self.anchor in p.counts and figure != self.anchor:
                nouns = [f"{scale}_of_{p.lower[self.anchor]}"]
                self.used.add(self.anchor)
            if not (self.verb or nouns or self.anchor in p.counts):
                self.gaps.append(f.Gap(p.words[self.predicate].text, "no scale is named"))
                scale = "?"
            self.verb = "" if self.verb in scales.MEASURE_VERBS else self.verb
            return Pole(nouns[0] if nouns else scale, 1), ""
        person = figure is not None and self.reader.is_person(figure)
        first = scales.poles(words[0], self.reader.context, person=person)[0]
        last = scales.poles(words[-1], self.reader.context)[0]
        adjective = order.adjective_at(p, self.predicate)
        if self.verb or p.tags[adjective] == "ADV":
            first = scales.manner_pole(words[0]) or first
        if p.form(adjective + 1) == "to":
            first = scales.task_pole(words[0]) or first
        if nouns:
            sign = scales.magnitude(words[0], nouns[0])
            scale = scales.noun_scale(nouns[0]) if sign else f"{first.scale}_of_{nouns[0]}"
            return Pole(scale, sign or first.sign), ""
        if sign := scales.magnitude(words[0], noun):
            return Pole("level" if first.scale == "height" else first.scale, sign), ""
        if (figure is None or self.verb) and scales.adjective(words[0]) in ("high", "low"):
            return Pole("level", first.sign), ""
        return first, last.scale if len(words) > 1 else ""

    def _grade(self) -> Grade:
        p, structure, word = self.p, self.structure, self.p.lower[self.predicate]
        lower = structure.type == "less" or word in ("least", "fewest")
        grade = Grade(KINDS[structure.type], word, word, sign=-1 if lower else 1)
        # The degree phrase's own words add what has no role: second, very, almost.
        if (said := p.grade_at(self.anchor)) and said.kind == grade.kind:
            grade.rank, grade.intensity, grade.quantity = said.rank, said.intensity, said.quantity
            grade.sign = said.sign if not said.word else grade.sign
            self.used.update(n for n in range(self.anchor) if p.owner(n) == self.anchor)
            if not said.rank:
                self.used.update(n for n in range(self.anchor)[-5:] if p.lower[n] in ("one", "of"))
        if grade.kind == "most" and order.is_one_of_several(p, self.predicate):
            grade.rank = 0
        if grade.quantity and grade.quantity.kind == "none" and structure.negated:
            grade.quantity = None  # "Does not run nearly as often" denies "as often".
        if structure.type == "at_most":
            grade.quantity = Quantity("none", "≤")
        if reason := structure.role("reason"):
            grade.reason = self._words(reason)
        for role in filter(None, map(structure.role, AMOUNT_ROLES)):
            nodes = self._nodes(role) or [self.predicate]
            nodes += [self.predicate] * (structure.type == "measurement_implicit")
            grade.words = p.said(min(nodes), max(nodes))
            if found := quantity(grade.words):
                bound = BOUND_TYPES[role.bound.argument] if role.bound else found.bound
                grade.quantity = grade.quantity or found._replace(bound=bound)
                self.used.update(p.syntax.covering(role.bound.span) if role.bound else ())
            elif not grade.quantity:
                self.gaps.append(f.Gap(grade.words, "the amount is not understood"))
        return grade

    def _measure(self, scale: str, x: f.Term) -> f.Measure:
        return f.Measure(scale, f.Event(self.verb, (f.Argument("subject", x),)) if self.verb else x)

    def _statement(self, grade: Grade, pole: Pole, second: str, x: f.Term) -> f.Formula:
        own, ground = self._measure(pole.scale, x), self.structure.role("ground")
        if grade.kind == "most":
            y = f.Variable("x") if x != f.Variable("x") else self.reader.variable()
            sides = own, self._measure(pole.scale, y)
            return degrees.ranked(grade, pole, sides, (x, y), self._field(y))
        if grade.kind not in ("more", "as"):
            return degrees.against_standard(grade, pole, own)

        def against(other: f.Degree) -> f.Formula:
            return degrees.compared(grade, pole, own, other, exact=False)

        figure, other = self._head(self.structure.role("figure")), self._head(ground)
        degree = self.verb and other is not None and self.reader.is_degree(other)
        degree = degree and not self.reader.is_plural(other or 0)
        if ground and (
            ground.argument == "phrase_value" or (degree and other not in self.p.measures)
        ):
            if (
                other is not None
                and other in self.p.grades
                and self.p.lower[other] not in STANDARDS
            ):
                self.gaps.append(f.Gap(self._words(ground), "two qualities may be compared"))
            if grade.kind == "as" and self.p.form(self.predicate + 1) == "well":
                words = self.p.said(self.predicate, self.predicate + 1) + " as"
                self.gaps.append(f.Gap(words, "it may only join two clauses"))
            return against(f.Limit(pole.scale, pole.sign * grade.sign > 0, self._words(ground)))
        if ground and ground.argument == "amount_value":
            level = quantity(self._words(ground))
            if level and level.kind == "amount" and not level.bound:
                if not level.unit:
                    self.gaps.append(f.Gap(self._words(ground), "the amount has no unit"))
                return against(level.degree)
        modified = figure in (self.anchor, self.p.heads[self.anchor], self.noun)
        owner = (
            figure is not None
            and other is not None
            and not self.verb
            and not self._words(ground).endswith(("'s", "’s"))
            and self.p.lemma(figure) != self.p.lemma(other)
            and (modified or may_be_owner(self.reader, figure, other))
        )
        above, before = self.p.heads[self.anchor], min(self._nodes(ground), default=0) - 1
        # After a verb with an object, or a preposition, the ground may not match the subject.
        transitive = (
            self.p.tag(above) == "VERB"
            and self.anchor in self.p.grades
            and [
                child
                for child in self.p.dependents(above, "obj")
                if child not in (self.anchor, figure)
            ]
        )
        oblique = self.p.tag(before) == "ADP" and self.p.form(before - 1) in ("than", "as")
        # With no figure after a noun, or a speaker set against a thing, the two may not be alike.
        adrift = figure is None and (
            self.p.tag(self.governor) in (*NOMINAL, "ADP")
            or "NOUN" in self.p.tags[: self.predicate]
        )
        unlike = figure is not None and other is not None and is_unlike(self.reader, figure, other)
        parted = self.verb and any(self.p.tags[n] == "ADP" for n in range(self.anchor + 1, before))
        owner = other is not None and bool(
            owner or transitive or oblique or adrift or unlike or parted
        )
        if owner:
            why = "what is compared may be something of it that is left unsaid"
            self.gaps.append(f.Gap(self._words(ground), why))
        scale = second or pole.scale
        return self._each(
            ground,
            lambda y: against(
                f.Measure(scale, f.Part("?", y)) if owner else self._measure(scale, y)
            ),
            ground=True,
        )

    def _kind(self, noun: int) -> str:
        """A noun in the singular, with the words before it: "open world game"."""
        p, first = self.p, noun
        while first - 1 > order.adjective_at(p, self.predicate) and (
            p.tags[first - 1] in NOUNS
            or "-" in p.lower[first - 2 : first + 1]
            or (p.tags[first - 1] == "ADJ" and p.form(first - 2) not in ("and", ",", *OPERATORS))
        ):
            first -= 1
        self.used.update(range(first, noun + 1))
        word, lemma = p.words[noun].text, p.lemma(noun)
        known = p.tags[noun] == "NOUN" and len(lemma) <= len(word)
        return p.said(first, noun).removesuffix(word) + (lemma if known else word)

    def _field(self, y: f.Variable) -> f.Formula:
        """A superlative's rivals: those of its noun, in its domain."""
        p, domain, noun = self.p, self.structure.role("domain"), self.noun
        field: list[f.Formula] = []
        if noun is not None and noun != self.anchor and not self.compound:
            field.append(f.Holds(self._kind(noun), (y,)))
        if nodes := self._nodes(domain):
            word = p.form(nodes[0] - 1) if p.tag(nodes[0] - 1) == "ADP" else "in"
            clause = domain is not None and domain.argument == "phrase_value"
            word = "that" if clause else "in" if not field else word
            field.append(f.Holds(word, (y, f.Name(self._words(domain).removeprefix("that ")))))
        return f.all_of(*field)

    def _each(self, role: Role | None, scope: Scope, *, ground: bool) -> f.Formula:
        """`scope` said of each thing that a role names."""
        p, nodes, negated = self.p, self._nodes(role), self.structure.negated
        if role is None or not nodes:
            return scope(f.Unsaid())
        joints = [n for n in nodes if p.lower[n] in ("and", "or")]
        cuts = [n for n in nodes if p.lower[n] == ","] + joints
        groups = [list(run) for cut, run in groupby(nodes, cuts.__contains__) if not cut]
        # Two things cannot each beat all the rest.
        apart = ground or self.structure.type != "superlative"
        if apart and role.conjuncts and len(groups) == len(role.conjuncts) + 1 and len(joints) == 1:
            spans = (Span(p.words[run[0]].start, p.words[run[-1]].end) for run in groups)
            each = [self._each(Role(role.role, span), scope, ground=ground) for span in spans]
            either = (p.lower[joints[0]] == "or") if not ground else negated
            return f.Or(tuple(each)) if either else f.all_of(*each)
        first, words = p.lower[nodes[0]], self._words(role)
        if len(nodes) > 1 and first in (*UNIVERSAL, "any") and not role.conjuncts:
            y = f.Variable("z" if ground else "y")
            kind = f.Holds(p.said(nodes[1], nodes[-1]).removeprefix("of "), (y,))
            return (f.Some if first == "any" and negated else f.Every)(y, kind, scope(y))
        if ground and words.endswith(("'s", "’s")):
            return scope(f.Part("?", f.Name(words[:-2])))
        if first in _VAGUE or role.conjuncts or cuts:
            self.gaps.append(f.Gap(words, "it is treated as one thing"))
        return scope(f.Name(words))

    def _left_out(self) -> Iterator[f.Gap]:
        """The runs of the clause's words that say something and are in no role."""
        p = self.p
        inside = set(p.below(self.head, asides(p, self.head)))
        inside.update(order.stretch(p, self.predicate))
        ground = nodes_of(p, self.structure.role("ground"))
        if ground and ground[0] > self.predicate and not p.dependents(self.anchor, "conj"):
            inside.update(range(self.predicate, order.stretch(p, ground[-1]).stop))
        if self.structure.type == "superlative":
            # "The least helpful and friendly staff" is over only when its conjuncts are.
            for other in p.dependents(self.anchor, "conj"):
                if p.tags[other] != "VERB" and not p.dependents(other, "nsubj", "cop"):
                    inside.update(p.below(other))
        if p.lower[:3] == ["not", "to", "mention"]:
            inside -= {0, 1, 2}

        def idle(node: int) -> bool:
            word = p.lower[node]
            helper = p.lemma(node) in ("be", "do", "have") and p.tags[node] == "AUX"
            denial = self.structure.negated and word in (*cues.PLAIN_NEGATORS, "no")
            joining = (
                p.tags[node] in ("ADP", "PART")
                and node + 1 in self.used
                and word not in cues.PLAIN_NEGATORS
            )
            return (
                helper or denial or joining or word in (*IDLE, *_LINKS) or p.tags[node] == "PUNCT"
            )

        unused = (n in inside and n not in self.used for n in range(len(p.words)))
        for left, run in groupby(enumerate(unused), lambda pair: pair[1]):
            telling = [node for node, _ in run if not idle(node)]
            if left and telling:
                yield f.Gap(p.said(telling[0], telling[-1]), _LEFT_OUT)
