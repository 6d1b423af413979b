"""Random noun phrases, measures and degree phrases, mostly of a treebank's words."""

import random
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable

from scripts.plain_english.trees import UPOS, Item, Tree, adverb, article, case, joined, tree, word

from cmpwb.language import lexicon

ADJECTIVES = (
    "tall short long wide narrow deep high low large small fast slow old young light cheap rich "
    "strong weak loud quiet smart clever cool warm cold thick bright sharp hard soft kind brave "
    "long close"
).split()
IRREGULAR = [
    row.split()
    for row in "big bigger biggest,fat fatter fattest,thin thinner thinnest,hot hotter hottest,"
    "heavy heavier heaviest,happy happier happiest,good better best,bad worse worst,"
    "far farther farthest,easy easier easiest,late later latest,early earlier earliest".split(",")
]
FLAT_ADVERBS = [
    row.split()
    for row in "fast faster fastest,hard harder hardest,early earlier earliest,late later latest,"
    "well better best,high higher highest,long longer longest,far farther farthest,"
    "well better best,badly worse worst,slow slower slowest,loud louder loudest".split(",")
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
# Verbs that the treebank mostly has as other parts of speech.
ALSO_OTHER_TAGS = "like like like love hate dance type bake close taste race".split()
BOUNDS = "at least,at most,at most,more than,less than,fewer than,exactly,about,almost,only"
NATIONS = "English French German Spanish Chinese Italian Russian Japanese American Greek".split()
MASSES = "water money milk time food rice work music tea bread tennis chess football".split()
SORTS = "former fake real alleged red wooden legal local female electric young old".split()
NUMBERS = "two three four five six seven eight nine ten eleven twelve twenty thirty fifty".split()


class Phrases(ABC):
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
        self.verbs += [(v, v + "s", v + "d", v + "d") for v in ALSO_OTHER_TAGS] * 4
        self.adjectives = [
            w for w, f in forms.items() if "JJ" in f and len(w) > 6 and lexicon.word_class(w, "ADJ")
        ]
        self.adverbs = [
            w for w, f in forms.items() if "RB" in f and w.endswith("ly") and lexicon.opposites(w)
        ] + "slowly quickly loudly softly quietly carefully".split() * 8

    @abstractmethod
    def clause(self, given: tuple[Tree, bool] | None = None) -> Tree: ...

    def sometimes(self, chance: float = 0.5) -> bool:
        return self.random.random() < chance

    def name(self) -> Tree:
        if self.sometimes(0.2):
            code = self.pick("AKRXZ") + str(self.random.randint(1, 900))
            return tree(article("the"), word(self.pick([code, "Toyota"]), "NNP"))
        made = self.pick("BCDJKLMST") + self.pick(["o", "y", "al", "ia", "en", "aro", "ick", "ue"])
        return word(self.pick([made, made, self.pick(self.names), self.pick(self.names)]), "NNP")

    def number(self) -> Tree:
        digits = str(self.random.randint(2, self.pick([9, 9, 99, 300, 5000])))
        number = word(self.pick([digits, digits, self.pick(NUMBERS)]), "CD")
        if self.sometimes(0.03):
            more = word(self.pick(["more", "fewer", "less"]), "JJR")
            return tree(number, joined("or", more))
        if self.sometimes(0.03):
            return tree(adverb("between"), number, joined("and", word(self.pick(NUMBERS), "CD")))
        return tree(self.bound(), number) if self.sometimes(0.35) else number

    def bound(self) -> Item:
        first, *rest = self.pick(BOUNDS.split(",")).split()
        if first == "at":
            return "nmod", tree(case("at"), word(rest[0], "JJS"))
        if rest:
            denial = adverb("no") if self.sometimes(0.25) else None
            return "advmod", tree(denial, word(first, "JJR"), ("fixed", word("than", "IN")))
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
        while modified and self.sometimes(0.22):
            noun = tree(("amod", self.epithet()), noun)
        return noun

    def epithet(self) -> Tree:
        """What may stand before a noun."""
        count, part = word(self.pick(NUMBERS), "CD"), self.pick(self.nouns)[0].removesuffix("e")
        rare = [
            word(self.pick(NATIONS), "JJ"),
            word(self.pick(SORTS), "JJ"),
            tree(("nummod", count), ("punct", word("-", "HYPH")), word(part + "ed", "JJ")),
            tree(self.graded("plain"), joined("and", self.graded("plain"))),
        ]
        return self.pick(rare) if self.sometimes(0.4) else self.graded("plain")

    def how_many(self) -> Item:
        """What may stand before a plural noun."""
        few, many = word("few", "JJ"), word("many", "JJ")
        return self.pick(
            [
                article(self.pick(["all", "some", "no", "the", "both", "any"])),
                article(self.pick(["all", "some", "no"])),
                ("nummod", self.number()),
                ("nummod", self.number()),
                ("amod", self.pick([few, many, word("several", "JJ")])),
                ("amod", tree(adverb(self.pick(["very", "too"])), self.pick([few, many]))),
                ("amod", tree(article("a"), few)),
                ("amod", word("most", "JJS")),
                None,
            ]
        )

    def share(self, noun: Tree) -> Tree:
        if self.sometimes(0.2):
            return tree(article("a"), word("lot", "NN"), ("nmod", tree(case("of"), noun)))
        if self.sometimes(0.2):
            half = tree(self.pick([self.bound(), None]), word("half", "PDT"))
            return tree(("det:predet", self.pick([half, word("all", "PDT")])), article("the"), noun)
        part = self.pick(
            [
                word("most", "JJS"),
                word(self.pick(["all", "some"]), "DT"),
                tree(self.pick([self.bound(), None]), word("half", "NN")),
                tree(("nummod", self.number()), word("%", "NN", "", "SYM")),
                self.number(),
            ]
        )
        return tree(part, ("nmod", tree(case("of"), article("the"), noun)))

    def more_of(self, kind: str) -> Tree:
        """ "Three more books", "twice as much water"."""
        mass = self.sometimes(0.15)
        noun = word(self.pick(MASSES), "NN") if mass else self.noun(True)
        more = word(self.pick(["more", "more", "less" if mass else "fewer"]), "JJR")
        if kind == "as":
            factor = self.pick([None, None, adverb("twice"), adverb("half"), self.bound()])
            amount = "much" if mass else self.pick(["many", "many", "few"])
            more = tree(factor, adverb("as"), word(amount, "JJ"))
        elif self.sometimes(0.35):
            vague = adverb(self.pick(["many", "far", "no"]))
            more = tree(self.pick([("nummod", self.number()), vague]), more)
        return tree(("amod", more), noun)

    def phrase(self, *, simple: bool = False) -> tuple[Tree, bool]:
        """A noun phrase, and whether it is plural."""
        draw = self.random.random()
        if draw < 0.5:
            return self.name(), False
        if draw < 0.52:
            return word(self.pick(["it", "you"]), "PRP"), False
        if draw < 0.59:
            anyone = self.pick("everyone everybody someone anyone nobody something".split())
            other = adverb("else") if self.sometimes(0.15) else None
            return tree(word(anyone, "NN", "", "PRON"), other), False
        if draw < 0.65 and not simple:
            *first, joint = self.pick("and,and,and,or,or,both and,neither nor".split(",")).split()
            start = ("cc:preconj", word(first[0], "CC")) if first else None
            return tree(start, self.name(), joined(joint, self.name())), True
        if draw < 0.7:
            owner = tree(self.name(), ("case", word("'s", "POS")))
            return tree(("nmod:poss", owner), self.noun()), False
        plural = draw > 0.8
        noun = self.noun(plural)
        if not simple and self.sometimes(0.12):
            noun = tree(noun, ("nmod", self.oblique()))
        elif not simple and self.sometimes(0.08):
            who = word(self.pick(["who", "that"]), "WP"), plural
            noun = tree(noun, ("acl:relcl", self.clause(who)))
        if not plural:
            start = self.pick("the the the a a every every each any no some".split())
            other = ("amod", word("other", "JJ")) if self.sometimes(0.06) else None
            return tree(article(start), other, noun), False
        return self.share(noun) if self.sometimes(0.2) else tree(self.how_many(), noun), True

    def oblique(self) -> Tree:
        counted = tree(article(self.pick(["the", "the", "a"])), self.noun())
        inner = self.pick([self.name(), counted, counted, self.noun(modified=False)])
        return tree(case(self.pick("in in at on with to from for".split())), inner)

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
        vague = self.pick(
            [
                adverb(self.pick(["much", "much", "far", "slightly", "no", "even"])),
                adverb("much"),
                ("advmod", tree(adverb("very"), word("much", "RB"))),
                ("obl:unmarked", tree(article("a"), word(self.pick(["lot", "bit"]), "NN"))),
            ]
        )
        before: list[Item] = {
            "plain": [None, None, None, adverb("very")],
            "measure": [measure],
            "more": [*[None] * 8, measure, measure, measure, times, percent, vague, vague, vague],
            "as": [None, None, None, adverb("twice"), adverb("half"), times, self.bound()],
            "most": [None, None, None, adverb(self.pick(["second", "third"]))],
        }[kind]
        return tree(self.pick(before), head)
