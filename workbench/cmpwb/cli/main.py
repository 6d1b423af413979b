"""The `cmpwb` command. Commands import what they need when they run, so that --help is quick."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from cmpwb.cli import (
    agree,
    browse,
    claims,
    corpora,
    demo,
    entails,
    entities,
    experiment,
    explain,
    gram,
    ingest,
    label,
    models,
    predict,
    report,
    topics,
    train,
)
from cmpwb.cli.session import session


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader has left, as `head` does. Python would complain again while exiting.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


app = typer.Typer(
    name="cmpwb",
    cls=_Commands,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cmpwb {version('cmpwb')}")
        raise typer.Exit


@app.callback()
def cmpwb(
    store: Annotated[
        Path, typer.Option(envvar="CMPWB_STORE", metavar="PATH", help="The store's SQLite file.")
    ] = Path("cmpwb.db"),
    progress: Annotated[
        Literal["auto", "json", "none"],
        typer.Option(help="Progress on standard error: a bar on a terminal, JSON lines, or none."),
    ] = "auto",
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find comparisons in English text, and see why they were found. Start with `cmpwb demo`."""
    session.store, session.progress = store.expanduser(), progress


for command in (
    demo.demo,
    ingest.ingest,
    ingest.parse,
    claims.claims,
    predict.predict,
    explain.explain,
    entails.entails,
    report.report,
    label.label,
    label.audit,
    agree.agree,
    train.train,
    train.evaluate,
    gram.gram,
    corpora.export,
    corpora.info,
    browse.tui,
    browse.browse,
):
    app.command()(command)
app.command("show")(browse.show_one)
app.command()(experiment.experiment)
app.add_typer(experiment.runs_app, name="runs")
app.add_typer(entities.app, name="entities")
app.add_typer(topics.app, name="topics")
app.add_typer(corpora.app, name="corpora")
app.add_typer(models.app, name="models")
app.add_typer(gram.cache_app, name="cache")


def main() -> None:
    from cmpwb_kernels.errors import KernelError
    from cmpwb_store.errors import CmpwbError

    # Text that the terminal's encoding lacks must not end a run.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # Importing torch makes so many objects that the usual rate of collections costs a second.
    gc.set_threshold(50_000, 10, 100)
    atexit.register(gc.freeze)
    try:
        app()
    except (CmpwbError, KernelError) as error:
        _fail(str(error))
    except MemoryError:
        _fail("There is not enough memory for this. Try fewer rows, with --limit.")
    except OSError as error:
        _fail(f"{error.filename or 'The output'}: {error.strerror}.")


def _fail(message: str) -> None:
    from cmpwb.display.text import inert

    print(f"Error: {inert(message)}", file=sys.stderr)
    sys.exit(1)
