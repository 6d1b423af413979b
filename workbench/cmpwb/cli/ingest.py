"""`ingest` and `parse`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from cmpwb.cli import options as o
from cmpwb.cli.session import (
    counted,
    opened,
    say,
    session,
    show,
    show_json,
    show_result,
    workbench,
    working,
)

if TYPE_CHECKING:
    from cmpwb.formats.source import Input, Rejected
    from cmpwb.pipeline.ingest import Ingested
    from cmpwb_store.records import Corpus

_SHOWN_REJECTS = 10


def _column(help: str) -> object:
    return Option(metavar="C", help=help)


def ingest(
    files: Annotated[
        list[Path], Argument(help="Files or folders, gzipped or not; - reads a pipe.")
    ],
    corpus: o.CorpusName,
    format: o.Format = None,
    encoding: o.Encoding = None,
    text_column: o.TextColumn = None,
    id_column: Annotated[str | None, _column("The column of source ids.")] = None,
    subject_column: Annotated[str | None, _column("The product under review.")] = None,
    brand_column: Annotated[str | None, _column("The brand of the product under review.")] = None,
    date_column: Annotated[str | None, _column("The review's date, for trends.")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, Option(help="Whether 03/04/2024 has its day or month first.")
    ] = None,
    update: Annotated[
        bool, Option("--update", help="Let a review go back to a text that it had before.")
    ] = False,
    same_ids: Annotated[
        bool | None,
        Option("--same-ids/--other-ids", help="Say whether the file's ids are the corpus's ids."),
    ] = None,
    a_column: Annotated[str | None, _column("For labelled pairs: the first name.")] = None,
    b_column: Annotated[str | None, _column("For labelled pairs: the second name.")] = None,
    label_column: Annotated[str | None, _column("For labelled pairs: the label.")] = None,
    class_column: Annotated[
        str | None, _column("For labelled pairs: any relation, read from a to b.")
    ] = None,
    entities: o.EntitiesFile = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Read N records only.")] = None,
    trust_predictions: Annotated[
        bool, Option("--trust-predictions", help="Take what `predict` wrote as gold.")
    ] = False,
    parser: o.ParserName = None,
    no_parse: Annotated[bool, Option("--no-parse", help="Leave parsing until needed.")] = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    gpu: o.Gpu = False,
    as_json: o.AsJson = False,
) -> None:
    """Read files into a corpus. Records that bring their own mentions are parsed now.

    Running it again resumes, and a new file appends, with the columns named before. Bad rows
    are reported by line.
    """
    from cmpwb_store.corpora import describe_corpus, get_corpus

    with workbench(jobs, scheduler, gpu=gpu) as bench, _reject_report() as on_reject:
        result = bench.ingest(
            files,
            corpus=corpus,
            entities=entities,
            parser=parser,
            parse=not no_parse,
            on_reject=on_reject,
            format=format,
            encoding=encoding,
            text_column=text_column,
            id_column=id_column,
            subject_column=subject_column,
            a_column=a_column,
            b_column=b_column,
            label_column=label_column,
            class_column=class_column,
            trust_predictions=trust_predictions,
            limit=limit,
            update=update,
            same_ids=same_ids,
            date_order=date_order,
            date_column=date_column,
            brand_column=brand_column,
        )
    with opened() as store:
        target = get_corpus(store, corpus)
        now = describe_corpus(store, target)
    _say_changes(result, target)
    if as_json:
        show_json({**vars(result), "corpus": now})
        return
    if result.labelled:
        say(f"{counted(result.labelled, 'stored review')} took these labels.")
    if result.unnamed:
        say(f"{counted(result.unnamed, 'record')} had a mention with no words, kept as implicit.")
    show(
        f"{corpus}: {counted(result.added, 'record')} added, {result.skipped:,} already there, "
        f"{result.rejected:,} rejected. It has {counted(now['sentences'], 'sentence')} "
        f"({now['parsed']:,} parsed) and {counted(now['pairs'], 'pair')} "
        f"({now['labelled']:,} labelled)."
    )


def _say_changes(result: Ingested, corpus: Corpus) -> None:
    if result.refreshed:
        say(f"{counted(result.refreshed, 'stored review')} took new values.")
    if result.versions:
        say(
            f"{counted(result.versions, 'review')} had a stored review's id and another text, and "
            "went in as new, since the file seems to have a numbering of its own. If they are "
            "edits, ingest it again with --same-ids."
        )
    if result.replaced:
        say(f"{counted(result.replaced, 'stored review')} took a new text. The old one is kept.")
    if result.outdated:
        say(f"{counted(result.outdated, 'row')} had an older text than the stored review's.")
    if result.replaced or result.outdated:
        say("If those are other reviews, ingest each of the two files again with --other-ids.")
    if result.copies:
        say(
            f"{counted(result.copies, 'stored record')} repeated another's review. "
            "A report counts each review once."
        )
    if result.lost_corrections:
        say(f"{counted(result.lost_corrections, 'correction')} stayed with the old text.")
    for name, column in corpus.columns.items():
        if column.doubt:
            say(column.warning(name))


def parse(
    corpus: o.CorpusName,
    everything: Annotated[bool, Option("--all", help="Also sentences with no pair.")] = False,
    parser: o.ParserName = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    gpu: o.Gpu = False,
    as_json: o.AsJson = False,
) -> None:
    """Fill in a corpus's missing parses. Other commands do this when they need one."""
    from cmpwb.language.parser_folder import checked_parser
    from cmpwb.pipeline.mentions import ready_corpus
    from cmpwb.pipeline.parsing import fill_parses
    from cmpwb_store.sentences import sentence_numbers

    with opened() as store, working(jobs, scheduler, gpu=gpu) as workers:
        target = ready_corpus(store, corpus, workers.progress)
        numbers = sentence_numbers(store, target, "all" if everything else "needed")
        done = fill_parses(store, numbers, checked_parser(parser or target.parser), workers)
    show_result({"parsed": done}, f"Parsed {counted(done, 'sentence')}.", as_json=as_json)


def say_rejected(path: Input, rejected: Rejected) -> None:
    from cmpwb.formats.source import display

    say(f"{display(path)}, line {rejected.line}: {rejected.reason}.")


@contextmanager
def _reject_report() -> Iterator[Callable[[Input, Rejected], None]]:
    """The first few rejects are said, and all are written to a new file beside the store."""
    import csv

    from cmpwb.formats.output.files import inert_cell

    names = (session.store.with_name(f"{session.store.stem}-rejected-{n}.csv") for n in count(1))
    report = next(name for name in names if not name.exists())
    total = 0
    with ExitStack() as stack:

        @cache
        def write_row() -> Callable[[Iterable[object]], object]:
            file = report.open("w", encoding="utf-8-sig", errors="replace", newline="")
            writer = csv.writer(stack.enter_context(file))
            writer.writerow(["file", "line", "reason"])
            return writer.writerow

        def on_reject(path: Input, rejected: Rejected) -> None:
            nonlocal total
            write_row()(map(inert_cell, (str(path), *rejected)))
            total += 1
            if total <= _SHOWN_REJECTS:
                say_rejected(path, rejected)

        yield on_reject
    if total:
        say(f"{counted(total, 'row')} rejected, and listed in {report}. The rest went in.")
