"""Training the tagger: labelled sentences as targets, and the adapter that learns from them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from cmpwb.language.encoder.encoder import Array, Pieces
from cmpwb.language.encoder.exporting import adapter_of, head_of
from cmpwb.language.encoder.network import Body
from cmpwb.structures.constructions import Wording
from cmpwb.structures.decoder import ARGUMENT_LABELS, FIGURE, ROLE_LABELS, TYPE_LABELS
from cmpwb.structures.scale_features import POLES
from cmpwb.structures.scheme import Example
from cmpwb.structures.tagger import CUTS, FARTHEST, PARTS, Tagger, distances, pieces_of
from cmpwb_store.records import Structure

_HIDDEN = 256
# The label that torch's losses pass over.
_UNKNOWN = -100
_SCALE = ROLE_LABELS.index("scale")


class _Frame(NamedTuple):
    """`labels` has a row for the implicit figure and each word: its role, type and part."""

    predicate: int
    labels: Array
    pole: int


class Lesson(NamedTuple):
    ids: Array
    places: Array
    types: Array
    frames: list[_Frame]


def lesson(example: Example, pieces: Pieces) -> Lesson:
    wording = Wording(example.parse)
    types, frames = np.zeros(len(example.parse), np.int64), []
    for structure in example.structures:
        if (node := wording.head_of(structure.predicate)) is not None:
            types[node] = TYPE_LABELS.index(structure.type)
            frames.append(_frame(wording, node, structure))
    return Lesson(*pieces_of(pieces, example.parse), types, frames)


def _frame(wording: Wording, predicate: int, structure: Structure) -> _Frame:
    labels = np.zeros((len(wording.words) + 1, 3), np.int64)
    parts = [("counterpart", structure.counterpart), *(("about", s) for s in structure.about)]
    for part, span in (*parts, *((role.role, role.phrase) for role in structure.roles)):
        labels[[node + 1 for node in wording.covering(span)] if span else [], 2] = PARTS.index(part)
    for role in structure.roles:
        head = wording.head_of(role.head) if role.head else None
        if head != predicate:
            argument = ARGUMENT_LABELS.index(role.argument or "reference")
            labels[0 if head is None else head + 1, :2] = ROLE_LABELS.index(role.role), argument
    if structure.scale is None:
        labels[:, 2] = _UNKNOWN
        return _Frame(predicate, labels, _UNKNOWN)
    return _Frame(predicate, labels, POLES.index((structure.scale, structure.direction)))


class Network(nn.Module):
    def __init__(self, pretrained: Any, kept: list[int]) -> None:
        super().__init__()
        size = pretrained.config.hidden_size
        self.body, self.dropout = Body(pretrained.deberta, kept), nn.Dropout(0.1)
        self.types, self.poles = nn.Linear(size, len(TYPE_LABELS)), nn.Linear(2 * size, len(POLES))
        self.predicate, self.word = nn.Linear(size, 2 * _HIDDEN), nn.Linear(size, 2 * _HIDDEN)
        self.distance = nn.Parameter(0.3 * torch.randn(2 * FARTHEST + 2, _HIDDEN))
        self.answers = nn.Linear(_HIDDEN, CUTS[1] + len(PARTS))
        with torch.no_grad():
            self.types.bias[0], self.answers.bias[[0, *CUTS]] = 5, 4

    def loss(self, batch: Sequence[Lesson]) -> Tensor:
        ids = [torch.as_tensor(each.ids) for each in batch]
        mask = pad_sequence([torch.ones(len(row), dtype=torch.bool) for row in ids], True)
        places = pad_sequence([torch.as_tensor(each.places) for each in batch], True)
        states = self.body(pad_sequence(ids, True), mask)
        states = self.dropout(states[torch.arange(len(batch))[:, None, None], places].mean(dim=2))
        types = pad_sequence([torch.as_tensor(each.types) for each in batch], True, _UNKNOWN)
        total = cross_entropy(self.types(states[:, 1:]).transpose(1, 2), types, reduction="sum")
        frames = [(n, frame) for n, each in enumerate(batch) for frame in each.frames]
        return (total + self._frames_loss(states, frames) if frames else total) / 32

    def _frames_loss(self, states: Tensor, frames: list[tuple[int, _Frame]]) -> Tensor:
        texts, rows = [n for n, _ in frames], np.arange(max(len(f.labels) for _, f in frames))
        labels = pad_sequence([torch.as_tensor(f.labels) for _, f in frames], True, _UNKNOWN)
        own = states[texts, [f.predicate + 1 for _, f in frames]]
        one, gate = self.predicate(own)[:, None].chunk(2, dim=2)
        other, gated = self.word(states)[texts, : len(rows)].chunk(2, dim=2)
        apart = self.distance[np.stack([distances(f.predicate, rows) for _, f in frames])]
        answers = self.answers((one + other + gate * gated + apart).relu()).transpose(1, 2)
        roles, *_ = parts = answers.tensor_split(CUTS, dim=1)
        total = sum(
            weight * cross_entropy(logits, labels[..., n], reduction="sum")
            for n, (weight, logits) in enumerate(zip((0.6, 0.3, 0.25), parts, strict=True))
        )
        # The decoder takes one word for a role, so the words also compete with each other for it.
        leads = roles[:, FIGURE:_SCALE] - roles[:, :1]
        leads = leads.masked_fill(labels[:, None, :, 0] == _UNKNOWN, -1e4)
        has = labels[:, None, :, 0] == torch.arange(FIGURE, _SCALE)[:, None]
        wanted = torch.where(has.any(dim=2), has.long().argmax(dim=2) + 1, 0)
        rivals = nn.functional.pad(leads, (1, 0)).transpose(1, 2)
        total = total + 0.7 * cross_entropy(rivals, wanted, reduction="sum")
        scales = [
            (*np.flatnonzero(f.labels[:, 0] == _SCALE), f.predicate + 1)[0] for _, f in frames
        ]
        poles = self.poles(torch.cat([own, states[texts, scales]], dim=1))
        known = torch.tensor([f.pole for _, f in frames])
        return total + 0.7 * cross_entropy(poles, known, reduction="sum")

    def tagger(self) -> Tagger:
        layers = {n: head_of(m) for n, m in self.named_children() if isinstance(m, nn.Linear)}
        layers["distance"] = self.distance.detach().numpy()
        return Tagger(adapter_of(self.body) | {n: w.astype(np.float16) for n, w in layers.items()})
