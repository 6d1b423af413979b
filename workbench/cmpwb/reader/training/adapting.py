"""Adapting a reader to new labels by refitting its two linear heads. It needs no torch."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from cmpwb.language.encoder.encoder import linear
from cmpwb.language.sentences import split_sentences
from cmpwb.reader import scheme
from cmpwb.reader.reader import Heads, Reader
from cmpwb.reader.sides import find_sides
from cmpwb.reader.training.examples import Example
from cmpwb.reader.training.targets import IGNORED, example_targets
from cmpwb.reader.words import Array, split_words
from cmpwb_store.records import Record

# How firmly each head is held to its present weights: the precision of a normal prior around them.
_TAGS_HOLD, _RELATIONS_HOLD = 100.0, 300.0
# What holds counts for more than what does not, as in training: calibration expects that lean.
_LEAN = 2.2
# Corrections show only the reader's mistakes, and alone would teach it that it is mostly wrong. So
# its present answers to other reviews stand beside them: this many, each with this weight.
ANCHORS, _ANCHOR_WEIGHT = 300, 3.0


def refit_heads(
    reader: Reader,
    examples: Sequence[Example],
    others: Sequence[Record],
    progress: Callable[[str, int, int | None], None],
) -> Heads:
    """`others` are reviews that nobody has corrected, whose claims should stay as they are."""
    states, tags, features, wanted = [], [], [], []
    for done, example in enumerate(examples):
        if not done % 50:
            progress("Reading labels", done, len(examples))
        for window in example_targets(example, reader.vocabulary):
            words = reader.encode(window.pieces)
            # Words that are plainly no name have nothing to teach, and are most of the text.
            plain = log_softmax(linear(reader.heads.tags, words), axis=1)[:, scheme.OUTSIDE] > -1e-3
            telling = (window.tags != IGNORED) & ~(plain & (window.tags == scheme.OUTSIDE))
            if example.judged is None:
                states.append(words[telling])
                tags.append(window.tags[telling])
            if len(window.pairs):
                own = reader.judge(words, window.sentences, window.sides, window.pairs)[0]
                logits = linear(reader.heads.relations, own)
                answers = np.where(window.false, 0.0, np.nan)
                for output, rows in window.bags:
                    answers[rows[int(logits[rows, output].argmax())], output] = 1
                # The pair model's term is calibrated on this output as it stands.
                answers[:, scheme.COMPARED] = np.nan
                features.append(own)
                wanted.append(answers)
    progress("Training", 0, None)
    heads = reader.heads
    if states:
        onehot = np.eye(scheme.TAGS)[np.concatenate(tags)]
        counts = np.where(onehot[:, [scheme.OUTSIDE]], 1, _LEAN)

        def tag_loss(logits: Array) -> tuple[float, Array]:
            logs = log_softmax(logits, axis=1)
            return -(counts * onehot * logs).sum(), counts * (np.exp(logs) - onehot)

        heads = heads._replace(tags=_refit(heads.tags, states, tag_loss, _TAGS_HOLD))
    if features:
        truth = np.concatenate(wanted)
        known, truth = ~np.isnan(truth) * np.where(truth == 1, _LEAN, 1), np.nan_to_num(truth)
        corrected = sum(example.judged is not None for example in examples) / len(examples)
        if corrected and (anchors := [*_features(reader, others)]):
            present = expit(linear(heads.relations, np.concatenate(anchors)))
            known = np.vstack([known, np.full_like(present, _ANCHOR_WEIGHT * corrected)])
            truth, features = np.vstack([truth, present]), features + anchors

        def relation_loss(logits: Array) -> tuple[float, Array]:
            losses = np.logaddexp(0, logits) - truth * logits
            return (known * losses).sum(), known * (expit(logits) - truth)

        relations = _refit(heads.relations, features, relation_loss, _RELATIONS_HOLD)
        heads = heads._replace(relations=relations)
    return heads


def _features(reader: Reader, records: Sequence[Record]) -> Iterator[Array]:
    """What the relations' head is given for every two sides that the reader finds."""
    for record in records:
        sentences = list(split_sentences(record.text))
        words = split_words(record.text, sentences)
        listed = np.zeros(len(words.forms), bool)
        for window in reader.windows(words, listed, record.subject) if sentences else ():
            if sides := find_sides(record.text, words, window, [], record.subject):
                rows = np.array([(0, 0), *(side[:2] for side in sides)])
                pairs = scheme.candidate_pairs(rows)
                yield reader.judge(window.states, window.sentences, rows, pairs)[0]


def _refit(
    head: Array, inputs: list[Array], loss: Callable[[Array], tuple[float, Array]], hold: float
) -> Array:
    rows = np.concatenate(inputs).astype(np.float64)
    rows = np.column_stack([rows, np.ones(len(rows))])

    def objective(flat: Array) -> tuple[float, Array]:
        change = flat.reshape(head.shape)
        value, slope = loss(rows @ (head + change))
        return value + hold * float(flat @ flat) / 2, (rows.T @ slope + hold * change).ravel()

    change = minimize(objective, np.zeros(head.size), jac=True, method="L-BFGS-B").x
    return np.asarray(head + change.reshape(head.shape), np.float32)
