import json
import random

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from cmpwb import word_vectors
from cmpwb_kernels import KernelError, Tree, TreeKernelClassifier, make_kernel
from cmpwb_kernels.machine import Machine, Part, design_matrix, fit_linear, train

chance = random.Random(0)
TEXTS = ["({} ({}) ({} ({})))".format(*chance.choices("abc", k=4)) for _ in range(60)]
TREES = [Tree.parse(text) for text in TEXTS]
CLASSES = [tree.labels[0] for tree in TREES]
TARGETS = np.array(CLASSES) == "a"


@pytest.mark.parametrize("name", ["snk", "pt", "spt", "snk-smoothed"])
def test_stored_machines_score_and_explain(name):
    vectors = {"a": (1, 0), "b": (1, 1), "unseen": (2, 1)}
    parts = [Part(make_kernel(name, mu=0.4, vectors=vectors), 2), Part(make_kernel("bow"), 0.5)]
    trained = train(parts, [TREES, TREES], CLASSES, C=100)
    description, arrays = trained.to_arrays()
    machine = Machine.from_arrays(json.loads(json.dumps(description)), arrays)
    assert machine.parts == trained.parts
    scores = machine.scores([TREES, TREES])
    assert (scores == trained.scores([TREES, TREES])).all()
    assert [machine.classes[best] for best in scores.argmax(1)] == CLASSES
    explanation = machine.explain([TREES[3]] * 2, column=1)
    total = explanation.bias + sum(each.value for each in explanation.contributions)
    assert total == pytest.approx(explanation.score) == scores[3, 1]
    top = explanation.contributions[0]
    assert top.nodes
    assert name == "snk" or machine.support_trees(top.support) == (TREES[top.support],) * 2
    for key, array in arrays.items():
        with pytest.raises(KernelError, match="damaged"):
            Machine.from_arrays(description, arrays | {key: array[:-1]})


@pytest.mark.parametrize("balanced", [False, True])
def test_the_solver_agrees_with_liblinear(balanced):
    parts = [Part(make_kernel("snk"), 2)]
    matrix, _ = design_matrix(parts, [TREES])
    weights, bias = fit_linear(matrix, TARGETS, C=0.5, balanced=balanced)
    weighting = "balanced" if balanced else None
    peer = LinearSVC(loss="hinge", C=0.5, class_weight=weighting, max_iter=10**5, random_state=0)
    expected = peer.fit(matrix, TARGETS).decision_function(matrix)
    np.testing.assert_allclose(matrix @ weights + bias, expected, atol=0.03)
    data = parts, [TREES], list(map(str, TARGETS))
    in_place = train(*data, C=0.5, balanced=balanced, solver=fit_linear)
    np.testing.assert_allclose(in_place.scores([TREES])[:, 0], matrix @ weights + bias, atol=1e-5)
    machine = train(*data, C=0.5, balanced=balanced)
    np.testing.assert_allclose(machine.scores([TREES])[:, 0], expected, atol=0.03)


def trec_accuracy(corpora, classifier):
    def read(name):
        lines = (corpora / "trec" / name).read_text(encoding="utf-8").splitlines()
        return tuple(zip(*(line.split(" ", 1) for line in lines), strict=True))[::-1]

    return 100 * classifier.fit(*read("train.trees")).score(*read("test.trees"))


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [("sst", {}, 91.4), ("pt", {"leaf_weight": 5, "balanced": True}, 91.0)],
)
def test_trec_accuracy_is_kelps(corpora, name, settings, expected):
    classifier = TreeKernelClassifier(name, C=3, **settings)
    assert trec_accuracy(corpora, classifier) == pytest.approx(expected, abs=0.5)


def test_similar_words_raise_trec_accuracy(corpora):
    assert trec_accuracy(corpora, TreeKernelClassifier("spt", vectors=word_vectors(), C=3)) >= 93
