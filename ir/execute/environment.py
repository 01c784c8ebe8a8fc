"""What unknown functions answer: the same to source and target, in the interpreter and in the JIT engine."""

from __future__ import annotations

from collections.abc import Sequence
from zlib import crc32

from loopfuzz.ir.execute.inputs import Environment
from loopfuzz.ir.execute.numerics import encode
from loopfuzz.ir.execute.outcome import Ending
from loopfuzz.ir.execute.patterns import HEAP
from loopfuzz.ir.semantics.floats import FORMATS
from loopfuzz.ir.semantics.steps import Call
from loopfuzz.ir.types import FloatType, IntType, PointerType, Type

CONSTANT_SEEDS = 2
"""With a lower seed, every result that is not listed is the seed itself."""


def ending(environment: Environment, call: Call, event: int) -> Ending | None:
    """How a call fails to come back, if it does. `event` counts the events before it."""
    effects = call.effects
    asked = event == environment.stop_at if effects.observable else environment.quiet_calls_stop
    if effects.may_unwind and (
        (asked and environment.unwinds) or (effects.never_returns and not effects.may_hang)
    ):
        return Ending.UNWIND
    if effects.may_hang and ((asked and not environment.unwinds) or effects.never_returns):
        return Ending.ENDLESS
    return Ending.UB if effects.never_returns else None


def answer(
    environment: Environment, call: Call, event: int, arguments: tuple[int | None, ...]
) -> Sequence[int | None]:
    """The results of a call. Those of one that is not an event depend on nothing but its arguments."""
    if call.effects.observable:
        if event < len(environment.answers) and len(environment.answers[event]) == len(call.results):
            return environment.answers[event]
        key = str(event)
    elif None in arguments:  # so that making an argument more defined makes the result so
        return [None] * len(call.results)
    else:
        for callee, given, results in environment.functions:
            if (callee, given) == (call.callee, arguments):
                return results
        key = f"{call.callee}{[int(argument or 0) for argument in arguments]}"
    seed = environment.seed
    return [
        _encoded(seed if seed < CONSTANT_SEEDS else crc32(f"{seed} {key} {n}".encode()) % 13 % 9, lane.type)
        for n, lane in enumerate(call.results)
    ]


def _encoded(number: int, type: Type) -> int:
    if isinstance(type, PointerType):
        return HEAP + 64 * number if number else 0
    if isinstance(type, FloatType) and type in FORMATS:
        return encode(float(number), type)
    return number % (1 << type.bits) if isinstance(type, IntType) else number
