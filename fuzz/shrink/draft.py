"""A copy of the program for an edit to work on.

Edits know values and blocks by name, so one that was thought up for an earlier program still applies after
others have been accepted. An edit whose subject has gone raises KeyError.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import TypeVar

from loopfuzz.ir.analysis.dominators import Dominators
from loopfuzz.ir.analysis.effects import has_side_effects
from loopfuzz.ir.clone import clone_module, needed_globals
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block, Function, GlobalVariable
from loopfuzz.ir.text.floats import read_float
from loopfuzz.ir.types import FloatType, IntType, PointerType, Type
from loopfuzz.ir.values import (
    Aggregate,
    Argument,
    Constant,
    ConstFloat,
    ConstInt,
    Local,
    Value,
    integer,
    splat,
    zero,
)
from loopfuzz.passes.editing import erase_all, use_block

T = TypeVar("T")


def name_apart(function: Function) -> None:
    """Give each argument, block and instruction a name of its own, even those that have no result."""
    items: list[Local | Block] = [*function.arguments, *function.blocks, *function.instructions()]
    taken, seen = {item.name for item in items}, set()
    fresh = (name for name in map("v{}".format, count()) if name not in taken)
    for item in items:
        if not item.name or item.name.isdigit() or item.name in seen:
            item.name = next(fresh)
        seen.add(item.name)


def dead_code(function: Function, kept: Iterable[str] = ()) -> list[Instruction]:
    """The instructions that no side effect needs, nor any of those named in `kept`."""
    names = set(kept)
    instructions = list(function.instructions())
    work = [i for i in instructions if i.name in names or has_side_effects(i)]
    live = set(work)
    for instruction in work:
        for operand in instruction.operands:
            if isinstance(operand, Instruction) and operand not in live:
                live.add(operand)
                work.append(operand)
    return [instruction for instruction in instructions if instruction not in live]


def number(type: Type, value: int) -> Value | None:
    """A small whole number of an integer or floating-point type, or of a vector of one."""
    scalar = type.scalar
    if isinstance(scalar, IntType):
        return integer(type, value)
    if isinstance(scalar, FloatType) and scalar.bits <= 64:
        return splat(type, ConstFloat(scalar, read_float(scalar, f"{value}.0") or 0))
    return None


def is_plain(value: Value) -> bool:
    """Whether it is a constant with no poison, undef or expression in it."""
    if isinstance(value, Aggregate):
        return all(map(is_plain, value.elements))
    return isinstance(value, ConstInt | ConstFloat | GlobalVariable)


def increment_of(phi: Instruction) -> Instruction | None:
    """The instruction that steps a counter by a constant."""
    for value in phi.operands:
        if (
            isinstance(value, Instruction)
            and value.op in (Op.ADD, Op.SUB, Op.GETELEMENTPTR)
            and phi in value.operands
        ):
            return value if any(isinstance(operand, Constant) for operand in value.operands) else None
    return None


def chunks(items: Sequence[T], smallest: int = 1) -> Iterator[Sequence[T]]:
    """All of them, then halves, then quarters; later ones first, since they depend on earlier ones."""
    length = len(items)
    while length >= smallest:
        for start in reversed(range(0, len(items), length)):
            yield items[start : start + length]
        length = (length + 1) // 2 if length > 1 else 0


class Draft:
    def __init__(self, original: Function, dead: Iterable[str]) -> None:
        self.function = function = clone_module(original.module).functions[original.name]
        self.blocks = {block.name: block for block in function.blocks}
        self.instructions = {instruction.name: instruction for instruction in function.instructions()}
        self.arguments = {argument.name: argument for argument in function.arguments}
        self.kept = set(dead)
        """Code that was dead already may matter to the pass, so only an edit that names it removes it."""
        self.sweeps = True
        """Whether to remove what the edit leaves dead."""
        self.rewired = False
        """Whether the edit changed the control flow."""

    def local(self, name: str) -> Local:
        return self.instructions.get(name) or self.arguments[name]

    def present(self, names: Iterable[str]) -> list[Instruction]:
        return [self.instructions[name] for name in names if name in self.instructions]

    def new_argument(self, type: Type) -> Argument:
        self.function.arguments.append(argument := Argument(type, attributes={"noundef": ""}))
        return argument

    def stand_in(self, type: Type, value: int = 1) -> Value:
        """Something harmless and well defined. A pointer is an argument, since null would bring UB."""
        if not isinstance(type.scalar, PointerType):
            return number(type, value) or zero(type)
        return next((a for a in self.function.arguments if a.type is type), None) or self.new_argument(type)

    def replace(self, instruction: Instruction, value: Value) -> None:
        instruction.replace_uses_with(value)
        instruction.erase()

    def redirect(self, block: Block, successors: Sequence[Block], operands: Iterable[Value] = ()) -> None:
        """Make `block` end in a branch to these blocks, with the phis on both sides kept whole."""
        terminator, gained = block.terminator, list(successors)
        for old in terminator.blocks:
            if old in gained:
                gained.remove(old)
            else:
                for phi in old.phis:
                    phi.remove_incoming(block)
        for new in gained:
            for phi in new.phis:
                phi.add_incoming(
                    phi.incoming(block) if block in phi.blocks else self.stand_in(phi.type), block
                )
        terminator.op, terminator.blocks = Op.BR, list(successors)
        terminator.set_operands(operands)
        terminator.metadata = {} if len(successors) == 1 else terminator.metadata
        self.rewired = True

    def finish(self, alone: bool) -> Function:
        """Mend what the edit broke. If the function is `alone`, globals that it no longer needs go."""
        function = self.function
        if self.rewired:
            self._mend_control_flow()
        if self.sweeps:
            erase_all(dead_code(function, self.kept))
        name_apart(function)
        if alone:
            module, needed = function.module, set(needed_globals(function))
            module.variables = {name: symbol for name, symbol in module.variables.items() if symbol in needed}
            module.functions = {name: symbol for name, symbol in module.functions.items() if symbol in needed}
        return function

    def _mend_control_flow(self) -> None:
        function, dominators = self.function, Dominators(self.function)
        reachable = set(dominators.order)
        lost = [block for block in function.blocks if block not in reachable]
        for block in lost:
            for successor in reachable.intersection(block.successors):
                for phi in successor.phis:
                    while block in phi.blocks:
                        phi.remove_incoming(block)
        function.blocks = [block for block in function.blocks if block in reachable]
        for user in function.instructions():
            for index, value in enumerate(user.operands):
                if isinstance(value, Instruction) and not (
                    value.block in reachable and dominators.dominates(value.block, use_block(user, index))
                ):
                    user.set_operand(index, self.stand_in(value.type))
        erase_all(instruction for block in lost for instruction in block.instructions)


Edit = Callable[[Draft], None]
Step = Callable[[Function], Iterable[Edit]]
"""Proposes edits of one kind, the boldest first. It must not change the function."""


def set_operand(name: str, index: int, value: Value | str, draft: Draft) -> None:
    instruction = draft.instructions[name]
    if index < len(instruction.operands):
        instruction.set_operand(index, draft.local(value) if isinstance(value, str) else value)
