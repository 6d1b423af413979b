"""Fragments with wildcards, and finding them in a tree.

`*` is any one node, `**` any number of nodes on the way down, `*er` any label that ends so, and
`as|than` either label. Children keep their order, and the tree may have others between them.
"""

import fnmatch
import glob
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from cmpwb.limits import MAX_PATTERN_CHARS
from cmpwb_kernels import KernelError, Tree
from cmpwb_store.errors import CmpwbError

EXAMPLE = "[better [than [#entity]]]"
# Reading a tree undoes its escapes, so the wildcards pass through as characters of private use.
_STAR, _BAR = "\ue000", "\ue001"
_LITERAL = re.compile(r"\||(?<!\[)\*|\*(?![ \]])")
# What brackets, JSON and a change of case all leave as it is.
_PLAIN = re.compile(r"[\w#^<=>:,.!?'+-]+", re.ASCII)


class Match(NamedTuple):
    """The tree's nodes that labels of the pattern took, and those that `*` and `**` passed over."""

    nodes: frozenset[int]
    skipped: frozenset[int]


@dataclass
class _Node:
    """With no `labels` it takes any. A `deep` one may be anywhere below its parent."""

    labels: list[list[str]]
    deep: bool
    children: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        globs = ("*".join(map(glob.escape, pieces)) for pieces in self.labels)
        self.takes = re.compile("|".join(map(fnmatch.translate, globs))).match


def literal(fragment: str) -> str:
    """A fragment as `explain` writes it, as a pattern in which only skipped nodes are wild."""
    return _LITERAL.sub(lambda found: f"\\x{ord(found[0]):02x}", fragment)


class Pattern:
    """
    >>> tree = Tree.parse("(be (it) (better (far) (than (that))))")
    >>> Pattern("[be [* [as|than]]]").find(tree)
    Match(nodes=frozenset({0, 4}), skipped=frozenset({2}))
    """

    def __init__(self, text: str) -> None:
        if len(text) > MAX_PATTERN_CHARS:
            raise CmpwbError(f"The pattern is past the limit of {MAX_PATTERN_CHARS:,} characters.")
        try:
            tree = Tree.parse(text.replace("*", _STAR).replace("|", _BAR))
        except KernelError as error:
            problem = str(error).removeprefix("line 1, ")
            raise CmpwbError(f"At {problem} A pattern looks like {EXAMPLE}.") from None
        self._wild = "*" in text
        self._nodes: list[_Node] = []
        # For each written node, the kept one that its children hang on, and whether they are deep.
        above: dict[int, tuple[int, bool]] = {-1: (-1, False)}
        for written, below in enumerate(tree.children()):
            label, (parent, deep) = tree.labels[written], above[tree.parents[written]]
            far = label == 2 * _STAR
            if far and (len(below) == 1 or (below and parent >= 0)):
                above[written] = parent, True
                continue
            above[written] = len(self._nodes), far
            if parent >= 0:
                self._nodes[parent].children.append(len(self._nodes))
            self._nodes.append(_Node(_choices(label), deep))

    def needles(self, but: str | None = None) -> list[list[str]]:
        """Groups of strings. The labels of a tree that holds the pattern have one of each group.

        Nodes that would take the label `but` are left out.
        """
        groups = (
            [max(_PLAIN.findall(" ".join(pieces)), key=len, default="") for pieces in node.labels]
            for node in self._nodes
            if but is None or not node.takes(but)
        )
        return [group for group in groups if group and all(group)]

    def find(self, tree: Tree, *, whole: bool = False) -> Match | None:
        """Its first occurrence. With `whole` and no wildcard, it must be an entire subtree."""
        taken = [
            [n for n, label in enumerate(tree.labels) if node.takes(label)] for node in self._nodes
        ]
        if not all(taken):
            return None
        children, ends = tree.children(), list(range(1, len(tree) + 1))
        for n in range(len(tree) - 1, 0, -1):
            ends[tree.parents[n]] = max(ends[tree.parents[n]], ends[n])
        # For each node of the pattern: where it fits, with the places that its children then take.
        fits: dict[int, dict[int, list[int]]] = {}
        for place, node in reversed(list(enumerate(self._nodes))):
            finders = [
                _below(list(fits[c]), ends) if self._nodes[c].deep else _under(fits[c], children)
                for c in node.children
            ]
            fits[place] = {
                n: chosen
                for n in taken[place]
                if not whole or self._wild or len(children[n]) == len(node.children)
                if (chosen := _in_order(finders, n, ends)) is not None
            }
            if not fits[place]:
                return None
        placed, passed = {0: next(iter(fits[0]))}, set()
        for place, node in enumerate(self._nodes):
            for child, n in zip(node.children, fits[place][placed[place]], strict=True):
                placed[child] = n
                while (n := tree.parents[n]) != placed[place]:
                    passed.add(n)
        named = frozenset(n for place, n in placed.items() if self._nodes[place].labels)
        return Match(named, frozenset({*placed.values(), *passed} - named))


def _choices(label: str) -> list[list[str]]:
    """Each label that it allows, as the pieces between its stars."""
    if label and not label.strip(_STAR):
        return []
    choices = label.split(_BAR)
    return [each.split(_STAR) for each in (choices if all(choices) else [label.replace(_BAR, "|")])]


# From a parent and the first node that is still free, the fitting node whose subtree ends soonest.
_Finder = Callable[[int, int], int | None]


def _under(fitting: dict[int, list[int]], children: Sequence[Sequence[int]]) -> _Finder:
    return lambda parent, free: next(
        (n for n in children[parent] if n >= free and n in fitting), None
    )


def _below(fitting: Sequence[int], ends: Sequence[int]) -> _Finder:
    def sooner(a: int, b: int) -> int:
        return a if ends[a] < ends[b] else b

    soonest = list(accumulate(reversed(fitting), sooner))[::-1]

    def find(parent: int, free: int) -> int | None:
        first = bisect_left(fitting, free)
        return soonest[first] if first < len(fitting) and fitting[first] < ends[parent] else None

    return find


def _in_order(finders: Sequence[_Finder], parent: int, ends: Sequence[int]) -> list[int] | None:
    chosen: list[int] = []
    for find in finders:
        if (found := find(parent, ends[chosen[-1]] if chosen else parent + 1)) is None:
            return None
        chosen.append(found)
    return chosen
