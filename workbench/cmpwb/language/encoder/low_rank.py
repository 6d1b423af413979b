"""Training a low-rank change to a frozen layer (Hu and others 2021), at two thirds of the cost."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

RANK = 32


class _Product(torch.autograd.Function):
    """Multiplies by the changed weight, and never forms the gradient of the whole of it."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, down: Tensor, up: Tensor) -> Any:
        changed = torch.addmm(weight, up.T, down.T)
        ctx.save_for_backward(x, changed, down, up)
        return functional.linear(x, changed, bias)

    @staticmethod
    def backward(ctx: Any, slope: Tensor) -> Any:
        x, changed, down, up = ctx.saved_tensors
        rows, slopes = x.flatten(0, -2), slope.flatten(0, -2)
        below = slope @ changed if ctx.needs_input_grad[0] else None
        return below, None, None, rows.T @ (slopes @ up.T), (rows @ down).T @ slopes


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen.requires_grad_(False)
        self.down = nn.Parameter(torch.randn(frozen.in_features, RANK) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            return _Product.apply(x, self.frozen.weight, self.frozen.bias, self.down, self.up)
        return self.frozen(x) + x @ self.down @ self.up


def adapt(module: nn.Module) -> None:
    """Give every linear layer within it a low-rank change."""
    for name, child in list(module.named_children()):
        if isinstance(child, nn.Linear):
            setattr(module, name, LowRank(child))
        else:
            adapt(child)


@torch.no_grad()
def merge(module: nn.Module) -> None:
    """Add each change to its layer, which leaves the module with the shape that it had."""
    for name, child in list(module.named_children()):
        if isinstance(child, LowRank):
            child.frozen.weight.addmm_(child.up.T, child.down.T)
            setattr(module, name, child.frozen)
        else:
            merge(child)
