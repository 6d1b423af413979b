import shutil
from pathlib import Path

from typer.testing import CliRunner

from cmpwb.cli.main import app
from cmpwb.language.parser_folder import BUNDLED_FOLDER

TEXT = "The K9 is sharper than the ZX5 and it rocks the best lens."


def types(record, *fields):
    listed = (s for field in fields or ["structures"] for s in record.get(field, ()))
    return {
        record["text"][s["predicate"]["start"] : s["predicate"]["end"]]: s["type"] for s in listed
    }


def shown(cmpwb, *options):
    return types(cmpwb.json("label", 1, *options), "structures", "predicted_structures")


def test_predicates_are_added_retyped_deleted_and_exported(cmpwb, add, exported):
    add("c", TEXT)
    assert shown(cmpwb) == {"sharper": "greater", "best": "superlative"}
    changed = cmpwb.json("label", 1, "--predicate", "sharper", "--type", "excessive", "--negated")
    assert [role["role"] for role in changed["structure"]["roles"]] == ["figure"]
    assert changed["structure"]["negated"]
    cmpwb("label", 1, "--predicate", "rocks", "--type", "greater", "--role", "ground=lens")
    cmpwb("label", 1, "--predicate", "best", "--delete")
    wanted = {"sharper": "excessive", "rocks": "greater"}

    shutil.copytree(BUNDLED_FOLDER, "other")
    Path("other/en/pos/spare.pt").write_text("other weights")
    add("c", TEXT, options=["--parser", "other"])
    [record] = exported("c")
    assert shown(cmpwb) == types(record) == wanted
    assert record["partial"] and record["not_predicates"] == [{"start": 48, "end": 52}]
    add("again", record)
    assert exported("again")[0]["not_predicates"] == record["not_predicates"]

    cmpwb("label", 1, "--complete")
    [record] = exported("c")
    assert types(record) == wanted and not {"partial", "not_predicates"} & set(record)
    for _ in range(4):
        cmpwb("label", "--undo")
    assert "structures" not in exported("c")[0] and "best" in shown(cmpwb)


def test_training_learns_from_added_and_deleted_predicates(cmpwb, add):
    shops = [f"We went to the best shop on day {n}." for n in range(4)]
    add("c", "The K9 is the best.", "The K9 trounces the ZX5.", *shops)
    cmpwb("label", 1, "--complete")
    cmpwb("label", 2, "--predicate", "trounces", "--type", "greater", "--role", "ground=ZX5")

    def learned():
        cmpwb("train", "c", "--task", "structures", "--name", "m", "--force")
        return [types(record) for record in cmpwb.lines("predict", "--corpus", "c", "--model", "m")]

    assert all("best" in each for each in learned()[-4:])
    for number in range(3, 7):
        cmpwb("label", number, "--predicate", "best", "--delete")
    found = learned()
    assert found[0]["best"] == "superlative" and not any("best" in each for each in found[-4:])
    assert types(cmpwb.json("predict", "The K9 trounces the ZX5.", "--model", "m"))["trounces"]


def test_blind_labelling_shows_and_keeps_only_your_own(cmpwb, add, exported):
    mentions = [{"start": 4, "end": 6}, {"start": 27, "end": 30}]
    given = {"text": TEXT, "mentions": mentions, "pairs": [{"a": 0, "b": 1, "winner": "a"}]}
    best = {"predicate": {"start": 48, "end": 52}, "type": "superlative", "roles": []}
    add("c", given | {"structures": [best]}, "The Q3 beats the P6.", "I own a Q3 and a P6.")
    cmpwb("predict", "--corpus", "c", "--model", "skip-node", "--quiet")
    assert shown(cmpwb, "--blind") == {} and "beats" not in cmpwb("label", 1, "--blind")
    added = cmpwb.json("label", 1, "--blind", "--predicate", "sharper", "--type", "greater")
    assert added["structure"]["roles"] == [{"role": "figure", "implicit": True}]
    cmpwb("label", 1, "--blind", "--complete")
    assert types(exported("c")[0]) == {"sharper": "greater"}

    def queue(keys, *options):
        words = ["--store", str(cmpwb.store), "label", "--corpus", "c", "--model", "skip-node"]
        return CliRunner().invoke(app, [*words, *options], input=keys, catch_exceptions=False)

    assert "p=" in queue("sss").stderr
    done = queue("ybus?n", "--blind")
    assert "p=" not in done.stderr and "K9 beats" not in done.stderr
    assert done.stdout == "Labelled 2 pairs, with 1 left.\n"
    said = [(r["pairs"][0].get("label"), r["pairs"][0].get("winner")) for r in exported("c")]
    assert said == [(1, None), (None, None), (0, None)]
