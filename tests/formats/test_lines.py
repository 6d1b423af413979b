"""Plain text, CoNLL-U, Camera-COQE and the peers' files."""

import gzip

import pytest

from cmpwb.formats.research.conllu import conllu_blocks
from cmpwb.language.tokens import fit_parse
from cmpwb_store.records import Pair, Sentence, Span


def conllu(*rows):
    return "".join(
        f"{number}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for number, form, head in rows
    )


@pytest.mark.parametrize(
    "first",
    [
        "Great (really)",
        "+1 (agreed) on the zoom",
        '["Great" is too weak] A fine camera.',
        "[Update] It broke.",
        "{sigh} It broke.",
        "# text size is too small",
        "Fast, review",
        "Too slow\t1",
    ],
)
def test_a_review_that_looks_like_another_format_is_text(texts, first):
    assert texts("r.txt", f"{first}\nIt is fine, really.\n") == [first, "It is fine, really."]


def test_paragraphs(texts):
    assert texts("r.txt", "One\ntwo.\n\n\nThree.\n", format="paragraphs") == ["One two.", "Three."]


@pytest.mark.parametrize(
    ("name", "content", "trees", "category"),
    [
        ("t.txt", "+1 (a b)\n", ("(a b)",), "+1"),
        ("t.trees", "-1 [a [b]]\n", ("(a (b))",), "-1"),
        ("t.trees", "+0 (a)\n", ("(a)",), None),
        ("t.dat", "# Ours\n1 |BT| (a b) |BT| (c) |ET| 1:0.5 |EV|\n", ("(a b)", "(c)"), "1"),
        ("t.klp.gz", gzip.compress(b"LOC |BV:w| a:1 |EV| |BT:t| (a(b)) |ET|"), ("(a(b))",), "LOC"),
    ],
)
def test_the_peers_files(items, name, content, trees, category):
    [record] = items(name, content)
    assert (record.trees, record.category) == (trees, category)


def test_unbalanced_brackets_are_reported_by_line_and_column(items):
    _, rejected = items("t.trees", "+1 (a)\n-1 (a (b (c))\n")
    assert rejected.line == 2
    assert rejected.reason.startswith("column 4: this '(' is never closed")


@pytest.mark.parametrize(
    ("comment", "forms", "text"),
    [
        ("# text = It won't \n", ("wo", "n't"), "It won't"),
        ("", ("wo", "n't"), "It won't"),
        ("# text = It won't\n", ("will", "not"), "It won't"),
        ("", ("will", "not"), "It won't"),
    ],
)
def test_multi_word_tokens(items, comment, forms, text):
    rows = conllu((1, "It", 2), ("2-3", "won't", "_"), (2, forms[0], 0), (3, forms[1], 2))
    [record] = items("c.txt", comment + rows + conllu(("3.1", "go", "_")))
    assert record.text == text
    assert [word.text for word in record.parse] == ["It", *forms]
    assert "".join(word.span.of(text) for word in record.parse[1:]) == "won't"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (conllu((1, "a", 2), (2, "b", 1)), "not a tree"),
        (conllu((1, "a", "_")), "needs a HEAD"),
        (conllu((1, "a", 0), (1, "b", 0)), "numbered from 1"),
        ("1 a a X _ _ 0 root _ _\n", "ten columns"),
        ('# text = b\n# cmpwb = {"mentions": []}\n' + conllu((1, "a", 0)), "do not spell"),
    ],
)
def test_bad_conllu(items, content, reason):
    assert reason in items("c.conllu", content)[0].reason


def test_camera_coqe(items):
    record, rejected = items(
        "c.txt",
        "The Z5 zooms worse than X2 . \t1\n[[6&&X2];[2&&Z5];[3&&zooms];[4&&worse];[1]]\n"
        "Fine . \t1\n[[9&&X2];[];[];[];[1]]\n",
    )
    assert [mention.span.of(record.text) for mention in record.mentions] == ["Z5", "X2"]
    assert record.pairs == (Pair(0, 1, 1, "b", "zooms", "worse"),)
    assert rejected == (3, "its subject must be `number&&word`, with numbers from 1 to 2")


def test_a_word_with_a_space_keeps_it_when_a_mention_splits_it(items):
    [record] = items("c.conllu", conllu((1, "San Remo", 0), (2, "won", 1)))
    parse = fit_parse(record.text, record.parse, [Span(4, 8)])
    [block] = conllu_blocks([(Sentence(id="1", text=record.text), parse)])
    assert "# text = San Remo won\n" in block
    assert [word.text for word in parse] == ["San", "Remo", "won"]
