"""The grammar of global variables and of the heads of functions, and the keeping of text as written."""

from __future__ import annotations

import re

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.metadata import Node
from loopfuzz.ir.module import Function, Global, GlobalVariable
from loopfuzz.ir.text.constant_reader import DEBUG_KINDS, ConstantReader
from loopfuzz.ir.text.tokens import NAME, name_of, reveal
from loopfuzz.ir.text.verbatim import Piece, Symbol
from loopfuzz.ir.types import FunctionType, pointer_type
from loopfuzz.ir.values import Argument

LINKAGES = frozenset(
    {"private", "internal", "available_externally", "linkonce", "weak", "common", "appending"}
    | {"extern_weak", "linkonce_odr", "weak_odr", "external"}
)
_PREFIXES = LINKAGES | {
    "dso_local",
    "dso_preemptable",
    "default",
    "hidden",
    "protected",
    "dllimport",
    "dllexport",
}
_UNNAMED = frozenset({"unnamed_addr", "local_unnamed_addr"})
_VARIABLE_PREFIXES = _PREFIXES | _UNNAMED | {"thread_local", "addrspace", "externally_initialized"}
_SANITIZER = frozenset(
    {"no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag"}
)
_WITH_STRING = frozenset({"section", "partition", "gc", "code_model"})
SUFFIXES = _SANITIZER | _WITH_STRING | {"comdat", "align", "personality"}
"""The first words of the keywords that follow a variable's initializer or a function's attributes."""
_DEBUG_ATTACHMENT = re.compile(rf"(?:,[ \t]*)?(?:{'|'.join(DEBUG_KINDS)}) ![0-9]+")
_REFERENCE = re.compile(rf"([%@]{NAME}|[!#][0-9]+)")


class GlobalReader(ConstantReader):
    __slots__ = ()

    def _word(self, symbol: Global) -> str:
        """A keyword, with what it has in parentheses."""
        if self.token == "addrspace":
            symbol.type = pointer_type(space := self.address_space())
            return f"addrspace({space})"
        word = self.take()
        return f"{word}({self.parenthesised()})" if self.token == "(" else word

    def _suffix(self, symbol: Global) -> None:
        if self.token in _WITH_STRING:
            keyword = f"{self.take()} {self.string()}"
        elif self.accept("align"):
            keyword = f"align {self.alignment()}"
        elif self.accept("personality"):
            rest = self.tokens[self.index :]
            keyword = f"personality ptr {next((reveal(token) for token in rest if token[:1] == '@'), 'null')}"
            while self.token and self.token[0] != "!":
                self.take()
        else:
            keyword = self._word(symbol)
        symbol.keywords += (keyword,)

    def _attachment(self, found: dict[str, Node]) -> None:
        kind, node = self.take(), self.node()
        if node and kind not in DEBUG_KINDS:
            found[kind[1:]] = node

    def variable_head(self, variable: GlobalVariable) -> None:
        """Up to the initializer, which may mention globals that have not been seen yet."""
        while self.token in _VARIABLE_PREFIXES:
            variable.keywords += (self._word(variable),)
        if self.token in ("alias", "ifunc"):
            raise Unsupported(f"an {self.token}", self.line)
        variable.constant = self.accept("constant")
        if not variable.constant and not self.accept("global"):
            raise self.expected("'global' or 'constant'")
        variable.value_type = self.value_type()

    def variable_rest(self, variable: GlobalVariable) -> None:
        if "external" not in variable.keywords and "extern_weak" not in variable.keywords:
            variable.initializer = self.constant(variable.value_type)
        attachments: dict[str, Node] = {}
        while self.accept(","):
            if self.accept("align"):
                variable.align = self.alignment()
            elif self.token[:1] == "!":
                self._attachment(attachments)
            elif self.token in SUFFIXES:
                self._suffix(variable)
            else:
                raise self.expected("a property of a global variable")
        if self.token[:1] == "#":
            raise Unsupported("attributes on a variable", self.line)
        self.finish()
        if attachments:
            self.scope.module.attachments[variable.name] = attachments

    def function_head(self) -> tuple[Function, list[str]]:
        """All that follows `define` or `declare`, but the body. Also gives the tokens of the arguments."""
        attachments: dict[str, Node] = {}
        while self.token[:1] == "!":
            self._attachment(attachments)
        keywords = []
        while self.token in _PREFIXES:
            keywords.append(self.take())
        keywords.append(self.convention())
        result_attributes, result = self.attributes(), self.type()
        if self.token[:1] != "@" or len(self.token) < 2 or isinstance(result, FunctionType):
            raise self.expected("the name of a function")
        function = Function(name_of(self.take()), result)
        function.keywords = tuple(filter(None, keywords))
        function.result_attributes = result_attributes
        tokens = self._arguments(function)
        while self.token in _UNNAMED or self.token == "addrspace":
            function.keywords += (self._word(function),)
        function.attributes = self.function_attributes()
        while self.token in SUFFIXES:
            self._suffix(function)
            function.attributes = {**function.attributes, **self.function_attributes()}
        if self.token in ("prefix", "prologue"):
            raise Unsupported(f"{self.token} data", self.line)
        while self.token[:1] == "!":
            self._attachment(attachments)
        self.finish()
        if attachments:
            self.scope.module.attachments[function.name] = attachments
        return function, tokens

    def _arguments(self, function: Function) -> list[str]:
        self.expect("(")
        tokens: list[str] = []
        while self.more(")", not tokens):
            if self.accept("..."):
                function.variadic = True
                self.expect(")")
                break
            function.arguments.append(Argument(self.value_type(), "", self.attributes()))
            tokens.append(self.take() if self.token[:1] == "%" else "")
        return tokens

    def pieces(self, text: str) -> tuple[Piece, ...]:
        """`text` without debug information, cut at each mention of something that is defined outside it."""
        parts = _REFERENCE.split(_DEBUG_ATTACHMENT.sub("", text))
        return tuple(self._piece(part) if index % 2 else reveal(part) for index, part in enumerate(parts))

    def _piece(self, token: str) -> Piece:
        if token[0] == "#":
            return self.group(token)
        if token[0] == "!":
            return self.numbered_node(token) or Node()
        if token in self.scope.globals:
            return Symbol(self.scope.globals[token].name)
        try:
            return self.named_type(token) if token in self.scope.texts else reveal(token)
        except Unsupported:
            return reveal(token)
