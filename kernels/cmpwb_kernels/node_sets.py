"""The sets of regular nodes that make skip-node fragments (the paper's section 4)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.forest import Forest
from cmpwb_kernels.limits import MAX_FRAGMENTS

_FIRST_CAPACITY = 1 << 15


class Graph(NamedTuple):
    """Separate graphs, numbered straight through. An edge is held by its lower vertex."""

    starts: Array  # each graph's first vertex, then the number of vertices
    indptr: Array  # where each vertex's edges start in `targets`
    targets: Array


class NodeSets(NamedTuple):
    """The sets of some consecutive graphs."""

    bounds: Array  # each graph's first row, then the number of rows
    members: Array  # (rows, size), ascending along a row
    sizes: Array  # how much of each row is in use


def too_many_fragments() -> KernelError:
    return KernelError(
        f"A tree, or a pair of trees, is past the limit of {MAX_FRAGMENTS:,} fragments. "
        "Lower the size or the distance, or split the tree."
    )


def link(forest: Forest, *, size: int, distance: int, downward: bool = False) -> Graph:
    """Join each node to the later ones within `distance`, or only to its descendants."""
    indptr = np.zeros(len(forest.labels) + 1, np.int64)
    targets = np.empty(8 * len(forest.labels), np.uint32)
    # A climb of the whole distance would leave no step down. Single nodes need no links.
    climbs = 0 if size == 1 else 1 if downward else distance
    while True:
        count = _link(forest, distance, climbs, MAX_FRAGMENTS, indptr, targets)
        if count < 0:
            raise too_many_fragments()
        if count <= len(targets):
            return Graph(forest.starts, indptr, targets[:count])
        targets = np.empty(count, np.uint32)


def node_sets(graph: Graph, *, size: int, chains: bool) -> Iterator[NodeSets]:
    """Every connected set of up to `size` vertices, a few graphs at a time.

    With `chains`, only the sets in which each vertex is joined to the next.
    """
    walk, edges = (_chains, graph[1:]) if chains else (_connected_sets, _both_ways(graph))
    starts = graph.starts
    capacity = _FIRST_CAPACITY
    while len(starts) > 1:
        bounds = np.zeros(len(starts), np.int64)
        members, sizes = np.empty((capacity, size), np.uint32), np.empty(capacity, np.uint8)
        done = walk(starts, edges[0], edges[1], bounds, members, sizes)
        if done:
            yield NodeSets(bounds[: done + 1], members[: bounds[done]], sizes[: bounds[done]])
            starts = starts[done:]
        elif capacity == MAX_FRAGMENTS:
            raise too_many_fragments()
        else:
            capacity = min(8 * capacity, MAX_FRAGMENTS)


@jit
def renumber(sets: NodeSets, numbers: Array) -> None:
    """Give each member its entry in `numbers`, and keep the rows ascending."""
    _, members, sizes = sets
    for row in range(len(sizes)):
        for length in range(np.int64(sizes[row])):
            node, place = numbers[members[row, length]], length
            while place and members[row, place - 1] > node:
                members[row, place] = members[row, place - 1]
                place -= 1
            members[row, place] = node


@jit
def _link(
    forest: Forest, distance: int, climbs: int, limit: int, indptr: Array, targets: Array
) -> int:
    """Store the links that fit and count them all; -1 as soon as one tree has over `limit`."""
    starts, _, parents, depths, ends = forest
    count = 0
    for tree in range(len(starts) - 1):
        for node in range(starts[tree], starts[tree + 1]):
            top, other = node, node + 1
            for up in range(min(climbs, depths[node] + 1)):
                deepest = depths[top] + distance - up
                while other < ends[top]:
                    if count < len(targets):
                        targets[count] = other
                    count += 1
                    other = other + 1 if depths[other] < deepest else ends[other]
                top = parents[top]
            indptr[node + 1] = count
            if count - indptr[starts[tree]] > limit:
                return -1
    return count


def _both_ways(graph: Graph) -> tuple[Array, Array]:
    indptr = np.zeros(len(graph.indptr) + 1, np.int64)
    targets = np.empty(2 * len(graph.targets), np.uint32)
    _add_reverse_edges(graph, indptr, targets)
    return indptr[:-1], targets


@jit
def _add_reverse_edges(graph: Graph, indptr: Array, targets: Array) -> None:
    """A counting sort. `indptr` has a spare place, so that it ends up as the starts."""
    _, forward, ahead = graph
    for other in ahead:
        indptr[other + 2] += 1
    for vertex in range(len(forward) - 1):
        indptr[vertex + 2] += indptr[vertex + 1] + forward[vertex + 1] - forward[vertex]
    for vertex in range(len(forward) - 1):
        for edge in range(forward[vertex], forward[vertex + 1]):
            other = ahead[edge]
            targets[indptr[vertex + 1]] = other
            indptr[vertex + 1] += 1
            targets[indptr[other + 1]] = vertex
            indptr[other + 1] += 1


@jit
def _chains(
    starts: Array, indptr: Array, targets: Array, bounds: Array, members: Array, sizes: Array
) -> int:
    """Section 4.2's fragments, shortest first. Returns how many whole graphs had room."""
    capacity, size = members.shape
    count = 0
    for graph in range(len(starts) - 1):
        if count + starts[graph + 1] - starts[graph] > capacity:
            return graph
        row = count
        for vertex in range(starts[graph], starts[graph + 1]):
            members[count, 0] = vertex
            sizes[count] = 1
            count += 1
        while row < count and sizes[row] < size:
            length = sizes[row]
            last = members[row, length - 1]
            if count + indptr[last + 1] - indptr[last] > capacity:
                return graph
            for edge in range(indptr[last], indptr[last + 1]):
                for place in range(length):
                    members[count, place] = members[row, place]
                members[count, length] = targets[edge]
                sizes[count] = length + 1
                count += 1
            row += 1
        bounds[graph + 1] = count
    return len(starts) - 1


