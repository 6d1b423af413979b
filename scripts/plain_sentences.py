"""Short, plain statements and questions with their dependency trees, drawn from a grammar.

Web text has few sentences like "Does Ann run 2 mph more slowly than every boy?". Nouns, names and
most verbs and adjectives come from the treebank, so that the parser learns the patterns.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from workbench.syntax import lexicon

UPOS = {
    tag: upos
    for upos, tags in {
        "NOUN": "NN NNS",
        "PROPN": "NNP",
        "VERB": "VB VBZ VBP VBD VBN",
        "ADJ": "JJ JJR JJS",
        "ADV": "RB RBR RBS",
        "DET": "DT PDT",
        "ADP": "IN",
        "NUM": "CD",
        "CCONJ": "CC",
        "PRON": "PRP PRP$ EX WP",
        "PART": "POS TO",
        "PUNCT": ". , HYPH",
        "AUX": "MD",
    }.items()
    for tag in tags.split()
}
ADJECTIVES = (
    "tall short long wide narrow deep high low large small fast slow old young light cheap rich "
    "strong weak loud quiet smart clever cool warm cold thick bright sharp hard soft kind brave"
).split()
IRREGULAR = [
    row.split()
    for row in "big bigger biggest,fat fatter fattest,thin thinner thinnest,hot hotter hottest,"
    "heavy heavier heaviest,happy happier happiest,good better best,bad worse worst".split(",")
]
FLAT_ADVERBS = [
    row.split()
    for row in "fast faster fastest,hard harder hardest,early earlier earliest,late later latest,"
    "well better best,high higher highest,long longer longest,far farther farthest".split(",")
]
ACTIVITIES = (
    "run ran,walk walked,swim swam,sing sang,dance danced,drive drove,talk talked,work worked,"
    "jump jumped,fly flew,type typed,climb climbed,laugh laughed,shout shouted,sleep slept,"
    "cook cooked,move moved,skate skated,smile smiled,eat ate,read read,speak spoke,play played,"
    "row rowed,cycle cycled,arrive arrived,focus focused,start started,paint painted,cry cried"
)
UNITS = (
    "foot feet,inch inches,meter meters,metre metres,centimeter centimeters,cm cm,mm mm,kg kg,"
    "pound pounds,gram grams,year years,minute minutes,second seconds,dollar dollars,mph mph,"
    "MPH MPH,km km,mile miles,degree degrees,kilogram kilograms,hour hours,foot foot,m m,kph kph"
)
NUMBERS = "two three four five six seven eight nine ten eleven twelve twenty thirty fifty".split()


class Token(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    head: int = -1
    relation: str = "root"


Tree = list[Token]
Item = Tree | tuple[str, Tree] | None


def word(form: str, xpos: str, lemma: str = "", upos: str = "") -> Tree:
    return [Token(form, lemma or form, upos or UPOS[xpos], xpos)]


def tree(*items: Item) -> Tree:
    """The one bare tree is the head, and each (relation, tree) hangs from it."""
    tokens: Tree = []
    tops = []
    for item in filter(None, items):
        relation, part = item if isinstance(item, tuple) else ("", item)
        start = len(tokens)
        tokens += [t._replace(head=t.head + start) if t.head >= 0 else t for t in part]
        tops.append((start + next(n for n, t in enumerate(part) if t.head < 0), relation))
    [head] = [top for top, relation in tops if not relation]
    for top, relation in tops:
        if relation:
            tokens[top] = tokens[top]._replace(head=head, relation=relation)
    return tokens


def adverb(form: str, xpos: str = "RB") -> Item:
    return "advmod", word(form, xpos)


def case(form: str) -> Item:
    return "case", word(form, "IN")


class Grammar:
    def __init__(self, treebank: Iterable[list[str]], seed: int) -> None:
        """`treebank` is the rows of a CoNLL-U file."""
        self.random = random.Random(seed)
        self.pick = self.random.choice
        forms: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self.features: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        names = set()
        for _, form, lemma, upos, xpos, feats, *_ in treebank:
            for key in ((form.lower(), upos, xpos), (upos, xpos)):
                self.features[key][feats] += 1
            if form.isalpha() and form.islower() and upos == UPOS.get(xpos) and "Typo" not in feats:
                forms[lemma].setdefault(xpos, form)
            if xpos == "NNP" and form.istitle() and form.isalpha():
                names.add(form)
        self.names = sorted(names)
        self.nouns = [(f["NN"], f["NNS"]) for f in forms.values() if {"NN", "NNS"} <= f.keys()]
        self.verbs = [
            (f["VB"], f["VBZ"], f["VBD"], f["VBN"])
            for lemma, f in forms.items()
            if {"VB", "VBZ", "VBD", "VBN"} <= f.keys() and lemma not in ("be", "do")
        ]
        self.adjectives = [
            w for w, f in forms.items() if "JJ" in f and len(w) > 6 and lexicon.word_class(w, "ADJ")
        ]
        self.adverbs = [
            w for w, f in forms.items() if "RB" in f and w.endswith("ly") and lexicon.opposites(w)
        ] + "slowly quickly loudly softly quietly carefully".split() * 8

    def sometimes(self, chance: float = 0.5) -> bool:
        return self.random.random() < chance

    def name(self) -> Tree:
        if self.sometimes(0.2):
            code = self.pick("AKRXZ") + str(self.random.randint(1, 900))
            return tree(("det", word("the", "DT")), word(self.pick([code, "Toyota"]), "NNP"))
        made = self.pick("BCDJKLMST") + self.pick(["o", "y", "al", "ia", "en", "aro", "ick", "ue"])
        return word(self.pick([made, made, self.pick(self.names), self.pick(self.names)]), "NNP")

    def number(self) -> Tree:
        digits = str(self.random.randint(2, self.pick([9, 9, 99, 300, 5000])))
        number = word(self.pick([digits, digits, self.pick(NUMBERS)]), "CD")
        return tree(self.bound(), number) if self.sometimes(0.3) else number

    def bound(self) -> Item:
        first, *rest = self.pick(
            "at least,at most,more than,less than,fewer than,exactly,about,almost".split(",")
        ).split()
        if first == "at":
            return "nmod", tree(case("at"), word(rest[0], "JJS"))
        if rest:
            return "advmod", tree(word(first, "JJR"), ("fixed", word("than", "IN")))
        return adverb(first)

    def measure(self) -> Tree:
        one, many = self.pick(UNITS.split(",")).split()
        return tree(("nummod", self.number()), word(many, "NNS" if one != many else "NN", one))

    def noun(self, plural: bool = False, *, modified: bool = True) -> Tree:
        one, many = self.pick(self.nouns)
        noun = word(many, "NNS", one) if plural else word(one, "NN")
        if modified and self.sometimes(0.12):
            first = word(self.pick(self.nouns)[0], "NN")
            noun = tree(("compound", self.pick([first, word(self.pick(self.names), "NNP")])), noun)
        if modified and self.sometimes(0.2):
            noun = tree(("amod", self.graded("plain")), noun)
        return noun

    def phrase(self, *, simple: bool = False) -> tuple[Tree, bool]:
        """A noun phrase, and whether it is plural."""
        draw = self.random.random()
        if draw < 0.55:
            return self.name(), False
        if draw < 0.59:
            return word(
                self.pick(["everyone", "someone", "anyone", "nobody"]), "NN", "", "PRON"
            ), False
        if draw < 0.65 and not simple:
            second = tree(("cc", word(self.pick(["and", "and", "or"]), "CC")), self.name())
            return tree(self.name(), ("conj", second)), True
        if draw < 0.7:
            owner = tree(self.name(), ("case", word("'s", "POS")))
            return tree(("nmod:poss", owner), self.noun()), False
        plural = draw > 0.87
        noun = self.noun(plural)
        if not simple and self.sometimes(0.12):
            noun = tree(noun, ("nmod", self.oblique()))
        elif not simple and self.sometimes(0.08):
            who = word(self.pick(["who", "that"]), "WP"), plural
            noun = tree(noun, ("acl:relcl", self.clause(who)))
        if not plural:
            article = self.pick("the the the a a every every each any no some".split())
            return tree(("det", word(article, "DT")), noun), False
        if self.sometimes(0.15):
            part = self.pick([word("most", "JJS"), word("half", "NN"), word("all", "DT")])
            return tree(part, ("nmod", tree(case("of"), ("det", word("the", "DT")), noun))), True
        start = self.pick(
            [
                ("det", word(self.pick(["all", "some", "no", "the"]), "DT")),
                ("nummod", self.number()),
                ("amod", word(self.pick(["many", "few", "several"]), "JJ")),
                ("amod", word("most", "JJS")),
                None,
            ]
        )
        return tree(start, noun), True

    def oblique(self) -> Tree:
        inner = self.pick([self.name(), tree(("det", word("the", "DT")), self.noun())])
        return tree(case(self.pick("in in at on with".split())), inner)

    def graded(self, kind: str, *, manner: bool = False) -> Tree:
        """An adjective or adverb, with the words before it."""
        tag, base = "RB" if manner else "JJ", self.pick(ADJECTIVES)
        regular = [base, base.removesuffix("e") + "er", base.removesuffix("e") + "est"]
        forms = self.pick(FLAT_ADVERBS if manner else [regular] * 16 + IRREGULAR)
        if self.sometimes(0.4):
            forms = [self.pick(self.adverbs if manner else self.adjectives)]
        head = word(forms[0], tag)
        if kind in ("more", "most"):
            degree, ending = (1, "R") if kind == "more" else (2, "S")
            if len(forms) > 1 and self.sometimes(0.88):
                head = word(forms[degree], tag + ending, forms[0])
            else:
                low = "less" if kind == "more" else "least"
                operator = low if len(forms) > 1 or self.sometimes(0.25) else kind
                head = tree(adverb(operator, "RB" + ending), head)
        if kind == "as":
            head = tree(adverb("as"), head)
        times = "obl:unmarked", tree(("nummod", self.number()), word("times", "NNS", "time"))
        percent = "obl:unmarked", tree(("nummod", self.number()), word("%", "NN", "", "SYM"))
        measure = "obl:unmarked", self.measure()
        before: list[Item] = {
            "plain": [None, None, None, adverb("very")],
            "measure": [measure],
            "more": [*[None] * 7, measure, measure, times, percent, adverb("much"), adverb("far")],
            "as": [None, None, None, adverb("twice"), adverb("half"), times, self.bound()],
            "most": [None, None, None, adverb(self.pick(["second", "third"]))],
        }[kind]
        return tree(self.pick(before), head)

    def ground(self, kind: str, pro_verb: str, relation: str = "obl") -> Item:
        marker, draw = "as" if kind == "as" else "than", self.random.random()
        if draw < 0.15:
            return relation, tree(case(marker), self.measure())
        if draw < 0.8:
            return relation, tree(case(marker), self.phrase()[0])
        start = ("mark", word(marker, "IN", "", "SCONJ")), ("nsubj", self.phrase(simple=True)[0])
        verb = self.auxiliary(pro_verb)
        if draw < 0.93:
            return "advcl", tree(*start, verb)
        if pro_verb in ("is", "was"):
            return "advcl", tree(*start, ("cop", verb), self.graded("plain"))
        base, _, past, _ = self.pick(self.verbs)
        return "advcl", tree(*start, word(past, "VBD", base))

    def auxiliary(self, form: str) -> Tree:
        tag = "VBD" if form in ("was", "were", "did") else "VBZ" if form[-1] == "s" else "VBP"
        return word(form, tag, "do" if form[0] == "d" else "be", "AUX")

    def description(self, copula: str) -> Tree:
        """What follows "is"."""
        kind = self.pick("plain measure more more more more as as most".split())
        compares = kind in ("more", "as")
        if kind != "most" and self.sometimes(0.65):
            head = tree(self.graded(kind), self.ground(kind, copula) if compares else None)
            if self.sometimes(0.1):
                second = tree(self.graded("more"), self.ground("more", copula))
                joint = word(self.pick(["and", "but"]), "CC")
                head = tree(head, ("conj", tree(("cc", joint), second)))
            return head
        if kind == "most":
            start = ("det", word("the", "DT")), ("amod", self.graded(kind))
            return tree(*start, self.noun(), ("nmod", self.oblique()) if self.sometimes() else None)
        if self.sometimes(0.4) or kind == "as":
            return tree(("det", word("a", "DT")), self.noun())
        start = ("det", word("a", "DT")), ("amod", self.graded(kind))
        ground = self.ground(kind, copula, "nmod") if compares else None
        return tree(*start, self.noun(modified=False), ground)

    def complements(self, pro_verb: str, transitive: bool) -> list[Item]:
        kind = self.pick("plain plain measure more more more more as as".split())
        compares = kind in ("more", "as")
        if transitive and compares and self.sometimes(0.6):
            more = word(self.pick(["more", "more", "fewer"]), "JJR")
            if kind == "as":
                factor = adverb("twice") if self.sometimes(0.3) else None
                more = tree(factor, adverb("as"), word("many", "JJ"))
            elif self.sometimes(0.3):
                more = tree(self.pick([("nummod", self.number()), adverb("many")]), more)
            thing = tree(("amod", more), self.noun(True))
            if kind == "more" and self.sometimes(0.3):
                start = ("det", word("a", "DT")), ("amod", self.graded(kind))
                thing = tree(*start, self.noun(modified=False))
            return [("obj", tree(thing, self.ground(kind, pro_verb, "nmod")))]
        counted = tree(("nummod", self.number()), self.noun(True))
        thing = self.pick([self.phrase(simple=True)[0], self.noun(), counted, self.measure()])
        items: list[Item] = [("obj", thing)] if transitive else []
        if self.sometimes(0.35 if transitive else 0.85):
            ground = self.ground(kind, pro_verb) if compares else None
            items.append(("advmod", tree(self.graded(kind, manner=True), ground)))
        if self.sometimes(0.15) and not (compares and len(items) > transitive):
            day = word(self.pick(["today", "yesterday"]), "NN")
            items.append(self.pick([("obl", self.oblique()), ("obl:unmarked", day)]))
        return items

    def clause(self, given: tuple[Tree, bool] | None = None, *, asked: bool = False) -> Tree:
        phrase, plural = given or self.phrase()
        subject, past = ("nsubj", phrase), self.sometimes(0.3)
        denial = "advmod", word(self.pick(["not", "n't"]), "RB", "not", "PART")
        denied = denial if not asked and self.sometimes(0.15) else None
        if self.sometimes(0.45):
            form = (("is", "are"), ("was", "were"))[past][plural]
            copula = "cop", self.auxiliary(form)
            start = (copula, subject) if asked else (subject, copula)
            return tree(*start, denied, self.description("was" if past else "is"))
        base, third, before, _ = self.pick([*self.verbs, *[("have", "has", "had", "had")] * 25])
        transitive = self.sometimes()
        if not transitive:
            base, before = self.pick(ACTIVITIES.split(",")).split()
            third = (
                base[:-1] + "ies"
                if base in ("fly", "cry")
                else base + "e" * (base[-1] == "s") + "s"
            )
        form = "did" if past else "do" if plural else "does"
        rest = self.complements("did" if past else "does", transitive)
        if asked or denied:
            helper = "aux", self.auxiliary(form)
            start = (helper, subject) if asked else (subject, helper)
            return tree(*start, denied, word(base, "VB"), *rest)
        finite = (before, "VBD") if past else (base, "VBP") if plural else (third, "VBZ")
        verb = tree(subject, word(*finite, base), *rest)
        if self.sometimes(0.06) and not past and not plural and not given:
            second = self.pick(ACTIVITIES.split(",")[:9]).split()[0]
            joint = "cc", word("and", "CC")
            more = tree(joint, word(second + "s", "VBZ", second), *self.complements("does", False))
            verb = tree(verb, ("conj", more))
        return verb

    def sentence(self) -> str:
        """As CoNLL-U."""
        asked = self.sometimes(0.15)
        tokens = self.clause(asked=asked)
        if not asked and self.sometimes(0.06):
            joint = "cc", word(self.pick(["and", "but", "or"]), "CC")
            tokens = tree(tokens, ("conj", tree(joint, self.clause())))
        if self.sometimes(0.93):
            tokens = tree(tokens, ("punct", word("?" if asked else ".", ".")))
        rows = []
        for n, (form, lemma, upos, xpos, head, relation) in enumerate(tokens, 1):
            seen = self.features[form.lower(), upos, xpos] or self.features[upos, xpos]
            feats = seen.most_common(1)[0][0] if seen else "_"
            shown = form[0].upper() + form[1:] if n == 1 else form
            rows.append(
                f"{n}\t{shown}\t{lemma}\t{upos}\t{xpos}\t{feats}\t{head + 1}\t{relation}\t_\t_"
            )
        return "\n".join(rows)
