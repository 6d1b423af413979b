import numpy as np
import pytest

from cmpwb.catalogue.grouping import MOST_TOPICS, _merged, group_aspects
from cmpwb.catalogue.topics import aspect_key, topic_words
from cmpwb.language.meanings import meaning
from cmpwb_store.claims import Claim, Party

FRAMES = {
    ("mpg", "gas mileage", "fuel economy"): "I average 30 {} on the highway, and 22 in town.",
    ("price", "cost", "prices"): "I paid the dealer a {} of $900 less, a bargain.",
    ("seats", "rear seat"): "The heated leather {} hurt my back on long trips.",
    ("stereo",): "Music from the {} has deep bass and loud speakers.",
}
SENTENCES = [frame.format(aspect) for group, frame in FRAMES.items() for aspect in group] * 20
ASPECTS = {aspect: 9 - i for group in FRAMES for i, aspect in enumerate(group)}


def sentences(words, most):
    return [sentence for sentence in SENTENCES if words in sentence][:most]


def test_aspects_group_by_their_words_and_their_use():
    assert group_aspects(ASPECTS | {"overall": 50}, meaning, sentences, {}) == {
        "mpg": "mpg",
        "gas mileage": "mpg",
        "fuel economy": "mpg",
        "price": "price",
        "cost": "price",
        "seat": "seats",
        "rear seat": "seats",
        "stereo": "stereo",
    }


def test_a_renamed_topic_takes_in_a_new_aspect():
    fixed = {"mpg": "Economy", "gas mileage": "Economy"}
    assert group_aspects(ASPECTS, meaning, sentences, fixed)["fuel economy"] == "Economy"


def test_a_new_aspect_follows_the_moved_one_that_is_most_like_it():
    fixed = {"mpg": "mpg", "gas mileage": "Range"}
    assert group_aspects(ASPECTS, meaning, sentences, fixed)["fuel economy"] == "Range"


def test_renaming_a_topic_moves_no_aspect():
    words = """autofocus pictures battery price weight durability video screen speed colours zoom
        sharpness noise viewfinder grip menus iso lenses reach tracking gps stills landscapes charge
        value problems size room rest reliability cleanliness enjoyment dance files sound handling
        caves indoors shutter exposure detail strap flash warranty manual bag app buttons
        room staff breakfast price location pool bed view parking noise wifi lobby shower gym bar
        elevator towels smell decor coffee pillows valet sauna carpet balcony shuttle mattress
        cocktails soap curtains receptionist tea garage spa sheets taxi lighting dinner fees
        security""".split()
    aspects = {word: 100 // place for place, word in enumerate(words, 1)}
    before = group_aspects(aspects, meaning, lambda *_: [], {})
    for topic in sorted(set(before.values()) - {"other"}):
        fixed = {key: "Renamed" for key in before if before[key] == topic}
        assert group_aspects(aspects, meaning, lambda *_: [], fixed) == before | fixed


def test_the_number_of_topics_is_bounded():
    words = """taste smell battery lobby zoom plot staff warranty colour grip signal crust legroom
        ink bass suction fabric refund map foam wheel password blade pool rent ending""".split()
    topics = group_aspects(dict.fromkeys(words, 3), meaning, lambda *_: [], {})
    assert 10 <= len(set(topics.values()) - {"other"}) <= MOST_TOPICS
    assert group_aspects({"overall": 3}, meaning, sentences, {}) == {}


@pytest.mark.parametrize(("claims", "topics"), [(5, 1), (500, 2)])
def test_two_much_discussed_aspects_must_be_more_alike_to_merge(claims, topics):
    alike = np.array([[1, 0.36], [0.36, 1]])
    assert len(_merged(alike, np.array([claims, claims]))) == topics


def test_a_rare_aspect_joins_the_topic_that_it_means():
    common = dict.fromkeys(("camera", "screen", "battery", "sound"), 100)
    rare = {"telephoto lens": "camera", "display": "screen", "charging": "battery"}
    topics = group_aspects(common | dict.fromkeys(rare, 1), meaning, lambda *_: [], {})
    assert {aspect: topics[aspect_key(aspect)] for aspect in rare} == rare
    assert not meaning("qzxv").any()


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ({"credit": 3, "looks": 2, "contract": 1, "money": 1}, ["credit"]),
        (
            {"size": 90, "weight": 40, "screen size": 6, "feel": 6},
            ["size", "weight", "screen size"],
        ),
        ({"zorblat": 1}, ["zorblat"]),
    ],
)
def test_a_stray_aspect_is_no_mention_of_its_topic_whatever_the_topic_is_called(counts, words):
    sides = Party("A"), Party("B")
    claims = [
        Claim("beats", 1, *sides, aspect, "Mine", None, "", 0, None)
        for aspect, count in counts.items()
        for _ in range(count)
    ]
    assert topic_words(claims, {}) == {"Mine": words}
