"""Many trees packed into flat arrays for compiled code."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cmpwb_kernels.compiling import Array, jit
from cmpwb_kernels.errors import KernelError
from cmpwb_kernels.hashing import hash_labels
from cmpwb_kernels.tree import Tree

# Small enough that a chunk's fragments stay in the processor's cache.
CHUNK_NODES = 4096
_NOT_PREORDER = "A tree's parents must number its nodes in preorder, with -1 for the root."


class Forest(NamedTuple):
    """Nodes are numbered straight through all the trees."""

    starts: Array  # each tree's root, then the number of nodes
    labels: Array  # hashes
    parents: Array  # -1 for a root
    depths: Array
    ends: Array  # the first node after each node's subtree, so also its next sibling


def chunks(trees: Iterable[Tree], most: int = CHUNK_NODES) -> Iterator[list[Tree]]:
    """Runs of trees with a bounded number of nodes. A larger tree comes alone."""
    chunk: list[Tree] = []
    nodes = 0
    for tree in trees:
        if not isinstance(tree, Tree):
            raise KernelError(f"Expected a Tree, not {type(tree).__name__}; see Tree.parse.")
        size = len(tree.labels)
        if chunk and nodes + size > most:
            yield chunk
            chunk, nodes = [], 0
        chunk.append(tree)
        nodes += size
    if chunk:
        yield chunk


def pack(trees: Sequence[Tree]) -> Forest:
    """Pack one tree or more. Checking preorder here keeps all compiled code in bounds."""
    labels: list[str] = []
    parents: list[int] = []
    starts = [0]
    for tree in trees:
        labels += tree.labels
        parents += tree.parents
        starts.append(len(labels))
    count = len(labels)
    forest = Forest(
        np.array(starts, np.int64),
        label_hashes(labels),
        *(np.empty(count, np.int32) for _ in range(3)),
    )
    try:
        struct.pack_into(f"{count}i", forest.parents.data, 0, *parents)
    except struct.error as error:
        raise KernelError(_NOT_PREORDER) from error
    if not _measure(forest):
        raise KernelError(_NOT_PREORDER)
    return forest


def label_hashes(labels: list[str]) -> Array:
    hashes = np.empty(len(labels), np.uint64)
    hash_labels(np.frombuffer(_encode(labels), np.uint8), hashes)
    return hashes


def distinct(values: Array) -> tuple[Array, Array]:
    """Number the distinct values as they come: where each first is, and each value's number."""
    _, firsts, places = np.unique(values, return_index=True, return_inverse=True)
    order = firsts.argsort()
    return firsts[order], order.argsort()[places]


def mirror(forest: Forest) -> tuple[Forest, Array]:
    """The trees with every node's children reversed, and each new node's number in `forest`."""
    starts, labels, parents, depths, ends = forest
    nodes = np.arange(len(labels), dtype=np.int32)
    # In the mirror, a node comes after its ancestors and after all that followed its subtree.
    places = np.repeat(starts[:-1] + starts[1:], np.diff(starts)).astype(np.int32) + depths - ends
    origins = np.empty_like(nodes)
    origins[places] = nodes
    moved = np.where(parents < 0, parents, places[parents])[origins]
    stops = (places + ends - nodes)[origins]
    return Forest(starts, labels[origins], moved, depths[origins], stops), origins


def _encode(labels: list[str]) -> bytes:
    text = "\0".join(labels).encode(errors="surrogatepass")
    if text.count(0) == len(labels) - 1:
        return text
    # A label holds the separator, so write that zero as two bytes which UTF-8 never uses.
    encoded = (label.encode(errors="surrogatepass") for label in labels)
    return b"\0".join(label.replace(b"\0", b"\xc0\x80") for label in encoded)


@jit
def _measure(forest: Forest) -> bool:
    """Renumber the parents and fill in depths and ends; false if a tree is not in preorder."""
    starts, _, parents, depths, ends = forest
    for tree in range(len(starts) - 1):
        root, stop = starts[tree], starts[tree + 1]
        if parents[root] != -1:
            return False
        depths[root] = 0
        ends[root] = stop
        for node in range(root + 1, stop):
            parent = root + parents[node]
            if parent < root or parent >= node or ends[parent] != stop:
                return False
            closed = node - 1
            while closed != parent:
                ends[closed] = node
                closed = parents[closed]
            parents[node] = parent
            depths[node] = depths[parent] + 1
            ends[node] = stop
    return True
