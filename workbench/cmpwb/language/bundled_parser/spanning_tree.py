"""The best tree for a table of scores, `[dependent, head]`. Node 0 stands above the root."""

import numpy as np

from cmpwb.language.encoder.encoder import Array


def best_tree(scores: Array) -> Array:
    """Each node's head, with one root."""
    scores = scores.astype(np.float64)
    np.fill_diagonal(scores, -np.inf)
    tree = _spanning(scores)
    if np.count_nonzero(tree[1:] == 0) > 1:
        # So dear that a second root never pays.
        scores[:, 0] -= (np.ptp(scores[np.isfinite(scores)]) + 1) * len(scores)
        tree = _spanning(scores)
    return tree


def _spanning(scores: Array) -> Array:
    """Chu, Liu and Edmonds: take the best heads, and solve again with a cycle as one node."""
    tree: Array = scores.argmax(1)
    tree[0] = 0
    above = tree
    for _ in range(len(tree).bit_length()):
        above = above[above]
    if not above.any():
        return tree
    cycle = [above.max()]
    while (head := tree[cycle[-1]]) != cycle[0]:
        cycle.append(head)
    rest = np.delete(np.arange(len(tree)), cycle)
    under = scores[rest][:, cycle]
    over = scores[cycle][:, rest] - scores[cycle, tree[cycle]][:, None]
    merged = np.full((len(rest) + 1,) * 2, -np.inf)
    merged[:-1, :-1] = scores[rest][:, rest]
    merged[:-1, -1], merged[-1, :-1] = under.max(1), over.max(0)
    found = _spanning(merged)
    into = np.take(cycle, under.argmax(1))
    tree[rest] = np.where(found[:-1] == len(rest), into, np.append(rest, 0)[found[:-1]])
    tree[cycle[over[:, found[-1]].argmax()]] = rest[found[-1]]
    return tree
