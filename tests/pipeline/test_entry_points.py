"""Every way in gives the same answers, and a changed component never shows an old one."""

import json
import os
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field

import grimp
import pytest
from distributed import LocalCluster

import cmpwb as api
from cmpwb.corrections.claims import corpus_claims
from cmpwb.language.doc import layer_of, layers_of
from cmpwb.models.files import bundled_file
from cmpwb.pipeline.filling import fill
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.pipeline.workers import Workers
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.reviews import document_numbers
from cmpwb_store.sentences import sentence_numbers

TEXTS = [
    "The Veltrix K9 is much sharper than the R20. It came on time.",
    "I traded my Orin Z5 for the K9, and the K9 has a better battery than the Z5.",
    "The R20 is not as quiet as the Vela X2 &amp; the K9.",
]


def pairs_and_structures(records):
    pairs = [
        (record["text"], pair["label"], round(pair["score"], 6), pair["aspect"], pair["opinion"])
        for record in records
        for pair in record["pairs"]
    ]
    forms = [s.get("logical_form") for record in records for s in record.get("structures", ())]
    return pairs, forms


def unnamed(claims):
    return [{k: v for k, v in c.items() if k not in ("id", "source", "labelled")} for c in claims]


def stored_claims(path, name):
    with open_store(path) as store:
        return [
            c.as_read.json() for c in corpus_claims(store, get_corpus(store, name), bundled_file())
        ]


def test_file_typed_piped_python_and_dask_agree(cmpwb, run_on, tmp_path):
    typed = pairs_and_structures(cmpwb.lines("predict", *TEXTS))
    claims = unnamed(cmpwb.lines("claims", *TEXTS))
    assert len(typed[0]) > 3 and len(typed[1]) > 2 and len(claims) > 3

    lines = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)
    piped = [
        list(map(json.loads, cmpwb.process(job, "-", "--json", input=lines).stdout.splitlines()))
        for job in ("predict", "claims")
    ]
    assert (pairs_and_structures(piped[0]), unnamed(piped[1])) == (typed, claims)

    docs = list(api.load().pipe(TEXTS))
    assert [claim.json() for doc in docs for claim in doc.claims] == claims
    assert [
        (p.sentence, p.compared, round(p.score, 6), p.aspect, p.opinion)
        for doc in docs
        for p in doc.pairs
    ] == typed[0]
    assert [s.logical_form for doc in docs for s in doc.structures] == typed[1]

    (tmp_path / "a.jsonl").write_text(lines)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        remote = ("--scheduler", cluster.scheduler_address)
        for run, where in ((cmpwb, ()), (run_on(tmp_path / "dask.db"), remote)):
            run("ingest", "a.jsonl", "--corpus", "c")
            assert (
                pairs_and_structures(run.lines("predict", "--corpus", "c", "--all", *where))
                == typed
            )
            run("claims", "--corpus", "c", "--quiet", *where)
            assert stored_claims(run.store, "c") == claims


@dataclass
class Watched:
    """A component with other settings, which notes when it runs."""

    inner: object
    ran: list
    change: object = None

    def __getattr__(self, name):
        value = getattr(self.inner, name)
        return (value, self.change) if name == "settings" else value

    def __call__(self, docs):
        self.ran.append(self.inner.layer)
        return self.inner(docs)


def test_a_changed_component_is_run_again_with_those_after_it(cmpwb, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(TEXTS))
    cmpwb("ingest", "a.txt", "--corpus", "c")

    def layers_run(changed):
        ran, pipeline = [], Pipeline()
        for layer, component in pipeline.components.items():
            pipeline.components[layer] = Watched(component, ran, layer == changed)
        with open_store(cmpwb.store) as store:
            corpus = get_corpus(store, "c")
            fill(store, pipeline, "pairs", sentence_numbers(store, corpus), Workers(jobs=1))
            fill(store, pipeline, "claims", document_numbers(store, corpus), Workers(jobs=1))
        return ran

    assert layers_run(None) == ["parses", "structures", "pairs", "claims"]
    assert layers_run(None) == []
    assert layers_run("structures") == ["structures", "pairs"]
    assert layers_run("pairs") == ["pairs"]
    assert layers_run("claims") == ["claims"]


