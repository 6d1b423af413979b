import signal
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from cmpwb.structures.decoder import (
    ARGUMENT_LABELS,
    ROLE_LABELS,
    Scores,
    decode,
    runner_up,
    unconstrained,
    violations,
)
from cmpwb.structures.scheme import ALLOWED_ARGUMENTS, ALLOWED_ROLES
from cmpwb_store.structure_labels import PREDICATE_TYPES

seeded = settings(max_examples=80, deadline=None, derandomize=True)
kinds = st.sampled_from(PREDICATE_TYPES)


@st.composite
def scores(draw, most):
    """Random scores. Few distinct values make ties, and a favoured label makes conflicts."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    size, levels = draw(st.integers(1, most)), draw(st.sampled_from([2, 5, 4000]))
    roles, arguments = (
        -random.integers(0, levels, (size, len(labels))) * 10 / levels
        for labels in (ROLE_LABELS, ARGUMENT_LABELS)
    )
    roles[:, draw(st.integers(0, len(ROLE_LABELS) - 1))] += draw(st.sampled_from([0, 5, 20]))
    return Scores(roles, arguments)


def is_legal(assignment, kind):
    """The five constraints, written without the decoder's code."""
    named = [(ROLE_LABELS[r], ARGUMENT_LABELS[g]) for r, g in assignment]
    roles = [role for role, _ in named if role]
    return (
        named[0][0] in (None, "figure")
        and all((role is None) == (argument is None) for role, argument in named)
        and all(roles.count(role) <= 1 + (role == "scale") for role in roles)
        and roles.count("figure") == 1
        and all(role in ALLOWED_ROLES[kind] for role in roles)
        and all(argument in ALLOWED_ARGUMENTS[role] for role, argument in named if role)
    )


def exhaustive(table, kind):
    """The best total of every legal way to give out roles, each with its best legal types."""
    pairs = [(0, 0)] + [
        (ROLE_LABELS.index(role), ARGUMENT_LABELS.index(argument))
        for role in ALLOWED_ROLES[kind]
        for argument in ALLOWED_ARGUMENTS[role]
    ]
    options = [
        {r: (r, g) for r, g in sorted(pairs, key=lambda pair: row[pair[1]])}.values()
        for row in table.arguments
    ]
    legal = (list(choice) for choice in product(*options) if is_legal(choice, kind))
    return sorted(map(table.total, legal), reverse=True)


@seeded
@given(scores(4), kinds)
def test_decoder_and_runner_up_equal_exhaustive_search(table, kind):
    totals = exhaustive(table, kind)
    best = decode(table, kind)
    second = runner_up(table, kind, best)
    assert table.total(best) == pytest.approx(totals[0])
    if len(totals) == 1:
        assert second is None
    else:
        assert is_legal(second, kind)
        assert [role for role, _ in second] != [role for role, _ in best]
        assert table.total(second) == pytest.approx(totals[1])


@seeded
@given(scores(60), kinds)
def test_decoder_is_repeatable_and_breaks_no_constraint(table, kind):
    best = decode(table, kind)
    assert is_legal(best, kind)
    assert best == decode(table, kind)
    assert violations(best, kind, ["word"] * len(best)) == []


@seeded
@given(scores(60), kinds)
def test_decoder_equals_an_optimal_matching_on_large_cases(table, kind):
    slots = [*ALLOWED_ROLES[kind], "scale"]
    nothing = table.roles[:, 0] + table.arguments[:, 0]
    gains = np.zeros((len(nothing), len(slots)))
    for slot, role in enumerate(slots):
        types = table.arguments[:, [ARGUMENT_LABELS.index(g) for g in ALLOWED_ARGUMENTS[role]]]
        gains[:, slot] = table.roles[:, ROLE_LABELS.index(role)] + types.max(1) - nothing
    gains[:, 1:] = gains[:, 1:].clip(0)
    gains[0, 1:] = 0
    gains[:, 0] += 1000
    optimum = gains[linear_sum_assignment(gains, maximize=True)].sum() - 1000 + nothing.sum()
    assert table.total(decode(table, kind)) == pytest.approx(optimum)


@seeded
@given(scores(3), kinds)
def test_violations_are_reported_exactly_when_a_constraint_is_broken(table, kind):
    free = unconstrained(table)
    assert bool(violations(free, kind, ["word"] * len(free))) != is_legal(free, kind)


def test_violations_name_the_rivals():
    figure, domain = ((ROLE_LABELS.index(role), 1) for role in ("figure", "domain"))
    assert violations([(0, 0), figure, figure, domain], "greater", ["", "Ann", "Bo", "class"]) == [
        "The type greater takes no domain, but class scored as one.",
        "There is exactly one figure, but Ann and Bo scored so.",
    ]


def test_solving_leaves_ctrl_c_to_python():
    decode(Scores(np.zeros((3, len(ROLE_LABELS))), np.zeros((3, len(ARGUMENT_LABELS)))), "less")
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
