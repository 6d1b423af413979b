"""Noun phrases: the term that one names, the kind that it describes, and its quantifier."""

import re
from collections.abc import Callable
from itertools import count

from cmpwb.language import cues, lexicon
from cmpwb.reasoning import forms as f
from cmpwb.reasoning import scales
from cmpwb.reasoning.degrees import ZERO, amount_on, bounded, plain_degree
from cmpwb.reasoning.quantities import Quantity, quantity
from cmpwb.reasoning.words import NOUNS, Run, Words

Body = Callable[[f.Term], f.Formula]
_QUANTIFIERS = {
    tuple(phrase.split()): kind
    for kind, phrases in {
        "many": "many,much,a lot of,lots of,plenty of",
        "some": "some,several,a few,a little,someone,somebody,something",
        "few": "few,little",
        "every": "every,each,all,both,everyone,everybody,everything",
        "any": "any,anyone,anybody,anything",
        "no": "no one,no,none,neither,nobody,nothing",
        "most": "most",
    }.items()
    for phrase in phrases.split(",")
}
_PRONOUNS = {word.lower(): forms[0] for forms in cues.PERSONS for word in forms}
_OWNING = tuple(forms[2] for forms in cues.PERSONS)
OWNED = tuple(forms[3] for forms in cues.PERSONS if forms[0] != "it")
# A fake pearl need not be a pearl.
_DOUBTING = frozenset(
    "fake false alleged supposed so-called counterfeit imitation would-be future potential "
    "possible apparent toy artificial".split()
)
_IDLE = ("other", "else", "genuine", "real", "and", ",")
# In place of a noun that is left out, as in "than Bo's".
ELIDED = "one"


