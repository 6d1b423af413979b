"""scikit-learn estimators. Their input is a sequence of trees, or of their bracket strings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.kernel import Kernel, make_kernel
from cmpwb_kernels.machine import train
from cmpwb_kernels.sums import KernelSum, Part
from cmpwb_kernels.tree import Tree
from cmpwb_kernels.vocabulary import Vocabulary, fragment_matrix


class FragmentVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn trees into sparse rows whose dot products are an explicit kernel.

    Fragments that `fit` did not see are dropped after normalising, so a new row's product with
    a fitted one is still exactly the kernel.

    >>> vectorizer = FragmentVectorizer("snk", size=2).fit(["(good (twice) (as))"])
    >>> sorted(vectorizer.get_feature_names_out())[:3]
    ['[* [twice] [as]]', '[as]', '[good [as]]']
    """

    def __init__(
        self,
        kernel: str = "snk",
        *,
        size: int = 3,
        distance: int = 2,
        decay: float = 0.4,
        normalize: bool = True,
    ) -> None:
        self.kernel = kernel
        self.size = size
        self.distance = distance
        self.decay = decay
        self.normalize = normalize

    def fit(self, X: Iterable[Tree | str], y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[Tree | str], y: object = None) -> csr_matrix:
        settings = self.get_params()
        self.kernel_ = make_kernel(settings.pop("kernel"), **settings)
        # Ids are hashes, so naming the columns needs the trees. That is slow, and seldom asked.
        self._trees = _read(X)
        matrix, ids = fragment_matrix(self.kernel_, self._trees, dtype=np.float64)
        self._vocabulary = Vocabulary(ids)
        return matrix

    def transform(self, X: Iterable[Tree | str]) -> csr_matrix:
        check_is_fitted(self)
        trees = _read(X)
        rows, columns, values = self._vocabulary.match(self.kernel_.features(trees))
        return csr_matrix((values, (rows, columns)), (len(trees), len(self._vocabulary.ids)))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Each column's fragment, in square brackets."""
        check_is_fitted(self)
        texts = {f.id: f.text for tree in self._trees for f in self.kernel_.fragments(tree)}
        return np.array([texts[key] for key in self._vocabulary.ids.tolist()], object)


class TreeKernelClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An SVM over trees, each class against the rest.

    `kernel` is a name, which takes the settings given here, or a ready kernel or `KernelSum`.

    >>> trees = ["(better (than))", "(better (now))"]
    >>> TreeKernelClassifier("pt").fit(trees, [1, 0]).predict(["(worse (than))"]).tolist()
    [1]
    """

    def __init__(
        self,
        kernel: str | Kernel | KernelSum = "snk",
        *,
        size: int = 3,
        distance: int = 2,
        decay: float = 0.4,
        mu: float = 0.4,
        normalize: bool = True,
        C: float = 1.0,
        balanced: bool = False,
    ) -> None:
        self.kernel = kernel
        self.size = size
        self.distance = distance
        self.decay = decay
        self.mu = mu
        self.normalize = normalize
        self.C = C
        self.balanced = balanced

    def fit(self, X: Iterable[Tree | str], y: Any) -> Self:
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        # The machine sorts its classes as text; padding makes that the order of `classes_`.
        names = [f"{code:09}" for code in codes.ravel()]
        parts = self._parts()
        columns = [_read(X)] * len(parts)
        self.machine_ = train(parts, columns, names, C=self.C, balanced=self.balanced)
        return self

    def decision_function(self, X: Iterable[Tree | str]) -> Array:
        """One score a class, or with two classes a single score that favours the second."""
        check_is_fitted(self)
        scores = self.machine_.scores([_read(X)] * len(self.machine_.parts))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Iterable[Tree | str]) -> Array:
        scores = self.decision_function(X)
        best = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)
        return np.asarray(self.classes_[best])

    def _parts(self) -> tuple[Part, ...]:
        if isinstance(self.kernel, KernelSum):
            return self.kernel.parts
        if isinstance(self.kernel, Kernel):
            return (Part(self.kernel),)
        kernel = make_kernel(
            self.kernel,
            size=self.size,
            distance=self.distance,
            decay=self.decay,
            mu=self.mu,
            normalize=self.normalize,
        )
        return (Part(kernel),)


def _read(trees: Iterable[Tree | str]) -> list[Tree]:
    if isinstance(trees, str | Tree):
        raise KernelError("Expected a sequence of trees; put a single tree in a list.")
    numbered = enumerate(trees, 1)
    return [Tree.parse(tree, line=n) if isinstance(tree, str) else tree for n, tree in numbered]
