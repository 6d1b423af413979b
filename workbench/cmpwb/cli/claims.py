"""`claims`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from cmpwb.cli import options as o
from cmpwb.cli.session import say, show, show_json, workbench
from cmpwb.cli.typed import chosen_model, record_batches

if TYPE_CHECKING:
    from cmpwb_store.claims import Claim


def claims(
    text: o.Texts = None,
    corpus: o.StoredCorpus = None,
    subject: o.Subject = None,
    entities: o.EntitiesFile = None,
    model: o.ModelName = None,
    min_probability: o.MinProbability = None,
    where: o.Where = None,
    format: o.Format = None,
    encoding: o.Encoding = None,
    text_column: o.TextColumn = None,
    subject_column: Annotated[
        str | None, Option(metavar="C", help="The product under review.  [default: product]")
    ] = None,
    quiet: Annotated[bool, Option("--quiet", help="Only store a corpus's claims.")] = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    as_json: o.AsJson = False,
) -> None:
    """List who beats, ties or replaces whom, in text, a stream of reviews, or a corpus.

    Text needs no store. A corpus is read once, and its claims are stored with their ids.
    """
    if bool(text) == bool(corpus):
        raise BadParameter("Give text, or - for standard input, or --corpus NAME.")
    if corpus and (subject or subject_column):
        raise BadParameter("A corpus takes its subjects from `ingest --subject-column`.")
    if where and not corpus:
        raise BadParameter("--where goes with --corpus.")
    from cmpwb.formats.exports.entity_file import read_entities
    from cmpwb.formats.source import ReadOptions
    from cmpwb.pipeline import claims as stored
    from cmpwb.pipeline.ingest import with_subject
    from cmpwb.pipeline.pipeline import Pipeline
    from cmpwb.reader.threshold import MIN_PROBABILITY

    least = MIN_PROBABILITY if min_probability is None else min_probability
    if corpus:
        with workbench(jobs, scheduler) as bench:
            if quiet:
                bench.read(corpus, model=model, entities=entities)
                return
            found = bench.claims(
                corpus, model=model, entities=entities, min_probability=least, where=where or ()
            )
        _emit(found, as_json=as_json, quiet=False)
        return

    chosen = chosen_model(model)
    stored.check_claims_model(chosen)
    pipeline = Pipeline(chosen, read_entities(entities) if entities else None)
    options = ReadOptions(
        format=format, encoding=encoding, text_column=text_column, subject_column=subject_column
    )
    for records in record_batches("claims", text or [], subject, options):
        found = stored.unstored_claims(pipeline, map(with_subject, records), least)
        _emit(found, as_json=as_json, quiet=text == ["-"])
        sys.stdout.flush()


def _emit(found: list[Claim], *, as_json: bool, quiet: bool) -> None:
    """`quiet` leaves out the remark that there is nothing."""
    if as_json:
        for each in found:
            show_json(each.json())
    elif found:
        from cmpwb.display.claims import claim_lines

        show(*claim_lines(found))
    elif not quiet:
        say("No claim found.")
