"""Joint inference: the paper's integer program, solved with CP-SAT.

Row 0 of the scores is the implicit figure, a candidate with no word that can take no other role.
Column 0 is None, for roles and argument types alike.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.structures.scheme import (
    ALLOWED_ARGUMENTS,
    ALLOWED_ROLES,
    ARGUMENT_TYPES,
    BOUNDS,
    MOST_USES,
    ROLES,
)

ROLE_LABELS = (None, *ROLES)
ARGUMENT_LABELS = (None, *(kind for kind in ARGUMENT_TYPES if kind not in BOUNDS))
FIGURE = ROLE_LABELS.index("figure")
# CP-SAT takes whole numbers: scores count in millionths, with room below to break ties.
RESOLUTION = 1e6
TIE_ROOM = 1 << 20
FLOOR = -1e4

# For each candidate, its role and its argument type, as columns of the scores.
Assignment = list[tuple[int, int]]


class Scores(NamedTuple):
    """Log-probabilities, one row a candidate."""

    roles: NDArray[np.float64]
    arguments: NDArray[np.float64]

    def total(self, assignment: Assignment) -> float:
        return float(
            sum(self.roles[j, r] + self.arguments[j, g] for j, (r, g) in enumerate(assignment))
        )


def unconstrained(scores: Scores) -> Assignment:
    """What each classifier would say alone."""
    roles, arguments = (table.argmax(1).tolist() for table in scores)
    return list(zip(roles, arguments, strict=True))


def decode(scores: Scores, kind: str) -> Assignment:
    """The best assignment that breaks no constraint for a predicate of this type."""
    joint = scores.roles[:, :, None] + scores.arguments[:, None, :] + _penalties(kind)
    joint[0, FIGURE + 1 :] = -np.inf
    best = joint.reshape(len(joint), -1).argmax(1).tolist()
    assignment = [divmod(cell, len(ARGUMENT_LABELS)) for cell in best]
    if not _miscounted(assignment):
        return assignment
    # A candidate that would rather have no role is only ever wanted as the figure, and then only
    # the one that loses least by it. Leaving the rest out keeps the optimum and saves most time.
    keen = [j for j, (role, _) in enumerate(assignment) if role]
    loss = joint[:, 0, 0] - joint[:, FIGURE].max(1)
    loss[keen] = np.inf
    solved = _solve(scores, kind, sorted({*keen, int(loss.argmin())}), None)
    assert solved is not None, "some candidate can always be the figure"
    return solved


def runner_up(scores: Scores, kind: str, best: Assignment) -> Assignment | None:
    """The best assignment that differs in some role, if there is one."""
    return _solve(scores, kind, range(len(best)), best)


def violations(assignment: Assignment, kind: str, names: Sequence[str]) -> list[str]:
    """Each constraint that an assignment breaks, in plain words, given the candidates' names."""
    broken = []
    for j, (r, g) in enumerate(assignment):
        name, role, argument = names[j], ROLE_LABELS[r], ARGUMENT_LABELS[g]
        if role is None:
            if argument is not None:
                broken.append(f"Only a role has a type, but {name} scored as {argument} with none.")
        elif j == 0 and r != FIGURE:
            broken.append(f"Only the figure can be implicit, but an implicit {role} scored best.")
        elif role not in ALLOWED_ROLES[kind]:
            broken.append(f"The type {kind} takes no {role}, but {name} scored as one.")
        elif argument is None:
            broken.append(f"Every role has a type, but {name} scored as {role} with none.")
        elif argument not in ALLOWED_ARGUMENTS[role]:
            broken.append(f"A {role} cannot be {argument}, but {name} scored as both.")
    for role in _miscounted(assignment):
        rivals = [names[j] for j, (r, _) in enumerate(assignment) if ROLE_LABELS[r] == role]
        limit = "exactly one" if role == "figure" else f"at most {MOST_USES[role]}"
        broken.append(
            f"There is {limit} {role}, but {' and '.join(rivals) or 'nothing'} scored so."
        )
    return broken


def _miscounted(assignment: Assignment) -> list[str]:
    uses = Counter(ROLE_LABELS[role] for role, _ in assignment)
    return [role for role in ROLES if not (role == "figure") <= uses[role] <= MOST_USES[role]]


@cache
def _penalties(kind: str) -> NDArray[np.float64]:
    """Zero where a role and an argument type may go together under this predicate type."""
    table = np.full((len(ROLE_LABELS), len(ARGUMENT_LABELS)), -np.inf)
    table[0, 0] = 0
    for role in ALLOWED_ROLES[kind]:
        columns = [ARGUMENT_LABELS.index(argument) for argument in ALLOWED_ARGUMENTS[role]]
        table[ROLE_LABELS.index(role), columns] = 0
    return table


def _solve(
    scores: Scores, kind: str, candidates: Sequence[int], unlike: Assignment | None
) -> Assignment | None:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    legal = _penalties(kind) == 0
    # A role that the predicate type does not allow gets no variable.
    roles = np.flatnonzero(legal.any(1)).tolist()
    arguments = np.flatnonzero(legal.any(0)).tolist()
    y = {j: {r: model.new_bool_var("") for r in (roles if j else (0, FIGURE))} for j in candidates}
    x = {j: {g: model.new_bool_var("") for g in arguments} for j in candidates}
    for j in candidates:
        model.add_exactly_one(y[j].values())
        model.add_exactly_one(x[j].values())
        # Each role implies a type that it allows, so None goes with None and nothing else.
        for r, chosen in y[j].items():
            model.add_bool_or([~chosen, *(x[j][g] for g in arguments if legal[r, g])])
    for r in roles[1:]:
        uses = cp_model.LinearExpr.sum([y[j][r] for j in candidates if r in y[j]])
        model.add_linear_constraint(uses, int(r == FIGURE), MOST_USES[ROLES[r - 1]])
    if unlike:
        model.add_bool_or([~y[j][unlike[j][0]] for j in candidates])
    variables, weights = [], []
    for table, choices in zip(scores, (y, x), strict=True):
        whole = np.rint(np.maximum(table, FLOOR) * RESOLUTION).astype(np.int64).tolist()
        for j, row in choices.items():
            variables += row.values()
            # Among equal scores, earlier candidates and earlier labels win.
            weights += [whole[j][k] * TIE_ROOM - (j + 1) * k for k in row]
    model.maximize(cp_model.LinearExpr.weighted_sum(variables, weights))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    # Left to itself the solver takes over SIGINT, and a later Ctrl-C skips all clean-up.
    solver.parameters.catch_sigint_signal = False
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.symmetry_level = 0
    if solver.solve(model) != cp_model.OPTIMAL:
        return None
    assignment = [(0, 0)] * len(scores.roles)
    for j in candidates:
        role, argument = (next(k for k, v in z[j].items() if solver.value(v)) for z in (y, x))
        assignment[j] = (role, argument)
    return assignment
