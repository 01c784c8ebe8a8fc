"""Blocks, functions, global variables and the module that holds them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.layout import DataLayout, data_layout
from loopfuzz.ir.types import PTR, FunctionType, Type, function_type
from loopfuzz.ir.values import NO_ATTRIBUTES, Argument, Attributes, Constant

_TYPE_SUFFIX = re.compile(r"\.(?:(?:nxv|v|a)\d+\w+|[ifp]\d+\w*|bf16|ppcf128|isVoid|sl?_\w*)(?:\..*)?$")


class Block:
    """A basic block. Predecessors are not stored: `Function.predecessors` works them out."""

    __slots__ = ("function", "instructions", "name")

    def __init__(self, function: Function, name: str = "") -> None:
        self.function = function
        self.name = name
        self.instructions: list[Instruction] = []

    def __repr__(self) -> str:
        return f"%{self.name}"

    @property
    def terminator(self) -> Instruction:
        return self.instructions[-1]

    @property
    def successors(self) -> list[Block]:
        return self.instructions[-1].blocks

    @property
    def phis(self) -> list[Instruction]:
        return list(takewhile(lambda instruction: instruction.op is Op.PHI, self.instructions))

    def append(self, instruction: Instruction) -> Instruction:
        instruction.block = self
        self.instructions.append(instruction)
        return instruction

    def insert(self, index: int, instruction: Instruction) -> Instruction:
        instruction.block = self
        self.instructions.insert(index, instruction)
        return instruction


class Global(Constant):
    """A symbol; as a value, its address."""

    def __init__(self, name: str) -> None:
        self.type = PTR
        self.name = name
        self.keywords: tuple[str, ...] = ()  # linkage, visibility and the like, as written
        self.line = 0
        self.unsupported: Unsupported | None = None  # set if the parser met a construct that we do not model

    def __repr__(self) -> str:
        return f"@{self.name}"


class GlobalVariable(Global):
    def __init__(
        self,
        name: str,
        value_type: Type,
        initializer: Constant | None = None,
        constant: bool = False,
        align: int = 0,
    ) -> None:
        super().__init__(name)
        self.value_type = value_type
        self.initializer = initializer
        self.constant = constant
        self.align = align


class Function(Global):
    """A definition or, without blocks, a declaration."""

    module: Module
    """Set when the function is added to a module."""

    def __init__(
        self,
        name: str,
        result: Type,
        arguments: Iterable[Argument] = (),
        attributes: Attributes = NO_ATTRIBUTES,
        variadic: bool = False,
    ) -> None:
        super().__init__(name)
        self.result = result
        self.arguments = list(arguments)
        self.variadic = variadic
        self.attributes = attributes
        self.result_attributes = NO_ATTRIBUTES
        self.blocks: list[Block] = []
        self.intrinsic = _TYPE_SUFFIX.sub("", name)[5:] if name.startswith("llvm.") else ""

    @property
    def as_function(self) -> Function:
        return self

    @property
    def signature(self) -> FunctionType:
        return function_type(self.result, tuple(argument.type for argument in self.arguments), self.variadic)

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def add_block(self, name: str = "", before: Block | None = None) -> Block:
        block = Block(self, name)
        self.blocks.insert(self.blocks.index(before) if before else len(self.blocks), block)
        return block

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block.instructions

    def predecessors(self) -> dict[Block, list[Block]]:
        """For each block, where its edges come from: one entry an edge."""
        predecessors: dict[Block, list[Block]] = {block: [] for block in self.blocks}
        for block in self.blocks:
            for successor in block.successors:
                predecessors[successor].append(block)
        return predecessors


class Module:
    def __init__(self, file: str = "", layout: str = "", triple: str = "") -> None:
        self.file = file
        self.layout: DataLayout = data_layout(layout)
        self.triple = triple
        self.variables: dict[str, GlobalVariable] = {}
        self.functions: dict[str, Function] = {}

    def add_function(self, function: Function) -> Function:
        function.module = self
        self.functions[function.name] = function
        return function

    def add_variable(self, variable: GlobalVariable) -> GlobalVariable:
        self.variables[variable.name] = variable
        return variable

    @property
    def definitions(self) -> list[Function]:
        return [function for function in self.functions.values() if function.blocks or function.unsupported]
