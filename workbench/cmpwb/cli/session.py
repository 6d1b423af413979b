"""What every command shares: the store's path, the two output streams, and progress."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from cmpwb.pipeline.workers import Workers
    from cmpwb.workbench import Workbench
    from cmpwb_store.database import Store


@dataclass
class Session:
    store: Path = Path("cmpwb.db")
    progress: str = "auto"


session = Session()


def opened(*, create: bool = False) -> AbstractContextManager[Store]:
    from cmpwb_store.database import open_store

    return open_store(session.store, create=create)


@cache
def _console(stderr: bool) -> Console:
    from rich.console import Console

    class Piped(Console):
        def on_broken_pipe(self) -> None:
            raise typer.Exit(1) if stderr else BrokenPipeError

    console = Piped(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 160
    return console


def show(*renderables: RenderableType) -> None:
    """Results, on standard output. Lines of text are left for the terminal to wrap."""
    from rich.text import Text

    for renderable in renderables:
        _console(False).print(renderable, soft_wrap=isinstance(renderable, str | Text))


def show_aside(*renderables: RenderableType) -> None:
    """What is for the user and is no result, on standard error."""
    for renderable in renderables:
        _console(True).print(renderable)


def output_width() -> int:
    return _console(False).width


def show_json(value: Any) -> None:
    """Escaped to ASCII, so that no text in it can act on a terminal."""
    print(json.dumps(value))


def show_result(value: Any, words: str, *, as_json: bool) -> None:
    if as_json:
        show_json(value)
    else:
        show(words)


def say(message: str) -> None:
    """A message, on standard error."""
    from cmpwb.display.text import inert

    _console(True).print(inert(message), soft_wrap=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def confirm(question: str, *, yes: bool) -> None:
    from cmpwb.display.text import inert
    from cmpwb_store.errors import CmpwbError

    if not yes and not sys.stdin.isatty():
        raise CmpwbError(f"{question} Pass --yes to say so.")
    if not yes:
        typer.confirm(inert(question), abort=True, err=True)


def next_key(allowed: str) -> str:
    """The next of these keys. The end of the input gives q, as Ctrl-C does."""
    try:
        while key := (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)):
            if len(key) == 1 and key.lower() in allowed:
                return key.lower()
    except (KeyboardInterrupt, EOFError):
        pass
    return "q"


@contextmanager
def working(
    jobs: int | None = None, scheduler: str | None = None, *, gpu: bool = False
) -> Iterator[Workers]:
    """Workers whose progress shows on standard error while the block runs."""
    from cmpwb.pipeline.progress import Progress, silent
    from cmpwb.pipeline.workers import Workers

    with ExitStack() as stack:
        progress: Progress = silent
        if session.progress == "json":
            progress = _json_progress
        elif session.progress == "auto" and sys.stderr.isatty():
            progress = stack.enter_context(_bar())
        try:
            yield Workers(jobs=jobs, scheduler=scheduler, gpu=gpu, progress=progress)
        except KeyboardInterrupt:
            say("Stopped. What was finished is kept: run the same command again to resume.")
            raise typer.Exit(130) from None


@contextmanager
def workbench(
    jobs: int | None = None, scheduler: str | None = None, *, gpu: bool = False
) -> Iterator[Workbench]:
    """The front door, with its progress and its warnings on standard error."""
    from cmpwb.workbench import Workbench
    from cmpwb_store.errors import SettingsError

    with working(jobs, scheduler, gpu=gpu) as workers:
        try:
            yield Workbench(session.store, workers, say)
        except SettingsError as error:
            raise typer.BadParameter(str(error)) from error


def _json_progress(stage: str, done: int, total: int | None) -> None:
    print(json.dumps({"stage": stage, "done": done, "total": total}), file=sys.stderr, flush=True)


@contextmanager
def _bar() -> Iterator[Any]:
    from rich import progress as rich

    columns = (
        rich.SpinnerColumn(),
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.fields[count]}"),
        rich.TimeElapsedColumn(),
        rich.TextColumn("{task.fields[left]}"),
        rich.TimeRemainingColumn(),
    )
    with rich.Progress(
        *columns, console=_console(True), transient=True, redirect_stdout=False
    ) as display:

        def report(stage: str, done: int, total: int | None) -> None:
            if not display.tasks or display.tasks[0].description != stage:
                for task in display.task_ids:
                    display.remove_task(task)
                display.add_task(stage, total=total, count="", left="left:" if total else "")
            count = f"{done:,}/{total:,}" if total else f"{done:,}" if done else ""
            display.update(display.task_ids[0], completed=done, total=total, count=count)

        yield report
