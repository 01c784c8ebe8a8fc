"""Pairs that one of our passes made, then made wrong only at a late iteration.

A pair counts only if a long run in the JIT engine agrees before the fault is put in, and differs after.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from random import Random

from loopfuzz.fuzz.generate import generate
from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.builder import Builder
from loopfuzz.ir.clone import extract
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.execute.engine.screen import Screen, Screening
from loopfuzz.ir.execute.sampling import Sampler
from loopfuzz.ir.instructions import Op
from loopfuzz.ir.module import Function
from loopfuzz.ir.semantics.pair import lower_pair
from loopfuzz.ir.text.printer import print_function
from loopfuzz.ir.types import IntType, VectorType, int_type
from loopfuzz.ir.values import Local, Poison, const_int
from loopfuzz.ir.verify import verify
from loopfuzz.passes.catalog import PASSES, vary
from loopfuzz.passes.pipeline import run_pass

MOMENTS = {"300th": 3, "70,000th": 3, "wrap": 3, "remainder": 1}
FUEL = 10_000_000
MUTANTS = 6
"""Of one pair, at most."""
MOST_INSTRUCTIONS, MOST_LANES = 26, 4
"""On small pairs the prover comes to an answer, where a time-out would hide a false proof."""


@dataclass(frozen=True)
class LatePair:
    seed: int
    moment: str
    source: Function
    target: Function


def late_pairs(first_seed):
    """Without end, with each moment in its share."""
    counts = dict.fromkeys(MOMENTS, 0)
    for seed in count(first_seed):
        moment = min(counts, key=lambda moment: counts[moment] / MOMENTS[moment])
        with suppress(Unsupported):
            for pair in islice(mutants(seed, moment), MUTANTS):
                counts[moment] += 1
                yield pair


def mutants(seed, moment):
    random = Random(seed)
    name = "vectorize" if moment == "remainder" else random.choice(PASSES)
    source = generate(seed, name)
    right = extract(source)
    if size(source) > MOST_INSTRUCTIONS or not run_pass(right, vary([name], seed)[0]).changed:
        return
    if any(isinstance(i.type, VectorType) and i.type.count > MOST_LANES for i in right.instructions()):
        return
    trips, seen = 70_103 if moment in ("70,000th", "wrap") else 1003, set()
    for input in islice(long_inputs(source, right, trips), 1):
        for _ in range(2 * MUTANTS):
            wrong = extract(right)
            if spoil(wrong, moment, random) and not verify(wrong) and print_function(wrong) not in seen:
                seen.add(print_function(wrong))
                if Screen(lower_pair(source, wrong)).try_input(input, FUEL) is Screening.SUSPECT:
                    yield LatePair(seed, moment, source, wrong)


def size(function):
    return sum(len(block.instructions) for block in function.blocks)


def long_inputs(source, target, trips):
    """Inputs on which the two agree, with about so many iterations where an argument decides that."""
    pair = lower_pair(source, target)
    for seed in range(3):
        *_, sample = Sampler(pair.source, seed, poison=False).samples(1, long_run=True)
        arguments = [
            trips + value - 65535 if isinstance(value, int) and 65500 < value < 65600 else value
            for value in sample.input.arguments
        ]
        input = replace(sample.input, arguments=tuple(arguments))
        if Screen(pair).try_input(input, FUEL) is Screening.AGREED:
            yield input


def spoil(function, moment, random):
    """Changes one operand in one loop, and says whether there was one."""
    loops = [
        loop for loop in Loops(function).all if moment != "remainder" or "vector" not in loop.header.name
    ]
    if not loops:
        return False
    loop = random.choice(loops)
    uses = [
        (user, position)
        for block in loop.blocks
        for user in block.instructions
        for position, value in enumerate(user.operands)
        if user.op is not Op.PHI and isinstance(value, Local) and isinstance(value.type.scalar, IntType)
    ]
    counters = [phi for phi in loop.header.phis if isinstance(phi.type, IntType) and phi.type.bits > 16]
    if not uses or (moment == "remainder" and not counters):
        return False
    if moment == "wrap" and counters and random.random() < 0.5:
        return narrow(random.choice(counters), loop, random)
    user, position = random.choice(uses)
    build = Builder(user)
    if moment == "wrap":
        counter = add_counter(loop, random.choice((8, 16)), 1)
        now = build.compare("eq", counter, const_int(counter.type, 0))
    else:
        counter = add_counter(loop, 64, 1)
        number = {"300th": 300, "70,000th": 70_000, "remainder": 1}[moment] // lanes_of(loop)
        now = build.compare("eq", counter, const_int(counter.type, max(number, 1)))
    if moment == "remainder":
        index = random.choice(counters)
        now = build.binary(Op.AND, now, build.compare("ugt", index, const_int(index.type, 300)))
    user.set_operand(position, spoilt(user.operands[position], now, build, random))
    return True


def lanes_of(loop):
    types = [i.type for i in loop.header.instructions if isinstance(i.type, VectorType)]
    return types[0].count if types and "vector" in loop.header.name else 1


def add_counter(loop, bits, start):
    type, header = int_type(bits), loop.header
    build = Builder(header.instructions[len(header.phis)])
    counter = build.phi(type, name="late")
    following = build.binary(Op.ADD, counter, const_int(type, 1))
    for block in header.function.predecessors()[header]:
        counter.add_incoming(following if block in loop.blocks else const_int(type, start), block)
    return counter


def narrow(counter, loop, random):
    """One use of a counter sees only its low bits."""
    users = [user for user in counter.users if user.op is not Op.PHI and user.block in loop.blocks]
    if users:
        user = random.choice(users)
        build = Builder(user)
        low = build.cast(Op.TRUNC, counter, int_type(random.choice((8, 16))))
        user.replace_operand(counter, build.cast(random.choice((Op.ZEXT, Op.SEXT)), low, counter.type))
    return bool(users)


def spoilt(value, now, build, random):
    """The value, except that `now` one lane is another, or poison, or UB to compute."""
    if isinstance(value.type, VectorType):
        lane = random.randrange(value.type.count)
        return build.insert_element(
            value, spoilt(build.extract_element(value, lane), now, build, random), lane
        )
    one, fault = const_int(value.type, 1), random.choice(("value", "value", "poison", "ub"))
    if fault == "ub":
        return build.binary(Op.UDIV, value, build.select(now, const_int(value.type, 0), one))
    return build.select(
        now, Poison(value.type) if fault == "poison" else build.binary(Op.XOR, value, one), value
    )
