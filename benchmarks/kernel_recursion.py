"""The baseline: the paper's section 4.2 recursion, compiled, run for each pair of trees.

It gets every ordinary advantage: labels are integers, each node's links and their π are listed
beforehand, nodes with different labels are passed over, and only half the matrix is computed.
"""

from collections.abc import Sequence

import numpy as np

from cmpwb_kernels import Tree
from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.forest import Forest, pack
from cmpwb_kernels.node_sets import Graph, link


def recursion_gram(trees: Sequence[Tree], *, size: int, distance: int, decay: float) -> Array:
    forest = pack(trees)
    graph = link(forest, size=size, distance=distance)
    largest = max(map(len, trees))
    out = np.empty((len(trees), len(trees)))
    counts = np.empty((largest, largest, size))
    _fill(forest, graph, _paths(forest, graph), decay ** np.arange(1, size + 1), counts, out)
    return out


@jit
def _paths(forest: Forest, graph: Graph) -> Array:
    _, _, parents, depths, ends = forest
    paths = np.empty(len(graph.targets), np.int32)
    for node in range(len(parents)):
        for edge in range(graph.indptr[node], graph.indptr[node + 1]):
            top, other = node, graph.targets[edge]
            while ends[top] <= other:
                top = parents[top]
            paths[edge] = 1000 * (depths[node] - depths[top]) + depths[other] - depths[top]
    return paths


@jit
def _fill(
    forest: Forest, graph: Graph, paths: Array, weights: Array, counts: Array, out: Array
) -> None:
    starts, indptr, targets = graph
    labels = forest.labels
    for a in range(len(out)):
        for b in range(a + 1):
            total = 0.0
            for i in range(starts[a + 1] - 1, starts[a] - 1, -1):
                for j in range(starts[b], starts[b + 1]):
                    if labels[np.uint64(i)] != labels[np.uint64(j)]:
                        continue
                    u, v = i - starts[a], j - starts[b]
                    for s in range(len(weights)):
                        counts[u, v, s] = s == 0
                    for left in range(indptr[i], indptr[i + 1]):
                        for right in range(indptr[j], indptr[j + 1]):
                            x, y = targets[left], targets[right]
                            if labels[x] == labels[y] and paths[left] == paths[right]:
                                for s in range(1, len(weights)):
                                    counts[u, v, s] += counts[x - starts[a], y - starts[b], s - 1]
                    for s in range(len(weights)):
                        total += weights[s] * counts[u, v, s]
            out[a, b] = out[b, a] = total
