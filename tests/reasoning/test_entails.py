import json
from pathlib import Path

import pytest

import cmpwb as api
from cmpwb.limits import MAX_PREMISES, MAX_STATEMENT_CHARS

ANSWERS = {"y": "yes", "n": "no", "u": "unknown"}
PROBLEMS = Path(__file__).with_name("problems.txt").read_text("utf-8").splitlines()
CHAIN = ["Ann is taller than Bo.", "Di is fast.", "Cy is shorter than Bo."]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_answer(problem):
    answer, premises, hypothesis = problem.split("|")
    result = api.entails(premises, hypothesis)
    assert (result.answer, result.not_understood) == (ANSWERS[answer], [])


def test_only_the_premises_that_are_needed_are_given_as_reasons(cmpwb):
    result = cmpwb.json("entails", "Is Ann taller than Cy?", "--given", *CHAIN)
    assert (result["answer"], result["because"]) == ("yes", [CHAIN[0], CHAIN[2]])
    assert result["hypothesis"]["formula"]["left"] == {
        "kind": "measure",
        "scale": "height",
        "of": {"kind": "name", "words": "Ann", "proper": True},
    }
    repeated = [word for premise in CHAIN for word in ("--given", premise)]
    assert "yes: it follows from premises 1, 3" in cmpwb(
        "entails", "Ann is taller than Cy", *repeated
    )


def test_an_open_question_has_a_case_each_way():
    result = api.entails(
        ["Ann is 60 inches tall.", "Bo is over 4 feet tall."], "Bo is taller than Ann."
    )
    assert result.reason == "open"
    heights = []
    for facts in result.cases:
        values = dict(fact.split(" = ") for fact in facts)
        assert values["μ_height(Ann)"] == "60 inch"
        heights.append(float(values["μ_height(Bo)"].split()[0]))
    assert heights[0] > 60 >= heights[1] > 48


def test_a_question_that_invites_endless_new_things_is_settled_in_a_small_world():
    premises = "Mei has more books than some boy. Bo has fewer books than every boy."
    result = api.entails(f"{premises} Not every boy has more books than Ann.", "Mei is a girl.")
    assert result.reason == "open" and "girl(Mei)" in result.cases[0]


def test_contradictory_premises_prove_nothing():
    result = api.entails([*CHAIN, "Cy is taller than Ann."], "Di is fast.")
    assert (result.answer, result.reason, result.used) == ("unknown", "inconsistent", (0, 2, 3))


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann might be taller than Bo.",
        "Ann is probably taller than Bo.",
        "Ann is allegedly taller than Bo.",
        "Cy thinks that Ann is taller than Bo.",
        "Ann wants to be taller than Bo.",
        "Ann is taller than Bo when she jumps.",
        "Ann is 5 kg taller than Bo.",
        "Ann is taller.",
        "Is Ann taller than Bo?",
        "Isn't Ann taller than Bo?",
        "Who is taller than Bo?",
        "Every girl is not taller than Bo.",
        "Ann is taller than Bo, right?",
        "[bold]taller \x1b[31m than",
    ],
)
def test_what_cannot_be_represented_is_named_and_not_guessed(sentence):
    result = api.entails([sentence], "Ann is taller than Bo.")
    assert (result.answer, result.reason) == ("unknown", "not_understood")
    assert result.because[0].startswith("Not understood")


