"""Four floats that compiled code loads, adds and multiplies as one value.

numba vectorises only a long, simple, innermost loop. With these, a recurrence over a few children
runs for four parents at once, in registers. LLVM picks the processor's own instructions.

numba's cache does not see an edit here: delete `__pycache__` after one.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic

LANES = 4
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_EACH = [ir.IntType(32)(lane) for lane in range(LANES)]


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_LANES, _FLOATS, _PLACES = _Lanes(), types.float64[::1], types.UniTuple(types.intp, LANES)


def _address(context: Any, builder: Any, array: Any, first: Any) -> Any:
    return builder.gep(context.make_array(_FLOATS)(context, builder, array).data, [first])


def _vector(builder: Any, values: list[Any]) -> Any:
    vector = _VECTOR(None)
    for lane, value in zip(_EACH, values, strict=True):
        vector = builder.insert_element(vector, value, lane)
    return vector


@_intrinsic
def spread(_: Any, value: Any) -> Any:
    """One number in every lane."""
    return _LANES(types.float64), lambda _, builder, __, given: _vector(builder, [*given] * LANES)


@_intrinsic
def load(_: Any, array: Any, first: Any) -> Any:
    """The cells from `first` on. Here and below, arrays are flat and bounds are not checked."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> Any:
        cells = builder.bitcast(_address(context, builder, *given), _VECTOR.as_pointer())
        return builder.load(cells, align=8)

    return _LANES(_FLOATS, types.intp), build


@_intrinsic
def store(_: Any, array: Any, first: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, given: Any) -> None:
        cells = builder.bitcast(_address(context, builder, *given[:2]), _VECTOR.as_pointer())
        builder.store(given[2], cells, align=8)

    return types.void(_FLOATS, types.intp, _LANES), build


@_intrinsic
def prefetch(_: Any, array: Any, first: Any) -> Any:
    """Start bringing a cell into the processor's cache."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> None:
        cell = builder.bitcast(_address(context, builder, *given), cgutils.voidptr_t)
        arguments = [cell, *map(cgutils.int32_t, (0, 2, 1))]  # to read, soon, and not as code
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [cell.type], kind), arguments
        )

    return types.void(_FLOATS, types.intp), build


def _scattered(context: Any, builder: Any, array: Any, first: Any, places: Any) -> list[Any]:
    start = _address(context, builder, array, first)
    return [builder.gep(start, [builder.extract_value(places, lane)]) for lane in range(LANES)]


@_intrinsic
def gather(_: Any, array: Any, first: Any, places: Any) -> Any:
    """The cells at `first` plus each of a tuple of places."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return _vector(builder, list(map(builder.load, _scattered(context, builder, *given))))

    return _LANES(_FLOATS, types.intp, _PLACES), build


@_intrinsic
def scatter(_: Any, array: Any, first: Any, places: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, given: Any) -> None:
        for lane, cell in zip(_EACH, _scattered(context, builder, *given[:3]), strict=True):
            builder.store(builder.extract_element(given[3], lane), cell)

    return types.void(_FLOATS, types.intp, _PLACES, _LANES), build


def _define(operation: Any, instruction: str) -> None:
    """A product and a sum may be fused into one instruction, but nothing is reordered."""
    type_callable(operation)(lambda _: lambda a, b: a if a == b == _LANES else None)
    lower_builtin(operation, _Lanes, _Lanes)(
        lambda _, builder, __, pair: getattr(builder, instruction)(*pair, flags=["contract"])
    )


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.mul, "fmul")
