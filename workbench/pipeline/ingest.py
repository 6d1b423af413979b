"""Reading files into a corpus, and finding its mentions. Both resume where they stopped."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from store import corpora, documents
from store.database import Store
from store.errors import CmpwbError
from store.records import Corpus, Labels, Record, Sentence
from store.reviews import set_labels
from workbench.formats.checks import check_record
from workbench.formats.readers import input_files, read
from workbench.formats.review_labels import SUBJECT_FIELD
from workbench.formats.source import ReadOptions, Rejected, RowError, display
from workbench.pipeline.mentions import ready_corpus
from workbench.pipeline.progress import Progress, silent
from workbench.syntax.parser_folder import BUNDLED
from workbench.text.component import sentences_of
from workbench.text.doc import cleaned
from workbench.text.entities import Entities

BATCH = 2000
_BATCH_CHARS = 4_000_000
# A file is taken for labelled reviews if one of this many first records has labels.
_LABELS_WITHIN = 50

OnReject = Callable[[Path, Rejected], None]


@dataclass
class Ingested:
    added: int = 0
    skipped: int = 0
    rejected: int = 0
    unnamed: int = 0
    labelled: int = 0


def typed_records(texts: Iterable[str]) -> list[Record]:
    """Text given on the command line or typed into the TUI."""
    records = [Record(id=str(number), text=text) for number, text in enumerate(texts, 1)]
    for record in records:
        try:
            check_record(record)
        except RowError as error:
            raise CmpwbError(f"Text {record.id}: {error}.") from error
        if not sentences_of(cleaned(record)):
            raise CmpwbError(f"Text {record.id} has no words. Type a sentence.")
    return records


def good_records(
    paths: Sequence[Path], options: ReadOptions, on_reject: OnReject
) -> Iterator[Record]:
    """Every file's records. A file with no good record is an error."""
    for file in input_files(paths):
        yield from _file_records(*file, options, on_reject)


def _file_records(
    path: Path, prefix: str, options: ReadOptions, on_reject: OnReject
) -> Iterator[Record]:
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
        raise CmpwbError(f"{display(path)} has no usable row. Line {first.line}: {first.reason}.")
    if not good and not prefix:
        raise CmpwbError(f"{display(path)} is empty: it has no rows of text.")


def _labelled(records: Iterator[Record]) -> Iterator[Record]:
    """In a file of labelled reviews, one that lists nothing says that it claims nothing."""
    head = list(islice(records, _LABELS_WITHIN))
    if all(record.labels is None for record in head):
        return chain(head, records)
    return (replace(record, labels=record.labels or Labels()) for record in chain(head, records))


def with_subject(record: Record) -> Record:
    """A labelled review names the product under review in a field of its own."""
    named = record.meta.get(SUBJECT_FIELD)
    return (
        replace(record, subject=named) if isinstance(named, str) and not record.subject else record
    )


def _document(record: Record) -> tuple[Record, str, list[Sentence]]:
    clean = cleaned(record if record.labels is None else with_subject(record))
    return record, clean.text, sentences_of(clean)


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

    files = (_labelled(_file_records(*file, options, reject)) for file in input_files(paths))
    records = islice(chain.from_iterable(files), limit)
    corpus = None
    for batch in _batched(records):
        with store.writing():
            corpus = corpus or _corpus(store, name, parser, entities)
            kinds = {bool(record.trees) for record in batch} | {corpora.holds_trees(store, corpus)}
            if kinds >= {True, False}:
                raise CmpwbError(f"The corpus {name!r} cannot mix text with trees. Use two names.")
            added = documents.add_documents(store, corpus, [_document(r) for r in batch if r.text])
            for record in batch:
                if not record.text and record.labels is not None:
                    if not set_labels(store, corpus, record.id, record.labels):
                        raise CmpwbError(
                            f"The labels of {record.id!r} have no text, and {name!r} has no review "
                            "with that id. Ingest the reviews first."
                        )
                    result.labelled += 1
        result.added += added
        result.unnamed += sum(any(m.span is None for m in r.mentions or ()) for r in batch)
        result.skipped += sum(bool(record.text) for record in batch) - added
        progress("Reading", result.added + result.skipped, None)
    if corpus is None:
        raise CmpwbError("Every file in the folder is empty.")
    ready_corpus(store, name, progress)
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
