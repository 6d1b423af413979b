"""`report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from cmpwb.cli import options as o
from cmpwb.cli.session import output_width, say, show, show_json, workbench

_Top = Annotated[int, Option(min=1, metavar="N", help="Rows to show in the terminal.")]


def report(
    corpus: o.CorpusName,
    products: Annotated[
        list[str] | None,
        Argument(metavar="[A [B]]", help="One product for its profile, or two for their quotes."),
    ] = None,
    model: o.ModelName = None,
    where: o.Where = None,
    min_probability: o.MinProbability = None,
    by: Annotated[
        str | None, Option(metavar="C", help="Also rank within each value of a column.")
    ] = None,
    level: Annotated[
        Literal["product", "brand"], Option(help="Compare products, or roll them up to brands.")
    ] = "product",
    topic: Annotated[
        str | None, Option(metavar="T", help="Count only the comparisons on this topic.")
    ] = None,
    period: Annotated[
        Literal["month", "quarter", "year"] | None, Option(help="Also count in each period.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write .xlsx, .csv or .html; may be repeated."),
    ] = None,
    keep_column: Annotated[
        list[str] | None,
        Option(metavar="C", help="Also write this column to .xlsx and .csv; may be repeated."),
    ] = None,
    only_listed: Annotated[
        bool, Option("--only-listed", help="Count only the products on the corpus's list.")
    ] = False,
    top: _Top = 20,
    force: o.Force = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    gpu: o.Gpu = False,
    as_json: o.AsJson = False,
) -> None:
    """Rank the products, and show who beats whom on what. Your corrections override the model."""
    from cmpwb.display.report import report_parts
    from cmpwb.reports.brief import brief
    from cmpwb.reports.files import check_destination, write_report
    from cmpwb.reports.report_json import report_json

    for path in out or ():
        check_destination(path, force=force)
    with workbench(jobs, scheduler, gpu=gpu) as bench:
        result = bench.report(
            corpus,
            *products or (),
            model=model,
            where=where or (),
            min_probability=min_probability,
            by=by,
            level=level,
            topic=topic,
            period=period,
            keep_columns=keep_column or (),
            only_listed=only_listed,
        ).report
    for path in out or ():
        write_report(result, path, force=force)
        say(f"Wrote {path}.")
    if as_json:
        show_json(report_json(result))
    elif not (result.wins or result.moves or brief(result).findings):
        say(
            "No comparison with a winner was found between two named products. "
            '`ingest --subject-column` says what "this camera" is.'
        )
    else:
        show(*report_parts(result, top, output_width()))
        if len(result.focus) < 2:
            more = "a rival's name for their quotes" if products else "a name for its profile"
            say(f"Add {more}." + ("" if out else " For a file to send on, add --out report.html."))
