"""What the generator's programs are worth: their size and cost, how many run, and how many a pass changes.

python -m bench.generator [--opt opt-22] [--count 500] [--seed 0] [PROFILE or FAMILY ...]

Without `--opt`, a row for each profile, then the paths and refusals of our passes that were never reached.
With it, a row for each family of LLVM pipelines, on the profiles that a campaign would choose.
"""

from __future__ import annotations

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from random import Random

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options
from loopfuzz.fuzz.generate import PROFILES, generate, profiles_for
from loopfuzz.fuzz.targets.opt import Opt
from loopfuzz.fuzz.targets.target import Status
from loopfuzz.fuzz.targets.unchanged import same_function
from loopfuzz.fuzz.targets.varying import Varying
from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.clone import extract
from loopfuzz.ir.module import Function
from loopfuzz.passes.catalog import PASSES, REMARKS, vary
from loopfuzz.passes.pipeline import run_passes

_AS_IN_CAMPAIGNS = Options(solver=False, long_runs=False, inputs=36, polish=False)
_BATCH = 25


def _runs(function: Function) -> tuple[bool, int, int]:
    """Whether some input is free of UB and goes round a loop, if there is one; then useful and wasted runs."""
    result = check_pair(function, extract(function), _AS_IN_CAMPAIGNS)
    good = result.entered_loops if Loops(function).all else result.executions > 0
    return good, result.executions, result.wasted


def _own_pass(name: str, functions: Sequence[Function], reached: Counter[str]) -> float:
    changed = 0
    for index, function in enumerate(functions):
        outcome = run_passes(function, vary([name], index))
        changed += outcome.changed
        reached.update({remark.reason.key for remark in outcome.remarks})
    return changed / len(functions)


def profiles(names: Sequence[str], seeds: range) -> None:
    print(f"{'profile':16}{'instructions':>13}{'ms':>7}{'run':>7}{'useful inputs':>15}{'changed':>9}")
    reached: Counter[str] = Counter()
    for name in names:
        start = time.process_time()
        for seed in seeds:
            generate(seed, name)
        milliseconds = 1000 * (time.process_time() - start) / len(seeds)
        functions = [generate(seed, name) for seed in seeds]
        size = sum(len(list(function.instructions())) for function in functions) / len(seeds)
        good, useful, wasted = map(sum, zip(*map(_runs, functions), strict=True))
        changed = f"{_own_pass(name, functions, reached):.0%}" if name in PASSES else ""
        shares = f"{good / len(seeds):7.1%}{useful / (useful + wasted):15.0%}"
        print(f"{name:16}{size:13.1f}{milliseconds:7.2f}{shares}{changed:>9}", flush=True)
    for name in filter(REMARKS.__contains__, names):
        counts = sorted((reached[reason.key], reason.code) for reason in REMARKS[name])
        print(f"{name}, rarest: " + ", ".join(f"{code} {count}" for count, code in counts[:6]))


def families(binary: str, names: Sequence[str], seeds: range) -> None:
    """A change counts only if it goes beyond putting loops into canonical form."""
    target, random = Varying(binary), Random(seeds.start)
    weights = Counter(target.families)
    shares = {}
    for family in names or weights:
        changed = 0
        for first in seeds[::_BATCH]:
            drawn = target.draw(random, family)
            suited = profiles_for(" ".join(drawn.opt_arguments or ()))
            sources = [generate(first + i, random.choice(suited), drawn.release) for i in range(_BATCH)]
            outcomes = [outcome for outcome in drawn.transform(sources) if outcome.status is Status.CHANGED]
            plain = Opt(binary, ("-passes=loop-simplify,lcssa",)).transform([o.source for o in outcomes])
            changed += sum(
                not (a.function and b.function and same_function(a.function, b.function))
                for a, b in zip(outcomes, plain, strict=True)
            )
        shares[family] = changed / (_BATCH * len(seeds[::_BATCH]))
        print(f"{family:24}{shares[family]:5.0%}", flush=True)
    mean = sum(share * weights[name] for name, share in shares.items()) / sum(
        map(weights.__getitem__, shares)
    )
    print(f"{'weighted as drawn':24}{mean:5.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--opt")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    if arguments.opt:
        families(arguments.opt, arguments.names, seeds)
    else:
        profiles(arguments.names or PROFILES, seeds)


if __name__ == "__main__":
    main()
