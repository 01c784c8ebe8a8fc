"""The native oracle: what the host makes of both functions, beside what the interpreter says they mean."""

from __future__ import annotations

import os
import signal
from collections.abc import Sequence
from contextlib import suppress

from loopfuzz.fuzz.check.result import Kind, Result, Verdict, Witness
from loopfuzz.fuzz.check.wording import describe_ending, describe_input
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.execute.inputs import Input
from loopfuzz.ir.execute.interpreter import Interpreter
from loopfuzz.ir.execute.memory import discrepancies
from loopfuzz.ir.execute.native import Batch, fits, shows_addresses
from loopfuzz.ir.execute.outcome import Ending, Run, refines
from loopfuzz.ir.execute.sampling import Sampler
from loopfuzz.ir.module import Function
from loopfuzz.ir.semantics.emitter import Guards
from loopfuzz.ir.semantics.pair import Pair, lower_pair
from loopfuzz.ir.semantics.steps import Program

INPUTS = 8
FUEL = 20_000


class SemanticsFault(Exception):
    """Native code disagrees with the interpreter on both functions, so the fault is likely ours."""


def _is_definite(run: Run) -> bool:
    return run.ending is Ending.RETURN and run.exact


def agrees(batch: Batch, program: Program, input: Input, own: Run, expected: Run) -> bool:
    """Whether a native run shows what `expected` does. `own` is the interpreter's run of the same program."""
    results, memory = batch.run(program, input, own)
    wanted = expected.memory.snapshot()
    for region, (_, pages) in wanted.items():  # a page that this program never touched is as it was
        for number in pages.keys() - memory[region][1].keys():
            memory[region][1][number] = bytes(expected.memory.objects[region].pristine(number)[0]), bytes(256)
    return all(map(refines, expected.results, results)) and not any(
        discrepancies(wanted, memory, expected.memory)
    )


def check_native(pairs: Sequence[tuple[Function, Function]], seed: int) -> list[Result | None]:
    """For each pair, a refutation if the host's code for one function does not do what that function means.

    A fault in LLVM's code generator may take the process down.
    """
    lowered: dict[int, Pair] = {}
    for number, (source, target) in enumerate(pairs):
        with suppress(Unsupported):
            pair = lower_pair(source, target, guards=Guards.STRICT)
            if not (pair.bars_witness or shows_addresses(pair.source)):
                lowered[number] = pair
    batch = Batch([program for pair in lowered.values() for program in (pair.source, pair.target)])
    return [_check(batch, lowered[n], seed) if n in lowered else None for n in range(len(pairs))]


def _check(batch: Batch, pair: Pair, seed: int) -> Result | None:
    programs = pair.source, pair.target
    if not all(program in batch for program in programs):
        return None
    interpreters = [Interpreter(program) for program in programs]
    for sample in Sampler(pair.source, seed, poison=False).samples(INPUTS, long_run=False):
        input = sample.input
        runs = [interpreters[0].run(input, FUEL)]
        if not (fits(input) and _is_definite(runs[0])):
            continue
        runs.append(interpreters[1].run(input, FUEL))
        if not _is_definite(runs[1]):
            continue
        right = [agrees(batch, program, input, run, run) for program, run in zip(programs, runs, strict=True)]
        if not any(right):
            raise SemanticsFault(f"native code and the interpreter disagree on {input}")
        if not all(right):
            side = right.index(False)
            wrong = f"the {('source', 'target')[side]}, compiled for the host, does something else"
            meaning = describe_ending(programs[side], input, runs[side], ())
            witness = Witness(input, describe_input(pair.source, input, runs), meaning, wrong, native=True)
            return Result(Verdict.REFUTED, Kind.CODEGEN, wrong, witness)
    return None


def shows_natively(pair: Pair, input: Input, fuel: int) -> bool | None:
    """Whether native runs differ on a witness; None if they cannot safely be tried. Runs in a child process."""
    pair = lower_pair(pair.source.function, pair.target.function, guards=Guards.STRICT)
    source, target = (Interpreter(program).run(input, fuel) for program in (pair.source, pair.target))
    if not (fits(input) and _is_definite(source) and _is_definite(target)) or shows_addresses(pair.source):
        return None
    child = os.fork()
    if not child:
        status = 2
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(5)
            batch = Batch([pair.source, pair.target])
            if (
                pair.source in batch
                and pair.target in batch
                and agrees(batch, pair.source, input, source, source)
            ):
                status = int(not agrees(batch, pair.target, input, target, source))
        finally:
            os._exit(status)
    return {0: False, 1: True}.get(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
