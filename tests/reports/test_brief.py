import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from cmpwb.catalogue.catalogue import Catalogue, Entry
from cmpwb.reader.component import MEASURED_PRECISION
from cmpwb.reports.brief import brief, footnote
from cmpwb.reports.evidence import Evidence
from cmpwb.reports.kinds import Kinds
from cmpwb.reports.page import page
from cmpwb.reports.profile import Profile
from cmpwb.reports.quotes import excerpt
from cmpwb.reports.report import Report
from cmpwb.reports.summary import against_count, reliability
from cmpwb_store.audits import Audit
from cmpwb_store.claims import Claim, Party, Review
from cmpwb_store.records import Corpus

WRONG = f"{1 - MEASURED_PRECISION:.0%}"
NAMES = ["Tarn", "Mere", "Loch"]


def said(first, second, topic="overall", quote=None, probability=0.8, relation="beats"):
    quote = quote or f"{first} {relation} {second} on {topic}."
    return Claim(
        relation, probability, Party(first), Party(second), topic, topic, None, quote, 0, 0
    )


def moved(old, new, quote=None):
    return said(new, old, quote=quote, relation="replaces")


def report_of(reviews, *focus, audit=None):
    """Each review is (subject, claims)."""
    claims = [
        claim._replace(
            first=claim.first._replace(subject=bool(subject) and claim.first.entity == subject),
            second=claim.second._replace(subject=bool(subject) and claim.second.entity == subject),
            id=f"{n}:{k}",
            review=Review(n, f"r{n}", subject, str(n).encode(), {}),
        )
        for n, (subject, made) in enumerate(reviews)
        for k, claim in enumerate(made)
    ]
    catalogue = Catalogue({n: Entry(n) for n in NAMES}, {}, {}, {}, frozenset(), frozenset())
    kinds = Kinds(Evidence("m", claims, catalogue, "product", 0.45, Audit()))
    corpus = Corpus(1, "c", "", None)
    return Report(corpus, "m", claims, len(reviews), kinds, audit or Audit(), 0.45, focus=focus)


FORUM = [
    *[(None, [said("Tarn", "Mere", "price"), said("Tarn", "Mere")])] * 14,
    *[(None, [said("Tarn", "Mere", "price"), moved("Mere", "Tarn")])] * 6,
    *[(None, [said("Mere", "Tarn", "speed")])] * 4,
    *[(None, [moved("Mere", None)])] * 2,
    *[(None, [said("Mere", "Loch", "speed")])] * 5,
]


def test_a_brief_names_the_rival_the_weakness_and_the_reason_for_leaving():
    opening = brief(report_of(FORUM, "Mere"))
    assert [(each.heading, each.text, each.sure) for each in opening.findings[:3]] == [
        (
            "Main rival: Tarn",
            "Of 24 posts that compare Mere with Tarn, 20 prefer Tarn (most often on price) and 4 "
            "Mere.",
            "clear",
        ),
        (
            "Where it loses: price",
            "Of 20 comparisons of Mere with a rival on price, 20 favour the rival, most often "
            "Tarn.",
            "clear",
        ),
        (
            "Why people leave it: price",
            "Of 8 posts that tell of leaving Mere (6 for Tarn), 6 prefer the new choice on price.",
            "clear",
        ),
    ]
    assert opening.findings[3].heading == "Where it wins: speed"
    assert opening.advice.startswith("Look first at price: where Mere is furthest behind")


def leaving(*reasons):
    """The finding from reviews that each leave Mere for Tarn, with a (topic, quote, chance)."""
    left = moved("Mere", "Tarn", "I left Mere for Tarn.")
    opening = brief(report_of([(None, [left, said("Tarn", "Mere", *r)]) for r in reasons], "Mere"))
    return next(each for each in opening.findings if each.kind == "leave"), opening.advice


def test_a_handful_of_reviews_make_no_reason_for_leaving():
    found, advice = leaving(*[("price", None, 0.9)] * 4)
    assert found.heading == "Why people leave it: no clear reason"
    assert found.sure == "too few to be sure"
    assert found.text.endswith("4 give a reason: price.") and "leaving" not in advice
    found, advice = leaving(*[("price", None, 0.9)] * 5, *[("speed", None, 0.9)] * 2)
    assert found.heading == "Why people leave it: price" and "reason for leaving" in advice
    assert found.text.endswith("5 prefer the new choice on price and 2 on speed.")


def test_a_reason_for_leaving_is_shown_with_a_quote_that_names_it():
    silent, late = "Tarn beats Mere.", f"{'Well, ' * 40}who knows? It beats them on price"
    reasons = [("price", silent, 1.0)] * 5
    assert leaving(*reasons, ("price", "Is the price lower?", 0.5))[0].json()["quote"] != silent
    # Here the topic is in the part of the quote that is cut.
    found, _ = leaving(("price", silent, 1.0), ("price", late, 1.0))
    assert found.text.endswith("2 give a reason.")
    assert found.json()["quote"] == "I left Mere for Tarn."


