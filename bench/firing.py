"""How often each of our passes and its counterpart in `opt` change the same functions."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import typer

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options, Verdict
from loopfuzz.fuzz.generate import generate
from loopfuzz.fuzz.targets.unchanged import same_function
from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.clone import extract
from loopfuzz.ir.instructions import Op
from loopfuzz.ir.module import Function
from loopfuzz.ir.text.files import read_module
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.text.printer import print_module
from loopfuzz.passes.pipeline import run_pass

COUNTERPARTS = {
    "licm": "-passes=loop-mssa(licm)",
    "fuse": "-passes=loop-simplify,loop-fusion",
    "vectorize": "-passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1"
    " -hints-allow-reordering=false",
    "scev-expand": "-passes=loop-simplify,print<scalar-evolution> -disable-output",
    "predicate": "-passes=loop-predication",
}


def opt(binary: str, arguments: str, function: Function) -> subprocess.CompletedProcess[str]:
    command = [binary, "-S", *arguments.split()]
    try:
        return subprocess.run(
            command, input=print_module(function.module), capture_output=True, text=True, timeout=5
        )
    except subprocess.TimeoutExpired:  # printing an expression can take exponential time
        return subprocess.CompletedProcess(command, 1, "", "")


def their_result(binary: str, arguments: str, function: Function) -> Function | None:
    done = opt(binary, arguments, function)
    result = parse_module(done.stdout).functions[function.name] if done.returncode == 0 else None
    return result if result and result.blocks else None


def weight_in_loops(function: Function) -> int:
    loops = Loops(function)
    return sum(
        i.op is not Op.PHI and bool(i.operands)
        for loop in loops.all
        for b in loop.blocks
        for i in b.instructions
    )


def vector_loops(function: Function) -> int:
    return sum(block.name.startswith("vector.ph") for block in function.blocks)


def they_fire(name: str, binary: str, source: Function) -> bool:
    """LLVM's passes also tidy what they do not transform, so each has its own sign of having fired."""
    if name == "scev-expand":
        return has_count_or_sequence(opt(binary, COUNTERPARTS[name], source).stderr)
    after = their_result(binary, COUNTERPARTS[name], source)
    if after is None:
        return False
    if name == "licm":
        return weight_in_loops(after) < weight_in_loops(source)
    if name == "fuse":
        return len(Loops(after).all) < len(Loops(source).all)
    if name == "vectorize":
        return vector_loops(after) > vector_loops(source)
    tidied = their_result(binary, "-passes=loop(no-op-loop)", source)
    return tidied is not None and not same_function(tidied, after)


def has_count_or_sequence(printout: str) -> bool:
    """Whether the analysis found an exact backedge count or a `umin_seq`: what there is to expand."""
    return bool(
        re.search(r": (<multiple exits> )?backedge-taken count is|-->[^\n]*? umin_seq [^\n]* U: ", printout)
    )


def ours(name: str, source: Function) -> tuple[bool, str]:
    """Whether our pass fires, and its first refusal."""
    outcome = run_pass(extract(source), name)
    refusals = [remark.reason.code for remark in outcome.remarks if remark.reason.refusal]
    fired = outcome.changed
    if name == "scev-expand":
        fired = any(remark.reason.code in ("counted", "sequential") for remark in outcome.remarks)
    return fired, refusals[0] if refusals else "no candidate"


def is_wrong(name: str, binary: str, source: Function) -> bool:
    after = None if name == "scev-expand" else their_result(binary, COUNTERPARTS[name], source)
    return after is not None and check_pair(source, after, Options(solver=False)).verdict is Verdict.REFUTED


def compare(name: str, label: str, sources: dict[str, Function], binary: str, show: bool) -> None:
    counts, reasons = Counter(), Counter()
    for key, source in sources.items():
        (fired, reason), theirs = ours(name, source), they_fire(name, binary, source)
        counts[fired, theirs] += 1
        if theirs and not fired:
            reasons[reason] += 1
            counts["wrong"] += (wrong := is_wrong(name, binary, source))
            if show:
                print(f"  only LLVM: {name} {key} {reason}{', refuted' * wrong}")
    cells = [
        name,
        label,
        len(sources),
        counts[True, True],
        counts[True, False],
        counts[False, True],
        counts["wrong"],
    ]
    cells.append(", ".join(f"{reason} {count}" for reason, count in reasons.most_common()))
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main(
    tests: Path, binary: str = "opt-22", programs: int = 100, only: str = "", show: bool = False
) -> None:
    """TESTS is a folder with a `src.ll` in each of its folders."""
    functions = {
        path.parent.name: f for path in sorted(tests.glob("*/src.ll")) for f in read_module(path).definitions
    }
    supported = {key: extract(function) for key, function in functions.items() if not function.unsupported}
    print("| Pass | Inputs | Functions | Both | Only ours | Only LLVM's | Refuted | Our refusals there |")
    print("|" + "---|" * 8)
    for name in COUNTERPARTS:
        if only in ("", name):
            compare(name, "LLVM's tests", supported, binary, show)
            compare(
                name, "generated", {str(seed): generate(seed, name) for seed in range(programs)}, binary, show
            )


if __name__ == "__main__":
    typer.run(main)
