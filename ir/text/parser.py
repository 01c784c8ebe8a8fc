"""Reads a module: finds its top-level entities, then has each read when all that it may mention is known."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from loopfuzz.ir.errors import InputError, Unsupported
from loopfuzz.ir.layout import data_layout
from loopfuzz.ir.metadata import Node
from loopfuzz.ir.module import Function, Global, GlobalVariable, Module
from loopfuzz.ir.text.body import read_body
from loopfuzz.ir.text.global_reader import GlobalReader
from loopfuzz.ir.text.intrinsics import add_intrinsic, upgrade_calls
from loopfuzz.ir.text.limits import MAX_BYTES
from loopfuzz.ir.text.scope import Scope
from loopfuzz.ir.text.tokens import NAME, Cursor, clean, name_of, reveal, string_text
from loopfuzz.ir.text.verbatim import ParsedModule
from loopfuzz.ir.types import VOID

_HEAD = (
    r"(define|declare|target|source_filename|module|uselistorder(?:_bb)?|deplibs)\b"
    rf"|(?:attributes[ \t]+(?=#))?([%@$#^]{NAME}|![-\w$.\\]+)[ \t]*="
)
_ENTITY = re.compile(rf"\s*(?:{_HEAD})", re.ASCII)
_NEXT_ENTITY = re.compile(rf"\n[ \t]*(?:{_HEAD})", re.ASCII)
_SYMBOL = re.compile(rf"@{NAME}")
_BRACKET = re.compile(r"[()]|!?\{")
_DEBUG_FLAGS = ("Debug Info Version", "Dwarf Version", "CodeView", "debug-info-assignment-tracking")


@dataclass(slots=True)
class _Entity:
    head: str
    """A keyword, or the token that is defined."""
    text: str
    """What follows the keyword or the `=`, short of a function's body."""
    line: int
    body: str | None = None

    @property
    def whole(self) -> str:
        if self.head[0] == "@":
            return f"{self.head} ={self.text.rstrip()}"
        return self.head + (self.text.rstrip() if self.body is None else f"{self.text}{{{self.body}}}")


def _find_body(text: str, start: int) -> tuple[int, int] | None:
    """The positions of the braces around the body of the function whose head begins at `start`."""
    symbol = _SYMBOL.search(text, start)
    depth = 0
    for bracket in _BRACKET.finditer(text, symbol.end() if symbol else start):
        depth += (bracket[0] == "(") - (bracket[0] == ")")
        if bracket[0] == "{" and depth <= 0:
            position, depth = bracket.end(), 1
            while (end := text.find("}", position)) >= 0:
                depth += text.count("{", position, end) - 1
                if not depth:
                    return bracket.start(), end
                position = end + 1
            break
    return None


def _entities(text: str, file: str) -> Iterator[_Entity]:
    position, counted, line = 0, 0, 1
    while match := _ENTITY.match(text, position):
        start = match.end()
        line += text.count("\n", counted, start)
        counted = start
        if match[1] != "define":
            following = _NEXT_ENTITY.search(text, start)
            position = following.start() if following else len(text)
            yield _Entity(match[1] or match[2], text[start:position], line)
        elif braces := _find_body(text, start):
            position = braces[1] + 1
            yield _Entity("define", text[start : braces[0]], line, text[braces[0] + 1 : braces[1]])
        else:
            raise InputError("this function's brackets are never closed", file, line)
    rest = Cursor(
        text[position:].lstrip()[:80],
        file,
        1 + text.count("\n", 0, len(text) - len(text[position:].lstrip())),
    )
    if rest.token:
        raise rest.expected("a definition or a declaration")


