"""The shared encoder, run by onnxruntime with one task's adapter."""

import io
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Array = NDArray[Any]
_WORD_PIECES = 6
# Stored adapters are changes to this very graph, so no release may alter it or its tokenizer.
GRAPH = Path(__file__).parents[2] / "assets" / "reader" / "shared.onnx"
TOKENIZER = GRAPH.with_name("shared-tokenizer.json")


def session(model: bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Processes scale better than threads do on inputs this small.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # It was optimised when it was exported, which makes it much quicker to load.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def tokenizer(definition: str) -> Any:
    """One that neither pads nor cuts. `transformers` decides which `tokenizers` a user has."""
    made: Any = Tokenizer.from_str(definition)
    if hasattr(made, "compile"):  # From version 1.
        made.padding = made.truncation = None
        return made.compile()
    made.no_padding()
    made.no_truncation()
    return made


def arrays_of(content: bytes) -> dict[str, Array]:
    with np.load(io.BytesIO(content)) as arrays:
        return dict(arrays)


def bytes_of(arrays: Mapping[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def linear(head: Array, features: Array) -> Array:
    """A head has its bias as the last row."""
    return np.asarray(features @ head[:-1] + head[-1])


class Pieces:
    """Cuts words into the encoder's pieces. One word at a time, so that a cache does most of it."""

    def __init__(self, definition: str) -> None:
        self._tokenizer = tokenizer(definition)
        self.open, *_, self.close = self._tokenizer.encode("").ids
        self.of = lru_cache(100_000)(self._of)

    def _of(self, form: str, spaced: bool = True) -> tuple[int, ...]:
        ids = self._tokenizer.encode(" " * spaced + form[:80], add_special_tokens=False).ids
        return tuple(ids[:_WORD_PIECES] or [self.close])


_shared_session = lru_cache(1)(session)


class Encoder:
    """An adapter is a low-rank change to the upper layers. The graph takes it as inputs."""

    def __init__(self, graph: bytes, adapter: Mapping[str, Array]) -> None:
        self._session = _shared_session(graph)
        names = [given.name for given in self._session.get_inputs()[1:]]
        self._adapter = {name: adapter[name].astype(np.float32) for name in names}

    def states(self, ids: Array) -> Array:
        """A vector for each piece of one text."""
        states: Array = self._session.run(None, {"ids": ids, **self._adapter})[0]
        return states
