"""Findings of `--expect-identical`: programs on which a refactored `opt` and its baseline differ at all.

Their kind is `invalid`, and their `notes` name the baseline.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import unified_diff

from loopfuzz.fuzz.campaign.baseline import Baseline, Change, Comparison
from loopfuzz.fuzz.check.result import Kind, Result, Verdict
from loopfuzz.fuzz.shrink.order import instruction_count
from loopfuzz.fuzz.shrink.shrinker import Budget, Shrinker
from loopfuzz.fuzz.targets.choose import target_from_json
from loopfuzz.fuzz.targets.target import Outcome, Target
from loopfuzz.fuzz.triage.finding import Finding
from loopfuzz.ir.module import Function
from loopfuzz.ir.text.parser import parse_function
from loopfuzz.ir.text.printer import print_module


def verdict_on(comparison: Comparison) -> Result:
    if comparison.change is Change.INCOMPARABLE:
        return Result(Verdict.UNKNOWN, reason="the outputs cannot be compared")
    if comparison.change is Change.SAME:
        return Result(Verdict.UNCHANGED, reason="the same output as the baseline's")
    return Result(Verdict.REFUTED, Kind.INVALID, f"unlike the baseline: {comparison.change.value}")


@dataclass(slots=True)
class _Differs:
    """The shrinker's oracle."""

    target: Target
    binary: str
    batch: int = 32

    def compare(self, sources: Sequence[Function]) -> list[tuple[Outcome, Comparison]]:
        outcomes = self.target.transform(sources)
        return list(zip(outcomes, Baseline(self.target, self.binary).compare(outcomes), strict=True))

    def first_interesting(self, candidates: Sequence[Function]) -> int | None:
        verdicts = [verdict_on(comparison).verdict for _, comparison in self.compare(candidates)]
        return verdicts.index(Verdict.REFUTED) if Verdict.REFUTED in verdicts else None


def investigate_difference(
    source: Function, target: Target, binary: str, seed: int, seconds: float
) -> Finding:
    """One finding stands for each pass. With no `seconds` to spend, nothing is shrunk."""
    budget = Budget(seconds)
    while seconds and not budget.spent:
        simpler = (t for t in target.simpler(source) if _Differs(t, binary).first_interesting([source]) == 0)
        if not (found := next(simpler, None)):
            break
        target = found
    oracle = _Differs(target, binary)
    source = Shrinker(source, oracle, budget).shrink() if seconds else source
    ((new, comparison),) = oracle.compare([source])
    ours, theirs = _text(new, target), _text(comparison.old, target)
    reason, files = verdict_on(comparison).reason, {"src.ll": print_module(source.module, target.release)}
    command = f"--baseline {shlex.quote(binary)} --expect-identical {target.command}"
    diff = "".join(unified_diff(theirs.splitlines(True), ours.splitlines(True), binary, "target"))
    files["tgt.ll"] = ours
    files["report.md"] = (
        f"# {target.name} is {reason}\n\nOn `src.ll`, with `{command}`:\n\n```diff\n{diff}```\n"
    )
    return Finding(
        id=re.sub(r"[^A-Za-z0-9]+", "-", target.name)[:60] + "-differs",
        kind=Kind.INVALID,
        pass_name=target.name,
        command=command,
        version=target.version,
        cpu=target.cpu,
        seed=seed,
        witness=None,
        instructions=instruction_count(source),
        reason=reason,
        target=target.to_json(),
        symptom="unlike the baseline",
        notes={"baseline": binary},
        files=files,
    )


def replay_difference(finding: Finding, binary: str | None) -> Result:
    target = target_from_json(finding.target or {})
    target = (target.with_binary(binary) if binary else None) or target
    source = parse_function(finding.files["src.ll"], f"{finding.id}/src.ll")
    return verdict_on(_Differs(target, finding.notes["baseline"]).compare([source])[0][1])


def _text(outcome: Outcome | None, target: Target) -> str:
    if outcome and outcome.function:
        return print_module(outcome.function.module, target.release)
    return f"; {outcome.status}: {outcome.reason}\n" if outcome else ""
