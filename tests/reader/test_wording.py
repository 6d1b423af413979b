"""A cue is quoted in whole words, whichever pieces of a contraction the reader marks."""

import numpy as np
import pytest

import cmpwb as api
from cmpwb.reader.reader import Window
from cmpwb.reader.wording import wordings
from cmpwb.reader.words import split_words


@pytest.mark.parametrize(
    ("text", "marked", "cue"),
    [
        ("It isn't as loud as mine", "t as loud", "isn't as loud as"),
        ("It DOESN’T match mine", "’ T match", "DOESN’T match"),
        ("Can't beat mine", "Can beat", "Can't beat"),
        ("Mine works and yours won't", "won", "won't"),
        ("The K9's louder than mine", "s louder than", "louder than"),
        ("They're louder than mine", "' re louder", "louder"),
        ("It's louder than mine", "It ' s louder", "It's louder"),
        ("A 'd grade' next to mine", "d grade", "d grade"),
    ],
)
def test_a_cue_does_not_split_a_contraction(text, marked, cue):
    words = split_words(text)
    places = np.arange(-1, len(words.forms))
    window = Window(places, np.zeros_like(places), None, None)
    roles = np.full((len(places), 2), -9.0)
    roles[1:, 0] = [3 if form in marked.split() else -9 for form in words.forms]
    assert [each.cue.of(text) for each in wordings(words, window, roles)] == [cue]


def test_a_pairs_opinion_keeps_its_denial():
    doc = api.load(model="skip-node")(
        "The Drift isn't as tight as the Thrumley, so no more sore jaw."
    )
    assert doc.pairs[0].opinion == "isn't as tight as"
