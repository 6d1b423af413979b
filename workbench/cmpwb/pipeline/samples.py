"""Loading the sample corpora that ship with cmpwb."""

from dataclasses import replace
from pathlib import Path

from cmpwb.formats.exports.entity_file import read_entities
from cmpwb.formats.source import Input, ReadOptions, Rejected
from cmpwb.pipeline.ingest import good_records, ingest, with_subject
from cmpwb.pipeline.progress import Progress
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Labels, Record

# A wheel has them inside the package, and a checkout at its top.
_PACKAGED = Path(__file__).parents[1] / "samples"
FOLDER = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "sample_corpora"
_FILES = ("cameras.jsonl", "phones.jsonl", "headphones.jsonl", "reviews.csv")


def ingest_samples(store: Store, progress: Progress) -> list[Corpus]:
    """Three corpora of labelled pairs, then one of raw reviews."""
    products = read_entities(FOLDER / "products.csv")
    corpora = []
    for path in (FOLDER / name for name in _FILES):
        name = f"sample-{path.stem}"
        options = ReadOptions(subject_column="product" if path.suffix == ".csv" else None)
        ingest(
            store,
            name,
            [path],
            options=options,
            on_reject=_refuse,
            entities=products,
            progress=progress,
        )
        corpora.append(get_corpus(store, name))
    return corpora


def written_reviews() -> list[Record]:
    """Labelled reviews of many kinds of product, written to teach a reader."""
    records = good_records([FOLDER / "reader" / "reviews.jsonl"], ReadOptions(), _refuse)
    return [replace(with_subject(r), labels=r.labels or Labels()) for r in records]


def _refuse(path: Input, rejected: Rejected) -> None:
    raise CmpwbError(f"{path}, line {rejected.line}: {rejected.reason}. Install cmpwb again.")
