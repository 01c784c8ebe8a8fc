"""Turns a unit's finished programs into counts, feedback, and a sample of its failures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

from loopfuzz.fuzz.campaign.baseline import Comparison
from loopfuzz.fuzz.campaign.records import Failure, Harvest, Lead, Origin
from loopfuzz.fuzz.campaign.tally import Tally
from loopfuzz.fuzz.check.result import Result, Verdict
from loopfuzz.fuzz.check.trial import Trial
from loopfuzz.fuzz.shrink.order import instruction_count
from loopfuzz.fuzz.targets.target import Outcome, Status, Target
from loopfuzz.fuzz.triage.investigate import signature
from loopfuzz.ir.module import Function
from loopfuzz.ir.text.printer import print_module

OWN_FAULT = Result(Verdict.UNKNOWN, reason="a fault in loopfuzz")
_SAMPLES = 2


@dataclass(slots=True)
class Program:
    """One program on its way through a unit. A step that goes wrong leaves the later fields as they are."""

    origin: Origin
    source: Function | None
    outcome: Outcome | None = None
    result: Result = OWN_FAULT
    comparison: Comparison | None = None

    @property
    def pair(self) -> tuple[Function, Function]:
        assert self.outcome and self.outcome.function
        return self.outcome.source, self.outcome.function

    @property
    def passed(self) -> bool:
        return self.result.verdict is Verdict.TESTED

    @property
    def changed(self) -> bool:
        return bool(
            self.outcome and self.outcome.status in (Status.CHANGED, Status.DOMINANCE, Status.INVALID)
        )

    @property
    def useful(self) -> bool:
        return self.comparison.differs if self.comparison else self.changed and self.result.entered_loops


def count(programs: Sequence[Program], arm: str, tally: Tally) -> None:
    for program in programs:
        tally.programs += 1
        tally.changed += program.changed
        tally.tried[arm] += 1
        tally.fired[arm] += program.changed
        tally.count(program.result)
        if program.outcome:
            tally.instructions += instruction_count(program.outcome.source)
            tally.remarks.update({remark.key for remark in program.outcome.remarks})
        if program.comparison:
            tally.baseline[program.comparison.change.value] += 1


def gather_feedback(programs: Sequence[Program], arm: str, target: Target, harvest: Harvest) -> None:
    for program in programs:
        if program.outcome and program.useful:
            harvest.useful += 1
            harvest.features.update(crc32(f"{arm} {each}".encode()) for each in _features(program.outcome))
            if program.comparison and program.passed and not harvest.lead:
                harvest.lead = Lead(target, print_module(program.outcome.source.module))


def sample_failures(programs: Sequence[Program], target: Target, harvest: Harvest) -> None:
    groups: dict[str, list[tuple[Origin, Trial]]] = defaultdict(list)
    for program in programs:
        if program.outcome and program.result.verdict is Verdict.REFUTED:
            trial = Trial(target, program.outcome, program.result)
            groups[signature(trial)].append((program.origin, trial))
    for key, group in groups.items():
        harvest.signatures[key] = len(group)
        smallest = sorted(group, key=lambda failure: instruction_count(failure[1].source))[:_SAMPLES]
        harvest.failures += [Failure.of(origin, key, trial) for origin, trial in smallest]


def _features(outcome: Outcome) -> Iterator[object]:
    """The remarks, and the shape of the output: its blocks' roles and the operations that the source lacks."""
    yield sorted({remark.key for remark in outcome.remarks})
    if outcome.function:
        before, after = (
            {(i.intrinsic if i.site else i.op, type(i.type)) for i in function.instructions()}
            for function in (outcome.source, outcome.function)
        )
        yield from after - before
        yield from {block.name.rstrip(".0123456789") for block in outcome.function.blocks}
        yield len(outcome.function.blocks) - len(outcome.source.blocks)
