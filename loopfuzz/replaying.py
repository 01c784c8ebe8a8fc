"""Reruns stored findings in workers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from loopfuzz.fuzz.campaign.identical import replay_difference
from loopfuzz.fuzz.campaign.pool import Pool
from loopfuzz.fuzz.campaign.worker import Died, Worker, step
from loopfuzz.fuzz.check.result import Result, Verdict
from loopfuzz.fuzz.triage.finding import read_finding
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
        return Replayed(folder, binary, worker.call(_replay, folder, binary))
    except InputError as error:
        return Replayed(folder, binary, error if error.file else InputError(error.cause, str(folder)))
    except Died as died:
        return Replayed(folder, binary, Result(Verdict.UNKNOWN, reason=str(died)))


def _replay(folder: Path, binary: str | None) -> Result:
    step("replaying", _CPU_LIMIT)
    finding = read_finding(folder)
    return (replay_difference if "baseline" in finding.notes else replay)(finding, binary)
