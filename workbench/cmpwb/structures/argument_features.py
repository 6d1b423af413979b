"""Candidate arguments of a predicate, and the semantic-role features that describe each."""

from itertools import groupby

from cmpwb.language import cues, lexicon
from cmpwb.structures.constructions import EDGE, NOMINAL, Construction, Wording
from cmpwb.structures.predicate_features import word_kind
from cmpwb.structures.rules import rule_roles, usual_argument
from cmpwb_store.structure_labels import COMPARATIVES, EXTREMES, MEASUREMENTS, PLAIN

FAMILIES = {
    **dict.fromkeys(COMPARATIVES, "cmp"),
    **dict.fromkeys(EXTREMES, "ext"),
    **dict.fromkeys(PLAIN, "pos"),
    "superlative": "sup",
    MEASUREMENTS[0]: "mex",
    MEASUREMENTS[1]: "mim",
    "change": "chg",
}
# Past this many words, only what is close in the tree is a candidate, so work stays linear.
REACH = 25
_OPEN = (*NOMINAL, "VERB", "ADJ", "ADV")
_MODIFIERS = ("ADV", "DET", "PART", "NUM", "ADJ", "CCONJ", "PUNCT", "SYM")
_POSSESSIVE = ("'s", "’s", "'")
_CLOSED = ("ADP", "SCONJ", "PART", "AUX", "DET")
_FUNCTIONS = ("case", "mark", "aux", "cop", "det")


def argument_candidates(wording: Wording, predicate: int) -> list[int | None]:
    """The implicit figure, then every word that could head a constituent."""
    candidates: list[int | None] = [None]
    near = {predicate, *wording.ancestors(predicate)[:4]}
    for node, word in enumerate(wording.words):
        if node == predicate or word.upos in ("PUNCT", "CCONJ"):
            continue
        if abs(node - predicate) > REACH and word.head not in near and node not in near:
            continue
        functional = word.upos in _CLOSED and wording.relations[node] in _FUNCTIONS
        # "Than it used to be" and "than that" end in a word that the parser may take for glue.
        stranded = word.upos in ("AUX", "DET") and wording.tag(node + 1) in ("PUNCT", "AUX", EDGE)
        if stranded or not functional:
            candidates.append(node)
    return candidates


def argument_features(
    wording: Wording, predicate: int, kind: str, candidates: list[int | None]
) -> list[list[str]]:
    frame = _Frame(Construction(wording, predicate), kind)
    return [frame.implicit() if node is None else frame.describe(node) for node in candidates]


