import pytest

import cmpwb
from cmpwb.language.entities import EntityList, name_key, roll_up
from cmpwb.reader.sides import products
from cmpwb_store.claims import Party

NAMES = ["Acme X2", "Nova 7", "Nova 7+", "Crème", "Salt & Sun", "Tab Plus", "Al's", "Reader"]
LIST = EntityList(dict.fromkeys(NAMES, ()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("creme or CRÈME", ["Crème", "Crème"]),
        ("Salt and Sun, salt&sun", ["Salt & Sun", "Salt & Sun"]),
        ("The Nova 7 Plus, the Tab+ and Al´s", ["Nova 7+", "Tab Plus", "Al's"]),
        ("A Nova 7 plus a case", ["Nova 7"]),
        ("Readers and X2s; Nova 7s are fine", ["Reader", "Acme X2", "Nova 7"]),
        ("The X2S and the Nova 7s", []),
        ("X2 Pro Max, x2 mark ii, X2 Plus", ["Acme X2 Pro Max", "Acme X2 Mark II", "Acme X2 Plus"]),
        ("The x2 pro is fine", ["Acme X2 Pro"]),
        ("The X2 max aperture of the X2 I got", ["Acme X2", "Acme X2"]),
        ("THE X2 MAX APERTURE", ["Acme X2"]),
    ],
)
def test_names_as_people_type_them(text, expected):
    assert [mention.entity for mention in LIST.find(text)] == expected


def test_a_longer_model_under_review_is_its_own_product():
    assert LIST.subject("Acme X2 Pro 12MP body") == "Acme X2 Pro"
    assert LIST.subject("Acme X2 12MP body") == "Acme X2"


def test_a_list_saved_with_separate_accents():
    assert EntityList({"Cre\u0300me": ()}).find("A Crème.")[0].entity == "Cre\u0300me"


def test_a_literal_list_takes_names_as_they_are():
    literal = EntityList(dict.fromkeys(NAMES, ()), literal=True)
    assert [m.entity for m in literal.find("creme, Readers, X2 Pro")] == ["Acme X2"]


def test_spellings_roll_up_with_no_list():
    assert name_key("Nova 7 Plus") == name_key("nova 7+") != name_key("Nova 7")
    assert set(roll_up(["Crème", "Crème", "creme"]).values()) == {"Crème"}


def test_in_one_review_a_name_is_not_short_for_a_longer_model():
    renamed = products([Party("X2"), Party("Acme X2"), Party("X2 Pro")], [], None)
    assert [party.entity for party in renamed.values()] == ["Acme X2", "Acme X2", "X2 Pro"]


def test_a_common_word_is_a_product_only_where_it_is_used_as_one():
    nlp = cmpwb.load(entities={"Webex": [], "Zoom": []})
    assert {p.entity for p in nlp("Webex is sharper when the zoom is off.").names} == {"Webex"}
    assert {p.entity for p in nlp("Webex is sharper than zoom.").names} == {"Webex", "Zoom"}
