from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from cmpwb.evaluation.experiments.settings import Experiment
from cmpwb.evaluation.experiments.significance import Cases, mark
from cmpwb.evaluation.experiments.spaces import compact
from cmpwb.evaluation.experiments.splits import make_splits, search_splits
from cmpwb.pairs.sequential_rules import RuleMiner, patterns
from cmpwb_kernels import Tree, make_kernel
from cmpwb_kernels.machine import Part, design_matrix
from cmpwb_store.records import Word

GROUPS = st.lists(st.integers(0, 2**64 - 1), min_size=15, max_size=40, unique=True)


@given(GROUPS, st.sampled_from([None, 5]))
def test_no_sentence_is_on_both_sides_of_any_split(distinct, folds):
    groups = np.array(distinct + distinct[::2], np.uint64)
    scorable = ~np.isin(groups, groups[:3])
    splits = make_splits(Experiment(title="", file="", folds=folds), groups, scorable)
    for train, test in splits:
        assert sorted([*train, *test]) == list(range(len(groups)))
        assert not set(groups[train]) & set(groups[test])
        assert scorable[test].all()
        assert abs(len(set(groups[test])) - (len(distinct) - 3) / 5) < 1
        for seen, held in search_splits(train, groups):
            assert sorted([*seen, *held]) == list(train)
            assert not set(groups[seen]) & set(groups[held])
    if folds:
        assert sorted(np.concatenate([s.test for s in splits])) == list(np.flatnonzero(scorable))
    else:
        assert len({tuple(split.test) for split in splits}) > 5


@pytest.mark.parametrize(
    ("classes", "targets", "average"),
    [(2, [1], "binary"), (3, [0, 1, 2], "macro"), (3, [0, 1, 2], "weighted")],
)
def test_figures_are_those_of_scikit_learn(classes, targets, average):
    gold, guesses, splits = np.random.default_rng(0).integers(classes, size=(3, 200))
    figures = Cases(gold, splits, np.arange(200), targets, average == "weighted").figures(guesses)
    for split, own in enumerate(figures):
        sides = gold[splits == split], guesses[splits == split]
        assert own == pytest.approx(precision_recall_fscore_support(*sides, average=average)[:3])


@pytest.mark.parametrize("seed", range(3))
def test_the_randomization_test_agrees_with_trying_every_swap(seed):
    chance = np.random.default_rng(seed)
    gold, second, splits = chance.integers(2, size=(3, 40))
    first, groups = np.where(chance.random(40) < 0.75, gold, 1 - gold), chance.integers(8, size=40)
    cases = Cases(gold, splits, groups, [1])

    def gap(swapped):
        a, b = np.where(swapped, second, first), np.where(swapped, first, second)
        return abs((cases.figures(a) - cases.figures(b)).mean(axis=0))

    gaps = np.array([gap(np.array(swaps)[groups]) for swaps in product([False, True], repeat=8)])
    exact = (gaps >= gaps[0] - 1e-12).mean(axis=0)
    assert cases.p_values(first, second) == pytest.approx(exact, abs=0.02)
    assert cases.p_values(first, first).tolist() == [1, 1, 1]


def test_marks_are_the_papers():
    assert [mark(p) for p in (0.01, 0.07, 0.2)] == ["*", "**", ""]


def test_compacting_keeps_every_dot_product():
    trees = [Tree.parse(t) for t in ("(a (b) (c (x)))", "(a (b) (d))", "(e (f))", "(a)")]
    matrix = design_matrix([Part(make_kernel("snk"))], [trees])[0]
    small = compact(matrix)
    assert small.nnz < matrix.nnz
    assert (small @ small.T).toarray() == pytest.approx(make_kernel("snk").gram(trees), abs=1e-6)


def tagged(text):
    words = (word.split("/") for word in text.split())
    return tuple(Word(0, 0, word, word, "X", tag, "_", -1, "dep") for word, tag in words)


def test_a_sequence_is_a_keyword_amid_the_tags_in_its_window():
    parse = tagged("because/IN she/PRP wanted/VBD a/DT better/JJR camera/NN")
    found = set(patterns(parse, 3))
    assert max(found, key=lambda p: (len(p), p)) == ("PRP", "VBD", "DT", "better/JJR", "NN")
    assert {("PRP", "better/JJR"), ("DT", "*/JJR", "NN")} <= found
    assert len(found) == 2**3 * 2 * 2


def test_rules_are_frequent_and_confident_in_the_training_sentences_alone():
    texts = ["is/VBZ better/JJR than/IN"] * 2 + ["a/DT better/JJR one/NN"] * 2
    miner = RuleMiner([tagged(text) for text in [*texts, "nice/JJ"]], window=3)

    def rules(rows, support=0.1):
        labels = np.array([1, 1, 0, 0, 0])[rows]
        mined = miner.mine(np.array(rows), labels, support=support, confidence=0.6)
        return {miner.patterns[column] for column in mined}

    assert {("better/JJR", "than/IN"), ("DT", "better/JJR")} <= rules([0, 1, 2, 3])
    assert ("better/JJR",) not in rules([0, 1, 2, 3])
    assert ("DT", "better/JJR") not in rules([0, 1, 2])
    assert ("better/JJR",) in rules([0, 1, 2]) - rules([0, 1, 2], support=0.9)
