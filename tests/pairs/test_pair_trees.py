import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmpwb.pairs.instances import viewers
from cmpwb.pairs.views import VIEWS
from cmpwb.structures.model import bundled_structure_model
from cmpwb_kernels import Tree
from cmpwb_store.records import Mention, Sentence, Span, Word

FIGURE_1 = (
    "D7000/PROPN/4/nsubj and/CCONJ/3/cc D7100/PROPN/1/conj do/VERB/0/root better/ADV/4/advmod "
    "at/ADP/8/case high/ADJ/8/amod ISO/NOUN/5/obl than/ADP/10/case D300s/PROPN/5/obl "
    "./PUNCT/4/punct"
)
NAMES = ["D7000", "D7100", "D300s"]


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ((0, 1), "[do [#entity [and] [#entity]] [better [at [ISO [high]]] [than [D300s]]]]"),
        ((0, 2), "[do [#entity [and] [D7100]] [better [at [ISO [high]]] [than [#entity]]]]"),
        ((1, 2), "[do [D7000 [and] [#entity]] [better [at [ISO [high]]] [than [#entity]]]]"),
    ],
)
def test_the_papers_figure_1(written, pair, expected):
    viewer = written(FIGURE_1, NAMES, pair, lemmas={"better": "well"})
    assert viewer.view("pair-tree").tree == Tree.parse(expected)


def test_a_placeholder_for_each_side_and_one_node_for_a_long_name(written):
    parse = (
        "Nikon/PROPN/2/compound D90/PROPN/4/nsubj is/AUX/4/cop better/ADJ/0/root "
        "than/ADP/7/case this/DET/7/det camera/NOUN/4/obl"
    )
    view = written(parse, ["Nikon D90", "this camera"], lemmas={"is": "be"}).view("sided-tree")
    assert str(view.tree) == "(better (#a) (be) (than (#b)))"
    assert view.spans[1] == (0, 9)


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ((0, 1), "[#a [and] [#b]]"),
        ((1, 2), "[do [#other [and] [#a]] [better [at [iso [high]]] [than [#b]]]]"),
    ],
)
def test_the_joining_tree_is_the_smallest_subtree_with_both(written, pair, expected):
    viewer = written(FIGURE_1, NAMES, pair, lemmas={"better": "well"})
    assert viewer.view("joining-tree").tree == Tree.parse(expected)


def test_a_token_is_split_where_a_mention_ends(written):
    viewer = written("Perl+Python/PROPN/2/nsubj work/VERB/0/root", ["Perl", "Python"])
    assert viewer.view("pair-tree").tree.labels.count("#entity") == 2


WORDS = "X2 is not better than as , it and over prefer compared to more ? beats unlike less".split()
TAGS = ["NOUN", "ADJ", "VERB", "ADV", "ADP", "PUNCT", "PRON"]
RELATIONS = ["nsubj", "case", "mark", "cc", "conj", "cop", "obl", "amod", "punct", "xcomp", "obj"]


@given(st.randoms(use_true_random=False), st.integers(2, 14), st.booleans())
def test_every_view_of_any_parse_is_a_tree_that_keeps_both_mentions(rng, size, implicit):
    order = rng.sample(range(size), size)
    heads = {node: rng.choice(order[:i]) if i else -1 for i, node in enumerate(order)}
    words, start = [], 0
    for node in range(size):
        text = rng.choice(WORDS)
        tags = (rng.choice(TAGS), "_", "_", heads[node], rng.choice(RELATIONS))
        words.append(Word(start, start + len(text), text, text, *tags))
        start += len(text) + 1
    edges = sorted(rng.sample(range(size), rng.randint(2, min(size, 4))))
    spans = [
        Span(words[a].start, words[rng.randrange(a, b)].end)
        for a, b in zip(edges, [*edges[1:], size], strict=True)
    ]
    mentions = [Mention(None, "P")] * implicit + [Mention(span) for span in spans]
    rng.shuffle(mentions)
    sentence = Sentence(id="1", text=" ".join(w.text for w in words), mentions=tuple(mentions))
    structures = bundled_structure_model().analyse(sentence.text, tuple(words))
    for viewer in viewers(sentence, tuple(words), structures, sentence.all_pairs()):
        for name in VIEWS:
            view = viewer.view(name)
            assert Tree.parse(str(view.tree)) == view.tree
            assert len(view.spans) == len(view.tree)
        for name in ("sided-tree", "path-words", "between-words"):
            labels = viewer.view(name).tree.labels
            assert (labels.count("#a"), labels.count("#b")) == (1, 1)
