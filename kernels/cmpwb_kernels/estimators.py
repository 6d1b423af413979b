"""scikit-learn estimators. Their input is a sequence of trees, or of their bracket strings.

It may also be a table with several trees a row. The kernel is then summed over the columns.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.estimator_input import read_columns
from cmpwb_kernels.kernel import Kernel, make_kernel, require_explicit
from cmpwb_kernels.machine import train
from cmpwb_kernels.sums import KernelSum, Part
from cmpwb_kernels.vectors import WordVectors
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

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: object = None) -> csr_matrix:
        settings = self.get_params()
        name = settings.pop("kernel")
        require_explicit(name)
        kernel = make_kernel(name, **settings)
        # Ids are hashes, so naming the columns needs the trees. That is slow, and seldom asked.
        self._columns = read_columns(self, X, fitting=True)
        blocks = [fragment_matrix(kernel, trees, dtype=np.float64) for trees in self._columns]
        self._vocabularies = [Vocabulary(ids) for _, ids in blocks]
        self.kernel_ = kernel
        return hstack([matrix for matrix, _ in blocks], "csr")

    def transform(self, X: Any) -> csr_matrix:
        check_is_fitted(self, "kernel_")
        blocks = []
        for trees, known in zip(
            read_columns(self, X, fitting=False), self._vocabularies, strict=True
        ):
            rows, columns, values = known.match(self.kernel_.features(trees))
            blocks.append(csr_matrix((values, (rows, columns)), (len(trees), len(known.ids))))
        return hstack(blocks, "csr")

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Array:
        """Each column's fragment in square brackets, after the name of X's column if X has many."""
        check_is_fitted(self, "kernel_")
        sources = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        names = []
        for source, trees, known in zip(sources, self._columns, self._vocabularies, strict=True):
            texts = {f.id: f.text for tree in trees for f in self.kernel_.fragments(tree)}
            prefix = f"{source} " if len(sources) > 1 else ""
            names += [prefix + texts[key] for key in known.ids.tolist()]
        return np.array(names, object)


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
        decay: float | None = None,
        mu: float | None = None,
        leaf_weight: float | None = None,
        vectors: WordVectors | Mapping[str, Any] | None = None,
        normalize: bool = True,
        C: float = 1.0,
        balanced: bool = False,
    ) -> None:
        self.kernel = kernel
        self.size = size
        self.distance = distance
        self.decay = decay
        self.mu = mu
        self.leaf_weight = leaf_weight
        self.vectors = vectors
        self.normalize = normalize
        self.C = C
        self.balanced = balanced

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        columns = read_columns(self, X, fitting=True)
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise KernelError("Training needs at least two classes, but y has one class.")
        # The machine sorts its classes as text; padding makes that the order of `classes_`.
        names = [f"{code:09}" for code in codes]
        terms = self._parts()
        parts = [part for part in terms for _ in columns]
        self.machine_ = train(parts, columns * len(terms), names, C=self.C, balanced=self.balanced)
        self.classes_ = classes
        return self

    def decision_function(self, X: Any) -> Array:
        """One score a class, or with two classes a single score that favours the second."""
        check_is_fitted(self, "machine_")
        columns = read_columns(self, X, fitting=False)
        scores = self.machine_.scores(columns * (len(self.machine_.parts) // len(columns)))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Array:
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
            leaf_weight=self.leaf_weight,
            vectors=self.vectors,
            normalize=self.normalize,
        )
        return (Part(kernel),)
