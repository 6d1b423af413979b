import csv
import shutil
from pathlib import Path

import pytest

from cmpwb.corrections.claims import linked_claims
from cmpwb.models.files import bundled_file
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.errors import CmpwbError

HEADER = ("id", "product", "brand", "text")
REVIEWS = [
    ("r1", "Honda Accord", "Honda", "It has better seats than the camry."),
    ("r2", "Honda Accord", "Honda", "The price is better than the Toyota Camry LE."),
    ("r3", "Toyota Camry", "Toyota", "Much better gas mileage than my 2002 Camry."),
    ("r4", "Toyota Camry", "Toyota", "It has a better stereo than my Honda."),
    ("r5", "Toyota Camry", "Toyota", "The seats are better than in the Borgward Isabella."),
    ("r6", "Honda Accord", "Honda", "It is much better than the Bella."),
]


def write(path, rows, **options):
    with Path(path).open("w", newline="", encoding=options.pop("encoding", "utf-8")) as file:
        csv.writer(file, **options).writerows(rows)


@pytest.fixture(scope="module")
def read_store(tmp_path_factory, run_on):
    folder = tmp_path_factory.mktemp("catalogue")
    write(folder / "reviews.csv", [HEADER, *REVIEWS])
    run = run_on(folder / "cmpwb.db")
    run("ingest", folder / "reviews.csv", "--corpus", "c", "--subject-column", "product")
    run("claims", "--corpus", "c")
    return run.store


@pytest.fixture
def run(cmpwb, read_store):
    shutil.copy(read_store, cmpwb.store)
    return cmpwb


def losers(run):
    return {c["source"]: c["second"]["entity"] for c in run.lines("claims", "--corpus", "c")}


def topics(run):
    return {c["source"]: c["topic"] for c in run.lines("claims", "--corpus", "c")}


