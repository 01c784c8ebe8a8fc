"""Copies of modules and functions. Types, metadata and constants that mention no global are shared."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace

from loopfuzz.ir.module import Block, Function, Global, GlobalVariable, Module
from loopfuzz.ir.text.verbatim import ParsedModule, Symbol
from loopfuzz.ir.types import PointerType
from loopfuzz.ir.values import Aggregate, Argument, Constant, ConstExpr, ConstInt, Local, Splat, Value

_TIED_TO_MODULE = ("comdat", "personality")
_KEPT_BY_DECLARATIONS = ("addrspace", "unnamed_addr", "local_unnamed_addr", "extern_weak", "cc ")


def _parts(constant: Value) -> tuple[Constant, ...]:
    """The constants inside this one that may mention a global."""
    if isinstance(constant, Aggregate):
        if isinstance(constant.type.scalar, PointerType) or any(
            type(e) is not ConstInt for e in constant.elements
        ):
            return constant.elements
        return ()
    if isinstance(constant, ConstExpr):
        return constant.operands
    return (constant.element,) if isinstance(constant, Splat) else ()


def _mentions(values: Iterable[Value]) -> Iterator[Global]:
    for value in values:
        if isinstance(value, Global):
            yield value
        else:
            yield from _mentions(_parts(value))


def needed_globals(function: Function) -> list[Global]:
    """The function, the globals that it mentions, and those that their initializers mention."""
    module = function.module
    needed: dict[Global, None] = {}
    work: list[Global] = [function]
    for symbol in work:
        if symbol in needed:
            continue
        needed[symbol] = None
        if symbol is function and function.blocks:
            work += _mentions(
                value
                for block in function.blocks
                for instruction in block.instructions
                for value in instruction.operands
                if not isinstance(value, (Local, ConstInt))
            )
        elif isinstance(symbol, Function) and symbol is not function:
            continue
        elif symbol.unsupported and isinstance(module, ParsedModule):
            names = [
                piece.name for piece in module.verbatim.get(symbol.name, ()) if isinstance(piece, Symbol)
            ]
            work += [module.functions.get(name) or module.variables[name] for name in names]
        elif isinstance(symbol, GlobalVariable) and symbol.initializer is not None:
            work += _mentions([symbol.initializer])
    return list(needed)


def _remap(constant: Constant, twins: dict[Global, Global]) -> Constant:
    if isinstance(constant, Global):
        return twins.get(constant, constant)
    parts = _parts(constant)
    if not parts:
        return constant
    parts = tuple(_remap(part, twins) for part in parts)
    if isinstance(constant, ConstExpr):
        return replace(constant, operands=parts)
    return Splat(constant.type, parts[0]) if isinstance(constant, Splat) else Aggregate(constant.type, parts)


def _copy_body(source: Function, target: Function, twins: dict[Global, Global]) -> None:
    blocks = {block: Block(target, block.name) for block in source.blocks}
    values: dict[Local, Local] = dict(zip(source.arguments, target.arguments, strict=True))
    pairs = []
    for block, twin_block in blocks.items():
        for instruction in block.instructions:
            values[instruction] = twin = instruction.copy(())
            twin.block = twin_block
            twin_block.instructions.append(twin)
            pairs.append((instruction, twin))
    for instruction, twin in pairs:
        for operand in instruction.operands:
            # Something foreign, as in the output of a broken pass, stays as it is for the verifier to find.
            if isinstance(operand, Local):
                if operand in values:
                    operand = values[operand]
                    operand.users.append(twin)
            elif type(operand) is not ConstInt and isinstance(operand, Constant):
                operand = _remap(operand, twins)
            twin.operands.append(operand)
        if twin.blocks:
            twin.blocks = [blocks.get(block, block) for block in twin.blocks]
    target.blocks = list(blocks.values())


def _copy_globals(symbols: Iterable[Global], module: Module) -> dict[Global, Global]:
    """Add a twin of each to `module`, with initializers but without bodies."""
    twins: dict[Global, Global] = {}
    for symbol in symbols:
        twins[symbol] = twin = object.__new__(type(symbol))
        vars(twin).update(vars(symbol))
        if isinstance(twin, Function):
            twin.arguments = [Argument(a.type, a.name, a.attributes) for a in twin.arguments]
            twin.blocks = []
            module.add_function(twin)
        elif isinstance(twin, GlobalVariable):
            module.add_variable(twin)
    for variable in module.variables.values():
        if variable.initializer is not None:
            variable.initializer = _remap(variable.initializer, twins)
    return twins


def clone_module(module: Module) -> Module:
    clone = copy(module)
    clone.variables, clone.functions = {}, {}
    twins = _copy_globals([*module.variables.values(), *module.functions.values()], clone)
    for function in module.functions.values():
        _copy_body(function, clone.functions[function.name], twins)
    return clone


def extract(function: Function) -> Function:
    """A copy, alone in a new module with the globals that it needs. Other functions become declarations."""
    old = function.module
    needed = needed_globals(function)
    module = ParsedModule(old.file, old.layout.text, old.triple)
    twins = _copy_globals(needed, module)
    for symbol, twin in twins.items():
        if isinstance(symbol, Function) and symbol is not function and (symbol.blocks or symbol.unsupported):
            twin.unsupported = None
            twin.keywords = tuple(
                k for k in twin.keywords if k.startswith(_KEPT_BY_DECLARATIONS) or k.endswith("cc")
            )
        elif twin.keywords:
            twin.keywords = tuple(k for k in twin.keywords if not k.startswith(_TIED_TO_MODULE))
        if isinstance(old, ParsedModule) and twin.unsupported and twin.name in old.verbatim:
            module.verbatim[twin.name] = old.verbatim[twin.name]
            module.directives = [line for line in old.directives if line[0] == "$"]
    if isinstance(old, ParsedModule) and function.name in old.attachments:
        module.attachments[function.name] = old.attachments[function.name]
    extracted = module.functions[function.name]
    _copy_body(function, extracted, twins)
    return extracted
