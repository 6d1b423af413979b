"""The paper's section 4.1 to the letter: connected sets in the alignment graph of two trees."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.forest import Forest
from cmpwb_kernels.limits import MAX_ALIGNMENT_STEPS, MAX_FRAGMENTS
from cmpwb_kernels.node_sets import Graph, NodeSets, link, node_sets, too_many_fragments
from cmpwb_kernels.settings import KernelSettings

_FIRST_CAPACITY = 1 << 16


class _Linked(NamedTuple):
    starts: Array
    labels: Array
    indptr: Array
    targets: Array
    paths: Array  # each link's π as one number


class AlignmentChunk:
    def __init__(self, kernel: KernelSettings, forest: Forest) -> None:
        self._size = kernel.size
        self._weights = kernel.decay ** np.arange(kernel.size + 1)
        self._count = len(forest.starts) - 1
        _, indptr, targets = link(forest, size=kernel.size, distance=kernel.distance)
        paths = np.empty(len(targets), np.int32)
        self._linked = _Linked(forest.starts, forest.labels, indptr, targets, paths)
        _find_paths(forest, self._linked)

    def against(self, other: AlignmentChunk) -> Array:
        """Unnormalised values, of shape (these trees, the other's)."""
        shape = self._count, other._count
        return self._values(other, np.argwhere(np.ones(shape, bool))).reshape(shape)

    def diagonal(self) -> Array:
        return self._values(self, np.repeat(np.arange(self._count), 2).reshape(-1, 2))

    def aligned_sets(self, other: AlignmentChunk) -> tuple[Array, NodeSets]:
        """For two chunks of one tree each, every vertex's two nodes, and the connected sets."""
        (found,) = self._sets(other, np.zeros((1, 2), np.int64))
        return found

    def _values(self, other: AlignmentChunk, pairs: Array) -> Array:
        sums = []
        for _, sets in self._sets(other, np.ascontiguousarray(pairs)):
            count = len(sets.bounds) - 1
            owners = np.repeat(np.arange(count), np.diff(sets.bounds))
            sums.append(np.bincount(owners, self._weights[sets.sizes], count))
        return np.concatenate(sums, dtype=np.float64)

    def _sets(self, other: AlignmentChunk, pairs: Array) -> Iterator[tuple[Array, NodeSets]]:
        capacity = _FIRST_CAPACITY
        while len(pairs):
            vertices = np.empty((capacity, 2), np.uint32)
            starts, indptr = np.zeros(len(pairs) + 1, np.int64), np.zeros(capacity + 1, np.int64)
            graph = Graph(starts, indptr, np.empty(capacity, np.uint32))
            done = _align(self._linked, other._linked, pairs, MAX_ALIGNMENT_STEPS, vertices, graph)
            if done > 0:
                stop = starts[done]
                graph = Graph(starts[: done + 1], indptr[: stop + 1], graph.targets[: indptr[stop]])
                for sets in node_sets(graph, size=self._size, chains=False):
                    yield vertices, sets
                pairs = pairs[done:]
            elif done < 0:
                raise KernelError(
                    f"Aligning two trees is past the limit of {MAX_ALIGNMENT_STEPS:,} steps. "
                    "Lower the distance, or use snk."
                )
            elif capacity == MAX_FRAGMENTS:
                raise too_many_fragments()
            else:
                capacity = min(8 * capacity, MAX_FRAGMENTS)


@jit
def _find_paths(forest: Forest, linked: _Linked) -> None:
    _, _, parents, depths, ends = forest
    for node in range(len(parents)):
        top = node
        for edge in range(linked.indptr[node], linked.indptr[node + 1]):
            other = linked.targets[edge]
            while ends[top] <= other:
                top = parents[top]
            linked.paths[edge] = (depths[node] - depths[top]) << 16 | depths[other] - depths[top]


@jit
def _align(a: _Linked, b: _Linked, pairs: Array, limit: int, vertices: Array, graph: Graph) -> int:
    """Build the graphs of as many pairs of trees as fit, and say how many; -1 past `limit` steps.

    Node u's vertices start at `firsts[u]`, and v is the `ranks[v]`-th node with its label.
    """
    a_starts, a_labels, a_indptr, a_targets, a_paths = a
    b_starts, b_labels, b_indptr, b_targets, b_paths = b
    starts, indptr, targets = graph
    firsts, ranks = np.empty(len(a_labels), np.int64), np.empty(len(b_labels), np.int64)
    count = edges = 0
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        theirs = b_labels[b_starts[j] : b_starts[j + 1]]
        for u in range(a_starts[i], a_starts[i + 1]):
            firsts[u] = count
            label = a_labels[u]
            for place in range(len(theirs)):
                if theirs[place] == label:
                    if count == len(vertices):
                        return pair
                    vertices[count, 0], vertices[count, 1] = u, b_starts[j] + place
                    ranks[b_starts[j] + place] = count - firsts[u]
                    count += 1
        steps = 0
        for vertex in range(starts[pair], count):
            u, v = vertices[vertex, 0], vertices[vertex, 1]
            steps += (a_indptr[u + 1] - a_indptr[u]) * (b_indptr[v + 1] - b_indptr[v])
            if steps > limit:
                return -1
            for left in range(a_indptr[u], a_indptr[u + 1]):
                x = a_targets[left]
                for right in range(b_indptr[v], b_indptr[v + 1]):
                    y = b_targets[right]
                    if a_labels[x] == b_labels[y] and a_paths[left] == b_paths[right]:
                        if edges == len(targets):
                            return pair
                        targets[edges] = firsts[x] + ranks[y]
                        edges += 1
            indptr[vertex + 1] = edges
        starts[pair + 1] = count
    return len(pairs)