@dataclass
class ClaimCounter:
    layer: str = "count"
    needs: tuple = ("claims",)
    weights: str = ""
    settings: dict = field(default_factory=dict)

    def __call__(self, docs):
        return [len(layer_of(doc, "claims")[1]) for doc in docs]


def test_a_new_component_needs_only_a_place_in_the_list(cmpwb, tmp_path):
    (tmp_path / "a.txt").write_text(f"{TEXTS[0]}\nIt came on time.")
    cmpwb("ingest", "a.txt", "--corpus", "c")
    pipeline = Pipeline()
    pipeline.components["count"] = ClaimCounter()
    with open_store(cmpwb.store) as store:
        assert fill(store, pipeline, "count", [1, 2], Workers(jobs=1)) == 2
    with closing(sqlite3.connect(cmpwb.store)) as db:
        counts = db.execute("SELECT value FROM layers WHERE layer = 'count' ORDER BY document_id")
        assert [int(value) > 0 for (value,) in counts] == [True, False]


def test_asking_for_claims_runs_nothing_else():
    doc = api.load()(TEXTS[0])
    assert doc.claims and set(layers_of(doc)) == {"claims"}


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("cmpwb", "cmpwb_kernels", "cmpwb_store", cache_dir=None)
    left = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    while free := [module for module, imports in left.items() if imports.isdisjoint(left)]:
        left = {module: imports for module, imports in left.items() if module not in free}
    assert left == {}


def test_reading_claims_imports_neither_torch_nor_the_kernels(cmpwb):
    done = cmpwb.process("claims", TEXTS[0], env={"PYTHONPROFILEIMPORTTIME": "1", **os.environ})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "beats" in done.stdout and "onnxruntime" in imported
    assert not imported & {"torch", "stanza", "numba", "sklearn", "transformers"}


def test_a_doc_draws_itself_and_its_text_stays_text():
    page = api.load()("<script>x</script> The K9 is faster than the R20.", "<b>")._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page and "About &lt;b&gt;" in page
    assert ">R20</span>" in page and "K9 beats R20 on speed" in page


@pytest.mark.parametrize("texts", ["one text", [float("nan")], ["x" * 1_000_001]])
def test_bad_input_to_pipe(texts):
    with pytest.raises(api.CmpwbError):
        list(api.load().pipe(texts))


def test_an_empty_text_claims_nothing():
    doc = api.load()(" ", float("nan"))
    assert (doc.subject, doc.claims, doc.pairs, doc.structures) == (None, [], [], [])


def test_a_parse_from_stanza():
    from cmpwb.language.stanza_models import StanzaModels

    parsed = StanzaModels("bundled").pipeline("The Nikon is sharper than the Canon.")
    [doc] = api.load().from_parse(parsed)
    assert doc.text == "The Nikon is sharper than the Canon."
    assert doc.structures[0].roles["ground"] == "the Canon"


def test_a_parse_from_spacy_is_put_in_universal_dependencies():
    tokens = pytest.importorskip("spacy.tokens")
    parsed = tokens.Doc(
        pytest.importorskip("spacy.vocab").Vocab(),
        words=["X2", "is", "sharper", "than", "Z5", "."],
        spaces=[True, True, True, True, False, False],
        lemmas=["X2", "be", "sharp", "than", "Z5", "."],
        pos=["PROPN", "AUX", "ADJ", "ADP", "PROPN", "PUNCT"],
        tags=["NNP", "VBZ", "JJR", "IN", "NNP", "."],
        heads=[1, 1, 1, 2, 3, 1],
        deps=["nsubj", "ROOT", "acomp", "prep", "pobj", "punct"],
    )
    [doc] = api.load().from_parse(parsed)
    assert [(word.head, word.relation) for word in layer_of(doc, "parses")[0]] == [
        *((2, "nsubj"), (2, "cop"), (-1, "root")),
        *((4, "case"), (2, "obl"), (2, "punct")),
    ]
    assert doc.structures[0].roles == {"figure": "X2", "ground": "Z5"}
    assert doc.pairs[0].winner.text == "X2"
