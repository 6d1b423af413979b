"""`browse`, `show` and `label`."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store.browse import Query, list_places, load_rows
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.errors import CmpwbError

BROWSE = ("browse", "--corpus", "sample-cameras", "--limit", 0)


def test_every_combination_of_filters_lists_what_a_plain_scan_does(demo):
    for row in demo.lines(*BROWSE)[:6]:
        demo("label", row["id"], "--reject" if row["prediction"]["label"] else "--accept")
    checks = {
        ("errors", True): lambda r: r.wrong,
        ("uncertain", True): lambda r: r.prediction and abs(r.prediction.probability - 0.5) <= 0.25,
        ("unreviewed", True): lambda r: r.pair and not r.corrected,
        ("predicate", "greater"): lambda r: any(s.type == "greater" for s in r.structures),
        ("search", "K9"): lambda r: "k9" in r.sentence.text.lower(),
        ("entity", "Veltrix K9"): lambda r: any(
            r.sentence.mentions[i].entity == "Veltrix K9" for i in r.pair[:2]
        ),
    }
    with open_store(demo.store) as store:
        corpus, model = get_corpus(store, "sample-cameras"), Pipeline().keys
        rows = load_rows(store, list_places(store, corpus, model, Query()), model)
        rows = {place: row for place, row in rows.items() if row.pair}
        everything = tuple(row.id for row in rows.values())
        for chosen in product((False, True), repeat=len(checks)):
            on = [key for key, used in zip(checks, chosen, strict=True) if used]
            wanted = {place for place, row in rows.items() if all(checks[key](row) for key in on)}
            for order, among in product(("input", "lowest", "uncertain"), (None, everything)):
                query = Query(**dict(on), order=order, among=among)
                places = [p for p in list_places(store, corpus, model, query) if p > 0]
                assert sorted(places) == sorted(wanted), query
                scores = [rows[place].prediction.score for place in places]
                assert order != "lowest" or scores == sorted(scores)


def test_no_search_is_a_syntax_error(demo_store):
    with open_store(demo_store) as store:
        corpus = get_corpus(store, "sample-cameras")
        everything = set(list_places(store, corpus, Pipeline().keys, Query()))

        @given(st.text() | st.text("\"'*-:()^ NOTAND18\0"))
        def search(typed):
            found = list_places(store, corpus, Pipeline().keys, Query(search=typed, entity=typed))
            assert set(found) <= everything

        search()


def test_a_pair_is_among_those_that_contain_its_fragments(demo):
    pair = demo.lines(*BROWSE)[0]["id"]
    fragments = demo.json("explain", pair)["fragments"]
    kinds = {(f["view"], "*" in f["fragment"]): f for f in fragments}
    for each in kinds.values():
        rows = demo.lines(*BROWSE, "--containing", each["fragment"], "--view", each["view"])
        assert pair in [row["id"] for row in rows], each
    assert not demo.lines(*BROWSE, "--containing", "[zebra]")


def test_labels_and_roles_are_corrected_shown_and_undone(texts):
    cmpwb = texts("The K9 is sharper than the ZX5 in daylight.")
    pair = cmpwb.json("show", 1)["id"]
    assert cmpwb.json("label", pair, "--winner", "b") == {"id": pair, "label": 1, "winner": "b"}
    assert cmpwb.json("label", pair, "--accept")["winner"] == "b"
    assert "ground: daylight" in cmpwb("label", 1, "--role", "ground=daylight").replace("in ", "")
    shown = cmpwb("show", pair)
    assert all(words in shown for words in ("ZX5 beats K9", "#entity", "daylight]ground"))
    assert [cmpwb.json("label", "--undo")["undone"] for _ in "123"] == ["1:structures", pair, pair]
    with pytest.raises(CmpwbError, match="no correction"):
        cmpwb("label", "--undo")
