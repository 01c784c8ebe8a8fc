"""Holds verdicts on narrow programs, each paired with a small mutation of itself, against exhaustive runs.

Two pairs in three go to the solver alone. With --opt, every fourth mutant is optimised first, which gives pairs
that are nearly equivalent and look nothing alike.
"""

import subprocess
from collections import Counter

import typer

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options
from loopfuzz.ir.text.parser import parse_module
from tests.narrow import contradiction, program_and_mutant

PIPELINES = (
    "instcombine,loop-mssa(licm,indvars),simplifycfg",
    "loop(loop-rotate),loop-unroll<runtime>,gvn",
    "default<O2>",
)


def main(count: int = 20_000, seed: int = 0, timeout: float = 0.5, opt: str = "") -> None:
    verdicts, wrong = Counter(), 0
    for number in range(seed, seed + count):
        text, mutant = program_and_mutant(number)
        if opt and number % 4 == 0:
            command = [opt, "-S", f"-passes={PIPELINES[number // 12 % len(PIPELINES)]}"]
            optimised = subprocess.run(command, input=mutant, capture_output=True, text=True).stdout
            mutant = optimised if optimised and " undef" not in optimised else mutant
        source, target = (parse_module(each).functions["f"] for each in (text, mutant))
        result = check_pair(
            source, target, Options(timeout=timeout, inputs=0 if number % 3 else 48, polish=False)
        )
        verdicts[result.verdict.value] += 1
        if problem := contradiction(source, target, result):
            wrong += 1
            print(f"seed {number}: {result.verdict} {result.bound or ''}, but {problem}", flush=True)
    print(f"{dict(verdicts)}; contradicted: {wrong}")


if __name__ == "__main__":
    typer.run(main)
