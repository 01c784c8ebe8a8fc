"""Whether a pass left a function as it was."""

from __future__ import annotations

from loopfuzz.ir.clone import needed_globals
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.metadata import MetadataValue, Node
from loopfuzz.ir.module import Block, Function, Global, GlobalVariable
from loopfuzz.ir.text.printer import print_value
from loopfuzz.ir.values import Attributes, ConstInt, Local, Value

_MACHINE = ('"target-cpu"', '"target-features"', '"tune-cpu"')


def _is_copy(value: Value) -> bool:
    """LLVM's loop passes add such phis before they look at a loop."""
    return (
        isinstance(value, Instruction) and value.op is Op.PHI and len(value.operands) == 1 and not value.flags
    )


def _meaningful(attributes: Attributes) -> Attributes:
    return {name: argument for name, argument in attributes.items() if name not in _MACHINE}


def _head(symbol: Global) -> object:
    if isinstance(symbol, GlobalVariable):
        initializer = symbol.initializer and print_value(symbol.initializer)
        return symbol.name, symbol.value_type, symbol.constant, symbol.align, initializer
    assert isinstance(symbol, Function)
    if symbol.intrinsic:  # LLVM gives these their attributes as it reads them
        return symbol.name
    each = [argument.attributes for argument in symbol.arguments]
    return symbol.name, symbol.signature, _meaningful(symbol.attributes), symbol.result_attributes, each


class _Comparison:
    def __init__(self, first: Function) -> None:
        self.layout = first.module.layout
        self.twins: dict[Local | Block, Local | Block] = {}
        self.nodes: dict[Node, Node] = {}
        self.distinct: set[Node] = set()

    def values(self, a: Value, b: Value) -> bool:
        for _ in range(len(self.twins)):  # unreachable copies can form a cycle
            if isinstance(a, Instruction) and _is_copy(a):
                a = a.operands[0]
            elif isinstance(b, Instruction) and _is_copy(b):
                b = b.operands[0]
            else:
                break
        if isinstance(a, Local) or isinstance(b, Local):
            return isinstance(a, Local) and self.twins.get(a) is b
        if isinstance(a, MetadataValue) and isinstance(b, MetadataValue):
            return self.metadata(a.node, b.node)
        return a == b or (
            not isinstance(a, ConstInt) and a.type is b.type and print_value(a) == print_value(b)
        )

    def metadata(self, first: object, second: object) -> bool:
        work = [(first, second)]
        for a, b in work:
            if not (isinstance(a, Node) and isinstance(b, Node)):
                if a != b:
                    return False
            elif self.nodes.get(a) is not b:
                has_identity = b.distinct or b in b.operands
                if (
                    a in self.nodes
                    or len(a.operands) != len(b.operands)
                    or (has_identity and b in self.distinct)
                ):
                    return False
                self.nodes[a] = b
                self.distinct.add(b)
                work += zip(a.operands, b.operands, strict=True)
        return True

    def alignment(self, i: Instruction) -> int:
        if i.align or i.op not in (Op.LOAD, Op.STORE):
            return i.align
        return self.layout.alignment(i.type if i.op is Op.LOAD else i.operands[0].type)

    def instructions(self, a: Instruction, b: Instruction) -> bool:
        fields = (a.op, a.type, a.flags, a.predicate, a.element_type, a.indices, a.site, len(a.operands))
        if fields != (b.op, b.type, b.flags, b.predicate, b.element_type, b.indices, b.site, len(b.operands)):
            return False
        if a.align != b.align and self.alignment(a) != self.alignment(b):
            return False
        if (a.metadata or b.metadata) and not (
            a.metadata.keys() == b.metadata.keys()
            and all(self.metadata(node, b.metadata[kind]) for kind, node in a.metadata.items())
        ):
            return False
        blocks = [self.twins.get(block) for block in a.blocks]
        if a.op is not Op.PHI:
            return blocks == b.blocks and all(map(self.values, a.operands, b.operands))
        incoming: dict[object, Value] = dict(zip(b.blocks, b.operands, strict=False))
        return all(
            block in incoming and self.values(value, incoming[block])
            for value, block in zip(a.operands, blocks, strict=False)
        )


def same_function(first: Function, second: Function) -> bool:
    """Equal but for names, the order of a phi's edges, phis with one edge, and attributes that name the CPU."""
    if len(first.blocks) != len(second.blocks) or _head(first) != _head(second):
        return False
    comparison = _Comparison(first)
    comparison.twins.update(zip(first.arguments, second.arguments, strict=True))
    pairs: list[tuple[Instruction, Instruction]] = []
    for a, b in zip(first.blocks, second.blocks, strict=True):
        ours, theirs = ([i for i in block.instructions if not _is_copy(i)] for block in (a, b))
        if len(ours) != len(theirs):
            return False
        comparison.twins[a] = b
        pairs += zip(ours, theirs, strict=True)
    comparison.twins.update(pairs)
    if not all(comparison.instructions(a, b) for a, b in pairs):
        return False
    heads = [{symbol.name: _head(symbol) for symbol in needed_globals(f)} for f in (first, second)]
    return heads[0] == heads[1]
