"""The grammar of types and attributes."""

from __future__ import annotations

import re
from functools import cache

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.text.attributes import ATTRIBUTES, TYPE_ATTRIBUTES, upgrade_memory
from loopfuzz.ir.text.limits import MAX_BITS, MAX_LANES, MAX_NESTING
from loopfuzz.ir.text.scope import Scope
from loopfuzz.ir.text.tokens import Cursor, name_of, reveal
from loopfuzz.ir.text.verbatim import TypeText
from loopfuzz.ir.types import (
    FLOAT_TYPES,
    METADATA,
    PTR,
    VOID,
    ArrayType,
    FloatType,
    FunctionType,
    IntType,
    PointerType,
    StructType,
    Type,
    array_type,
    function_type,
    int_type,
    plain_type,
    pointer_type,
    struct_type,
    vector_type,
)
from loopfuzz.ir.values import NO_ATTRIBUTES, Attributes

_SIMPLE: dict[str, Type] = {
    **FLOAT_TYPES,
    **{f"i{bits}": int_type(bits) for bits in range(1, 129)},
    **{type.text: type for type in (PTR, VOID, METADATA, plain_type("token"))},
}
_INTEGER = re.compile(r"i([1-9][0-9]{0,6})").fullmatch
_FOREIGN = re.compile(r"x86_amx|x86_mmx|target|label|b[1-9][0-9]*").fullmatch
_SUFFIXES = frozenset({"*", "(", "addrspace"})
_CONVENTION = re.compile(r"\w*cc|cc\d+|\w*cc_\w+|(?:amdgpu|ptx|spir|aarch64|intel|riscv)_\w+").fullmatch


@cache
def _nesting(type: Type) -> int:
    if isinstance(type, StructType):
        return 1 + max(map(_nesting, type.fields), default=0)
    return 1 + _nesting(type.element) if isinstance(type, ArrayType) else 0


@cache
def _holds(type: Type, part: Type) -> bool:
    if isinstance(type, StructType):
        return any(_holds(field, part) for field in type.fields)
    return _holds(type.element, part) if isinstance(type, ArrayType) else type is part


