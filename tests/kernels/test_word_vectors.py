"""Word vectors from a file or the bundled ones, through the commands."""

import gzip
import json

import numpy as np
import pytest

from cmpwb import CmpwbError, word_vectors
from cmpwb.formats.research import vector_file
from cmpwb_kernels import Tree, make_kernel

GLOVE = "dog 1 0 0.1\ncat 0.9 0.1 0\ncar 0 1 -0.1\nbus 1e-1 0.9 0\ncafé 0 0 1\n"
WORDS = ("dog", "cat", "car", "bus", "café")


def trees(path, words):
    lines = [f"{name} (s (n{n}) (LEX##{word}::n))" for n in range(6) for name, word in words]
    path.write_text("\n".join(lines))
    return [Tree.parse(line.split(" ", 1)[1]) for line in lines]


@pytest.mark.parametrize(
    "content",
    [
        GLOVE.encode(),
        ("5 3\n" + GLOVE.replace("\n", " \n")).encode(),
        GLOVE.replace("\n", "\r\n\r\n").replace(" ", "\t").encode("utf-8-sig"),
        GLOVE.encode("utf-16"),
        gzip.compress(GLOVE.encode(), mtime=0),
    ],
    ids=["GloVe", "word2vec", "Windows", "UTF-16", "gzip"],
)
def test_forms_of_a_file(tmp_path, content):
    (tmp_path / "v").write_bytes(content)
    vectors = word_vectors(tmp_path / "v")
    assert vectors.words == WORDS
    assert vectors.table[3].tolist() == pytest.approx([0.1, 0.9, 0])


def test_odd_words_and_a_long_file(tmp_path, monkeypatch):
    monkeypatch.setattr(vector_file, "VECTOR_WORDS", 4)
    (tmp_path / "v").write_text("9 2\n7 1 2\n. . . 1 2\n\xa0 1 2\nat a@b.c 1 2\nnot read", "utf-8")
    assert word_vectors(tmp_path / "v").words == ("7", ". . .", "\xa0", "at a@b.c")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no word vectors"),
        (b"dog\ncat\n", "line 1"),
        (b"dog 1 2\ncat 1\n", "line 2 is not a word and then 2 numbers"),
        (b"dog 1 2\ncat 1 2 3\n", "line 2"),
        (b"dog 1 nan\n", "line 1"),
        (b"dog 1 1e99\n", "line 1"),
        (b"dog 0,5 0,1\n", "line 1"),
        (b"3 2\ndog 1 2\n", "1 of its 3 words"),
        (b"dog" + b" 1" * 2000, "limit of 1,024"),
        (b"1 3\ndog " + np.array([0.1, -0.2, 0], "<f4").tobytes(), "binary"),
        (gzip.compress(GLOVE.encode(), mtime=0)[:-12], "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(tmp_path, content, message):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(CmpwbError, match=message):
        word_vectors(tmp_path / "v")


@pytest.mark.parametrize("name", ["spt", "snk-smoothed"])
def test_a_model_keeps_the_files_vectors(cmpwb, tmp_path, name):
    file = tmp_path / "v.txt"
    file.write_text(GLOVE, "utf-8")
    seen = trees(tmp_path / "a.trees", [("pet", "dog"), ("ride", "car")])
    trees(tmp_path / "b.trees", [("pet", "cat"), ("ride", "bus")])
    for corpus in "ab":
        cmpwb("ingest", f"{corpus}.trees", "--corpus", corpus)
    options = ["--kernel", name, "--vectors", "v.txt", "--leaf-weight", 3]
    card = cmpwb.json("train", "a", "--name", "m", *options)
    assert card["kernels"][0]["vectors"] == str(file)
    (tmp_path / "e.toml").write_text(
        f'splits = 2\n[systems.s]\nkernel = "{name}"\nvectors = "v.txt"\ndecay = [0.2, 0.4]\nC = 1'
    )
    runs = []
    # Neither cached rows nor a stored run may outlive the vectors that they were made with.
    for content in (GLOVE, GLOVE.replace("car 0 1", "car 0.75 1")):
        file.write_text(content, "utf-8")
        cmpwb("gram", "--corpus", "a", "--out", "g.npy", "--force", *options)
        kernel = make_kernel(name, vectors=word_vectors(file), leaf_weight=3)
        np.testing.assert_allclose(np.load("g.npy"), kernel.gram(seen))
        runs.append(cmpwb.json("experiment", "e.toml", "--corpus", "a")["id"])
    assert runs[0] != runs[1]
    file.unlink()
    cmpwb("models", "export", "m", "--out", "m.cmpwb")
    cmpwb("models", "import", "m.cmpwb", "--name", "copy")
    assert cmpwb.json("evaluate", "--corpus", "b", "--model", "copy")["pairs"]["accuracy"] == 1
    compared = cmpwb.json("explain", "13:tree", "--with", "1:tree", "--model", "copy")
    assert "LEX##cat::n≈LEX##dog::n" in json.dumps(compared, ensure_ascii=False)
    with pytest.raises(CmpwbError, match="no file of word vectors"):
        cmpwb("train", "a", "--name", "n", *options)
    with pytest.raises(CmpwbError, match="use word vectors"):
        cmpwb("train", "a", "--name", "n", "--kernel", "pt", "--vectors", "v.txt")


def test_the_bundled_vectors_carry_a_class_to_new_words(cmpwb, tmp_path):
    trees(tmp_path / "a.trees", [("A", "horse"), ("B", "city"), ("C", "author")])
    trees(tmp_path / "b.trees", [("A", "wombat"), ("B", "town"), ("C", "poet")])
    for corpus in "ab":
        cmpwb("ingest", f"{corpus}.trees", "--corpus", corpus)
    cmpwb("train", "a", "--name", "m", "--kernel", "spt")
    assert cmpwb.json("evaluate", "--corpus", "b", "--model", "m")["pairs"]["accuracy"] == 1
