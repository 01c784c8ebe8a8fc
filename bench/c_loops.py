"""Checks what `opt -O3` makes, for x86-64-v3, of ordinary C loops compiled by `clang -O1`."""

import subprocess
from collections import Counter
from pathlib import Path

import typer

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options
from loopfuzz.ir.text.parser import parse_module

SOURCE = Path(__file__).with_name("data") / "loops.c"


def main(clang: str = "clang-22", opt: str = "opt-22", source: Path = SOURCE, timeout: float = 10) -> None:
    flags = "-O1 -march=x86-64-v3 -ffreestanding -S -emit-llvm -o -"
    before = subprocess.check_output([clang, "--target=x86_64-linux-gnu", *flags.split(), source], text=True)
    after = subprocess.check_output([opt, "-O3", "-S"], input=before, text=True)
    targets, verdicts, complete = parse_module(after).functions, Counter(), 0
    for function in parse_module(before).definitions:
        target = targets[function.name]
        result = check_pair(function, target, Options(timeout=timeout))
        vectorised = any(" x " in instruction.type.text for instruction in target.instructions())
        verdicts[result.verdict.value] += 1
        complete += vectorised and result.verdict in ("proved", "bounded", "tested") and not result.unreached
        shown = f"{result.verdict} {result.bound or ''}"
        print(
            f"{function.name:22}{shown:12}{result.seconds:6.2f} s  unreached {list(result.unreached)}  {result.reason}"
        )
    print(f"{dict(verdicts)}; vectorised, with every loop of the target reached: {complete}")


if __name__ == "__main__":
    typer.run(main)
