"""Fit a structure model, by logistic regression or by the structured averaged perceptron."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cmpwb.language.sentences import fingerprint
from cmpwb.structures.argument_features import argument_candidates, argument_features
from cmpwb.structures.assembly import as_analysis
from cmpwb.structures.constructions import Wording
from cmpwb.structures.decoder import ARGUMENT_LABELS, ROLE_LABELS, TYPE_LABELS, decode
from cmpwb.structures.linear import BIAS, Linear
from cmpwb.structures.model import STEP, UNSEEN, StructureModel, split_scores
from cmpwb.structures.predicate_features import predicate_candidates, predicate_features
from cmpwb.structures.rules import usual_argument
from cmpwb.structures.scale_features import POLES, scale_features
from cmpwb.structures.scheme import Example
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Structure

LEARNERS = ("logistic", "perceptron")
# Chosen by cross-validation on the training split: see `benchmarks/structure_figures.py`.
PREDICATE_C = 3.0
ARGUMENT_C = 0.3
SCALE_C = 10.0
# None is by far the commonest label, and regularisation leans towards it. These lean back.
PREDICATE_BOLDNESS = 1.5
ARGUMENT_BOLDNESS = 0.5
EPOCHS = 6
PERCEPTRON_STEP = 0.1
# A feature is kept if it is seen on a predicate or argument, or this often elsewhere.
COMMON = 6
UNKNOWN = -1


class _Frame(NamedTuple):
    """A gold predicate's candidates. `gold` has a role and an argument label for each."""

    kind: str
    rows: list[list[str]]
    gold: NDArray[np.int64]


def train_structures(
    examples: Iterable[Example],
    *,
    learner: str = "logistic",
    progress: Callable[[], None] | None = None,
) -> StructureModel:
    """`progress` is called once for each example read."""
    if learner not in LEARNERS:
        raise CmpwbError(f"There is no learner {learner!r}. Choose {' or '.join(LEARNERS)}.")
    words: list[list[str]] = []
    types: list[int] = []
    frames: list[_Frame] = []
    scaled: list[tuple[list[str], int]] = []
    fingerprints = []
    complete = False
    for example in examples:
        wording = Wording(example.parse)
        gold = {wording.head_of(structure.predicate): structure for structure in example.structures}
        listed = {node: structure for node, structure in gold.items() if node is not None}
        denied = [n for n in map(wording.head_of, example.not_predicates) if n is not None]
        nodes = {*listed, *(denied if example.partial else predicate_candidates(wording))}
        for node in sorted(nodes):
            words.append(predicate_features(wording, node))
            types.append(_label(TYPE_LABELS, listed[node].type) if node in listed else 0)
        frames += [_frame(wording, *item, partial=example.partial) for item in listed.items()]
        scaled += _scaled(wording, listed.values())
        complete |= bool(listed) and not example.partial
        fingerprints.append(fingerprint(example.text))
        if progress:
            progress()
    if not any((frame.gold[:, 0] > 0).any() for frame in frames):
        raise CmpwbError(
            "No sentence has a labelled structure with a role. Ingest records with `structures`."
        )
    if not complete:
        raise CmpwbError(
            "Every sentence with a structure is partial, so nothing shows which words have no "
            "role. Add some fully labelled sentences."
        )
    predicates = _logistic(words, np.array(types)[:, None], [len(TYPE_LABELS)], PREDICATE_C)
    rows = [row for frame in frames for row in frame.rows]
    labels = np.concatenate([frame.gold for frame in frames])
    if learner == "logistic":
        arguments = _logistic(rows, labels, [len(ROLE_LABELS), len(ARGUMENT_LABELS)], ARGUMENT_C)
    else:
        arguments = _perceptron(frames, _vocabulary(rows, labels))
    predicates.weights[0, 0] -= PREDICATE_BOLDNESS
    if learner == "logistic":
        arguments.weights[0, [0, len(ROLE_LABELS)]] -= ARGUMENT_BOLDNESS
    data = f"{len(fingerprints):,} sentences with {len(frames):,} structures"
    return StructureModel(
        _rounded(predicates),
        _rounded(arguments),
        {"learner": learner, "data": data},
        np.unique(np.array(fingerprints, np.uint64)),
        _scales(scaled) if scaled else None,
    )


def _scaled(wording: Wording, structures: Iterable[Structure]) -> Iterator[tuple[list[str], int]]:
    for structure in structures:
        [(node, (_, chosen))] = as_analysis(wording, [structure]).items()
        if structure.scale and node is not None:
            pole = POLES.index((structure.scale, structure.direction or 1))
            yield scale_features(wording, node, chosen), pole


def _scales(scaled: list[tuple[list[str], int]]) -> Linear:
    rows, poles = zip(*scaled, strict=True)
    linear = _logistic(list(rows), np.array(poles)[:, None], [len(POLES)], SCALE_C)
    # Most features say nothing of most scales, and zeros pack small.
    linear.weights[1:][np.abs(linear.weights[1:]) < 4 * STEP] = 0
    return _rounded(linear)


