from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cmpwb_kernels import KernelError, Tree


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text() | st.text("\\xu028()[] |ET*"), min_size=3, max_size=3))
def test_any_label_round_trips(labels):
    tree = Tree(tuple(labels), (-1, 0, 0))
    assert Tree.parse(str(tree)) == tree
    assert len(str(tree).split()) == str(tree).count("(") == 3


def test_a_line_break_at_the_end_changes_nothing():
    """Text with one is read token by token, and text without one in a quicker way."""

    def read(text):
        try:
            return Tree.parse(text)
        except KernelError as error:
            return str(error)

    for pieces in product(["(a", "(", ")", " ", "b", "\xa0"], repeat=6):
        assert read("".join(pieces)) == read("".join(pieces) + "\n")


@pytest.mark.parametrize("text", ["(a b (c d))", "(a(b)(c(d)))", " [a [b] [c [d]]]\n"])
def test_notations(text):
    assert str(Tree.parse(text)) == "(a (b) (c (d)))"


@pytest.mark.parametrize(
    ("text", "place"),
    [("(a (b)", "7, column 4"), ("(a))", "7, column 7"), ("(a\n ())", "8, column 2"), ("", "7")],
)
def test_errors_give_the_place(text, place):
    with pytest.raises(KernelError, match=f"line {place}"):
        Tree.parse(text, line=7, column=4)
