"""The help and the command palette, both read from the key bindings."""

from collections.abc import Iterator

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual.binding import Binding
from textual.dom import DOMNode

from cmpwb.tui.page import Page


def described(node: DOMNode) -> Iterator[Binding]:
    """The bindings of our own classes that have a description."""
    for owner in type(node).__mro__:
        if owner.__module__.startswith("cmpwb."):
            bindings = Binding.make_bindings(vars(owner).get("BINDINGS", ()))
            yield from (binding for binding in bindings if binding.description)


def help_for(page: Page) -> Group:
    keys = Table.grid(padding=(0, 2))
    keys.add_column(justify="right", style="bold yellow", no_wrap=True)
    for title, node in (("This page", page), ("Everywhere", page.app)):
        keys.add_row()
        keys.add_row("", Text(title, "bold"))
        for binding in described(node):
            key = page.app.get_key_display(binding)
            keys.add_row(Text(key), Text(binding.tooltip or binding.description))
    keys.add_row("tab", "Go to the next pane")
    keys.add_row("↑ ↓", "Move in a list; also Page Up, Page Down, Home and End")
    keys.add_row("^p", "Open the command palette")
    return Group(Text(page.HELP), keys)
