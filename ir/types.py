"""LLVM's types. The functions at the end intern them, so equal types are identical: compare with `is`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from loopfuzz.ir.names import spell


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Type:
    """A type. The plain class serves those without structure: `void`, `token`, `metadata`, opaque structs."""

    text: str

    def __repr__(self) -> str:
        return self.text

    @property
    def scalar(self) -> Type:
        """The type of one lane of a vector; any other type itself."""
        return self

    def with_scalar(self, scalar: Type) -> Type:
        """The type of this shape whose lanes are `scalar`."""
        return scalar


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class IntType(Type):
    bits: int


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class FloatType(Type):
    bits: int
    precision: int
    """Bits of the significand, the leading one included."""


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class PointerType(Type):
    address_space: int


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class VectorType(Type):
    element: Type
    count: int
    """The number of lanes; of a scalable vector, the known minimum."""
    scalable: bool

    @property
    def scalar(self) -> Type:
        return self.element

    def with_scalar(self, scalar: Type) -> Type:
        return vector_type(scalar, self.count, self.scalable)


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class ArrayType(Type):
    element: Type
    count: int


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class StructType(Type):
    fields: tuple[Type, ...]
    packed: bool
    name: str
    """Empty for a literal struct."""

    @property
    def body(self) -> str:
        return _struct_body(self.fields, self.packed)


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class FunctionType(Type):
    result: Type
    parameters: tuple[Type, ...]
    variadic: bool


def _struct_body(fields: tuple[Type, ...], packed: bool) -> str:
    body = f"{{ {', '.join(field.text for field in fields)} }}" if fields else "{}"
    return f"<{body}>" if packed else body


# The arguments below are positional and required, since `cache` tells other spellings of one call apart.


@cache
def plain_type(text: str, /) -> Type:
    return Type(text)


@cache
def int_type(bits: int, /) -> IntType:
    return IntType(f"i{bits}", bits)


@cache
def pointer_type(address_space: int, /) -> PointerType:
    return PointerType(f"ptr addrspace({address_space})" if address_space else "ptr", address_space)


@cache
def _vector_type(element: Type, count: int, scalable: bool, /) -> VectorType:
    return VectorType(f"<{'vscale x ' * scalable}{count} x {element}>", element, count, scalable)


def vector_type(element: Type, count: int, scalable: bool = False) -> VectorType:
    return _vector_type(element, count, scalable)


@cache
def array_type(element: Type, count: int, /) -> ArrayType:
    return ArrayType(f"[{count} x {element}]", element, count)


@cache
def _struct_type(fields: tuple[Type, ...], packed: bool, name: str, /) -> StructType:
    return StructType(f"%{spell(name)}" if name else _struct_body(fields, packed), fields, packed, name)


def struct_type(fields: tuple[Type, ...], packed: bool = False, name: str = "") -> StructType:
    return _struct_type(fields, packed, name)


@cache
def _function_type(result: Type, parameters: tuple[Type, ...], variadic: bool, /) -> FunctionType:
    listed = ", ".join([parameter.text for parameter in parameters] + ["..."] * variadic)
    return FunctionType(f"{result} ({listed})", result, parameters, variadic)


def function_type(result: Type, parameters: tuple[Type, ...], variadic: bool = False) -> FunctionType:
    return _function_type(result, parameters, variadic)


VOID = plain_type("void")
METADATA = plain_type("metadata")
PTR = pointer_type(0)
I1, I8, I16, I32, I64 = (int_type(bits) for bits in (1, 8, 16, 32, 64))
HALF = FloatType("half", 16, 11)
BFLOAT = FloatType("bfloat", 16, 8)
FLOAT = FloatType("float", 32, 24)
DOUBLE = FloatType("double", 64, 53)
FLOAT_TYPES = {
    type.text: type
    for type in (
        HALF,
        BFLOAT,
        FLOAT,
        DOUBLE,
        FloatType("x86_fp80", 80, 64),
        FloatType("fp128", 128, 113),
        FloatType("ppc_fp128", 128, 106),
    )
}
