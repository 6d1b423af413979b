"""A model's roles, less those that the order of the words does not bear out.

A role that fails its check is dropped or cut short, so the form says `?` and not something false.
"""

from collections.abc import Sequence

from cmpwb.language.cues import BEING
from cmpwb.reasoning import scales
from cmpwb.reasoning import word_order as order
from cmpwb.reasoning.degree_words import OPERATORS
from cmpwb.reasoning.forms import Gap
from cmpwb.reasoning.frames import IDLE
from cmpwb.reasoning.idioms import STANDARDS
from cmpwb.reasoning.phrasing import NOMINAL, Phrasing
from cmpwb.reasoning.quantity_words import NOUNS
from cmpwb_store.records import Role, Span, Structure
from cmpwb_store.structure_labels import COMPARATIVES, MEASUREMENTS, PLAIN

AMOUNT_ROLES = ("plus", "times", "measurement")
# An adjective after the object of one of these is said of the object.
_JUDGING = ("find", "make", "consider", "keep", "like", "love", "rate", "be")
_MADE = ("built", "made")
_MARKERS = ("than", "then", "as", "to", "with")
_SUBJECTS = ("i", "we", "he", "she", "they", "it", "you")
_OPINIONS = ("opinion", "view", "mind", "book", "experience", "eyes")


def nodes_of(p: Phrasing, role: Role | None) -> list[int]:
    span = role and (role.phrase or role.head)
    return p.syntax.covering(span) if span else []


def governor_of(p: Phrasing, structure: Structure) -> int:
    amounts = [n for name in AMOUNT_ROLES for n in nodes_of(p, structure.role(name))]
    return order.governor(p, p.node_at(structure.predicate), amounts)


def unclear_scale(p: Phrasing, structure: Structure) -> str:
    """The words of "most fuel efficient" or "best looking", where no one word names the scale."""
    if structure.type in (*PLAIN, *MEASUREMENTS):
        return ""
    node = p.node_at(structure.predicate)
    word, after, noun = p.lower[node], node + 1, order.modified_noun(p, node)
    if word not in OPERATORS:
        after += p.form(after) == "-" and not order.is_break(p, after)
        manner = p.form(after).endswith(("ing", "ed")) or p.form(after) in (*_MADE, "value")
        inside = p.tag(after + 1) in (*NOUNS, "CCONJ") or p.form(after + 1) == ","
        judged = scales.adjective(word) in ("good", "bad", "well")
        return (
            p.said(node, after) if judged and manner and (inside or p.tag(after) == "VERB") else ""
        )
    if p.form(after + 1) == "-" and p.form(after + 2) and not order.is_break(p, after + 1):
        return p.said(node, after + 2)
    first = p.tag(after) in ("NOUN", "ADV") or (p.tag(after) == "ADJ" and noun is None)
    if first and (p.tag(after + 1) == "ADJ" or p.form(after + 1) in (*_MADE, "up")):
        return p.said(node, after + 1)
    # "Has more front room" may be more room, and "the most premium seats" are not the most seats.
    owner, verb = p.owner(node), governor_of(p, structure)
    if word == "most":
        return p.said(node, owner) if owner in p.counts and owner > after else ""
    bare = (
        p.tag(after) == "ADJ" and p.tag(verb) == "VERB" and not {"a", "an"} & {*p.lower[verb:node]}
    )
    return p.said(node, noun) if bare and noun is not None else ""


def _may_end(p: Phrasing, role: Role, kept: list[int], rest: list[int]) -> bool:
    """A phrase ends at a break, unless it is a list, and wherever another clause may start."""
    node, word, clause = rest[0], p.lower[rest[0]], role.argument == "phrase_value"
    if order.is_break(p, node):
        return not (role.conjuncts and word == ",")
    if p.tags[node] == "CCONJ" and word != "both":
        return clause or any(p.tags[n] in ("VERB", "AUX") for n in rest)
    if word in ("which", "when", "where", "as", "since"):
        return True
    if role.role == "domain":
        # "The best room I had | was small", and "the best in town | I use it daily".
        main = word in ("is", "was", "are", "were") and any(p.tags[n] == "VERB" for n in kept)
        return main or (word in _SUBJECTS and not clause and p.tags[node - 1] in NOUNS)
    # "A stiffer than expected | ride".
    if len(kept) == 1 and p.lower[kept[0]] in STANDARDS and p.lower[kept[0]].endswith("ed"):
        return p.tags[node] in (*NOUNS, "ADJ")
    # "Bigger than I expected | with two beds", and "cheaper than a taxi | to book".
    reported = p.tags[node - 1] == "VERB" and p.lemma(node - 1) in order.REPORTING
    if reported and len(kept) <= 3 and p.lower[kept[0]] in _SUBJECTS:
        return word not in ("it", "they", "to", "that")
    return word == "to" and p.tags[node - 1] in NOUNS and p.tag(node + 1) in ("VERB", "AUX")


