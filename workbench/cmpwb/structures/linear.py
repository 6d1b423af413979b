"""A linear classifier over named features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, count

import numpy as np
from numpy.typing import NDArray

# Every row has this feature, which stands first among the names.
BIAS = "bias"


@dataclass(frozen=True)
class Linear:
    """`weights` has one row a name and one column a label."""

    names: Sequence[str]
    weights: NDArray[np.float32]

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict(zip(self.names, count()))

    def encode(self, rows: Iterable[list[str]]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The known features of all rows end to end, and where each row starts."""
        lookup = self._index.get
        known = [[0, *filter(None, map(lookup, row))] for row in rows]
        starts = list(accumulate(map(len, known), initial=0))[:-1]
        return np.fromiter(chain.from_iterable(known), np.int32), np.array(starts, np.int32)

    def scores(self, rows: Iterable[list[str]]) -> NDArray[np.float64]:
        features, starts = self.encode(rows)
        return np.add.reduceat(self.weights.take(features, 0), starts).astype(np.float64)


def log_softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    shifted = scores - scores.max(1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(1, keepdims=True)))
