"""Values: constants, which are immutable and compare by content, and locals, which know their users."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING

from loopfuzz.ir.types import I1, ArrayType, FloatType, IntType, StructType, Type, VectorType

if TYPE_CHECKING:
    from loopfuzz.ir.instructions import Flag, Instruction, Op

Attributes = Mapping[str, str]
"""Attributes by name, each with the text of its argument: `{"noundef": "", "align": "4", "range": "i8 0, 9"}`.

A string attribute keeps its quotes on both sides. The mapping is shared: replace it, never change it.
"""

NO_ATTRIBUTES: Attributes = MappingProxyType({})


class Value:
    __slots__ = ()
    type: Type


class Local(Value):
    """An argument or an instruction. `users` has one entry for each use, in no particular order.

    The name is a wish: the printer makes it unique, and numbers a value whose name is empty or a number.
    """

    __slots__ = ("name", "type", "users")
    name: str
    users: list[Instruction]

    def replace_uses_with(self, value: Value) -> None:
        for user in dict.fromkeys(self.users):
            user.replace_operand(self, value)

    def __repr__(self) -> str:
        return f"%{self.name}"


class Argument(Local):
    __slots__ = ("attributes",)

    def __init__(self, type: Type, name: str = "", attributes: Attributes = NO_ATTRIBUTES) -> None:
        self.type = type
        self.name = name
        self.users = []
        self.attributes = attributes


class Constant(Value):
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class ConstInt(Constant):
    type: IntType
    value: int
    """Unsigned."""

    @property
    def signed(self) -> int:
        return self.value - (self.value >> (self.type.bits - 1) << self.type.bits)


@dataclass(frozen=True, slots=True)
class ConstFloat(Constant):
    type: FloatType
    bits: int
    """The encoding, in the type's own format."""


@dataclass(frozen=True, slots=True)
class Aggregate(Constant):
    """A fixed vector, array or struct, element by element. A fixed vector of zeros or equal lanes is one too."""

    type: Type
    elements: tuple[Constant, ...]


@dataclass(frozen=True, slots=True)
class Splat(Constant):
    """A scalable vector with the same value in every lane."""

    type: VectorType
    element: Constant


@dataclass(frozen=True, slots=True)
class Zero(Constant):
    """The null pointer, or the `zeroinitializer` of an array or struct."""

    type: Type


@dataclass(frozen=True, slots=True)
class Poison(Constant):
    type: Type


@dataclass(frozen=True, slots=True)
class Undef(Constant):
    type: Type


@dataclass(frozen=True, slots=True)
class ConstExpr(Constant):
    """A constant expression, whose fields mean what an instruction's do."""

    type: Type
    op: Op
    operands: tuple[Constant, ...]
    flags: frozenset[Flag] = frozenset()
    element_type: Type | None = None


@lru_cache(maxsize=1 << 14)
def const_int(type: IntType, value: int, /) -> ConstInt:
    """The integer `value`, wrapped to the type."""
    return ConstInt(type, value & ((1 << type.bits) - 1))


def splat(type: Type, element: Constant) -> Constant:
    """`element` in every lane of `type`, which may be a scalar."""
    if not isinstance(type, VectorType):
        return element
    return Splat(type, element) if type.scalable else Aggregate(type, (element,) * type.count)


def integer(type: Type, value: int) -> Constant:
    """`value` in every lane of an integer, or of a vector of integers."""
    scalar = type.scalar
    assert isinstance(scalar, IntType)
    return splat(type, const_int(scalar, value))


def zero(type: Type) -> Constant:
    if isinstance(type, IntType):
        return const_int(type, 0)
    if isinstance(type, FloatType):
        return ConstFloat(type, 0)
    return splat(type, zero(type.element)) if isinstance(type, VectorType) else Zero(type)


def member_type(type: Type, index: int) -> Type:
    """The type of one element of a vector, array or struct."""
    assert isinstance(type, StructType | ArrayType | VectorType)
    return type.fields[index] if isinstance(type, StructType) else type.element


TRUE = const_int(I1, 1)
FALSE = const_int(I1, 0)
