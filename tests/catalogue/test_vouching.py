"""Corpora whose claims are stored as written here, whatever a reader would say."""

import csv
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cmpwb.catalogue.building import build_catalogue
from cmpwb.catalogue.found import Found, Use
from cmpwb.corrections.catalogue_edits import split_name_off
from cmpwb.models.files import bundled_file
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store.catalogue import Edits, Subject
from cmpwb_store.claims import Claim, Party, Reading
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.layers import add_layers
from cmpwb_store.reviews import document_numbers, load_documents

THIS = "this one"


def stored(run, claims, subject="", *, chatter=(), listed=()):
    """Each of `claims` is a review: (first, relation, second). `chatter` makes no claim."""
    rows, readings = [("id", "product", "text")], {}
    for number, (first, relation, second) in enumerate(claims):
        text = f"{first} {relation} {second}, says writer {number}."
        sides = [
            Party(subject, True) if name == THIS else Party(name, False, name, at, at + len(name))
            for name, at in ((first, 0), (second, text.rindex(second)))
        ]
        claim = Claim(
            relation, 0.9, *sides, "overall", "overall", relation, text, 0, len(first) + 1
        )
        rows.append((f"r{number}", subject, text))
        readings[f"r{number}"] = Reading((), (claim,))
    rows += [(f"c{n}", subject, f"{text} Writer {n}.") for n, text in enumerate(chatter)]
    with Path("r.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    Path("list.txt").write_text("\n".join(listed))
    flags = ["--subject-column", "product"] * bool(subject) + ["--entities", "list.txt"] * bool(
        listed
    )
    run("ingest", "r.csv", "--corpus", "c", *flags)
    with open_store(run.store) as store:
        corpus = get_corpus(store, "c")
        values = [
            (number, d.text, d.subject, readings.get(d.id, Reading()).row())
            for number, d in load_documents(store, document_numbers(store, corpus)).items()
        ]
        fingerprint = Pipeline(bundled_file(), corpus.entities).fingerprint("claims")
        add_layers(store, "claims", "bundled", fingerprint, values)
    return lambda *words: run.json("report", "--corpus", "c", *words)


def names(rows):
    return [row["entity"] for row in rows]


CARRIER = [
    *[("Orbix", "beats", THIS)] * 5,
    *[("Orbix", "replaces", THIS)] * 2,
    *[(THIS, "beats", "Quill")] * 2,
    *[("Dunmere", "beats", THIS)] * 2,
    ("Priya", "beats", THIS),
    ("Priya", "replaces", "Orbix"),
    (THIS, "replaces", "Zephtel"),
]
TOWN = ["I live in Dunmere."] * 23


def test_a_name_needs_several_writers_who_use_it_as_a_product(cmpwb):
    report = stored(cmpwb, CARRIER, "Tarn", chatter=TOWN * 2)
    found = report("Tarn")
    assert names(found["profile"]["rivals"]) == ["Orbix", "Quill"]
    assert [(move["from"], move["to"]) for move in found["moves"]] == [("Tarn", "Orbix")]
    hidden = {row["entity"]: (row["games"], row["moves"]) for row in found["unconfirmed"]}
    assert hidden == {"Priya": (1, 0), "Zephtel": (0, 1)}
    assert "Priya" in names(found["ranking"])
    assert names(report("priya")["profile"]["rivals"]) == ["Tarn"]


def test_a_word_that_is_seldom_compared_is_unconfirmed(cmpwb):
    assert "Dunmere" not in names(stored(cmpwb, CARRIER, "Tarn")()["unconfirmed"])
    assert "Dunmere" in names(stored(cmpwb, CARRIER, "Tarn", chatter=TOWN)()["unconfirmed"])


def test_the_list_vouches_for_a_name_and_a_report_can_keep_to_it(cmpwb):
    report = stored(cmpwb, CARRIER, "Tarn", listed=["Quill", "Zephtel"])
    assert "Zephtel" in [move["from"] for move in report()["moves"]]
    only = report("--only-listed")
    assert set(names(only["ranking"])) == {"Tarn", "Quill"} and not only["unconfirmed"]
    assert [(move["from"], move["to"]) for move in only["moves"]] == [("Zephtel", "Tarn")]
    assert names(report("Orbix", "--only-listed")["profile"]["rivals"]) == ["Tarn"]


def test_keeping_to_a_list_needs_one(cmpwb):
    with pytest.raises(CmpwbError, match=r"needs a product list.*entities set"):
        stored(cmpwb, CARRIER[:1], "Tarn")("--only-listed")


def test_initials_respellings_and_trims_of_the_subject_are_not_where_owners_come_from(cmpwb):
    own = ["NA", "Northern Airwys", "GX-L", "Northern Airways GX-L"]
    claims = [(THIS, "replaces", name) for name in [*own[:3], "Orbix"] * 3]
    report = stored(cmpwb, [*claims, (own[3], "beats", "Orbix")], "Northern Airways")
    assert names(report("NA")["profile"]["came_from"]) == ["Orbix"]


def test_a_rival_is_no_brand_alone_for_a_few_longer_names_and_a_carrier_has_no_past(cmpwb):
    others = ["Orbix"] * 20 + ["Orbix Lines", "Orbix Shop", "Orbix 4G"]
    claims = [(name, "beats", THIS) for name in others] + [("Tarn", "ties", "Orbix")] * 32
    found = stored(cmpwb, [*claims, (THIS, "replaces", "old Tarn")], "Tarn")()
    assert {row["entity"]: row["kind"] for row in found["ranking"]}["Orbix"] == "product"
    assert not found["moves"] and "Tarn (earlier)" in names(found["unconfirmed"])


def test_a_trim_that_is_often_spelled_out_is_no_place_to_come_from(cmpwb):
    claims = [(THIS, "replaces", name) for name in ("Heron Touring", "Heron 3")] * 6
    moves = stored(cmpwb, claims, "Heron")()["moves"]
    assert [move["from"] for move in moves] == ["Heron (earlier)", "Heron 3"]


def test_any_name_merges_into_any_other(cmpwb):
    claims = [*[(THIS, "replaces", "Tarn")] * 2, *[(THIS, "beats", "Orbix")] * 3]
    report = stored(cmpwb, claims, "Tarn")
    assert [move["from"] for move in report()["moves"]] == ["Tarn (earlier)"]
    cmpwb("entities", "merge", "Tarn (earlier)", "Orbix", "--corpus", "c")
    assert [move["from"] for move in report()["moves"]] == ["Orbix"]
    cmpwb("label", "3:1", "--second", "Never Typed")
    assert names(report("Tarn")["profile"]["rivals"]) == ["Orbix", "Never Typed"]
    cmpwb("entities", "merge", "Never Typed", "Orbix", "--corpus", "c")
    assert names(report("Tarn")["profile"]["rivals"]) == ["Orbix"]


def test_a_lead_that_depends_on_two_names_comes_with_the_command_that_joins_them(cmpwb):
    claims = [*[("Quill 2", "beats", "Orbix")] * 9, *[("Orbix", "beats", "Quill")] * 24]
    report = stored(cmpwb, claims)
    [twins] = report("Quill 2")["possible_twins"]
    assert twins["changes_lead"] and "goes 9–0, and the two together go 9–24" in twins["text"]
    cmpwb(*shlex.split(twins["command"])[1:])
    found = report("Quill 2")
    [rival] = found["profile"]["rivals"]
    assert (rival["wins"], rival["losses"], found["possible_twins"]) == (9, 24, [])


def forum(counts, claims=()):
    uses = [
        Use(bytes([writer]), None, name, other, 0.9)
        for writer, pair in enumerate(claims)
        for name, other in (pair, pair[::-1])
    ]
    found = Found({}, {(name, None): n for name, n in counts.items()}, {}, lambda *_: 0, uses)
    return build_catalogue(found, None, Edits())


def test_a_product_takes_its_commonest_clean_spelling():
    counts = {"Marlin Code": 90, "marlin": 80, "MC": 40, "Marlin Max": 4, "Marlin Pro": 3}
    counts |= {"Orbix": 200, "Orbix CLI": 20, "Orbix Web": 3, "Orbix Pro": 3, "Orbx CLI": 0}
    counts |= {"Quill": 30, "Quill CLI": 9, "Zed CLI": 2, "CLI": 8}
    counts |= {"QPT-5": 60, "qpt5": 30, "yolo qpt5 orbix": 1, "Lark": 30, "Orbix Lark": 1}
    wanted = dict.fromkeys(("marlin", "MC"), "Marlin Code") | {
        "Orbix CLI": "Orbix",
        "Quill CLI": "Quill",
        "qpt5": "QPT-5",
        "Lark": "Lark",
        "CLI": "CLI",
    }
    catalogue = forum(counts, [("CLI", "Orbix")] * 5)
    assert {name: catalogue.link(name, None) for name in wanted} == wanted
    assert catalogue.resolve("Marlin") == "Marlin Code"
    assert split_name_off(Edits(), catalogue, "Marlin", None) == "Marlin"
    assert "CLI" in catalogue.unconfirmed and "Orbix" not in catalogue.unconfirmed


def test_a_word_that_several_names_may_end_with_makes_no_other_product():
    counts = {"Lark": 9, "Lark Mobile": 5, "Quill": 6, "Quill Mobile": 4}
    counts |= {"Seven": 12, "7": 30, "7 Mobile": 5, "Orbix": 90, "Orbix Mobile": 1, "Orbix 7": 1}
    counts |= {"Orbix Home": 2, "Orbix Air": 3}
    catalogue = forum(counts)
    found = [catalogue.link(name, None) for name in ("7", "7 Mobile", "Orbix Mobile", "Orbix Air")]
    assert found == ["Seven", "Seven", "Orbix", "Orbix Air"]


def test_names_that_writers_set_against_each_other_stay_apart():
    counts = {"Heron": 20, "Heron Touring": 15}
    assert forum(counts).link("Heron", None) == "Heron Touring"
    apart = forum(counts, [("Heron", "Heron Touring")] * 3)
    assert (apart.link("Heron", None), apart.twins) == ("Heron", ())


@pytest.mark.parametrize(("own_word", "meant"), [(30, "Tarn Norland"), (900, "Tarn")])
def test_a_brand_is_its_one_product_if_writers_call_it_so(own_word, meant):
    said = {"Tarn": 1000, "Norland": own_word}
    found = Found(
        {"Tarn Norland": Subject(500, "Tarn")},
        {("Tarn", "Tarn Norland"): 40},
        {},
        lambda words, most: min(most, said.get(words, 0)),
    )
    catalogue = build_catalogue(found, None, Edits())
    assert catalogue.resolve("tarn") == meant
    assert ("Tarn Norland" in catalogue.ageless) == (own_word == 30)


_WORDS = st.sampled_from("Orva orva Lumo OL CLI 7 6s Pro 2004 old - é".split())
_NAMES = st.lists(_WORDS, min_size=1, max_size=3).map(" ".join)


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.tuples(_NAMES, _NAMES, st.integers(1, 12)), max_size=8))
def test_twins_are_two_confirmed_entries(rows):
    counts = {name: count for *pair, count in rows for name in pair}
    catalogue = forum(counts, [(a, b) for a, b, count in rows for _ in range(count)])
    assert catalogue.unconfirmed <= set(catalogue.entries)
    for pair in catalogue.twins:
        assert len(set(pair)) == 2 and set(pair) <= set(catalogue.entries) - catalogue.unconfirmed
