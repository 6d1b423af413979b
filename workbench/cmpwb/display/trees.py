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
    lines = [Text.assemble((box, "dim"), labels[node]) for node, box in branches(root, children)]
    return Text("\n", no_wrap=True).join(lines)
