"""SVM-light's, KeLP's, the Penn Treebank's, UD's and Excel's files, as those tools define them."""

import unicodedata

import pytest
from openpyxl import Workbook, load_workbook

from cmpwb.formats.exports import xlsx
from cmpwb.formats.inputs import read
from cmpwb.formats.output import workbook
from cmpwb.formats.research.conllu import conllu_blocks
from cmpwb.formats.research.tree_lines import EMPTY, as_labels, kelp_line, svmlight_line
from cmpwb.formats.source import ReadOptions
from cmpwb.pipeline.ingest import sentences_of
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Sentence, Word


def test_svmlight_classes(items):
    classes = ["1", "+1.0", "-1.0", "0", "0.0", "2", "2.0"]
    found = items("t.dat", "".join(f"{name} qid:1 |BT| (a) |ET|\n" for name in classes))
    assert [record.category for record in found] == ["1", "1", "-1", None, None, "2", "2"]
    assert [record.pairs[0].label for record in found[:5]] == [1, 1, 0, None, None]
    assert as_labels(["+1.0", "1", "-1"]) == ["1", "1", "0"]


@pytest.mark.parametrize("line", ["0 (a (b (c)))\n", "0 |BT:t| (a) |ET|\n"])
def test_elsewhere_zero_is_a_class(items, line):
    assert items("t.dat", line)[0].category == "0"


def test_the_class_zero_is_not_exported_as_unlabelled(cmpwb, saved):
    cmpwb("ingest", saved("two.trees", "1 (a)\n0 (b)\n"), "--corpus", "two")
    export = ("export", "--format", "svmlight-tk", "--out", "-", "--jobs", 1, "--corpus")
    assert cmpwb(*export, "two") == "1 |BT| (a) |ET|\n-1 |BT| (b) |ET|\n"
    cmpwb("ingest", saved("three.trees", "1 (a)\n0 (b)\n2 (c)\n"), "--corpus", "three")
    with pytest.raises(CmpwbError, match="class 0 as unlabelled"):
        cmpwb(*export, "three")


@pytest.mark.parametrize(
    ("line", "trees"),
    [("+1 |BT| |ET|\n", (EMPTY,)), ("+1 |BT| |BT| (a (b)) |ET|\n", (EMPTY, "(a (b))"))],
)
def test_an_empty_tree_keeps_its_place(items, line, trees):
    [record] = items("t.dat", line)
    assert record.trees == trees
    assert svmlight_line(record.category, record.trees) == line


@pytest.mark.parametrize(
    ("content", "category", "tree"),
    [
        ("+1 ( (S (NP it)) )\n", "+1", "(S (NP it))"),
        ("A |BT| ((S (NP it))) |ET|\n", "A", "(S (NP it))"),
        ("A ( (S (NP it)) (. .))\n", "A", "(ROOT (S (NP (it))) (. (.)))"),
        ("( (S (NP it)\n     (VP is)) )\n", None, "(S (NP it) (VP is))"),
        ("Part-Whole(e1,e2) (S (NP it))\n", "Part-Whole(e1,e2)", "(S (NP it))"),
        ("Part[2] |BT| (S) |ET|\n", "Part[2]", "(S)"),
    ],
)
def test_penn_trees_and_bracketed_classes(items, content, category, tree):
    [record] = items("t.txt", content)
    assert (record.category, record.trees) == (category, (tree,))


def test_a_class_needs_no_space_after_it(items):
    [record] = items("t.trees", "+1(a (b) (c))\n")
    assert (record.category, record.trees) == ("+1", ("(a (b) (c))",))


def test_kelps_names_and_labels_are_written_back(items):
    lines = [
        "LOC city |BT:words| (a (b)) |ET| |BT:tags| (c) |ET|\n",
        "|BT:words| (d) |ET| |BT:tags| (e) |ET|\n",
    ]
    first, second = items("t.klp", lines[0] + "|BT:tags| (e) |ET| |BT:words| (d) |ET|\n")
    assert (first.category, first.meta, second.category) == ("LOC", {}, None)
    assert [kelp_line(r.category or "+0", r.trees, r.layout) for r in (first, second)] == lines


