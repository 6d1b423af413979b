"""What two trees have in common under a kernel, and which trees are most like a given one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import cast

import numpy as np

from cmpwb_kernels.alignment import AlignmentChunk
from cmpwb_kernels.convolution import ConvolutionChunk
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.fragments import check_listed, fragment_text, skipped_nodes
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.pairwise import check_finite, prepare
from cmpwb_kernels.smoothed_skip_node import SmoothedSkipNodeChunk
from cmpwb_kernels.tree import Tree

_COMPARED_AT_ONCE = 5000
# Words less similar than this count in the kernel, but do not extend the fragment that is shown.
_ALIKE = 0.25
# A weight, and the node pairs of one common fragment in preorder.
_Match = tuple[float, Sequence[tuple[int, int]]]


@dataclass(frozen=True, slots=True)
class SharedFragment:
    """A term of the unnormalised kernel, with the preorder numbers it covers in each tree."""

    text: str
    weight: float
    nodes_a: tuple[int, ...]
    skipped_a: tuple[int, ...]
    nodes_b: tuple[int, ...]
    skipped_b: tuple[int, ...]


def shared_fragments(kernel: Kernel, a: Tree, b: Tree) -> list[SharedFragment]:
    """The terms of the unnormalised kernel, heaviest first.

    An explicit kernel gives every common fragment. The others have exponentially many, so they
    give each matching pair of nodes with its Δ, shown as the largest fragment that starts there.
    In a smoothed kernel nearly everything matches a little, so a term is all that one node or
    fragment of `a` adds. It is shown with its closest match, as in `[good≈great [than]]`.

    >>> from cmpwb_kernels import make_kernel
    >>> a, b = Tree.parse("(good (twice) (as))"), Tree.parse("(dear (twice) (as))")
    >>> [each.text for each in shared_fragments(make_kernel("snk"), a, b)]
    ['[as]', '[twice]', '[* [twice] [as]]']
    """
    if kernel.explicit:
        shared = _common_features(replace(kernel, normalize=False), a, b)
    else:
        skipping = {"snk-graph": _aligned_sets, "snk-smoothed": _closest_sets}
        matches = skipping.get(kernel.name, _largest_fragments)
        shared = [_describe(a, b, *match) for match in matches(kernel, a, b)]
    return sorted(shared, key=lambda each: (-each.weight, each.text, each.nodes_a, each.nodes_b))


def nearest(
    kernel: Kernel, tree: Tree, trees: Sequence[Tree], *, count: int = 5
) -> list[tuple[int, float]]:
    """The indices and kernel values of the most similar trees. Ties go to the earlier tree."""
    if count < 0:
        raise KernelError(f"count must be 0 or more, not {count}.")
    remaining = iter(trees)
    rows = [np.empty(0)]
    while batch := list(islice(remaining, _COMPARED_AT_ONCE)):
        rows.append(kernel.gram([tree], batch)[0])
    values = np.concatenate(rows)
    return [(int(i), float(values[i])) for i in np.argsort(-values, kind="stable")[:count]]


def _common_features(kernel: Kernel, a: Tree, b: Tree) -> list[SharedFragment]:
    common = np.intersect1d(kernel.features([a]).ids, kernel.features([b]).ids)
    theirs = {fragment.id: fragment for fragment in kernel.fragments(b, among=common)}
    pairs = ((mine, theirs[mine.id]) for mine in kernel.fragments(a, among=common))
    return [
        SharedFragment(x.text, x.value * y.value, x.nodes, x.skipped, y.nodes, y.skipped)
        for x, y in pairs
    ]


def _describe(a: Tree, b: Tree, weight: float, pairs: Sequence[tuple[int, int]]) -> SharedFragment:
    nodes_a, nodes_b = zip(*pairs, strict=True)
    skipped_a, skipped_b = skipped_nodes(a, nodes_a), skipped_nodes(b, nodes_b)
    if alike := {u: b.labels[v] for u, v in pairs if a.labels[u] != b.labels[v]}:
        labels = (f"{own}≈{alike[u]}" if u in alike else own for u, own in enumerate(a.labels))
        a = Tree(tuple(labels), a.parents)
    text = fragment_text(a, nodes_a, skipped_a)
    return SharedFragment(text, weight, nodes_a, skipped_a, nodes_b, skipped_b)


def _largest_fragments(kernel: Kernel, a: Tree, b: Tree) -> Iterator[_Match]:
    left, right = (cast(ConvolutionChunk, prepare(kernel, [tree])) for tree in (a, b))
    us, vs, alike, deltas = left.node_pairs(right)
    terms = shown = np.arange(len(check_finite(deltas)))
    weights = deltas
    if kernel.vectors:
        order = np.lexsort((-deltas, us))
        terms = order[np.unique(us[order], return_index=True)[1]]
        weights = np.bincount(us, deltas)[us[terms]]
        shown = np.union1d(terms, np.flatnonzero(alike >= _ALIKE))
    listed = len(shown)
    check_listed(listed)
    pairs = list(zip(us[shown].tolist(), vs[shown].tolist(), strict=True))
    close = set(compress(pairs, alike[shown] >= _ALIKE))
    children_a, children_b = a.children(), b.children()
    largest: dict[tuple[int, int], tuple[tuple[int, int], ...]] = {}
    for u, v in pairs:  # Children come first.
        below: tuple[tuple[int, int], ...] = ()
        if kernel.name == "sst":
            for pair in zip(children_a[u], children_b[v], strict=True):
                below += largest.get(pair, (pair,))
        else:
            listed += len(children_a[u]) * len(children_b[v])
            check_listed(listed)
            # The longest common subsequence of children, each counting for its own fragment.
            best = [below] * (len(children_b[v]) + 1)
            for x in children_a[u]:
                previous = best.copy()
                for place, y in enumerate(children_b[v]):
                    taken = previous[place] + largest[x, y] if (x, y) in close else ()
                    best[place + 1] = max(previous[place + 1], best[place], taken, key=len)
            below = best[-1]
        largest[u, v] = ((u, v), *below)
        listed += len(below)
        check_listed(listed)
    for weight, u, v in zip(weights.tolist(), us[terms].tolist(), vs[terms].tolist(), strict=True):
        yield weight, largest[u, v]


def _closest_sets(kernel: Kernel, a: Tree, b: Tree) -> Iterator[_Match]:
    left, right = (cast(SmoothedSkipNodeChunk, prepare(kernel, [tree])) for tree in (a, b))
    listed = 0
    for weight, us, vs in left.closest_sets(right):
        listed += len(us)
        check_listed(listed)
        yield weight, list(zip(us.tolist(), vs.tolist(), strict=True))


def _aligned_sets(kernel: Kernel, a: Tree, b: Tree) -> Iterator[_Match]:
    left, right = (cast(AlignmentChunk, prepare(kernel, [tree])) for tree in (a, b))
    vertices, sets = left.aligned_sets(right)
    check_listed(int(sets.sizes.sum()))
    firsts = sets.members[:, 0]
    weights = np.bincount(firsts, kernel.decay ** sets.sizes.astype(np.float64))
    shown = set()
    for row in np.argsort(sets.sizes, kind="stable")[::-1]:
        if firsts[row] in shown:
            continue
        pairs = vertices[sets.members[row, : sets.sizes[row]]]
        # A connected set may use a node twice or cross over, and then it is no common fragment.
        if (pairs[1:] > pairs[:-1]).all():
            us, vs = pairs.T.tolist()
            if fragment_text(a, us, skipped_nodes(a, us)) == fragment_text(
                b, vs, skipped_nodes(b, vs)
            ):
                shown.add(firsts[row])
                yield float(weights[firsts[row]]), list(zip(us, vs, strict=True))
