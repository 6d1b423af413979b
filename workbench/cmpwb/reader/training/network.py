"""The reader's three networks, for training. Reading uses their ONNX copies and needs no torch."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from cmpwb.reader import scheme
from cmpwb.reader.words import MARKS

_WIDTH = 128
FEATURES = 256
_GATE_WIDTH = 64
# Distances in words fall into bands that widen: 1, 2, 3, 4, 5 to 6, 7 to 9 and so on.
_BANDS = (1, 2, 3, 4, 5, 7, 10, 15, 24, 40)


def _narrow(_: nn.Module, given: object, output: Tensor) -> Tensor:
    return output.bfloat16() if torch.is_autocast_enabled("cpu") else output


class Encoder(nn.Module):
    """A pretrained encoder that also sees the marks, and gives a vector for each word."""

    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        self.body = pretrained
        self.words = pretrained.get_input_embeddings()
        # Frozen, so that words which training never saw keep their place among those that it did.
        self.words.requires_grad_(False)
        self.marks = nn.Embedding(MARKS, self.words.embedding_dim)
        nn.init.zeros_(self.marks.weight)
        # Under autocast this keeps the sums between layers in bfloat16 too, which is much quicker.
        for module in pretrained.modules():
            if isinstance(module, nn.LayerNorm):
                module.register_forward_hook(_narrow)

    def forward(self, ids: Tensor, marks: Tensor, edges: Tensor) -> Tensor:
        """One window: (pieces), (pieces, 4) and (words, 2) give (words, hidden)."""
        return self.pieces(ids[None], marks[None], None)[0][edges].mean(dim=1)

    def pieces(self, ids: Tensor, marks: Tensor, mask: Tensor | None) -> Tensor:
        given = self.words(ids) + self.marks(marks).sum(dim=2)
        states: Tensor = self.body(inputs_embeds=given, attention_mask=mask)[0]
        return states


class Judge(nn.Module):
    """Reads every word from the standpoint of two sides, and sums up what it finds about them."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.side = nn.Linear(2 * hidden, 2 * _WIDTH)
        self.subject = nn.Embedding(2, 2 * _WIDTH)
        self.standpoints = nn.Linear(2 * _WIDTH, 2 * _WIDTH)
        self.word = nn.Linear(hidden, _WIDTH)
        self.distance = nn.Embedding(2 * len(_BANDS) + 2, 2 * _WIDTH)
        self.sentence = nn.Embedding(6, 2 * _WIDTH)
        self.mix = nn.Linear(_WIDTH, _WIDTH)
        # A word's weight as the cue, as the aspect, and as other evidence.
        self.roles = nn.Linear(_WIDTH, 3)
        self.features = nn.Linear(9 * _WIDTH, FEATURES)
        for table in (self.subject, self.distance, self.sentence):
            nn.init.normal_(table.weight, std=0.2)
        self.bands: Tensor
        self.register_buffer("bands", torch.tensor(_BANDS))

    def forward(
        self, states: Tensor, sentences: Tensor, sides: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Gives each pair's features, and its (words, 2) logits of being the cue and the aspect."""
        first, last = sides[:, :1], sides[:, 1:]
        unsaid = first == 0
        side = self.side(states[sides].flatten(1)) + self.subject(unsaid[:, 0].long())
        side = functional.gelu(side)
        at = torch.arange(states.shape[0])[None]
        before = ((first - at)[..., None] >= self.bands).sum(dim=2)
        after = ((at - last)[..., None] >= self.bands).sum(dim=2)
        distance = torch.where(unsaid, 2 * len(_BANDS) + 1, len(_BANDS) + after - before)
        apart = torch.where(unsaid, 5, (sentences[None] - sentences[first]).clamp(-2, 2) + 2)
        seen = self.standpoints(side)[:, None] + self.distance(distance) + self.sentence(apart)
        one, other = pairs[:, 0], pairs[:, 1]
        words = seen[..., :_WIDTH][one] + seen[..., _WIDTH:][other] + self.word(states)
        words = functional.relu(words)
        words = words + functional.relu(self.mix(words))
        roles = self.roles(words)
        weights = torch.stack([roles[..., 0], roles[..., 2]], dim=1).softmax(dim=2)
        found = [(weights @ words).flatten(1), words.max(dim=1).values]
        found += [side[one], side[other], side[one] * side[other]]
        return functional.gelu(self.features(torch.cat(found, dim=1))), roles[..., :2]


class Network(nn.Module):
    """`tags` and `relations` are the heads: plain linear layers, which can be refitted alone."""

    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        hidden = pretrained.config.hidden_size
        self.encoder = Encoder(pretrained)
        self.judge = Judge(hidden)
        self.tags = nn.Linear(hidden, scheme.TAGS)
        self.relations = nn.Linear(FEATURES, scheme.OUTPUTS)
        nn.init.constant_(self.relations.bias, -2.0)


class Gate(nn.Module):
    """Gives each word a logit of mattering, at a small part of one layer's cost."""

    def __init__(self, embeddings: Tensor) -> None:
        super().__init__()
        centred = embeddings - embeddings.mean(dim=0)
        reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -_GATE_WIDTH:]
        reduced = functional.pad(reduced, (0, _GATE_WIDTH - reduced.shape[1]))
        self.words = nn.Embedding.from_pretrained(reduced / reduced.std() / 2, freeze=False)
        self.marks = nn.Embedding(MARKS, _GATE_WIDTH)
        nn.init.normal_(self.marks.weight, std=0.2)
        self.layers = nn.Sequential(
            nn.Dropout(0.05),
            nn.Conv1d(_GATE_WIDTH, 96, 5, padding=2),
            nn.ReLU(),
            nn.Conv1d(96, 96, 3, padding=2, dilation=2),
            nn.ReLU(),
            nn.Conv1d(96, 64, 3, padding=5, dilation=5),
            nn.ReLU(),
        )
        self.verdict = nn.Linear(64, 1)

    def forward(self, ids: Tensor, marks: Tensor) -> Tensor:
        """From each word's first piece, (words), and its marks, (words, 4)."""
        given = self.words(ids) + self.marks(marks).sum(dim=1)
        logits: Tensor = self.verdict(self.layers(given.T[None])[0].T)[:, 0]
        return logits
