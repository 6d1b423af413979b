import pytest

from cmpwb.catalogue.mentions import MentionFinder
from cmpwb.language.entities import roll_up
from cmpwb.limits import MAX_MENTIONS

LIST = {
    "Nikon D90": [],
    "Sony A7": ["the alpha"],
    "Sony A7 II": [],
    "C": [],
    "C++": [],
    "Wi-Fi": [],
}


def found(finder, text, subject=None):
    return [(m.span and m.span.of(text), m.entity) for m in finder.find(text, subject)]


@pytest.mark.parametrize("spelling", ["D-90", "d90", "Nikon D90", "NIKON  d 90", "nikon-d90"])
def test_spellings_of_one_product(spelling):
    assert found(MentionFinder(LIST), f"I like the {spelling}.") == [(spelling, "Nikon D90")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The sony a7 ii beats the A7.", [("sony a7 ii", "Sony A7 II"), ("A7", "Sony A7")]),
        ("C++/C over wifi", [("C++", "C++"), ("C", "C"), ("wifi", "Wi-Fi")]),
        ("The D900 and D90x have a 7 inch screen, unlike a Z5.", []),
        ("This camera beats its competition.", [("This camera", None), ("its competition", None)]),
    ],
)
def test_longest_match_whole_words_and_generic_references(text, expected):
    assert found(MentionFinder(LIST), text) == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The X2 is sharper than the Z5.", ["X2", "Z5"]),
        ("Python is slower than Java.", ["Python", "Java"]),
        ("Bought a Canon EOS 50D and an iPhone 12 on Monday.", ["Canon EOS 50D", "iPhone 12"]),
        ("Battery is MUCH better at 1080p with the 18-55mm, I think.", []),
        ("Sharper than my Veltrix K9's lens.", ["Veltrix K9"]),
    ],
)
def test_names_with_no_list(text, names):
    assert [name for name, _ in found(MentionFinder(None), text)] == names


def test_the_product_under_review():
    title = "Nikon D90 12MP body (black)"
    finder = MentionFinder(LIST, [title])
    assert found(finder, "This camera beats the A7.", title) == [
        ("This camera", "Nikon D90"),
        ("A7", "Sony A7"),
    ]
    assert found(finder, "Sharper than the A7.", title) == [(None, "Nikon D90"), ("A7", "Sony A7")]
    assert found(finder, "Very sharp.", title) == []


def test_a_catalogue_of_names_is_cut_at_the_limit_with_a_message(caplog):
    assert len(MentionFinder(None).find(", ".join(f"Q{n}" for n in range(99)))) == MAX_MENTIONS
    assert f"99 mentions, past the limit of {MAX_MENTIONS}" in caplog.text


def test_rolling_up_leaves_a_shared_model_number_alone():
    rolled = roll_up(["Nikon D90", "d-90", "nikon d90", "Nikon D90", "Acme X2", "Bolt X2", "X2"])
    assert rolled["d-90"] == rolled["nikon d90"] == "Nikon D90"
    assert rolled["X2"] == "X2"
