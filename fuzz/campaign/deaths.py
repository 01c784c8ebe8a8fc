"""When the death of a worker is the target's doing."""

from __future__ import annotations

from loopfuzz.fuzz.campaign.worker import Cause, Died
from loopfuzz.fuzz.check.result import Kind, Result, Verdict
from loopfuzz.fuzz.targets.python import Python
from loopfuzz.fuzz.targets.target import Target


def blame_death(error: BaseException | None, target: Target | None) -> Result | None:
    """For a worker that ended while `target` was at work. Only a user's own pass runs inside the worker."""
    if not (isinstance(error, Died) and isinstance(target, Python)) or error.cause is Cause.KILLED:
        return None
    kind = Kind.HANG if error.cause in (Cause.HANG, Cause.DEADLINE) else Kind.CRASH
    return Result(Verdict.REFUTED, kind, f"its process {error.cause.value}")
