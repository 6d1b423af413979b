"""Regenerate docs/commands.md from each command's help.

python scripts/build_reference.py
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer import Context
from typer.main import get_command

from cmpwb.cli.main import app

TARGET = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands

`scripts/build_reference.py` makes this page from each command's `--help`. Results go to standard
output, and progress and messages to standard error. The exit status is 0 on success, 1 on an error,
2 on wrong usage and 130 on Ctrl-C.
"""
# An option that this many commands have, with the same help, is described once.
SHARED_BY = 3
# What the synopsis or an error says anyway: that a value is required, and its range.
_BOUNDS = re.compile(r"  \[(required|[\d.<=]*x[\d.<>=]+)\]|; [\d.<=]*x[\d.<>=]+")

Row = tuple[str, str]


def commands(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    below = getattr(command, "commands", {})
    if not below:
        yield name, command
    for word, each in below.items():
        yield from commands(each, f"{name} {word}")


def options(command: Any, required: bool = False) -> list[Row]:
    records = (
        each.get_help_record(Context(command))
        for each in command.params
        if each.param_type_name == "option" and each.required == required
    )
    return [(flag, _BOUNDS.sub("", text).replace("  ", " ")) for flag, text in records]


def arguments(command: Any) -> Iterator[str]:
    for each in command.params:
        if each.param_type_name == "argument" and not each.hidden:
            word = each.metavar or each.name.upper() + "..." * (each.nargs == -1)
            yield word if each.required or word.startswith("[") else f"[{word}]"


def listed(rows: list[Row]) -> str:
    return "".join(f"- `{flag}` {_literal(text)}\n" for flag, text in rows)


def _literal(text: str) -> str:
    return text.replace("*", r"\*")


def section(name: str, command: Any, shared: list[Row]) -> Iterator[str]:
    rows = options(command)
    words = [name, *arguments(command), *(flag for flag, _ in options(command, required=True))]
    words += [
        f"[{flag.split(', ')[-1].split()[0]}]" for flag, text in rows if (flag, text) in shared
    ]
    yield f"`{' '.join(words)}`\n"
    yield _literal(command.help) + "\n"
    if own := [row for row in rows if row not in shared]:
        yield listed(own)


def reference() -> str:
    root: Any = get_command(app)
    uses = Counter(row for _, command in commands(root, "cmpwb") for row in options(command))
    shared = sorted(row for row, count in uses.items() if count >= SHARED_BY)
    parts = [INTRODUCTION, "## Options before the command\n", listed(options(root))]
    parts += ["## Options that several commands take\n", listed(shared)]
    for word, group in root.commands.items():
        parts.append(f"## {word}\n")
        for name, command in commands(group, f"cmpwb {word}"):
            parts += section(name, command, shared)
    return "\n".join(parts)


if __name__ == "__main__":
    TARGET.write_text(reference(), "utf-8")
