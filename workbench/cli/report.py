"""`report`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from workbench.cli import options as o
from workbench.cli.session import opened, say, show, show_json, working

if TYPE_CHECKING:
    from workbench.reports.report import Report

_Top = Annotated[int, Option(min=1, metavar="N", help="Rows to show in the terminal.")]


def report(
    corpus: o.CorpusName,
    products: Annotated[
        list[str] | None, Argument(metavar="[A B]", help="Two products, to see their quotes.")
    ] = None,
    model: o.ModelName = None,
    where: o.Where = None,
    min_probability: o.MinProbability = None,
    by: Annotated[
        str | None, Option(metavar="C", help="Also rank within each value of a column.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write .xlsx, .csv or .html; may be repeated."),
    ] = None,
    top: _Top = 20,
    force: o.Force = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    gpu: o.Gpu = False,
    as_json: o.AsJson = False,
) -> None:
    """Rank the products, and show who beats whom on what. Your corrections override the model."""
    if products and len(products) != 2:
        raise BadParameter("Name two products, with quotes around a name that has spaces.")
    from store.claims import MIN_PROBABILITY
    from workbench.pipeline.claims import corpus_claims, read_claims
    from workbench.pipeline.mentions import ready_corpus
    from workbench.pipeline.model_files import find_model
    from workbench.reports.files import check_destination, write_report
    from workbench.reports.filters import kept_where
    from workbench.reports.report import build_report

    for path in out or ():
        check_destination(path, force=force)
    with opened() as store, working(jobs, scheduler, gpu=gpu) as workers:
        target = ready_corpus(store, corpus, workers.progress)
        chosen = find_model(store, model)
        kept_where(store, target, where or ())  # A mistyped column is refused before the long read.
        read_claims(store, target, chosen, workers)
        least = MIN_PROBABILITY if min_probability is None else min_probability
        claims = corpus_claims(store, target, chosen, min_probability=least, gold=True)
        result = build_report(store, target, chosen.name, claims, where=where or (), by=by)
    if products:
        result = result.between(*products)
    for path in out or ():
        write_report(result, path, force=force)
        say(f"Wrote {path}.")
    if as_json:
        show_json(result.json())
    elif not result.wins:
        say(
            "No comparison with a winner was found. `cmpwb entities suggest` shows names that the "
            'list may lack, and `ingest --subject-column` says what "this camera" is.'
        )
    else:
        show_report(result, top)


def show_report(report: Report, top: int) -> None:
    from workbench.display.report import aspect_table, matchup_table, quote_lines, ranking_table

    sections = {f"{report.by} = {value}: ": group for value, group in report.groups.items()}
    if report.focus:
        for prefix, part in {"": report, **sections}.items():
            show(aspect_table(part.matchups[0], prefix))
        show(*quote_lines(report.matchups[0]))
        return
    for prefix, part in {"": report, **sections}.items():
        show(ranking_table(part, top, prefix))
    show(matchup_table(report, top))
    say("For the quotes, add two products' names. For a file to send on, add --out report.html.")
