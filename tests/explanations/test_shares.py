"""Sharing a score among words, and drawing the shares."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmpwb.display.why import shaded_lines
from cmpwb.explanations.explanation import Explanation
from cmpwb.explanations.halving import MOST_READINGS, Halving
from cmpwb.explanations.pair_reasons import phrases
from cmpwb.explanations.parts import Share
from cmpwb_store.records import Span

VALUES = st.lists(st.floats(-5, 5), min_size=1, max_size=150)


def halving(count, logit):
    """Of a text of one-letter words. `logit` is given the places of those that are kept."""
    spans = [Span(2 * n, 2 * n + 1) for n in range(count)]
    return Halving(
        "w " * count, spans, lambda gone: logit({n for n in range(count) if spans[n] not in gone})
    )


@given(VALUES, st.floats(-9, 9))
def test_shares_sum_to_the_total_within_a_bounded_number_of_readings(weights, total):
    readings = []

    def logit(kept):
        readings.append(kept)
        return max((weights[n] for n in kept), default=0) + sum(weights[n] for n in kept) / 3

    assert sum(halving(len(weights), logit).shares(total)) == pytest.approx(total, abs=1e-6)
    assert len(readings) <= MOST_READINGS


@pytest.mark.parametrize("joined", [all, any])
def test_words_that_need_or_replace_each_other_share_alike(joined):
    shares = halving(9, lambda kept: 4.0 * joined(n in kept for n in (3, 4))).shares(4)
    assert shares == pytest.approx([0, 0, 0, 2, 2, 0, 0, 0, 0], abs=1e-6)


@given(VALUES)
def test_phrases_cover_each_word_once_and_push_one_way(values):
    runs = list(phrases(dict(enumerate(values))))
    assert sorted(n for run in runs for n in run) == list(range(len(values)))
    assert all(len({values[n] > 0 for n in run}) == 1 for run in runs)


@given(
    st.lists(
        st.tuples(st.text("ab相[\x1b", min_size=1, max_size=8), st.sampled_from([-1, 0, 1])),
        max_size=30,
    ),
    st.integers(20, 80),
)
def test_each_mark_stands_under_its_word(words, width):
    text, shares = "", []
    for word, value in words:
        shares.append(Share(Span(len(text), len(text) + len(word)), value))
        text += word + " "
    account = Explanation(
        "", None, None, None, None, text, (), "", None, False, "", 0, 0, 0, shares, []
    )
    lines = shaded_lines(account, width)
    assert all(line.cell_len <= width and "\x1b" not in line.plain for line in lines)
    read = []
    for line, under in zip(lines, [*lines[1:], None], strict=False):
        if line.plain.strip(" +-"):
            marks = under.plain if under and not under.plain.strip(" +-") else ""
            starts = [
                n
                for n, c in enumerate(line.plain)
                if c != " " and line.plain[n - 1 : n] in ("", " ")
            ]
            read += [{"+": 1, "-": -1}.get(marks[line[:n].cell_len :][:1], 0) for n in starts]
    assert read == [value for _, value in words]
