"""Reads the body of a function.

Nearly all text has one instruction to a line, and with the names taken out few lines are new. So lines are
looked up among the templates seen so far. Text that is laid out otherwise, or wrong, is read token by token.
"""

from __future__ import annotations

import re

from loopfuzz.ir.errors import InputError, Unsupported
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.metadata import Node
from loopfuzz.ir.module import Block, Function, Global
from loopfuzz.ir.text.instruction_reader import InstructionReader, Template
from loopfuzz.ir.text.intrinsics import declare_intrinsic
from loopfuzz.ir.text.scope import Scope
from loopfuzz.ir.text.tokens import NAME, name_of, reveal
from loopfuzz.ir.types import VOID
from loopfuzz.ir.values import Local, Value

_MENTION = re.compile(rf"([%@]{NAME}|![0-9]+)")
_LABEL = re.compile(rf"\s*({NAME}):\s*").fullmatch
_SWITCH_CASES = re.compile(r"\[\n[^\[\]]*\]")
_MAX_TEMPLATES = 1 << 16
_templates: dict[str, Template] = {}

Item = tuple[Template | str, int, int]
"""An instruction or the token of a label; where its names start in the list of all names; its line."""


def _join_lines(match: re.Match[str]) -> str:
    return match[0].replace("\n", " ") + "\n" * match[0].count("\n")


def _read_lines(text: str, first_line: int, scope: Scope) -> tuple[list[Item], list[str]]:
    """Raises InputError, whose message is of no use, unless each line holds one whole item."""
    if "[\n" in text:
        text = _SWITCH_CASES.sub(_join_lines, text)
    parts = _MENTION.split(text)
    names = parts[1::2]
    items: list[Item] = []
    lines: list[str] = []
    start = 0
    for line, shape in enumerate("\0".join(parts[::2]).split("\n"), first_line):
        template = _templates.get(shape)
        if template is not None:
            items.append((template, start, line))
            start += template.mentions
        elif not shape:
            continue
        elif label := _LABEL(shape):
            items.append(("%" + label[1], start, line))
        elif not shape.isspace():
            lines = lines or text.split("\n")
            reader = InstructionReader(lines[line - first_line], line, scope, [])
            template = reader.instruction()
            reader.finish()
            mentions = shape.count("\0")
            if reader.names == names[start : start + mentions]:
                if reader.portable:
                    if len(_templates) >= _MAX_TEMPLATES:
                        _templates.clear()
                    _templates[shape] = template
                items.append((template, start, line))
            else:
                items.append((template, len(names), line))
                names += reader.names
            start += mentions
    return items, names


def _read_tokens(text: str, first_line: int, scope: Scope) -> tuple[list[Item], list[str]]:
    reader = InstructionReader(text, first_line, scope, [])
    lines = reader.token_lines()
    items: list[Item] = []
    while reader.token:
        start, line = len(reader.names), lines[reader.index]
        items.append(
            ("%" + reader.take()[:-1] if _LABEL(reader.token) else reader.instruction(), start, line)
        )
    return items, reader.names


class _Body:
    """Makes the instructions first and gives them their operands afterwards, since a use may come first."""

    def __init__(self, function: Function, scope: Scope, names: list[str]) -> None:
        self.function = function
        self.scope = scope
        self.names = names
        self.locals: dict[str, Local | Block] = {}
        self.number = 0

    def error(self, cause: str, line: int) -> InputError:
        return InputError(reveal(cause), self.scope.module.file, line)

    def define(self, token: str, local: Local | Block, line: int) -> None:
        """Enter a name, or the next number if `token` is empty."""
        name = token[1:]
        if not name or name.isdigit():
            if name and (len(name) > 10 or int(name) < self.number):
                raise self.error(f"expected {token} to be numbered %{self.number} or greater", line)
            name = name or str(self.number)
            token, self.number = "%" + name, int(name) + 1
        elif name[0] == '"':
            name = name_of(token)
        if self.locals.setdefault(token, local) is not local:
            raise self.error(f"{token} is defined twice", line)
        local.name = name

    def create(self, items: list[Item], last_line: int) -> list[tuple[Instruction, Template, int]]:
        created = []
        block: Block | None = None
        names, define = self.names, self.define
        for item, start, line in items:
            if block is None:
                block = self.function.add_block()
                define(item if isinstance(item, str) else "", block, line)
                if isinstance(item, str):
                    continue
            elif isinstance(item, str):
                raise self.error(f"block %{block.name} has no terminator", line)
            instruction = Instruction(item.op, item.type, (), "", item.flags)
            instruction.line = line
            instruction.block = block
            block.instructions.append(instruction)
            created.append((instruction, item, start))
            if item.named:
                define(names[start], instruction, line)
            elif item.terminates:
                block = None
            elif item.type is not VOID:
                define("", instruction, line)
        if block is not None:
            raise self.error(f"block %{block.name} has no terminator", last_line)
        if not created:
            raise self.error("a function needs at least one block", last_line)
        return created

    def connect(self, created: list[tuple[Instruction, Template, int]]) -> None:
        names, lookup = self.names, self.locals.get
        for instruction, template, start in created:
            operands = instruction.operands
            for position, type, constant in template.operands:
                if constant is not None:
                    operands.append(constant)
                    continue
                local = lookup(names[start + position])
                if isinstance(local, Local) and local.type is type:
                    local.users.append(instruction)
                    operands.append(local)
                    continue
                value = self.non_local(names[start + position], template, instruction.line)
                if value.type is not type:
                    cause = f"{names[start + position]} has type {value.type}, but is used as {type}"
                    raise self.error(cause, instruction.line)
                operands.append(value)
            for position in template.labels:
                block = lookup(names[start + position])
                if not isinstance(block, Block):
                    raise self.error(f"undefined label {names[start + position]}", instruction.line)
                instruction.blocks.append(block)
            instruction.predicate = template.predicate
            instruction.element_type = template.element_type
            instruction.indices = template.indices
            instruction.align = template.align
            instruction.site = template.site
            if template.attachments:
                instruction.metadata = self.metadata(template, start, instruction.line)

    def non_local(self, token: str, template: Template, line: int) -> Value:
        value = self.scope.globals.get(token) or self.locals.get(token)
        if value is None and template.site and token.startswith("@llvm."):
            return declare_intrinsic(name_of(token), template.site.type, self.scope)
        if not isinstance(value, Value):
            raise self.error(f"undefined {'global' if token[0] == '@' else 'value'} {token}", line)
        if isinstance(value, Global) and value.unsupported and not isinstance(value, Function):
            raise Unsupported(f"{value.unsupported.construct} in {reveal(token)}", line)
        return value

    def metadata(self, template: Template, start: int, line: int) -> dict[str, Node]:
        reader = InstructionReader("", line, self.scope, [])
        nodes = (
            (kind, reader.numbered_node(self.names[start + node]) if isinstance(node, int) else node)
            for kind, node in template.attachments
        )
        return {kind: node for kind, node in nodes if node}


def read_body(function: Function, arguments: list[str], text: str, line: int, scope: Scope) -> None:
    """Give `function` the blocks in `text`. `arguments` are their tokens, empty where they have no name."""
    try:
        items, names = _read_tokens(text, line, scope) if "\0" in text else _read_lines(text, line, scope)
    except InputError:
        items, names = _read_tokens(text, line, scope)
    body = _Body(function, scope, names)
    for token, argument in zip(arguments, function.arguments, strict=True):
        body.define(token, argument, function.line)
    body.connect(body.create(items, line + text.count("\n")))
