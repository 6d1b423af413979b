"""`predict`."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from cmpwb.cli import options as o
from cmpwb.cli.session import show, show_json, workbench
from cmpwb.cli.typed import chosen_model, record_batches

if TYPE_CHECKING:
    from cmpwb_store.records import Analysis, Sentence


def predict(
    text: o.Texts = None,
    corpus: o.StoredCorpus = None,
    model: o.ModelName = None,
    entities: o.EntitiesFile = None,
    subject: o.Subject = None,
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
    from cmpwb.formats.exports.entity_file import read_entities
    from cmpwb.formats.source import ReadOptions
    from cmpwb.language.doc import analysed
    from cmpwb.pipeline.pipeline import Pipeline

    def emit(results: Iterable[tuple[Sentence, Analysis | None]], name: str) -> None:
        for sentence, analysis in results:
            if scores:
                for prediction in analysis.predictions if analysis else ():
                    print(f"{prediction.score:.9g}")
            elif as_json:
                from cmpwb.formats.research.record_json import predicted_json

                show_json(predicted_json(sentence, analysis, name))
            elif analysis:
                _show(sentence, analysis, everything=everything, always=not corpus)

    if corpus:
        with workbench(jobs, scheduler, gpu=gpu) as bench:
            found = bench.predict(corpus, model=model, entities=entities, everything=everything)
        if not quiet:
            emit(found.analyses(every=as_json), found.model.name)
        return

    chosen = chosen_model(model)
    pipeline = Pipeline(chosen, read_entities(entities) if entities else None, gpu=gpu)
    options = ReadOptions(format=format, encoding=encoding, text_column=text_column)
    for records in record_batches("predict", text or [], subject, options):
        docs = pipeline.docs(records, "pairs")
        emit((result for doc in docs for result in analysed(doc, "pairs")), chosen.name)
        sys.stdout.flush()


def _show(sentence: Sentence, analysis: Analysis, *, everything: bool, always: bool) -> None:
    from cmpwb.display.findings import finding_lines, sentence_text

    lines = list(finding_lines(sentence, analysis, everything=everything))
    if lines:
        show(sentence_text(sentence), *lines)
    elif always:
        show(sentence_text(sentence), "  No comparison found.")