@pytest.mark.parametrize(
    "price",
    [
        "1,5 dollars",
        "several hundred dollars",
        "five twenty dollars",
        "five to six dollars",
    ],
)
def test_part_of_an_amount_proves_nothing(price):
    assert api.entails(f"The K9 costs {price}.", "The K9 costs $1.").reason == "not_understood"


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("The K9 costs $50k.", "The K9 costs less than $100."),
        ("The K9 costs $5 a day.", "The K9 costs $5."),
        ("The bus leaves at 11:30. The tram leaves at 1:15.", "The tram leaves before the bus."),
        ("Ann is taller than Bo. He is 5 feet tall.", "Ann is 5 feet tall."),
        ("My aunt is shorter than Cy. She is 5 feet tall.", "Cy is 5 feet tall."),
        ("Tim is younger than his sister. She is 15 years old.", "Tim is 15 years old."),
        ("Ann jumps higher than Bo.", "Ann is taller than Bo."),
        ("Ann is not as tall as some boys. Bo is a boy.", "Ann is not as tall as Bo."),
        ("The K9 is faster than the R20 on ice.", "The K9 is faster than the R20."),
        ("Ann earns more than Bo.", "Ann is richer than Bo."),
        ("The Slate Pro costs $500.", "The Slate costs $500."),
    ],
)
def test_what_the_words_leave_open_is_not_assumed(premise, hypothesis):
    assert api.entails(premise, hypothesis).answer != "yes"


def test_a_fraction_of_a_thing_is_not_counted():
    result = api.entails("Ann ate some pizzas.", "Ann ate two and a half pizzas.")
    assert result.reason == "not_understood"


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("Ann waits on platform 4.", "platform 4"),
        ("She is shorter than Cy.", "she"),
        ("Every boy that Di likes is tall.", "that Di likes"),
    ],
)
def test_a_question_is_not_called_open_if_words_were_kept_only_as_labels(sentence, words):
    result = api.entails(sentence, "Ann is older than Bo.")
    [partly] = result.not_understood
    assert (result.reason, partly.gap.words) == ("not_understood", words) and partly.logical_form
    proof = api.entails(sentence, sentence)
    assert (proof.answer, proof.not_understood) == ("yes", [])


def test_a_number_in_a_name_is_understood():
    assert api.entails("The Pixel 7 weighs 200 grams.", "The Pixel 7 is fast.").reason == "open"


def test_a_proof_stands_beside_a_premise_that_was_not_understood():
    result = api.entails(["Cy might be tall.", CHAIN[0]], "Bo is shorter than Ann.")
    assert (result.answer, result.used, len(result.not_understood)) == ("yes", (1,), 1)


def test_the_time_limit_ends_a_solve():
    assert api.entails(CHAIN, "Ann is taller than Cy.", time_limit=1e-9).reason == "time_limit"


@pytest.mark.parametrize(
    ("premises", "hypothesis", "message"),
    [
        (["Ann is tall."] * (MAX_PREMISES + 1), "Bo is tall.", "more than 100 premises"),
        ("Ann is tall. " * (MAX_PREMISES + 1), "Bo is tall.", "more than 100 premises"),
        (["very " * MAX_STATEMENT_CHARS], "Bo is tall.", "longer than 400"),
        ([3], "Bo is tall.", "list of sentences"),
        ([], None, "must be a sentence"),
        ([], " ", "one sentence"),
        ([], "Bo is tall. Ann is tall.", "one sentence"),
    ],
)
def test_bad_input_is_refused(premises, hypothesis, message):
    with pytest.raises(api.CmpwbError, match=message):
        api.entails(premises, hypothesis)


def test_each_piped_line_is_answered_in_order(cmpwb):
    good = [
        json.dumps({"premises": CHAIN, "hypothesis": f"Cy is {w} than Ann."})
        for w in ("shorter", "taller")
    ]
    done = cmpwb.process("entails", "-", "--json", input=f"\ufeff{good[0]}\r\n\n[1]\n{good[1]}")
    results = list(map(json.loads, done.stdout.splitlines()))
    assert [(r["answer"], r["reason"]) for r in results] == [
        ("yes", "follows"),
        ("unknown", "bad_input"),
        ("no", "contradicted"),
    ]
    assert done.returncode == 1 and "Line 3" in done.stderr


def test_a_hypothesis_after_the_premises_is_refused(cmpwb):
    done = cmpwb.process("entails", "--given", *CHAIN, "Ann is taller than Cy.")
    assert done.returncode == 2 and "before --given" in done.stderr
