import random

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from cmpwb_kernels import FragmentVectorizer, KernelError, Tree, TreeKernelClassifier, make_kernel

chance = random.Random(0)
TEXTS = ["({} ({}) ({} ({})))".format(*chance.choices("abc", k=4)) for _ in range(60)]
TREES = [Tree.parse(text) for text in TEXTS]
CLASSES = [tree.labels[0] for tree in TREES]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator", [TreeKernelClassifier(), TreeKernelClassifier("pt"), FragmentVectorizer()], ids=str
)
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 40
    assert not failed
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= {
        "check_array_api_input"
    }


def test_pipelines_and_searches():
    vectorizer = FragmentVectorizer()
    fitted = vectorizer.fit_transform(TEXTS[:9])
    products = (vectorizer.transform(TREES) @ fitted.T).toarray()
    np.testing.assert_allclose(products, make_kernel("snk").gram(TREES, TREES[:9]))
    for estimator, grid in [
        (make_pipeline(vectorizer, LinearSVC()), {"fragmentvectorizer__size": [1, 3]}),
        (TreeKernelClassifier(C=10, vectors={"a": [1]}), {"kernel": ["snk", "pt", "spt"]}),
    ]:
        search = GridSearchCV(estimator, grid, cv=2, error_score="raise")
        assert search.fit(TREES, CLASSES).score(TEXTS, CLASSES) > 0.9


def test_a_table_sums_the_kernel_over_its_columns():
    table = pd.DataFrame({"left": TEXTS, "right": TREES[::-1], "stars": [4, 5.0] * 30})
    vectorizer = FragmentVectorizer().fit(table)
    rows = vectorizer.transform(table)
    gram = make_kernel("snk").gram(TREES)
    same = np.equal.outer(*[table.stars.to_numpy()] * 2)
    np.testing.assert_allclose((rows @ rows.T).toarray(), gram + gram[::-1, ::-1] + same)
    assert {"right [a]", "stars [4.0]"} < set(vectorizer.get_feature_names_out())
    classifier = TreeKernelClassifier(C=100).fit(table, CLASSES)
    assert classifier.score(table, CLASSES) == 1
    with pytest.raises(KernelError, match="feature names"):
        classifier.predict(table[["right", "left", "stars"]])


@pytest.mark.parametrize("kind", [tuple, iter, np.array, pd.Series, lambda x: np.array(x)[:, None]])
def test_any_container_of_trees(kind):
    expected = TreeKernelClassifier().fit(TREES, CLASSES).decision_function(TREES)
    for trees in (TEXTS, TREES):
        classifier = TreeKernelClassifier().fit(kind(trees), CLASSES)
        assert (classifier.decision_function(kind(trees)) == expected).all()
        assert classifier.predict([]).shape == (0,)


def test_what_is_no_tree():
    for bad in ("(a)", TREES[0], None, [1, 2], ["(a)", None], ["(a)", "("], [["(a)"], [{}]]):
        with pytest.raises(KernelError):
            TreeKernelClassifier().fit(bad, [0, 1])
    with pytest.warns(UserWarning, match="only numbers"):
        TreeKernelClassifier().fit([[0.5], [0.7]], [0, 1])
    with pytest.raises(KernelError, match="explicit"):
        FragmentVectorizer("spt").fit(TREES)
