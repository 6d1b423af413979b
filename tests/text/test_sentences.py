import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmpwb.language.cleaning import clean_text
from cmpwb.language.sentences import LONGEST, split_sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Great camera!!", "the X2 vs. the Z5 is no contest."],
        ["It is f/2.8, e.g. for stars.", "Dr. Lee agrees."],
        ["Bags, caps etc. are extra.", "Fine."],
        ["Hmm... not sure.", '"Really?"', "Yes."],
        ["I sold the Mark II.", "It was\nheavy."],
    ],
)
def test_splitting(expected):
    text = " ".join(expected)
    assert [span.of(text) for span in split_sentences(text)] == expected


@pytest.mark.parametrize(
    "marked",
    [
        "Its avg. life since Dec. is longer v.s. the Z5.| It came in Dec.| The Z5 did not.",
        "I had the Z5.|Why wait?",
        "GOOD ONE.|THE X2 RUNS ASP.NET TOO",
        "Sold my Z5|\nX2 is faster|\nwhat next",
        "Notes:|\n1) quiet|\n2) light.",
        "the x2 is lighter than the\nZ5 and quieter\nthan the Q3",
        "This was wrapped by a mail program, right in the name Veltrix\nK9 of all places.",
        "Tried the Z5 😡😡| X2 wins 👍🏽| I ❤️ Acme, and it is 💯 better",
        "✅ Light|\n✅ Quiet",
    ],
)
def test_stops_as_people_type_them(marked):
    text = marked.replace("|", "")
    assert [s.of(text) for s in split_sentences(text)] == [s.strip() for s in marked.split("|")]


def test_formatting_goes_and_other_angle_brackets_stay():
    text = clean_text("<p>X2 &gt; Z5 &amp; <b>cheap</b><br/>a<b or <script>x</script> R&D</p>")
    assert [s.of(text) for s in split_sentences(text)] == [
        "X2 > Z5 & cheap",
        "a<b or <script>x</script> R&D",
    ]


@given(st.text('ab A.!?\n,"é1😡', max_size=60), st.integers(1, 60))
def test_no_word_is_lost_and_no_sentence_is_too_long(piece, times):
    text = piece * times
    sentences = [span.of(text) for span in split_sentences(text)]
    assert list(filter(str.isalnum, "".join(sentences))) == list(filter(str.isalnum, text))
    assert all(
        0 < len(sentence) <= LONGEST and sentence == sentence.strip() for sentence in sentences
    )
