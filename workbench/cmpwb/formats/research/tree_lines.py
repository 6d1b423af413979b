"""The peers' files: Tree-SVM, SVM-light-TK and KeLP. One instance a line, its class first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cmpwb.formats.source import Numbered, ReadOptions, Rejected, RowError, too_long
from cmpwb.limits import MAX_LINE_CHARS, MAX_TREE_NODES
from cmpwb_kernels import KernelError, Tree
from cmpwb_store.records import Json, Pair, Record

POSITIVE, NEGATIVE = "+1", "-1"
# SVM-light reads this as 0, "unknown". A bare 0 is the negative class of many other files.
UNLABELLED = "+0"
BINARY_CLASSES = {"+1": 1, "1": 1, "-1": 0, "0": 0}
# A `Tree` has at least one node, so an empty one is a node with no label.
EMPTY = str(Tree(("",), (-1,)))
_NO_TREE = ("", "()", "(())")
_NUMBER = re.compile(r"[+-]?(\d++\.?\d*+|\.\d++)(e[+-]?\d+)?", re.I)
_SPACED_CLASS = re.compile(r"\s*+(\S++)\s++(?=[(\[])")
_TIGHT_CLASS = re.compile(r"\s*([^\s(\[|]*)\s*")
_MARKER = re.compile(r"\|(BT(?::([^|\s]*))?|ET)\|")
_PENN = re.compile(r"\s*+\(\s*+(\(.*)\)\s*+", re.S)


def read_trees(lines: Iterator[str], options: ReadOptions) -> Iterator[Numbered]:
    """Vectors, and anything else outside the trees' markers, are passed over."""
    spellings: dict[float, str] = {}
    order: dict[str, None] = {}
    for ordinal, (number, line) in enumerate(_instances(lines), 1):
        try:
            labels, trees, names = _parts(line.rstrip(), number, options.format)
        except (KernelError, RowError) as error:
            yield Rejected(number, str(error).removeprefix(f"line {number}, ").rstrip("."))
            continue
        if len(set(names)) == len(trees):
            # KeLP finds a tree by its name, so every line takes the order of the first.
            order = order or dict.fromkeys(names)
            named = dict(zip(names, trees, strict=True))
            names = [*(order | named)]
            trees = [named.get(name, EMPTY) for name in names]
        category = _one_spelling(labels[0], spellings) if labels else None
        layout = {k: v for k, v in (("names", names), ("labels", labels[1:])) if v}
        record = tree_record(str(ordinal), trees, category)
        yield number, replace(record, layout=layout)


def as_labels(categories: Sequence[str]) -> list[str]:
    """The peers write two classes as +1 and -1, or 1 and 0. Those are our labels 1 and 0."""
    spellings: dict[float, str] = {}
    categories = [_one_spelling(name, spellings) for name in categories]
    names = set(categories)
    if names <= set(BINARY_CLASSES) and not {"0", "-1"} <= names:
        return [str(BINARY_CLASSES[name]) for name in categories]
    return list(categories)


def tree_svm_line(category: str, trees: Sequence[str]) -> str:
    return f"{category} {trees[0]}\n"


def svmlight_line(category: str, trees: Sequence[str]) -> str:
    return f"{category} {''.join(f'|BT| {_spaced(tree)}' for tree in trees)}|ET|\n"


def kelp_line(category: str, trees: Sequence[str], layout: Json) -> str:
    """Trees that came without names are called tree1, tree2 and so on."""
    names, more = _laid_out(layout, "names"), _laid_out(layout, "labels")
    if len(names) != len(trees):
        names = [f"tree{number}" for number in range(1, len(trees) + 1)]
    parts = (f"|BT:{name}| {_spaced(tree)}|ET|" for name, tree in zip(names, trees, strict=True))
    return " ".join((*([] if category == UNLABELLED else [category, *more]), *parts)) + "\n"


def _spaced(tree: str) -> str:
    return "" if tree == EMPTY else f"{tree} "


def _laid_out(layout: Json, key: str) -> list[str]:
    given = layout.get(key)
    return [re.sub(r"\s|\|", "_", str(name)) for name in given] if isinstance(given, list) else []


def _instances(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """The Penn Treebank indents the lines that go on with a tree."""
    parts: list[str] = []
    first = depth = size = 0
    for number, line in enumerate(lines, 1):
        if parts and not (line[0] in " \t" and line.lstrip()[:1] in ("(", ")")):
            yield first, " ".join(parts)
            parts = []
        if line.strip()[:1] in "#":
            continue
        if not parts:
            first, depth, size = number, 0, 0
        parts.append(line.strip() if parts else line.rstrip())
        depth += line.count("(") - line.count(")")
        if (size := size + len(line)) > MAX_LINE_CHARS:
            raise too_long(first)
        if depth <= 0:
            yield first, " ".join(parts)
            parts = []
    if parts:
        yield first, " ".join(parts)


def _parts(line: str, number: int, form: str | None) -> tuple[list[str], list[str], list[str]]:
    """A line's labels, its trees, and their names if it gives any."""
    markers = list(_MARKER.finditer(line))
    if not markers:
        opening = _SPACED_CLASS.match(line)
        # In `+1(a (b))` the first word is no class: what follows it is no whole tree.
        if not opening or not _balanced(line[opening.end() :]):
            opening = _TIGHT_CLASS.match(line)
        assert opening
        labels, spans, names = opening[1].split(), [(opening.end(), len(line))], []
    else:
        if markers[-1][1] != "ET":
            raise RowError(f"column {markers[-1].start() + 1}: |BT| is not closed by |ET|")
        opened = [(marker, after) for marker, after in pairwise(markers) if marker[1] != "ET"]
        if not opened:
            raise RowError("there is no |BT| before |ET|")
        spans = [(marker.end(), after.start()) for marker, after in opened]
        names = [marker[2] for marker, _ in opened if marker[2]]
        labels = line.partition("|")[0].split()
    if form == "svmlight-tk" or (markers and not names and form != "kelp"):
        # What follows SVM-light's target, such as qid:3, is no label.
        labels = [] if labels and is_zero(labels[0]) else labels[:1]
    trees = [
        checked_tree(line[start:end], line=number, column=start + 1)
        if not (markers or line[start:end]) or "".join(line[start:end].split()) not in _NO_TREE
        else EMPTY
        for start, end in spans
    ]
    return labels, trees, names


def is_zero(category: str) -> bool:
    return bool(_NUMBER.fullmatch(category)) and float(category) == 0


def _balanced(tree: str) -> bool:
    return tree.count(tree[0]) == tree.count(")" if tree[0] == "(" else "]")


def _one_spelling(category: str, spellings: dict[float, str]) -> str:
    """`+1.0` and `1` are one class, which goes by the first of them that was seen."""
    if category == UNLABELLED or not _NUMBER.fullmatch(category):
        return category
    usual = {1.0: POSITIVE, -1.0: NEGATIVE, 0.0: "0"}.get(number := float(category), category)
    return spellings.setdefault(number, category if category in BINARY_CLASSES else usual)


def checked_tree(text: str, *, line: int = 1, column: int = 1) -> str:
    """The tree in round brackets, which are the only ones that the peers read."""
    if penn := _PENN.fullmatch(text):
        # The Penn Treebank's outer bracket has no label. It stays only around several trees.
        outer = Tree.parse(f"(ROOT {penn[1]})", line=line, column=column + penn.start(1) - 6)
        text = penn[1] if outer.parents.count(0) == 1 else str(outer)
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
