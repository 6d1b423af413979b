"""Gram matrices through the store's cache of kernel rows."""

import hashlib
import os
from collections.abc import Sequence

import numpy as np

from cmpwb_kernels import Tree
from cmpwb_kernels.compiling import Array
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.limits import MAX_GRAM_SIDE
from cmpwb_store import kernel_cache as cache
from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps, present
from cmpwb_store.errors import CmpwbError

_DIGEST_BYTES = 16
_WORTH_CACHING = ("pt", "spt", "snk-graph", "snk-smoothed")


def cache_cap() -> int:
    megabytes = os.environ.get("CMPWB_CACHE_MB", "1000")
    if not megabytes.isdecimal():
        raise CmpwbError(f"CMPWB_CACHE_MB must be a whole number of megabytes, not {megabytes!r}.")
    return int(megabytes) * 1_000_000


def cached_gram(store: Store, kernel: Kernel, trees: Sequence[Tree], *, jobs: int = 1) -> Array:
    """`kernel.gram(trees)`, computing only the entries that the cache lacks.

    Most kernels are recomputed, which is quicker than reading them back.
    """
    if kernel.name not in _WORTH_CACHING or len(trees) > MAX_GRAM_SIDE:
        return kernel.gram(trees, jobs=jobs)
    names = [hashlib.blake2b(str(t).encode(), digest_size=_DIGEST_BYTES).digest() for t in trees]
    distinct = dict(zip(names, trees, strict=True))
    digests, unique = list(distinct), list(distinct.values())
    place = {name: i for i, name in enumerate(digests)}
    settings = dumps(kernel.settings() | present(vectors=kernel.vectors and kernel.vectors.digest))
    gram = _recall(store, settings, place)

    def compute(rows: Array, columns: Array) -> None:
        others = None if np.array_equal(rows, columns) else [unique[i] for i in columns]
        values = kernel.gram([unique[i] for i in rows], others, jobs=jobs)
        gram[np.ix_(rows, columns)], gram[np.ix_(columns, rows)] = values, values.T
        if values.nbytes <= (cap := cache_cap()):
            entries = (
                (digests[i], row.astype("<f8").tobytes())
                for i, row in zip(rows, values, strict=True)
            )
            cache.add_block(
                store, settings, b"".join(digests[i] for i in columns), entries, cap=cap
            )

    # First the trees never seen, against all; then trees that were seen, but never together.
    if len(new := np.flatnonzero(np.isnan(gram.diagonal()))):
        compute(new, np.arange(len(unique)))
    if (unknown := np.triu(np.isnan(gram))).any():
        compute(np.flatnonzero(unknown.any(axis=1)), np.flatnonzero(unknown.any(axis=0)))
    if len(unique) == len(names):
        return gram
    order = [place[name] for name in names]
    return gram[np.ix_(order, order)]


def _recall(store: Store, settings: str, place: dict[bytes, int]) -> Array:
    gram = np.full((len(place), len(place)), np.nan)
    for block, joined in cache.cached_blocks(store, settings):
        names = (joined[i : i + _DIGEST_BYTES] for i in range(0, len(joined), _DIGEST_BYTES))
        places = np.fromiter((place.get(name, -1) for name in names), np.intp)
        kept = np.flatnonzero(places >= 0)
        if len(kept):
            wanted = places[kept]
            for name, entries in cache.cached_rows(store, block):
                if name in place:
                    gram[place[name], wanted] = np.frombuffer(entries, "<f8")[kept]
            cache.touch_block(store, block)
    return np.asarray(np.fmax(gram, gram.T))
