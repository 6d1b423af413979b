"""Training the referee: labelled examples as passages, and the adapter that learns from them."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from cmpwb.language.encoder.encoder import Pieces
from cmpwb.language.encoder.network import Body
from cmpwb.reader import scheme
from cmpwb.reader.referee import Passage, Question, Text, passage
from cmpwb.reader.scheme import BEATS, COMPARED, TIES
from cmpwb.reader.training.examples import Example, mention_runs
from cmpwb.reader.words import Array, subject_runs

# From one example: at most this many pairs of which something holds, and of which nothing does.
_MOST_HOLDING, _MOST_OTHERS = 3, 2


class Lesson(NamedTuple):
    """`answers` is (2, outputs), with NaN where unknown. `roles` is (words, 4), or None."""

    passage: Passage
    answers: Array
    roles: Array | None

    @property
    def ids(self) -> Array:
        return self.passage.ids


class Referee(nn.Module):
    """It starts from what an inference model makes of "Alpha beats Bravo"."""

    def __init__(self, pretrained: Any, kept: list[int]) -> None:
        super().__init__()
        hidden = pretrained.config.hidden_size
        self.body = Body(pretrained.deberta, kept)
        self.pool = nn.Linear(2 * hidden, hidden)
        self.verdict = nn.Linear(hidden, int(scheme.REFEREE_OUTPUTS.max()) + 1)
        self.roles = nn.Linear(hidden, 4)
        labels, known = pretrained.config.label2id, pretrained.classifier.weight
        with torch.no_grad():
            self.pool.weight[:, hidden:] *= 0.3
            self.pool.weight[:, :hidden] = pretrained.pooler.dense.weight
            self.pool.bias.copy_(pretrained.pooler.dense.bias)
            self.verdict.bias.fill_(-1.5)
            self.roles.bias.fill_(-3.0)
            for way, label in enumerate(("entailment", "contradiction")):
                lead = known[labels[label]] - known[labels["neutral"]]
                self.verdict.weight[scheme.REFEREE_OUTPUTS[way, BEATS]] = 0.3 * lead

    def loss(self, batch: Sequence[Lesson]) -> Tensor:
        ids = [torch.as_tensor(lesson.ids) for lesson in batch]
        mask = pad_sequence([torch.ones(len(row), dtype=torch.bool) for row in ids], True)
        states = self.body(pad_sequence(ids, True), mask)
        rows = torch.arange(len(batch))[:, None]
        closing = states[rows, mask.sum(dim=1, keepdim=True) - torch.arange(2, 5)].mean(dim=1)
        pooled = functional.relu(self.pool(torch.cat([states[:, 0], closing], dim=1)))
        logits = self.verdict(pooled)[:, scheme.REFEREE_OUTPUTS]
        answers = torch.as_tensor(np.stack([lesson.answers for lesson in batch]))
        # A tie and a comparison stand in both rows, so each counts twice.
        weights = torch.tensor([1.0, 0.25, 0.5, 0.4]) * ~answers.isnan()
        binary = functional.binary_cross_entropy_with_logits
        total = binary(logits, answers.nan_to_num(), weights, reduction="sum")
        for own, lesson in zip(self.roles(states), batch, strict=True):
            if lesson.roles is not None:
                wanted = torch.as_tensor(lesson.roles)
                total = total + 0.06 * binary(own[lesson.passage.places], wanted, reduction="sum")
        return total / 16


def lessons(example: Example, pieces: Pieces, random: Random) -> Iterator[Lesson]:
    """For some of its pairs of named sides: those with a claim, and the nearest with none."""
    tokens = example.tokens
    forms, gaps, sentences = zip(*(token[:3] for token in tokens), strict=True)
    text = Text(forms, np.array(gaps), np.array(sentences))
    places: dict[int, list[range]] = {}
    for product, place in mention_runs(tokens):
        if example.named[product]:
            places.setdefault(product, []).append(place)
    if example.subject:
        taken = {i for i, token in enumerate(tokens) if token.product}
        places[0] = subject_runs(forms, example.subject, taken)
    judged = {frozenset(pair[:2]): pair[2] for pair in example.judged or ()}
    holding, others = [], []
    for one, other in combinations(sorted(places), 2):
        if example.judged is not None and frozenset((one, other)) not in judged:
            continue
        facts = {n: f for n, f in enumerate(example.facts) if {f.first, f.second} == {one, other}}
        cues = [i for i, token in enumerate(tokens) if not facts.keys().isdisjoint(token.cues)]
        question = Question(places[one], places[other], not one, cues[0] if cues else None)
        if facts or judged.get(frozenset((one, other))):
            holding.append((one, other, question))
        else:
            gap = min((abs(a[0] - b[0]) for a in places[one] for b in places[other]), default=0)
            others.append(((gap if one else 0) + 40 * random.random(), one, other, question))
    chosen = random.sample(holding, min(len(holding), _MOST_HOLDING))
    for one, other, question in chosen + [each[1:] for each in sorted(others)[:_MOST_OTHERS]]:
        alpha, bravo = (other, one) if question.turned else (one, other)
        read = passage(pieces, text, question)
        answers = np.zeros((2, scheme.REFEREE_OUTPUTS.shape[1]), np.float32)
        roles = np.zeros((len(read.words), 2, 2), np.float32)
        for number, fact in enumerate(example.facts):
            for way, key in enumerate([(alpha, bravo), (bravo, alpha)]):
                if key == fact[:2] or (key == fact[1::-1] and fact.relation in (TIES, COMPARED)):
                    answers[way, fact.relation] = 1
                    marks = [
                        (number in tokens[i].cues, number in tokens[i].aspects) for i in read.words
                    ]
                    roles[:, way] = np.maximum(roles[:, way], marks)
        won = answers[:, [BEATS, COMPARED]].any()
        answers[:, COMPARED] = judged.get(frozenset((one, other)), won)
        if example.judged is not None:
            answers[:, [n for n in range(answers.shape[1]) if n not in example.answers]] = np.nan
        elif COMPARED not in example.answers:
            answers[:, COMPARED] = np.nan
        yield Lesson(read, answers, roles.reshape(-1, 4) if roles.any() else None)
