"""One interface to every kernel."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.features import Features, feature_batches, join, squared_norms
from cmpwb_kernels.forest import chunks
from cmpwb_kernels.fragments import Fragment, list_fragments
from cmpwb_kernels.limits import MAX_DISTANCE, MAX_GRAM_SIDE, MAX_LEAF_WEIGHT, MAX_SIZE
from cmpwb_kernels.pairwise import pairwise_diagonal, pairwise_gram
from cmpwb_kernels.settings import SMOOTHED, KernelSettings
from cmpwb_kernels.sparse_gram import sparse_gram
from cmpwb_kernels.tree import Tree
from cmpwb_kernels.vectors import WordVectors

_SKIP_NODE = ("size", "distance", "decay")
_SETTINGS = {
    "st": ("decay",),
    "sst": ("decay",),
    "pt": ("decay", "mu", "leaf_weight"),
    "spt": ("decay", "mu", "leaf_weight"),
    "snk": _SKIP_NODE,
    "snk-linear": _SKIP_NODE,
    "snk-lookahead": _SKIP_NODE,
    "snk-lookahead-rtl": _SKIP_NODE,
    "snk-graph": _SKIP_NODE,
    "snk-smoothed": _SKIP_NODE,
    "bow": (),
}
NAMES = tuple(_SETTINGS)
_DEFAULTS = {"decay": 0.4, "mu": 0.4, "leaf_weight": 1}
# Chosen by cross-validation on the training split of the TREC questions.
_SPT_DEFAULTS = {"decay": 0.2, "mu": 0.8, "leaf_weight": 15}
# Below this, powers of a decay vanish in floating point and normalising divides by zero.
_LEAST_DECAY = 1e-9


@dataclass(frozen=True)
class Kernel(KernelSettings):
    """A tree kernel with its settings. Make one with `make_kernel`, which checks them."""

    def settings(self) -> dict[str, Any]:
        """The arguments of `make_kernel` that decide this kernel's values, but for `vectors`."""
        return {key: getattr(self, key) for key in ("name", *_SETTINGS[self.name], "normalize")}

    def gram(
        self, trees: Sequence[Tree], others: Sequence[Tree] | None = None, jobs: int = 1
    ) -> Array:
        """The kernel of each tree (rows) with each of `others`, or of `trees` again (columns)."""
        if not isinstance(jobs, Integral) or jobs < 1:
            raise KernelError(f"jobs must be a whole number of at least 1, not {jobs!r}.")
        shape = len(trees), len(trees if others is None else others)
        if shape[0] * shape[1] > MAX_GRAM_SIDE**2:
            raise KernelError(
                f"A matrix of {shape[0]:,} by {shape[1]:,} trees is past the limit of "
                f"{MAX_GRAM_SIDE:,} by {MAX_GRAM_SIDE:,}. Use fewer trees at a time."
            )
        out = np.empty(shape)
        if out.size:
            (sparse_gram if self.explicit else pairwise_gram)(self, trees, others, out, jobs)
        return out

    def diagonal(self, trees: Sequence[Tree]) -> Array:
        """The kernel of each tree with itself."""
        if self.normalize or not len(trees):
            return np.ones(len(trees))
        if not self.explicit:
            return pairwise_diagonal(self, trees)
        return np.concatenate([squared_norms(batch) for batch in self.batches(trees)])

    def features(self, trees: Sequence[Tree]) -> Features:
        """Sparse vectors whose dot products are this kernel."""
        return join(list(self.batches(trees, held=len(trees))))

    def batches(self, trees: Iterable[Tree], *, held: int = 0) -> Iterable[Features]:
        """`features`, a few trees at a time. `held` is how many trees' worth will be kept."""
        require_explicit(self.name)
        for chunk in chunks(trees):
            yield from feature_batches(self, chunk, held=held)

    def fragments(self, tree: Tree, *, among: Array | None = None) -> list[Fragment]:
        """The tree's distinct fragments, or only those whose ids are `among` the given ones."""
        require_explicit(self.name)
        return list_fragments(self, tree, among)


def require_explicit(name: str) -> None:
    if not Kernel(name).explicit:
        names = ", ".join(other for other in NAMES if Kernel(other).explicit)
        raise KernelError(f"{name} has no explicit feature map. These have: {names}.")


def make_kernel(
    name: str,
    *,
    size: int = 3,
    distance: int = 2,
    decay: float | None = None,
    mu: float | None = None,
    leaf_weight: float | None = None,
    vectors: WordVectors | Mapping[str, Any] | None = None,
    normalize: bool = True,
) -> Kernel:
    """The kernel of that name. Settings that it does not use are ignored.

    `decay`, `mu` and `leaf_weight` default to 0.4, 0.4 and 1, but for `spt` to 0.2, 0.8 and 15.
    `spt` and `snk-smoothed` need `vectors`, such as a dictionary from words to lists of numbers.

    >>> trees = [Tree.parse("(a (b) (b))"), Tree.parse("(a (b))")]
    >>> make_kernel("snk", decay=1, normalize=False).gram(trees).tolist()
    [[11.0, 5.0], [5.0, 3.0]]
    """
    if name not in NAMES:
        raise KernelError(f"There is no kernel {name!r}. Choose from {', '.join(NAMES)}.")
    given: dict[str, tuple[Any, type, float, float]] = {
        "size": (size, int, 1, MAX_SIZE),
        "distance": (distance, int, 1, MAX_DISTANCE),
        "decay": (decay, float, _LEAST_DECAY, 1),
        "mu": (mu, float, _LEAST_DECAY, 1),
        "leaf_weight": (leaf_weight, float, _LEAST_DECAY, MAX_LEAF_WEIGHT),
    }
    settings = {}
    for key in _SETTINGS[name]:
        value, kind, least, most = given[key]
        if value is None:
            value = (_SPT_DEFAULTS if name == "spt" else _DEFAULTS).get(key)
        numeric = isinstance(value, Integral if kind is int else Real)
        if not numeric or not least <= value <= most:
            number = "a whole number" if kind is int else "a number"
            raise KernelError(
                f"{key} must be {number} from {least} to the limit of {most}, not {value!r}."
            )
        settings[key] = kind(value)
    if name in SMOOTHED:
        if vectors is None:
            raise KernelError(f"{name} needs word vectors. Pass vectors={{word: numbers, ...}}.")
        settings["vectors"] = WordVectors.of(vectors)
    return Kernel(name, normalize=bool(normalize), **settings)
