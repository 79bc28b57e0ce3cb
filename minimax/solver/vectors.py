"""Vectors of 32 integers for numba kernels, which LLVM keeps in whatever SIMD registers the processor has.

numba's own loops go through memory between steps; these stay in registers. They take `+` and `min`, with each other
or with a scalar. Sums wrap, `load` and `store` check no bounds, and none of it runs outside a kernel.

numba's cache does not see a change in this file, so each kernel file that uses it holds its digest in `VECTORS`,
and a test keeps those in step.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 32


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.dtype.bitwidth), WIDTH))


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), context.get_value_type(Vector(array_type.dtype)).as_pointer())


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """The elements of a contiguous array from a flat index on."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=1)

    return Vector(array.dtype)(array, types.intp), build


@intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        value = _spread(context, builder, arguments[2], vector, Vector(array.dtype))
        builder.store(value, _address(context, builder, array, *arguments[:2]), align=1)

    return types.none(array, types.intp, vector), build


def _spread(context: Any, builder: Any, value: Any, value_type: Any, vector: Vector) -> Any:
    """A vector as it is, or a scalar in every lane."""
    if isinstance(value_type, Vector):
        return value
    empty = ir.Constant(context.get_value_type(vector), None)
    first = builder.insert_element(empty, context.cast(builder, value, value_type, vector.dtype), ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))


def _binary(emit: Callable[..., Any], result: Any = None) -> Any:
    @intrinsic
    def operation(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            compare = builder.icmp_signed if left.dtype.signed else builder.icmp_unsigned
            return emit(builder, compare, arguments[0], _spread(context, builder, arguments[1], right, left))

        return (result or left)(left, right), build

    return operation


_add = _binary(lambda builder, compare, a, b: builder.add(a, b))
_min = _binary(lambda builder, compare, a, b: builder.select(compare("<", a, b), a, b))
ones_where_at_most = _binary(lambda builder, compare, a, b: builder.zext(compare("<=", a, b), a.type))
bits_where_at_most = _binary(
    lambda builder, compare, a, b: builder.zext(
        builder.bitcast(compare("<=", a, b), ir.IntType(WIDTH)), ir.IntType(64)
    ),
    types.int64,
)


def _teach(builtin: Callable[..., Any], operation: Any) -> None:
    def on_vectors(left: Any, right: Any) -> Any:
        return operation(left, right)

    @overload(builtin)
    def choose(left: Any, right: Any) -> Any:
        return on_vectors if isinstance(left, Vector) else None


_teach(operator.add, _add)
_teach(min, _min)


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of a vector's lanes, none of them negative."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.VectorType(ir.IntType(64), WIDTH)
        kind = ir.FunctionType(wide.element, [wide])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{WIDTH}i64")
        return builder.call(add, [builder.zext(arguments[0], wide)])

    return types.int64(vector), build


@intrinsic
def popcount(typing: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])
