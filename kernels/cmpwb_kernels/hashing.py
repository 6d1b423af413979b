"""64-bit identities of labels and fragments.

Stored models hold these numbers, so the arithmetic here may never change.
"""

import numpy as np

from cmpwb_kernels.compiling import Array, jit

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FNV_START = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)


@jit
def _mix(value: np.uint64) -> np.uint64:
    """SplitMix64's finaliser."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@jit
def hash_labels(text: Array, labels: Array) -> None:
    """Fill `labels` from UTF-8 bytes in which a zero separates one label from the next."""
    node = 0
    value = _FNV_START
    for byte in text:
        if byte:
            value = (value ^ np.uint64(byte)) * _FNV_PRIME
        else:
            labels[node] = _mix(value)
            node += 1
            value = _FNV_START
    labels[node] = _mix(value)


@jit
def hash_node_sets(
    members: Array,
    sizes: Array,
    labels: Array,
    parents: Array,
    depths: Array,
    ends: Array,
    ids: Array,
) -> None:
    """Identify each row of `members` by its labels in preorder and the π between neighbours."""
    for row in range(len(ids)):
        node = members[row, 0]
        value = labels[node]
        for place in range(1, sizes[row]):
            following = members[row, place]
            top = node
            while ends[top] <= following:
                top = np.uint32(parents[top])
            up, down = depths[node] - depths[top], depths[following] - depths[top]
            value = _mix(value + _GOLDEN * np.uint64(up << 32 | down)) + labels[following]
            node = following
        ids[row] = value


@jit
def hash_children(labels: Array, ends: Array, below: Array, ids: Array) -> None:
    """Identify each node by its label and its children's entries in `below`.

    With the labels as `below` that is its production; with `ids` itself, its whole subtree.
    """
    for node in range(len(labels) - 1, -1, -1):
        value = _mix(labels[node])
        child = node + 1
        while child < ends[node]:
            value = _mix(value * _GOLDEN + below[child])
            child = ends[child]
        ids[node] = value
