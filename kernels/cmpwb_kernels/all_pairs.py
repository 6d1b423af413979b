"""The smoothed kernels on trees of words, where nearly every node matches every other in part.

An index of matches saves nothing there, so every pair of nodes is visited.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.forest import chunks, distinct, pack
from cmpwb_kernels.seated_sums import Nodes, add_values, seat_nodes
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.tree import Tree

# These bound the memory: a panel's words are all compared with another's at once.
_PANEL_LABELS = 6000
_LARGEST_TREE = 1000
_BLOCK_NODES = 448
# The share of node pairs that must match, in a sample of the trees, for this to beat an index.
_MATCHING = 0.4
_SAMPLE = 40


def suits(kernel: KernelSettings, trees: Sequence[Tree], others: Sequence[Tree]) -> bool:
    """Whether this way is open, and quicker than an index."""
    # The sums of snk-smoothed are written out for its default size and distance, which spt keeps.
    if kernel.vectors is None or (kernel.size, kernel.distance) != (3, 2):
        return False
    both = [tree for side in (trees, others) for chunk in chunks(side) for tree in chunk]
    if max(len(tree.labels) for tree in both) > _LARGEST_TREE:
        return False
    sample = both[:: 1 + len(both) // _SAMPLE]
    keys = kernel.vectors.split(pack(sample), sample)[0].labels
    shares = np.unique(keys, return_counts=True)[1] / len(keys)
    return bool(shares @ shares > _MATCHING)


def panels(kernel: KernelSettings, trees: Sequence[Tree]) -> Iterator[Panel]:
    """Runs of trees with a bounded number of distinct labels."""
    run: list[Tree] = []
    seen: set[str] = set()
    for tree in trees:
        if len(seen) > _PANEL_LABELS:
            yield Panel(kernel, run)
            run, seen = [], set()
        run.append(tree)
        seen.update(tree.labels)
    yield Panel(kernel, run)


class Panel:
    """Trees that share one list of words, cut into `blocks` for when they are columns."""

    def __init__(self, kernel: KernelSettings, trees: list[Tree]) -> None:
        assert kernel.vectors
        self._kernel, self.count = kernel, len(trees)
        labelled = pack(trees)
        forest, self.words = kernel.vectors.split(labelled, trees)
        firsts, kinds = distinct(labelled.labels)
        words = self.words.numbers[firsts]
        facts = forest.labels[firsts], words, self.words.scales[words]
        self._nodes = Nodes(forest.starts, forest.ends, kinds, *facts)
        cuts = np.cumsum([0, *map(len, chunks(trees, _BLOCK_NODES))]).tolist()
        self.blocks = list(map(range, cuts, cuts[1:]))

    def against(self, count: int, other: Panel, block: range, dots: Array) -> Array:
        """Unnormalised values of the first `count` trees with a block of the other's."""
        return self._values(self._nodes, count, other._nodes, block, dots)

    def diagonal(self, block: range) -> Array:
        starts, ends, kinds, keys, words, scales = self._nodes
        starts = starts[block.start : block.stop + 1]
        low, span = int(starts[0]), slice(starts[0], starts[-1])
        firsts, renumbered = distinct(kinds[span])
        own, places = kinds[span][firsts], np.arange(1, len(firsts) + 1, dtype=np.uint32)
        nodes = Nodes(starts - low, ends[span] - low, renumbered, keys[own], places, scales[own])
        vectors, count = self.words.vectors[np.r_[0, words[own]]], len(block)
        return self._values(nodes, count, nodes, range(count), vectors @ vectors.T).diagonal()

    def _values(self, a: Nodes, count: int, b: Nodes, block: range, dots: Array) -> Array:
        kernel, out = self._kernel, np.zeros((count, len(block)))
        leaf = float(kernel.leaf_weight**0.5)
        settings = kernel.name == "spt", kernel.decay, kernel.mu, leaf
        add_values(a, seat_nodes(b, block.start, block.stop, leaf), dots, *settings, out)
        return out
