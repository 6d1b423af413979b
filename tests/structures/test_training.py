import pytest

from cmpwb.evaluation.structure_scores import evaluate_structures, structure_tables
from cmpwb.formats.output import model_file
from cmpwb.language.sentences import fingerprint
from cmpwb.structures.model import StructureModel
from cmpwb.structures.scheme import Example
from cmpwb.structures.training import LEARNERS, train_structures
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Role, Structure


@pytest.fixture
def example(by_hand):
    """One comparison whose roles have no argument types."""
    text, parse = by_hand(
        "Ann/PROPN/3/nsubj is=be/AUX/3/cop taller/ADJ:JJR/0/root than/ADP/5/case Bo/PROPN/3/obl"
    )
    roles = (Role("figure", parse[0].span), Role("ground", parse[4].span))
    return Example(text, parse, (Structure(parse[2].span, "greater", roles),))


@pytest.mark.parametrize("learner", LEARNERS)
def test_both_learners_generalise_and_survive_saving(own_examples, learner):
    train, test = own_examples[::2], own_examples[1::2]
    model = train_structures(train, learner=learner)
    result = evaluate_structures(model, test)
    assert result["systems"]["decoder"]["roles"]["average"]["f1"] > 0.5
    loaded = StructureModel.from_arrays(*model_file.unpack(model_file.pack(*model.to_arrays()), ""))
    assert evaluate_structures(loaded, test) == result
    assert loaded.card["learner"] == learner
    assert loaded.trained_on.tolist() == sorted(fingerprint(example.text) for example in train)


@pytest.mark.parametrize("learner", LEARNERS)
def test_one_sentence_is_enough_and_training_repeats(example, learner):
    first, second = (train_structures([example], learner=learner) for _ in range(2))
    [structure] = first.analyse(example.text, example.parse)
    assert structure.logical_form == "μ_height(Ann) > μ_height(Bo)"
    assert model_file.pack(*first.to_arrays()) == model_file.pack(*second.to_arrays())


@pytest.mark.parametrize("learner", LEARNERS)
def test_what_a_partial_sentence_leaves_out_is_not_learnt_as_absent(example, learner):
    [structure] = example.structures
    groundless = example._replace(structures=(structure._replace(roles=structure.roles[:1]),))
    for partial in (True, False):
        others = [
            e._replace(partial=partial) for e in (groundless, example._replace(structures=()))
        ]
        model = train_structures([example, *others * 8], learner=learner)
        found = model.analyse(example.text, example.parse)
        assert any(structure.role("ground") for structure in found) == partial


def test_data_that_teach_nothing_are_refused(example):
    [structure] = example.structures
    for examples, message in (
        ([], "No sentence has"),
        ([example._replace(structures=())], "No sentence has"),
        ([example._replace(partial=True)], "is partial"),
        ([example._replace(structures=(structure._replace(type="bigger"),))], "'bigger'"),
    ):
        with pytest.raises(CmpwbError, match=message):
            train_structures(examples)
    with pytest.raises(CmpwbError, match="logistic or perceptron"):
        train_structures([example], learner="forest")


def test_evaluation_counts_errors_and_gives_partial_sentences_recall_only(example):
    model = train_structures([example])
    unlabelled = example._replace(structures=())
    result = evaluate_structures(model, [example, unlabelled, example._replace(partial=True)])
    expected = {"precision": 0.5, "recall": 1, "f1": 2 / 3, "support": 1}
    assert result["systems"]["decoder"]["predicates"]["greater"] == expected
    assert result["systems"]["rules"]["roles"]["ground"] == expected
    assert result["partial"]["decoder"]["roles"]["figure"] == {"recall": 1, "support": 1}
    tables = structure_tables(result)
    assert len(tables) == 4
    assert tables[0][2][0] == ["greater", "1", " 50.0 100.0  66.7", " 50.0 100.0  66.7"]
    assert all(len(row) == len(header) for _, header, rows in tables for row in rows)


def test_damaged_arrays_are_refused(example):
    card, arrays = train_structures([example]).to_arrays()
    arrays["arguments/weights"] = arrays["arguments/weights"][1:]
    with pytest.raises(CmpwbError, match="damaged"):
        StructureModel.from_arrays(card, arrays)
