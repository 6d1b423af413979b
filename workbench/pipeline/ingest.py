"""Reading files into a corpus, and finding its mentions. Both resume where they stopped."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import islice
from pathlib import Path

from store import corpora, documents
from store.database import Store
from store.errors import CmpwbError
from store.records import Corpus, Record, Sentence
from workbench.catalogue.mentions import MentionFinder
from workbench.formats.checks import check_record
from workbench.formats.readers import input_files, read
from workbench.formats.source import ReadOptions, Rejected, RowError, display
from workbench.pipeline.mentions import Entities, find_mentions
from workbench.pipeline.progress import Progress, silent
from workbench.syntax.parser_folder import BUNDLED
from workbench.text.sentences import split_sentences, strip_html

BATCH = 2000
_BATCH_CHARS = 4_000_000
_FIELDS = [field.name for field in fields(Record)]

OnReject = Callable[[Path, Rejected], None]


@dataclass
class Ingested:
    added: int = 0
    skipped: int = 0
    rejected: int = 0
    unnamed: int = 0


def sentences_of(record: Record) -> list[Sentence]:
    """An instance whole, or a document's sentences. Mentions are not found yet."""
    if record.is_instance:
        given = {name: getattr(record, name) for name in _FIELDS}
        return [Sentence(**given, found=record.mentions is None and not record.trees)]
    text = strip_html(record.text).replace("\xa0", " ")
    spans = list(split_sentences(text))
    return [
        Sentence(
            id=f"{record.id}#{position}" if len(spans) > 1 else record.id,
            text=span.of(text),
            document=record.id,
            start=span.start,
            found=True,
            subject=record.subject,
            meta=record.meta,
        )
        for position, span in enumerate(spans, 1)
    ]


def with_mentions(sentence: Sentence, finder: MentionFinder) -> Sentence:
    if not sentence.found:
        return sentence
    return replace(sentence, mentions=finder.find(sentence.text, sentence.subject))


def typed_records(texts: Iterable[str]) -> list[Record]:
    """Text given on the command line or typed into the TUI."""
    records = [Record(id=str(number), text=text) for number, text in enumerate(texts, 1)]
    for record in records:
        try:
            check_record(record)
        except RowError as error:
            raise CmpwbError(f"Text {record.id}: {error}.") from error
        if not sentences_of(record):
            raise CmpwbError(f"Text {record.id} has no words. Type a sentence.")
    return records


def good_records(
    paths: Sequence[Path], options: ReadOptions, on_reject: OnReject
) -> Iterator[Record]:
    """Every file's records. A file with no good record is an error."""
    for path, prefix in input_files(paths):
        good, first = 0, None
        # Rejects wait for the first good row, so that a file of the wrong kind gets one message.
        waiting: deque[Rejected] = deque()
        for item in read(path, options, prefix):
            if isinstance(item, Rejected):
                first = first or item
                waiting.append(item)
            else:
                good += 1
                yield item
            while waiting and (good or len(waiting) > 10_000):
                on_reject(path, waiting.popleft())
        if first and not good:
            raise CmpwbError(
                f"{display(path)} has no usable row. Line {first.line}: {first.reason}."
            )
        if not good and not prefix:
            raise CmpwbError(f"{display(path)} is empty: it has no rows of text.")


def ingest(
    store: Store,
    name: str,
    paths: Sequence[Path],
    *,
    options: ReadOptions,
    on_reject: OnReject,
    entities: Entities | None = None,
    parser: str | None = None,
    limit: int | None = None,
    progress: Progress = silent,
) -> Ingested:
    """Add the records that the corpus lacks. It is made only once a good record is in hand."""
    if not name.strip() or not name.isprintable():
        raise CmpwbError("A corpus needs a name of printable characters.")
    result = Ingested()

    def reject(path: Path, rejected: Rejected) -> None:
        result.rejected += 1
        on_reject(path, rejected)

    records = islice(good_records(paths, options, reject), limit)
    corpus = None
    for batch in _batched(records):
        with store.writing():
            corpus = corpus or _corpus(store, name, parser, entities)
            kinds = {bool(record.trees) for record in batch} | {corpora.holds_trees(store, corpus)}
            if kinds >= {True, False}:
                raise CmpwbError(f"The corpus {name!r} cannot mix text with trees. Use two names.")
            added = documents.add_documents(store, corpus, [(r, sentences_of(r)) for r in batch])
        result.added += added
        result.unnamed += sum(any(m.span is None for m in r.mentions or ()) for r in batch)
        result.skipped += len(batch) - added
        progress("Reading", result.added + result.skipped, None)
    if corpus is None:
        raise CmpwbError("Every file in the folder is empty.")
    find_mentions(store, corpus, progress)
    return result


def _corpus(store: Store, name: str, parser: str | None, entities: Entities | None) -> Corpus:
    """Settings go in with the first batch, so that an interrupted corpus has them."""
    corpus = corpora.ensure_corpus(store, name, parser=parser or BUNDLED)
    corpus = corpus._replace(parser=parser or corpus.parser, entities=entities or corpus.entities)
    corpora.update_corpus(store, corpus)
    return corpus


def _batched(records: Iterator[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(record.text) + len(str(record.meta)) + sum(map(len, record.trees))
        if len(batch) == BATCH or size > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
