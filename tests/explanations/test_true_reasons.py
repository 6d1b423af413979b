"""A reason's words are true of its fragment, in every view and under every kernel.

A fact is true of a fragment if it is true of every pair that has the fragment. The pairs here are
made at random, and each wording is checked against the pair itself, and not against its trees.
"""

import random
import re
from collections import defaultdict
from functools import cache

import pytest

from cmpwb.explanations.causes import by_hiding, from_fragments, seen
from cmpwb.explanations.explanation import Explanation
from cmpwb.explanations.facts import ALWAYS
from cmpwb.explanations.pair_reasons import pair_reasons
from cmpwb.explanations.parts import Reason
from cmpwb.explanations.summary import summary
from cmpwb.explanations.wording import PairWords
from cmpwb.pairs.instances import viewers
from cmpwb.pairs.recipe import named_kernel
from cmpwb.pairs.views import VIEWS, DirectedViewer, Viewer
from cmpwb_kernels.contribution import Contribution
from cmpwb_kernels.kernel import NAMES, Kernel
from cmpwb_kernels.machine import Part, train
from cmpwb_store.records import Mention, Pair, Role, Sentence, Span, Structure, Word

WORDS = [
    *[("better", "ADJ", "JJR"), ("than", "ADP", "IN"), ("the", "DET", "DT"), ("not", "PART", "RB")],
    *[("lens", "NOUN", "NN"), ("love", "VERB", "VB"), (",", "PUNCT", ","), ("?", "PUNCT", ".")],
    ("it", "PRON", "PRP"),
]
PRODUCTS = ["X2", "Z5", "Lumo", "X2", "it"]
RELATIONS = ["nsubj", "obj", "obl", "nmod:poss", "conj", "case", "amod", "xcomp", "compound"]
EXPLICIT = [name for name in NAMES if Kernel(name).explicit]


def random_viewer(rng):
    count = rng.choice([2, 3, 4, 5, 7, 10, 24])
    named = sorted(rng.sample(range(count), min(count, rng.choice([2, 2, 3, 5]))))
    order = rng.sample(range(count), count)
    heads = {node: rng.choice(order[:place] or [-1]) for place, node in enumerate(order)}
    text, parse = "", []
    for node in range(count):
        form, *tags = (rng.choice(PRODUCTS), "PROPN", "NNP") if node in named else rng.choice(WORDS)
        relation = rng.choice(RELATIONS) if heads[node] >= 0 else "root"
        span = len(text), len(text) + len(form)
        parse.append(Word(*span, form, form, *tags, "_", heads[node], relation))
        text += form + " "
    mentions = [Mention(parse[node].span) for node in rng.sample(named, len(named))]
    mentions += [Mention(None, "Own")] * (rng.random() < 0.2)
    structures = [
        Structure(
            word.span,
            rng.choice(["greater", "superlative"]),
            tuple(
                Role(role, rng.choice(mentions).span)
                for role in rng.sample(["figure", "ground", "domain"], 2)
            ),
            negated=rng.random() < 0.3,
        )
        for node, word in enumerate(parse)
        if node not in named and word.text in ("better", "love")
    ]
    pair = Pair(*sorted(rng.sample(range(len(mentions)), 2)))
    sentence = Sentence(id="1", text=text, mentions=tuple(mentions))
    return viewers(
        sentence, tuple(parse), structures, [pair], rng.choice([Viewer, DirectedViewer])
    )[0]


@cache
def pairs():
    rng = random.Random(7)
    return [random_viewer(rng) for _ in range(50)]


def words_of(viewer):
    """The sides are called [a] and [b], as the viewer has them."""
    first = {node: f"[{side}]" for side, node in viewer.sides}
    names = [first[viewer.case.a], first[viewer.case.b]][:: -1 if viewer.case.swapped else 1]
    return PairWords(viewer, names, {})


