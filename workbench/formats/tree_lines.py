"""The peers' files: Tree-SVM, SVM-light-TK and KeLP. One instance a line, its class first."""

import re
from collections.abc import Iterator, Sequence

from kernels import KernelError, Tree
from store.records import Pair, Record
from workbench.formats.source import ReadOptions, Rejected, RowError
from workbench.formats.table import Numbered

POSITIVE, NEGATIVE = "+1", "-1"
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
        pairs = zip(markers, markers[1:], strict=False)
        spans = [(marker.end(), after.start()) for marker, after in pairs if marker[1] != "ET"]
    if not spans:
        raise RowError("there is no tree between |BT| and |ET|")
    for start, end in spans:
        Tree.parse(line[start:end], line=number, column=start + 1)
    trees = tuple(line[start:end].strip() for start, end in spans)
    label = BINARY_CLASSES.get(opening[1])
    return Record(
        id=str(ordinal), text=trees[0], trees=trees, category=opening[1], pairs=(Pair(0, 1, label),)
    )
