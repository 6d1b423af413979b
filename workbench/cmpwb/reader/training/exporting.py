"""Trained networks as the files that a reader runs: ONNX, with the encoder in int8."""

import torch

from cmpwb.language.encoder.encoder import bytes_of
from cmpwb.language.encoder.exporting import adapter_of, body_graph, graph_of, head_of
from cmpwb.reader.reader import Heads
from cmpwb.reader.referee import FILES
from cmpwb.reader.training.network import Gate, Network
from cmpwb.reader.training.refereeing import Referee


def reader_files(network: Network, gate: Gate, tokenizer: str) -> dict[str, bytes]:
    """Its probabilities are not calibrated yet."""
    _round(network.judge)
    ids, marks = torch.arange(100, 112), torch.zeros(12, 4, dtype=torch.long)
    sides, pairs = torch.tensor([[0, 0], [2, 3], [5, 5]]), torch.tensor([[0, 1], [1, 0]])
    edges = torch.arange(9)[:, None].repeat(1, 2)
    states = torch.zeros(9, network.tags.in_features)
    judged = {"states": states, "sentences": ids[:9] * 0, "sides": sides, "pairs": pairs}
    return {
        "encoder.onnx": graph_of(
            network.encoder, {"ids": ids, "marks": marks, "edges": edges}, ["MatMul", "Gather"]
        ),
        "judge.onnx": graph_of(network.judge, judged, []),
        "gate.onnx": gate_graph(gate),
        "tokenizer.json": tokenizer.encode(),
        "heads.npz": Heads(head_of(network.tags), head_of(network.relations)).to_bytes(),
    }


def gate_graph(gate: Gate) -> bytes:
    given = {"ids": torch.arange(100, 112), "marks": torch.zeros(12, 4, dtype=torch.long)}
    return graph_of(gate, given, ["Gather"])


def referee_files(referee: Referee, tokenizer: str) -> dict[str, bytes]:
    _round(referee)
    heads = {name: head_of(getattr(referee, name)) for name in ("pool", "verdict", "roles")}
    contents = (
        body_graph(referee.body),
        tokenizer.encode(),
        bytes_of(adapter_of(referee.body) | heads),
    )
    return dict(zip(FILES, contents, strict=True))


@torch.no_grad()
def _round(module: torch.nn.Module) -> None:
    """To 16 bits, which changes far less than int8 does, and halves a weight in a zip file."""
    for weight in (*module.parameters(), *module.buffers()):
        if weight.is_floating_point():
            weight.copy_(weight.bfloat16())
