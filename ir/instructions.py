"""Instructions. One class serves every opcode, so that code which copies or rewrites them is general."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from types import MappingProxyType
from typing import TYPE_CHECKING

from loopfuzz.ir.types import FunctionType, Type
from loopfuzz.ir.values import Attributes, Local, Value

if TYPE_CHECKING:
    from loopfuzz.ir.metadata import Node
    from loopfuzz.ir.module import Block, Function


class Op(StrEnum):
    """Opcodes. Operands stand in the order of LLVM's text."""

    ADD = auto()
    SUB = auto()
    MUL = auto()
    UDIV = auto()
    SDIV = auto()
    UREM = auto()
    SREM = auto()
    SHL = auto()
    LSHR = auto()
    ASHR = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    FNEG = auto()
    FADD = auto()
    FSUB = auto()
    FMUL = auto()
    FDIV = auto()
    FREM = auto()
    TRUNC = auto()
    ZEXT = auto()
    SEXT = auto()
    FPTRUNC = auto()
    FPEXT = auto()
    FPTOUI = auto()
    FPTOSI = auto()
    UITOFP = auto()
    SITOFP = auto()
    PTRTOINT = auto()
    PTRTOADDR = auto()
    INTTOPTR = auto()
    BITCAST = auto()
    ADDRSPACECAST = auto()
    ICMP = auto()
    FCMP = auto()
    SELECT = auto()
    FREEZE = auto()
    PHI = auto()
    """`operands[i]` arrives from `blocks[i]`."""
    EXTRACTELEMENT = auto()
    INSERTELEMENT = auto()
    SHUFFLEVECTOR = auto()
    """Two operands. `indices` is the mask, with -1 for poison; a scalable mask has its known minimum length."""
    EXTRACTVALUE = auto()
    INSERTVALUE = auto()
    ALLOCA = auto()
    """The operand is the number of `element_type`s, and is always present."""
    LOAD = auto()
    STORE = auto()
    GETELEMENTPTR = auto()
    FENCE = auto()
    """`predicate` holds the text after the opcode."""
    CALL = auto()
    """The operands are the arguments, then the inputs of each bundle, then the callee."""
    BR = auto()
    """No operand and one block, or a condition and the blocks for true and false."""
    SWITCH = auto()
    """`operands[0]` is tested and `blocks[0]` is the default; case `operands[i]` goes to `blocks[i]`."""
    RET = auto()
    UNREACHABLE = auto()


class Flag(StrEnum):
    """Keywords that qualify an opcode, in the order that LLVM prints them. `fast` is all of `FAST_MATH`."""

    INBOUNDS = auto()
    NUSW = auto()
    NUW = auto()
    NSW = auto()
    EXACT = auto()
    DISJOINT = auto()
    NNEG = auto()
    SAMESIGN = auto()
    REASSOC = auto()
    NNAN = auto()
    NINF = auto()
    NSZ = auto()
    ARCP = auto()
    CONTRACT = auto()
    AFN = auto()
    VOLATILE = auto()


def _ops(names: str) -> frozenset[Op]:
    return frozenset(map(Op, names.split()))


