import pytest
from openpyxl import load_workbook

from cmpwb.catalogue.catalogue import Catalogue, Entry
from cmpwb.reports.brief import product_brief
from cmpwb.reports.evidence import Evidence
from cmpwb.reports.kinds import Kinds
from cmpwb.reports.profile import Profile
from cmpwb.reports.report import Report
from cmpwb_store.audits import Audit
from cmpwb_store.claims import Claim, Party, Review
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus

ALTO, BRIO, CUDA = "Acme Alto", "Bolt Brio", "Acme Cuda"


def report(market, *arguments):
    return market.json("report", "--corpus", "m", *arguments)


def test_a_review_is_one_game_and_one_for_each_topic(market):
    [matchup] = report(market, "Brio", "Cuda")["head_to_head"]
    assert (matchup["a_wins"], matchup["b_wins"]) == (1, 0)
    counts = {each["aspect"]: (each["a_wins"], each["b_wins"]) for each in matchup["aspects"]}
    assert counts == {"price": (1, 0), "screen": (1, 0), "battery": (0, 1)}
    [level] = [entry for entry in report(market)["ranking"] if entry["few_games"]]
    assert (level["wins"], level["losses"], level["draws"]) == (0, 0, 1)


def test_the_profile_calls_only_clear_leads(market):
    found = report(market, "alto")
    profile = found["profile"]
    assert (found["reviews"], found["reviews_with_claims"]) == (80, 73)
    assert found["home_advantage"] > 0
    assert profile["entity"] == ALTO
    assert [each["topic"] for each in profile["strengths"]] == ["battery"]
    assert profile["weaknesses"][0]["topic"] == "price"
    first = profile["rivals"][0]
    assert [first[k] for k in ("entity", "wins", "losses", "verdict")] == [
        BRIO,
        28,
        20,
        "unsettled",
    ]
    assert profile["came_from"] == [{"entity": BRIO, "count": 4, "reasons": []}]
    assert profile["left_for"] == [{"entity": CUDA, "count": 1, "reasons": []}]
    assert found["moves"][0] == {"from": BRIO, "to": ALTO, "count": 4, "reasons": []}
    assert found["topics"][0] == {"topic": "battery", "claims": 29}
    shown = " ".join(market("report", "--corpus", "m", "alto", "--period", "year").split())
    assert (
        "Main rival: Bolt Brio Of 48 reviews" in shown and "Why people leave it: not said" in shown
    )


def test_trends_topics_and_filters(market):
    trend = report(market, "--period", "quarter")["trend"]
    alto = {row["period"]: (row["wins"], row["losses"]) for row in trend if row["entity"] == ALTO}
    assert list(alto.items())[:2] == [("2021-Q1", (10, 0)), ("2021-Q3", (0, 8))]
    assert report(market, "--topic", "Price")["ranking"][0]["entity"] == BRIO
    assert report(market, "--where", f"product={CUDA}")["reviews"] == 17
    groups = report(market, "--by", "brand")["groups"]
    assert [(group["value"], group["reviews"]) for group in groups] == [("Acme", 54), ("Bolt", 26)]
    with pytest.raises(CmpwbError, match="The topics are: battery"):
        report(market, "--topic", "smell")


def test_brands_are_rolled_up_without_games_against_themselves(market):
    [matchup] = report(market, "--level", "brand", "Alto", "Bolt")["head_to_head"]
    assert [matchup[key] for key in ("a", "b", "a_wins", "b_wins")] == ["Acme", "Bolt", 28, 21]


def test_a_trend_needs_dates(cmpwb, tmp_path):
    (tmp_path / "a.txt").write_text("The X2 is slower than the Z5.\n")
    cmpwb("ingest", "a.txt", "--corpus", "c")
    with pytest.raises(CmpwbError, match="--date-column"):
        cmpwb("report", "--corpus", "c", "--period", "year")


def test_the_workbook_has_the_pages_tables_after_its_released_columns(market):
    market("report", "--corpus", "m", "--out", "r.xlsx")
    book = {sheet.title: list(sheet.values) for sheet in load_workbook("r.xlsx")}
    assert " ".join(book["Ranking"][0][:8]) == "rank entity wins losses strength low high league"
    assert (ALTO, BRIO, False, 28, 20) in [row[:5] for row in book["Rivals"]]
    assert (ALTO, "battery", 28, 0) in [row[:4] for row in book["Topics"]]
    assert ("2021", ALTO, 10, 8) in [row[:4] for row in book["Trend"]]
    assert book["Moves"][1] == (BRIO, ALTO, 4, None) and len(book["Move quotes"]) == 6
    assert len(book["Quotes"]) - 1 == report(market)["comparisons"]


def test_generations_and_brands_alone_are_no_main_rival_and_take_no_place():
    others = ["Acme Alto (earlier)"] * 30 + ["Bolt"] * 20 + [BRIO] * 12
    claims = [
        Claim(
            "beats", 0.9, Party(ALTO, True), Party(other), "size", "size", None, "", 0, None
        )._replace(id=f"{n}:1", review=Review(n, str(n), ALTO, bytes([n]), {}))
        for n, other in enumerate(others)
    ]
    entries = [Entry(ALTO, brand="Acme"), Entry(BRIO, brand="Bolt"), Entry("Bolt", "brand")]
    catalogue = Catalogue({e.name: e for e in entries}, {}, {}, {}, frozenset(), frozenset())
    kinds = Kinds(Evidence("m", claims, catalogue, "product", 0.45, Audit()))
    whole = Report(Corpus(1, "c", "", None), "m", claims, len(claims), kinds, Audit(), 0.45)
    profile = Profile(whole, ALTO)
    assert (
        list(profile.generations) == ["Acme Alto (earlier)"] and profile.topics["size"].wins == 32
    )
    assert product_brief(profile).findings[0].heading == f"Main rival: {BRIO}"
    assert "No review tells of leaving it." in product_brief(profile).gaps
    assert {entry.entity for entry in whole.ranked} == {ALTO, BRIO}
    assert kinds.label("Bolt") == "Bolt (brand alone)"