class Truths:
    """Each wording, and what must hold of a pair for it to be said."""

    def __init__(self, viewer, view):
        self.viewer, self.view, self.layout = viewer, view, viewer.layout
        self.a, self.b, self.words = viewer.case.a, viewer.case.b, viewer.layout.words
        self.node = dict(viewer.sides)
        # Only `setting` reads the parser's own relations.
        self.syntax = self.layout if view == "setting" else self.layout.basic

    def holds(self, said):
        said = said.removesuffix(", as it places the unnamed one")
        for pattern, test in self.table().items():
            if found := re.fullmatch(pattern.replace("NAME", r"\[([ab])\]"), said):
                return test(*found.groups())
        pytest.fail(f"No test for the wording {said!r}")

    def table(self):
        between = sum(self.a < node < self.b for node in self.layout.mentioned)
        grammar, cue = "in the grammar, ", '(?:"[^"]+"|a word)'
        one, other = ({self.words[node].text.lower()} - {""} for node in (self.a, self.b))
        return {
            "the two are side by side(.*)": lambda only: self.gap(only) == 0,
            r"the two are (\d+)(?: to (\d+))?( or more)? words? apart(.*)": self.apart,
            grammar + "one hangs on the other": lambda: self.steps() == 1,
            grammar + r"the two are (\d+) steps apart": lambda n: self.steps() == int(n),
            grammar + r"the two are (\d+) or more steps apart": lambda n: self.steps() >= int(n),
            "(no|one|several) other mentions? stands? between the two": lambda n: (
                n == ("no", "one", "several")[min(between, 2)]
            ),
            "NAME is within six words (before|after) NAME": lambda x, way, y: (
                0 < (self.node[x] - self.node[y]) * (1 if way == "after" else -1) <= 6
            ),
            "NAME is, in the grammar, at most three steps above NAME": lambda x, y: (
                self.node[x] in self.syntax.ancestors(self.node[y])[1:4]
            ),
            '"(.+)" is just (before|after) NAME': lambda word, way, x: self.beside(way, x) == word,
            "no word is written just (before|after) NAME": lambda way, x: not self.beside(way, x),
            "NAME is not named in the sentence": lambda x: not self.text(x),
            "NAME has letters and digits.*": lambda x: self.text(x) in ("X2", "Z5"),
            "NAME is a name, and no model number": lambda x: self.text(x) == "Lumo",
            "NAME is referred to by words such as.*": lambda x: self.text(x) == "it",
            "NAME is the product under review": lambda x: self.node[x] in self.layout.reviewed,
            "NAME has the grammatical relation (.+)": lambda x, name: self.relation(x) == name,
            **{
                f"NAME {wording}": lambda x, name=name: self.relation(x).split(":")[0] == name
                for name, wording in {
                    "root": "heads the sentence",
                    "nsubj": "is the subject of its clause",
                    "obj": "is the object of a verb",
                    "pobj": "hangs on a preposition.*",
                    "obl": "qualifies a verb or an adjective",
                    "nmod": "belongs to another noun",
                    "compound": "is part of a longer name or phrase",
                    "amod": "describes another noun",
                    "conj": "is an item in a list",
                }.items()
            },
            "NAME comes before NAME": lambda x, y: self.node[x] < self.node[y],
            "the sentence asks a question": lambda: "?" in self.layout.text,
            "one's name is the other's, or a part of it": lambda: one and one == other,
            grammar + "no comparing word sets one against the other": lambda: not self.linked(),
            grammar + cue + " sets one against the other": self.linked,
            grammar + "both are on the same side of " + cue: lambda: any(
                own["a"] and own["a"] == own["b"] for own in self.roles()
            ),
            grammar + cue + " describes NAME, but not against NAME": lambda x, y: any(
                own[x] == "figure" and own[y] != "ground" for own in self.roles()
            ),
            grammar + cue + " sets something against NAME, but not NAME": lambda x, y: any(
                own[x] == "ground" and own[y] != "figure" for own in self.roles()
            ),
            grammar + cue + " takes NAME only as its (.+)": lambda x, role: any(
                own[x] == role for own in self.roles()
            ),
            cue + " is negated": lambda: any(each.negated for each in self.layout.structures),
            r"no word of this tree hangs on (?:NAME|one of the two)": lambda x: any(
                not self.below(node) for node in ([self.node[x]] if x else (self.a, self.b))
            ),
            "NAME is the last of the words that this view keeps": lambda x: (
                self.viewer.view(self.view).spans[-1] == self.words[self.node[x]].span
            ),
            "there is nothing more in .+": lambda: self.only_placeholders(),
            "the place of a product that the sentence does not name": lambda: any(
                not word.text for word in self.words
            ),
        }

    def text(self, side):
        return self.words[self.node[side]].text

    def relation(self, side):
        return self.syntax.words[self.node[side]].relation

    def beside(self, way, side):
        return self.layout.lower(self.node[side] + (1 if way == "after" else -1))

    def gap(self, only):
        kept = self.viewer.skeleton().spans if only else [word.span for word in self.words]
        return sum(word.span in kept for word in self.words[self.a + 1 : self.b])

    def apart(self, least, most, more, only):
        return int(least) <= self.gap(only) <= (99 if more else int(most or least))

    def worded(self, nodes):
        """The whole tree leaves punctuation out, but for its root."""
        whole = self.view in ("pair-tree", "sided-tree", "joining-tree")
        return [
            n for n in nodes if not whole or self.words[n].upos != "PUNCT" or n == self.syntax.root
        ]

    def steps(self):
        up, top, down = self.syntax.path(self.a, self.b)
        return len(self.worded({*up, top, *down})) - 1

    def below(self, node):
        return [n for n in self.syntax.children[node] if self.words[n].upos != "PUNCT"]

    def only_placeholders(self):
        return all(
            span in (None, self.words[self.a].span, self.words[self.b].span)
            for span in self.viewer.view(self.view).spans
        )

    def roles(self):
        return [
            {side: self.viewer._role(each, node) for side, node in self.node.items()}
            for each in self.layout.structures
        ]

    def linked(self):
        return any(set(own.values()) == {"figure", "ground"} for own in self.roles())