@jit
def _connected_sets(
    starts: Array, indptr: Array, targets: Array, bounds: Array, members: Array, sizes: Array
) -> int:
    """Each connected set once, by Wernicke's ESU. Returns how many whole graphs had room.

    A set of n vertices, in row `rows[n]`, may still grow by `frontier[nexts[n]:stops[n]]`.
    """
    capacity, size = members.shape
    frontier = np.empty(len(indptr), np.uint32)
    reached = np.zeros(len(indptr), np.int64)
    rows = np.zeros(size + 1, np.int64)
    nexts = np.zeros(size + 1, np.int64)
    stops = np.zeros(size + 1, np.int64)
    count = 0
    for graph in range(len(starts) - 1):
        for root in range(starts[graph], starts[graph + 1]):
            frontier[0] = root
            length, nexts[0], stops[0] = 0, 0, 1
            while length or not nexts[0]:
                if nexts[length] == stops[length]:
                    for place in range(stops[length - 1], stops[length]):
                        reached[frontier[place]] = 0
                    length -= 1
                    continue
                if count == capacity:
                    return graph
                vertex = largest = frontier[nexts[length]]
                nexts[length] += 1
                row = rows[length]
                for place in range(length):
                    member = members[row, place]
                    members[count, place] = min(member, largest)
                    largest = max(member, largest)
                members[count, length] = largest
                sizes[count] = length + 1
                count += 1
                if length + 1 < size:
                    stop = stops[length]
                    for edge in range(indptr[vertex], indptr[vertex + 1]):
                        other = targets[edge]
                        if other > root and not reached[other]:
                            reached[other] = 1
                            frontier[stop] = other
                            stop += 1
                    length += 1
                    rows[length], nexts[length], stops[length] = count - 1, nexts[length - 1], stop
        bounds[graph + 1] = count
    return len(starts) - 1
