"""Trees drawn with box characters, one node a line."""

from collections.abc import Container, Sequence

from rich.text import Text

from cmpwb.display.text import inert
from cmpwb.language.dependencies import Syntax
from cmpwb_kernels import Tree
from cmpwb_kernels.tree import branches
from cmpwb_store.records import Parse

LIT, SKIPPED = "bold reverse", "bold italic underline"


def draw_tree(tree: Tree, *, lit: Container[int] = (), skipped: Container[int] = ()) -> Text:
    """Line i is node i. A lit node ends in ◀, and a skipped one starts with *."""
    return _draw(0, tree.children(), _labels(tree, lit, skipped))


def _labels(tree: Tree, lit: Container[int], skipped: Container[int]) -> list[Text]:
    labels = []
    for node, name in enumerate(tree.labels):
        label = inert(name)
        if node in lit:
            labels.append(Text.assemble((label, LIT), " ◀"))
        elif node in skipped:
            labels.append(Text(f"* {label}", SKIPPED))
        else:
            labels.append(Text(label, "bold cyan" if name.startswith("#") else ""))
    return labels


def draw_shared(
    tree: Tree, shared: Container[int], *, lit: Container[int], skipped: Container[int], hide: bool
) -> dict[int, Text]:
    """Each node's line, dim unless it is `shared`. `hide` drops subtrees that share nothing."""
    labels = _labels(tree, lit, skipped)
    children, sizes = tree.children(), [1] * len(tree)
    wanted = [not hide or node in shared for node in range(len(tree))]
    for node in range(len(tree) - 1, 0, -1):
        wanted[tree.parents[node]] |= wanted[node]
        sizes[tree.parents[node]] += sizes[node]
    for node, below in enumerate(children):
        if node not in shared:
            labels[node].stylize("dim")
        if hidden := sum(sizes[child] for child in below if not wanted[child]):
            labels[node] += Text(f" +{hidden:,}", "dim")
    kept = [[child for child in below if wanted[child]] for below in children]
    return {node: Text.assemble((box, "dim"), labels[node]) for node, box in branches(0, kept)}


def draw_parse(parse: Parse, *, lit: Container[int] = ()) -> Text:
    """Each word with its relation and tag."""
    syntax = Syntax(parse)
    labels = [
        Text.assemble(
            (inert(word.text), LIT if node in lit else ""),
            " ◀" * (node in lit),
            (inert(f"  {word.relation} {word.upos}"), "dim"),
        )
        for node, word in enumerate(parse)
    ]
    return _draw(syntax.root, syntax.children, labels)


def _draw(root: int, children: Sequence[Sequence[int]], labels: Sequence[Text]) -> Text:
    lines = [Text.assemble((box, "dim"), labels[node]) for node, box in branches(root, children)]
    return Text("\n", no_wrap=True).join(lines)
