import pytest
from typer.testing import CliRunner

from cmpwb.cli.main import app
from cmpwb_store.audits import Audit
from cmpwb_store.errors import CmpwbError

ALTO, BRIO, CUDA = "Acme Alto", "Bolt Brio", "Acme Cuda"


def said(market, source):
    quotes = market.json("report", "--corpus", "m", "Alto")["quotes"]
    return [(q["winner"], q["loser"], q["typed_aspect"]) for q in quotes if q["source"] == source]


def audit(market, keys, *options):
    words = ["--store", str(market.store), "audit", "--corpus", "m", *options]
    return CliRunner().invoke(app, words, input=keys, catch_exceptions=False)


def test_changes_to_a_claim_add_up_and_are_undone(market):
    assert said(market, "r1") == [(ALTO, BRIO, "battery")]
    market("label", "1:1", "--reverse")
    assert said(market, "r1") == [(BRIO, ALTO, "battery")]
    market("label", "1:1", "--first", "cuda")
    market("label", "1:1", "--aspect", "weight")
    assert said(market, "r1") == [(CUDA, ALTO, "weight")]
    with pytest.raises(CmpwbError, match="Both sides"):
        market("label", "1:1", "--first", "this")
    market("label", "--undo")
    assert said(market, "r1") == [(CUDA, ALTO, "battery")]


def test_a_missed_claim_is_added_and_can_be_rejected(market):
    adding = ("label", "--corpus", "m", "--first", "this", "--second", "Cuda", "--add")
    added = market.json(*adding, "r80", "--aspect", "price", "--quote", "number 80")
    assert (added["quote"], added["cue"]) == ("Review number 80.", "number 80")
    assert said(market, "r80") == [(ALTO, CUDA, "price")]
    market("label", added["id"], "--reject")
    assert said(market, "r80") == []
    market(*adding, "r1", "--relation", "replaces")
    move = {"from": CUDA, "to": ALTO, "count": 1, "reasons": []}
    assert move in market.json("report", "--corpus", "m")["moves"]
    with pytest.raises(CmpwbError, match="does not say 'absent'"):
        market(*adding, "r80", "--quote", "absent")
    with pytest.raises(CmpwbError, match="no review with the id 'r999'"):
        market(*adding, "r999")


def test_an_audit_gives_the_report_its_precision(market, tmp_path):
    assert "Nobody has audited" in " ".join(market("report", "--corpus", "m").split())
    first = audit(market, "y\nynuy?sq")
    assert first.stdout.startswith("3 of 4 audited claims were right")
    second = audit(market, "nyyyy", "--size", "2")
    drawn = [
        [x for x in r.stderr.splitlines() if x.startswith("Review r")] for r in (first, second)
    ]
    assert drawn[1][0] == drawn[0][-1] and len(drawn[1]) == 2
    figure = market.json("report", "--corpus", "m", "--out", "r.html")["audit"]
    assert figure == {"checked": 6, "right": 4, "precision": 0.667, "low": 0.3, "high": 0.903}
    assert "6 random claims from this corpus found 4 right" in (tmp_path / "r.html").read_text()
    market("label", "--undo")
    market("label", "1:1", "--accept")
    assert market.json("audit", "--corpus", "m", "--size", 0)["checked"] == 5


def test_a_perfect_audit_still_has_an_interval():
    assert Audit(20, 20).interval == pytest.approx((0.839, 1), abs=1e-3)
