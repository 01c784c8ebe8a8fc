"""Verifies a function in stages, each of which relies on those before it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from loopfuzz.ir.analysis.dominators import Dominators
from loopfuzz.ir.errors import InputError, Unsupported
from loopfuzz.ir.instructions import TERMINATORS, Instruction, Op
from loopfuzz.ir.module import Block, Function, Global
from loopfuzz.ir.types import VOID
from loopfuzz.ir.values import Argument
from loopfuzz.ir.verify.calls import check_attributes, check_metadata
from loopfuzz.ir.verify.typing import RULES, check_flags

_MAX_PROBLEMS = 10


@dataclass(frozen=True, slots=True)
class Problem:
    message: str
    dominance: bool = False
    line: int = 0
    definition: Instruction | None = None
    use: Instruction | None = None
    """Both are set when the one does not dominate the other."""


def _show(instruction: Instruction) -> str:
    from loopfuzz.ir.text.printer import print_instruction  # which reads this package's tables

    try:
        return f"`{print_instruction(instruction)}`"
    except (ValueError, IndexError, AssertionError, Unsupported):
        return f"`{instruction.op} {instruction!r}`"


def _label(block: Block) -> str:
    from loopfuzz.ir.text.function_writer import FunctionWriter

    writer = FunctionWriter()
    writer.name_locals(block.function)
    return writer[block]


def _about(instruction: Instruction, wrong: str, dominance: bool = False) -> Problem:
    return Problem(f"{_show(instruction)} {wrong}", dominance, instruction.line)


def _structure(function: Function) -> Iterator[Problem]:
    blocks, phi = set(function.blocks), Op.PHI
    for block in function.blocks:
        if not block.instructions or block.terminator.op not in TERMINATORS:
            yield Problem(f"block {_label(block)} has no terminator", line=function.line)
            continue
        at_top, last = True, block.terminator
        for instruction in block.instructions:
            if instruction.op is not phi:
                at_top = False
                if instruction.op in TERMINATORS and instruction is not last:
                    yield _about(instruction, "is a terminator in the middle of a block")
            elif not at_top:
                yield _about(instruction, "comes after an instruction that is not a phi")
            if instruction.block is not block:
                yield _about(instruction, f"is listed in {_label(block)} but belongs to another block")
        for successor in last.blocks:
            if successor not in blocks:
                yield _about(last, "leads to a block that is not in the function")
            elif successor is function.blocks[0]:
                yield _about(last, "leads to the entry block")


def _types(function: Function) -> Iterator[Problem]:
    signature = [(argument.type, argument.attributes) for argument in function.arguments]
    for type, attributes in [*signature, (function.result, function.result_attributes)]:
        if attributes and (wrong := check_attributes(type, attributes)):
            yield Problem(f"@{function.name} {wrong}", line=function.line)
    for block in function.blocks:
        for instruction in block.instructions:
            try:
                wrong = RULES[instruction.op](instruction)
            except (ValueError, IndexError):
                wrong = "has the wrong number of operands"
            if instruction.flags:
                wrong = wrong or check_flags(instruction)
            if instruction.metadata:
                wrong = wrong or check_metadata(instruction)
            if wrong:
                yield _about(instruction, wrong)


def _edges(function: Function) -> Iterator[Problem]:
    for block, predecessors in function.predecessors().items():
        for phi in block.instructions:
            if phi.op is not Op.PHI:
                break
            same = phi.blocks == predecessors or sorted(map(id, phi.blocks)) == sorted(map(id, predecessors))
            if not same or len(phi.operands) != len(phi.blocks):
                edges = ", ".join(map(_label, predecessors[:8])) or "none"
                # A phi that was moved, or left behind, is how a pass breaks dominance along an edge.
                yield _about(
                    phi, f"needs one value for each edge into {_label(block)}: {edges}", dominance=True
                )
            elif len(set(predecessors)) < len(predecessors) and any(
                value != phi.incoming(source) for value, source in zip(phi.operands, phi.blocks, strict=True)
            ):
                yield _about(phi, "has different values for two edges from one block")


def _is_declared(symbol: Global, function: Function) -> bool:
    module = getattr(function, "module", None)
    return module is None or symbol.name in module.functions or symbol.name in module.variables


def _uses(function: Function) -> Iterator[Problem]:
    dominators = Dominators(function)
    reachable, arguments = set(dominators.order), set(function.arguments)
    home = {instruction: block for block in function.blocks for instruction in block.instructions}
    seen: set[Instruction] = set()
    phi = Op.PHI
    for block in function.blocks:
        for user in block.instructions:
            is_phi = user.op is phi
            for index, value in enumerate(user.operands):
                if not isinstance(value, Instruction):
                    if isinstance(value, Argument) and value not in arguments:
                        yield _about(user, f"uses {value!r}, an argument of another function")
                    elif isinstance(value, Global) and not _is_declared(value, function):
                        yield _about(user, f"uses {value!r}, which is not in the module")
                    continue
                source = home.get(value)
                place = user.blocks[index] if is_phi else block
                if source is None or value.type is VOID:
                    yield _about(user, f"uses {value!r}, which is no value of this function")
                elif source is place:
                    if not is_phi and value not in seen and place in reachable:
                        yield _undominated(value, user, place)
                elif place in reachable and not (source in reachable and dominators.dominates(source, place)):
                    yield _undominated(value, user, place)
            seen.add(user)


def _undominated(definition: Instruction, user: Instruction, place: Block) -> Problem:
    where = f"{'on the edge from' if user.op is Op.PHI else 'in'} {_label(place)}"
    message = (
        f"{_show(definition)} in {_label(definition.block)} does not dominate its use {_show(user)} {where}"
    )
    return Problem(message, True, user.line, definition, user)


def verify(function: Function) -> list[Problem]:
    """The first few things that are wrong with a function; none if it is valid."""
    if function.blocks:
        for stage in (_structure, _types, _edges, _uses):
            if problems := list(islice(stage(function), _MAX_PROBLEMS)):
                return problems
    return []


def require_valid(function: Function) -> None:
    """For a function that a user gave: raise InputError unless it is valid."""
    for problem in verify(function):
        raise InputError(problem.message, function.module.file, problem.line or function.line)
