"""`loopfuzz check`"""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import Choice, argument, command, option

from loopfuzz.cli import options
from loopfuzz.cli.options import FOLDER, NATURAL, PATH
from loopfuzz.cli.status import Status, complain, gravest
from loopfuzz.ir.errors import InputError

if TYPE_CHECKING:
    from loopfuzz.checking import Answer
    from loopfuzz.fuzz.check.result import Options
    from loopfuzz.fuzz.targets.target import Target


def _alive(name: str, help: str, **settings: Any) -> Callable[[Callable[..., Status]], Callable[..., Status]]:
    """One of alive-tv's flags, which has one dash or two."""
    return option(f"--{name}", f"-{name}", help=help, **settings)


@command(cls=options.TargetCommand)
@argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@option("--bound", type=NATURAL, metavar="K", help="Limit the solver to K source iterations; no induction.")
@option("--timeout", type=options.seconds, metavar="SECONDS", help="For each function (10).")
@option("--require", type=Choice(["proved", "bounded"]), help="Exit with 3 on a weaker verdict.")
@option(
    "--inputs", type=NATURAL, default=256, metavar="N", help="Concrete runs (256); 0 is the solver alone."
)
@option("--solver/--no-solver", default=True, help="Without it, the best verdict is `tested`.")
@option("--seed", type=NATURAL, default=0, metavar="S", help="Decides the inputs.")
@options.jobs
@options.memory
@option("--json", "as_json", is_flag=True, help="One object a line for each function.")
@option("--explain", is_flag=True, help="Show the invariants of a proof.")
@option("--out", type=FOLDER, metavar="DIR", help="Write a finding folder for each refutation.")
@option("--dump-smt", type=FOLDER, metavar="DIR", help="Write the solver's queries here.")
@options.func
@_alive("src-fn", "The source's name, in place of src.", metavar="NAME")
@_alive("tgt-fn", "The target's name, in place of tgt.", metavar="NAME")
@_alive("src-unroll", "As --bound, unless 0.", type=NATURAL, metavar="K")
@_alive("tgt-unroll", "Ignored: the target is followed.", type=NATURAL, metavar="K", expose_value=False)
@_alive("smt-to", "As --timeout, in milliseconds, unless 0.", type=NATURAL, default=0, metavar="MS")
@_alive("disable-undef-input", "Ignored: no input is undef.", is_flag=True, expose_value=False)
@_alive("disable-poison-input", "No input is poison.", is_flag=True)
def check(
    paths: tuple[Path, ...],
    target: Target | None,
    require: str | None,
    jobs: int | None,
    memory: int,
    as_json: bool,
    explain: bool,
    out: Path | None,
    func: tuple[str, ...],
    src_fn: str | None,
    tgt_fn: str | None,
    **settings: Any,
) -> Status:
    """Check that targets refine their sources.

    PATH is SRC TGT, a file with @src and @tgt, or a folder of such pairs; - is standard input. With a target,
    each function of each file is checked against what the target makes of it.
    """
    from loopfuzz.cases import Selection, find_cases
    from loopfuzz.checking import Question, check_cases
    from loopfuzz.fuzz.campaign.pool import LocalPool

    if target:
        target.transform([])  # an opt without arguments refuses now, rather than once for each file
    selection = Selection(options.function_names(func), src_fn, tgt_fn)
    question = Question(_options(**settings), selection, target, findings=out is not None)
    cases = find_cases(paths, transformed=target is not None)
    for folder in filter(None, (out, question.options.dump_smt)):
        folder.mkdir(parents=True, exist_ok=True)
    with closing(LocalPool(jobs, memory)) as pool:
        counts = _show(check_cases(cases, question, pool), as_json, explain, out)
    if not counts:
        raise InputError("holds no function to check" if target else "holds no pair to check", str(paths[0]))
    if counts.total() > 1 and not as_json:
        print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    return gravest(_status(verdict, require, len(counts) == 1) for verdict in counts)


def _options(
    bound: int | None,
    timeout: float | None,
    src_unroll: int | None,
    smt_to: int,
    disable_poison_input: bool,
    **rest: Any,
) -> Options:
    from loopfuzz.fuzz.check.result import Options

    return Options(
        timeout=timeout or smt_to / 1000 or Options().timeout,
        bound=bound if bound is not None else src_unroll or None,
        poison_inputs=not disable_poison_input,
        **rest,
    )


def _show(answers: Iterable[Answer], as_json: bool, explain: bool, out: Path | None) -> Counter[str]:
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


def _status(verdict: str, require: str | None, is_the_only: bool) -> Status:
    from loopfuzz.fuzz.report.results import satisfies

    if satisfies(verdict, require) or (verdict == "unchanged" and not is_the_only):
        return Status.OK
    return {"refuted": Status.FOUND, "bad input": Status.BAD_INPUT}.get(verdict, Status.NO_ANSWER)