DIVISIONS = _ops("udiv sdiv urem srem")
INTEGER_BINARY = DIVISIONS | _ops("add sub mul shl lshr ashr and or xor")
FLOAT_BINARY = _ops("fadd fsub fmul fdiv frem")
CASTS = _ops("trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp") | _ops(
    "ptrtoint ptrtoaddr inttoptr bitcast addrspacecast"
)
TERMINATORS = _ops("br switch ret unreachable")
FAST_MATH = frozenset(map(Flag, ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")))
NO_FLAGS: frozenset[Flag] = frozenset()
NO_METADATA: Mapping[str, Node] = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class CallSite:
    """What a call has beside its operands."""

    type: FunctionType
    argument_attributes: tuple[Attributes, ...]
    """One entry for each argument, variadic ones included."""
    result_attributes: Attributes = field(default_factory=dict)
    attributes: Attributes = field(default_factory=dict)
    bundles: tuple[tuple[str, int], ...] = ()
    """Each operand bundle's tag and number of inputs."""
    tail: str = ""
    convention: str = ""


class Instruction(Local):
    """Change `operands` only through the methods here, which keep the `users` lists right."""

    __slots__ = (
        "align",
        "block",
        "blocks",
        "element_type",
        "flags",
        "indices",
        "line",
        "metadata",
        "op",
        "operands",
        "predicate",
        "site",
    )
    block: Block
    """Set when the instruction is put into a block."""

    def __init__(
        self,
        op: Op,
        type: Type,
        operands: Iterable[Value] = (),
        name: str = "",
        flags: frozenset[Flag] = NO_FLAGS,
        *,
        blocks: Iterable[Block] = (),
        predicate: str = "",
        element_type: Type | None = None,
        indices: tuple[int, ...] = (),
        align: int = 0,
        site: CallSite | None = None,
        metadata: Mapping[str, Node] = NO_METADATA,
        line: int = 0,
    ) -> None:
        self.op = op
        self.type = type
        self.name = name
        self.users = []
        self.operands = list(operands)
        self.flags = flags
        self.blocks = list(blocks)
        self.predicate = predicate
        self.element_type = element_type
        self.indices = indices
        self.align = align  # 0 stands for the type's ABI alignment
        self.site = site
        self.metadata = metadata  # by kind, without the `!`; shared, so replace it rather than change it
        self.line = line
        for operand in self.operands:
            if isinstance(operand, Local):
                operand.users.append(self)

    def copy(self, operands: Iterable[Value] | None = None, type: Type | None = None) -> Instruction:
        """A twin that is in no block, with other operands or another type if they are given."""
        return Instruction(
            self.op,
            type or self.type,
            self.operands if operands is None else operands,
            self.name,
            self.flags,
            blocks=self.blocks,
            predicate=self.predicate,
            element_type=self.element_type,
            indices=self.indices,
            align=self.align,
            site=self.site,
            metadata=self.metadata,
            line=self.line,
        )

    def set_operand(self, index: int, value: Value) -> None:
        old = self.operands[index]
        if isinstance(old, Local):
            old.users.remove(self)
        self.operands[index] = value
        if isinstance(value, Local):
            value.users.append(self)

    def set_operands(self, values: Iterable[Value]) -> None:
        values = list(values)
        for old in self.operands:
            if isinstance(old, Local):
                old.users.remove(self)
        self.operands = values
        for value in values:
            if isinstance(value, Local):
                value.users.append(self)

    def replace_operand(self, old: Value, new: Value) -> None:
        for index, operand in enumerate(self.operands):
            if operand is old:
                self.set_operand(index, new)

    def erase(self) -> None:
        """Leave the block and stop using the operands."""
        self.set_operands(())
        self.block.instructions.remove(self)

    def move_before(self, other: Instruction) -> None:
        self.block.instructions.remove(self)
        other.block.insert(other.block.instructions.index(other), self)

    def add_incoming(self, value: Value, block: Block) -> None:
        """Give a phi one more edge."""
        self.operands.append(value)
        self.blocks.append(block)
        if isinstance(value, Local):
            value.users.append(self)

    def remove_incoming(self, block: Block) -> None:
        """Take from a phi one edge that comes from `block`."""
        index = self.blocks.index(block)
        del self.blocks[index]
        self.set_operands(self.operands[:index] + self.operands[index + 1 :])

    def incoming(self, block: Block) -> Value:
        """The value that a phi takes on arrival from `block`."""
        return self.operands[self.blocks.index(block)]

    @property
    def callee(self) -> Function | None:
        """The function that a direct call calls."""
        callee = self.operands[-1] if self.site else None
        return getattr(callee, "as_function", None)

    @property
    def intrinsic(self) -> str:
        """The intrinsic called, without `llvm.` and type suffixes (`umin`, `vector.reduce.add`), or ``""``."""
        callee = self.callee
        return callee.intrinsic if callee else ""

    @property
    def arguments(self) -> list[Value]:
        assert self.site
        return self.operands[: len(self.site.argument_attributes)]

    @property
    def bundles(self) -> list[tuple[str, list[Value]]]:
        assert self.site
        start, bundles = len(self.site.argument_attributes), []
        for tag, count in self.site.bundles:
            bundles.append((tag, self.operands[start : start + count]))
            start += count
        return bundles