class TypeReader(Cursor):
    __slots__ = ("portable", "scope")

    def __init__(self, text: str, line: int, scope: Scope) -> None:
        super().__init__(text, scope.module.file, line)
        self.scope = scope
        self.portable = True  # whether what was read would mean the same in any other module

    def type(self) -> Type:
        type = _SIMPLE.get(self.token)
        if type is None:
            type = self._compound_type()
        else:
            self.take()
        while self.token in _SUFFIXES:
            if self.token == "(":
                type = self._function_type(type)
                continue
            space = self.address_space()
            if not self.accept("*") and type is not PTR:
                raise self.expected("'*'")
            type = pointer_type(space)
        return type

    def value_type(self) -> Type:
        type = self.type()
        if type is VOID or isinstance(type, FunctionType):
            raise self.error(f"a value cannot have type {type}")
        return type

    def address_space(self) -> int:
        if not self.accept("addrspace"):
            return 0
        self.expect("(")
        space = self.number()
        self.expect(")")
        return space

    def _compound_type(self) -> Type:
        token = self.token
        if token in ("<", "[", "{"):
            self.enter()
            is_struct = token == "{" or (token, self.following) == ("<", "{")
            type = self._struct_type("") if is_struct else self._sequence_type()
            self.leave()
            if _nesting(type) > MAX_NESTING:
                raise self.error(f"nested more than {MAX_NESTING} deep")
            return type
        if token[:1] == "%":
            type = self.named_type(token)
            self.take()
            return type
        if match := _INTEGER(token):
            if int(match[1]) > MAX_BITS:
                raise Unsupported(f"an integer of more than {MAX_BITS} bits", self.line)
            self.take()
            return int_type(int(match[1]))
        if _FOREIGN(token):
            raise Unsupported(f"type {token}", self.line)
        raise self.expected("a type")

    def _sequence_type(self) -> Type:
        is_vector = self.take() == "<"
        if scalable := is_vector and self.accept("vscale"):
            self.expect("x")
        count = self.number()
        self.expect("x")
        element = self.value_type()
        if is_vector and not (count and isinstance(element, IntType | FloatType | PointerType)):
            raise self.error(f"there is no vector of {count} x {element}")
        if is_vector and count > MAX_LANES:
            raise Unsupported(f"a vector of more than {MAX_LANES} lanes", self.line)
        self.expect(">" if is_vector else "]")
        return vector_type(element, count, scalable) if is_vector else array_type(element, count)

    def _struct_type(self, name: str) -> Type:
        packed = self.accept("<")
        self.expect("{")
        fields: list[Type] = []
        while self.more("}", not fields):
            fields.append(self.value_type())
        if packed:
            self.expect(">")
        return struct_type(tuple(fields), packed, name)

    def _function_type(self, result: Type) -> Type:
        self.enter()
        self.expect("(")
        parameters: list[Type] = []
        variadic = False
        while not variadic and self.more(")", not parameters):
            if variadic := self.accept("..."):
                self.expect(")")
            else:
                parameters.append(self.value_type())
        self.leave()
        return function_type(result, tuple(parameters), variadic)

    def named_type(self, token: str) -> Type:
        self.portable = False
        scope = self.scope
        if token in scope.types:
            return scope.types[token]
        if token not in scope.texts:
            raise self.error(f"undefined type {token}")
        if self.following == "*":
            return PTR
        if scope.open_types > MAX_NESTING:
            raise self.error(f"nested more than {MAX_NESTING} deep")
        # While it is read a type is opaque, which is all that a typed pointer to it needs.
        opaque = scope.types[token] = plain_type(reveal(token))
        reader = TypeReader(*scope.texts[token], scope)
        reader._depth = self._depth
        scope.open_types += 1
        try:
            type = reader._type_definition(name_of(token), opaque)
        finally:
            scope.open_types -= 1
            del scope.types[token]
        return scope.types.setdefault(token, type)

    def _type_definition(self, name: str, opaque: Type) -> Type:
        self.expect("type")
        if self.accept("opaque"):
            return opaque
        self.enter()
        type = self._struct_type(name) if "{" in (self.token, self.following) else self.type()
        self.finish()
        if _holds(type, opaque):
            raise self.error(f"type {opaque} contains itself")
        if _nesting(type) > MAX_NESTING:
            raise self.error(f"nested more than {MAX_NESTING} deep")
        return type

    def convention(self) -> str:
        """A calling convention, if one comes next."""
        if not _CONVENTION(self.token):
            return ""
        word = self.take()
        return f"cc {self.number()}" if word == "cc" else "" if word == "ccc" else word

    def attributes(self) -> Attributes:
        """Those of a parameter or a result."""
        if self.token not in ATTRIBUTES and self.token[:1] != '"':
            return NO_ATTRIBUTES
        found: dict[str, str] = {}
        while self.token in ATTRIBUTES or self.token[:1] == '"':
            self._attribute(found)
        return found

    def function_attributes(self) -> Attributes:
        found: dict[str, str] = {}
        while True:
            token = self.token
            if token[:1] == "#":
                found.update(self.group(token))
                self.take()
            elif (token in ATTRIBUTES and token != "align") or (token[:1] == '"' and token[-1] != ":"):
                self._attribute(found)
            else:
                upgrade_memory(found)
                return found or NO_ATTRIBUTES

    def group(self, token: str) -> Attributes:
        """An attribute group. Here a name cannot be taken for anything else, so unknown ones are kept."""
        self.portable = False
        scope = self.scope
        if token not in scope.groups:
            if not token[1:].isdigit():
                raise self.expected("an attribute group")
            reader = TypeReader(*scope.texts.get(token, ("{}", 0)), scope)  # LLVM too ignores a missing group
            found: dict[str, str] = {}
            reader.expect("{")
            while not reader.accept("}"):
                if not (reader.token.isidentifier() or reader.token[:1] == '"'):
                    raise reader.expected("an attribute")
                reader._attribute(found)
            reader.finish()
            upgrade_memory(found)
            scope.groups[token] = found
        return scope.groups[token]

    def _attribute(self, found: dict[str, str]) -> None:
        if self.token[0] == '"':
            name = self.string()
            found[name] = self.string() if self.accept("=") else ""
            return
        name = self.take()
        if name == "nocapture":
            found["captures"] = "none"
        elif name in TYPE_ATTRIBUTES:
            self.expect("(")
            type = self.type()
            self.expect(")")
            found[name] = text = TypeText(type.text)
            text.type = type
        elif name in ("align", "alignstack", "dereferenceable", "dereferenceable_or_null"):
            bracketed = not self.accept("=") and self.accept("(")
            found[name] = str(self.alignment() if name == "align" else self.number())
            if bracketed:
                self.expect(")")
        else:
            found[name] = self.parenthesised() if self.token == "(" else ""
            if name in _ARGUMENTS and not _ARGUMENTS[name](found[name]):
                raise self.error(f"malformed attribute {name}({found[name]})")

    def alignment(self) -> int:
        if self.token.isdigit() and self.token not in _POWERS_OF_TWO:
            raise self.expected("an alignment that is a power of two")
        return self.number()


_POWERS_OF_TWO = frozenset(str(1 << power) for power in range(33))
_EFFECT = r"(?:\w+: )?(?:none|read|write|readwrite)"
_INTERVAL = r"\(-?\d{1,20}, -?\d{1,20}\)"
_ARGUMENTS = {
    name: re.compile(pattern, re.ASCII).fullmatch
    for name, pattern in {
        "range": r"i[1-9]\d{0,3} -?\d{1,2500}, -?\d{1,2500}",
        "memory": rf"{_EFFECT}(?:, {_EFFECT})*",
        "vscale_range": r"\d{1,10}(?:, \d{1,10})?",
        "initializes": rf"{_INTERVAL}(?:, {_INTERVAL})*",
        "captures": r"[a-z_:, ]+",
        "nofpclass": r"[a-z ]+|\d{1,4}",
    }.items()
}
