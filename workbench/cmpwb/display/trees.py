"""Trees drawn with box characters, one node a line."""

from collections.abc import Container, Sequence

from rich.text import Text

from cmpwb.display.text import inert
from cmpwb.language.dependencies import Syntax
from cmpwb_kernels import Tree
from cmpwb_store.records import Parse

# Past this depth a drawing stops indenting, so a chain of any length stays linear in size.
_DEEPEST = 40
LIT, SKIPPED = "bold reverse", "bold italic underline"


def draw_tree(tree: Tree, *, lit: Container[int] = (), skipped: Container[int] = ()) -> Text:
    """Line i is node i. A lit node ends in ◀, and a skipped one starts with *."""
    labels = []
    for node, name in enumerate(tree.labels):
        label = inert(name)
        if node in lit:
            labels.append(Text.assemble((label, LIT), " ◀"))
        elif node in skipped:
            labels.append(Text(f"* {label}", SKIPPED))
        else:
            labels.append(Text(label, "bold cyan" if name.startswith("#") else ""))
    return _draw(0, tree.children(), labels)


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
    lines = []
    stack = [(root, "", "")]
    while stack:
        node, branch, below = stack.pop()
        lines.append(Text.assemble((branch, "dim"), labels[node]))
        if len(below) > 3 * _DEEPEST:
            below = "…" + below[4:]
        for position, child in enumerate(reversed(children[node])):
            last = position == 0
            stack.append(
                (child, below + ("└─ " if last else "├─ "), below + ("   " if last else "│  "))
            )
    return Text("\n", no_wrap=True).join(lines)
