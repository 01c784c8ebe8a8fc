"""Numbers the origins of a pair of functions, and describes each as either function sees it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.instructions import Op
from loopfuzz.ir.layout import DataLayout
from loopfuzz.ir.module import Global, GlobalVariable, Module
from loopfuzz.ir.semantics.attributes import Permission, memory_effects
from loopfuzz.ir.semantics.origins import MAX_ORIGINS, Image, Origin, Source
from loopfuzz.ir.semantics.steps import Program
from loopfuzz.ir.types import PTR, ArrayType, StructType, Type, VectorType
from loopfuzz.ir.values import (
    Aggregate,
    Constant,
    ConstExpr,
    ConstFloat,
    ConstInt,
    Poison,
    Undef,
    Zero,
    member_type,
)

MAX_IMAGE = 1 << 26
INTERPOSABLE = frozenset(("weak", "linkonce", "common", "extern_weak"))
PRIVATE = frozenset(("private", "internal"))


class World:
    def __init__(self, source: Module, target: Module) -> None:
        self.modules = source, target
        self.layout = target.layout
        self.pointer_bits = self.layout.bits(PTR)
        if {source.layout.bits(PTR), self.layout.index_bits()} != {
            self.pointer_bits
        } or self.pointer_bits not in (32, 64):
            raise Unsupported("pointers and indices that are not all 32 or all 64 bits wide")
        if source.layout.big_endian != self.layout.big_endian:
            raise Unsupported("a change of byte order")
        self.origins = [Origin(Source.UNKNOWN, "unknown"), Origin(Source.UNKNOWN, "null")]
        self._numbers: dict[tuple[Source, object], int] = {}
        self._argument_of: dict[int, int] = {}

    def _number(self, source: Source, key: object, name: str) -> int:
        if (source, key) not in self._numbers:
            if len(self.origins) == MAX_ORIGINS:
                raise Unsupported(f"more than {MAX_ORIGINS - 2} pointer arguments, globals and allocas")
            self._numbers[source, key] = len(self.origins)
            self.origins.append(Origin(source, name))
        return self._numbers[source, key]

    def argument_origin(self, position: int, lane: int, name: str) -> int:
        number = self._number(Source.ARGUMENT, (position, lane), name)
        self._argument_of[number] = position
        return number

    def local_origin(self, name: str, occurrence: int) -> int:
        """Allocas of one name share a number in the two functions, which suggests that they correspond."""
        return self._number(Source.LOCAL, (name, occurrence), name)

    def global_origin(self, symbol: Global) -> int:
        known = (Source.GLOBAL, symbol.name) in self._numbers
        number = self._number(Source.GLOBAL, symbol.name, symbol.name)
        if not known:
            self.origins[number] = self._global(symbol)
        return number

    def _global(self, symbol: Global) -> Origin:
        if "extern_weak" in symbol.keywords:
            raise Unsupported(f"the weak symbol {symbol}, which may be null", symbol.line)
        if not isinstance(symbol, GlobalVariable):
            if symbol.unsupported and not hasattr(symbol, "blocks"):
                raise symbol.unsupported
            return Origin(Source.GLOBAL, symbol.name, readable=False, writable=False, size=1, constant=True)
        versions = [module.variables.get(symbol.name) for module in self.modules]
        first, *others = [self._variable(version) for version in versions if version]
        changed = any(replace(other, align=first.align) != first for other in others)
        if changed or not (others or first.constant or not PRIVATE & {*symbol.keywords}):
            raise Unsupported(
                f"a change to the definition of {symbol}, which is not a matter of one function"
            )
        return max([first, *others], key=lambda origin: origin.align)

    def _variable(self, variable: GlobalVariable) -> Origin:
        if variable.unsupported:
            raise variable.unsupported
        type, keywords = variable.value_type, {*variable.keywords}
        defined = variable.initializer is not None and not keywords & INTERPOSABLE
        size = self.layout.size(type) if defined or type.__class__ is not Type else 0
        align = variable.align or (self.layout.alignment(type) if size else 1)
        if defined and not variable.align:  # LLVM assumes the alignment that it will choose
            align = max(align, 16 if size > 16 else _preferred_alignment(type, self.layout))
        initial = None
        known = defined and "externally_initialized" not in keywords
        if known and variable.initializer and (variable.constant or keywords & PRIVATE):
            initial, symbols = _image(variable.initializer, self.layout)
            for symbol in symbols:
                self.global_origin(symbol)
        return Origin(
            Source.GLOBAL,
            variable.name,
            writable=not variable.constant,
            known_writable=not variable.constant,
            size=size,
            size_is_exact=defined,
            align=align,
            constant=variable.constant,
            initial=initial,
        )

    def describe(self, program: Program) -> None:
        """Fill in a program's origins, once both functions are lowered."""
        function = program.function
        effects = memory_effects(function.attributes)
        for number, origin in enumerate(self.origins):
            if origin.source is Source.ARGUMENT:
                attributes = function.arguments[self._argument_of[number]].attributes
                origin = replace(
                    origin,
                    readable=bool(effects.arguments) and "readnone" not in attributes,
                    writable=Permission.WRITE in effects.arguments
                    and not {"readnone", "readonly"} & attributes.keys(),
                    noalias="noalias" in attributes,
                    known_writable="writable" in attributes,
                )
            elif (
                origin.source is not Source.LOCAL and not origin.constant and "memory" in function.attributes
            ):
                # A pointer of unknown origin may be based on an argument.
                rights = (
                    effects.others if origin.source is Source.GLOBAL else effects.others | effects.arguments
                )
                origin = replace(origin, readable=bool(rights), writable=Permission.WRITE in rights)
            program.origins.append(origin)


