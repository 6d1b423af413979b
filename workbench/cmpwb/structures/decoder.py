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

from cmpwb.structures.scheme import ALLOWED_ARGUMENTS, ALLOWED_ROLES, MOST_USES
from cmpwb_store.structure_labels import ARGUMENT_TYPES, BOUNDS, PREDICATE_TYPES, ROLES

TYPE_LABELS = (None, *PREDICATE_TYPES)
ROLE_LABELS = (None, *ROLES)
ARGUMENT_LABELS = (None, *(kind for kind in ARGUMENT_TYPES if kind not in BOUNDS))
FIGURE = ROLE_LABELS.index("figure")
# CP-SAT takes whole numbers: scores count in millionths, with room below to break ties.
RESOLUTION = 1e6
TIE_ROOM = 64
# A structure has at most six arguments, so no role of the best two goes outside its own top seven.
SHORTLIST = 2 + max(map(len, ALLOWED_ROLES.values()))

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


class _Options(NamedTuple):
    """For each candidate and role, the best type that the role allows, and the gain over None.

    Types constrain no other candidate, so choosing them first loses nothing and leaves the solver
    one variable for each candidate and role. A role that is not allowed gains minus infinity.
    """

    gains: NDArray[np.float64]
    arguments: NDArray[np.int64]

    def assignment(self, roles: list[int]) -> Assignment:
        return [(role, int(self.arguments[j, role])) for j, role in enumerate(roles)]


def unconstrained(scores: Scores) -> Assignment:
    """What each classifier would say alone."""
    roles, arguments = (table.argmax(1).tolist() for table in scores)
    return list(zip(roles, arguments, strict=True))


def decode(scores: Scores, kind: str) -> Assignment:
    """The best assignment that breaks no constraint for a predicate of this type."""
    options = _options(scores, kind)
    favourites = options.gains.argmax(1).tolist()
    if not _miscounted(favourites):
        return options.assignment(favourites)
    # Only the figure is ever worth taking at a loss.
    wanted = (options.gains > 0) | (np.arange(len(ROLE_LABELS)) == FIGURE)
    solved = _solve(options._replace(gains=np.where(wanted, options.gains, -np.inf)))
    assert solved is not None, "some candidate can always be the figure"
    return solved


def runner_up(scores: Scores, kind: str, best: Assignment) -> Assignment | None:
    """The best assignment that differs in some role, if there is one."""
    return _solve(_options(scores, kind), unlike=best)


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
    for role in _miscounted([r for r, _ in assignment]):
        rivals = [names[j] for j, (r, _) in enumerate(assignment) if ROLE_LABELS[r] == role]
        limit = "exactly one" if role == "figure" else f"at most {MOST_USES[role]}"
        broken.append(
            f"There is {limit} {role}, but {' and '.join(rivals) or 'nothing'} scored so."
        )
    return broken


def _miscounted(roles: list[int]) -> list[str]:
    uses = Counter(ROLE_LABELS[role] for role in roles)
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


def _options(scores: Scores, kind: str) -> _Options:
    joint = scores.roles[:, :, None] + scores.arguments[:, None, :] + _penalties(kind)
    joint[0, FIGURE + 1 :] = -np.inf
    return _Options(joint.max(2) - joint[:, 0, :1], joint.argmax(2))


def _solve(options: _Options, *, unlike: Assignment | None = None) -> Assignment | None:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    # y[j, r] says that candidate j has role r. One with no role, and so no type, has none set.
    y: dict[tuple[int, int], cp_model.IntVar] = {}
    weights = []
    for r, role in enumerate(ROLES, 1):
        gains = options.gains[:, r]
        ranked = np.argsort(-gains, kind="stable")[:SHORTLIST].tolist()
        uses = {(j, r): model.new_bool_var("") for j in ranked if np.isfinite(gains[j])}
        total = cp_model.LinearExpr.sum(list(uses.values()))
        model.add_linear_constraint(total, int(r == FIGURE), MOST_USES[role])
        y |= uses
        # Among equal scores, earlier candidates win.
        weights += [round(gains[j] * RESOLUTION) * TIE_ROOM - n for n, (j, _) in enumerate(uses, 1)]
    for candidate in sorted({j for j, _ in y}):
        model.add_at_most_one(variable for (j, _), variable in y.items() if j == candidate)
    if unlike:
        model.add_bool_or(~chosen if unlike[j][0] == r else chosen for (j, r), chosen in y.items())
    model.maximize(cp_model.LinearExpr.weighted_sum(list(y.values()), weights))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    # Left to itself the solver takes over SIGINT, and a later Ctrl-C skips all clean-up.
    solver.parameters.catch_sigint_signal = False
    # With every constraint in the linear relaxation its optimum is whole, and no search is needed.
    solver.parameters.linearization_level = 2
    solver.parameters.add_lp_constraints_lazily = False
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.symmetry_level = 0
    if solver.solve(model) != cp_model.OPTIMAL:
        return None
    roles = {j: r for (j, r), variable in y.items() if solver.value(variable)}
    return options.assignment([roles.get(j, 0) for j in range(len(options.gains))])
