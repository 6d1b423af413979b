"""What the parse and the word order suggest about a predicate, for rules and features alike."""

from functools import cached_property

from cmpwb.language import cues, lexicon
from cmpwb.language.dependencies import Syntax
from cmpwb_store.records import Parse

NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM", "X")
GRADABLE = ("ADJ", "ADV")
GRADED_TAGS = ("JJR", "JJS", "RBR", "RBS")
PARTICIPLES = ("VBN", "VBG")
# Marks the end of a sentence, for features that look past it.
EDGE = "#"


class Wording(Syntax):
    """A parse with the columns that structures read most."""

    def __init__(self, words: Parse) -> None:
        super().__init__(words)
        self.lower = [word.text.lower() for word in words]
        self.lemmas = [word.lemma.lower() for word in words]
        self.tags = [word.upos for word in words]
        self.relations = [word.relation.partition(":")[0] for word in words]
        self.comparing = [node for node, form in enumerate(self.lower) if form in cues.COMPARING]

    def form(self, node: int) -> str:
        return self.lower[node] if 0 <= node < len(self.words) else EDGE

    def tag(self, node: int) -> str:
        return self.tags[node] if 0 <= node < len(self.words) else EDGE

    def first(self, node: int, *relations: str) -> int | None:
        return next(iter(self.dependents(node, *relations)), None)

    def is_graded(self, node: int) -> bool:
        return self.words[node].xpos in GRADED_TAGS or lexicon.is_graded(self.lower[node])

    def is_adjective(self, node: int) -> bool:
        """Taggers take a final "long" or "high" for an adverb."""
        tag = self.tag(node)
        return tag == "ADJ" or (tag == "ADV" and lexicon.attribute(self.lower[node]) is not None)

    def is_number(self, node: int) -> bool:
        return self.tag(node) == "NUM" or self.form(node)[:1].isdigit()

    def preposition(self, node: int) -> str:
        """The words that introduce a phrase or clause, such as "than" or "to"."""
        marks = self.dependents(node, "case", "mark")
        return "_".join(self.lower[mark] for mark in marks[:2] if mark < node)

    def name_top(self, node: int) -> int:
        """The word that UD makes the head of a name, which is the first where ours is the last."""
        while (head := self.words[node].head) >= 0 and head < node:
            numbered = self.relations[node] == "nummod" and self.tags[head] in NOMINAL
            if not numbered and self.relations[node] not in ("flat", "goeswith"):
                break
            node = head
        return node

    def name_end(self, node: int) -> int:
        """The last word of the name that a node heads."""
        end = node
        while end + 1 < len(self.words) and self.name_top(end + 1) == node:
            end += 1
        return end

    def noun_run_end(self, start: int) -> int | None:
        """The last noun of the noun phrase that starts here, going by tags alone."""
        last = None
        for node in range(start, min(start + 8, len(self.words))):
            if self.tags[node] == "PRON" and self.words[node].xpos != "PRP$":
                return node if last is None else last
            if self.tags[node] in NOMINAL and self.tags[node] != "PRON":
                last = node
            elif self.lower[node] in ("-", "'s", "’s"):
                continue
            elif last is not None or self.tags[node] not in ("DET", "ADJ", "ADV", "PRON", "PUNCT"):
                break
        return last


