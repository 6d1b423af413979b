"""Release 2's reader as networks that can be trained further, read back from its ONNX files.

The gate is new, and untrained.
"""

import io
import subprocess
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array

from cmpwb.reader.training.network import Gate, Network
from cmpwb.reader.training.whole import untrained

# That commit's scripts/build_reader.py trains it from this encoder.
COMMIT, ENCODER = "8e00145", "intfloat/e5-small-v2"


def earlier_reader() -> tuple[Network, Gate, str]:
    network, gate, tokenizer = untrained(ENCODER)
    weights = {f"{part}.{n}": w for part in ("encoder", "judge") for n, w in _weights(part).items()}
    # Word embeddings are never trained, so the encoder's own are the same, and not rounded.
    del weights["encoder.body.embeddings.word_embeddings.weight"]
    with np.load(io.BytesIO(_file("heads.npz"))) as heads:
        for name in ("tags", "relations"):
            head, given = network.get_submodule(name), torch.tensor(heads[name])
            for part, rows in (("weight", given[:-1].T), ("bias", given[-1])):
                weights[f"{name}.{part}"] = torch.cat([rows, getattr(head, part)[len(rows) :]])
    unknown = network.load_state_dict(weights, strict=False).unexpected_keys
    assert not unknown, unknown
    return network, gate, tokenizer


def _file(name: str) -> bytes:
    show = ["git", "show", f"{COMMIT}:workbench/assets/reader/{name}"]
    return subprocess.check_output(show, cwd=Path(__file__).parent)


def _weights(part: str) -> dict[str, torch.Tensor]:
    graph = onnx.load_from_string(_file(f"{part}.onnx")).graph
    arrays = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    found = {}
    for node in graph.node:
        for given in filter(arrays.__contains__, node.input):
            name, array = given.removesuffix("_quantized"), arrays[given]
            if name != given:
                array = (array.astype(np.float32) - arrays[f"{name}_zero_point"]) * arrays[
                    f"{name}_scale"
                ]
            if name.startswith("onnx::MatMul") and array.ndim == 2:
                # Such a matrix has lost its name, but its node has the layer's.
                name, array = ".".join([*node.name.split("/")[1:-1], "weight"]), array.T
            if name.endswith((".weight", ".bias")):
                found[name] = torch.tensor(array)
    return found
