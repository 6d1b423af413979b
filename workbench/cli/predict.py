"""`predict`."""

from __future__ import annotations

import os
import select
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from workbench.cli import options as o
from workbench.cli.ingest import say_rejected
from workbench.cli.session import opened, say, show, show_json, working

if TYPE_CHECKING:
    from store.records import Analysis, Record, Sentence

_STREAM_BATCH = 128


def predict(
    text: Annotated[list[str] | None, Argument(help="Text, or - to read standard input.")] = None,
    corpus: Annotated[str | None, Option(metavar="NAME", help="A stored corpus.")] = None,
    model: o.ModelName = None,
    entities: o.EntitiesFile = None,
    subject: Annotated[str | None, Option(metavar="NAME", help="The product under review.")] = None,
    format: o.Format = None,
    encoding: o.Encoding = None,
    text_column: o.TextColumn = None,
    everything: Annotated[
        bool,
        Option("--all", help="Analyse every sentence, and show plain positives and negatives."),
    ] = False,
    scores: Annotated[
        bool, Option("--scores", help="Print one score a line, for each pair.")
    ] = False,
    quiet: Annotated[bool, Option("--quiet", help="Only store a corpus's predictions.")] = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    gpu: o.Gpu = False,
    as_json: o.AsJson = False,
) -> None:
    """Find the comparisons in text, in a stream of records, or in a corpus.

    Text needs no store. For a corpus the predictions are stored, and each pair's id is shown.
    """
    if bool(text) == bool(corpus):
        raise BadParameter("Give text, or - for standard input, or --corpus NAME.")
    if corpus and subject:
        raise BadParameter("A corpus takes its subjects from `ingest --subject-column`.")
    from dataclasses import replace

    from store.sentences import sentence_numbers
    from workbench.catalogue.mentions import MentionFinder
    from workbench.formats.entity_file import read_entities
    from workbench.formats.source import STANDARD_INPUT, ReadOptions
    from workbench.pipeline import prediction as stage
    from workbench.pipeline.ingest import good_records, typed_records
    from workbench.pipeline.mentions import ready_corpus, set_entities
    from workbench.pipeline.models import bundled_model, load_model

    listed = read_entities(entities) if entities else None

    def emit(results: Iterable[tuple[Sentence, Analysis | None]], name: str) -> None:
        for sentence, analysis in results:
            if scores:
                for prediction in analysis.predictions if analysis else ():
                    print(f"{prediction.score:.9g}")
            elif as_json:
                from workbench.formats.record_json import predicted_json

                show_json(predicted_json(sentence, analysis, name))
            elif analysis:
                _show(sentence, analysis, everything=everything, always=not corpus)

    if corpus:
        with opened() as store:
            with working(jobs, scheduler, gpu=gpu) as workers:
                target = ready_corpus(store, corpus, workers.progress)
                chosen = load_model(store, model)
                if listed:
                    target = set_entities(store, target, listed, workers.progress)
                    say(f"{entities} is now the product list of {corpus}.")
                numbers = stage.numbers_to_predict(store, target, everything=everything)
                stage.fill_predictions(store, numbers, chosen, workers)
            if not quiet:
                numbers = sentence_numbers(store, target) if as_json else numbers
                emit(stage.stored_predictions(store, numbers, chosen), chosen.name)
        return

    if model:
        with opened() as store:
            chosen = load_model(store, model)
    else:
        chosen = bundled_model()
    finder = MentionFinder(listed, [subject] if subject else [])
    groups: Iterable[list[Record]]
    if text == ["-"]:
        options = ReadOptions(format=format, encoding=encoding, text_column=text_column)
        groups = _as_they_come(good_records([STANDARD_INPUT], options, say_rejected))
    else:
        for word in text or ():
            if " " not in word and os.path.isfile(word):  # noqa: PTH113 - Path raises on long names.
                raise BadParameter(
                    f"{word} is a file. Read it with `cmpwb predict - < {Path(word)}`."
                )
        groups = [typed_records(text or ())]
    for group in groups:
        records = [replace(record, subject=subject) for record in group] if subject else group
        results = stage.predict_records(records, chosen, finder, gpu=gpu)
        emit(((sentence, analysis) for sentence, _, analysis in results), chosen.name)
        sys.stdout.flush()


def _show(sentence: Sentence, analysis: Analysis, *, everything: bool, always: bool) -> None:
    from workbench.display.findings import finding_lines, sentence_text

    lines = list(finding_lines(sentence, analysis, everything=everything))
    if lines:
        show(sentence_text(sentence), *lines)
    elif always:
        show(sentence_text(sentence), "  No comparison found.")


def _as_they_come(records: Iterator[Record]) -> Iterator[list[Record]]:
    """Batches for speed, cut short when the pipe has gone quiet so that no answer waits."""
    batch: list[Record] = []
    for record in records:
        batch.append(record)
        idle = os.name == "posix" and not select.select([sys.stdin], [], [], 0.005)[0]
        if idle or len(batch) == _STREAM_BATCH:
            yield batch
            batch = []
    yield batch
