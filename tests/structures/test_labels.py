import runpy
from pathlib import Path

from cmpwb.language.sentences import fingerprint
from cmpwb.structures.model import bundled_structure_model


def test_labels_fit_their_sentences_and_the_test_split_is_unseen(corpora):
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_structure_model.py"))
    seen = set(bundled_structure_model().trained_on.tolist())
    for split in ("train", "test"):
        records = script["labelled"](corpora, split)
        assert {fingerprint(record["text"]) in seen for record in records} == {split == "train"}
        for record in records:
            for structure in record["structures"]:
                word = record["text"][slice(*structure["predicate"].values())]
                assert word.split() == [word]
