"""Reading files into a corpus, and finding its mentions. Both resume where they stopped."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from tempfile import TemporaryFile

from cmpwb.formats.checks import check_record
from cmpwb.formats.exports.header import named_column
from cmpwb.formats.inputs import input_files, read
from cmpwb.formats.research.review_labels import SUBJECT_FIELD
from cmpwb.formats.source import Input, ReadOptions, Rejected, RowError, display
from cmpwb.language.doc import cleaned
from cmpwb.language.entities import Entities
from cmpwb.language.parser_folder import BUNDLED
from cmpwb.language.sentence_component import sentences_of
from cmpwb.pipeline.mentions import ready_corpus
from cmpwb.pipeline.progress import Progress, silent
from cmpwb.pipeline.remembered import columns_to_remember, joined_lists, with_remembered
from cmpwb_store import corpora
from cmpwb_store.cells import Order
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.intake import Intake, Tally
from cmpwb_store.records import Corpus, Labels, Record
from cmpwb_store.reviews import count_copies, set_labels
from cmpwb_store.rows import FileRows

BATCH = 2000
_BATCH_CHARS = 4_000_000
# A file is taken for labelled reviews if one of this many first records has labels.
_LABELS_WITHIN = 50

OnReject = Callable[[Input, Rejected], None]


@dataclass
class Ingested(Tally):
    """`copies` are the whole corpus's, and not only these files'."""

    rejected: int = 0
    unnamed: int = 0
    labelled: int = 0
    copies: int = 0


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
    paths: Sequence[Input], options: ReadOptions, on_reject: OnReject
) -> Iterator[Record]:
    """Every file's records. A file with no good record is an error."""
    for file in input_files(paths):
        yield from _file_records(*file, options, on_reject)


def _file_records(
    path: Input, prefix: str, options: ReadOptions, on_reject: OnReject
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
        return (r if r.labels is None else with_subject(r) for r in chain(head, records))
    return (with_subject(replace(r, labels=r.labels or Labels())) for r in chain(head, records))


def with_subject(record: Record) -> Record:
    """A labelled review names the product under review in a field of its own."""
    named = record.meta.get(SUBJECT_FIELD)
    return (
        replace(record, subject=named) if isinstance(named, str) and not record.subject else record
    )


def ingest(
    store: Store,
    name: str,
    paths: Sequence[Input],
    *,
    options: ReadOptions,
    on_reject: OnReject,
    entities: Entities | None = None,
    parser: str | None = None,
    limit: int | None = None,
    update: bool = False,
    same_ids: bool | None = None,
    date_order: Order | None = None,
    date_column: str | None = None,
    brand_column: str | None = None,
    progress: Progress = silent,
) -> Ingested:
    """Add the records that the corpus lacks. It is made only once a good record is in hand.

    `entities` are added to the corpus's list. See `Intake` for `update` and `same_ids`.
    """
    if not name.strip() or not name.isprintable():
        raise CmpwbError("A corpus needs a name of printable characters.")
    result, corpus, done = Ingested(), None, 0

    def reject(path: Input, rejected: Rejected) -> None:
        result.rejected += 1
        on_reject(path, rejected)

    remembered = corpora.named_columns(store, name)
    for path, prefix in input_files(paths):
        fitted = with_remembered(path, options, remembered)
        records = _labelled(_file_records(path, prefix, fitted, reject))
        labels: list[Record] = []
        with TemporaryFile() as spool:
            file, fault = FileRows(spool, date_order), None
            try:
                for batch in _batched(islice(records, limit and limit - done)):
                    file.add([record for record in batch if record.text])
                    labels += [record for record in batch if not record.text]
                    result.unnamed += sum(any(not m.span for m in r.mentions or ()) for r in batch)
                    progress("Reading", done := done + len(batch), None)
            except CmpwbError as error:
                # What was read of a file that breaks off is kept.
                fault = error
            file.settle()
            intake = None
            for places in file.batches:
                with store.writing():
                    corpus = corpus or _corpus(store, name, parser, entities, options)
                    _check_kinds(store, corpus, list(map(file.record, places)))
                    intake = intake or Intake(
                        store, corpus, file, cleaned, sentences_of, result, update, same_ids
                    )
                    intake.write(places)
                    if places is file.batches[-1]:
                        result.labelled += _label(store, corpus, labels)
                progress("Storing", places.stop, len(file.rows))
        if fault:
            raise fault
        if done == limit:
            break
    if corpus is None:
        raise CmpwbError("Every file in the folder is empty.")
    result.copies = count_copies(store, corpus)
    ready_corpus(store, name, progress)
    if date_column or brand_column:
        _name_columns(store, corpus, date_column, brand_column)
    return result


def _check_kinds(store: Store, corpus: Corpus, batch: Sequence[Record]) -> None:
    kinds = {bool(record.trees) for record in batch} | {corpora.holds_trees(store, corpus)}
    if kinds >= {True, False}:
        raise CmpwbError(f"The corpus {corpus.name!r} cannot mix text with trees. Use two names.")


def _label(store: Store, corpus: Corpus, batch: Sequence[Record]) -> int:
    """Labels that come with no text go to the stored review that has their id."""
    labels = [(r.id, r.labels) for r in batch if not r.text and r.labels is not None]
    for source, said in labels:
        if not set_labels(store, corpus, source, said):
            raise CmpwbError(
                f"The labels of {source!r} have no text, and {corpus.name!r} has no review "
                "with that id. Ingest the reviews first."
            )
    return len(labels)


def _name_columns(store: Store, corpus: Corpus, dates: str | None, brands: str | None) -> None:
    """A column may be empty until a file's last row, so its name is checked after the reading."""
    headings = corpora.meta_columns(store, corpus)
    try:
        with store.writing():
            dates = dates and named_column(headings, dates, "--date-column")
            brands = brands and named_column(headings, brands, "--brand-column")
            corpora.name_columns(store, corpus, dates, brands)
            columns = corpora.settle_columns(store, corpus).columns
            if dates and columns[dates].kind != "date":
                raise CmpwbError(f"the column {dates!r} holds no dates for --date-column.")
    except CmpwbError as error:
        raise CmpwbError(f"The records are stored, but {error}") from error


def _corpus(
    store: Store, name: str, parser: str | None, entities: Entities | None, options: ReadOptions
) -> Corpus:
    """Settings go in with the first batch, so that an interrupted corpus has them."""
    corpus = corpora.ensure_corpus(store, name, parser=parser or BUNDLED)
    listed = joined_lists(corpus.entities or {}, entities) if entities else corpus.entities
    if entities and corpus.entities and listed != corpus.entities and options.warn:
        options.warn(
            f"This list is added to the one that {name!r} had, which now has {len(listed or ()):,} "
            "products. To replace it, use `cmpwb entities set`."
        )
    corpus = corpus._replace(parser=parser or corpus.parser, entities=listed)
    corpora.update_corpus(store, corpus)
    named = columns_to_remember(options, corpora.named_columns(store, name))
    corpora.remember_columns(store, corpus, named)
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
