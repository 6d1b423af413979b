import random
import shutil
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from cmpwb.language.bundled_parser.spanning_tree import best_tree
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


AWKWARD = [
    "Zorvik's flumpiest gadgets weren't outblazing the Qantrels, CAN'T you see?!?",
    "  Write to jo.bloggs@mail.example.org,  or see www.example.com/a-b and http://example.net/x_y",
    "The cafés' crêpes cost $4.50-$6 (1/2 off), dunno why; its gonna be 相机 _ better!!!",
    "x",
]


def test_the_bundled_models_parse_as_stanza_does_with_them():
    rng, words = random.Random(0), " ".join(AWKWARD).split()
    shuffled = [" ".join(rng.sample(words, rng.randint(2, 25))) for _ in range(30)]
    # These are of one length, so they run side by side.
    shuffled += [" ".join(rng.sample("my lens is far better now".split(), 6)) for _ in range(8)]
    sentences = [Unparsed(text) for text in [*AWKWARD, *shuffled]]
    found = parse(*sentences)
    assert found == load_parser(str(BUNDLED_FOLDER), False).parse(sentences)
    assert found == [parse(sentence)[0] for sentence in sentences]


def test_the_bundled_parser_imports_no_trainer():
    code = (
        "import sys; from cmpwb.language.parser import Parser, Unparsed;"
        "assert Parser('bundled').parse([Unparsed('It is faster.')]);"
        "assert not {'torch', 'stanza', 'onnx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_best_tree_is_the_best_of_all_with_one_root():
    def is_tree(heads):
        above = heads
        for _ in heads:
            above = [heads[node] for node in above]
        return not any(above) and heads[1:].count(0) == 1

    rng = np.random.default_rng(0)
    for size in range(2, 7):
        trees = np.array([t for t in product([0], *[range(size)] * (size - 1)) if is_tree(t)])
        for _ in range(40):
            scores = rng.normal(size=(size, size))
            totals = scores[np.arange(size), trees].sum(1)
            assert best_tree(scores).tolist() == trees[totals.argmax()].tolist()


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