def test_kelps_names_and_labels_survive_the_store(cmpwb, saved):
    line = "LOC city |BT:words| (a (b)) |ET| |BT:tags| |ET|\n"
    cmpwb("ingest", saved("t.klp", line), "--corpus", "one")
    cmpwb("export", "--corpus", "one", "--out", "t.jsonl", "--jobs", 1)
    cmpwb("ingest", "t.jsonl", "--corpus", "two")
    assert cmpwb("export", "--corpus", "two", "--format", "kelp", "--out", "-", "--jobs", 1) == line


def rows(*cells):
    return "".join(
        f"{n}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t{misc}\n" for n, form, head, misc in cells
    )


def exported(records):
    return "".join(conllu_blocks((sentences_of(record)[0], record.parse) for record in records))


def kept(content):
    """The text, and each line's ID, FORM and MISC."""
    lines = [line for line in content.splitlines() if line[:1].isdigit() or "# text" in line]
    return [line.split("\t")[:2] + line.split("\t")[9:] for line in lines]


@pytest.mark.parametrize(
    ("token", "words"),
    [("won't", ("wo", "n't")), ("won't", ("will", "not")), ("lemme", ("lem", "me"))],
)
def test_multi_word_tokens_are_written_back(items, token, words):
    content = f"# text = It {token}.\n" + rows(
        (1, "It", 2, "_"),
        ("2-3", token, "_", "SpaceAfter=No"),
        (2, words[0], 0, "_"),
        (3, words[1], 2, "_"),
        (4, ".", 2, "_"),
    )
    once = exported(items("c.conllu", content))
    assert kept(once) == kept(content)
    assert exported(items("c.conllu", once)) == once


def test_what_conllu_forbids_is_kept_in_a_comment(items):
    text = unicodedata.normalize("NFD", "Café  bar <b>wins")
    parse = (
        Word(0, 10, text[:10], "", "NOUN", "", "_", 1, "nsubj"),
        Word(14, 18, "wins", "win", "VERB", "VBZ", "_", -1, "root"),
    )
    content = "".join(conllu_blocks([(Sentence(id="a b", text=text), parse)] * 2))
    assert unicodedata.is_normalized("NFC", content)
    assert "\t\t" not in content and "# text = Café bar wins\n" in content
    ids = [line for line in content.splitlines() if line.startswith("# sent_id")]
    assert ids == ["# sent_id = a_b", "# sent_id = a_b-2"]
    assert [(r.id, r.text) for r in items("c.conllu", content)] == [("a b", text)] * 2


def test_excels_escapes_are_decoded(tmp_path):
    book = Workbook()
    for cell in ("text", "One_x000B_two _xD83D__xDE00_"):
        book.active.append([cell])
    book.save(tmp_path / "r.xlsx")
    assert [r.text for r in read(tmp_path / "r.xlsx", ReadOptions())] == ["One\vtwo 😀"]


def test_text_survives_a_workbook(tmp_path):
    text = "One\vtwo\x07, and _x000B_ as typed"
    workbook.write_workbook(tmp_path / "r.xlsx", {"One": [["text"], [text]]})
    assert [r.text for r in read(tmp_path / "r.xlsx", ReadOptions())] == [text]


def test_a_cut_cell_is_named(tmp_path, caplog):
    whole = "a" * workbook.MAX_CELL_CHARS
    workbook.write_workbook(tmp_path / "r.xlsx", {"One": [["text"], [whole], [whole + "b"]]})
    assert "1 had to be cut, starting with One!A3" in caplog.text
    sheet = load_workbook(tmp_path / "r.xlsx").active
    assert sheet["A2"].value == whole
    assert sheet["A3"].value.endswith("a […]")


def test_rows_past_a_sheets_limit_are_not_dropped(tmp_path, monkeypatch):
    workbook.write_workbook(tmp_path / "r.xlsx", {"One": [["text"], ["Fine."], ["Good."]]})
    monkeypatch.setattr(xlsx, "MAX_SHEET_ROWS", 2)
    with pytest.raises(CmpwbError, match="limit of 2 rows"):
        list(read(tmp_path / "r.xlsx", ReadOptions()))
