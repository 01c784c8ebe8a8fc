"""The step that lowers constants, and with them trip counts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from loopfuzz.fuzz.shrink.draft import (
    Draft,
    Edit,
    is_plain,
    number,
    set_operand,
)
from loopfuzz.ir.instructions import (
    DIVISIONS,
    Instruction,
)
from loopfuzz.ir.module import Function
from loopfuzz.ir.types import I1, VectorType
from loopfuzz.ir.values import (
    Aggregate,
    Constant,
    ConstFloat,
    ConstInt,
    Value,
    const_int,
    splat,
)


def _lower(value: Value) -> Iterator[Value]:
    if isinstance(value, ConstInt) and value.type is not I1:
        signed = value.signed
        smaller = [n for n in (0, 1, -1, 2, 4, 8, 16) if abs(n) < abs(signed) or n == -signed > 0]
        yield from (
            const_int(value.type, n) for n in dict.fromkeys([*smaller, int(signed / 2)]) if n != signed
        )
    elif isinstance(value, ConstFloat | Aggregate) and is_plain(value):
        yield from filter(None, (number(value.type, n) for n in (0, 1)))
        if isinstance(value, Aggregate) and isinstance(value.type, VectorType):
            yield from (splat(value.type, lane) for lane in dict.fromkeys(value.elements[:4]))


def lower_constants(function: Function) -> Iterator[Edit]:
    """Every use of a constant at once, since trip counts and lanes often have to agree; then single uses."""

    def everywhere(old: Value, new: Value, draft: Draft) -> None:
        for instruction in draft.function.instructions():
            instruction.set_operands([new if value == old else value for value in instruction.operands])

    uses: dict[Value, list[tuple[Instruction, int]]] = {}
    for user in function.instructions():
        for index, value in enumerate(user.operands):
            if isinstance(value, Constant):
                uses.setdefault(value, []).append((user, index))
    for value, places in uses.items():
        divides = any(user.op in DIVISIONS and index == 1 for user, index in places)
        lowered = [new for new in _lower(value) if not (divides and new == number(new.type, 0))]
        yield from (partial(everywhere, value, new) for new in lowered)
        for user, index in places if len(places) > 1 else ():
            yield from (partial(set_operand, user.name, index, new) for new in lowered[:2])
