"""A report as a file to send on: a workbook, CSV, or one HTML page."""

from pathlib import Path

from cmpwb.formats.output.files import check_free, replacing, write_csv, write_text
from cmpwb.formats.output.workbook import write_workbook
from cmpwb.reports.page import page
from cmpwb.reports.report import Report
from cmpwb.reports.sheets import quotes, sheets
from cmpwb_store.errors import CmpwbError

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
            write_workbook(draft, sheets(report))
        elif path.suffix.lower() == ".csv":
            write_csv(draft, quotes(report))
        else:
            write_text(draft, page(report))
