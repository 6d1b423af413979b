"""A chunk's nodes listed by key, and its edges by their two keys, for `convolution`."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit

_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class _Keys(NamedTuple):
    distinct: Array
    table: Array  # open addressing: 1 + a place in `distinct`, or 0
    numbers: Array  # each node's place in `distinct`


class Postings(NamedTuple):
    """For each key, the trees that have it. Neighbours with one tree and word are merged."""

    indptr: Array
    trees: Array
    words: Array
    weights: Array


class _Family(NamedTuple):
    """Inner nodes are ranked within their key, and their children have *seats* in that order."""

    run_lengths: Array  # for each key, how many inner nodes have it
    key_seats: Array  # where each key's seats start, then their number
    ranks: Array  # for each node, from 1; 0 for a leaf
    firsts: Array  # for each node, its first child's seat
    degrees: Array
    children: Array  # for each seat, its node


class _Edges(NamedTuple):
    """For each distinct edge, where it occurs. Siblings come from left to right."""

    keys: _Keys  # numbered by seat
    indptr: Array
    trees: Array
    parent_ranks: Array
    parent_words: Array
    child_ranks: Array
    child_words: Array
    child_weights: Array
    seats: Array
    stops: Array  # the seat of the next sibling with this key, or the seat after the last sibling
    heirs: Array  # that sibling's seat, or a spare seat


class Index(NamedTuple):
    keys: _Keys
    postings: Postings
    family: _Family
    edges: _Edges


@jit
def _slot(distinct: Array, table: Array, key: np.uint64) -> np.uint64:
    """Where the key is in the table, or the empty place where it would go."""
    mask = np.uint64(len(table) - 1)
    slot = key & mask
    while table[slot] and distinct[table[slot] - 1] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@jit
def _number(keys: Array) -> _Keys:
    """Number the distinct keys as they come."""
    size, width = len(keys), 64
    while width < 3 * size:
        width *= 2
    distinct, numbers = np.empty(size, np.uint64), np.empty(size, np.uint32)
    table = np.zeros(width, np.uint32)
    count = 0
    for node in range(size):
        slot = _slot(distinct, table, keys[node])
        if not table[slot]:
            distinct[count] = keys[node]
            count += 1
            table[slot] = count
        numbers[node] = table[slot] - 1
    return _Keys(distinct[:count], table, numbers)


@jit
def look_up(
    starts: Array, keys: Array, ends: Array, index: Index, partial: bool, apart: bool
) -> tuple[Array, Array]:
    """The index's number for each node's key, and for its edge from its parent; or -1."""
    salted, _ = _salted(starts, keys, apart)
    numbers, edges = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    distinct, table, _ = index.keys
    for node, key in enumerate(salted):
        numbers[node] = np.int32(table[_slot(distinct, table, key)]) - 1
    distinct, table, _ = index.edges.keys
    for node in range(len(keys)):
        child, place = node + 1, 0
        while numbers[node] >= 0 and child < ends[node]:
            edge = _edge(salted[node], 0 if partial else place, salted[child])
            edges[child] = np.int32(table[_slot(distinct, table, edge)]) - 1
            child, place = ends[child], place + 1
    return numbers, edges


@jit
def _edge(parent: np.uint64, position: int, child: np.uint64) -> np.uint64:
    return (parent + np.uint64(position)) * _SCATTER + child


@jit
def _salted(starts: Array, keys: Array, apart: bool) -> tuple[Array, Array]:
    """Each node's key and tree. With `apart` no two trees share a key, so none meets another."""
    salted, trees = np.empty(len(keys), np.uint64), np.empty(len(keys), np.uint32)
    for tree in range(len(starts) - 1):
        for node in range(starts[tree], starts[tree + 1]):
            salted[node] = keys[node] + _SCATTER * np.uint64(tree if apart else 0)
            trees[node] = tree
    return salted, trees


@jit
def build_index(
    starts: Array, keys: Array, ends: Array, words: Array, leaf: float, partial: bool, apart: bool
) -> Index:
    size, (salted, trees) = len(keys), _salted(starts, keys, apart)
    weights = np.empty(size)
    for node in range(size):
        weights[node] = leaf if ends[node] == node + 1 else 1.0
    known = _number(salted)
    order = _sorted(np.arange(size).astype(np.uint32), known.numbers, len(known.distinct))
    postings = _list_nodes(known, order, trees, words, weights)
    family = _seat_children(known, order, ends)
    edges = _list_edges(salted, family, trees, words, weights, partial)
    return Index(known, postings, family, edges)


