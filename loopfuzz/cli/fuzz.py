"""`loopfuzz fuzz`"""

import signal
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from loopfuzz.cli import options
from loopfuzz.cli.status import Status, finish

if TYPE_CHECKING:
    from loopfuzz.fuzz.campaign.plan import Limits, Plan
    from loopfuzz.fuzz.campaign.pool import Pool
    from loopfuzz.fuzz.campaign.summary import Summary


def fuzz(
    context: Context,
    builtin: options.Builtin = None,
    plant: options.Plant = None,
    python: options.Python = None,
    llvm: options.Llvm = None,
    opt: options.Opt = None,
    time: Annotated[
        float | None, Option(parser=options.seconds, metavar="DURATION", help="Stop after 90s, 10m, 8h, ...")
    ] = None,
    count: Annotated[int | None, Option(min=1, metavar="N", help="Stop at so many programs in all.")] = None,
    max_findings: Annotated[int | None, Option(min=1, metavar="N", help="Stop at so many findings.")] = None,
    jobs: options.Jobs = None,
    seed: Annotated[
        int | None, Option(min=0, metavar="S", help="Decides the programs.  [default: random]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The same folder resumes.  [default: one in loopfuzz-out]")
    ] = None,
    profile: Annotated[
        str, Option(metavar="P", help="Which programs: a pass of ours, mixed, llvm.  [default: what suits]")
    ] = "",
    shrink: Annotated[bool, Option(help="Shrink each failure, and blame one pass.")] = True,
    corpus: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Mutate these .ll files instead of generating.")
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="OPT", help="Aim at a patch: report only what this older opt gets right.")
    ] = None,
    expect_identical: Annotated[
        bool, Option("--expect-identical", help="Any difference from the baseline is a finding.")
    ] = False,
    known: Annotated[
        Path | None,
        Option(metavar="DIR", exists=True, help="Findings that match one here do not fail the run."),
    ] = None,
    feedback: Annotated[
        bool | None, Option(help="Steer by results.  [default: on, unless both --seed and --count are given]")
    ] = None,
    solver_share: Annotated[
        float, Option(min=0, max=1, metavar="SHARE", help="The solver's part of the time; 0 turns it off.")
    ] = 0.15,
    memory: options.Memory = 2048,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    junit: options.Junit = None,
) -> None:
    """Run a campaign: generate, transform, check, shrink.

    The default target is our passes and the embedded LLVM at O2. An opt without arguments is run under a
    varying choice of pipelines. Without a limit, the campaign runs until Ctrl-C.
    """
    from loopfuzz.fuzz.campaign.corpus import load_corpus
    from loopfuzz.fuzz.campaign.plan import Limits, Plan, wants_feedback
    from loopfuzz.fuzz.campaign.pool import make_pool
    from loopfuzz.fuzz.report.plain import LogView, closing_lines
    from loopfuzz.fuzz.targets.choose import choose_target, default_targets

    target = choose_target(builtin, plant, python, llvm, opt, context.obj[1])
    plan = Plan(
        targets=(target,) if target else default_targets(),
        profiles=tuple(filter(None, map(str.strip, profile.split(",")))),
        corpus=load_corpus(corpus or (), LogView().note),
        seed=seed,
        feedback=wants_feedback(feedback, seed, count),
        solver_share=solver_share,
        shrink=shrink,
        baseline=baseline,
        expect_identical=expect_identical,
        known=known,
    )
    with closing(make_pool(jobs, memory, cluster)) as pool:
        summary = _run(plan, Limits(time, count, max_findings), out or plan.default_folder(), pool)
    print(*closing_lines(summary), sep="\n")
    if junit:
        from loopfuzz.fuzz.report.junit import write_junit

        write_junit(summary, junit)
    finish([Status.FOUND if summary.failed else Status.OK if summary.answered else Status.NO_ANSWER])


def _run(plan: "Plan", limits: "Limits", folder: Path, pool: "Pool") -> "Summary":
    from loopfuzz.fuzz.campaign.coordinator import Campaign
    from loopfuzz.fuzz.campaign.store import open_store
    from loopfuzz.fuzz.report.plain import LogView

    view = LogView()
    if sys.stderr.isatty():
        from loopfuzz.fuzz.report.live import LiveView

        view = LiveView(limits)
    with open_store(folder) as store, closing(view), ExitStack() as handlers:
        campaign = Campaign(plan, limits, store, pool, view)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                handlers.callback(
                    signal.signal, number, signal.signal(number, lambda *_: campaign.interrupt())
                )
        return campaign.run(cpu_at_start=0)
