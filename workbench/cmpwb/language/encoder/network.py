"""The shared encoder, for training: DeBERTa v3 (He and others 2021), cut down for short texts."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from cmpwb.language.encoder.encoder import tokenizer
from cmpwb.language.encoder.low_rank import adapt

PRETRAINED = "cross-encoder/nli-deberta-v3-xsmall"
# Pieces further apart than this are all equally far, so that the table of distances is small.
_FARTHEST = 48
_FROZEN_LAYERS = 3
_COMMON_PIECES = 16_000


class _Layer(nn.Module):
    def __init__(self, layer: Any, distances: Tensor) -> None:
        super().__init__()
        own = layer.attention.self
        self.heads = own.num_attention_heads
        # Were this folded into the query's weights, their adapter would learn far too fast.
        self.scale = (3 * own.attention_head_size) ** -0.5
        three = (own.query_proj, own.key_proj, own.value_proj)
        self.qkv = nn.Linear(distances.shape[1], 3 * distances.shape[1])
        self.qkv.weight.copy_(torch.cat([part.weight for part in three]))
        self.qkv.bias.copy_(torch.cat([part.bias for part in three]))
        # What each distance asks and answers, as (heads, size, distances).
        asks, answers = own.query_proj(distances) * self.scale, own.key_proj(distances)
        for name, table in (("asks", asks), ("answers", answers)):
            self.register_buffer(name, table.T.unflatten(0, (self.heads, -1)).contiguous())
        self.mix, self.mixed = layer.attention.output.dense, layer.attention.output.LayerNorm
        self.widen, self.narrow = layer.intermediate.dense, layer.output.dense
        self.done = layer.output.LayerNorm

    def forward(self, x: Tensor, apart: Tensor, padding: Tensor | None) -> Tensor:
        parts = self.qkv(x).reshape(x.shape[0], x.shape[1], 3, self.heads, -1)
        query, key, value = parts.permute(2, 0, 3, 1, 4).unbind()
        query = query * self.scale
        scores = query @ key.transpose(2, 3) + (query @ self.answers).gather(3, apart[0])
        scores = scores + (key @ self.asks).gather(3, apart[1]).transpose(2, 3)
        seen = (scores if padding is None else scores + padding).softmax(dim=3) @ value
        x = self.mixed(x + self.mix(seen.transpose(1, 2).flatten(2)))
        return self.done(x + self.narrow(functional.gelu(self.widen(x))))


class Body(nn.Module):
    """Only its adapter is trained. `kept` are the pieces of the pretrained vocabulary that stay."""

    @torch.no_grad()
    def __init__(self, pretrained: Any, kept: list[int]) -> None:
        super().__init__()
        given, encoder = pretrained.embeddings, pretrained.encoder
        self.words = nn.Embedding.from_pretrained(
            given.LayerNorm(given.word_embeddings.weight[kept])
        )
        distances = encoder.get_rel_embedding()
        middle = len(distances) // 2
        distances = distances[middle - _FARTHEST : middle + _FARTHEST + 1]
        self.layers = nn.ModuleList(_Layer(layer, distances) for layer in encoder.layer)
        self.requires_grad_(False)
        for layer in self.layers[_FROZEN_LAYERS:]:
            adapt(layer)

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """From (texts, pieces) to (texts, pieces, hidden). `mask` is false on padding."""
        at = torch.arange(ids.shape[1], device=ids.device)
        ahead = (at[:, None] - at).clamp(-_FARTHEST, _FARTHEST)
        shape = (2, ids.shape[0], self.layers[0].heads, ids.shape[1], ids.shape[1])
        apart = (torch.stack([ahead, -ahead]) + _FARTHEST)[:, None, None].expand(shape).unbind()
        padding = None if mask is None else torch.where(mask, 0.0, -1e4)[:, None, None]
        x = self.words(ids)
        for layer in self.layers:
            x = layer(x, apart, padding)
        return x

    def adapter(self) -> dict[str, Tensor]:
        return {name: p for name, p in self.named_parameters() if name.endswith((".down", ".up"))}


def pruned(definition: str, words: Iterable[str]) -> tuple[str, list[int]]:
    """A tokenizer with a quarter of the pieces, and their old numbers. Pieces come commonest first.

    It keeps the common ones, those that the `words` need, single letters and graded adjectives.
    """
    whole = json.loads(definition)
    whole["normalizer"] = {"type": "NFKC"}
    whole["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    cut, used = tokenizer(json.dumps(whole)), Counter[int]()
    for word, count in Counter(words).items():
        for piece in cut.encode(f" {word[:80]}", add_special_tokens=False).ids:
            used[piece] += count * (4 if word.islower() else 1)
    pieces = whole["model"]["vocab"]
    known = {piece for piece, _ in pieces[: 2 * _COMMON_PIECES]}
    kept = [
        number
        for number, (piece, _) in enumerate(pieces)
        if number < _COMMON_PIECES
        or used[number] >= 8
        or (len(piece) == 1 and piece < "\u2200")
        or (piece.endswith("er") and piece.islower() and not known.isdisjoint(_stems(piece)))
    ]
    whole["model"]["vocab"] = [pieces[number] for number in kept]
    whole["added_tokens"] = []
    return json.dumps(whole, ensure_ascii=False, separators=(",", ":")), kept


def _stems(graded: str) -> list[str]:
    return [graded[:-1], graded[:-2], graded[:-3], graded[:-3] + "y"]
