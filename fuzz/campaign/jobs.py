"""The two jobs of a campaign, fuzzing and shrinking, each seen through its worker's deaths."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from loopfuzz.fuzz.campaign.deaths import blame_death
from loopfuzz.fuzz.campaign.identical import investigate_difference
from loopfuzz.fuzz.campaign.plan import Rules
from loopfuzz.fuzz.campaign.records import Failure, Fault, Harvest, Origin, Unit
from loopfuzz.fuzz.campaign.seeds import program_seed
from loopfuzz.fuzz.campaign.unit import Caution, run_unit
from loopfuzz.fuzz.campaign.worker import Cause, Died, Worker, cpu_seconds, step
from loopfuzz.fuzz.check.result import Verdict
from loopfuzz.fuzz.triage.finding import Finding
from loopfuzz.fuzz.triage.investigate import investigate
from loopfuzz.fuzz.triage.replay import replay
from loopfuzz.ir.errors import InputError

_MOST_KILLS = 10
"""A kill from outside says nothing about the work, unless it comes every time, as for lack of memory."""


def fuzz_units(rules: Rules, units: Sequence[Unit], worker: Worker) -> list[Harvest]:
    return [_fuzz_unit(rules, unit, worker) for unit in units]


def _fuzz_unit(rules: Rules, unit: Unit, worker: Worker) -> Harvest:
    """A death must come twice, the second time on one program alone, before it is pinned on that program."""
    singly, kills, lost = False, 0, 0.0
    deaths: dict[str, Died] = {}
    while True:
        started = time.monotonic()
        try:
            harvest = worker.call(run_unit, rules, unit, Caution(singly, deaths))
        except Died as died:
            lost += time.monotonic() - started
            if died.cause is Cause.KILLED and (kills := kills + 1) < _MOST_KILLS:
                continue
            if singly and (died.step in deaths or not died.step[-1:].isdigit()):
                return _abandoned(rules, unit, died)
            if singly or died.step.startswith(("checking", "solving")):  # these blame nobody but us
                deaths[died.step] = died
            singly = singly or died.step not in deaths
        except (InputError, OSError):
            raise
        except Exception as error:
            if worker.closed:
                raise
            return _abandoned(rules, unit, error)
        else:
            harvest.tally.cpu_seconds += lost
            return harvest


def _abandoned(rules: Rules, unit: Unit, error: Exception) -> Harvest:
    origin = Origin(unit.start, program_seed(rules.seed, unit.start), "", 0)
    fault = Fault.of(error, "a whole unit", origin, unit.arm.target)
    fault.program = f"programs {unit.start} to {unit.indices[-1]} of seed {rules.seed}"
    harvest = Harvest(faults=[fault])
    harvest.tally.programs = harvest.tally.wasted_programs = unit.count
    harvest.tally.verdicts[Verdict.UNKNOWN.value] = unit.count
    return harvest


@dataclass(slots=True)
class Investigation:
    finding: Finding | None = None
    cpu_seconds: float = 0.0
    faults: list[Fault] = field(default_factory=list)


def shrink_failure(rules: Rules, failure: Failure, seconds: float, worker: Worker) -> Investigation:
    """If shrinking goes wrong, the failure is kept as it is."""
    result, kills = Investigation(), 0
    while not result.finding:
        try:
            result.finding, result.cpu_seconds = worker.call(_investigate, rules, failure, seconds)
        except (InputError, OSError):
            raise
        except Exception as error:
            if worker.closed:
                raise
            if isinstance(error, Died) and error.cause is Cause.KILLED and (kills := kills + 1) < _MOST_KILLS:
                continue
            if not blame_death(error, failure.target):
                result.faults.append(Fault.of(error, "shrinking", failure.origin, failure.target))
            if not rules.shrink:
                break
            rules = replace(rules, shrink=False)
    return result


def _investigate(rules: Rules, failure: Failure, seconds: float) -> tuple[Finding, float]:
    step("shrinking", cpu=2 * seconds + 60, wall=3600)
    started, seed, trial = cpu_seconds(), failure.origin.seed, failure.trial()
    if rules.baseline and rules.expect_identical:
        finding = investigate_difference(
            trial.source, trial.target, rules.baseline, seed, seconds * rules.shrink
        )
    else:
        finding = investigate(trial, seed, rules.shrink, seconds)
        if rules.baseline and rules.shrink and replay(finding, rules.baseline).verdict is Verdict.REFUTED:
            finding = investigate(failure.trial(), seed, False, seconds)  # it had slid into an older bug
    return finding, cpu_seconds() - started
