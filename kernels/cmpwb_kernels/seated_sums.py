"""The sums of `spt` and `snk-smoothed` over every pair of nodes, four parents at a time.

Each node of a row's tree meets all the nodes of a block of columns' trees, which have *seats*.
Parents of like degree go four to a group, and a group seats its four first children, then its four
second children, and so on. The roots come last. An empty seat matches nothing.
"""

from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.lanes import LANES, gather, load, prefetch, scatter, spread, store

# How many nodes ahead a row of similarities is fetched from memory.
_AHEAD = 16
# The similarities of the new labels in this many trees are worked out together.
_BATCH = 8


class Nodes(NamedTuple):
    starts: Array
    ends: Array
    kinds: Array  # nodes with one label are of one kind; kinds are numbered as they come
    keys: Array  # for each kind
    words: Array  # for each kind
    scales: Array  # for each kind, 1 over its vector's length


class _Seating(NamedTuple):
    groups: Array  # each group's first seat, then the first root's
    parents: Array  # (groups, lanes): each parent's own seat
    trees: Array  # for each seat and then each parent, counting from the block's first tree
    keys: Array
    words: Array
    scales: Array
    weights: Array  # half of the node's weight; 0 for an empty seat


class _Work(NamedTuple):
    """Flat arrays, whose rows have a cell for each seat."""

    table: Array  # a row of similarities for each kind
    # An inner node hands its parent one row for spt, and three for snk-smoothed. They stay zero
    # at a leaf's seat, and a leaf hands over the first rows, which are all zero.
    handed: Array
    before: Array  # sums over earlier children; the second half stays zero, for the first to read
    totals: Array  # of one tree, at each root's seat, and after the seats for each parent
    rows: Array  # where each child of one node has its row of `table`
    belows: Array  # and of `handed`
    coming: Array  # for each child, a row of `table` that is needed soon


