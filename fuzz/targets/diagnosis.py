"""Reads what LLVM printed as it failed."""

from __future__ import annotations

import re
import signal

from loopfuzz.fuzz.targets.process import Run
from loopfuzz.fuzz.targets.target import Status

_REJECTED = re.compile(r"^.*(?:(?:<stdin>|<string>):\d+:\d+: error: |input module is broken).*", re.MULTILINE)
_MISUSE = re.compile(r"IO failure on output stream|does not preserve MemorySSA|requires MemorySSA")
_BROKEN = re.compile(r"Broken (?:module|function) found")
_DOMINANCE = re.compile(
    r"does not dominate all uses|Only PHI nodes may reference their own|PHINode should have one|PHI node entries do not"
)
_ASSERTION = re.compile(r":\d+: (.*): Assertion [`'](.*)' failed|Assertion failed: \((.*)\), function (\w+)")
_FATAL = re.compile(
    r"LLVM ERROR: (.*)|^(.*)\nUNREACHABLE executed|(ERROR: \w+Sanitizer: [-\w]+)", re.MULTILINE
)
_FRAME = re.compile(r"^ *#?\d+ .*?0x[0-9a-f]+ +((?:\(anonymous namespace\)::)?[\w:~]+)[(<]", re.MULTILINE)
_PLUMBING = re.compile(r"llvm::(?:sys::|report_fatal|llvm_unreachable|report_bad)|SignalHandler|PrintStack")
_BREAKING_SIGNALS = {
    signal.SIGSEGV,
    signal.SIGABRT,
    signal.SIGBUS,
    signal.SIGILL,
    signal.SIGFPE,
    signal.SIGTRAP,
}
_NOISE = re.compile(r"remark: |warning: |BISECT: |\s|$")


def verifier_status(complaint: str) -> Status:
    return Status.DOMINANCE if _DOMINANCE.search(complaint) else Status.INVALID


def first_line(log: str) -> str:
    return next((line for line in log.splitlines() if not _NOISE.match(line)), "")[:200]


def _anonymous(message: str) -> str:
    return re.sub(r"""[%@][-\w.$]+|0x[0-9a-f]+|(?<=function )["']?[-\w.$]+["']?$""", "_", message)[
        :200
    ].strip()


def _crash_reason(run: Run) -> str:
    if match := _ASSERTION.search(run.log):
        function = re.search(r"([\w:~]+)\(", (match[1] or "").replace("(anonymous namespace)", ""))
        return f"assertion `{match[2] or match[3]}' failed in {function[1] if function else match[4]}"
    if match := _FATAL.search(run.log):
        return _anonymous(match[1] or match[3] or f"unreachable: {match[2]}")
    frames = [name for name in _FRAME.findall(run.log) if not _PLUMBING.match(name)]
    ending = signal.Signals(-run.status).name if run.status < 0 else f"exit status {run.status}"
    said = _anonymous(first_line(run.log))
    if said and not said.startswith(("PLEASE", "Stack dump")):
        return f"{ending}: {said}"
    return f"{ending} in {frames[0]}" if frames else ending


def diagnose(run: Run) -> tuple[Status, str]:
    """What a run that did not succeed means, and one line that says so."""
    if match := _REJECTED.search(run.log):
        line = match[0].partition("error: ")[2] if "broken" not in match[0] else first_line(run.log)
        return Status.UNSUPPORTED, f"the target rejects its input: {line}"
    if run.status == -signal.SIGXCPU or "LLVM ERROR: out of memory" in run.log or "std::bad_alloc" in run.log:
        return Status.HANG, "it does not finish"
    if run.status < 0 and -run.status not in _BREAKING_SIGNALS:
        stalled = run.status == -signal.SIGALRM
        return (
            Status.UNKNOWN,
            "the target stalled" if stalled else f"the target was ended by signal {-run.status}",
        )
    if _BROKEN.search(run.log) or _DOMINANCE.search(run.log):  # the verifier may crash as it prints
        return verifier_status(run.log), _anonymous(first_line(run.log))
    if _MISUSE.search(run.log) or (run.status > 0 and "ERROR" not in run.log):
        return Status.UNKNOWN, f"the target failed: {first_line(run.log) or f'exit status {run.status}'}"
    return Status.CRASH, _crash_reason(run)