def _label(labels: Sequence[str | None], name: str) -> int:
    if name not in labels:
        known = ", ".join(filter(None, labels))
        raise CmpwbError(f"A structure has the label {name!r}. Change it to one of {known}.")
    return labels.index(name)


def _frame(wording: Wording, predicate: int, structure: Structure, *, partial: bool) -> _Frame:
    known: dict[int | None, tuple[int, int]] = {}
    for role in structure.roles:
        head = wording.head_of(role.head) if role.head else None
        if head != predicate and (head is not None or (role.head, role.role) == (None, "figure")):
            # The decoder needs a type for every role, so one left out is read off the word's form.
            argument = role.argument or usual_argument(wording, role.role, head)
            known[head] = _label(ROLE_LABELS, role.role), _label(ARGUMENT_LABELS, argument)
    if not partial and not structure.role("figure"):
        known[None] = ROLE_LABELS.index("figure"), ARGUMENT_LABELS.index("reference")
    candidates = argument_candidates(wording, predicate)
    candidates += [head for head in known if head not in candidates]
    unlisted = (UNKNOWN, UNKNOWN) if partial else (0, 0)
    return _Frame(
        structure.type,
        argument_features(wording, predicate, structure.type, candidates),
        np.array([known.get(node, unlisted) for node in candidates]),
    )


def _vocabulary(rows: list[list[str]], labels: NDArray[np.int64]) -> list[str]:
    counts = Counter(chain.from_iterable(rows))
    kept = {name for name, count in counts.items() if count >= COMMON}
    kept.update(*(row for row, label in zip(rows, labels[:, 0], strict=True) if label > 0))
    # The stored names are separated by NUL.
    return [BIAS, *sorted(name for name in kept if "\0" not in name)]


def _logistic(
    rows: list[list[str]], labels: NDArray[np.int64], widths: list[int], c: float
) -> Linear:
    """One classifier for each column of `labels`, side by side over the same features."""
    from scipy.sparse import csr_array
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    names = _vocabulary(rows, labels)
    known = labels[:, 0] != UNKNOWN
    blocks = [np.zeros((len(names), width), np.float32) for width in widths]
    features, starts = Linear(names, blocks[0]).encode(rows)
    ends = np.append(starts, np.int32(len(features)))
    ones = np.ones(len(features), np.float32)
    matrix = csr_array((ones, features, ends), (len(rows), len(names)))[known]
    for block, targets in zip(blocks, labels[known].T, strict=True):
        seen = np.unique(targets)
        block[0] = UNSEEN
        block[0, seen] = 0
        if len(seen) > 1:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                fitted = LogisticRegression(C=c, max_iter=150).fit(matrix, targets)
            # With two classes, scikit-learn gives the weights of the second alone.
            columns = seen[-len(fitted.coef_) :]
            block[:, columns] = fitted.coef_.T
            block[0, columns] += fitted.intercept_
    return Linear(names, np.hstack(blocks))


def _perceptron(frames: list[_Frame], names: list[str]) -> Linear:
    """Collins's algorithm: decode each frame, move towards its gold, and average the weights."""
    weights = np.zeros((len(names), len(ROLE_LABELS) + len(ARGUMENT_LABELS)), np.float32)
    # Each update times the moment when it was made, from which the average follows at the end.
    timed = np.zeros(weights.shape)
    encoder = Linear(names, weights)
    encoded = [encoder.encode(frame.rows) for frame in frames]
    offsets = np.array([0, len(ROLE_LABELS)])
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(frames)) for _ in range(EPOCHS)])
    for moment, number in enumerate(order):
        (kind, _, gold), (features, starts) = frames[number], encoded[number]
        scores = split_scores(np.add.reduceat(weights[features], starts).astype(np.float64))
        guess = np.array(decode(scores, kind))
        # In a partial frame, a rival is known to be wrong only where it took a listed role.
        rivals = np.where(np.isin(guess[:, :1], gold[:, 0]), 0, guess)
        truth = np.where(gold == UNKNOWN, rivals, gold)
        rows = np.split(features, starts[1:])
        for j in np.flatnonzero((guess != truth).any(1)):
            for labels, step in ((truth[j], PERCEPTRON_STEP), (guess[j], -PERCEPTRON_STEP)):
                cells = np.ix_(rows[j], labels + offsets)
                weights[cells] += step
                timed[cells] += moment * step
    return Linear(names, (weights - timed / len(order)).astype(np.float32))


def _rounded(linear: Linear) -> Linear:
    """The weights as they are stored, so that saving a model changes none of its answers."""
    weights = (np.rint(linear.weights / STEP) * STEP).astype(np.float32)
    kept = np.union1d(0, np.flatnonzero(weights.any(1)))
    return Linear([linear.names[number] for number in kept], weights[kept])
