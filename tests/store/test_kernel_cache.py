import random

import numpy as np
import pytest

from cmpwb.training.kernel_cache import cached_gram
from cmpwb_kernels import Tree, make_kernel
from cmpwb_kernels.kernel import Kernel
from cmpwb_store.database import open_store
from cmpwb_store.kernel_cache import clear_cache, describe_cache

TREES = [Tree.parse(f"(a (b{n % 3} (c{n})) (d{n % 2}))") for n in range(12)]
PT = make_kernel("pt")


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "s.db", create=True) as opened:
        yield opened


@pytest.fixture
def computed(monkeypatch):
    """The shape of each matrix that is really computed."""
    shapes, gram = [], Kernel.gram

    def watched(*arguments, **options):
        result = gram(*arguments, **options)
        shapes.append(result.shape)
        return result

    monkeypatch.setattr(Kernel, "gram", watched)
    return shapes


def test_only_new_entries_are_computed(store, computed):
    cached_gram(store, PT, TREES[:8])
    cached_gram(store, PT, TREES[7:2:-1] * 2)
    cached_gram(store, PT, TREES[:10])
    cached_gram(store, PT, [*TREES[:9], Tree.parse("(a (changed))")])
    cached_gram(store, make_kernel("pt", mu=0.5), TREES[:3])
    assert computed == [(8, 8), (2, 10), (1, 10), (3, 3)]
    clear_cache(store)
    assert describe_cache(store) == {"rows": 0, "bytes": 0}


def test_any_history_gives_the_true_matrix(store):
    rng = random.Random(0)
    for _ in range(40):
        trees = rng.choices(TREES, k=rng.randint(1, 5))
        np.testing.assert_allclose(cached_gram(store, PT, trees), PT.gram(trees), rtol=1e-12)


def test_the_cap_drops_the_least_recently_used(store, computed, monkeypatch):
    monkeypatch.setattr("cmpwb.training.kernel_cache.cache_cap", lambda: 2 * 4 * 4 * 8)
    for start in (0, 4, 0, 8, 0, 4):
        cached_gram(store, PT, TREES[start : start + 4])
    assert len(computed) == 4
    assert describe_cache(store)["rows"] == 8
