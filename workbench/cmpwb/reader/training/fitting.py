"""Training the whole network. It needs torch, and a GPU is used if there is one."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from cmpwb.reader.scheme import BEATS
from cmpwb.reader.training.examples import Example
from cmpwb.reader.training.gating import passed
from cmpwb.reader.training.network import Gate, Network
from cmpwb.reader.training.targets import Targets, example_targets
from cmpwb.reader.training.variations import Variations, skim
from cmpwb.reader.words import Vocabulary

_BATCH_PIECES = 1_300
# While training, the encoder reads the sentences that the gate gives at least this logit.
_DOUBTFUL = -1.5


class Schedule(NamedTuple):
    """The encoder's rate goes from the first of `rates` to the second.

    The layers above it learn `above` times as fast.
    """

    epochs: int
    rates: Sequence[float]
    above: float = 5
    seed: int = 0


def fit_network(
    network: Network,
    gate: Gate,
    examples: Sequence[Example],
    vocabulary: Vocabulary,
    schedule: Schedule,
    checkpoint: Path | None = None,
    *,
    on_progress: Callable[[float, float], None] = lambda done, loss: None,
) -> None:
    """`checkpoint` is written every hundred steps, and a run that finds it resumes."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device).train()
    body = [p for p in network.encoder.body.parameters() if p.requires_grad]
    added = [p for name, p in network.named_parameters() if not name.startswith("encoder.body")]
    optimiser = torch.optim.AdamW(
        [{"params": body}, {"params": added}], betas=(0.9, 0.98), fused=True
    )
    done = 0
    if checkpoint and checkpoint.exists():
        weights, moments, done = torch.load(checkpoint, map_location=device)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    variations, step = Variations(examples), 0
    # A labelled sentence is never skimmed, so the gate need not read it.
    wanted = [passed(gate, e, vocabulary, _DOUBTFUL) if e.judged is None else () for e in examples]
    for epoch in range(schedule.epochs):
        random = Random(schedule.seed * 1_000 + epoch)
        windows = [
            window
            for example, doubtful in zip(examples, wanted, strict=True)
            for window in example_targets(
                variations.vary(skim(example, doubtful, random), random), vocabulary
            )
        ]
        batches = list(_batches(windows, random))
        random.shuffle(batches)
        for number, batch in enumerate(batches):
            if (step := step + 1) <= done:
                continue
            progress = (epoch + (number + 1) / len(batches)) / schedule.epochs
            rate = float(np.interp(progress, (0, 1), schedule.rates)) * min(progress / 0.03, 1)
            for group, times in zip(optimiser.param_groups, (1, schedule.above), strict=True):
                group["lr"] = rate * times
            loss = _loss(network, batch, device)
            _step(optimiser, loss)
            on_progress(progress, loss.item())
            if checkpoint and not step % 100:
                unfinished = checkpoint.with_suffix(".part")
                torch.save((network.state_dict(), optimiser.state_dict(), step), unfinished)
                unfinished.replace(checkpoint)
    network.cpu().eval()


def _step(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    weights = [p for group in optimiser.param_groups for p in group["params"]]
    torch.nn.utils.clip_grad_norm_(weights, 2.0, foreach=True)
    optimiser.step()


def _batches(windows: list[Targets], random: Random) -> Iterator[list[Targets]]:
    """Windows of like length, since padding costs as much as text."""
    batch: list[Targets] = []
    for window in sorted(windows, key=lambda w: (len(w.pieces.ids), random.random())):
        if batch and (len(batch) + 1) * _padded(len(window.pieces.ids)) > _BATCH_PIECES:
            yield batch
            batch = []
        batch.append(window)
    yield batch


def _padded(length: int) -> int:
    """Few distinct shapes, so that the processor's library reuses its compiled routines."""
    step = 2 if length < 64 else 8
    return -(-length // step) * step


def _loss(network: Network, batch: Sequence[Targets], device: str) -> Tensor:
    def tensor(array: object) -> Tensor:
        return torch.as_tensor(array, device=device)

    ids = pad_sequence([tensor(w.pieces.ids) for w in batch], batch_first=True)
    marks = pad_sequence([tensor(w.pieces.marks) for w in batch], batch_first=True)
    extra = _padded(ids.shape[1]) - ids.shape[1]
    ids, marks = functional.pad(ids, (0, extra)), functional.pad(marks, (0, 0, 0, extra))
    mask = tensor(range(ids.shape[1])) < tensor([len(w.pieces.ids) for w in batch])[:, None]
    with torch.autocast(device, torch.bfloat16, enabled=_has_bfloat16(device)):
        pieces = network.encoder.pieces(ids, marks, mask).float()
    total = pieces.new_zeros(())
    for window, row in zip(batch, pieces.unbind(), strict=True):
        states = row[tensor(window.pieces.edges)].mean(dim=1)
        total = total + 0.5 * functional.cross_entropy(
            network.tags(states), tensor(window.tags), reduction="sum"
        )
        if not len(window.pairs):
            continue
        features, roles = network.judge(
            states, tensor(window.sentences), tensor(window.sides), tensor(window.pairs)
        )
        logits = network.relations(features)
        total = total + 0.7 * functional.softplus(logits[tensor(window.false)]).sum()
        for output, rows in window.bags:
            weight = 1.4 if output == BEATS else 0.8
            total = total + weight * functional.softplus(-logits[rows, output].logsumexp(0))
        for row_ahead, behind in window.leads:
            total = total + functional.softplus(logits[behind, BEATS] - logits[row_ahead, BEATS])
        if window.marked:
            total = total + 0.2 * functional.binary_cross_entropy_with_logits(
                roles[window.marked], tensor(window.marks), reduction="sum"
            )
    return total / 24


def _has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())
