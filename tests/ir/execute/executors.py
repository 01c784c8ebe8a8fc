"""Compares the three executors on generated programs."""

from collections import Counter
from dataclasses import replace

from loopfuzz.fuzz.check.native import agrees
from loopfuzz.fuzz.generate import PROFILES, generate
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.execute.engine import layout
from loopfuzz.ir.execute.engine.jit import jit
from loopfuzz.ir.execute.engine.screen import Screen, Screening
from loopfuzz.ir.execute.interpreter import Interpreter
from loopfuzz.ir.execute.native import Batch, fits, shows_addresses
from loopfuzz.ir.execute.outcome import Ending, Vague
from loopfuzz.ir.execute.patterns import PAGE, POISON_BYTE
from loopfuzz.ir.execute.sampling import Sampler
from loopfuzz.ir.semantics.emitter import Guards
from loopfuzz.ir.semantics.pair import lower_pair


def _engine_memory_matches(run):
    memory = jit().memory.bytes
    for found in run.memory.objects:
        for number in found.dirty:
            data, shadow = found.pages[number]
            for address in range(max(number * PAGE, found.low), min((number + 1) * PAGE, found.high)):
                poison = shadow[address % PAGE] == POISON_BYTE
                if poison != (memory[layout.ARENA + address] == POISON_BYTE):
                    return False
                if not shadow[address % PAGE] and memory[address] != data[address % PAGE]:
                    return False
    return True


def compare_executors(seeds):
    """Counts the runs compared, and the disagreements by seed."""
    profiles, tally = list(PROFILES), Counter()
    functions = {seed: generate(seed, profiles[seed % len(profiles)]) for seed in seeds}
    pairs = {
        seed: lower_pair(function, function, guards=Guards.STRICT) for seed, function in functions.items()
    }
    batch = Batch([pair.source for pair in pairs.values()])
    for seed, pair in pairs.items():
        program, interpreter = pair.source, Interpreter(pair.source)
        tally["programs"] += 1
        try:
            screen = Screen(pair)
        except Unsupported:
            screen = None
        for sample in Sampler(program, seed).samples(6, long_run=False):
            input = replace(sample.input, environment=replace(sample.input.environment, clobbers=False))
            run = interpreter.run(input, 5000)
            defined = run.ending in (Ending.RETURN, Ending.DEOPTIMIZE) and run.exact
            if screen and defined:
                tally["engine runs"] += 1
                expected = tuple(None if value is Vague.POISON else value for value in run.results)
                agreed = screen.try_input(input, 10**7) is Screening.AGREED
                if not (agreed and screen.source.shown() == expected and _engine_memory_matches(run)):
                    tally[f"the engine disagrees on seed {seed}"] += 1
            elif (
                screen
                and run.ending is Ending.UB
                and run.exact
                and not run.is_endless
                and "breaks" not in run.reason
            ):
                tally["engine runs with UB"] += 1
                if screen.try_input(input, 10**7) is not Screening.USELESS and not run.events:
                    tally[f"the engine misses UB on seed {seed}"] += 1
            if (
                defined
                and run.ending is Ending.RETURN
                and program in batch
                and fits(input)
                and not shows_addresses(program)
            ):
                tally["native runs"] += 1
                if not agrees(batch, program, input, run, run):
                    tally[f"native code disagrees on seed {seed}"] += 1
    return tally
