import pytest

from cmpwb.language import lexicon


@pytest.mark.parametrize(
    ("word", "base"),
    [("Noisier", "noisy"), ("better", "good"), ("worst", "bad"), ("lighter", "light")],
)
def test_graded_forms_lead_to_their_base(word, base):
    assert lexicon.is_graded(word)
    assert lexicon.base_form(word) == base


@pytest.mark.parametrize("word", ["owner", "number", "modest", "shutter", "other", "tall", ""])
def test_lookalikes_are_not_graded(word):
    assert not lexicon.is_graded(word)
    assert lexicon.base_form(word) == word


def test_polarity_reaches_forms_adverbs_and_neighbours():
    assert min(map(lexicon.polarity, ["better", "fastest", "reliably", "speedy"])) > 0
    assert max(map(lexicon.polarity, ["worse", "slowly", "flimsier", "laggard"])) < 0
    assert lexicon.polarity("qwxz") == 0


def test_opposites_share_an_attribute_but_not_a_scale():
    assert lexicon.attribute("tall") == lexicon.scale_name("taller") == "height"
    assert lexicon.attribute("small") == lexicon.attribute("large") == "size"
    assert [lexicon.scale_name(word) for word in ("larger", "smaller")] == ["size", "smallness"]
    assert lexicon.attribute("qwxz") is None


def test_classes_and_resemblances():
    assert lexicon.word_class("camera", "NOUN") == "noun.artifact"
    assert lexicon.word_class("speedy", "ADJ") == lexicon.word_class("faster", "ADV") == "adj.fast"
    assert lexicon.word_class("camera", "PROPN") is None
    assert lexicon.resemblances("outshine") == ["surpass"]
