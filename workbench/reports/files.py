"""A report as a file to send on: a workbook, CSV, or one HTML page."""

from collections.abc import Iterator
from pathlib import Path

from store.errors import CmpwbError
from workbench.formats.output import check_free, replacing, write_csv, write_text
from workbench.formats.xlsx import write_workbook
from workbench.reports.filters import cell_text
from workbench.reports.page import page
from workbench.reports.ranking import Rank
from workbench.reports.report import Report

_Rows = Iterator[list[object]]
_ENDINGS = (".xlsx", ".csv", ".html", ".htm")


def check_destination(path: Path, *, force: bool) -> None:
    if path.suffix.lower() not in _ENDINGS:
        raise CmpwbError(f"{path}: a report's name must end in .xlsx, .csv or .html.")
    check_free(path, force=force)


def write_report(report: Report, path: Path, *, force: bool) -> None:
    """CSV holds one table, so it gets the quotes, from which every count follows."""
    check_destination(path, force=force)
    with replacing(path, force=force) as draft:
        if path.suffix.lower() == ".xlsx":
            sheets = {"Ranking": _ranking, "Head to head": _head_to_head, "Quotes": _quotes}
            write_workbook(draft, {title: rows(report) for title, rows in sheets.items()})
        elif path.suffix.lower() == ".csv":
            write_csv(draft, _quotes(report))
        else:
            write_text(draft, page(report))


def _sections(report: Report) -> list[tuple[list[str], Report]]:
    if not report.by:
        return [([], report)]
    return [(["(all)"], report), *(([value], group) for value, group in report.groups.items())]


def _ranking(report: Report) -> _Rows:
    yield [*filter(None, [report.by]), "rank", *Rank._fields]
    for group, part in _sections(report):
        yield from ([*group, place, *entry] for place, entry in enumerate(part.ranking, 1))


def _head_to_head(report: Report) -> _Rows:
    yield [*filter(None, [report.by]), "a", "b", "aspect", "a wins", "b wins"]
    for group, part in _sections(report):
        for matchup in part.matchups:
            for aspect, counts in matchup.by_aspect().items():
                yield [*group, matchup.a, matchup.b, aspect, counts.a_wins, counts.b_wins]


def _quotes(report: Report) -> _Rows:
    wins = [win for matchup in report.matchups for win in matchup.wins]
    columns = list(dict.fromkeys(column for win in wins for column in win.meta))
    yield [
        "winner",
        "loser",
        "aspect",
        "opinion",
        "quote",
        "source",
        "pair",
        "probability",
        *columns,
    ]
    for win in wins:
        certainty = "labelled" if win.probability is None else round(win.probability, 3)
        yield [*win[:7], certainty, *(cell_text(win.meta, column) for column in columns)]