def _preferred_alignment(type: Type, layout: DataLayout) -> int:
    if isinstance(type, ArrayType):
        return _preferred_alignment(type.element, layout)
    return 8 if isinstance(type, StructType) else min(8, 1 << layout.size(type).bit_length() - 1)


def member_offsets(type: Type, layout: DataLayout) -> Iterator[int]:
    """Where each member of a struct, array or vector of whole bytes lies."""
    if isinstance(type, StructType):
        return iter(layout.offsets(type)[:-1])
    assert isinstance(type, ArrayType | VectorType)
    if isinstance(type, VectorType) and layout.bits(type.element) % 8:
        raise Unsupported(f"{type} within an aggregate in memory")
    stride = layout.size(type.element) if isinstance(type, ArrayType) else layout.store_size(type.element)
    return (index * stride for index in range(type.count))


@lru_cache(maxsize=64)
def _image(initializer: Constant, layout: DataLayout) -> tuple[Image, list[Global]]:
    size = layout.size(initializer.type)
    if size > MAX_IMAGE:
        raise Unsupported(f"an initializer of more than {MAX_IMAGE} bytes")
    data = bytearray(size)
    poison: set[int] = set()
    undef: set[int] = set()
    pointers: list[tuple[int, Global, int]] = []

    def place(value: Constant, offset: int, room: int) -> None:
        used = layout.store_size(value.type)
        match value:
            case ConstInt(value=bits) | ConstFloat(bits=bits):
                data[offset : offset + used] = bits.to_bytes(used, "big" if layout.big_endian else "little")
            case Aggregate(type, elements):
                starts = [*member_offsets(type, layout), used]
                for index, element in enumerate(elements):
                    place(element, offset + starts[index], starts[index + 1] - starts[index])
            case Poison() | Undef():
                (poison if isinstance(value, Poison) else undef).update(range(offset, offset + used))
            case Zero():
                pass
            case _:
                pointers.append((offset, *_relocation(value, layout)))
        undef.update(range(offset + used, offset + room))

    place(initializer, 0, size)
    named = tuple((offset, symbol.name, addend) for offset, symbol, addend in pointers)
    return Image(bytes(data), frozenset(poison), frozenset(undef), named), [entry[1] for entry in pointers]


def _relocation(value: Constant, layout: DataLayout) -> tuple[Global, int]:
    if isinstance(value, Global) and not layout.big_endian:
        return value, 0
    if not (isinstance(value, ConstExpr) and value.op is Op.GETELEMENTPTR and value.element_type):
        raise Unsupported("a constant expression in an initializer")
    symbol, addend = _relocation(value.operands[0], layout)
    type: Type = ArrayType("", value.element_type, 0)
    for index in value.operands[1:]:
        if not isinstance(index, ConstInt):
            raise Unsupported("a constant expression in an initializer")
        inner = member_type(type, index.value)
        addend += (
            layout.offsets(type)[index.value]
            if isinstance(type, StructType)
            else index.signed * layout.size(inner)
        )
        type = inner
    return symbol, addend
