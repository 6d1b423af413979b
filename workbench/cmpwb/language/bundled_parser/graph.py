"""torch's layers as an ONNX graph, made from their weights when the parser is loaded."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby

import numpy as np

from cmpwb.language.encoder.encoder import Array, session

_Setting = int | str | tuple[int, ...]
_FLOAT, _INT64 = 1, 7
# Sequences that run side by side share each pass over the weights. More than this gain nothing.
_WIDEST = 6


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields: tuple[int, int | str | bytes]) -> bytes:
    """Fields by their numbers in onnx.proto. `onnx` is slower to import than all this."""
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _declared(name: str, kind: int = _FLOAT) -> bytes:
    return _message((1, name), (2, _message((1, _message((1, kind))))))


def _attribute(name: str, value: _Setting) -> bytes:
    if isinstance(value, tuple):
        return _message((1, name), *((8, each) for each in value), (20, 7))
    field, kind = (3, 2) if isinstance(value, int) else (4, 3)
    return _message((1, name), (field, value), (20, kind))


class Network:
    def __init__(self, model: bytes, inputs: Sequence[str]) -> None:
        self._run, self._inputs = session(model).run, inputs

    def __call__(self, *given: Array, width: int = 1) -> list[Array]:
        feed = dict(zip(self._inputs, given, strict=True), width=np.array([width]))
        return list(self._run(None, feed))

    def each(self, sequences: Sequence[Sequence[Array]]) -> Iterator[tuple[int, list[Array]]]:
        """Each one's place and outputs, in any order. Those of one length run side by side."""
        lengths = [len(given[0]) for given in sequences]
        order = sorted(range(len(lengths)), key=lengths.__getitem__)
        for length, group in groupby(order, lengths.__getitem__):
            alike = list(group)
            parts = -(-len(alike) // _WIDEST)
            for places in (alike[part::parts] for part in range(parts)):
                width, inputs = len(places), zip(*(sequences[n] for n in places), strict=True)
                rows = (np.hstack(arrays).reshape(length * width, -1) for arrays in inputs)
                outputs = self(*rows, width=width)
                yield from ((n, [o[k::width] for o in outputs]) for k, n in enumerate(places))


class Graph:
    """Values are known by name. They have a row for each step of each of `width` sequences."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights
        self._fields: list[tuple[int, str | bytes]] = [(2, "graph")]
        self._fields.append((11, _declared("width", _INT64)))
        self._inputs: list[str] = []
        self._names = map(str, count())

    def input(self) -> str:
        self._inputs.append(name := next(self._names))
        self._fields.append((11, _declared(name)))
        return name

    def op(self, kind: str, *inputs: str | Array, **settings: _Setting) -> str:
        return self._node(kind, inputs, settings, 1)[0]

    def affine(self, x: str, weight: Array, bias: Array | None = None) -> str:
        return self.op("Gemm", x, weight, *([] if bias is None else [bias]), transB=1)

    def linear(self, name: str, x: str) -> str:
        return self.affine(x, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def lstm(self, name: str, x: str, layer: int = 0, *start: str | Array) -> list[str]:
        """The states, and each direction's last state and last cell."""
        both = f"{name}.weight_ih_l{layer}_reverse" in self.weights

        def stacked(part: str) -> Array:
            each = [
                self.weights[f"{name}.{part}_l{layer}{w}"] for w in ("", "_reverse")[: both + 1]
            ]
            # The gates are input, forget, cell, output in torch; input, output, forget, cell here.
            order = np.arange(len(each[0])).reshape(4, -1)[[0, 3, 1, 2]].ravel()
            return np.stack([weight[order] for weight in each])

        recurrent, bias = stacked("weight_hh"), np.hstack([stacked("bias_ih"), stacked("bias_hh")])
        weight = stacked("weight_ih")
        shape = self.op("Concat", np.array([-1]), "width", np.array(weight.shape[2:]), axis=0)
        states, *last = self._node(
            "LSTM",
            (self.op("Reshape", x, shape), weight, recurrent, bias, "", *start),
            {"hidden_size": recurrent.shape[2], "direction": ("forward", "bidirectional")[both]},
            3,
        )
        return [self.op("Flatten", self.op("Transpose", states, perm=(0, 2, 1, 3)), axis=2), *last]

    def highway_lstm(self, name: str, x: str) -> str:
        hidden, cell = self.weights[f"{name}_h_init"], self.weights[f"{name}_c_init"]
        wide = self.op("Concat", np.array([1]), "width", np.array([1]), axis=0)
        for layer in range(len(hidden) // 2):
            own = slice(2 * layer, 2 * layer + 2)
            start = (self.op("Expand", first[own], wide) for first in (hidden, cell))
            states = self.lstm(f"{name}.lstm.{layer}.lstm", x, 0, *start)[0]
            gate = self.op("Sigmoid", self.linear(f"{name}.gate.{layer}", x))
            carried = self.op("Tanh", self.linear(f"{name}.highway.{layer}", x))
            x = self.op("Add", states, self.op("Mul", gate, carried))
        return x

    def network(self, *outputs: str) -> Network:
        graph = _message(*self._fields, *((12, _declared(name)) for name in outputs))
        return Network(_message((1, 8), (7, graph), (8, _message((2, 17)))), self._inputs)

    def _node(
        self,
        kind: str,
        inputs: tuple[str | Array, ...],
        settings: Mapping[str, _Setting],
        outputs: int,
    ) -> list[str]:
        made = [next(self._names) for _ in range(outputs)]
        node = _message(
            *((1, x if isinstance(x, str) else self._constant(x)) for x in inputs),
            *((2, name) for name in made),
            (4, kind),
            *((5, _attribute(*setting)) for setting in settings.items()),
        )
        self._fields.append((1, node))
        return made

    def _constant(self, array: Array) -> str:
        name = next(self._names)
        kind, stored = (_FLOAT, "<f4") if array.dtype.kind == "f" else (_INT64, "<i8")
        data = array.astype(stored, copy=False).tobytes()
        shape = ((1, size) for size in array.shape)
        self._fields.append((5, _message(*shape, (2, kind), (8, name), (9, data))))
        return name
