"""The kernel matrix of a corpus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cmpwb.corpora.export import corpus_trees
from cmpwb.pairs.recipe import GIVEN_VIEW, KernelChoice
from cmpwb.pipeline.workers import Workers
from cmpwb.training.kernel_cache import cached_gram
from cmpwb.training.sentence_models import given_count
from cmpwb_kernels import Tree
from cmpwb_kernels.compiling import Array
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus


def corpus_gram(
    store: Store,
    corpora: Sequence[Corpus],
    choice: KernelChoice,
    *,
    normalize: bool,
    workers: Workers,
) -> tuple[Array, list[str]]:
    """Rows are the first corpus's pairs, with their classes; columns are the last one's."""
    given = given_count(store, corpora)
    recipe = choice.recipe(given)
    sides = [list(corpus_trees(store, corpus, recipe.views[0], workers)) for corpus in corpora]
    if not all(sides):
        raise CmpwbError(
            "A matrix needs pairs, and a corpus given has no sentence with two mentions."
        )
    if any(len(trees) < given for side in sides for _, trees in side):
        raise CmpwbError(f"Every line needs {given} trees, as the first has.")
    workers.progress("Computing the matrix", 0, None)
    total: Array | None = None
    for view, part in zip(recipe.views, recipe.parts, strict=True):
        position = int(view.removeprefix(GIVEN_VIEW)) - 1 if given else 0
        rows, *columns = ([Tree.parse(trees[position]) for _, trees in side] for side in sides)
        kernel = replace(part.kernel, normalize=normalize)
        if columns:
            gram = kernel.gram(rows, columns[0], jobs=workers.cores)
        else:
            gram = cached_gram(store, kernel, rows, jobs=workers.cores)
        gram *= part.weight
        total = gram if total is None else np.add(total, gram, out=total)
    assert total is not None
    return total, [category for category, _ in sides[0]]
