"""Networks as ONNX files, with their large matrices in int8."""

import logging
import warnings
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from cmpwb.language.encoder.encoder import Array
from cmpwb.language.encoder.network import Body


class _Adaptable(nn.Module):
    """The body for one text, with an adapter's weights as further inputs."""

    def __init__(self, body: Body) -> None:
        super().__init__()
        self.body, self.names = deepcopy(body), list(body.adapter())
        for name in self.names:
            delattr(*self._place(name))

    def _place(self, name: str) -> tuple[nn.Module, str]:
        layer, _, weight = name.rpartition(".")
        return self.body.get_submodule(layer), weight

    def forward(self, ids: Tensor, *weights: Tensor) -> Tensor:
        for name, weight in zip(self.names, weights, strict=True):
            setattr(*self._place(name), weight)
        states: Tensor = self.body(ids[None])[0]
        return states


def body_graph(body: Body) -> bytes:
    """It holds nothing that was trained, so every task can share it."""
    adapter = {name: weight.detach().clone() for name, weight in body.adapter().items()}
    example = {"ids": torch.arange(100, 112), **adapter}
    return graph_of(_Adaptable(body), example, ["MatMul", "Gather"], varying=["ids"])


def adapter_of(body: Body) -> dict[str, Array]:
    """Rounded to bfloat16's digits, which changes far less than int8 does, and packs smaller."""
    return {name: w.detach().bfloat16().half().numpy() for name, w in body.adapter().items()}


def head_of(layer: nn.Linear) -> Array:
    return np.asarray(torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy())


def graph_of(
    module: nn.Module,
    example: dict[str, Tensor],
    int8: list[str],
    *,
    varying: Sequence[str] | None = None,
) -> bytes:
    """`int8` names the operations to round. The `varying` inputs, or all, may have any length."""
    with TemporaryDirectory() as folder, warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        path = Path(folder) / "model.onnx"
        torch.onnx.export(
            module.eval(),
            tuple(example.values()),
            path,
            input_names=list(example),
            dynamic_axes={name: {0: f"{name}_length"} for name in varying or example},
            opset_version=17,
            dynamo=False,
        )
        if int8:
            logging.disable(logging.WARNING)
            graph = onnx.load(path).graph
            stacked = {tensor.name for tensor in graph.initializer if len(tensor.dims) > 2}
            # Seven bits, since eight overflow on processors that lack VNNI.
            quantize_dynamic(
                path,
                path,
                op_types_to_quantize=int8,
                nodes_to_exclude=[n.name for n in graph.node if stacked.intersection(n.input)],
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
