"""A small language for vector code. Python runs once, at compile time, and emits LLVM instructions.

numba's own loops cannot be made to keep a tile of a matrix product in registers; these can.
"""

import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import attrs
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic

from semsim.alignment import LINE_FLOATS

FLOAT, INT32, INT64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)
POINTER = ir.IntType(8).as_pointer()


def _native_lanes() -> int:
    features = (codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
    return 16 if "+avx512f" in features else 8 if "+avx" in features else 4


LANES = _native_lanes()
"""Floats in a register. Any width gives right results anywhere, since LLVM splits what does not fit."""


@attrs.frozen
class Value:
    """An integer, a float or a vector of floats, with Python's arithmetic."""

    code: "Code"
    ir: Any

    def __add__(self, other: "Operand") -> "Value":
        return self._apply("add", other)

    def __sub__(self, other: "Operand") -> "Value":
        return self._apply("sub", other)

    def __mul__(self, other: "Operand") -> "Value":
        return self._apply("mul", other)

    def __truediv__(self, other: "Operand") -> "Value":
        return self._apply("div", other)

    def __mod__(self, other: "Operand") -> "Value":
        return self._apply("srem", other)

    def if_negative(self, then: "Value", otherwise: "Operand") -> "Value":
        builder = self.code.builder
        is_negative = builder.fcmp_ordered("<", self.ir, self._like(0))
        return Value(self.code, builder.select(is_negative, then.ir, self._like(otherwise)))

    def at_most(self, limit: "Operand") -> "Value":
        return (self - limit).if_negative(self, limit)

    def constant(self, number: float) -> "Value":
        return Value(self.code, self._like(number))

    def splat(self, lanes: int) -> "Value":
        vector = ir.Constant(ir.VectorType(self.ir.type, lanes), ir.Undefined)
        return Value(self.code, self.code.builder.insert_element(vector, self.ir, INT32(0))).pick([0] * lanes)

    def pick(self, lanes: Sequence[int], following: "Value | None" = None) -> "Value":
        """The given lanes of this vector, followed by those of `following`."""
        indices = ir.Constant(ir.VectorType(INT32, len(lanes)), list(lanes))
        return Value(self.code, self.code.builder.shuffle_vector(self.ir, (following or self).ir, indices))

    def _like(self, other: "Operand") -> Any:
        if isinstance(other, Value):
            return other.ir
        kind = self.ir.type
        return ir.Constant(kind, [float(other)] * kind.count if isinstance(kind, ir.VectorType) else other)

    def _apply(self, operation: str, other: "Operand") -> "Value":
        builder = self.code.builder
        if self.ir.type == INT64:
            return Value(self.code, getattr(builder, operation)(self.ir, self._like(other)))
        return Value(self.code, getattr(builder, f"f{operation}")(self.ir, self._like(other), flags=["contract"]))


Operand = Value | float


@attrs.frozen
class Part:
    """Up to a register's worth of a row. The lanes beyond it read as zero, and are not written."""

    offset: Value
    lanes: int


@attrs.frozen
class Memory:
    """An array of floats, or of the addresses of rows of floats."""

    code: "Code"
    ir: Any

    def __add__(self, offset: Value | int) -> "Memory":
        index = offset.ir if isinstance(offset, Value) else INT64(offset)
        return Memory(self.code, self.code.builder.gep(self.ir, [index]))

    def row(self, index: Value | int) -> "Memory":
        address = self.code.builder.load((self + index).ir)
        return Memory(self.code, self.code.builder.inttoptr(address, FLOAT.as_pointer()))

    def scalar(self) -> Value:
        return Value(self.code, self.code.builder.load(self.ir))

    def load(self, lanes: int) -> Value:
        return Value(self.code, self.code.builder.load(self._as(ir.VectorType(FLOAT, lanes)), align=4))

    def store(self, vector: Value) -> None:
        self.code.builder.store(vector.ir, self._as(vector.ir.type), align=4)

    def __getitem__(self, part: Part) -> Value:
        lanes = [min(lane, part.lanes) for lane in range(LANES)]
        return (self + part.offset).load(part.lanes).pick(lanes, self.code.zeros(part.lanes))

    def __setitem__(self, part: Part, vector: Value) -> None:
        (self + part.offset).store(vector.pick(range(part.lanes)))

    def prefetch(self) -> None:
        """Ask for the cache line for writing, which also takes it from any other core. Any address is allowed."""
        pointer = self.code.builder.bitcast(self.ir, POINTER)
        self.code.call("llvm.prefetch.p0", ir.VoidType(), [pointer, INT32(1), INT32(3), INT32(1)])

    def prefetch_all(self, count: Value) -> None:
        with self.code.loop(count + (LINE_FLOATS - 1), LINE_FLOATS) as offset:
            (self + offset).prefetch()

    def _as(self, kind: Any) -> Any:
        return self.code.builder.bitcast(self.ir, kind.as_pointer())


class Register:
    """A vector that changes inside a loop."""

    def __init__(self, first: Value) -> None:
        self._code = first.code
        self._slot = cgutils.alloca_once(first.code.builder, first.ir.type)
        self.set(first)

    @property
    def value(self) -> Value:
        return Value(self._code, self._code.builder.load(self._slot))

    def add(self, amount: Value) -> None:
        self.set(self.value + amount)

    def set(self, value: Value) -> None:
        self._code.builder.store(value.ir, self._slot)


@attrs.frozen
class Code:
    builder: Any

    def zeros(self, lanes: int) -> Value:
        return Value(self, ir.Constant(ir.VectorType(FLOAT, lanes), None))

    def unit(self, index: Value, lanes: int) -> Value:
        numbers = ir.Constant(ir.VectorType(INT32, lanes), list(range(lanes)))
        wanted = Value(self, self.builder.trunc(index.ir, INT32)).splat(lanes)
        is_wanted = self.builder.icmp_signed("==", numbers, wanted.ir)
        return Value(self, self.builder.uitofp(is_wanted, ir.VectorType(FLOAT, lanes)))

    def call(self, name: str, returns: Any, arguments: Sequence[Any]) -> Any:
        signature = ir.FunctionType(returns, [argument.type for argument in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, signature, name), arguments)

    @contextmanager
    def loop(self, stop: Value, step: int = 1, start: Value | None = None) -> Iterator[Value]:
        first = INT64(0) if start is None else start.ir
        with cgutils.for_range_slice(self.builder, first, stop.ir, INT64(step)) as (index, _):
            yield Value(self, index)
            last_block = self.builder.block
        last_block.terminator.set_metadata("llvm.loop", _never_unrolled(self.builder.module))

    @contextmanager
    def rows(self, addresses: Memory, count: Value) -> Iterator[tuple[Value, Memory]]:
        """A loop for code that writes to each row. `addresses` must hold one more than `count`.

        Each address is read a turn early, so that it does not wait behind the write to the row before.
        """
        coming = Register(addresses.scalar())
        with self.loop(count) as at:
            address = coming.value
            coming.set((addresses + (at + 1)).scalar())
            yield at, Memory(self, self.builder.inttoptr(address.ir, FLOAT.as_pointer()))

    def tiles(self, width: Value, registers: int) -> Iterator[list[Part]]:
        """Cover a row, so many registers at a time. The caller's loop body is emitted again for the smaller rests.

        One masked rest would be less code, but a masked store takes AMD's processors as long as twenty others.
        """
        done = width.constant(0)
        for count, lanes in dict.fromkeys(
            [(registers, LANES), (math.gcd(registers, 4), LANES), (1, LANES), (1, 4), (1, 1)]
        ):
            stop = width - width % (count * lanes)
            with self.loop(stop, count * lanes, done) as offset:
                yield [Part(offset + at * lanes, lanes) for at in range(count)]
            done = stop

    def parts(self, width: Value) -> Iterator[Part]:
        return (part for (part,) in self.tiles(width, 1))

    def sums(self, vectors: Sequence[Value], lanes: int) -> Value:
        """A vector of `lanes`, a power of two, whose lane i is the sum of `vectors[i]`."""
        level = [*vectors, *[self.zeros(LANES)] * (lanes - len(vectors))]
        while len(level) > 1:
            both = range(2 * level[0].ir.type.count)
            level = [first.pick(both, second) for first, second in zip(level[::2], level[1::2], strict=True)]
        (joined,) = level
        while (count := joined.ir.type.count) > lanes:
            joined = joined.pick(range(0, count, 2)) + joined.pick(range(1, count, 2))
        return joined


def _never_unrolled(module: Any) -> Any:
    """The loops are short and already wide, so unrolling only slows compiling. LLVM wants the node to name itself."""
    node = ir.MDValue(module, [], name=str(len(module.metadata)))
    node.operands = node, module.add_metadata(["llvm.loop.unroll.disable"])
    return node


def simd(emit: Callable[..., None]) -> Callable[..., None]:
    """Make `emit(code, ...)` callable from numba without `code`. Arrays arrive as Memory, numbers as Value."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> None:
        code = Code(builder)

        def wrap(kind: Any, argument: Any) -> Memory | Value:
            if isinstance(kind, types.Array):
                return Memory(code, context.make_array(kind)(context, builder, argument).data)
            as_kind = types.int64 if isinstance(kind, types.Integer) else types.float32
            return Value(code, context.cast(builder, argument, kind, as_kind))

        emit(code, *map(wrap, signature.args, arguments))

    def declare(_: Any, *kinds: Any) -> Any:
        return types.void(*kinds), lower

    declare.__signature__ = inspect.signature(emit)  # type: ignore[attr-defined]
    return intrinsic(declare)
