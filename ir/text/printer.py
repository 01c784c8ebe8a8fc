"""Prints IR in the dialect of a given release.

A flag or attribute that makes poison, and that the release cannot say, raises Unsupported: see
`dialect.restrict`. Attributes are written in place, not in groups.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from loopfuzz.ir.instructions import NO_METADATA, Instruction
from loopfuzz.ir.metadata import Node
from loopfuzz.ir.module import Function, Global, GlobalVariable, Module
from loopfuzz.ir.text.dialect import LATEST
from loopfuzz.ir.text.function_writer import FunctionWriter, is_suffix
from loopfuzz.ir.text.value_writer import quoted
from loopfuzz.ir.text.verbatim import ParsedModule, Piece, Symbol
from loopfuzz.ir.types import Type
from loopfuzz.ir.values import Value

_LIFETIME = re.compile(r"(@llvm\.lifetime\.[\w.]+\()(i64 [^,]*, )?")
_NOTHING = ParsedModule()


def _extras(module: Module) -> ParsedModule:
    return module if isinstance(module, ParsedModule) else _NOTHING


class ModuleWriter(FunctionWriter):
    def symbol(self, symbol: Global, module: Module) -> str:
        """The definition or declaration of one of the module's globals."""
        extras = _extras(module)
        if symbol.unsupported and symbol.name in extras.verbatim:
            text = "".join(self._piece(piece, module) for piece in extras.verbatim[symbol.name])
            # Its calls have to match the declarations, which are printed in the release's form.
            return _LIFETIME.sub(lambda call: call[1] + (call[2] or "i64 -1, ") * (self.release < 22), text)
        metadata = extras.attachments.get(symbol.name, NO_METADATA)
        if isinstance(symbol, Function):
            return self.function(symbol, metadata)
        assert isinstance(symbol, GlobalVariable)
        return self._variable(symbol) + self.attachments(metadata, ", ")

    def _piece(self, piece: Piece, module: Module) -> str:
        if isinstance(piece, str):
            return piece
        if isinstance(piece, Symbol):
            return self[module.functions.get(piece.name) or module.variables[piece.name]]
        if isinstance(piece, Node):
            return self.metadata(piece)
        if isinstance(piece, Type):
            self.types[piece] = None
            return piece.text
        return self.attributes(piece).lstrip()

    def _variable(self, variable: GlobalVariable) -> str:
        self.types[variable.value_type] = None
        words = [keyword for keyword in variable.keywords if not is_suffix(keyword) and keyword != "external"]
        if variable.initializer is None and "extern_weak" not in words:
            words.insert(0, "external")
        words += ["constant" if variable.constant else "global", variable.value_type.text]
        if variable.initializer is not None:
            words.append(self[variable.initializer])
        after = [*filter(is_suffix, variable.keywords), *[f"align {variable.align}"] * bool(variable.align)]
        return ", ".join([f"{self[variable]} = {' '.join(words)}", *after])

    def assemble(self, module: Module, variables: Iterable[str], functions: Iterable[str]) -> str:
        """A whole file, of the printed globals and all that they mention."""
        extras = _extras(module)
        head = [f"target datalayout = {quoted(module.layout.text)}"] * bool(module.layout.text)
        head += [f"target triple = {quoted(module.triple)}"] * bool(module.triple)
        named = [
            f"!{name} = !{{{', '.join(map(self.metadata, nodes))}}}"
            for name, nodes in extras.named_metadata.items()
        ]
        nodes = self.node_definitions()
        groups = (head + extras.directives, self.type_definitions(), variables)
        sections = [*map("\n".join, groups), *functions, "\n".join(named + nodes)]
        return "\n\n".join(filter(None, sections)) + "\n"


def print_module(module: Module, release: int = LATEST) -> str:
    writer = ModuleWriter(release)
    numbered = [s for s in (*module.variables.values(), *module.functions.values()) if s.name.isdigit()]
    if any(symbol.name != str(number) for number, symbol in enumerate(numbered)):
        writer.update(
            {symbol: f"@{quoted(symbol.name)}" for symbol in numbered}
        )  # numbers must count up from 0
    variables = [writer.symbol(variable, module) for variable in module.variables.values()]
    return writer.assemble(module, variables, [writer.symbol(f, module) for f in module.functions.values()])


def print_function(function: Function, release: int = LATEST) -> str:
    """The function alone, without the declarations and metadata that it mentions."""
    return ModuleWriter(release).symbol(function, getattr(function, "module", _NOTHING)) + "\n"


def _writer_for(instruction: Instruction) -> FunctionWriter:
    writer = FunctionWriter()
    if hasattr(instruction, "block"):
        writer.name_locals(instruction.block.function)
    return writer


def print_instruction(instruction: Instruction) -> str:
    """One line for a message. It has the names that `print_function` gives, and takes about as long."""
    return " ".join(part.strip() for part in _writer_for(instruction).instruction(instruction).split("\n"))


def print_value(value: Value) -> str:
    """A value as an operand, without its type."""
    return (_writer_for(value) if isinstance(value, Instruction) else FunctionWriter())[value]