class Things:
    """`facts` gathers what the phrases take for granted: to speak of every boy, there is a boy."""

    def __init__(self, words: Words) -> None:
        self.w = words
        self.facts: list[f.Formula] = []
        self._numbers = count()

    def variable(self) -> f.Variable:
        number = next(self._numbers)
        return f.Variable("xyz"[number] if number < 3 else f"x{number}")

    def term(self, run: Run, like: f.Term | None = None) -> f.Term:
        """A noun that is left out is that of the thing which it is `like`."""
        w = self.w
        if not run:
            return f.Unsaid()
        first, noun = w.lower[run[0]], like.noun if isinstance(like, f.Part) else head(like)
        if len(run) == 1 and first in _PRONOUNS:
            person = f.Name(_PRONOUNS[first])
            return f.Part(noun or ELIDED, person) if first in OWNED else person
        if first in ("that", "those") and len(run) > 2 and w.form(run[1]) == "of":
            return f.Part(noun or ELIDED, self.term(run[2:]))
        end = self.head_end(run)
        if self._is_owner(run, end):
            owned = self.term(run[:end], like)
            words = owned.noun if isinstance(owned, f.Part) else w.plain(self._bare(run[:end]))
            return f.Part(words, self.term(run[end + 1 :]))
        if end == len(run) > 2 and self._is_title(run[-2]) and w.tag(run[-1]) == "PROPN":
            return self.term(run[-1:])
        marks = [n for n, node in enumerate(run[:end]) if n and w.is_possessive(node)]
        if marks or first in _OWNING:
            cut = marks[-1] if marks else 0
            owner = self.term(run[:cut], like) if marks else f.Name(_PRONOUNS[first])
            rest = run[cut + 1 :]
            if not rest and not noun:
                return f.Name(w.said(run), w.tag(run[0]) == "PROPN")
            return f.Part(self._filled(rest, like) if rest else noun or ELIDED, owner)
        bare = self._bare(run)
        words = self._filled(bare, like)
        capital = any(w.parse[n].text != w.lower[n] for n in bare[:end] if n or w.tag(n) == "PROPN")
        if run == (0,) and w.tag(0) != "PRON" and not (w.kind(0) and w.is_plural(0)):
            words, capital = w.said(run), w.said(run).istitle()
        return f.Name(words, capital and first not in cues.REFERENCES)

    def _is_owner(self, run: Run, cut: int) -> bool:
        """In "the lid of the jar", but not in "a box of cereal" or "God of War"."""
        w = self.w
        if cut >= len(run) - 1 or w.lower[run[cut]] not in ("of", "in", "at"):
            return False
        after = run[cut + 1]
        definite = w.lower[after] in ("the", "this", "that", *_OWNING) or w.tag(after) == "PROPN"
        measure = w.lower[run[cut]] == "of" and scales.is_named_by(None, w.lower[run[cut - 1]])
        return (definite or measure) and w.tag(run[cut - 1]) == "NOUN"

    def _is_title(self, node: int) -> bool:
        """The "cousin" of "her cousin Neil"."""
        return self.w.kind(node) == "person" and self.w.parse[node].text.islower()

    def _bare(self, run: Run) -> Run:
        article = self.w.lower[run[0]] in cues.ARTICLES and len(run) > 1
        return run[1:] if article else run

    def _filled(self, run: Run, like: f.Term | None) -> str:
        if len(run) > 1 and self.w.lower[run[-1]] in ("one", "ones") and (noun := head(like)):
            return f"{self.w.plain(run[:-1])} {noun}"
        return self.w.plain(run)

    def head_end(self, run: Run) -> int:
        """How many of the words come before a preposition or a clause."""
        w = self.w
        for n, node in enumerate(run[1:], 1):
            after_noun = w.tag(node - 1) in (*NOUNS, "PRON") and w.form(node - 1) not in _OWNING
            opens = w.lower[node] in (*cues.RELATIVES, "i", "we", "you", "they", "here", "ever")
            participle = w.parse[node].xpos in ("VBN", "VBG") and w.is_plural(node - 1)
            if w.is_preposition(node) or opens or (after_noun and participle):
                return n
        return len(run)

    def kind(self, run: Run, thing: f.Term) -> f.Formula:
        """That the thing is a "tall girl in the class"."""
        w = self.w
        while len(run) > 1 and w.lower[run[0]] in (*cues.ARTICLES, "of", "all", "any", *_OWNING):
            run = run[1:]
        end = self.head_end(run) if run and not self._opens_tail(run[0]) else 0
        core = tuple(node for node in run[:end] if w.lower[node] not in _IDLE)
        return f.all_of(self._modified(core, thing), self.tail(run[end:], thing))

    def _opens_tail(self, node: int) -> bool:
        return self.w.is_preposition(node) or self.w.lower[node] in (*cues.RELATIVES, "i", "here")

    def tail(self, run: Run, thing: f.Term) -> f.Formula:
        """What follows a noun: a preposition and its phrase, or a clause, which is only a label."""
        w = self.w
        if not run:
            return f.TRUE
        if w.is_preposition(run[0]) and len(run) > 1 and w.tag(run[1]) != "VERB":
            return f.Holds(w.lower[run[0]], (thing, self.term(run[1:])))
        clause = run[w.lower[run[0]] in cues.RELATIVES :]
        if len(clause) == 1 < len(run) and (verb := w.verb(clause[0])):
            return f.Happens(f.Event(verb, (f.Argument("subject", thing),)))
        finite = len(clause) < len(run) or w.tag(run[0]) in ("PRON", "PROPN")
        return f.Holds("that " * finite + w.said(clause), (thing,))

    def _modified(self, run: Run, thing: f.Term) -> f.Formula:
        w = self.w
        cut = next((n for n, node in enumerate(run) if w.lower[node] not in cues.BOOSTERS), 0)
        start = cut + 1
        while start + 2 < len(run) and w.lower[run[start]] == "-":
            start += 2
        if start >= len(run):
            return f.Holds(w.noun(run), (thing,)) if run else f.TRUE
        word, rest = w.said(run[cut:start]).lower(), run[start:]
        if word == "former":
            once = w.noun(rest)
            return f.all_of(f.Holds(once, (thing,), "past"), f.Not(f.Holds(once, (thing,))))
        if word in _DOUBTING:
            return f.Holds(f"{word}({w.noun(rest)})", (thing,))
        size, _, last = word.rpartition("-")
        pole = w.poles.get(last) or scales.own_pole(last)
        if (amount := quantity(size)) and amount.unit and scales.dimension(pole.scale):
            measured = f.Compare(f.Measure(pole.scale, thing), "=", amount_on(pole.scale, amount))
            return f.all_of(self._modified(rest, thing), measured)
        cluster = lexicon.word_class(word, "ADJ")
        adjective = w.is_adjective(run[cut]) or "-" in word
        if adjective and cluster in (None, "adj.relational", *cues.COLOURS):
            return f.all_of(f.Holds(word, (thing,)), self._modified(rest, thing))
        if adjective and (cut or word in w.poles or _has_comparative(word)):
            noun = tuple(n for n in rest if n == rest[-1] or not _has_comparative(w.lower[n]))
            degree = f.Measure(pole.scale, thing, self.skill(pole.scale, noun))
            graded = plain_degree(degree, pole, self.among(noun), w.said(run[:cut]).lower())
            return f.all_of(self._modified(rest, thing), graded)
        if any(w.lower[node] in (*_DOUBTING, "former") for node in rest):
            return f.all_of(
                f.Holds(f"{word}({w.noun(rest)})", (thing,)), self._modified(rest, thing)
            )
        return f.Holds(w.noun(run), (thing,))

    def among(self, noun: Run) -> str:
        """The kind whose standard applies: a small elephant is small among elephants."""
        return "" if (said := self.w.noun(noun)) in ("person", "thing", "one") else said

    def skill(self, scale: str, noun: Run) -> tuple[f.Argument, ...]:
        """A good cook is good as a cook."""
        skilled = scale in scales.SKILLS and noun and self.w.kind(noun[-1]) == "person"
        return (f.Argument("as", f.Name(said)),) if skilled and (said := self.among(noun)) else ()

    def conjuncts(self, run: Run) -> tuple[str, list[Run]]:
        """ "And", "or" or "nor", and the phrases that it joins."""
        w = self.w
        joints = {w.lower[node] for node in run[1:-1]} & {"and", "or", "nor"}
        amount = w.amount(run[:1]) if joints else None
        if len(joints) != 1 or (amount and any(w.lower[n] in joints for n in amount[1])):
            return "", [run]
        parts: list[Run] = [()]
        for node in run[w.lower[run[0]] in ("both", "either", "neither") :]:
            if w.lower[node] in (*joints, ","):
                parts.append(())
            else:
                parts[-1] += (node,)
        parts = [part for part in parts if part]
        # In "the fit and finish of the car" or "red and blue pens", the words are one phrase.
        whole = all(self.head_end(p) == len(p) and w.tag(p[-1]) != "ADJ" for p in parts[:-1])
        shared = self.head_end(parts[-1]) < len(parts[-1]) and w.tag(parts[-1][0]) == "NOUN"
        return (joints.pop(), parts) if whole and not shared else ("", [run])

    def quantifier(self, run: Run) -> tuple[str | Quantity, Run] | None:
        """A quantifier's kind or a number, and the words after it."""
        w = self.w
        start = next((n for n, node in enumerate(run) if w.lower[node] not in cues.BOOSTERS), 0)
        forms = tuple(map(w.form, run[start:]))
        for phrase, kind in _QUANTIFIERS.items():
            if forms[: len(phrase)] == phrase:
                rest = run[start + len(phrase) :]
                pronoun = phrase[-1].endswith(("one", "body", "thing"))
                whole = rest or pronoun or kind in ("every", "any")
                return (kind, rest) if whole and w.tag(run[0]) != "PROPN" else None
        found = w.amount(run[:1], {run[0] - 1, run[-1]}) if len(run) > 1 else None
        if not found or not found[0].amounts or not (rest := run[len(found[1]) :]):
            return None
        # The "3070" of "3070 Ti" counts nothing.
        common = w.parse[rest[self.head_end(rest) - 1]].text.islower()
        counted = common and not found[0].unit and found[0].kind == "amount"
        return (found[0], rest) if counted or w.lower[rest[0]] == "of" else None

    def is_simple(self, run: Run) -> bool:
        return bool(run) and not self.conjuncts(run)[0] and not self.quantifier(run)

    def over(
        self,
        run: Run,
        body: Body,
        *,
        other: f.Term | None = None,
        like: f.Term | None = None,
        choice: bool = False,
        denied: bool = False,
        existential: bool = False,
    ) -> f.Formula:
        """The body, said of what the phrase ranges over, which is not the `other` thing compared.

        With a free `choice`, "any" and "or" mean each. If `existential`, "a box" is some box, and
        otherwise it is a box that the text may name again.
        """
        w = self.w
        if not run:
            return body(f.Unsaid())
        if len(run) > 1 and w.lower[run[0]] == "not" and w.tag(run[1]) != "VERB":
            return f.Not(self.over(run[1:], body, other=other, denied=True))
        joint, parts = self.conjuncts(run)
        if joint:
            each = tuple(
                self.over(
                    part, body, other=other, like=like, choice=choice, existential=existential
                )
                for part in parts
            )
            if joint == "nor":
                return f.Not(f.Or(each))
            # "Not as tall as Ann and Bo" is as tall as neither.
            return f.all_of(*each) if choice or (joint == "and" and not denied) else f.Or(each)
        found = self.quantifier(run)
        end, personal = run[self.head_end(run) - 1], not isinstance(other, f.Name) or other.proper
        if not found and w.lower[run[0]] in ("a", "an") and len(run) > 1:
            if existential or (personal and w.kind(end) == "person"):
                found = "some", run[1:]
        elif not found and existential and w.is_plural(end) and w.tag(run[0]) in ("NOUN", "ADJ"):
            found = "some", run
        if not found:
            return body(self.term(run, like))
        kind, rest = found
        x, opening = self.variable(), w.said(run[: len(run) - len(rest)]).lower()
        people = isinstance(kind, str) and opening.endswith(("one", "body")) and opening != "none"
        members = f.all_of(f.Holds("person", (x,)) if people else f.TRUE, self.kind(rest, x))
        others = members if other is None else f.all_of(members, f.Not(f.Same(x, other)))
        if kind == "every" or (kind == "any" and choice):
            self.facts.append(f.Some(x, members, f.TRUE))
            return f.Every(x, others, body(x))
        if denied and kind == "some" and opening.startswith(("some", "several")):
            # Who is not as tall as some boys may be as tall as others.
            return f.Not(f.Some(x, members, f.Not(body(x))))
        if kind in ("some", "any", "no"):
            some = f.Some(x, members if kind == "some" else others, body(x))
            return f.Not(some) if kind == "no" else some
        mass = not w.is_plural(
            rest[self.head_end(rest) - 1] if w.lower[rest[0]] != "of" else rest[-1]
        )
        if isinstance(kind, Quantity):
            mass = bool(kind.unit) or (mass and kind.kind == "share")
        size = f.Count(x, f.all_of(members, body(x)), mass)
        return self._sized(size, kind, f.Count(x, members, mass), opening, denied)

    def _sized(
        self, size: f.Count, kind: str | Quantity, whole: f.Count, words: str, denied: bool
    ) -> f.Formula:
        """ "Did not solve nine" means fewer than nine."""
        if isinstance(kind, Quantity) and kind.kind == "amount":
            if not size.mass and kind.value.denominator > 1:
                raise f.Unread(words, "only whole things are counted")
            return bounded(size, kind.bound, kind.degree, "≥" if denied else "=")
        if isinstance(kind, Quantity):
            share = bounded(size, kind.bound, f.Product(kind.value, whole))
            return f.Given(f.Compare(whole, ">", ZERO), share)
        if kind == "most":
            return f.Compare(size, ">", f.Product(f.HALF, whole))
        pole = scales.Pole(scales.QUANTITIES[size.mass], 1 if kind == "many" else -1)
        boost = " ".join(word for word in words.split() if word in cues.BOOSTERS)
        return f.Given(f.Compare(size, ">", ZERO), plain_degree(size, pole, "", boost))


def label(term: f.Term | None) -> str:
    """The words of a name, or of a part without its owner."""
    if isinstance(term, f.Part):
        return term.noun
    return term.words if isinstance(term, f.Name) else ""


def head(term: f.Term | None) -> str:
    """The common noun of a description: "ribbon", for "red ribbon"."""
    words = label(term).split() or [""]
    ends = (n for n, word in enumerate(words) if n and word in cues.PREPOSITIONS | cues.RELATIVES)
    last = words[next(ends, 0) - 1]
    return last if last.islower() and last not in (*cues.REFERENCES, *_PRONOUNS) else ""


def _has_comparative(word: str) -> bool:
    """Whether it is an adjective that takes "-er", and so surely has degrees."""
    short = re.fullmatch(r"[^aeiou]*[aeiou]+[^aeiou]*(e|y|er|ow)?", word)
    return bool(short) and lexicon.word_class(word, "ADJ") not in (None, *cues.COLOURS)
