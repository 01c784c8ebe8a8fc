"""How often loops are proved for every trip count, and whether a wrong pair ever is.

python -m bench.proofs passes [--count 200] [--seed 0]
python -m bench.proofs miscompiles CASES | planted [--count 10] | late [--count 2000]

The last three put the prover alone on trial: no input is run, and no counterexample is replayed. Each wrong pair
goes to the whole prover, and to induction by itself, which the bounded check would otherwise often spare.
"""

import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count as numbers
from itertools import islice
from pathlib import Path

import typer

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options, Verdict
from loopfuzz.fuzz.generate import generate
from loopfuzz.ir.clone import extract
from loopfuzz.ir.module import Function
from loopfuzz.ir.semantics.pair import lower_pair
from loopfuzz.ir.text.files import read_module
from loopfuzz.ir.verify import verify
from loopfuzz.passes.catalog import PASSES, PLANTED, vary
from loopfuzz.passes.pipeline import run_pass
from loopfuzz.smt.answers import Limits, Proved, Vacuous
from loopfuzz.smt.induction.prove import prove_by_induction
from loopfuzz.smt.refine import refine
from loopfuzz.smt.terms.core import forget
from tests.late import late_pairs

app = typer.Typer()

Named = tuple[str, Function, Function]


def changed(name: str, seeds: Iterable[int], planted: tuple[str, ...] = ()) -> Iterator[Named]:
    for seed in seeds:
        source = generate(seed, name)
        target = extract(source)
        if run_pass(target, vary([name], seed)[0], planted).changed:
            yield f"{name} {' '.join(planted)} seed {seed}", source, target


@app.command()
def passes(count: int = 200, seed: int = 0, timeout: float = 10.0, only: str = "") -> None:
    for name in only.split(",") if only else PASSES:
        verdicts, seconds = Counter(), []
        for label, source, target in islice(changed(name, numbers(seed)), count):
            start = time.process_time()
            result = check_pair(source, target, Options(timeout=timeout, predication=name == "predicate"))
            seconds.append(time.process_time() - start)
            verdicts[result.verdict.value] += 1
            if result.verdict is not Verdict.PROVED:
                print(f"  {label}: {result.verdict.value}: {result.reason}", flush=True)
        share, median = verdicts["proved"] / count, statistics.median(seconds)
        print(f"{name}: {share:.1%} proved, median {median:.2f} CPU s; {dict(verdicts)}", flush=True)


def on_trial(pairs: Iterable[Named], timeout: float, whole: bool = True) -> None:
    tally = Counter({"wrong pairs": 0, "false proofs": 0, "on which induction ran out of time": 0})
    for label, source, target in pairs:
        pair, limits = lower_pair(source, target), Limits(timeout)
        answers = [prove_by_induction(pair, limits, None)]
        forget()
        answers += [refine(pair, limits, lambda _: False)] if whole else []
        tally["wrong pairs"] += 1
        tally["on which induction ran out of time"] += "ran out of time" in getattr(answers[0], "reason", "")
        if any(isinstance(answer, Proved | Vacuous) for answer in answers):
            tally["false proofs"] += 1
            print(f"FALSE PROOF: {label}: {[type(answer).__name__ for answer in answers]}", flush=True)
        if not tally["wrong pairs"] % 100:
            print(" ", dict(tally), flush=True)
    print(dict(tally))


@app.command()
def miscompiles(cases: Path, timeout: float = 10.0) -> None:
    def pairs() -> Iterator[Named]:
        for folder in sorted(path.parent for path in (cases / "miscompiles").glob("*/src.ll")):
            source, target = (read_module(folder / name) for name in ("src.ll", "tgt.ll"))
            yield from ((folder.name, f, target.functions[f.name]) for f in source.definitions)

    on_trial(pairs(), timeout)


@app.command()
def planted(count: int = 10, seed: int = 0, tries: int = 1500, timeout: float = 10.0) -> None:
    """Up to `count` pairs for each bug, each valid IR that a concrete run has shown to be wrong."""
    options = Options(solver=False, polish=False, inputs=48, long_runs=False)

    def broken(bug: str) -> Iterator[Named]:
        for label, source, target in changed(PLANTED[bug].pass_name, range(seed, seed + tries), (bug,)):
            if not verify(target) and check_pair(source, target, options).verdict is Verdict.REFUTED:
                yield label, source, target

    on_trial((pair for bug in PLANTED for pair in islice(broken(bug), count)), timeout)


@app.command()
def late(count: int = 2000, seed: int = 0, timeout: float = 10.0, whole: bool = False) -> None:
    """Only induction can claim a proof of these, so the rest of the prover is tried just with --whole."""
    pairs = ((f"{p.moment} seed {p.seed}", p.source, p.target) for p in islice(late_pairs(seed), count))
    on_trial(pairs, timeout, whole)


if __name__ == "__main__":
    app()
