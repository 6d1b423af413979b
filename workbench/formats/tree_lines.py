"""The peers' files: Tree-SVM, SVM-light-TK and KeLP. One instance a line, its class first."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cmpwb_kernels import KernelError, Tree
from store.records import Pair, Record
from workbench.formats.source import Numbered, ReadOptions, Rejected, RowError
from workbench.limits import MAX_TREE_NODES

POSITIVE, NEGATIVE = "+1", "-1"
# SVM-light reads this as 0, "unknown". A bare 0 is the negative class of many other files.
UNLABELLED = "+0"
BINARY_CLASSES = {"+1": 1, "1": 1, "-1": 0, "0": 0}
_CLASS = re.compile(r"\s*([^\s(\[|]*)\s*")
_MARKER = re.compile(r"\|(BT(?::[^|\s]*)?|ET)\|")


def read_trees(lines: Iterator[str], _: ReadOptions) -> Iterator[Numbered]:
    """Vectors, and anything else outside the trees' markers, are passed over."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip()[:1] not in "#")
    for ordinal, (number, line) in enumerate(filled, 1):
        try:
            yield number, _record(line.rstrip(), number, ordinal)
        except (KernelError, RowError) as error:
            yield Rejected(number, str(error).removeprefix(f"line {number}, ").rstrip("."))


def as_labels(categories: Sequence[str]) -> list[str]:
    """The peers write two classes as +1 and -1, or 1 and 0. Those are our labels 1 and 0."""
    names = set(categories)
    if names <= set(BINARY_CLASSES) and not {"0", "-1"} <= names:
        return [str(BINARY_CLASSES[name]) for name in categories]
    return list(categories)


def tree_svm_line(category: str, trees: Sequence[str]) -> str:
    return f"{category} {trees[0]}\n"


def svmlight_line(category: str, trees: Sequence[str]) -> str:
    return f"{category} {''.join(f'|BT| {tree} ' for tree in trees)}|ET|\n"


def _record(line: str, number: int, ordinal: int) -> Record:
    opening = _CLASS.match(line)
    assert opening
    if not opening[1]:
        raise RowError("the line must start with its class, as in `+1 (a (b))`")
    markers = list(_MARKER.finditer(line))
    spans = [(opening.end(), len(line))]
    if markers:
        if markers[-1][1] != "ET":
            raise RowError(f"column {markers[-1].start() + 1}: |BT| is not closed by |ET|")
        pairs = pairwise(markers)
        spans = [(marker.end(), after.start()) for marker, after in pairs if marker[1] != "ET"]
    if not spans:
        raise RowError("there is no tree between |BT| and |ET|")
    trees = [checked_tree(line[start:end], line=number, column=start + 1) for start, end in spans]
    return tree_record(str(ordinal), trees, opening[1])


def checked_tree(text: str, *, line: int = 1, column: int = 1) -> str:
    """The tree in round brackets, which are the only ones that the peers read."""
    tree = Tree.parse(text, line=line, column=column)
    if len(tree) > MAX_TREE_NODES:
        raise RowError(f"a tree has {len(tree):,} nodes, past the limit of {MAX_TREE_NODES:,}")
    text = text.strip()
    return text if text[0] == "(" and "\n" not in text else str(tree)


def tree_record(name: str, trees: Sequence[str], category: str | None) -> Record:
    return Record(
        id=name,
        text=trees[0],
        trees=tuple(trees),
        category=None if category == UNLABELLED else category,
        pairs=(Pair(0, 1, BINARY_CLASSES.get(category or "")),),
    )
