"""Builds instructions at a position, working out their types."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from loopfuzz.ir.instructions import NO_FLAGS, CallSite, Flag, Instruction, Op
from loopfuzz.ir.module import Block, Function
from loopfuzz.ir.types import (
    I1,
    I32,
    PTR,
    VOID,
    FloatType,
    PointerType,
    Type,
    VectorType,
    vector_type,
)
from loopfuzz.ir.values import NO_ATTRIBUTES, Argument, Poison, Value, const_int, member_type


def mangle(type: Type) -> str:
    """A type as it appears in the name of an overloaded intrinsic."""
    if isinstance(type, VectorType):
        return f"{'nx' * type.scalable}v{type.count}{mangle(type.element)}"
    if isinstance(type, PointerType):
        return f"p{type.address_space}"
    if isinstance(type, FloatType):
        return {"bfloat": "bf16", "ppc_fp128": "ppcf128"}.get(type.text, f"f{type.bits}")
    return "isVoid" if type is VOID else type.text


def address_type(operands: Sequence[Value]) -> Type:
    """The type of a `getelementptr`: a vector of pointers if any operand is a vector."""
    for operand in operands:
        if isinstance(operand.type, VectorType):
            return operand.type.with_scalar(operands[0].type.scalar)
    return operands[0].type


def _lane(index: Value | int) -> Value:
    return const_int(I32, index) if isinstance(index, int) else index


class Builder:
    """Appends to `block`, or inserts before the instruction `before`."""

    __slots__ = ("before", "block")

    def __init__(self, position: Block | Instruction) -> None:
        self.move_to(position)

    def move_to(self, position: Block | Instruction) -> None:
        self.before = position if isinstance(position, Instruction) else None
        self.block = position.block if isinstance(position, Instruction) else position

    def add(self, instruction: Instruction) -> Instruction:
        if self.before is None:
            return self.block.append(instruction)
        instructions = self.block.instructions
        at_end = instructions[-1] is self.before
        return self.block.insert(-1 if at_end else instructions.index(self.before), instruction)

    def binary(
        self, op: Op, a: Value, b: Value, name: str = "", flags: frozenset[Flag] = NO_FLAGS
    ) -> Instruction:
        return self.add(Instruction(op, a.type, (a, b), name, flags))

    def cast(
        self, op: Op, a: Value, type: Type, name: str = "", flags: frozenset[Flag] = NO_FLAGS
    ) -> Instruction:
        return self.add(Instruction(op, type, (a,), name, flags))

    def compare(
        self, predicate: str, a: Value, b: Value, name: str = "", flags: frozenset[Flag] = NO_FLAGS
    ) -> Instruction:
        op = Op.FCMP if isinstance(a.type.scalar, FloatType) else Op.ICMP
        return self.add(Instruction(op, a.type.with_scalar(I1), (a, b), name, flags, predicate=predicate))

    def select(self, condition: Value, a: Value, b: Value, name: str = "") -> Instruction:
        return self.add(Instruction(Op.SELECT, a.type, (condition, a, b), name))

    def freeze(self, a: Value, name: str = "") -> Instruction:
        return self.add(Instruction(Op.FREEZE, a.type, (a,), name))

    def phi(self, type: Type, incoming: Iterable[tuple[Value, Block]] = (), name: str = "") -> Instruction:
        """A phi, which goes after the block's other phis wherever the builder stands."""
        phi = self.block.insert(len(self.block.phis), Instruction(Op.PHI, type, (), name))
        for value, block in incoming:
            phi.add_incoming(value, block)
        return phi

    def extract_element(self, vector: Value, lane: Value | int, name: str = "") -> Instruction:
        return self.add(Instruction(Op.EXTRACTELEMENT, vector.type.scalar, (vector, _lane(lane)), name))

    def insert_element(self, vector: Value, element: Value, lane: Value | int, name: str = "") -> Instruction:
        return self.add(Instruction(Op.INSERTELEMENT, vector.type, (vector, element, _lane(lane)), name))

    def shuffle(self, a: Value, b: Value, mask: Iterable[int], name: str = "") -> Instruction:
        indices = tuple(mask)
        type = vector_type(a.type.scalar, len(indices))
        return self.add(Instruction(Op.SHUFFLEVECTOR, type, (a, b), name, indices=indices))

    def broadcast(self, element: Value, count: int, name: str = "") -> Instruction:
        empty = Poison(vector_type(element.type, count))
        return self.shuffle(self.insert_element(empty, element, 0), empty, (0,) * count, name)

    def extract_value(self, aggregate: Value, index: int, name: str = "") -> Instruction:
        type = member_type(aggregate.type, index)
        return self.add(Instruction(Op.EXTRACTVALUE, type, (aggregate,), name, indices=(index,)))

    def alloca(self, type: Type, align: int, name: str = "") -> Instruction:
        return self.add(
            Instruction(Op.ALLOCA, PTR, (const_int(I32, 1),), name, element_type=type, align=align)
        )

    def load(self, type: Type, pointer: Value, align: int, name: str = "") -> Instruction:
        return self.add(Instruction(Op.LOAD, type, (pointer,), name, align=align))

    def store(self, value: Value, pointer: Value, align: int) -> Instruction:
        return self.add(Instruction(Op.STORE, VOID, (value, pointer), align=align))

    def gep(
        self,
        element_type: Type,
        pointer: Value,
        indices: Iterable[Value],
        name: str = "",
        flags: frozenset[Flag] = NO_FLAGS,
    ) -> Instruction:
        operands = (pointer, *indices)
        type = address_type(operands)
        return self.add(Instruction(Op.GETELEMENTPTR, type, operands, name, flags, element_type=element_type))

    def call(
        self,
        callee: Function,
        arguments: Sequence[Value],
        name: str = "",
        bundles: Sequence[tuple[str, Sequence[Value]]] = (),
    ) -> Instruction:
        shape = tuple((tag, len(inputs)) for tag, inputs in bundles)
        site = CallSite(callee.signature, (NO_ATTRIBUTES,) * len(arguments), bundles=shape)
        operands = (*arguments, *(value for _, inputs in bundles for value in inputs), callee)
        return self.add(Instruction(Op.CALL, callee.result, operands, name, site=site))

    def declare(
        self, name: str, result: Type, parameters: Iterable[Type], variadic: bool = False
    ) -> Function:
        """The module's function of this name, which is declared if it is new."""
        module = self.block.function.module
        return module.functions.get(name) or module.add_function(
            Function(name, result, map(Argument, parameters), variadic=variadic)
        )

    def intrinsic(
        self, base: str, result: Type, arguments: Sequence[Value], overloads: Iterable[Type], name: str = ""
    ) -> Instruction:
        """A call to `llvm.<base>`, whose name ends in the types `overloads`."""
        full_name = ".".join(("llvm", base, *map(mangle, overloads)))
        return self.call(self.declare(full_name, result, (a.type for a in arguments)), arguments, name)

    def jump(self, block: Block) -> Instruction:
        return self.add(Instruction(Op.BR, VOID, blocks=(block,)))

    def branch(self, condition: Value, if_true: Block, if_false: Block) -> Instruction:
        return self.add(Instruction(Op.BR, VOID, (condition,), blocks=(if_true, if_false)))

    def ret(self, value: Value | None = None) -> Instruction:
        return self.add(Instruction(Op.RET, VOID, () if value is None else (value,)))
