"""Smoke tests, with the real parser and the bundled model, on sentences written for them."""

import pytest

from cmpwb.language.doc import analysed
from cmpwb.models.files import BUNDLED_FILES, bundled_file
from cmpwb.models.model import read_model, structures_digest
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.structures.model import bundled_structure_model
from cmpwb_store.records import Record


def first_pair(text):
    [doc] = Pipeline().docs([Record(id="1", text=text)])
    [(_, analysis)] = analysed(doc, "pairs")
    return analysis.predictions[0]


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("The X2 is sharper than the Z5.", "a"),
        ("The X2 is not sharper than the Z5.", None),
        ("The X2 is less reliable than the Z5.", "b"),
        ("The X2 is less noisy than the Z5.", "a"),
        ("The X2 isn't as fast as the Z5.", "b"),
        ("The X2 is not as heavy as the Z5.", "a"),
        ("The X2 is pricier than the Z5.", "b"),
        ("The X2 has more problems than the Z5.", "b"),
        ("The X2 has a lower price than the Z5.", "a"),
        ("The X2 beats the Z5.", "a"),
        ("The X2 is easily beaten by the Z5.", "b"),
        ("The X2 lags behind the Z5.", "b"),
        ("I prefer the X2 to the Z5.", "a"),
        ("Compared to the X2, the Z5 is much faster.", "b"),
        ("Compared to the X2, the Z5 is slow.", "a"),
        ("Compared to the X2, the Z5 is less reliable outdoors.", "a"),
        ("No way is the X2 a better camera than the Z5.", None),
        ("Is the X2 better than the Z5?", None),
        ("The X2 is as good as the Z5.", None),
        ("The X2 is taller than the Z5.", None),
        ("The X2 and the Z5 are both faster than film.", None),
        ("I wonder whether the X2 is better than the Z5.", None),
    ],
)
def test_the_winner(text, winner):
    assert first_pair(text).winner == winner


@pytest.mark.parametrize(
    ("text", "aspect", "opinion"),
    [
        ("The X2 has better battery life than the Z5.", "battery life", "better"),
        ("The X2 is more expensive than the Z5.", "price", "more expensive"),
        ("The X2 beats the Z5 on autofocus.", "autofocus", "beats"),
        ("The X2 is better than the Z5.", None, "better"),
    ],
)
def test_the_aspect_and_opinion(text, aspect, opinion):
    prediction = first_pair(text)
    assert prediction.aspect == aspect
    assert opinion in prediction.opinion and len(prediction.opinion.split()) <= 5


@pytest.mark.parametrize("name", BUNDLED_FILES)
def test_the_bundled_pair_models_carry_the_bundled_structure_model(name):
    carried = read_model(bundled_file(name)).structures
    assert structures_digest(carried) == structures_digest(bundled_structure_model())