class RoleChecker:
    def __init__(self, p: Phrasing, structure: Structure) -> None:
        self.p, self.structure = p, structure
        self.predicate = p.node_at(structure.predicate)
        self.governor = governor_of(p, structure)
        self.noun = order.modified_noun(p, self.predicate)
        self.gaps: list[Gap] = []

    def checked(self) -> Structure:
        checks = {"ground": self._ground, "domain": self._domain, "scale": self._scale}
        checks |= dict.fromkeys(AMOUNT_ROLES, self._amount)
        roles = [self._figure(self.structure.role("figure"))]
        for role in self.structure.roles:
            if role.role != "figure" and (nodes := nodes_of(self.p, role)):
                kept = checks[role.role](role, nodes) if role.role in checks else role
                roles += [kept] if kept else []
        structure = self.structure._replace(roles=tuple(roles))
        if structure.type in COMPARATIVES and not structure.role("ground"):
            self._mark_ground()
        return structure

    def _doubt(self, nodes: Sequence[int], why: str) -> None:
        if words := [n for n in nodes if self.p.tags[n] != "PUNCT"]:
            self.gaps.append(Gap(self.p.said(words[0], words[-1]), why))

    def _over(self, role: Role, nodes: Sequence[int]) -> Role:
        """The role with other words."""
        words = self.p.words
        span = Span(words[nodes[0]].start, words[nodes[-1]].end)
        kept = role.head and span.start <= role.head.start < span.end
        conjuncts = tuple(each for each in role.conjuncts if each.end <= span.end)
        head = role.head if kept else words[nodes[-1]].span
        return role._replace(head=head, phrase=span, conjuncts=conjuncts)

    def _cut(self, role: Role, nodes: list[int]) -> Role:
        for place in range(1, len(nodes)):
            if _may_end(self.p, role, nodes[:place], nodes[place:]):
                self._doubt(nodes[place:], "it may not belong to the phrase before it")
                return self._over(role, nodes[:place])
        return role

    def _figure(self, role: Role | None) -> Role:
        p, nodes, verb = self.p, nodes_of(self.p, role), self.governor
        superlative = self.structure.type == "superlative"
        copular = verb >= 0 and p.lemma(verb) in BEING and p.lemma(verb) != "get"
        if role and nodes and self._is_figure(nodes, copular):
            stressed = len(nodes) > 2 and p.lower[nodes[-2] : nodes[-1] + 1] == ["by", "far"]
            return self._over(role, nodes[:-2]) if stressed else role
        unsaid, end = Role("figure", None), order.subject_end(p, verb)
        if copular and p.form(end) in ("it", "this", "they", "these"):
            return self._over(unsaid, [end])
        if superlative and (found := self._holder() or self._complement()):
            return self._over(unsaid, found)
        if self.noun is not None and not superlative and not copular:
            after = order.adjective_at(p, self.predicate) + 1
            if p.tags[after] != "CCONJ":
                return self._over(unsaid, range(after, self.noun + 1))
        if nodes and nodes[-1] < self.predicate:
            self._doubt(nodes, "it is not clear that this is what is compared")
        elif subjects := [
            n
            for n in range(self.predicate)
            if p.relations[n] == "nsubj" and p.lower[n] not in ("i", "we", "you")
        ]:
            before = [n for n in p.below(subjects[-1]) if n < self.predicate]
            self._doubt(before, "the comparison may be said of this")
        return unsaid

    def _holder(self) -> list[int]:
        """The K9 in "the K9 has the best lens"."""
        p, verb = self.p, self.governor
        if self.noun is None or p.tag(verb) != "VERB" or p.lemma(verb) != "have":
            return []
        phrases = [p.below(n) for n in p.dependents(verb, "nsubj") if p.tags[n] in NOUNS]
        return next((phrase for phrase in phrases if order.is_subject(p, phrase, verb)), [])

    def _complement(self) -> list[int]:
        """The lens in "the best part is the lens"."""
        p, noun = self.p, self.noun
        if noun is None or p.relations[noun] != "nsubj" or p.words[noun].xpos != "NN":
            return []
        head = p.heads[noun]
        copula = min(p.dependents(head, "cop"), default=head)
        rest = [n for n in order.stretch(p, head) if n > copula]
        whole = rest and rest[0] == copula + 1 and p.tag(rest[-1] + 1) != "CCONJ"
        plain = all(p.tags[n] in (*NOUNS, "DET", "ADJ", "PRON") for n in rest)
        return rest if whole and plain and p.tags[head] in NOUNS and noun < copula else []

    def _is_figure(self, nodes: list[int], copular: bool) -> bool:
        p, verb = self.p, self.governor
        if order.is_verb_of_comparison(p, self.predicate):
            return nodes[0] > self.predicate or order.is_subject(p, nodes, self.predicate)
        if nodes[-1] >= self.predicate or verb < 0 or p.tags[nodes[-1]] == "INTJ":
            return False
        if copular:
            return order.is_subject(p, nodes, verb)
        if self.noun is not None or self.structure.type == "superlative":
            return False
        if p.tags[verb] in ("VERB", "AUX"):
            return order.is_subject(p, nodes, verb)
        before = nodes[0] - 1
        judged = before >= 0 and p.lemma(before) in _JUDGING
        adjective = p.lower[order.adjective_at(p, self.predicate)] not in OPERATORS
        return (
            nodes[-1] == verb and adjective and (judged or before < 0 or p.tags[before] == "PUNCT")
        )

    def _ground(self, role: Role, nodes: list[int]) -> Role | None:
        p, start = self.p, nodes[0] - 1
        while p.tag(start) in ("ADP", "DET") and p.lower[start] not in _MARKERS:
            start -= 1
        start -= p.form(start) in ("to", "with") and p.form(start - 1) in ("than", "as")
        opened = p.form(start) in ("to", "with") and (
            p.form(start - 1) in ("compared", "comparison") or start - 1 == self.predicate
        )
        verbal = order.is_verb_of_comparison(p, self.predicate)
        if not (opened or verbal or start == order.marker(p, self.predicate)):
            return None
        last = nodes[-1]
        while p.tags[last] not in ("VERB", "AUX", "PRON", "ADV") and not order.is_break(
            p, last + 1
        ):
            if p.tags[last + 1] not in (*NOUNS, "NUM") and not order.is_glued(p, last + 1):
                break
            last += 1
        if last > nodes[-1]:
            nodes = list(range(nodes[0], last + 1))
            role = self._over(role, nodes)
        role = self._cut(role, nodes)
        nodes = nodes_of(p, role)
        if p.lower[nodes[-1]] in ("the", "a", "an"):
            return None
        clause = p.lower[nodes[0]] in _SUBJECTS and len(nodes) > 1 and not role.conjuncts
        if clause or (len(nodes) == 1 and p.lower[nodes[0]] in STANDARDS):
            return role._replace(argument="phrase_value")
        named = len(nodes) == 1 and p.words[last].text.isupper() and not p.text.isupper()
        things = p.lower[nodes[0]] in ("some", "any", "most", "many", "all", "others", "those")
        return role._replace(argument="individual") if named or things else role

    def _mark_ground(self) -> None:
        """There may be a ground that no role has."""
        p = self.p
        than = order.marker(p, self.predicate)
        if than is not None and p.owner(self.predicate) not in p.measures:
            words = [n for n in order.stretch(p, than + 1) if n > than]
            self._doubt(words, "it may be what the comparison is with")

    def _domain(self, role: Role, nodes: list[int]) -> Role | None:
        p = self.p
        opinion = p.lower[nodes[0]] == "my" and p.lower[nodes[-1]] in _OPINIONS
        nominal = role.argument != "phrase_value" and p.tag(nodes[0] - 1) != "ADP"
        if opinion or (nominal and p.tags[nodes[-1]] in NOMINAL):
            self._doubt(nodes, "it may not be what the rivals are drawn from")
            return None
        return self._cut(role, nodes)

    def _scale(self, role: Role, nodes: list[int]) -> Role | None:
        """An adjective is beside its degree word, or ends "than the bed is long"."""
        p, head = self.p, self.p.node_at(role.head) if role.head else nodes[-1]
        beside = abs(head - self.predicate) == 1 or p.owner(head) == p.owner(self.predicate)
        amount = p.form(self.predicate + 1) == "of" or p.lower[head] in (*IDLE, "barely", "not")
        if p.lower[self.predicate] == "enough" and amount:
            return None
        ground = nodes_of(p, self.structure.role("ground"))
        second = ground and head == ground[-1] + 2 and order.marker(p, self.predicate) is not None
        return role if beside or second or p.tags[head] in NOMINAL else None

    def _amount(self, role: Role, nodes: list[int]) -> Role | None:
        """A difference comes just before the degree word or after "by", and ends no range."""
        p = self.p
        first = p.node_at(role.bound.span) if role.bound else nodes[0]
        placed = 0 < self.predicate - nodes[-1] <= 2 or "by" in (
            p.form(first - 1),
            p.form(first - 2),
        )
        ranged = p.form(first - 1) in ("-", "–", "to", "or") and p.form(first - 2)[-1:].isdigit()
        if placed and not ranged and not order.is_glued(p, first) and p.form(first - 1) != "than":
            return role
        self._doubt(range(first - 2 * ranged, nodes[-1] + 1), "the amount is not understood")
        return None
