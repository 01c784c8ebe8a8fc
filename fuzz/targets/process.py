"""Runs LLVM where it can crash, hang or leak at no cost to us, and says how it ended."""

from __future__ import annotations

import faulthandler
import os
import resource
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

from loopfuzz.ir.errors import InputError

_PATIENCE = 12
"""Limits are in CPU time, which a busy machine does not use up. This many times as much wall time ends a wait."""
_MEMORY = 4 << 30


@dataclass(frozen=True, slots=True)
class Run:
    status: int
    """The exit status, or minus the signal."""
    output: str
    log: str


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _run(status: int, output: bytes, log: bytes) -> Run:
    return Run(status, output.decode(errors="surrogateescape"), log.decode(errors="replace"))


def _limits(seconds: float, memory: bool) -> list[tuple[int, tuple[int, int]]]:
    limits = [(resource.RLIMIT_CORE, (0, 0)), (resource.RLIMIT_CPU, (ceil(seconds), ceil(seconds) + 5))]
    return limits + [(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))] * memory


def run_program(words: Sequence[str], text: str, seconds: float, limit_memory: bool = False) -> Run:
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, env=environment)
    except OSError as error:
        raise InputError(f"cannot run {words[0]}: {error.strerror}") from None
    with process:
        try:
            if sys.platform == "linux":
                for kind, limit in _limits(seconds, limit_memory):
                    with suppress(OSError, ValueError):  # it has ended, or is under a lower limit already
                        resource.prlimit(process.pid, kind, limit)
            output, log = process.communicate(encode(text), seconds * _PATIENCE)
        except subprocess.TimeoutExpired:
            return Run(-signal.SIGALRM, "", "")
        finally:
            process.kill()
    return _run(process.returncode, output, log)


def run_forked(work: Callable[[], str], seconds: float) -> Run:
    """Call `work` in a copy of this process. An exception is an exit status of 1."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        child = os.fork()
        if not child:
            status = 1
            try:
                os.dup2(log.fileno(), 2)
                faulthandler.disable()
                for number in (signal.SIGALRM, signal.SIGXCPU, signal.SIGTERM, signal.SIGINT):
                    signal.signal(number, signal.SIG_DFL)
                signal.alarm(ceil(seconds * _PATIENCE))
                for kind, limit in _limits(seconds, memory=False):
                    with suppress(OSError, ValueError):
                        resource.setrlimit(kind, limit)
                output.write(encode(work()))
                output.flush()
                status = 0
            except Exception as error:
                os.write(2, encode("".join(traceback.format_exception_only(error))))
            finally:
                os._exit(status)
        try:
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        except BaseException:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
            raise
        output.seek(0)
        log.seek(0)
        return _run(status, output.read(), log.read())