@jit
def _list_nodes(known: _Keys, order: Array, trees: Array, words: Array, weights: Array) -> Postings:
    numbers, size = known.numbers, len(order)
    postings = Postings(
        np.zeros(len(known.distinct) + 1, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.zeros(size),
    )
    used, last = 0, -1
    for node in order:
        same = last >= 0 and numbers[last] == numbers[node] and trees[last] == trees[node]
        if not (same and words[last] == words[node]):
            postings.trees[used], postings.words[used] = trees[node], words[node]
            used += 1
        postings.weights[used - 1] += weights[node]
        postings.indptr[numbers[node] + 1] = used
        last = node
    return postings


@jit
def _seat_children(known: _Keys, order: Array, ends: Array) -> _Family:
    size, count = len(order), len(known.distinct)
    run_lengths, key_seats = np.zeros(count, np.uint32), np.zeros(count + 1, np.uint32)
    ranks, firsts = np.zeros(size, np.uint32), np.empty(size, np.uint32)
    degrees, children = np.empty(size, np.uint32), np.empty(size, np.uint32)
    seat = 0
    for node in order:
        key, child, first = known.numbers[node], node + 1, seat
        while child < ends[node]:
            children[seat] = child
            seat += 1
            child = ends[child]
        firsts[node], degrees[node], key_seats[key + 1] = first, seat - first, seat
        if seat > first:
            run_lengths[key] += 1
            ranks[node] = run_lengths[key]
    return _Family(run_lengths, key_seats, ranks, firsts, degrees, children[:seat])


@jit
def _list_edges(
    keys: Array, family: _Family, trees: Array, words: Array, weights: Array, partial: bool
) -> _Edges:
    """For sst, a child matches only the child in the same position."""
    _, _, ranks, firsts, degrees, children = family
    size = len(children)
    hashes = np.empty(size, np.uint64)
    parents, later = np.empty(size, np.uint32), np.empty(size, np.uint32)
    for node in range(len(keys)):
        for place in range(degrees[node]):
            seat = firsts[node] + place
            hashes[seat] = _edge(keys[node], 0 if partial else place, keys[children[seat]])
            parents[seat], later[seat] = node, degrees[node] - 1 - place
    known = _number(hashes)
    numbers, count = known.numbers, len(known.distinct)
    stops, heirs = np.empty(size, np.uint32), np.empty(size, np.uint32)
    indptr, following = np.zeros(count + 1, np.uint32), np.full(count, size, np.uint32)
    for seat in range(size - 1, -1, -1):
        edge, end = numbers[seat], seat + 1 + later[seat]
        stops[seat] = min(following[edge], end)
        heirs[seat] = following[edge] if following[edge] < end else size
        following[edge] = seat
        indptr[edge + 1] += 1
    for edge in range(count):
        indptr[edge + 1] += indptr[edge]
    # In order of their later siblings, the loops over those are easy for the processor to predict.
    seats = _sorted(np.arange(size).astype(np.uint32), later, size)[::-1].copy()
    seats = _sorted(seats, numbers, count)
    edges = _Edges(
        known,
        indptr,
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size),
        seats,
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
    )
    for at, seat in enumerate(seats):
        parent, child = parents[seat], children[seat]
        edges.trees[at], edges.child_weights[at] = trees[parent], weights[child]
        edges.parent_ranks[at], edges.parent_words[at] = ranks[parent], words[parent]
        edges.child_ranks[at], edges.child_words[at] = ranks[child], words[child]
        edges.stops[at], edges.heirs[at] = stops[seat], heirs[seat]
    return edges


@jit
def _sorted(nodes: Array, values: Array, count: int) -> Array:
    """A stable counting sort of `nodes` by their values, which are below `count`."""
    places = np.zeros(count + 1, np.uint32)
    for node in nodes:
        places[values[node] + 1] += 1
    for value in range(count):
        places[value + 1] += places[value]
    out = np.empty(len(nodes), np.uint32)
    for node in nodes:
        out[places[values[node]]] = node
        places[values[node]] += 1
    return out
