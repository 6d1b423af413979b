"""Fragments as people read them: the paper's square brackets, with * for a skipped node."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cmpwb_kernels.compiling import Array
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.features import occurrences, tally
from cmpwb_kernels.forest import pack
from cmpwb_kernels.limits import MAX_LISTED_NODES
from cmpwb_kernels.settings import KernelSettings
from cmpwb_kernels.tree import Tree, write_brackets


@dataclass(frozen=True, slots=True)
class Fragment:
    """One feature of a tree, with the nodes that it covers over all its occurrences."""

    id: int
    text: str
    value: float
    nodes: tuple[int, ...]
    skipped: tuple[int, ...]


def list_fragments(kernel: KernelSettings, tree: Tree, among: Array | None) -> list[Fragment]:
    forest = pack([tree])
    (found,) = occurrences(kernel, forest)
    rows = np.arange(len(found.ids)) if among is None else np.flatnonzero(np.isin(found.ids, among))
    members: Iterable[Sequence[int]]
    if found.sets is None:
        check_listed(int((forest.ends[rows] - rows).sum()))
        members = map(range, rows.tolist(), forest.ends[rows].tolist())
    else:
        sizes = found.sets.sizes[rows]
        check_listed(int(sizes.sum()))
        padded = found.sets.members[rows].tolist()
        members = (row[:size] for row, size in zip(padded, sizes.tolist(), strict=True))
    covered: dict[int, tuple[str, set[int], set[int]]] = {}
    for key, nodes in zip(found.ids[rows].tolist(), members, strict=True):
        skipped = skipped_nodes(tree, nodes)
        if key not in covered:
            covered[key] = (fragment_text(tree, nodes, skipped), set(), set())
        covered[key][1].update(nodes)
        covered[key][2].update(skipped)
    features = tally(kernel, found)
    values = dict(zip(features.ids.tolist(), features.values.tolist(), strict=True))
    return [
        Fragment(key, text, values[key], tuple(sorted(regular)), tuple(sorted(skips)))
        for key, (text, regular, skips) in covered.items()
    ]


def check_listed(nodes: int) -> None:
    if nodes > MAX_LISTED_NODES:
        raise KernelError(
            f"These fragments are past the limit of {MAX_LISTED_NODES:,} listed nodes. "
            "Use a smaller tree, size or distance."
        )


def skipped_nodes(tree: Tree, nodes: Sequence[int]) -> tuple[int, ...]:
    """The other nodes on the paths between `nodes`, which are in preorder."""
    reached = {nodes[0]}
    top = nodes[0]
    for node in nodes[1:]:
        while node not in reached:
            # An ancestor comes before its descendants, so the later node is the one to climb.
            if node > top:
                reached.add(node)
                node = tree.parents[node]
            else:
                top = tree.parents[top]
                reached.add(top)
    return tuple(sorted(reached.difference(nodes)))


def fragment_text(tree: Tree, nodes: Collection[int], skipped: Collection[int]) -> str:
    places = {node: place for place, node in enumerate(sorted([*nodes, *skipped]))}
    labels = [None if node in skipped else tree.labels[node] for node in places]
    return write_brackets(labels, [places.get(tree.parents[node], -1) for node in places], "[")
