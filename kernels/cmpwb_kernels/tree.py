"""Rooted, ordered, labelled trees and their bracket notation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from cmpwb_kernels.errors import KernelError

_SPACE = " \t\n\r\f\v"
# Past this depth a drawing stops indenting, so a chain of any length stays linear in size.
_DEEPEST = 40
_EMPTY = r"\0"
_ESCAPE = re.compile(r"\\x([0-9a-f]{2})|\\u([0-9a-f]{4})")
_CLOSER = {"(": ")", "[": "]"}
_NOT_BRACKETS = {o: bytes(range(256)).translate(None, (o + c).encode()) for o, c in _CLOSER.items()}
# A token is an opening bracket with its label, a closing bracket, or a bare leaf.
_TOKENS = {
    "(": re.compile(r"\)|\(\s*[^()\s]*|[^()\s]+", re.ASCII),
    "[": re.compile(r"\]|\[\s*[^][\s]*|[^][\s]+", re.ASCII),
}
# A backslash is escaped only where it would read as an escape, so that the Penn Treebank's
# 1\/2 stays as it is; a bar only where it would read as a marker of SVM-light-TK, such as |ET|.
_ALWAYS_UNSAFE = r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]|\\(?=[xu0])|\|(?=[BE][A-Z])"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_UNSAFE = {
    "(": re.compile(r"[()]|" + _ALWAYS_UNSAFE),
    "[": re.compile(r"[][]|\A\*\Z|" + _ALWAYS_UNSAFE),
}


@dataclass(frozen=True, slots=True)
class Tree:
    """A tree whose nodes are numbered in preorder. The root's parent is -1.

    >>> tree = Tree.parse("[do [better [than]] [it]]")
    >>> tree.parents
    (-1, 0, 1, 0)
    >>> print(tree)
    (do (better (than)) (it))
    """

    labels: tuple[str, ...]
    parents: tuple[int, ...]

    def __post_init__(self) -> None:
        # Preorder is checked where trees are packed for a kernel, which costs far less.
        if not self.labels or len(self.labels) != len(self.parents):
            raise KernelError("A tree needs at least one node, and one parent for each label.")

    def __len__(self) -> int:
        return len(self.labels)

    def __str__(self) -> str:
        return write_brackets(self.labels, self.parents, "(")

    def children(self) -> list[list[int]]:
        """Each node's children, left to right."""
        children: list[list[int]] = [[] for _ in self.parents]
        for node in range(1, len(children)):
            children[self.parents[node]].append(node)
        return children

    def draw(self) -> str:
        """One node a line, as a notebook shows it.

        >>> print(Tree.parse("(do (better (than)) (it))").draw())
        do
        ├─ better
        │  └─ than
        └─ it
        """
        labels = [_CONTROL.sub(_escape, label) for label in self.labels]
        return "\n".join(branch + labels[node] for node, branch in branches(0, self.children()))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.draw())

    @classmethod
    def parse(cls, text: str, *, line: int = 1, column: int = 1) -> Tree:
        """Read one tree in round brackets, or in square ones if it starts with `[`.

        `line` and `column` say where `text` starts in its file, for error messages.
        """
        opener = "[" if text.lstrip(_SPACE).startswith("[") else "("
        labels, parents = _read_plain(text, opener) or _read(text, opener, line, column)
        if "\\" in text:
            labels = [_unescape(label) if "\\" in label else label for label in labels]
        return cls(tuple(labels), tuple(parents))


def _read_plain(text: str, opener: str) -> tuple[list[str], list[int]] | None:
    """A quick way, without tokens, for a sound tree in which every label follows a bracket."""
    closer = _CLOSER[opener]
    if opener + " " in text or opener * 2 in text or opener + closer in text:
        return None
    labels = text.replace(opener, " ").replace(closer, " ").split()
    # The only white space that is printable is the space.
    brackets = text.encode().translate(None, _NOT_BRACKETS[opener]) if text.isprintable() else b""
    parents, current, last, opening = [], -1, -1, ord(opener)
    for bracket in brackets:
        if bracket == opening:
            parents.append(current)
            current = last = last + 1
        elif current < 0:
            return None
        else:
            current = parents[current]
    sound = current < 0 and parents.count(-1) == 1 and len(labels) == len(parents)
    return (labels, parents) if sound else None


def _read(text: str, opener: str, line: int, column: int) -> tuple[list[str], list[int]]:
    closer = _CLOSER[opener]
    tokens = _TOKENS[opener].findall(text)

    def refuse(index: int, problem: str) -> KernelError:
        token = next(islice(_TOKENS[opener].finditer(text), index, None), None)
        before = text[: token.start() if token else 0]
        row = before.count("\n")
        offset = len(before) - before.rfind("\n") if row else column + len(before)
        return KernelError(f"line {line + row}, column {offset}: {problem}")

    if not tokens or tokens[0][0] != opener:
        raise refuse(0, "expected a tree in brackets, such as (a (b) (c)).")
    labels: list[str] = []
    parents: list[int] = []
    current = -1
    for index, token in enumerate(tokens):
        if current < 0 and index:
            if token == closer:
                raise refuse(index, f"this '{closer}' closes nothing; remove it.")
            raise refuse(index, "text follows the end of the tree; check its brackets.")
        if token == closer:
            current = parents[current]
        elif token[0] == opener:
            label = token[1:].lstrip(_SPACE)
            if not label:
                raise refuse(index, f"this '{opener}' has no label; give it one.")
            parents.append(current)
            current = len(labels)
            labels.append(label)
        else:
            parents.append(current)
            labels.append(token)
    if current >= 0:
        starts = [index for index, token in enumerate(tokens) if token != closer]
        raise refuse(starts[current], f"this '{opener}' is never closed; add a '{closer}'.")
    return labels, parents


def branches(root: int, children: Sequence[Sequence[int]]) -> Iterator[tuple[int, str]]:
    """Each node in preorder, with the box characters that go before its label in a drawing."""
    stack = [(root, "", "")]
    while stack:
        node, branch, below = stack.pop()
        yield node, branch
        if len(below) > 3 * _DEEPEST:
            below = "…" + below[4:]
        for position, child in enumerate(reversed(children[node])):
            own, deeper = ("├─ ", "│  ") if position else ("└─ ", "   ")
            stack.append((child, below + own, below + deeper))


def write_brackets(labels: Sequence[str | None], parents: Sequence[int], opener: str) -> str:
    """Write preorder nodes in round or square brackets. A label of None is a skipped node."""
    unsafe, closer = _UNSAFE[opener], _CLOSER[opener]
    pieces = []
    path: list[int] = []
    for node, (label, parent) in enumerate(zip(labels, parents, strict=True)):
        while path and path[-1] != parent:
            path.pop()
            pieces.append(closer)
        path.append(node)
        written = "*" if label is None else unsafe.sub(_escape, label) or _EMPTY
        pieces.append(f" {opener}{written}")
    return "".join(pieces)[1:] + closer * len(path)


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"


def _unescape(label: str) -> str:
    if label == _EMPTY:
        return ""
    return _ESCAPE.sub(lambda match: chr(int(match[1] or match[2], 16)), label)
