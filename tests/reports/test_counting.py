"""What a report counts from claims that are given: the field, a sole subject, and reasons."""

import pytest

from cmpwb.catalogue.catalogue import Catalogue, Entry
from cmpwb.reports.evidence import Evidence
from cmpwb.reports.kinds import Kinds
from cmpwb.reports.profile import Profile
from cmpwb.reports.report import Report
from cmpwb.reports.report_json import report_json
from cmpwb_store.audits import Audit
from cmpwb_store.claims import Claim, Party, Review
from cmpwb_store.records import Corpus


def report_of(*reviews):
    """A review is its subject, then claims such as "Tarn beats ? price", where ? is unnamed."""
    claims = []
    for number, (subject, *said) in enumerate(reviews):
        review = Review(number, f"r{number}", subject, str(number).encode(), {})
        for words in said:
            first, relation, second, topic = (*words.split(), "overall")[:4]
            sides = (
                Party(None, text="my old one") if name == "?" else Party(name, name == subject)
                for name in (first, second)
            )
            claim = Claim(relation, 0.9, *sides, topic, topic, None, words, 0, None)
            claims.append(claim._replace(id=f"{number}:{len(claims)}", review=review))
    entries = {name: Entry(name) for name in ("Tarn", "Brio", "Cuda")}
    catalogue = Catalogue(entries, {}, {}, {}, frozenset(), frozenset())
    kinds = Kinds(Evidence("m", claims, catalogue, "product", 0.45, Audit()))
    return Report(Corpus(1, "c", "", None), "m", claims, len(reviews), kinds, Audit(), 0.45)


def test_games_against_the_field_rank_products_and_change_no_named_count():
    found = report_json(
        report_of(
            *[("Tarn", "Tarn beats ? price", "Tarn beats ? size")] * 30,
            *[("Brio", "? beats Brio")] * 25,
            *[("Brio", "Brio beats ?")] * 5,
            ("Brio", "? beats ?"),
        )
    )
    assert (found["games"], found["field_games"], found["head_to_head"]) == (0, 60, [])
    keys = ("entity", "wins", "losses", "field_wins", "field_losses", "tier")
    assert [tuple(entry[key] for key in keys) for entry in found["ranking"]] == [
        ("Tarn", 0, 0, 30, 0, 1),
        ("Brio", 0, 0, 5, 25, 2),
    ]


def test_a_review_that_names_the_opponent_gives_no_second_game_against_the_field():
    report = report_of(("Tarn", "Tarn beats Brio price", "Tarn beats ? size"))
    assert (len(report.games), report.field_games) == (1, [])


@pytest.mark.parametrize(("elsewhere", "sole"), [(0, "Tarn"), (2, "Tarn"), (30, None)])
def test_one_products_reviews_keep_their_plain_record(elsewhere, sole):
    report = report_of(
        *[("Tarn", "Tarn beats Brio price")] * 9,
        *[("Tarn", "Brio beats Tarn price")] * 37,
        *[("Brio", "Tarn beats Brio price")] * elsewhere,
    )
    found = report_json(report.about(["Tarn"]))
    [rival] = found["profile"]["rivals"]
    assert found["sole_subject"] == sole
    assert (rival["verdict"] == "behind") == bool(found["profile"]["weaknesses"]) == bool(sole)
    low, high = found["home_advantage_interval"]
    assert (low < 0 < high) == bool(sole) and not report.tiers[: bool(sole)]


def test_a_few_reviews_among_posts_make_no_sole_subject():
    posts = [(None, "Tarn beats Brio")] * 9
    assert report_of(*posts, ("Tarn", "Tarn beats Brio")).sole_subject is None


def test_a_moves_reasons_are_its_own_reviews_topics_that_favour_the_new_product():
    move = "Brio replaces Tarn"
    report = report_of(
        ("Tarn", move, "Brio beats Tarn price", "Brio beats ? price", "Tarn beats Brio size"),
        ("Brio", move, "Brio beats ? price", "Brio beats Tarn signal", "Brio beats Tarn"),
        ("Tarn", move, "Cuda beats Tarn speed", "Brio beats Cuda speed"),
        ("Tarn", "Brio beats Tarn battery"),
        ("Tarn", "? replaces Tarn", "? beats Tarn signal"),
        ("Tarn", "? replaces Tarn", move),
        ("Tarn", "Tarn replaces ?"),
    )
    found = report_json(report)
    price, signal = {"topic": "price", "count": 2}, {"topic": "signal", "count": 1}
    assert found["moves"] == [
        {"from": "Tarn", "to": "Brio", "count": 4, "reasons": [price, signal]}
    ]
    assert found["departures"] == [{"from": "Tarn", "count": 1, "reasons": [signal]}]
    why = report.reasons(Profile(report, "Tarn").left)
    sources = {topic: [quote.review.source for quote in quotes] for topic, quotes in why.items()}
    assert sources == {"price": ["r0", "r1"], "signal": ["r1", "r4"]}
