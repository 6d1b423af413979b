import csv
import shutil

import pytest

from cmpwb.models.files import bundled_file
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store.claims import Claim, Party, Reading
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.layers import add_layers
from cmpwb_store.reviews import document_numbers, load_documents

ALTO, BRIO, CUDA = "Acme Alto", "Bolt Brio", "Acme Cuda"
ODD = "Zed <img src=x> $1^$ [/b] 相机"


def _reviews():
    """Each is (subject, date, claims), and a claim (first, relation, second, aspect).

    Whoever is reviewing, Alto wins on battery and Brio on price. Cuda wins only at home.
    """
    for subject in (ALTO, BRIO):
        for n in range(14):
            yield subject, f"{2021 + n % 3}-02-11", [(ALTO, "beats", BRIO, "battery")]
        for n in range(10):
            yield subject, f"{2021 + n % 3}-08-11", [(BRIO, "beats", ALTO, "price")]
    for subject, other in [(CUDA, ALTO)] * 16 + [(ALTO, CUDA)] * 2:
        yield subject, "", [(subject, "beats", other, "screen")]
    topics = [(BRIO, "beats", CUDA, aspect) for aspect in ("price", "price", "screen")]
    yield BRIO, "2023-01-05", [*topics, (CUDA, "beats", BRIO, "battery")]
    yield BRIO, "2023-01-05", [(BRIO, "beats", ODD, "price"), (ODD, "beats", BRIO, "screen")]
    yield from [(ALTO, "2022-05-05", [(ALTO, "replaces", BRIO, "overall")])] * 4
    yield CUDA, "2022-05-05", [(CUDA, "replaces", ALTO, "overall")]
    yield from [(ALTO, "2022-05-05", [])] * 7


def _written(number, subject, claims):
    text, made = f"Review number {number}.", []
    for first, relation, second, aspect in claims:
        quote = f"The {first} {relation} the {second} on {aspect}."
        start = len(text) + 1
        text += f" {quote}"
        sides = (
            Party(name, name == subject, name, at := text.index(name, start), at + len(name))
            for name in (first, second)
        )
        cue = text.index(relation, start)
        made.append(Claim(relation, 0.9, *sides, aspect, aspect, relation, quote, start, cue))
    return text, Reading((), tuple(made)).row()


@pytest.fixture(scope="session")
def market_store(tmp_path_factory, run_on):
    """The corpus `m`, whose claims are stored as written above, whatever a reader would say."""
    folder = tmp_path_factory.mktemp("market")
    rows, readings = [("id", "product", "brand", "date", "text")], {}
    for number, (subject, date, claims) in enumerate(_reviews(), 1):
        text, readings[f"r{number}"] = _written(number, subject, claims)
        rows.append((f"r{number}", subject, subject.split()[0], date, text))
    products = [("name", "aliases"), (ALTO, "Alto"), (BRIO, "Brio"), (CUDA, "Cuda"), (ODD, "")]
    for name, table in (("m.csv", rows), ("products.csv", products)):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(table)
    run = run_on(folder / "cmpwb.db")
    listed = ("--entities", folder / "products.csv", "--subject-column", "product")
    run("ingest", folder / "m.csv", "--corpus", "m", *listed)
    with open_store(run.store) as store:
        corpus = get_corpus(store, "m")
        documents = load_documents(store, document_numbers(store, corpus))
        fingerprint = Pipeline(bundled_file(), corpus.entities).fingerprint("claims")
        values = [(number, d.text, d.subject, readings[d.id]) for number, d in documents.items()]
        add_layers(store, "claims", "bundled", fingerprint, values)
    return run.store


@pytest.fixture
def market(cmpwb, market_store):
    shutil.copy(market_store, cmpwb.store)
    return cmpwb
