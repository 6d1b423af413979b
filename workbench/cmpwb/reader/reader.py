"""A trained reader's networks, run by onnxruntime."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from cmpwb.language.encoder.encoder import arrays_of, bytes_of, linear, session
from cmpwb.reader import scheme
from cmpwb.reader.referee import Referee
from cmpwb.reader.words import SKIP, WINDOW_PIECES, Array, Pieces, Vocabulary, Words

# Each window repeats up to this many pieces of the one before, so a claim may span their border.
_OVERLAP = 70
# The encoder reads the sentences in which the gate gives some word at least this logit, and only
# in reviews where one word passes it by the margin.
GATE, GATE_MARGIN = -2.25, 2.0
# A text this short is read whole: it costs little, and someone may have just typed it.
_SHORT = 16


class Heads(NamedTuple):
    """Linear layers, each with its bias as the last row.

    The rest are the weights that `scheme` describes, and are its own until they are calibrated.
    """

    tags: Array
    relations: Array
    calibration: Array = np.tile(scheme.EVIDENCE, (len(scheme.RELATIONS), 1))
    refereed: Array = np.tile(scheme.REFEREED, (len(scheme.RELATIONS), 1))
    pairing: Array = np.array(scheme.PAIRING)

    def to_bytes(self) -> bytes:
        return bytes_of(self._asdict())


class Window(NamedTuple):
    """Words that the encoder read together. Row 0 of the arrays is the subject.

    `words` holds their places in the text's words, and `tags` their probabilities of each tag.
    """

    words: Array
    sentences: Array
    states: Array
    tags: Array


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


class Reader:
    """One window at a time: int8 scales depend on the whole input, so in a batch a review's answer
    would depend on its neighbours. A reader may have no referee, and no output for SAME.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.vocabulary = Vocabulary(files["tokenizer.json"].decode())
        self._encoder, self._judge, self._gate = (
            session(files[f"{name}.onnx"]) for name in ("encoder", "judge", "gate")
        )
        self.heads = Heads(**arrays_of(files["heads.npz"]))
        self.referee = Referee(files) if "referee.npz" in files else None
        self.threshold = GATE

    def encode(self, pieces: Pieces) -> Array:
        """A vector for the subject and for each word."""
        states: Array = self._encoder.run(None, pieces._asdict())[0]
        return states

    def judge(
        self, states: Array, sentences: Array, sides: Array, pairs: Array
    ) -> tuple[Array, Array]:
        """Each pair's features, and its (words, 2) logits of being the cue and the aspect."""
        given = {"states": states, "sentences": sentences, "sides": sides}
        parts = [
            self._judge.run(None, given | {"pairs": pairs[start : start + 128]})
            for start in range(0, len(pairs), 128)
        ]
        features, roles = map(np.concatenate, zip(*parts, strict=True))
        return features, roles

    def relations(self, features: Array, pairs: Array) -> Array:
        """Logits of (pairs, outputs). Those that have no direction are the same both ways."""
        logits = linear(self.heads.relations, features)
        both = [output for output in scheme.UNDIRECTED if output < logits.shape[1]]
        logits[:, both] = (logits[:, both] + logits[scheme.reverses(pairs)][:, both]) / 2
        return logits

    def windows(
        self, words: Words, listed: Array, subject: str | None, *, gated: bool = True
    ) -> Iterator[Window]:
        ids, marks = self.vocabulary.describe(words.forms, words.gaps, listed, subject)
        kept = np.arange(len(ids))
        if gated and len(ids) > _SHORT:
            kept = self._worth_reading(words, ids, marks, listed)
        for window in _cut(kept, words.sentences, [len(ids[i]) for i in kept]):
            own = marks[window]
            skipped = np.diff(window, prepend=-1) > 1
            own[skipped, 1] += SKIP - words.gaps[window][skipped]
            states = self.encode(self.vocabulary.pieces([ids[i] for i in window], own, subject))
            tags = softmax(linear(self.heads.tags, states))
            sentences = np.concatenate([[-1], words.sentences[window]])
            yield Window(np.concatenate([[-1], window]), sentences, states, tags)

    def _worth_reading(
        self, words: Words, ids: list[tuple[int, ...]], marks: Array, listed: Array
    ) -> Array:
        firsts = np.array([pieces[0] for pieces in ids])
        logits = self._gate.run(None, {"ids": firsts, "marks": marks})[0]
        wanted = np.zeros(words.sentences[-1] + 1, bool)
        if logits.max() > self.threshold + GATE_MARGIN or listed.any():
            wanted[words.sentences[(logits > self.threshold) | listed]] = True
        return np.flatnonzero(wanted[words.sentences])


def _cut(kept: Array, sentences: Array, lengths: list[int]) -> Iterator[Array]:
    """Overlapping runs of the kept words. They break between sentences wherever they can."""
    ends = np.cumsum([0, *lengths])
    breaks = np.flatnonzero(np.diff(sentences[kept], prepend=-1))
    start = 0
    while start < len(kept):
        stop = int(np.searchsorted(ends, ends[start] + WINDOW_PIECES, "right")) - 1
        if stop == len(kept):
            yield kept[start:]
            return
        last = int(breaks[np.searchsorted(breaks, stop, "right") - 1])
        stop = last if ends[last] - ends[start] > 2 * _OVERLAP else stop
        yield kept[start:stop]
        start = int(np.searchsorted(ends, ends[stop] - _OVERLAP))
        following = breaks[np.searchsorted(breaks, start) :][:1]
        start = int(following[0]) if len(following) and following[0] <= stop else start
