"""`loopfuzz fuzz`"""

from __future__ import annotations

import signal
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click import FloatRange, command, option

from loopfuzz.cli import options
from loopfuzz.cli.options import EXISTING, FOLDER, NATURAL, POSITIVE
from loopfuzz.cli.status import Status

if TYPE_CHECKING:
    from loopfuzz.fuzz.campaign.plan import Limits, Plan
    from loopfuzz.fuzz.campaign.pool import Pool
    from loopfuzz.fuzz.campaign.summary import Summary
    from loopfuzz.fuzz.targets.target import Target


@command(cls=options.TargetCommand)
@option("--time", type=options.seconds, metavar="DURATION", help="Stop after 90s, 10m, 8h or the like.")
@option("--count", type=POSITIVE, metavar="N", help="Stop at so many programs in all.")
@option("--max-findings", type=POSITIVE, metavar="N", help="Stop at so many findings in all.")
@options.jobs
@option("--seed", type=NATURAL, metavar="S", help="Decides the programs; by default a random one.")
@option("--out", type=FOLDER, metavar="DIR", help="The same folder resumes; by default one in loopfuzz-out.")
@option("--profile", default="", metavar="P", help="Which programs: a pass of ours by name, mixed, or llvm.")
@option("--shrink/--no-shrink", default=True, help="Shrink each failure and blame one pass (the default).")
@option("--corpus", type=EXISTING, multiple=True, metavar="PATH", help="Mutate these .ll files instead.")
@option("--baseline", metavar="OPT", help="Aim at a patch: report only what this older opt gets right.")
@option("--expect-identical", is_flag=True, help="Any difference from the baseline is a finding.")
@option("--known", type=EXISTING, metavar="DIR", help="Findings that match one here do not fail the run.")
@option(
    "--feedback/--no-feedback", default=None, help="Steer by results; on unless --seed and --count are given."
)
@option("--solver-share", type=FloatRange(0, 1), default=0.15, metavar="SHARE", help="Of the time (0.15).")
@options.memory
@option("--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@options.junit
def fuzz(
    target: Target | None,
    time: float | None,
    count: int | None,
    max_findings: int | None,
    jobs: int | None,
    out: Path | None,
    profile: str,
    corpus: tuple[Path, ...],
    feedback: bool | None,
    memory: int,
    cluster: str | None,
    junit: Path | None,
    **settings: Any,
) -> Status:
    """Run a campaign: generate, transform, check, shrink.

    The default target is our passes and the embedded LLVM at O2. An opt without arguments is run under a
    varying choice of pipelines. Without a limit, the campaign runs until Ctrl-C.
    """
    from loopfuzz.fuzz.campaign.corpus import load_corpus, run_lines
    from loopfuzz.fuzz.campaign.plan import Limits, Plan, wants_feedback
    from loopfuzz.fuzz.campaign.pool import make_pool
    from loopfuzz.fuzz.report.plain import LogView, closing_lines
    from loopfuzz.fuzz.targets.choose import default_targets

    plan = Plan(
        targets=(target,) if target else default_targets(),
        profiles=tuple(filter(None, map(str.strip, profile.split(",")))),
        corpus=load_corpus(corpus, LogView().note),
        feedback=wants_feedback(feedback, settings["seed"], count),
        **settings,
    )
    if not target and any(any(run_lines(file.text)) for file in plan.corpus):
        LogView().note("the corpus has RUN lines; to follow them, name a binary, as in --opt opt-22")
    with closing(make_pool(jobs, memory, cluster)) as pool:
        summary = _run(plan, Limits(time, count, max_findings), out or plan.default_folder(), pool)
    print(*closing_lines(summary), sep="\n")
    if junit:
        from loopfuzz.fuzz.report.junit import write_junit

        write_junit(summary, junit)
    return Status.FOUND if summary.failed else Status.OK if summary.answered else Status.NO_ANSWER


def _run(plan: Plan, limits: Limits, folder: Path, pool: Pool) -> Summary:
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
