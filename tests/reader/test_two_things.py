"""Smoke tests of the bundled models on two named things, and properties of the referee's input."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cmpwb as api
from cmpwb.language.encoder.encoder import Pieces
from cmpwb.reader.component import FOLDER
from cmpwb.reader.referee import Question, Text, passage
from cmpwb.reader.sides import products
from cmpwb_store.claims import Party


def wins(text, subject=None):
    claims = api.load()(text, subject).claims
    return {(c.first.name, c.second.name, c.aspect) for c in claims if c.relation == "beats"}


def compared(text, **options):
    return {(p.a.text, p.b.text) for p in api.load(**options)(text).pairs if p.compared}


def test_a_difference_is_compared_and_favours_nobody():
    doc = api.load()("John is taller than Sam.")
    assert [(p.a.text, p.b.text, p.compared, p.winner) for p in doc.pairs] == [
        ("John", "Sam", True, None)
    ]
    assert doc.claims == []


@pytest.mark.parametrize(
    "text",
    [
        "The Vela X2 is no quieter than the Orin Z5.",
        "The advert says that the Vela X2 is faster than the Orin Z5.",
        "Is the Vela X2 faster than the Orin Z5?",
    ],
)
def test_what_is_not_asserted_is_no_comparison_and_no_win(text):
    assert (compared(text), wins(text)) == (set(), set())


def test_each_side_can_win_its_own_aspect():
    assert wins("The Vela X2 wins on price and the Orin Z5 wins on build.") == {
        ("Vela X2", "Orin Z5", "price"),
        ("Orin Z5", "Vela X2", "build"),
    }


def test_the_subjects_name_is_never_split():
    doc = api.load()("The Tarn T8 Max has better suction than the Brio M4.", "Brio M4")
    assert [(c.first.name, c.second.name, c.second.subject) for c in doc.claims] == [
        ("Tarn T8 Max", "Brio M4", True)
    ]
    assert [name.text for name in doc.names] == ["Tarn T8 Max"]


def test_lower_case_codes_are_names_and_jargon_is_not():
    doc = api.load()("imo the qx700s has way better ANC than the zb4")
    assert [name.text for name in doc.names] == ["qx700s", "zb4"]


def test_joined_mentions_take_the_models_name_but_editions_stay_apart():
    brand, model, plain, pro = (Party(name, False, name) for name in ("orin", "z5", "K9", "K9 Pro"))
    renamed = products([brand, model, plain, pro], [[brand, model], [plain, pro]], None)
    assert [party.entity for party in renamed.values()] == ["z5", "z5", "K9", "K9 Pro"]


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("Tea is cheaper than coffee.", ("Tea", "coffee")),
        ("The night bus is slower than the train.", ("night bus", "train")),
        ("The Vela X2 has a better screen than my tablet.", ("Vela X2", "my tablet")),
    ],
)
def test_a_figure_and_a_ground_are_mentions_where_there_is_no_list(text, pair):
    assert compared(text) == {pair}
    assert api.load(entities=["K9"])(text).pairs == []


def test_a_stored_figure_and_ground_keep_their_label_through_a_later_ingest(cmpwb, tmp_path):
    (tmp_path / "a.txt").write_text("Tea is cheaper than coffee.\n")
    (tmp_path / "b.csv").write_text("product,text\nVela X2,It came on time.\n")
    cmpwb("ingest", "a.txt", "--corpus", "c")
    [pair] = cmpwb.lines("predict", "--corpus", "c")[0]["pairs"]
    cmpwb("label", pair["id"], "--winner", "b")
    gold = {"gold": {"label": 1, "winner": "b"}}
    cmpwb("ingest", "b.csv", "--corpus", "c", "--subject-column", "product")
    assert cmpwb.json("evaluate", "--corpus", "c")["pairs"]["count"] == 1
    assert cmpwb.lines("predict", "--corpus", "c")[0]["pairs"] == [pair | gold]


DEFINITION = (FOLDER / "shared-tokenizer.json").read_text(encoding="utf-8")
PIECES, SPELT = Pieces(DEFINITION), [piece for piece, _ in json.loads(DEFINITION)["model"]["vocab"]]


@given(st.data(), st.lists(st.booleans(), min_size=4, max_size=400), st.booleans())
def test_a_passage_is_short_has_both_sides_and_hides_their_names(data, stops, reviewed):
    spots = st.lists(st.integers(0, len(stops) - 1), min_size=2, max_size=4, unique=True)
    one, *others = ([range(spot, spot + 1)] for spot in data.draw(spots))
    second = sorted((place for [place] in others), key=min)
    forms = ["word"] * len(stops)
    for place in (*one, *second):
        forms[place.start] = "secret"
    text = Text(forms, np.ones(len(stops)), np.cumsum(stops))
    read = passage(PIECES, text, Question(one, second, reviewed))
    said, statement, _ = "".join(SPELT[piece] for piece in read.ids).split("[SEP]")
    assert "Alpha" in said and "Bravo" in said and "secret" not in said
    assert statement == "▁Alpha▁beats▁Bravo" and len(read.ids) < 100
