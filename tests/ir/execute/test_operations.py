"""Each operation means the same to the interpreter, to the JIT engine, and to LLVM's own code for it."""

import random

import pytest

from loopfuzz.fuzz.check.native import agrees
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.execute.engine.screen import Screen, Screening
from loopfuzz.ir.execute.inputs import Input
from loopfuzz.ir.execute.interpreter import Interpreter
from loopfuzz.ir.execute.native import Batch
from loopfuzz.ir.execute.outcome import Ending, Vague
from loopfuzz.ir.semantics.pair import lower_pair
from tests.operations import float_operations, inputs, integer_operations, vector_operations

FAMILIES = {
    **{f"i{bits}": list(integer_operations(bits)) for bits in (1, 3, 16, 64, 65, 125)},
    **{f"vectors of i{bits}": list(vector_operations(bits)) for bits in (2, 8)},
    **{name: list(float_operations(name)) for name in ("float", "double")},
}


@pytest.mark.parametrize("family", FAMILIES)
def test_native_code_gives_the_interpreters_values(family):
    programs = {op: lower_pair(*[op.function()] * 2).source for op in FAMILIES[family]}
    batch, compared = Batch(list(programs.values())), 0
    for operation, program in programs.items():
        interpreter = Interpreter(program)
        for arguments in inputs(program, random.Random(1), 60, poison=False) if program in batch else ():
            run = interpreter.run(Input(arguments), 1000)
            if run.ending is Ending.RETURN and run.exact:
                assert agrees(batch, program, Input(arguments), run, run), (
                    str(operation),
                    arguments,
                    run.results,
                )
                compared += 1
    assert compared > 300


@pytest.mark.parametrize("family", FAMILIES)
def test_the_engine_gives_the_interpreters_values_poison_and_ub(family):
    for operation in FAMILIES[family]:
        pair = lower_pair(*[operation.function()] * 2)
        screen, interpreter = Screen(pair), Interpreter(pair.source)
        for arguments in inputs(pair.source, random.Random(2), 60, poison=True):
            run = interpreter.run(Input(arguments), 1000)
            defined = screen.try_input(Input(arguments), 1000) is Screening.AGREED
            assert defined == (run.ending is Ending.RETURN), (str(operation), arguments)
            expected = tuple(None if value is Vague.POISON else value for value in run.results)
            assert screen.source.shown() == expected, (str(operation), arguments)


def test_the_engine_declines_what_would_need_a_support_library():
    operation = next(float_operations("half"))
    with pytest.raises(Unsupported):
        Screen(lower_pair(*[operation.function()] * 2))