class Construction:
    """The likely parts of the comparison around one word. Any of them may be missing or wrong."""

    def __init__(self, wording: Wording, predicate: int) -> None:
        self.wording = wording
        self.predicate = predicate
        self.word = wording.lower[predicate]
        self.scale = self._scale()
        # The word that carries the comparison in the tree: "modern" in "more modern".
        self.anchor = predicate if self.scale is None else self.scale

    def _scale(self) -> int | None:
        wording, node = self.wording, self.predicate
        if self.word not in cues.OPERATORS:
            return None
        if self.word == "enough":
            fits = wording.tag(node - 1) in GRADABLE and wording.form(node - 1) not in cues.NEGATORS
            return node - 1 if fits else None
        head = wording.words[node].head
        if (
            node < head <= node + 3
            and wording.tags[head] == "ADJ"
            and wording.tag(node + 1) != "ADV"
        ):
            return head if "than" not in wording.lower[node:head] else None
        if wording.tag(node + 1) in GRADABLE or wording.form(node + 1) in cues.QUANTIFIERS:
            return node + 1
        participle = wording.tag(node + 1) == "VERB" and wording.words[node + 1].xpos in PARTICIPLES
        return node + 1 if participle else None

    @cached_property
    def noun(self) -> int | None:
        """The noun that the comparison modifies."""
        wording, node = self.wording, self.anchor
        if wording.relations[node] == "conj":
            node = wording.words[node].head
        head = wording.words[node].head
        modifies = wording.relations[node] in ("amod", "det", "compound", "advmod")
        if not modifies or wording.tag(head) not in NOMINAL:
            return None
        return wording.words[head].head if wording.words[head].relation == "compound" else head

    @cached_property
    def agent(self) -> int | None:
        """The winner in "was beaten by", where the subject is the ground."""
        wording = self.wording
        passive = wording.words[self.predicate].xpos == "VBN" and self.scale is None
        return (
            self.dependent("by") if passive and not wording.dependents(self.anchor, "obj") else None
        )

    @cached_property
    def verb(self) -> int | None:
        """The verb that the comparison modifies or completes."""
        head = self.wording.words[self.anchor].head
        modifies = self.wording.relations[self.anchor] in ("advmod", "obj", "obl", "xcomp")
        return head if modifies and self.wording.tag(head) == "VERB" else None

    @cached_property
    def subject(self) -> int | None:
        """What the nearest clause above the comparison is about."""
        wording = self.wording
        for node in wording.ancestors(self.anchor):
            head = wording.words[node].head
            if subjects := wording.dependents(node, "nsubj", "csubj"):
                subject = subjects[-1]
                if wording.lower[subject] not in cues.RELATIVES or head < 0:
                    return subject
                if wording.relations[node] != "acl":
                    return subject
            if wording.relations[node] == "acl":
                return head
            if wording.relations[node] == "xcomp" and (found := wording.dependents(head, "obj")):
                return found[0]
            if wording.relations[node] in ("parataxis", "nsubj", "csubj"):
                break
        return None

    @cached_property
    def figure(self) -> int | None:
        wording, noun = self.wording, self.noun
        if self.agent is not None:
            return wording.name_end(self.agent)
        if noun is not None:
            above = wording.words[noun].head
            host = above if wording.form(above) == "one" else noun
            predicated = wording.dependents(host, "cop") or wording.relations[host] == "xcomp"
            if not predicated or self.subject is None:
                return wording.name_end(noun)
        return None if self.subject is None else wording.name_end(self.subject)

    @cached_property
    def marker(self) -> int | None:
        """The word that introduces the standard: "than", the second "as", "compared to"."""
        wording = self.wording
        if cues.OPERATORS.get(self.word) == "at_least":
            wanted = ("as", "than")
        else:
            wanted = ("to", "than") if self.word in cues.LATINATE else ("than", "than")
        for node in range(self.predicate + 1, len(wording.words)):
            form = wording.lower[node]
            if form in wanted and wording.form(node - 1) != "rather":
                return node
            if form == "then" and node == max(self.anchor, self.noun or 0) + 1:
                return node
            if form in (";", ".", "?", "!"):
                break
        nearest = min(wording.comparing, key=lambda node: abs(node - self.predicate), default=None)
        if nearest is None:
            return None
        return nearest + (wording.form(nearest + 1) in ("to", "with"))

    @cached_property
    def ground(self) -> int | None:
        wording, marker = self.wording, self.marker
        if wording.tags[self.predicate] == "VERB":
            found = wording.first(self.predicate, "obj" if self.agent is None else "nsubj")
            if found is not None:
                return wording.name_end(found)
        if marker is None:
            return None
        head, first = wording.words[marker].head, wording.noun_run_end(marker + 1)
        if first is not None and self._ends_clause(first + 1):
            return first
        if head < marker:
            return first
        subject = wording.first(head, "nsubj")
        elided = wording.lemmas[head] in cues.PRO_VERBS or wording.tags[head] == "ADJ"
        if subject is not None and subject > marker and elided:
            head = subject
        return wording.name_end(head)

    def _ends_clause(self, node: int) -> bool:
        """Whether the word is a verb with its complement left out, as in "than Bo does"."""
        wording = self.wording
        if wording.tag(node) == EDGE or wording.lemmas[node] not in cues.PRO_VERBS:
            return False
        return wording.tag(node + 1) in ("PUNCT", "CCONJ", EDGE) or wording.is_adjective(node + 1)

    @cached_property
    def second_scale(self) -> int | None:
        """The last word of "taller than the bed is long"."""
        wording, ground = self.wording, self.ground
        if ground is None or not wording.is_adjective(ground + 2) or wording.is_graded(ground + 2):
            return None
        final = wording.tag(ground + 3) in ("PUNCT", EDGE)
        return ground + 2 if final and wording.lemmas[ground + 1] == "be" else None

    @cached_property
    def is_bound(self) -> bool:
        """Whether this is the "more" of "more than twice as fast" or "more than 6 feet tall"."""
        wording, node = self.wording, self.predicate + 2
        if wording.form(node - 1) != "than" or self.word not in ("more", "less"):
            return False
        start = node
        while wording.is_number(node) or wording.form(node) in cues.FACTORS:
            node += 1
        measured = wording.tag(node) != EDGE and wording.lemmas[node] in cues.UNITS
        node += measured
        return node > start and (
            wording.form(node) in ("as", "more", "less")
            or (wording.tag(node) in GRADABLE and wording.is_graded(node))
            or (measured and wording.tag(node) == "ADJ")
        )

    @cached_property
    def amount(self) -> int | None:
        """A degree word or measure just before the predicate, or after "by"."""
        wording = self.wording
        node = self.predicate - 1
        node -= wording.form(node) == "-"
        form = wording.form(node)
        if form in cues.DEGREES or form in cues.FACTORS:
            return node
        if wording.is_number(node):
            return node
        if wording.is_number(node - 1 - (wording.form(node - 1) == "-")):
            return node if wording.tag(node) in NOMINAL else None
        return self.dependent("by") if self.agent is None else None

    def dependent(self, *prepositions: str) -> int | None:
        """The first phrase that hangs on the comparison by one of these words."""
        wording = self.wording
        for host in (self.predicate, self.anchor, self.noun, self.verb):
            for child in wording.children[host] if host is not None else ():
                if wording.preposition(child).rpartition("_")[2] in prepositions:
                    return child
        return None
