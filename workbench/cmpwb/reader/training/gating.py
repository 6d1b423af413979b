"""Training the gate: a sentence matters if it holds a mention, and more so a cue or an aspect."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as binary

from cmpwb.reader.reader import GATE, GATE_MARGIN
from cmpwb.reader.training.examples import Example
from cmpwb.reader.training.network import Gate
from cmpwb.reader.training.targets import describe
from cmpwb.reader.training.variations import Variations
from cmpwb.reader.words import Vocabulary

_BATCH, _RATE = 24, 4e-3
_MENTION, _CLAIM = 1, 2


class _Scored(NamedTuple):
    """The logits of some texts' words and sentences, and what each is worth."""

    words: Tensor
    word_worth: Tensor
    sentences: Tensor
    worth: Tensor


def fit_gate(
    gate: Gate,
    draw: Callable[[Random], Example],
    variations: Variations,
    vocabulary: Vocabulary,
    texts: int,
) -> None:
    random, steps = Random(0), -(-texts // _BATCH)
    optimiser = torch.optim.AdamW(gate.train().parameters(), betas=(0.9, 0.98), fused=True)
    for share in (np.arange(steps) + 0.5) / steps:
        batch = [variations.vary(draw(random), random) for _ in range(_BATCH)]
        words, word_worth, sentences, worth = _scored(gate, batch, vocabulary)
        weights = torch.tensor([1.0, 0.7, 3.0])[worth]
        loss = binary(sentences, worth.bool().float(), weights)
        optimiser.param_groups[0]["lr"] = _RATE * min(share / 0.05, (1 - share) / 0.95)
        optimiser.zero_grad()
        (loss + 2 * binary(words, word_worth.bool().float())).backward()
        torch.nn.utils.clip_grad_norm_(gate.parameters(), 2.0, foreach=True)
        optimiser.step()
    gate.eval()


@torch.no_grad()
def widen_gate(
    gate: Gate, held: Sequence[Example], vocabulary: Vocabulary, *, recall: float
) -> None:
    """Shift its logits so that it passes this share of the held sentences with a claim."""
    scored = _scored(gate, held, vocabulary)
    least = scored.sentences[scored.worth == _CLAIM].quantile(1 - recall)
    gate.verdict.bias.add_(GATE + GATE_MARGIN - least)


@torch.no_grad()
def passed(gate: Gate, example: Example, vocabulary: Vocabulary, least: float) -> set[int]:
    """The sentences with this logit, or else the likeliest one."""
    logits = _scored(gate, [example], vocabulary).words.tolist()
    scored = [(logit, token.sentence) for token, logit in zip(example.tokens, logits, strict=True)]
    return {sentence for logit, sentence in scored if logit > least} | {max(scored)[1]}


def _scored(gate: Gate, examples: Sequence[Example], vocabulary: Vocabulary) -> _Scored:
    described = [describe(example.tokens, example.subject, vocabulary) for example in examples]
    ids = torch.tensor([pieces[0] for words, _ in described for pieces in words])
    logits = gate(ids, torch.from_numpy(np.concatenate([marks for _, marks in described])))
    tokens = [(n * 100_000 + t.sentence, t) for n, e in enumerate(examples) for t in e.tokens]
    worth = torch.tensor(
        [_CLAIM if t.cues or t.aspects else _MENTION * bool(t.product) for _, t in tokens]
    )
    keys, sentence = torch.tensor([key for key, _ in tokens]).unique(return_inverse=True)
    best = (
        values.new_zeros(len(keys)).scatter_reduce(0, sentence, values, "amax", include_self=False)
        for values in (logits, worth)
    )
    return _Scored(logits, worth, *best)
