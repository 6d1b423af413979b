import pytest

ONE, TWO = "The Fen boils faster than the Ox.", "It came on a Monday."
IDS = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in ("start", "QID1"))
ANSWERS = f"2025-01-06 09:00:00,{ONE}\n2025-01-07 09:30:00,{TWO}\n"
HEADERS = {
    "three rows": f"StartDate,Q1\nStart Date,Say why the Ox is better than the Fen.\n{IDS}\n",
    "no third row": "StartDate,Q1\nStart Date,Say why the Ox is better than the Fen.\n",
    "codes": "V1,Q1\nBegun,Is the Ox better than the Fen?\n",
    "kinds of answer": "Begun,Q1\n,Open-Ended Response\n",
}


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("column", [None, "Q1"])
def test_a_surveys_further_header_rows_are_no_reviews(texts, header, column):
    said, content = [], HEADERS[header] + ANSWERS
    assert texts("r.csv", content * 2, text_column=column, warn=said.append) == [ONE, TWO] * 2
    assert "The header goes on in line 2" in said[0]


def test_a_header_with_more_blanks_than_its_answers(items):
    content = (
        "Id,Rate these.,,,Tell us what you thought of it.,\n"
        ",Speed,Noise,Price,Open-Ended Response,Other\n"
        f"71,4,5,3,{ONE},\n72,4,2,3,{TWO},A gift\n"
    )
    first, second = items("r.csv", content, text_column="Tell us what you thought of it.")
    assert (first.text, second.text, second.meta["column 6"]) == (ONE, TWO, "A gift")


@pytest.mark.parametrize("first", [",,,", "n/a,unknown,N/A,", "7,yesterday,five,", ",,,verified"])
def test_a_first_review_that_lacks_values_is_no_header(texts, first):
    content = f"n,date,stars,verified,text\n{first},{ONE}\n8,2025-01-07,4,verified,{TWO}\n"
    assert texts("r.csv", content) == [ONE, TWO]


def test_text_that_runs_on_under_a_blank_heading_is_not_cut(texts):
    assert texts("r.csv", "id,text,\n1,Good, but dear\n2,Fine,\n3,Slow,gift\n") == [
        2,
        "Fine",
        "Slow",
    ]
    assert texts("r.csv", "review,\nGood, but dear\nFine,\n") == ["Good, but dear", "Fine"]
