"""`experiment` and `runs`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option, Typer

from cmpwb.cli import options as o
from cmpwb.cli.session import confirm, counted, opened, say, show, show_json, working

if TYPE_CHECKING:
    from cmpwb_store.records import Json
    from cmpwb_store.runs import Run

runs_app = Typer(help="List, show, export, compare and delete runs.", no_args_is_help=True)

_Run = Annotated[int, Argument(metavar="RUN", min=1, help="A number from `runs list`.")]
_System = Annotated[str | None, Option(metavar="NAME", help="A system, as its table names it.")]
_Limit = Annotated[int, Option(min=0, metavar="N", help="Rows to print. JSON has them all.")]
_OUT = Option(metavar="FILE", help="Write the tables to a .md, .csv or .tex file.")


def experiment(
    source: Annotated[
        str | None, Argument(metavar="[PRESET|FILE.toml]", help="Left out, presets are listed.")
    ] = None,
    corpus: Annotated[str | None, Option(metavar="NAME", help="The corpus to score on.")] = None,
    also_train: Annotated[
        list[str] | None,
        Option(metavar="CORPUS", help="More training data for the default system. Repeatable."),
    ] = None,
    out: Annotated[Path | None, _OUT] = None,
    force: o.Force = False,
    fresh: Annotated[bool, Option("--fresh", help="Redo the steps that are stored.")] = False,
    toml: Annotated[bool, Option("--toml", help="Print its file, to edit. Run nothing.")] = False,
    jobs: o.Jobs = None,
    as_json: o.AsJson = False,
) -> None:
    """Run the papers' experiments, or your own, on a labelled corpus.

    The run is stored. If it is stopped, the same command resumes it.
    """
    from cmpwb.evaluation.experiments.experiment_file import experiment_text, parse_experiment
    from cmpwb.evaluation.experiments.export import check_destination, export_run

    if source is None:
        if corpus or out or toml:
            raise BadParameter("Name a preset or a file. `cmpwb experiment` lists the presets.")
        _list_presets(as_json)
        return
    text = experiment_text(source)
    settings = parse_experiment(text, source)
    if toml:
        print(text, end="")
        return
    if corpus is None:
        raise BadParameter("Name a corpus with --corpus. `cmpwb info` lists them.")
    if out:
        check_destination(out, force=force)

    from cmpwb.evaluation.experiments.errors import finished
    from cmpwb.evaluation.experiments.runner import run_experiment

    settings = replace(settings, also_train=[*settings.also_train, *(also_train or ())])
    with opened() as store, working(jobs) as workers:
        run = run_experiment(
            store, settings, name=Path(source).stem, corpus=corpus, fresh=fresh, workers=workers
        )
    _show_run(run, as_json)
    if out:
        export_run(run, finished(run), out, force=force)
        say(f"Wrote {out}.")


@runs_app.command("list")
def list_(as_json: o.AsJson = False) -> None:
    """List the stored runs."""
    from cmpwb.display.text import table
    from cmpwb_store.runs import list_runs

    with opened() as store:
        runs = list_runs(store)
    if as_json:
        show_json(runs)
        return
    rows = (
        [str(r["id"]), r["name"], r["corpus"], "yes" if r["finished"] else "no", r["title"]]
        for r in runs
    )
    show(table(None, ["run", "name", "corpus", "finished", "title"], rows))


@runs_app.command("show")
def show_(number: _Run, as_json: o.AsJson = False) -> None:
    """Print a run's tables. JSON adds its settings, seeds, data hash and versions."""
    from cmpwb_store.runs import get_run

    with opened() as store:
        _show_run(get_run(store, number), as_json)


@runs_app.command()
def export(
    number: _Run, out: Annotated[Path, _OUT], force: o.Force = False, as_json: o.AsJson = False
) -> None:
    """Write a run's tables as Markdown, CSV or LaTeX."""
    from cmpwb.evaluation.experiments.errors import finished
    from cmpwb.evaluation.experiments.export import export_run
    from cmpwb_store.runs import get_run

    with opened() as store:
        run = get_run(store, number)
    export_run(run, finished(run), out, force=force)
    if as_json:
        show_json({"id": number, "out": str(out)})
    say(f"Wrote {out}.")


