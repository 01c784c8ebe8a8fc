"""Reruns stored findings in workers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from loopfuzz.fuzz.campaign.deaths import blame_death
from loopfuzz.fuzz.campaign.identical import replay_difference
from loopfuzz.fuzz.campaign.pool import Pool
from loopfuzz.fuzz.campaign.worker import Died, Worker, step
from loopfuzz.fuzz.check.result import Kind, Result, Verdict
from loopfuzz.fuzz.targets.choose import target_from_json
from loopfuzz.fuzz.triage.finding import Finding, read_finding
from loopfuzz.fuzz.triage.replay import replay
from loopfuzz.ir.errors import InputError

_CPU_LIMIT = 120.0


@dataclass(frozen=True, slots=True)
class Replayed:
    folder: Path
    binary: str | None
    """None stands for the recorded target."""
    result: Result | InputError

    @property
    def state(self) -> str:
        if isinstance(self.result, InputError):
            return "bad input"
        if self.result.verdict is Verdict.REFUTED:
            return "still failing"
        return "no answer" if self.result.verdict in (Verdict.UNKNOWN, Verdict.UNSUPPORTED) else "fixed"


def replay_all(folders: Sequence[Path], binaries: Sequence[str | None], pool: Pool) -> Iterator[Replayed]:
    futures = [pool.submit(partial(_supervised, folder, binary)) for folder in folders for binary in binaries]
    return (future.result() for future in futures)


def _supervised(folder: Path, binary: str | None, worker: Worker) -> Replayed:
    try:
        finding = read_finding(folder)
        return Replayed(folder, binary, worker.call(_replay, finding, binary))
    except InputError as error:
        return Replayed(folder, binary, error if error.file else InputError(error.cause, str(folder)))
    except Died as died:
        fatal = finding.target if finding.kind in (Kind.CRASH, Kind.HANG) else None
        blamed = blame_death(died, target_from_json(fatal) if fatal else None)
        return Replayed(folder, binary, blamed or Result(Verdict.UNKNOWN, reason=str(died)))


def _replay(finding: Finding, binary: str | None) -> Result:
    step("replaying", _CPU_LIMIT)
    return (replay_difference if "baseline" in finding.notes else replay)(finding, binary)
