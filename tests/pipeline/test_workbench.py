"""`cmpwb.open`, which must give what the commands give."""

import json
import pickle
import re
from pathlib import Path

import pandas
import pytest

import cmpwb as package
from cmpwb_kernels import Tree

ROOT = Path(__file__).parents[2]


def plain(value):
    return json.loads(json.dumps(value))


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    """The names that the manual's notebook leaves behind."""
    page = (ROOT / "docs/python.md").read_text()
    [code] = [c for c in re.findall(r"```python\n(.*?)```", page, re.S) if "cmpwb.open" in c]
    assert len(code.splitlines()) < 15
    folder, names = tmp_path_factory.mktemp("notebook"), {}
    (folder / "sample_corpora").symlink_to(ROOT / "sample_corpora")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec(code, names)
    return names


def test_the_notebook_trains_draws_and_reports(notebook, run_on):
    bench, pair, tables = (notebook[name] for name in ("bench", "pair", "tables"))
    run = run_on(bench.path)
    scores = bench.evaluate("phones", model="mine")
    assert scores["pairs"]["f1"] > 0.6
    assert scores == run.json("evaluate", "--corpus", "phones", "--model", "mine")
    assert str(pair.tree) == run.json("show", pair.id)["pair_tree"]
    assert pair.views == {"pair-tree": pair.tree}
    assert len(pair.tree.draw().splitlines()) == len(pair.tree) > 2
    report = run.json("report", "--corpus", "reviews")
    assert plain(bench.report("reviews").json()) == report
    wins = {entry["entity"]: entry["wins"] for entry in report["ranking"]}
    assert wins and {row["entity"]: row["wins"] for row in tables["Ranking"]} == wins
    assert len(tables["Quotes"]) == report["comparisons"]


def test_stored_pairs_and_claims_are_explained_by_their_ids(notebook, run_on):
    bench, pair = notebook["bench"], notebook["pair"]
    run = run_on(bench.path)
    assert bench.explain(pair.id, model="mine").score == pytest.approx(pair.score)
    claims = bench.claims("reviews")
    assert [claim.json() for claim in claims] == run.lines("claims", "--corpus", "reviews")
    assert len(set(claims)) == len(claims)
    assert plain(bench.explain(claims[0].id).json()) == run.json("explain", claims[0].id)


def test_a_predicted_sentence_counts_offsets_in_its_own_text(notebook):
    docs = notebook["bench"].predict("reviews", model="mine")
    sides = [(doc.text, side) for doc in docs for pair in doc.pairs for side in (pair.a, pair.b)]
    named = [(text, side) for text, side in sides if side.span]
    assert named and all(side.span.of(text) == side.text for text, side in named)
    assert [doc.text for doc in docs[-2:]] == [docs[-2].text, docs[-1].text]


def test_a_pair_shows_what_the_model_scored_and_pickles_without_it():
    nlp = package.load()
    doc = nlp("I like it. The X2 is much sharper than the Z5.")
    [pair] = doc.pairs
    why = nlp.explain(doc, pair)
    assert list(pair.views) == [view for view in why.fragments.views if view in pair.views]
    assert [*pair.views.values()] == [each.tree for each in why.fragments.trees[: len(pair.views)]]
    assert len(pair.views) > 1 and isinstance(pair.tree, Tree)
    assert pickle.loads(packed := pickle.dumps(pair)) == pair and len(packed) < 2000


def test_bad_rows_warn_and_bad_settings_are_our_errors(notebook, tmp_path):
    bench = package.open(tmp_path / "new.db")
    with pytest.raises(package.CmpwbError, match="path, a pandas DataFrame"):
        bench.ingest(3, corpus="c")
    assert not bench.path.exists()
    with pytest.warns(UserWarning, match="Rows rejected: 1"):
        frame = pandas.DataFrame({"id": [1, 2], "text": ["It beats the Z5.", None]})
        assert bench.ingest(frame, corpus="c").added == 1
    for settings in ({"task": "pair"}, {"kernel": "no"}, {"task": "claims", "kernel": "snk"}):
        with pytest.raises(package.CmpwbError):
            notebook["bench"].train("cameras", name="other", **settings)
    with pytest.raises(package.CmpwbError, match="product or brand"):
        bench.report("c", level="brands")


def test_importing_every_name_leaves_the_built_in_open():
    names = {}
    exec("from cmpwb import *", names)
    assert "Workbench" in names and "open" not in names
