"""Runs generated programs in the interpreter, in the JIT engine and as native code, which must all agree."""

from collections import Counter

import typer

from tests.ir.execute.executors import compare_executors


def main(count: int = 10_000, seed: int = 0) -> None:
    tally = Counter()
    for start in range(seed, seed + count, 50):
        tally += compare_executors(range(start, min(start + 50, seed + count)))
    print(dict(tally))


if __name__ == "__main__":
    typer.run(main)