def check_phrase(reason, viewer, drawn, nodes, view):
    """It quotes only words that the nodes stand for, and says so if the view hides them."""
    words = viewer.layout.words
    own = {drawn.spans[node] for node in nodes}
    if view == "setting":
        own |= {
            words[n].span
            for _, side in viewer.sides
            for n in (side - 1, side + 1)
            if 0 <= n < len(words)
        }
    assert set(reason.spans) <= own
    labels = " ".join(drawn.tree.labels[node] for node in nodes).lower()
    if view != "nouns" and not re.search(", (partly )?by ", reason.text):
        for span in reason.spans:
            word = span.of(viewer.layout.text).lower()
            assert word in labels or "another mention" in reason.text, (reason.text, labels)


def is_phrase(reason):
    return bool(reason.spans) and not re.search("in the grammar|is negated", reason.text)


@pytest.mark.parametrize("name", EXPLICIT)
@pytest.mark.parametrize("view", VIEWS)
def test_a_reason_is_true_of_every_pair_that_has_its_fragment(view, name):
    kernel = named_kernel(name, size=2 if name == "snk" else 3, distance=3)
    holders, said, rng = defaultdict(list), defaultdict(set), random.Random(1)
    for viewer in pairs():
        drawn, words = viewer.view(view), words_of(viewer)
        own, fragments = [seen(view, drawn, viewer)], kernel.fragments(drawn.tree)
        for each in fragments:
            holders[type(viewer), each.id].append(viewer)
        bare = [each for each in fragments if not any(own[0].causes[n] for n in each.nodes)]
        for each in bare + rng.sample(fragments, min(5, len(fragments))):
            part = Contribution(0, each.text, 1.0, each.nodes, each.skipped)
            reasons = pair_reasons(words, from_fragments([part], own, [name]), None)
            assert sum(reason.value for reason in reasons) == pytest.approx(1)
            for reason in reasons:
                if is_phrase(reason):
                    check_phrase(reason, viewer, drawn, each.nodes, view)
                else:
                    said[(type(viewer), each.id), each.text].add(reason.text)
    for (key, fragment), texts in said.items():
        for text in texts:
            if text == ALWAYS:
                assert len(holders[key]) == sum(type(v) is key[0] for v in pairs()), fragment
            else:
                assert all(Truths(v, view).holds(text) for v in holders[key]), (fragment, text)


