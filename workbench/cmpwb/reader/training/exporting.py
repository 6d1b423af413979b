"""Trained networks as the files that a reader runs: ONNX, with the encoder in int8."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from cmpwb.reader import scheme
from cmpwb.reader.reader import Heads
from cmpwb.reader.training.network import Gate, Network


def reader_files(network: Network, gate: Gate, tokenizer: str) -> dict[str, bytes]:
    """Its probabilities are not calibrated yet."""
    ids, marks = torch.arange(100, 112), torch.zeros(12, 4, dtype=torch.long)
    sides, pairs = torch.tensor([[0, 0], [2, 3], [5, 5]]), torch.tensor([[0, 1], [1, 0]])
    edges = torch.arange(9)[:, None].repeat(1, 2)
    states = torch.zeros(9, network.tags.in_features)
    judged = {"states": states, "sentences": ids[:9] * 0, "sides": sides, "pairs": pairs}
    tags, relations = (
        torch.cat([head.weight.T, head.bias[None]]).detach().numpy()
        for head in (network.tags, network.relations)
    )
    calibration = np.tile(scheme.EVIDENCE, (len(scheme.RELATIONS), 1))
    return {
        "encoder.onnx": _onnx(
            network.encoder, {"ids": ids, "marks": marks, "edges": edges}, ["MatMul", "Gather"]
        ),
        "judge.onnx": _onnx(network.judge, judged, []),
        "gate.onnx": _onnx(gate, {"ids": ids, "marks": marks}, ["Gather"]),
        "tokenizer.json": tokenizer.encode(),
        "heads.npz": Heads(tags, relations, calibration).to_bytes(),
    }


def _onnx(module: torch.nn.Module, example: dict[str, torch.Tensor], int8: list[str]) -> bytes:
    with TemporaryDirectory() as folder, warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        path = Path(folder) / "model.onnx"
        torch.onnx.export(
            module.eval(),
            tuple(example.values()),
            path,
            input_names=list(example),
            dynamic_axes={name: {0: f"{name}_length"} for name in example},
            opset_version=17,
            dynamo=False,
        )
        if int8:
            logging.disable(logging.WARNING)
            # Seven bits, since eight overflow on processors that lack VNNI.
            quantize_dynamic(
                path,
                path,
                op_types_to_quantize=int8,
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
            logging.disable(logging.NOTSET)
        options = onnxruntime.SessionOptions()
        # The highest level would tie the file to this processor.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(optimised := path.with_stem("optimised"))
        # The fused form of a sum and its normalisation is four times as slow as the two apart.
        onnxruntime.InferenceSession(path, options, disabled_optimizers=["SkipLayerNormFusion"])
        return optimised.read_bytes()
