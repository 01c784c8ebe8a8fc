"""Gives a reproducer the short, regular names of LLVM's own tests."""

from __future__ import annotations

from collections import Counter

from loopfuzz.fuzz.shrink.draft import increment_of
from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.instructions import Op
from loopfuzz.ir.module import Block, Function
from loopfuzz.ir.types import PointerType, VectorType
from loopfuzz.ir.values import Local

_STEMS = {
    Op.GETELEMENTPTR: "gep",
    Op.ICMP: "cmp",
    Op.FCMP: "cmp",
    Op.LOAD: "ld",
    Op.SELECT: "sel",
    Op.INSERTELEMENT: "ins",
    Op.EXTRACTELEMENT: "ext",
    Op.SHUFFLEVECTOR: "shuf",
    Op.FREEZE: "fr",
}


def rename(function: Function) -> None:

    loops, counts = Loops(function), Counter[str]()
    named: set[Local | Block] = set()

    def name(item: Local | Block, stem: str) -> None:
        if item not in named:
            counts[stem] += 1
            item.name = stem if counts[stem] == 1 else f"{stem}{counts[stem]}"
            named.add(item)

    for argument in function.arguments:
        type = argument.type
        name(argument, "p" if isinstance(type, PointerType) else "v" if isinstance(type, VectorType) else "x")
    name(function.entry, "entry")
    for block in function.blocks:
        loop = loops.of(block)
        if loop and loop.header is block:
            name(
                block, "inner" if loop.parent and not loop.children else "outer" if loop.children else "loop"
            )
        name(block, "latch" if loop and block in loop.latches else "bb" if block.successors else "exit")
        for instruction in block.instructions:
            if instruction.op is Op.PHI and (increment := increment_of(instruction)):
                name(instruction, "iv")
                name(increment, f"{instruction.name}.next")
            name(
                instruction,
                instruction.intrinsic.rpartition(".")[2] or _STEMS.get(instruction.op, instruction.op.value),
            )