@runs_app.command()
def errors(
    number: _Run,
    system: _System = None,
    level: Annotated[
        str | None,
        Option(
            metavar="L",
            help="pairs, sentences or winner; for structures, predicates, roles, or one of them.",
        ),
    ] = None,
    measure: Annotated[
        Literal["precision", "recall", "f1"], Option(help="Only the errors that lower this.")
    ] = "f1",
    limit: _Limit = 20,
    as_json: o.AsJson = False,
) -> None:
    """List the errors behind a figure."""
    from cmpwb.evaluation.experiments.errors import run_errors
    from cmpwb_store.runs import get_run

    with opened() as store:
        run = get_run(store, number)
        found = run_errors(store, run, system=system, level=level, measure=measure)
    if as_json:
        show_json(found)
    else:
        _show_cases(counted(len(found), "error"), found, ["kind", "answer"], limit)


@runs_app.command()
def compare(
    first: _Run,
    second: _Run,
    system: _System = None,
    against: Annotated[
        str | None, Option(metavar="NAME", help="The second run's system.  [default: the same]")
    ] = None,
    level: Annotated[
        Literal["pairs", "sentences", "winner"], Option(help="What is scored.")
    ] = "pairs",
    limit: _Limit = 10,
    as_json: o.AsJson = False,
) -> None:
    """Compare two runs, or two systems of one run, down to the pairs on which they disagree."""
    from cmpwb.evaluation.experiments.comparison import compare_runs
    from cmpwb_store.runs import get_run

    with opened() as store:
        runs = get_run(store, first), get_run(store, second)
        result = compare_runs(store, *runs, system=system, against=against, level=level)
    if as_json:
        show_json(result)
    else:
        _show_comparison(result, limit)


@runs_app.command()
def delete(number: _Run, yes: o.Yes = False, as_json: o.AsJson = False) -> None:
    """Delete a run and its steps."""
    from cmpwb_store.runs import delete_run, get_run

    with opened() as store:
        confirm(f"Delete run {number}, {get_run(store, number).name}?", yes=yes)
        delete_run(store, number)
    if as_json:
        show_json({"id": number})
    say(f"Deleted run {number}.")


def _list_presets(as_json: bool) -> None:
    from cmpwb.display.text import table
    from cmpwb.evaluation.experiments.experiment_file import parse_experiment, presets

    titles = {name: parse_experiment(text, name).title for name, text in presets().items()}
    if as_json:
        show_json([{"name": name, "title": title} for name, title in titles.items()])
    else:
        show(table(None, ["preset", "title"], titles.items()))
        say("Run one with `cmpwb experiment PRESET --corpus NAME`.")


def _show_run(run: Run, as_json: bool) -> None:
    if as_json:
        fields = run._asdict()
        result = fields.pop("result")
        show_json({**fields, "finished": result is not None, **(result or {})})
        return

    from rich.text import Text

    from cmpwb.display.text import inert, table
    from cmpwb.evaluation.experiments.errors import finished
    from cmpwb.evaluation.experiments.export import header, heading, written
    from cmpwb.evaluation.experiments.plot import plot_lines

    result = finished(run)
    show(inert(f"Run {run.id}: {heading(run)}"), "")
    for own in result["tables"]:
        rows = (
            [row["name"], *(Text(f + mark, "bold" * best) for f, mark, best in written(own, row))]
            for row in own["rows"]
        )
        show(table(own["title"], header(own), rows))
        if "plot" in own:
            show(*plot_lines(own), "")
    show(*map(inert, result["notes"]))


def _show_cases(title: str, cases: list[Json], fields: list[str], limit: int) -> None:
    from cmpwb.display.text import table

    fields = ["id", *fields, "times", "text"]
    rows = ([str(case[field] or "") for field in fields] for case in cases[:limit])
    show(table(title + f", the first {limit}" * (len(cases) > limit), fields, rows))


def _show_comparison(result: Json, limit: int) -> None:
    from cmpwb.display.text import table

    first, second = (f"run {number}" for number in result["runs"])
    if result["differences"]:
        rows = [[str(value) for value in own.values()] for own in result["differences"]]
        show(table("What differs", ["setting", first, second], rows))
    basis = "on the same splits" if result["same_splits"] else "that both runs gave"
    rows = [
        [s["first"], s["second"], *(f"{100 * f1:.1f}" for f1 in s["f1"]), f"{s['p']:.4f}"]
        for s in result["systems"]
    ]
    title = f"{counted(result['cases'], 'answer')} {basis}"
    show(table(title, [first, second, "first F1", "second F1", "p"], rows))
    for s in result["systems"]:
        if cases := s["disagreements"]:
            title = f"{s['first']} and {s['second']}: {counted(len(cases), 'disagreement')}"
            _show_cases(title, cases, ["gold", "first", "second"], limit)
