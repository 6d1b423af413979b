"""Systems made from the default recipe, tested against one another."""

import json

import numpy as np
import pytest
from tests.experiments.test_runs import answers_of, run_text
from tests.pairs.test_classes import ingest, records

from cmpwb.evaluation.experiments import dataset
from cmpwb.evaluation.experiments.experiment_file import parse_experiment, presets
from cmpwb.evaluation.experiments.significance import scored_cases
from cmpwb.evaluation.experiments.splits import Split, thinned
from cmpwb.evaluation.metrics import overall_scores
from cmpwb.pairs.classifier import train_classifier
from cmpwb.pairs.instances import columns
from cmpwb.pairs.recipe import CANDIDATES, best_recipe
from cmpwb.pipeline.workers import Workers
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.errors import CmpwbError

TWO_VIEWS = """
folds = 2
[systems]
Both = { kernel = "recipe", views = ["zones", "path-words"], distance = 1 }
without = { kernel = "recipe", views = ["zones", "path-words"], distance = 1, each = "without" }
Few = { kernel = "recipe", views = ["zones"], examples = 12 }
[tables.t]
against = "Both"
"""


@pytest.mark.parametrize("relations", [False, True])
def test_the_preset_leaves_out_each_view_and_adds_each_other(relations):
    experiment = parse_experiment(presets()["ablation"], "x").expanded(relations=relations)
    own = set(best_recipe(relations=relations).views)
    changed = [own ^ set(experiment.systems[name].views) for name in experiment.tables[0].systems]
    assert sorted(view for (view,) in changed[1:]) == sorted(CANDIDATES)


def test_a_recipe_system_answers_as_a_trained_model_does(lab):
    run = run_text(lab, TWO_VIEWS, "--jobs", 1)
    answers = answers_of(lab, run["id"])
    recipe = best_recipe(["zones", "path-words"], distance=1)
    with open_store(lab.store) as store:
        corpora, workers = [get_corpus(store, "cameras")], Workers(jobs=1)
        data = dataset.load_dataset(store, corpora, recipe.views, whole=False, workers=workers)
    examples = dict(zip(data.ids, data.examples(recipe.views), strict=True))
    tested = [pair for pair, split in zip(answers.ids, answers.splits, strict=True) if split == 0]
    model = train_classifier(recipe, [e for pair, e in examples.items() if pair not in tested])
    scores = model.detector.scores(columns([examples[pair].trees for pair in tested]))[:, 0]
    assert answers.systems["Both"]["labels"][: len(tested)] == (scores > 0).tolist()

    (table,) = run["tables"]
    rows = {row["name"]: [cell["value"] for cell in row["cells"]] for row in table["rows"]}
    assert list(rows) == ["Both", "without zones", "without path-words", "Few"]
    assert rows["Both"][-2:] == [None, None]
    assert rows["Few"][-2] == pytest.approx(rows["Few"][2] - rows["Both"][2])
    tested = lab.json(
        "runs", "compare", run["id"], run["id"], "--system", "Both", "--against", "Few"
    )
    assert rows["Few"][-1] == tested["systems"][0]["p"]
    assert lab.lines("runs", "errors", run["id"], "--system", "without zones")


def test_classes_in_text_are_scored_by_the_directed_measure(cmpwb):
    ingest(cmpwb, "cameras", records(nouns=("fire", "noise", "storm")))
    text = 'folds = 2\n[systems.D]\nkernel = "default"\n[systems.B]\nkernel = "bow"\nview = "nouns"'
    run = run_text(cmpwb, text, "--jobs", 1)
    assert "direction counted" in json.dumps(run["notes"])
    default, nouns = (row["cells"][2]["value"] for row in run["tables"][0]["rows"])
    assert default > 0.8 and nouns < 0.4


def test_the_directed_measure_is_that_of_evaluate():
    classes = np.array(["A(e1,e2)", "A(e2,e1)", "B(e1,e2)", "B(e2,e1)", "Other"])
    gold, guesses = np.random.RandomState(0).randint(5, size=(2, 200))
    cases = scored_cases(classes.tolist(), gold, np.zeros_like(gold), np.arange(200))
    expected = overall_scores(classes[gold].tolist(), classes[guesses].tolist())["directed"]
    assert cases.figures(guesses)[0] == pytest.approx(list(expected.values())[:3])


def test_few_examples_come_from_the_training_side_and_differ_by_split():
    split, groups = Split(np.arange(0, 200, 2), np.arange(1, 200, 2)), np.arange(200)
    one, other = (thinned(split, groups, 30, seed) for seed in (0, 1))
    assert len(one.train) == 30 and set(one.train) < set(split.train) and one.test is split.test
    assert set(one.train) != set(other.train)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["zones"]', '["zone"]', "no view 'zone'"),
        ('against = "Both"', 'against = "without"', "cannot test against 'without'"),
        ("examples = 12", "examples = 1", "examples must be a whole number"),
        ("Few =", '"without zones" =', "Two systems would be called 'without zones'"),
    ],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(CmpwbError, match=message):
        parse_experiment(TWO_VIEWS.replace(old, new), "x").expanded(relations=False)
