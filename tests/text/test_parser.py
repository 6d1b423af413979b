import random
import shutil

import pytest

from cmpwb.language.dependencies import Syntax
from cmpwb.language.parser import MAX_WORDS, Unparsed, load_parser
from cmpwb.language.parser_folder import BUNDLED_FOLDER
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Span


def parse(*sentences):
    return load_parser("bundled", False).parse(sentences)


def test_plain_universal_dependencies_with_breaks_at_mentions():
    text = "The Nikon D-90 isn't better than Perl/Python &amp; co.<br>"
    [words] = parse(Unparsed(text, mentions=(Span(4, 14), Span(33, 37), Span(38, 44))))
    expected = "The Nikon D - 90 is n't better than Perl / Python & co."
    assert "".join(word.text for word in words) == expected.replace(" ", "")
    by_text = {word.text: word for word in words}
    assert by_text["better"].relation == "root"
    assert (by_text["than"].relation, words[by_text["than"].head].text) == ("case", "Perl")


def test_given_tokens_are_kept():
    [words] = parse(Unparsed("It can't be New York.", ("It", "can't", "be", "New York", ".")))
    assert [word.text for word in words] == ["It", "can't", "be", "New York", "."]


def test_any_text_gives_one_tree_whose_words_quote_it():
    rng = random.Random(0)
    pieces = [*"better don't X2 . , \n \t \x1b[1m 相机 😀 ​ é <UNK> ( '' ’s".split(" "), "z" * 90]
    texts = [
        "a" + "".join(rng.choice(pieces) + rng.choice(["", " "]) for _ in range(12))
        for _ in range(40)
    ]
    texts.append("it is " * MAX_WORDS)
    for text, words in zip(texts, parse(*map(Unparsed, texts)), strict=True):
        assert all(word.text == word.span.of(text) != "" for word in words)
        assert [word.start for word in words] == sorted({word.start for word in words})
        syntax = Syntax(words)
        assert len(syntax.subtree(syntax.root)) == len(words)


def test_the_bundle_is_small():
    assert sum(f.stat().st_size for f in BUNDLED_FOLDER.rglob("*") if f.is_file()) <= 25_000_000


def test_a_folder_of_the_users_own(cmpwb, tmp_path):
    shutil.copytree(BUNDLED_FOLDER, tmp_path / "mine")
    (tmp_path / "a.txt").write_text("The X2 is sharper than the Z5.")
    cmpwb("ingest", "a.txt", "--corpus", "c", "--parser", "mine")
    assert cmpwb.json("parse", "--corpus", "c") == {"parsed": 1}
    # A parser is known by its weights, wherever they are.
    assert cmpwb.json("parse", "--corpus", "c", "--parser", "bundled") == {"parsed": 0}
    shutil.copytree(BUNDLED_FOLDER, tmp_path / "other")
    (tmp_path / "other/en/pos/spare.pt").write_text("other weights")
    assert cmpwb.json("parse", "--corpus", "c", "--parser", "other") == {"parsed": 1}
    with pytest.raises(CmpwbError, match="Unknown parser"):
        cmpwb("ingest", "a.txt", "--corpus", "c", "--parser", "missing")
