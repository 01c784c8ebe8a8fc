"""`loopfuzz check`"""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from loopfuzz.cli import options
from loopfuzz.cli.status import Status, complain, finish
from loopfuzz.ir.errors import InputError

if TYPE_CHECKING:
    from loopfuzz.checking import Answer


class Require(StrEnum):
    PROVED = auto()
    BOUNDED = auto()


def check(
    context: Context,
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH...", help="SRC TGT, a file with @src and @tgt, or a folder; - is stdin."),
    ],
    builtin: options.Builtin = None,
    plant: options.Plant = None,
    python: options.Python = None,
    llvm: options.Llvm = None,
    opt: options.Opt = None,
    bound: Annotated[
        int | None, Option(min=0, metavar="K", help="Limit the solver to K source iterations; no induction.")
    ] = None,
    timeout: Annotated[
        float | None,
        Option(parser=options.seconds, metavar="SECONDS", help="For each function.  [default: 10]"),
    ] = None,
    require: Annotated[Require | None, Option(help="Exit with 3 on a weaker verdict.")] = None,
    inputs: Annotated[
        int, Option(min=0, metavar="N", help="Concrete runs; 0 leaves the solver alone.")
    ] = 256,
    solver: Annotated[bool, Option(help="Without it, the best verdict is `tested`.")] = True,
    seed: Annotated[int, Option(min=0, metavar="S", help="Decides the inputs.")] = 0,
    jobs: options.Jobs = None,
    memory: options.Memory = 2048,
    as_json: Annotated[bool, Option("--json", help="One object a line for each function.")] = False,
    explain: Annotated[bool, Option("--explain", help="Show the invariants of a proof.")] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write a finding folder for each refutation.")
    ] = None,
    dump_smt: Annotated[Path | None, Option(metavar="DIR", help="Write the solver's queries here.")] = None,
    func: options.Func = None,
    src_fn: Annotated[
        str | None, Option("--src-fn", "-src-fn", metavar="NAME", help="In place of src.")
    ] = None,
    tgt_fn: Annotated[
        str | None, Option("--tgt-fn", "-tgt-fn", metavar="NAME", help="In place of tgt.")
    ] = None,
    src_unroll: Annotated[
        int, Option("--src-unroll", "-src-unroll", min=0, metavar="K", help="As --bound, unless 0.")
    ] = 0,
    tgt_unroll: Annotated[
        int,
        Option("--tgt-unroll", "-tgt-unroll", min=0, metavar="K", help="Ignored: the target is followed."),
    ] = 0,
    smt_to: Annotated[
        int,
        Option("--smt-to", "-smt-to", min=0, metavar="MS", help="As --timeout, in milliseconds, unless 0."),
    ] = 0,
    no_undef: Annotated[
        bool, Option("--disable-undef-input", "-disable-undef-input", help="Ignored: no input is undef.")
    ] = False,
    no_poison: Annotated[
        bool, Option("--disable-poison-input", "-disable-poison-input", help="No input is poison.")
    ] = False,
) -> None:
    """Check that targets refine their sources.

    With a target, each function of each file is checked against what the target makes of it.
    """
    from loopfuzz.cases import Selection, find_cases
    from loopfuzz.checking import Question, check_cases
    from loopfuzz.fuzz.campaign.pool import LocalPool
    from loopfuzz.fuzz.check.result import Options

    target = options.target(context, builtin, plant, python, llvm, opt)
    chosen = Options(
        timeout=timeout or smt_to / 1000 or Options().timeout,
        solver=solver,
        bound=bound if bound is not None else src_unroll or None,
        inputs=inputs,
        seed=seed,
        poison_inputs=not no_poison,
        dump_smt=dump_smt,
    )
    only = tuple(name.removeprefix("@") for names in func or () for name in names.split(","))
    question = Question(chosen, Selection(only, src_fn, tgt_fn), target, findings=out is not None)
    cases = find_cases(paths, transformed=target is not None)
    for folder in filter(None, (out, dump_smt)):
        folder.mkdir(parents=True, exist_ok=True)
    with closing(LocalPool(jobs, memory)) as pool:
        counts = _show(check_cases(cases, question, pool), as_json, explain, out)
    if not counts:
        raise InputError("nothing to check below it" if target else "holds no pair to check", str(paths[0]))
    if counts.total() > 1 and not as_json:
        print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    finish([_status(verdict, require, len(counts) == 1) for verdict in counts])


def _show(answers: Iterable["Answer"], as_json: bool, explain: bool, out: Path | None) -> Counter[str]:
    from loopfuzz.fuzz.report.results import describe, result_json

    counts: Counter[str] = Counter()
    for answer in answers:
        if isinstance(answer, InputError):
            complain(answer, Status.BAD_INPUT)
            counts["bad input"] += 1
            continue
        counts[answer.result.verdict] += 1
        if as_json:
            print(json.dumps(result_json(answer.case, answer.function, answer.result)), flush=True)
        else:
            print(f"{answer.case}: @{answer.function}: {describe(answer.result, explain)}", flush=True)
        if out and answer.finding:
            (out / "findings").mkdir(exist_ok=True)
            print(
                f"  written to {answer.finding.write(out / 'findings')}", file=sys.stderr if as_json else None
            )
    return counts


def _status(verdict: str, require: Require | None, is_the_only: bool) -> Status:
    from loopfuzz.fuzz.report.results import satisfies

    if satisfies(verdict, require) or (verdict == "unchanged" and not is_the_only):
        return Status.OK
    return {"refuted": Status.FOUND, "bad input": Status.BAD_INPUT}.get(verdict, Status.NO_ANSWER)
