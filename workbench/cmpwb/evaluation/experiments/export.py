"""A run's tables as text: cells for any display, and Markdown, CSV and LaTeX files."""

import re
from collections.abc import Iterator
from pathlib import Path

from cmpwb.evaluation.experiments.plot import plot_lines, series
from cmpwb.formats.output.files import check_free, replacing, write_csv, write_text
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json
from cmpwb_store.runs import Run

_SUFFIXES = (".md", ".csv", ".tex")
_TEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "†": r"\dag{}",
}


def header(table: Json) -> list[str]:
    return [table["heading"], *(column["name"] for column in table["columns"])]


def written(table: Json, row: Json) -> Iterator[tuple[str, str, bool]]:
    """Each cell's figure, its mark of significance, and whether it is its column's best."""
    for column, cell in zip(table["columns"], row["cells"], strict=True):
        value, figure = cell["value"], ""
        if value is not None:
            figure = {
                "share": f"{100 * value:.1f}",
                "gain": f"{100 * value:+.1f}",
                "probability": f"{value:.4f}",
                "seconds": f"{value:.3f}",
                "count": f"{value:,}",
            }[column["unit"]]
        yield figure, cell.get("mark", ""), cell.get("best", False)


def heading(run: Run) -> str:
    return f"{run.settings['title']}, on {run.settings['corpus']}"


def check_destination(path: Path, *, force: bool) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise CmpwbError(f"{path} names no format. End it in {', '.join(_SUFFIXES)}.")
    check_free(path, force=force)


def export_run(run: Run, result: Json, path: Path, *, force: bool) -> None:
    check_destination(path, force=force)
    suffix = path.suffix.lower()
    with replacing(path, force=force) as draft:
        if suffix == ".csv":
            write_csv(draft, _csv(result))
        else:
            lines = (_markdown if suffix == ".md" else _latex)(run, result)
            write_text(draft, (f"{line}\n" for line in lines))


def _csv(result: Json) -> Iterator[list[object]]:
    """One figure a row, unrounded, since the tables differ in their columns."""
    yield ["table", "row", "column", "value", "mark"]
    for table in result["tables"]:
        for row in table["rows"]:
            for column, cell in zip(table["columns"], row["cells"], strict=True):
                yield [table["title"], row["name"], column["name"], cell["value"], cell.get("mark")]


def _markdown(run: Run, result: Json) -> Iterator[str]:
    def plain(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&#~])", r"\\\1", " ".join(text.split()))

    yield f"# {plain(heading(run))}"
    for table in result["tables"]:
        yield f"\n## {plain(table['title'])}\n"
        yield f"| {' | '.join(header(table))} |"
        yield "|---|" + "--:|" * len(table["columns"])
        for row in table["rows"]:
            cells = (
                (f"**{figure}**" if best else figure) + plain(mark)
                for figure, mark, best in written(table, row)
            )
            yield f"| {plain(row['name'])} | {' | '.join(cells)} |"
        if "plot" in table:
            yield from ("\n```", *plot_lines(table), "```")
    yield ""
    yield from (f"- {plain(note)}" for note in result["notes"])


def _latex(run: Run, result: Json) -> Iterator[str]:
    def plain(text: str) -> str:
        return "".join(_TEX.get(sign, sign) for sign in text)

    yield from (f"% {' '.join(line.split())}" for line in (heading(run), *result["notes"]))
    for table in result["tables"]:
        caption = rf"\caption{{{plain(table['title'])}}}"
        yield "\n" r"\begin{table}\centering"
        yield rf"\begin{{tabular}}{{l{'r' * len(table['columns'])}}}\hline"
        yield " & ".join(header(table)) + r" \\ \hline"
        for row in table["rows"]:
            cells = (
                (rf"\textbf{{{figure}}}" if best else figure) + (mark and f"$^{{{mark}}}$")
                for figure, mark, best in written(table, row)
            )
            yield " & ".join([plain(row["name"]), *cells]) + r" \\"
        yield from (r"\hline\end{tabular}", caption, r"\end{table}")
        if "plot" in table:
            yield "\n" r"\begin{figure}\centering\begin{tikzpicture} % Needs \usepackage{pgfplots}."
            yield (
                rf"\begin{{semilogyaxis}}[xlabel={table['plot']}, ylabel=seconds, "
                "legend pos=outer north east]"
            )
            for name, points in series(table).items():
                if points:
                    coordinates = " ".join(f"({x},{y:.6f})" for x, y in points)
                    yield rf"\addplot coordinates {{{coordinates}}};"
                    yield rf"\addlegendentry{{{plain(name)}}}"
            yield from (r"\end{semilogyaxis}\end{tikzpicture}", caption, r"\end{figure}")
