import runpy
from pathlib import Path

from cmpwb.language.sentences import fingerprint
from cmpwb.structures.model import bundled_structure_model


def test_labels_fit_their_sentences_and_the_test_split_is_unseen(corpora, monkeypatch):
    monkeypatch.syspath_prepend(scripts := Path(__file__).parents[2] / "scripts")
    script = runpy.run_path(str(scripts / "build_structure_model.py"))
    seen = set(bundled_structure_model().trained_on.tolist())
    for split in ("train", "test"):
        records = script["labelled"](corpora, split)
        texts = [
            r["text"] for r in records if split == "test" or not script["is_for_tuning"](r["text"])
        ]
        assert {fingerprint(text) in seen for text in texts} == {split == "train"}
        for record in records:
            for structure in record["structures"]:
                word = record["text"][slice(*structure["predicate"].values())]
                assert word.split() == [word]
