"""One pass of training for an adapter and its heads, whatever the task."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch

_BATCH_PIECES = 760


def fit_adapter(
    network: Any,
    lessons: Sequence[Any],
    rates: tuple[float, float],
    checkpoint: Path,
    on_progress: Callable[[float, float], None],
) -> None:
    """The rate goes from the first to the second. It resumes from `checkpoint`.

    A lesson has `ids`, and the network has a `loss` for a batch of them.
    """
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    optimiser = torch.optim.AdamW(trained.values(), betas=(0.9, 0.98), fused=True)
    random, done = Random(checkpoint.stem), 0
    batches: list[list[Any]] = [[]]
    # Lessons of like length, since padding costs as much as text.
    for lesson in sorted(lessons, key=lambda each: (len(each.ids), random.random())):
        if (len(batches[-1]) + 1) * len(lesson.ids) > _BATCH_PIECES:
            batches.append([])
        batches[-1].append(lesson)
    random.shuffle(batches)
    if checkpoint.exists():
        weights, moments, done = torch.load(checkpoint)
        network.load_state_dict(weights, strict=False)
        optimiser.load_state_dict(moments)
    network.train()
    for step, batch in enumerate(batches[done:], done + 1):
        share = step / len(batches)
        rate = rates[0] + share * (rates[1] - rates[0])
        optimiser.param_groups[0]["lr"] = rate * min(1, step / 20)
        optimiser.zero_grad()
        loss = network.loss(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 2.0, foreach=True)
        optimiser.step()
        on_progress(share, loss.item())
        if not step % 100 or step == len(batches):
            torch.save((trained, optimiser.state_dict(), step), checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    network.eval()