class _Frame:
    """What is known of the predicate, shared by all its candidates."""

    def __init__(self, construction: Construction, kind: str) -> None:
        self.construction = construction
        self.wording = wording = construction.wording
        self.family = FAMILIES[kind]
        self.word = word_kind(wording, construction.predicate)
        self.ruled = {head: role for role, head in rule_roles(construction, kind).items()}
        anchor, noun, marker = construction.anchor, construction.noun, construction.marker
        self.end = max(anchor, construction.predicate)
        host = anchor if noun is None else noun
        self.copula = self._linking_verb()
        self.use = (
            f"{wording.relations[anchor]} {wording.tags[anchor]} "
            f"{wording.relations[host] if noun is not None else ''} "
            f"{bool(wording.dependents(host, 'cop')):d}{self.copula is not None:d}"
        )
        self.dummy = self._dummy_subject()
        self.cues: dict[int | None, list[str]] = {}
        for name, node in {
            "subject": _ended(wording, construction.subject),
            "noun": _ended(wording, noun),
            "verb": construction.verb,
            "next noun": wording.noun_run_end(self.end + 1),
            "marked noun": None if marker is None else wording.noun_run_end(marker + 1),
            "marked top": self._top_after(marker),
            "last subject": self._previous(construction.predicate, "nsubj", "expl"),
            "linked noun": self._noun_before(self.copula),
            "verb's noun": self._noun_before(self._previous_verb()),
            "infinitive": self._infinitive(),
            "second scale": construction.second_scale,
            "agent": _ended(wording, construction.agent),
            "possessor": self._possessor(),
            "fronted set": self._fronted_set(),
            **self._complements(),
        }.items():
            self.cues.setdefault(node, []).append(name)

    def _linking_verb(self) -> int | None:
        """A verb such as "is" with only modifiers between it and the predicate."""
        wording = self.wording
        for node in range(self.construction.predicate - 1, -1, -1)[:8]:
            if wording.lemmas[node] in cues.LINKING:
                return node
            filler = wording.lower[node] in cues.DEGREES or wording.lower[node] in ("of", "times")
            if not filler and wording.tags[node] not in _MODIFIERS:
                break
        return None

    def _dummy_subject(self) -> str:
        """In "it is easier to walk", the subject stands for a later clause."""
        subject = self._noun_before(self.copula)
        if subject is None or self.wording.lower[subject] != "it":
            return ""
        following = self.wording.lower[self.end + 1 : self.end + 5]
        return next((f"it {word}" for word in following if word in ("to", "that", "if")), "it")

    def _infinitive(self) -> int | None:
        wording = self.wording
        for node in range(self.end + 1, min(self.end + 8, len(wording.words))):
            if wording.words[node].xpos == "TO":
                verbs = (n for n in range(node + 1, node + 4) if wording.tag(n) in ("VERB", "AUX"))
                return next(verbs, None)
        return None

    def _possessor(self) -> int | None:
        """The "world" of "the world's second largest"."""
        start = self.construction.predicate
        endings = (
            n for n in (start - 1, start - 2) if n > 0 and self.wording.lower[n] in _POSSESSIVE
        )
        return next((ending - 1 for ending in endings), None)

    def _fronted_set(self) -> int | None:
        """The "three" of "Of the three, ours is best"."""
        fronted = self.wording.lower[0] in ("of", "among", "amongst", "out")
        return self.wording.noun_run_end(1 + (self.wording.form(1) == "of")) if fronted else None

    def _complements(self) -> dict[str, int | None]:
        """The phrase or clause straight after the comparison and any noun that it modifies."""
        wording = self.wording
        start = (wording.noun_run_end(self.end + 1) or self.end) + 1
        if wording.tag(start - 1) == "PRON":
            start = self.end + 1
        found: dict[str, int | None] = {"next word": start}
        if wording.tag(start) == "ADP":
            found[f"noun after {wording.lower[start]}"] = wording.noun_run_end(start + 1)
        elif wording.tag(start) in ("PRON", "SCONJ") or wording.form(start) == "ever":
            verbs = (node for node in range(start, start + 7) if wording.tag(node) == "VERB")
            found["clause verb"] = next(verbs, None)
        return found

    def _previous(self, node: int, *relations: str) -> int | None:
        found = (n for n in range(node - 1, -1, -1) if self.wording.relations[n] in relations)
        return _ended(self.wording, next(found, None))

    def _previous_verb(self) -> int | None:
        nodes = range(self.construction.predicate - 1, -1, -1)
        return next((n for n in nodes if self.wording.tags[n] in ("VERB", "AUX")), None)

    def _noun_before(self, verb: int | None) -> int | None:
        for node in range((verb or 0) - 1, -1, -1)[:6]:
            relative = self.wording.lower[node] in cues.RELATIVES and node > 0
            if relative and self.wording.tags[node - 1] in (*NOMINAL, "PUNCT"):
                continue
            if self.wording.tags[node] in NOMINAL:
                return node
            if self.wording.tags[node] not in ("AUX", "ADV", "PART", "PUNCT", "VERB"):
                break
        return None

    def _top_after(self, marker: int | None) -> int | None:
        """The highest word of the first constituent after the marker."""
        wording = self.wording
        if marker is None or marker + 1 == len(wording.words):
            return None
        node = marker + 1
        while wording.words[node].head > node:
            node = wording.words[node].head
        return wording.name_end(node)

    def implicit(self) -> list[str]:
        wording, construction = self.wording, self.construction
        missing = self.cues.get(None, [])
        unsaid = [name for name in missing if name in ("subject", "noun", "last subject")]
        features = [
            self.family,
            self.word,
            f"word {construction.word}",
            f"use {self.use}",
            f"rule {self.ruled.get(None)}",
            f"missing {unsaid} {'next noun' in missing}",
            f"missing {unsaid} {self.family}",
            f"relation {wording.relations[construction.anchor]} {self.family}",
            f"before {wording.form(construction.predicate - 1)}",
            f"after {wording.form(self.end + 1)}",
            f"preposition {wording.preposition(construction.anchor)}",
            f"first {min(construction.predicate, 4)}",
            *(f"missing {name}" for name in unsaid),
        ]
        return [f"implicit {feature}" for feature in features]

    def describe(self, node: int) -> list[str]:
        wording, construction, family = self.wording, self.construction, self.family
        predicate, top = construction.predicate, wording.name_top(node)
        word, form = wording.words[node], wording.lower[node]
        tag = "N" if word.upos in NOMINAL else word.upos
        relation, preposition = wording.relations[top], wording.preposition(top)
        side = "<" if node < predicate else ">"
        offset = f"{side}{_bucket(abs(node - predicate))}"
        path, steps = self._path(construction.anchor, top)
        rule, marks = self.ruled.get(node), self.cues.get(node, [])
        name = f"{top != node:d}{wording.name_end(top) == node:d}"
        between = self._between(*sorted((node, predicate if node < predicate else self.end)))
        before, after = wording.form(node - 1), wording.form(node + 1)
        shape = usual_argument(wording, "ground", node), cues.DEGREES.get(form)
        features = [
            f"word {form}",
            f"tag {word.xpos}",
            f"shape {shape}",
            f"name {name} {wording.tag(node + 1) in NOMINAL}",
            f"rel {relation} {side}",
            f"rel tag {relation} {tag} {side} {family}",
            f"offset {offset} {tag} {family}",
            f"steps {min(steps, 7)} {side}",
            f"rule {rule}",
            f"rule family {rule} {family} {tag}",
            f"marks {marks} {rule}",
            f"preposition {preposition} {side} {family}",
            f"next {after if wording.tag(node + 1) not in _OPEN else wording.tag(node + 1)} {side}",
            f"sides {wording.tag(node - 1)} {tag} {wording.tag(node + 1)}",
            f"between {between} {side} {tag}",
        ]
        if steps <= 4 or marks or rule or abs(node - predicate) <= 4:
            lemma = wording.lemmas[node]
            host = wording.words[top].head
            features += [
                f"path {path}",
                f"path family {path} {family} {side}",
                f"path tag {path} {tag} {wording.tags[construction.anchor]}",
                f"path preposition {path} {preposition} {family}",
                f"path use {path} {self.use}",
                f"path dummy {path} {self.dummy} {tag}",
                f"own path {self._path(predicate, top)[0]} {self.word}",
                f"between family {between} {side} {tag} {family}",
                f"offset word {offset} {form}",
                f"offset predicate {offset} {word.upos} {self.word}",
                f"lemma {lemma} {side} {family}",
                f"lemma preposition {lemma} {preposition}",
                f"class {lexicon.word_class(lemma, word.upos)} {preposition}",
                f"near {lexicon.resemblances(lemma)} {preposition} {side}",
                f"before {before} {side} {family}",
                f"governor {wording.lemmas[host] if host >= 0 else ''} {relation}",
                f"numbered {wording.is_number(node - 1)} {wording.is_number(node)} {offset}",
                f"rule use {rule} {self.use}",
                f"rule shape {rule} {shape}",
                f"rule word {rule} {form}",
                f"rule predicate {rule} {construction.word} {side}",
                f"rule rel {rule} {relation} {name}",
            ]
        for mark in marks:
            features += [
                f"is {mark}",
                f"is {mark} {family} {tag}",
                f"is {mark} use {self.use}",
                f"is {mark} dummy {self.dummy} {family}",
                f"is {mark} word {self.word}",
                f"is {mark} rel {relation}",
            ]
        return features + self._after_marker(node, tag, marks)

    def _after_marker(self, node: int, tag: str, marks: list[str]) -> list[str]:
        """Where a candidate stands in the phrase after "than", and whose "than" it is."""
        wording, marker = self.wording, self.construction.marker
        if marker is None or not marker < node <= marker + 12 or self.family != "cmp":
            return []
        reach = self._between(self.end, marker) if marker > self.end else "fronted"
        crossed = range(self.end + 1, marker)
        rival = any(wording.is_graded(other) for other in crossed)
        clause = any(wording.relations[other] in ("nsubj", "cop") for other in crossed)
        lead, head = self._between(marker, node), wording.words[wording.name_top(node)].head
        features = [
            f"lead {lead} {tag}",
            f"lead next {lead} {tag} {wording.tag(node + 1)}",
            f"word {wording.lower[node]}",
            f"rel {wording.relations[node]} {head > marker} {tag}",
            f"verb {wording.relations[node]} {head > marker and wording.lemmas[head]}",
            f"rival {rival} {clause}",
        ]
        if marks or node in self.ruled:
            features += [
                f"reach {reach}",
                f"marker {wording.lower[marker]} {wording.form(marker - 1) in cues.COMPARING}",
                f"owner {rival} {clause} {_bucket(abs(marker - self.end))}",
            ]
        return [f"marked {feature}" for feature in features]

    def _path(self, source: int, target: int) -> tuple[str, int]:
        """The relations from one word to another, with coordination above the source left out."""
        up, _, down = self.wording.path(source, target)
        relations = self.wording.relations
        climbed = [relations[node] for node in up]
        kept = [relation for relation in climbed if relation != "conj"]
        crossed = "&" * (len(kept) < len(climbed))
        if crossed and any(self.wording.dependents(node, "nsubj") for node in up):
            crossed = "&&"
        path = f"{'^'.join(kept)}{crossed}/{'.'.join(relations[node] for node in down)}"
        return path, len(kept) + len(down)

    def _between(self, first: int, last: int) -> str:
        """A sketch of the words between two, with function words spelt out."""
        if last - first > 9:
            return "far"
        sketch = [self._sketch(node) for node in range(first + 1, last)]
        merged = [key for key, _ in groupby(filter(None, sketch))]
        return " ".join(merged) if len(merged) <= 4 else f"{merged[0]} ... {merged[-1]}"

    def _sketch(self, node: int) -> str:
        wording = self.wording
        tag = wording.tags[node]
        if wording.lemmas[node] in cues.LINKING:
            return "be"
        if tag in ("DET", "ADV") or wording.lower[node] in cues.NEGATORS:
            return ""
        if tag in ("ADP", "SCONJ", "PART", "PUNCT"):
            return wording.lower[node]
        return "N" if tag in NOMINAL else tag


def _ended(wording: Wording, node: int | None) -> int | None:
    return None if node is None else wording.name_end(node)


def _bucket(distance: int) -> int:
    return distance if distance < 5 else 5 if distance < 8 else 8 if distance < 14 else 14