def exported(run):
    run("entities", "export", "table.csv", "--corpus", "c", "--force")
    with Path("table.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row[0]: row for row in csv.reader(file)}


def test_claims_are_linked_and_roll_up_to_brands(run):
    assert losers(run) == {
        "r1": "Toyota Camry",
        "r2": "Toyota Camry",
        "r3": "Toyota Camry (earlier)",
        "r4": "Honda",
        "r5": "Borgward Isabella",
        "r6": "Bella",
    }
    with open_store(run.store) as store:
        claims = linked_claims(store, get_corpus(store, "c"), bundled_file(), level="brand")
    sides = {c.review.source: (c.first.entity, c.second.entity) for c in claims}
    assert (sides["r1"], sides["r5"]) == (("Honda", "Toyota"), ("Toyota", "Borgward Isabella"))
    suggested = run.json("entities", "suggest", "--corpus", "c")
    assert [each["name"] for each in suggested] == ["Bella", "Borgward Isabella", "Honda"]
    assert suggested[0] == {"name": "Bella", "sentences": 1, "example": REVIEWS[5][3]}
    shown = run("entities", "show", "camry", "--corpus", "c")
    assert "Toyota Camry LE" in shown and "Accord" not in shown


def test_stored_layers_are_used_until_the_corpus_changes(run, monkeypatch):
    before = losers(run)
    with monkeypatch.context() as patch:
        patch.setattr("cmpwb.catalogue.building.build_catalogue", None)
        patch.setattr("cmpwb.catalogue.grouping.group_aspects", None)
        assert losers(run) == before
    write("more.csv", [HEADER, ("r7", "Tesoro Bella", "Tesoro", "Fine.")])
    run("ingest", "more.csv", "--corpus", "c", "--subject-column", "product")
    assert losers(run)["r6"] == "Tesoro Bella"


def test_edits_outlive_reading_again(run):
    run("entities", "merge", "bella", "Borgward Isabella", "--corpus", "c")
    run("entities", "split", "Toyota Camry LE", "--corpus", "c")
    run("entities", "merge", "Toyota Camry", "--into", "Camry (all)", "--corpus", "c")
    run("topics", "rename", "seats", "Seating", "--corpus", "c")
    run("topics", "merge", "gas mileage", "price", "--into", "Costs", "--corpus", "c")
    run("topics", "move", "stereo", "--to", "Sound", "--corpus", "c")
    Path("list.txt").write_text("Honda Accord\n")
    run("entities", "set", "list.txt", "--corpus", "c")
    assert losers(run) == {
        "r1": "Camry (all)",
        "r2": "Toyota Camry LE",
        "r3": "Camry (all) (earlier)",
        "r4": "Honda",
        "r5": "Borgward Isabella",
        "r6": "Borgward Isabella",
    }
    assert list(topics(run).values()) == [
        "Seating",
        "Costs",
        "Costs",
        "Sound",
        "Seating",
        "overall",
    ]
    assert run.json("topics", "show", "costs", "--corpus", "c") == [
        {"topic": "Costs", "claims": 2, "aspects": {"gas mileage": 1, "price": 1}}
    ]
    run("topics", "add", "refunds", "refund*", "--corpus", "c")
    run("entities", "reset", "--corpus", "c", "--yes")
    assert run.json("topics", "show", "refunds", "--corpus", "c")[0]["words"] == ["refund*"]
    assert (losers(run)["r6"], topics(run)["r1"]) == ("Bella", "Seating")
    run("topics", "reset", "--corpus", "c", "--yes")
    assert topics(run)["r1"] == "seats"


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_a_table_that_is_not_edited_changes_nothing(run, name):
    run("entities", "export", name, "--corpus", "c")
    assert run.json("entities", "import", name, "--corpus", "c") == {"rows": 6, "changed": 0}


@pytest.mark.parametrize("saved", [{}, {"delimiter": ";", "encoding": "utf-16"}])
def test_an_edited_table(run, saved):
    rows = exported(run)
    rows["Bella"][1] = "Junk"
    rows["Toyota Camry"][0] = "=Camry"
    rows["Borgward Isabella"][2:4] = "Borgward", "Honda Accord"
    write("table.csv", rows.values(), **saved)
    assert run.json("entities", "import", "table.csv", "--corpus", "c")["changed"] == 3
    found = losers(run)
    assert (found["r1"], found["r2"], found["r6"]) == ("=Camry", "=Camry", None)
    rows = exported(run)
    assert rows["'=Camry"][1:3] == ["product", "Toyota"]
    assert rows["Borgward Isabella"][2:4] == ["Borgward", "Honda Accord"]
    assert run.json("entities", "import", "table.csv", "--corpus", "c")["changed"] == 0


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "no column headed `name`"),
        ("name,kind\nBella,junk\nHonda,maker\n", "line 3: the kind is 'maker'"),
        ("name,aliases\nA1,camry\nB1,Camry\n", "line 3: 'Camry' would name both"),
        ("name,aliases\nBella,x\n,camry\n", "line 3 has aliases but no name"),
        ("name,successor\nBella,Honda Accord\nHonda Accord,Bella\n", "its own successor"),
    ],
)
def test_a_bad_table_changes_nothing(run, table, message):
    before = exported(run)
    Path("bad.csv").write_text(table)
    with pytest.raises(CmpwbError, match=f"bad.csv: .*{message}"):
        run("entities", "import", "bad.csv", "--corpus", "c")
    assert exported(run) == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("entities", "merge", "Borgwart Bella", "Honda"), "no 'Borgwart Bella'. Did you mean"),
        (("entities", "merge", "Bella", "--into", "?"), "is no name"),
        (("entities", "split", "Honda Accord"), "an entry of its own already"),
        (("entities", "export", "table.pdf"), "must end in .csv or .xlsx"),
        (("topics", "rename", "wheels", "tyres"), "no topic 'wheels'. The topics are: .*seats"),
        (("topics", "rename", "overall", "all"), "stays as it is"),
        (("topics", "move", "wheels", "--to", "seats"), "No claim has the aspect"),
    ],
)
def test_mistakes_are_named(run, words, message):
    with pytest.raises(CmpwbError, match=message):
        run(*words, "--corpus", "c")


def test_an_aspect_that_only_a_correction_has_can_be_moved(run):
    run("label", "6:1", "--aspect", "wipers")
    run("topics", "move", "wipers", "--to", "Weather", "--corpus", "c")
    assert topics(run)["r6"] == "Weather"


def test_an_aspect_that_is_taken_for_a_name_belongs_to_the_subject(cmpwb):
    rows = [(n, "Kestrow R20", "", f"The autofocus beats the K9's {n} times.") for n in range(4)]
    rows += [(n, "Kestrow R20", "", f"Better autofocus than the Z{n}.") for n in range(4, 8)]
    write("r.csv", [HEADER, ("r", "Kestrow R20", "", "Autofocus is worse than the K9."), *rows])
    cmpwb("ingest", "r.csv", "--corpus", "c", "--subject-column", "product")
    assert losers(cmpwb)["r"] == "Kestrow R20"
