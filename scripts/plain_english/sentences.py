"""Short, plain statements and questions with their dependency trees, drawn from a grammar.

Web text has few sentences like "Does Ann run 2 mph more slowly than every boy?". Nouns, names and
most verbs and adjectives come from the treebank, so that the parser learns the patterns.
"""

from scripts.plain_english.phrases import ACTIVITIES, ADJECTIVES, MASSES, NATIONS, Phrases
from scripts.plain_english.trees import Item, Tree, adverb, article, case, joined, tree, word


class Grammar(Phrases):
    def ground(self, kind: str, pro_verb: str, relation: str = "obl") -> Item:
        marker, draw = "as" if kind == "as" else "than", self.random.random()
        if draw < 0.15:
            return relation, tree(case(marker), self.measure())
        if draw < 0.72:
            return relation, tree(case(marker), self.phrase()[0])
        subject, plural = self.phrase(simple=self.sometimes(0.7))
        if self.sometimes(0.12):
            plural = self.sometimes()
            subject = tree(self.name(), joined("and" if plural else "or", self.name()))
        start = ("mark", word(marker, "IN", "", "SCONJ")), ("nsubj", subject)
        plurals = {"is": "are", "was": "were", "does": "do", "has": "have"}
        verb = self.auxiliary(plurals.get(pro_verb, pro_verb) if plural else pro_verb)
        if draw < 0.88:
            return "advcl", tree(*start, verb)
        if pro_verb in ("is", "was"):
            return "advcl", tree(*start, ("cop", verb), self.graded("plain"))
        base, _, past, _ = self.pick(self.verbs)
        thing = ("obj", self.noun(True, modified=False)) if self.sometimes(0.25) else None
        return "advcl", tree(*start, word(past, "VBD", base), thing)

    def auxiliary(self, form: str) -> Tree:
        tag = "VBD" if form in ("was", "were", "did") else "VBZ" if form[-1] == "s" else "VBP"
        return word(form, tag, {"d": "do", "h": "have"}.get(form[0], "be"), "AUX")

    def description(self, copula: str) -> Tree:
        """What follows "is"."""
        kind = self.pick("plain measure more more more more as as most".split())
        compares = kind in ("more", "as")
        if kind != "most" and self.sometimes(0.65):
            ground = self.ground(kind, copula) if compares else None
            respect = self.respect() if kind != "measure" and self.sometimes(0.12) else None
            by = ("obl", tree(case("by"), self.measure())) if kind == "more" else None
            head = tree(self.graded(kind), respect, ground, by if self.sometimes(0.06) else None)
            if self.sometimes(0.1):
                second = tree(self.graded("more"), self.ground("more", copula))
                joint = word(self.pick(["and", "but"]), "CC")
                head = tree(head, ("conj", tree(("cc", joint), second)))
            return head
        if self.sometimes(0.15):
            return self.rare_description(copula)
        if kind == "most":
            start = article("the"), ("amod", self.graded(kind))
            return tree(*start, self.noun(), ("nmod", self.oblique()) if self.sometimes() else None)
        if kind == "as" and self.sometimes():
            start = ("amod", self.graded(kind)), article("a")
            return tree(*start, self.noun(modified=False), self.ground(kind, copula, "nmod"))
        if copula == "are" or self.sometimes(0.35) or kind == "as":
            plural = copula == "are"
            first = ("amod", self.epithet()) if self.sometimes() else None
            return tree(None if plural else article("a"), first, self.noun(plural))
        start = article("a"), ("amod", self.graded(kind))
        ground = self.ground(kind, copula, "nmod") if compares else None
        return tree(*start, self.noun(modified=False), ground)

    def infinitive(self) -> Item:
        return "advcl", tree(("mark", word("to", "TO")), word(self.pick(self.verbs)[0], "VB"))

    def respect(self) -> Item:
        return self.pick([("obl", self.oblique()), self.infinitive()])

    def rare_description(self, copula: str) -> Tree:
        adjective = word(self.pick(ADJECTIVES), "JJ")
        among = self.pick([word("all", "DT"), tree(article("the"), self.noun(True))])
        same = article("the"), ("amod", word("same", "JJ"))
        scale = word(self.pick(["height", "age", "size", "weight", "length"]), "NN")
        latinate = word(self.pick(["superior", "inferior"]), "JJ")
        return self.pick(
            [
                tree(adverb("too"), adjective, self.respect()),
                tree(adjective, adverb("enough"), self.respect()),
                tree(article("the"), self.graded("most"), ("obl", tree(case("of"), among))),
                tree(article("the"), self.graded("most")),
                tree(*same, scale, self.ground("as", copula, "nmod")),
                tree(latinate, ("obl", tree(case("to"), self.name()))),
                self.measure(),
                self.epithet(),
                word(self.pick(NATIONS), "JJ"),
                word(self.pick(NATIONS), "JJ"),
                self.oblique(),
            ]
        )

    def circumstance(self) -> tuple[str, Tree]:
        day = word(self.pick(["today", "yesterday"]), "NN")
        return ("obl", self.oblique()) if self.sometimes(0.65) else ("obl:unmarked", day)

    def contrast(self, kind: str) -> list[Item]:
        """ "On grass than on sand", "today than yesterday"."""
        marker = case("as" if kind == "as" else "than")
        return [self.circumstance(), ("obl", tree(marker, self.circumstance()[1]))]

    def existence(self, *, asked: bool) -> Tree:
        plural, past = self.sometimes(0.75), self.sometimes(0.2)
        form = (("is", "are"), ("was", "were"))[past][plural]
        verb = word(form, "VBD" if past else "VBP" if plural else "VBZ", "be")
        little = "amod", word(self.pick(["little", "much"]), "JJ")
        ground = "nmod", tree(case("than"), self.noun(True))
        things = [
            *[tree(self.how_many(), self.noun(True))] * 4,
            self.share(self.noun(True)),
            tree(self.more_of("more"), ground),
        ]
        one = [
            tree(article(self.pick(["a", "no", "some"])), self.noun()),
            tree(self.pick([article("a"), None]), little, word(self.pick(MASSES), "NN")),
        ]
        there = "expl", word("there", "EX")
        denial = ("advmod", word("not", "RB", "", "PART")) if self.sometimes(0.12) else None
        place = ("obl", self.oblique()) if self.sometimes(0.3) else None
        start = (verb, there) if asked else (there, verb, denial)
        return tree(*start, ("nsubj", self.pick(things if plural else one)), place)

    def complements(self, pro_verb: str, transitive: bool) -> list[Item]:
        kind = self.pick("plain plain measure more more more more as as".split())
        compares = kind in ("more", "as")
        if transitive and compares and self.sometimes(0.45):
            thing = self.more_of(kind)
            if self.sometimes(0.08):
                return [("obj", thing), *self.contrast(kind)]
            if kind == "more" and self.sometimes(0.06):
                later = "amod", tree(self.graded(kind), self.ground(kind, "is"))
                return [("obj", tree(article("a"), self.noun(modified=False), later))]
            if kind == "more" and self.sometimes(0.3):
                start = article("a"), ("amod", self.graded(kind))
                thing = tree(*start, self.noun(modified=False))
            return [("obj", tree(thing, self.ground(kind, pro_verb, "nmod")))]
        counted = tree(("nummod", self.number()), self.noun(True))
        things = [self.phrase(simple=True)[0], tree(article("the"), self.noun()), counted]
        things += [tree(self.how_many(), self.noun(True)), self.measure(), self.noun()]
        things += [word(self.pick(NATIONS), "NNP"), word(self.pick(MASSES), "NN")]
        thing = self.pick([*things, counted])
        items: list[Item] = [("obj", thing)] if transitive else []
        if not transitive and self.sometimes(0.06):
            items.append(("compound:prt", word(self.pick(["up", "out", "off"]), "RP")))
        if self.sometimes(0.5 if transitive else 0.8):
            manner = self.graded(kind, manner=True)
            if kind == "more" and self.sometimes(0.08):
                manner = word(self.pick(["more", "less"]), "RBR")
            if compares and self.sometimes(0.1):
                return [*items, ("advmod", manner), *self.contrast(kind)]
            if compares:
                return [*items, ("advmod", tree(manner, self.ground(kind, pro_verb)))]
            if self.sometimes(0.1):
                manner = tree(manner, joined("and", self.graded("plain", manner=True)))
            elif self.sometimes(0.08):
                manner = tree(self.pick([article("the"), None]), self.graded("most", manner=True))
            items.append(("advmod", manner))
        elif not transitive and self.sometimes(0.3):
            items.append(("obl", tree(case(self.pick(["at", "for"])), self.measure())))
        while self.sometimes(0.3):
            items.append(self.circumstance())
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
            return tree(*start, denied, self.description(form))
        base, third, before, done = self.pick([*self.verbs, *[("have", "has", "had", "had")] * 25])
        transitive = self.sometimes()
        if not transitive:
            base, before = self.pick(ACTIVITIES.split(",")).split()
            third = (
                base[:-1] + "ies"
                if base in ("fly", "cry")
                else base + "e" * (base[-1] == "s") + "s"
            )
        form = "did" if past else "do" if plural else "does"
        pro_verb = "has" if base == "have" and self.sometimes() else "did" if past else "does"
        rest = self.complements(pro_verb, transitive)
        if transitive and base != "have" and not asked and self.sometimes(0.06):
            agent = "obl:agent", tree(case("by"), self.name())
            helper = "aux:pass", self.auxiliary("were" if plural else "was")
            return tree(("nsubj:pass", phrase), helper, word(done, "VBN", base), agent)
        modal = word(self.pick(["can", "will"]), "MD") if self.sometimes(0.05) else None
        if asked or denied or modal:
            helper = "aux", modal or self.auxiliary(form)
            start = (helper, subject) if asked else (subject, helper)
            return tree(*start, denied, word(base, "VB"), *rest)
        finite = (before, "VBD") if past else (base, "VBP") if plural else (third, "VBZ")
        early = adverb(self.pick(self.adverbs)) if self.sometimes(0.05) else None
        verb = tree(subject, early, word(*finite, base), *rest)
        if self.sometimes(0.12) and not given:
            second, then = self.pick(ACTIVITIES.split(",")[:9]).split()
            form = then if past else second if plural else second + "s"
            rest = self.complements(pro_verb, False) if self.sometimes() else []
            more = tree(word(form, finite[1], second), *rest)
            verb = tree(verb, joined(self.pick(["and", "and", "or"]), more))
        return verb

    def embedded(self, clause: Tree) -> Tree:
        comma, draw = ("punct", word(",", ",")), self.random.random()
        if draw < 0.15:
            ground = "nmod", tree(case("than"), self.noun(True, modified=False))
            more = "amod", word(self.pick(["more", "fewer"]), "JJR")
            return self.clause((tree(more, self.noun(True), ground), True))
        if draw < 0.45:
            return tree(clause, joined(self.pick(["and", "but", "or"]), self.clause()))
        if draw < 0.6:
            condition = tree(("mark", word("if", "IN", "", "SCONJ")), self.clause(), comma)
            return tree(("advcl", condition), clause)
        if draw < 0.7:
            that = "csubj", tree(("mark", word("that", "IN", "", "SCONJ")), clause)
            start = ("expl", word("it", "PRP")), ("cop", self.auxiliary("is"))
            return tree(*start, word(self.pick(["true", "false"]), "JJ"), that)
        if draw < 0.85:
            start = self.pick([article("all"), ("amod", word("many", "JJ"))])
            denial = "advmod", word("not", "RB", "", "PART")
            return self.clause((tree(denial, start, self.noun(True)), True))
        start = ("case", word("compared", "VBN", "compare")), case(self.pick(["to", "with"]))
        rest = ("nsubj", self.name()), ("cop", self.auxiliary("is")), self.graded("more")
        return tree(("obl", tree(*start, self.name(), comma)), *rest)

    def sentence(self) -> str:
        """As CoNLL-U."""
        asked = self.sometimes(0.15)
        tokens = self.existence(asked=asked) if self.sometimes(0.07) else self.clause(asked=asked)
        if not asked and self.sometimes(0.15):
            tokens = self.embedded(tokens)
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
