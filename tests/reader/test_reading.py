"""Smoke tests of the bundled reader, on reviews written for them, and properties of its output."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cmpwb as api
from cmpwb.language.doc import reading_of
from cmpwb.reader.aspects import implied_aspect
from cmpwb.reader.component import FOLDER, bundled_files
from cmpwb.reader.decoding import read_review
from cmpwb.reader.reader import Reader, _cut
from cmpwb.reader.referee import FILES as REFEREE_FILES
from cmpwb.reader.words import WINDOW_PIECES
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Record

FILLER = "The box came on a Tuesday and the manual was inside it. "


def said(text, subject=None, **options):
    return [
        (c.first.name, c.relation, c.second.name) for c in api.load(**options)(text, subject).claims
    ]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Traded in my Corolla for it last spring.", ("Mazda 3", "replaces", "Corolla")),
        ("Should have kept the Corolla.", ("Corolla", "beats", "Mazda 3")),
        ("My Corolla never rattled. This one does.", ("Corolla", "beats", "Mazda 3")),
        ("Handles better than my old truck.", ("Mazda 3", "beats", "my old truck")),
        ("The ride is just as good as a Jetta.", ("Mazda 3", "ties", "Jetta")),
    ],
)
def test_claims_with_the_subject_unsaid(text, claim):
    assert claim in said(text, "Mazda 3")


@pytest.mark.parametrize("subject", ["Honda Accord", "Orvane Lumo 4"])
def test_a_verdict_on_two_others_is_not_the_subjects(subject):
    assert said("The Camry is quieter than the Altima.", subject) == [("Camry", "beats", "Altima")]
    listed = {"Veltrix K9": [], "Kestrow R20": []}
    assert said("The K9 is sharper than the R20.", subject, entities=listed) == [
        ("Veltrix K9", "beats", "Kestrow R20")
    ]


def test_an_unnamed_side_has_no_entity():
    claim = api.load()("Handles better than my old truck.", "Mazda 3").claims[0]
    assert (claim.first.subject, claim.second.entity) == (True, None)


def test_a_product_can_win_one_aspect_and_lose_another():
    doc = api.load()(
        "The screen is better than on the Orin Z5, but the battery is worse.", "Vela X2"
    )
    assert {(c.first.name, c.aspect) for c in doc.claims} == {
        ("Vela X2", "screen"),
        ("Orin Z5", "battery"),
    }


def test_a_list_gives_its_own_names():
    listed = {"Veltrix K9": [], "Kestrow R20": []}
    assert said("Autofocus quicker than my k9.", "Kestrow R20 body", entities=listed) == [
        ("Kestrow R20", "beats", "Veltrix K9")
    ]


CROWDED = pytest.mark.xfail(reason="a last window full of names loses the win")


@pytest.mark.parametrize("names", [20, 50, pytest.param(60, marks=CROWDED), 62])
def test_a_long_review_is_read_to_its_end(names):
    many = " ".join(f"I also looked at the Orin Z{n} in the shop." for n in range(names))
    text = (
        f"Far quieter than the Vela X2. {FILLER * 200}{many} The Kestrow R20 is better than this."
    )
    assert {("Bolt Q3", "beats", "Vela X2"), ("Kestrow R20", "beats", "Bolt Q3")} <= set(
        said(text, "Bolt Q3")
    )


@pytest.mark.parametrize(
    ("cue", "aspect"),
    [
        ("quieter than", "noise"),
        ("Much PRICIER", "price"),
        ("louder", "noise"),
        ("warmer than", "warmth"),
        ("sweeter", "sweetness"),
        ("bigger", "size"),
        ("light years ahead of", "overall"),
        ("a big step up from", "overall"),
        (None, "overall"),
    ],
)
def test_a_cue_implies_an_aspect(cue, aspect):
    assert implied_aspect(cue) == aspect


PIECES = [*"K9 R20 the is better worse than not my old Civic 😍 é - ' . , ?".split(), "\n", "[SEP]"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, "K9"]), st.booleans())
def test_every_offset_and_quote_is_true_to_the_text(pieces, subject, listed):
    doc = api.load(entities=["K9", "R20"] if listed else None)(" ".join(pieces), subject)
    for claim in reading_of(doc).claims:
        assert claim.quote_span.of(doc.text) == claim.quote and 0 < claim.probability <= 1
        assert claim.cue is None or (
            claim.cue_span.of(doc.text) == claim.cue and claim.cue in claim.quote
        )
        for side in (claim.first, claim.second):
            assert side.text == (side.span and side.span.of(doc.text))
            assert subject or not side.subject


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(0, 30)), min_size=1, max_size=400))
def test_windows_cover_every_word_and_overlap_little(words):
    lengths = [length for length, _ in words]
    sentences = np.cumsum([not draw for _, draw in words])
    windows = list(_cut(np.arange(len(words)), sentences, lengths))
    assert set(np.concatenate(windows)) == set(range(len(words)))
    sizes = [sum(lengths[i] for i in window) for window in windows]
    assert max(sizes) <= WINDOW_PIECES and sum(sizes) <= 2 * sum(lengths)


REVIEWS = [
    {"id": "a", "product": "Vela X2", "text": "It came on time."},
    {
        "id": "b",
        "product": "Vela X2",
        "text": "Replaced my Orin Z5 with it. The screen is far better than the Orin Z5.",
        "others": ["Orin Z5"],
        "claims": [["THIS", ">", "Orin Z5", "far better than", "screen"]],
        "moves": [["Orin Z5", "THIS"]],
    },
    # This label is the wrong way round.
    {
        "id": "c",
        "product": "Vela X2",
        "text": "Much faster than the Bolt Q3.",
        "claims": [["Bolt Q3", ">", "THIS", "Much faster than", ""]],
    },
]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def labelled(cmpwb, tmp_path):
    cmpwb("ingest", write(tmp_path / "labelled.jsonl", REVIEWS), "--corpus", "c")
    return cmpwb


def wins(run, *options):
    claims = run.lines("claims", "--corpus", "c", *options)
    return {c["source"]: c for c in claims if c["relation"] == "beats"}


def test_labels_are_scored_and_are_not_passed_off_as_claims(labelled):
    scores = labelled.json("evaluate", "--corpus", "c")["claims"]
    beats = scores["beats"]
    assert (scores["reviews"], beats["f1"], beats["reversed"], beats["aspect"]) == (3, 0.5, 0.5, 1)
    assert scores["replaces"]["f1"] == 1
    assert wins(labelled)["c"]["first"]["entity"] == "Vela X2"
    assert labelled.json("info")["corpora"][0]["parsed"] == 0


def test_labels_alone_go_to_the_stored_reviews(labelled, tmp_path):
    plain = [{key: review[key] for key in ("id", "product", "text")} for review in REVIEWS]
    alone = [
        {k: v for k, v in review.items() if k not in ("product", "text")} for review in REVIEWS
    ]
    labelled(
        "ingest", write(tmp_path / "r.jsonl", plain), "--corpus", "d", "--subject-column", "product"
    )
    assert (
        labelled.json("ingest", write(tmp_path / "l.jsonl", alone), "--corpus", "d")["labelled"]
        == 3
    )
    one, other = (labelled.json("evaluate", "--corpus", name)["claims"] for name in "cd")
    assert one == other
    with pytest.raises(CmpwbError, match="Ingest the reviews first"):
        labelled("ingest", "l.jsonl", "--corpus", "empty")


def test_a_claims_id_opens_onto_its_sentence_and_takes_corrections(labelled, tmp_path):
    name = wins(labelled)["c"]["id"]
    explained = labelled.json("explain", name)
    total = explained["bias"] + sum(entry["contribution"] for entry in explained["fragments"])
    assert (explained["id"], explained["winner"]) == (name, "a")
    assert total == pytest.approx(explained["score"])
    assert [entry["view"] for entry in explained["fragments"]].count("reader") == 1
    assert labelled.json("show", name)["structures"][0]["type"] == "greater"

    for _ in range(2):
        labelled("label", name, "--winner", "b")
    (tmp_path / "products.txt").write_text("Acme Bolt Q3\nVela X2\n")
    labelled("entities", "set", "products.txt", "--corpus", "c")
    corrected = wins(labelled)["c"]
    assert (corrected["first"]["entity"], corrected["labelled"]) == ("Acme Bolt Q3", True)
    labelled("label", corrected["id"], "--reject")
    assert "c" not in wins(labelled)
    assert labelled.json("label", "--undo") == {"undone": corrected["id"]}
    assert wins(labelled)["c"] == corrected
    with pytest.raises(CmpwbError, match="no claim '3:99'"):
        labelled("label", "3:99", "--reject")


def test_training_leans_towards_labels_and_corrections(labelled):
    before = wins(labelled)
    labelled("label", before["c"]["id"], "--reject")
    assert labelled.json("train", "c", "--task", "claims", "--name", "mine")["examples"] == 4
    labelled("label", "--undo")
    labelled("models", "export", "mine", "--out", "mine.cmpwb")
    after = wins(labelled, "--model", "mine", "--min-probability", 0.05)
    assert after["c"]["probability"] < before["c"]["probability"]
    assert after["b"]["first"] == before["b"]["first"]
    [claim] = api.load(model="mine.cmpwb")(REVIEWS[2]["text"], "Vela X2").claims[:1]
    assert claim.probability == after["c"]["probability"]


def test_training_on_two_corrections_leaves_other_claims_alone(demo):
    def claims(*options):
        found = demo.lines("claims", "--corpus", "sample-reviews", *options)
        return {(c["source"], c["relation"], c["cue"], c["aspect"]): c for c in found}

    before = claims()
    for claim in sorted(before.values(), key=lambda c: -c["probability"])[:2]:
        demo("label", claim["id"], "--reject")
    before = claims()
    demo("train", "sample-reviews", "--task", "claims", "--name", "two")
    assert len(before.keys() ^ claims("--model", "two", "--jobs", 1)) < 0.02 * len(before)


def test_a_reader_with_no_referee_answers_by_its_judge_alone():
    files = {name: file for name, file in bundled_files().items() if name not in REFEREE_FILES}
    record = Record(id="1", text="The Vela X2 is quieter than the Orin Z5.")
    claim = read_review(Reader(files), record, None).claims[0]
    assert (str(claim), claim.probability > 0.5) == ("Vela X2 beats Orin Z5 on noise", True)


def test_a_whole_reader_is_trained_from_a_folder(labelled, tmp_path):
    transformers = pytest.importorskip("transformers", reason="needs the `train` extra")

    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(num_hidden_layers=1, **sizes)
    transformers.BertModel(config).save_pretrained(tmp_path / "tiny")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(FOLDER / "tokenizer.json"))
    tokenizer.save_pretrained(tmp_path / "tiny")
    labelled("train", "c", "--task", "claims", "--name", "m", "--encoder", "tiny", "--epochs", 1)
    scores = labelled.json("evaluate", "--corpus", "c", "--model", "m")
    assert (scores["claims"]["reviews"], scores["overlap"]) == (3, 3)