class _Parser:
    def __init__(self, file: str) -> None:
        self.module = ParsedModule(file)
        self.scope = Scope(self.module)
        self.kept: list[tuple[Global, _Entity]] = []

    def reader(self, entity: _Entity) -> GlobalReader:
        return GlobalReader(entity.text, entity.line, self.scope)

    def parse(self, text: str) -> Module:
        entities = list(_entities(text, self.module.file))
        for entity in entities:
            if entity.head[0] in "%#!" or entity.head[0] == "$":
                self.define_text(entity)
            elif entity.head in ("target", "source_filename", "module"):
                self.directive(entity)
        variables = [self.variable(entity) for entity in entities if entity.head[0] == "@"]
        functions = [self.function(entity) for entity in entities if entity.head in ("define", "declare")]
        for variable, entity, reader in variables:
            try:
                if not variable.unsupported:
                    reader.variable_rest(variable)
            except Unsupported as unsupported:
                self.keep(variable, entity, unsupported)
        for function, entity, arguments in functions:
            if isinstance(function, Function) and entity.body is not None and not function.unsupported:
                self.body(function, entity, arguments)
        self.finish([entity for entity in entities if entity.head[0] == "!" and not entity.head[1].isdigit()])
        return self.module

    def define_text(self, entity: _Entity) -> None:
        if entity.head[0] == "$":
            self.module.directives.append(reveal(f"{entity.head} = {entity.text.strip()}"))
        elif entity.head in self.scope.texts and (entity.head[0] == "%" or entity.head[1].isdigit()):
            raise InputError(f"{reveal(entity.head)} is defined twice", self.module.file, entity.line)
        self.scope.texts[entity.head] = (entity.text, entity.line)

    def directive(self, entity: _Entity) -> None:
        reader = self.reader(entity)
        if entity.head == "target":
            is_triple = reader.accept("triple")
            if not is_triple:
                reader.expect("datalayout")
            reader.expect("=")
            text = string_text(reader.string())
            if is_triple:
                self.module.triple = text
            else:
                try:
                    self.module.layout = data_layout(text)
                except InputError as error:
                    raise reader.error(error.cause) from None
        else:
            word = "asm" if entity.head == "module" else "="
            reader.expect(word)
            self.module.directives.append(f"{entity.head} {word} {reader.string()}")
        reader.finish()

    def enter(self, token: str, symbol: Global, entity: _Entity) -> None:
        if token in self.scope.globals:
            raise InputError(f"{reveal(token)} is defined twice", self.module.file, entity.line)
        self.scope.globals[token] = symbol
        symbol.line = entity.line

    def keep(self, symbol: Global, entity: _Entity, unsupported: Unsupported) -> None:
        symbol.unsupported = Unsupported(unsupported.construct, unsupported.line or entity.line)
        self.kept.append((symbol, entity))

    def variable(self, entity: _Entity) -> tuple[GlobalVariable, _Entity, GlobalReader]:
        variable, reader = GlobalVariable(name_of(entity.head), VOID), self.reader(entity)
        self.enter(entity.head, self.module.add_variable(variable), entity)
        try:
            reader.variable_head(variable)
        except Unsupported as unsupported:
            self.keep(variable, entity, unsupported)
        return variable, entity, reader

    def function(self, entity: _Entity) -> tuple[Global, _Entity, list[str]]:
        reader = self.reader(entity)
        token = next((token for token in reader.tokens if token[:1] == "@"), "@")
        symbol: Global
        try:
            function, arguments = reader.function_head()
        except Unsupported as unsupported:
            # A declaration with no signature is an address and no more.
            arguments = []
            if entity.body is None:
                symbol = self.module.add_variable(GlobalVariable(name_of(token), VOID))
            else:
                symbol = self.module.add_function(Function(name_of(token), VOID))
            self.keep(symbol, entity, unsupported)
        else:
            is_intrinsic = function.intrinsic and entity.body is None
            symbol = (
                add_intrinsic(function, self.scope) if is_intrinsic else self.module.add_function(function)
            )
        self.enter(token, symbol, entity)
        return symbol, entity, arguments

    def body(self, function: Function, entity: _Entity, arguments: list[str]) -> None:
        try:
            read_body(
                function, arguments, entity.body or "", entity.line + entity.text.count("\n"), self.scope
            )
            if self.scope.outdated:
                upgrade_calls(function)
        except Unsupported as unsupported:
            function.blocks.clear()
            for argument in function.arguments:
                argument.users.clear()
            self.keep(function, entity, unsupported)

    def finish(self, named_metadata: list[_Entity]) -> None:
        module = self.module
        for symbol, entity in self.kept:
            module.verbatim[symbol.name] = GlobalReader("", entity.line, self.scope).pieces(entity.whole)
        for entity in named_metadata:
            reader = self.reader(entity)
            node = reader.node()
            reader.finish()
            reader.read_nodes()
            nodes = [
                n for n in (node.operands if node else ()) if isinstance(n, Node) and not _is_debug_flag(n)
            ]
            if nodes:
                module.named_metadata.setdefault(entity.head[1:], []).extend(nodes)
        GlobalReader("", 0, self.scope).read_nodes()


def _is_debug_flag(node: Node) -> bool:
    return len(node.operands) == 3 and node.operands[1] in _DEBUG_FLAGS


def parse_module(text: str, file: str = "") -> Module:
    """Read textual IR, or raise InputError. The result need not be valid: `verify` says whether it is.

    A function that holds something which we do not model has no blocks, and says why in `unsupported`.
    """
    if len(text) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES >> 20} MiB", file)
    return _Parser(file).parse(clean(text))


def parse_function(text: str, file: str = "") -> Function:
    """The one function that `text` defines."""
    definitions = parse_module(text, file).definitions
    if len(definitions) != 1:
        raise InputError(f"expected one function, found {len(definitions)}", file)
    return definitions[0]