@jit
def seat_nodes(b: Nodes, first: int, stop: int, leaf: float) -> _Seating:
    starts, ends = b.starts, b.ends
    low, size = starts[first], starts[stop] - starts[first]
    degrees = np.zeros(size, np.int64)
    for node in range(low, low + size):
        child = node + 1
        while child < ends[node]:
            degrees[node - low] += 1
            child = ends[child]
    order = np.empty(size, np.int64)
    inner = 0
    for degree in range(degrees.max(), 0, -1):
        for node in range(size):
            if degrees[node] == degree:
                order[inner] = node
                inner += 1
    groups = np.zeros((inner + LANES - 1) // LANES + 1, np.int64)
    seats = np.empty(size, np.int64)
    for rank in range(inner):
        group, node = rank // LANES, low + order[rank]
        groups[group + 1] = groups[group] + LANES * degrees[order[group * LANES]]
        child, seat = node + 1, groups[group] + rank % LANES
        while child < ends[node]:
            seats[child - low] = seat
            child, seat = ends[child], seat + LANES
    # At least one seat stays empty, for the lanes that have no parent.
    width = groups[-1] + ((stop - first) // LANES + 1) * LANES
    parents = np.full((len(groups) - 1, LANES), width - 1)
    trees, words = np.zeros(width + parents.size, np.uint32), np.zeros(width, np.uint32)
    keys, scales, weights = np.zeros(width, np.uint64), np.zeros(width), np.zeros(width)
    for tree in range(first, stop):
        seats[starts[tree] - low] = groups[-1] + tree - first
        for node in range(starts[tree], starts[tree + 1]):
            seat, kind = seats[node - low], b.kinds[node]
            keys[seat], words[seat], scales[seat] = b.keys[kind], b.words[kind], b.scales[kind]
            trees[seat], weights[seat] = tree - first, (1 if degrees[node - low] else leaf) / 2
    for rank in range(inner):
        seat = parents[rank // LANES, rank % LANES] = seats[order[rank]]
        trees[width + rank] = trees[seat]
    return _Seating(groups, parents, trees, keys, words, scales, weights)


@jit
def _similarities(
    a: Nodes, first: int, stop: int, rows: Array, seating: _Seating, dots: Array, table: Array
) -> None:
    """Fill the rows of some kinds with their similarity to each seat, times the seat's weight."""
    _, _, _, keys, words, scales, weights = seating
    cells, found = dots.ravel(), np.empty(len(keys), dots.dtype)
    places = words * np.uint64(dots.shape[1])
    for kind in range(first, stop):
        key, word, scale, row = a.keys[kind], a.words[kind], a.scales[kind], np.uint64(rows[kind])
        if not word:
            for seat in range(len(keys)):
                table[row + np.uint64(seat)] = 2 * weights[seat] * (keys[seat] == key)
            continue
        for seat in range(len(keys)):
            found[seat] = cells[places[seat] + word]
        for seat in range(len(keys)):
            cosine = found[seat] * scales[seat] * scale
            alike = cosine * (1 + cosine) * weights[seat]
            table[row + np.uint64(seat)] = alike if keys[seat] == key else 0.0


@jit
def _share_rows(starts: Array, kinds: Array) -> Array:
    """Each kind's row in a table. After its last batch another takes it, so few are in use."""
    lasts, rows = np.empty(kinds.max() + 1, np.int64), np.full(kinds.max() + 1, -1)
    for node in range(starts[-1]):
        lasts[kinds[node]] = node
    free, count = np.arange(len(rows))[::-1].copy(), len(rows)
    for tree in range(0, len(starts) - 1, _BATCH):
        low, high = starts[tree], starts[min(tree + _BATCH, len(starts) - 1)]
        for kind in kinds[low:high]:
            if rows[kind] < 0:
                count -= 1
                rows[kind] = free[count]
        for node in range(low, high):
            if lasts[kinds[node]] == node:
                free[count] = rows[kinds[node]]
                count += 1
    return rows


@jit
def add_values(
    a: Nodes,
    seating: _Seating,
    dots: Array,
    partial: bool,
    decay: float,
    mu: float,
    leaf: float,
    out: Array,
) -> None:
    """Add the values of a's first trees to `out`: spt's if `partial`, or else snk-smoothed's.

    `dots` holds the dot products of the seats' words (rows) with a's.
    """
    starts, ends, kinds = a.starts[: len(out) + 1], a.ends, a.kinds
    groups, roots = seating.groups, seating.groups[-1]
    width, most = len(seating.keys), (starts[1:] - starts[:-1]).max()
    step, least = (width, mu * decay * decay) if partial else (3 * width, decay)
    kind_rows, places = _share_rows(starts, kinds) * width, np.empty(most, np.int64)
    table, totals = np.empty(kind_rows.max() + width), np.empty(len(seating.trees))
    rows, belows, known = np.empty(most, np.int64), np.empty(most, np.int64), 0
    coming, visited = np.empty(most, np.int64), np.zeros(starts[-1] + _AHEAD, np.int64)
    for tree in range(len(out)):
        for u in range(starts[tree], starts[tree + 1]):
            visited[starts[tree] + starts[tree + 1] - 1 - u] = kind_rows[kinds[u]]
    work = _Work(table, np.zeros(most * step), np.zeros(6 * width), totals, rows, belows, coming)
    free, height = np.arange(most - 1, 0, -1) * step, most - 1  # a stack of places in `handed`
    for tree in range(len(out)):
        root = starts[tree]
        totals[roots:] = 0.0
        if tree % _BATCH == 0:
            stop = max(known, kinds[root : starts[min(tree + _BATCH, len(out))]].max() + 1)
            _similarities(a, known, stop, kind_rows, seating, dots, table)
            known = stop
        for u in range(starts[tree + 1] - 1, root - 1, -1):
            row, count, x = kind_rows[kinds[u]], 0, u + 1
            while x < ends[u]:
                rows[count], belows[count] = kind_rows[kinds[x]], places[x - root]
                coming[count] = visited[root + starts[tree + 1] - 1 - x + _AHEAD]
                count, x = count + 1, ends[x]
            # What two nodes give alone, if either is a root. Others are summed under their parents.
            alone = spread(least if count else least * leaf)
            for seat in range(roots, width, LANES):
                store(totals, seat, load(totals, seat) + alone * load(table, row + seat))
            for group in range(len(groups) - 1 if u == root else 0):
                cell = width + group * LANES
                for seat in range(groups[group], groups[group + 1], LANES):
                    store(totals, cell, load(totals, cell) + alone * load(table, row + seat))
            places[u - root] = 0
            if not count:
                continue
            height -= 1
            own = places[u - root] = free[height]
            if partial:
                _subsequences(work, seating, row, own, count, decay, mu, leaf)
            else:
                _three_nodes(work, seating, row, own, count, decay)
            for below in belows[:count]:
                free[height] = below
                height += below > 0
        if places[0]:
            free[height] = places[0]
            height += 1
        for cell in range(np.uint64(roots), np.uint64(len(totals))):
            out[tree, seating.trees[cell]] += totals[cell]


@jit
def _subsequences(
    work: _Work,
    seating: _Seating,
    own_row: int,
    own: int,
    count: int,
    decay: float,
    mu: float,
    leaf: float,
) -> None:
    """spt's sum over the subsequences of one node's `count` children and of each parent's.

    `before` sums those that end before both children, decayed by the children since.
    """
    table, handed, before, totals, rows, belows, coming = work
    groups, parents, width = seating.groups, seating.parents, len(seating.keys)
    # Given a constant stride, the compiler unrolls these short loops, at a loss.
    stride = parents.shape[1]
    zero, fading, least = spread(0.0), spread(decay), mu * decay * decay
    for group in range(len(parents)):
        low, span, endings, lone = groups[group], groups[group + 1] - groups[group], zero, zero
        for x in range(count):
            row, below, soon = rows[x] + low, belows[x] + low, coming[x] + low
            inner, past, along, at = belows[x] > 0, 0 if x else 3 * width, zero, 0
            scale = spread(least if inner else least * leaf)
            while at < span:
                prefetch(table, soon + at)
                delta, earlier = scale * load(table, row + at), load(before, past + at)
                lone += delta
                if inner:
                    delta += load(handed, below + at)
                ending = delta + delta * earlier
                store(before, at, fading * earlier + along)
                along = fading * along + ending
                endings += ending
                at += stride
        seats = parents[group, 0], parents[group, 1], parents[group, 2], parents[group, 3]
        extra, cell = spread(mu) * gather(table, own_row, seats) * endings, width + group * LANES
        scatter(handed, own, seats, extra)
        store(totals, cell, load(totals, cell) + lone + extra)


@jit
def _three_nodes(
    work: _Work, seating: _Seating, own_row: int, own: int, count: int, decay: float
) -> None:
    """snk-smoothed's fragments under one node and each parent, for size 3 and distance 2.

    Each sum is over matching sets of nodes below the two: `children` over one child, `near` over
    one child or grandchild, `twos` over two connected nodes with a child among them, `reached`
    over two nodes that the parent would connect, and `skipping` over fragments that skip it.
    """
    table, handed, before, totals, rows, belows, coming = work
    groups, parents, width = seating.groups, seating.parents, len(seating.keys)
    stride = parents.shape[1]
    zero, fading, smaller = spread(0.0), spread(decay), spread(1 / decay)
    for group in range(len(parents)):
        low, span = groups[group], groups[group + 1] - groups[group]
        children = near = twos = reached = skipping = zero
        for x in range(count):
            row, below, soon = rows[x] + low, belows[x] + low, coming[x] + low
            x_children = x_near = x_twos = zero
            inner, past, at = belows[x] > 0, 0 if x else 3 * width, 0
            while at < span:
                prefetch(table, soon + at)
                alike, past_children = load(table, row + at), load(before, past + 3 * at)
                past_near = load(before, past + 3 * at + LANES)
                past_twos = load(before, past + 3 * at + 2 * LANES)
                store(before, 3 * at, past_children + x_children)
                store(before, 3 * at + LANES, past_near + x_near)
                store(before, 3 * at + 2 * LANES, past_twos + x_twos)
                x_children += alike
                x_twos += alike * past_children
                skipping += alike * (smaller * past_children + past_twos)
                if inner:
                    one, topped = alike + load(handed, below + at), load(handed, below + width + at)
                    reached += load(handed, below + 2 * width + at) + one * past_near
                    skipping += topped * past_children
                    x_near += one
                    x_twos += topped
                else:
                    reached += alike * past_near
                    x_near = x_children
                at += stride
            children += x_children
            near += x_near
            twos += x_twos
        seats = parents[group, 0], parents[group, 1], parents[group, 2], parents[group, 3]
        alike, cell = gather(table, own_row, seats), width + group * LANES
        topped = alike * near
        scatter(handed, own, seats, children)
        scatter(handed, own + width, seats, topped)
        scatter(handed, own + 2 * width, seats, topped + twos)
        total = children + fading * (topped + fading * (alike * reached + skipping))
        store(totals, cell, load(totals, cell) + fading * total)
