"""Choosing a reader for each input, and streaming checked records out of it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from cmpwb.formats.checks import check_record
from cmpwb.formats.exports.columns import ID_HEADINGS, expected_headings
from cmpwb.formats.exports.delimited import delimited_rows
from cmpwb.formats.exports.frames import frame_rows
from cmpwb.formats.exports.header import HEAD_ROWS
from cmpwb.formats.exports.json_records import object_records, read_json
from cmpwb.formats.exports.parquet import parquet_rows
from cmpwb.formats.exports.plain_text import read_lines, read_paragraphs
from cmpwb.formats.exports.table import table_records
from cmpwb.formats.exports.xlsx import workbook_rows
from cmpwb.formats.json_text import PYTHON_OPENING
from cmpwb.formats.research.conllu import read_conllu
from cmpwb.formats.research.coqe import SENTENCE, read_coqe
from cmpwb.formats.research.tree_lines import read_trees
from cmpwb.formats.source import (
    STANDARD_INPUT,
    Frame,
    Input,
    Numbered,
    ReadOptions,
    Rejected,
    RowError,
    ending,
    naming,
    open_text,
    whole_lines,
)
from cmpwb_store.columns import column_key
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Record


def _read_delimited(lines: Iterator[str], options: ReadOptions) -> Iterator[Numbered]:
    return table_records(delimited_rows(lines, expected_headings(options)), options)


_READERS: dict[str, Callable[[Iterator[str], ReadOptions], Iterator[Numbered]]] = {
    "csv": _read_delimited,
    "tsv": _read_delimited,
    "json": read_json,
    "jsonl": read_json,
    "text": read_lines,
    "paragraphs": read_paragraphs,
    "conllu": read_conllu,
    "coqe": read_coqe,
    "trees": read_trees,
    "svmlight-tk": read_trees,
    "kelp": read_trees,
}
FORMATS = (*_READERS, "xlsx", "parquet")
_ENDINGS = {
    **{name: name for name in ("csv", "tsv", "json", "jsonl", "conllu", "trees", "xlsx")},
    **{"tab": "tsv", "ndjson": "jsonl", "conll": "conllu", "klp": "kelp", "xlsm": "xlsx"},
    **{"parquet": "parquet", "pq": "parquet", "mrg": "trees"},
}
_OPENINGS = {
    "json": r"""\{\s*+("[^"]*+"\s*+:|$)|\[\s*+(\{\s*+("|$)|"[^"]*+"\s*+(,\s*+("|$)|\]$)|$)""",
    "jsonl": PYTHON_OPENING,
    "trees": (
        r"[^|]*+\|B[TSV][:|]|[+-][01](\.0++)?\s++[(\[].*[)\]]$"
        r"|\S++\s++(\(\s*+)?\([^\s(]++\s*+\(.*\)\s*+\)$|\(\s*+\([A-Z]\S*+\s++\("
    ),
    "conllu": r"#\s*+(sent_id|text|newdoc id)\s*+=|1(-\d++)?(\t[^\t]*+){9}$",
    "csv": r"(?i)sep=.$",
}
_Given = TypeVar("_Given", bound=Input)
_REJECT_REPORT = re.compile(r"-rejected-\d+\.csv$")


def input_files(paths: Sequence[_Given]) -> list[tuple[_Given | Path, str]]:
    """Each file, with what to put before its ids: its name, if it came from a folder."""
    files: list[tuple[_Given | Path, str]] = []
    for path in paths:
        if not isinstance(path, Path):
            files.append((path, ""))
        elif path.is_dir():
            inside = [(file, f"{file.relative_to(path).as_posix()}:") for file in _walk(path)]
            if not inside:
                endings = ", ".join(sorted((*_ENDINGS, "txt", "zst")))
                raise CmpwbError(f"The folder {path} has no file that ends in one of: {endings}.")
            files += inside
        elif path == STANDARD_INPUT or path.exists():
            files.append((path, ""))
        else:
            raise CmpwbError(f"There is no file {path}. Check the path.")
    return files


def read(path: Input, options: ReadOptions, prefix: str = "") -> Iterator[Record | Rejected]:
    """The records of a file or a pandas frame, and the rows that make none."""
    with naming(path):
        for item in _numbered(path, options, prefix):
            if isinstance(item, Rejected):
                yield item
                continue
            line, record = item
            try:
                check_record(record)
            except RowError as error:
                yield Rejected(line, str(error))
            else:
                yield record


def _walk(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        # Reddit's dumps have no other ending than the packer's.
        wanted = ending(file) in (*_ENDINGS, "txt") or (file.suffix == ".zst" and not ending(file))
        if wanted and not hidden and not _REJECT_REPORT.search(file.name) and file.is_file():
            yield file


def _numbered(path: Input, options: ReadOptions, prefix: str) -> Iterator[Numbered]:
    if isinstance(path, Frame):
        yield from object_records(frame_rows(path), options)
        return
    name = options.format.lower() if options.format else _ENDINGS.get(ending(path))
    if name is not None and name not in FORMATS:
        raise CmpwbError(f"there is no format {name!r}. Choose from: {', '.join(FORMATS)}.")
    if name == "xlsx":
        yield from table_records(workbook_rows(path, expected_headings(options)), options)
        return
    if name == "parquet":
        yield from object_records(parquet_rows(path), options)
        return
    with open_text(path, options.encoding) as lines:
        if name is None:
            name, lines = _recognise(lines, options)
        options = replace(options, format=name, piped=path == STANDARD_INPUT)
        for item in _READERS[name](lines if "json" in name else whole_lines(lines), options):
            if name in ("text", "paragraphs") and not isinstance(item, Rejected):
                item = item[0], replace(item[1], id=prefix + item[1].id)
            yield item


def _recognise(lines: Iterator[str], options: ReadOptions) -> tuple[str, Iterator[str]]:
    """Go by the first line, so that a pipe is answered before it has sent a second."""
    seen = []
    name = first = None
    for line in islice(lines, HEAD_ROWS):
        seen.append(line)
        first = line.strip()
        name = next((name for name, start in _OPENINGS.items() if re.match(start, first)), None)
        if name or (first and not first.startswith("# ")):
            break
    if not name and SENTENCE.fullmatch(first or ""):
        seen += islice(lines, 1)
        name = "coqe" if seen[-1].lstrip().startswith("[[") else None
    if not name and (options.text_column or _is_header(first or "", options)):
        name = "csv"
    return name or "text", chain(seen, lines)


def _is_header(line: str, options: ReadOptions) -> bool:
    """A comma with a space after it is a writer's, not a program's."""
    cells = re.split(r"[,;|](?! )|\t", line)
    if any(len(cell.split()) > 4 or cell.endswith((".", "!")) for cell in cells):
        return False
    names = expected_headings(options).union(ID_HEADINGS)
    return "\t" in line or not names.isdisjoint(map(column_key, cells))


def as_inputs(source: Any) -> list[Input]:
    given = source if isinstance(source, list | tuple) else [source]
    if not given or not all(isinstance(each, str | os.PathLike | Frame) for each in given):
        raise CmpwbError("`ingest` takes a path, a pandas DataFrame, or a list of them.")
    return [each if isinstance(each, Frame) else Path(each) for each in given]