@pytest.mark.parametrize("name", [name for name in NAMES if name not in EXPLICIT])
def test_a_kernel_with_no_list_of_fragments_gives_true_reasons(name):
    few = [viewer for viewer in pairs() if len(viewer.layout.words) < 8][:6]
    for view in VIEWS:
        trees = [viewer.view(view).tree for viewer in few]
        machine = train([Part(named_kernel(name, size=2))], [trees], ["0", "1"] * 3)
        for viewer in few[:2]:
            drawn = viewer.view(view)
            tallies = by_hiding(machine, [seen(view, drawn, viewer)], 0, 1.0)
            for reason in pair_reasons(words_of(viewer), tallies, None):
                if is_phrase(reason):
                    check_phrase(reason, viewer, drawn, range(len(drawn.tree)), view)
                elif not reason.text.startswith("the shape"):
                    assert Truths(viewer, view).holds(reason.text), (view, reason.text)


@pytest.mark.parametrize(
    ("form", "tag", "kind"),
    [
        ("dim", "JJR", ""),
        ("best", "JJ", " (a superlative)"),
        ("zippier", "JJR", " (a comparative)"),
    ],
)
def test_a_word_is_called_a_comparative_only_if_it_has_the_form(form, tag, kind):
    end = 6 + len(form)
    parse = (
        *(
            Word(n, n + 2, name, name, "PROPN", "NNP", "_", 2, "obl")
            for n, name in ((0, "X2"), (3, "Z5"))
        ),
        Word(6, end, form, form, "ADJ", tag, "_", -1, "root"),
    )
    sentence = Sentence(
        id="1", text=f"X2 Z5 {form}", mentions=tuple(Mention(w.span) for w in parse[:2])
    )
    [viewer] = viewers(sentence, parse, (), [Pair(0, 1)])
    assert words_of(viewer).phrase(2, 2) == f'"{form}"{kind} just after [b]'


def summed(bias, *reasons):
    viewer = next(v for v in pairs() if "better" in v.layout.text)
    score = bias + sum(reason.value for reason in reasons)
    why = Explanation(
        *("", None, None, None, None, "better", (), "", None, False, "a comparison"),
        *(score, 0.9, bias, [], sorted(reasons, key=lambda reason: -abs(reason.value))),
    )
    return summary(why, words_of(viewer), comparison=True)


def test_the_summary_names_what_decided():
    def better(value):
        return Reason('"better" between the two', value, (Span(0, 6),), verbatim=True)

    apart = Reason("the two are side by side", 0.9)
    for bias in (-0.8, 0.8):
        nothing = f"Nothing spoke for a comparison, so its bias decides: the {bias:+.2f} "
        assert summed(bias, better(-0.1)).startswith(nothing)
        assert summed(0, Reason(ALWAYS, bias), better(0.01)).startswith(nothing)
        assert re.match('Nothing .* as strongly as .* sign is "better"', summed(bias, better(0.3)))
    assert summed(0.1, better(0.9)).startswith('It goes mostly by "better"')
    assert summed(0.1, better(0.6), apart).startswith("It goes mostly by this: the two are side")
    assert "Most against it: the two" in summed(-0.1, better(0.5), apart._replace(value=-0.9))
