"""Further shapes of threads, surveys and typed tables, each with the texts that it holds."""

import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

A, B, C = "My Pell saw cuts cleaner than the Wick.", "Mine too.", "The Wick is lighter, though."


def questions():
    answer = {"answer_id": 2, "body": B, "comments": [{"comment_id": 3, "body": C, "score": 0}]}
    question = {"question_id": 1, "title": "Saws", "body": A, "answers": [answer], "tags": ["diy"]}
    return json.dumps({"items": [question], "has_more": False})


def edges():
    def connection(*nodes):
        return {"totalCount": len(nodes), "edges": [{"cursor": "x", "node": n} for n in nodes]}

    comment = {"id": "c", "body": B, "replies": connection({"id": "d", "body": C})}
    discussion = {"id": "p", "body": A, "comments": connection(comment)}
    return json.dumps({"data": {"repository": {"discussions": connection(discussion)}}})


def chat():
    rich = ["My ", {"type": "text_link", "text": "Pell saw", "href": "/p"}, A[11:]]
    plain = [{"type": "plain", "text": B}]
    messages = [{"id": 1, "text": rich}, {"id": 2, "text": B, "text_entities": plain}]
    return json.dumps({"chats": {"about": "All your chats", "list": [{"messages": messages}]}})


def booking():
    rows = [{"reviewTitle": "Good", "likedText": A, "dislikedText": None, "rating": 9}]
    rows.append({"reviewTitle": None, "likedText": B, "dislikedText": C, "rating": 6})
    return json.dumps(rows)


def two_tiers():
    book, out = Workbook(), io.BytesIO()
    rows = [["Tool", "Scores", None, "Feedback"], [None, "Cut", "Weight"], ["Pell", 5, 3, A]]
    for row in (*rows, [None, 4, 4, B], ["Wick", 3, 5, "#VALUE!"]):
        book.active.append(row)
    for cells in ("A1:A2", "B1:C1", "D1:D2", "A3:A4"):
        book.active.merge_cells(cells)
    book.save(out)
    return out.getvalue()


def nested_parquet():
    out = io.BytesIO()
    rows = [{"id": 1, "body": A, "replies": [{"id": 2, "body": B}]}, {"id": 3, "body": C}]
    pq.write_table(pa.Table.from_pylist(rows), out)
    return out.getvalue()


def survey():
    return (
        "Response Id;Duration (in seconds);Q4_1;Q7;\n"
        "Response ID;Duration (in seconds);Rate it - Cut;Why is the Wick better than the Pell?;\n"
        f"R_1;64;5;{A};\nR_2;130;2;{C};late\n"
    )


def treebank():
    rows = [("1-3", "Dunno", "_"), (1, "Do", 3), (2, "not", 3), (3, "know", 0), (4, "why", 3)]
    return "".join(f"{n}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for n, form, head in rows)


@pytest.mark.parametrize(
    ("name", "make", "expected"),
    [
        ("r.json", questions, [f"Saws\n\n{A}", B, C]),
        ("r.json", edges, [A, B, C]),
        ("r.json", chat, [A, B]),
        ("r.json", booking, [f"Good\n\n{A}", f"{B}\n\n{C}"]),
        ("r.xlsx", two_tiers, [A, B, 5]),
        ("r.parquet", nested_parquet, [A, B, C]),
        ("r.csv", survey, [A, C]),
        ("r.conllu", treebank, ["Dunno why"]),
    ],
)
def test_an_export_gives_its_writers_texts(texts, name, make, expected):
    assert texts(name, make()) == expected