def test_a_page_of_posts_says_nothing_of_reviews_owners_or_home_advantage():
    text = re.sub(r"(?s)<(style|script)>.*?</\1>|<[^>]*>", " ", "".join(page(report_of(FORUM))))
    assert not re.findall(r"(?i)review|owner|home|\bpar\b|fair share", text)


def test_a_quote_is_sure_short_names_the_rival_and_is_not_used_twice():
    quotes = {
        "It beats Mere on price.": 0.95,
        "Is Tarn better than Mere on price?": 0.9,
        f"{'Well, ' * 60}Tarn is cheaper than Mere on price.": 0.9,
        "Tarn may just edge Mere on price.": 0.5,
        "Tarn has a lower price than Mere.": 0.85,
        "On price, Tarn beats Mere.": 0.8,
    }
    reviews = [(None, [said("Tarn", "Mere", "price", quote, p)]) for quote, p in quotes.items()]
    chosen = {each.json()["quote"] for each in brief(report_of(reviews, "Mere")).findings}
    assert chosen == set(list(quotes)[-2:])


def test_a_long_quote_is_shortened_around_its_cue():
    quote = "word " * 500 + "better than" + " more" * 500
    sides = Party("a"), Party("b")
    win = Claim("beats", 0.9, *sides, "size", "size", "better than", quote, 40, 2540)
    before, cue, after = excerpt(win)
    assert (before[:6], cue, after[-6:]) == ("… word", "better than", "more …")
    assert len(before + after) < 330


def test_a_verdict_against_the_plain_count_says_why():
    reviews = [
        *[("Mere", [said("Mere", "Loch")]), ("Loch", [said("Loch", "Mere")])] * 60,
        *[("Mere", [said("Mere", "Tarn")])] * 12,
        *[("Mere", [said("Tarn", "Mere")])] * 7,
    ]
    report = report_of(reviews, "Tarn")
    each = Profile(report, "Tarn").rivals["Mere"]
    assert (each.record, each.verdict) == ("7–12", "ahead")
    assert against_count(each).startswith("mostly in rivals' reviews")
    assert against_count(Profile(report, "Loch").rivals["Mere"]) == ""
    assert brief(report).findings[0].note == (
        "Most are reviews of Mere, which flatter it. Allowing for that, Tarn leads."
    )


def test_reviews_of_one_product_give_its_brief_and_a_warning():
    report = report_of([("Mere", claims) for _, claims in FORUM])
    assert brief(report).product == "Mere" and "who writes" in footnote(report)


@pytest.mark.parametrize(("audit", "rate"), [(Audit(1, 1), WRONG), (Audit(50, 45), "10%")])
def test_only_a_large_audit_replaces_the_error_rate(audit, rate):
    report = report_of(FORUM, audit=audit)
    assert f"about {rate} of" in footnote(report)
    assert (f"about {WRONG}" in reliability(report)) == (audit.checked == 1)
    assert ("a precision of 90% (95% interval" in reliability(report)) == (audit.checked == 50)


_SIDES = st.permutations([*NAMES, None]).map(lambda names: names[:2])
_CLAIMS = st.one_of(
    st.builds(lambda s, t: said(*s, t), _SIDES, st.sampled_from(["overall", "price", "speed"])),
    _SIDES.map(lambda sides: moved(*sides)),
)


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.sampled_from([*NAMES, None]), st.lists(_CLAIMS, max_size=4)), max_size=30
    ),
    st.sampled_from([(), ("Tarn",), ("Tarn", "Mere")]),
)
def test_a_findings_count_and_quote_are_those_of_its_drawer(reviews, focus):
    findings = brief(report_of(reviews, *focus)).findings
    assert len(findings) <= 5
    for each in findings:
        entries = [entry for pile in each.drawer.piles for entry in pile.entries]
        assert int(each.sentence[1].split()[0]) == len(entries)
        assert all(len({claim.review.number for claim in entry}) == 1 for entry in entries)
        assert all(quote in each.drawer.quotes for quote in each.quotes)
        assert each.product in each.text
        if each.kind in ("wins", "loses"):
            assert (each.quotes[-1].winner == each.product) == (each.kind == "wins")


def test_the_json_the_terminal_and_the_workbook_have_the_same_findings(market):
    findings = market.json("report", "--corpus", "m", "Alto")["findings"]
    shown = " ".join(market("report", "--corpus", "m", "Alto", "--out", "r.xlsx").split())
    book = load_workbook("r.xlsx")
    rows = [row[1:2] + row[-2:] for row in book["Summary"].values]
    assert 3 <= len(findings) <= 5
    for each in findings:
        assert 0 < shown.find(each["text"]) < shown.index("Rivals") and each["quote"] in shown
        assert (each["text"], each["quote"], each["source"]) in rows
    for sheet in book:
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
