"""A report as Python programs get it."""

import os
from pathlib import Path

from cmpwb.formats.exports.header import distinct_headings
from cmpwb.reports.brief import brief
from cmpwb.reports.files import write_report
from cmpwb.reports.report import Report
from cmpwb.reports.report_json import report_json
from cmpwb.reports.sheets import sheets
from cmpwb.reports.summary import scope
from cmpwb_store.records import Json


class ReportOutput:
    """The ways to take a `report` away: as JSON, as tables, or as a file."""

    def __init__(self, report: Report) -> None:
        self.report = report

    def json(self) -> Json:
        """What `cmpwb report --json` prints."""
        return report_json(self.report)

    def tables(self) -> dict[str, list[Json]]:
        """Each sheet of the workbook by its name, with rows as `pandas.DataFrame` takes them."""
        tables = {}
        for name, rows in sheets(self.report).items():
            headings = distinct_headings(list(map(str, next(rows))))
            tables[name] = [dict(zip(headings, row, strict=True)) for row in rows]
        return tables

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a file that ends in .html, .xlsx or .csv."""
        write_report(self.report, Path(path), force=force)

    def __repr__(self) -> str:
        return "\n".join([*(each.text for each in brief(self.report).findings), scope(self.report)])
