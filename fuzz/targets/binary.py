"""What an `opt` binary is and accepts, learnt by asking it."""

from __future__ import annotations

import re
import shutil
from functools import cache, cached_property
from pathlib import Path

from loopfuzz.fuzz.targets.process import Run, run_program
from loopfuzz.fuzz.targets.target import SECONDS
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.text.dialect import OLDEST


class Binary:
    def __init__(self, path: str) -> None:
        self.path = path
        about = self.ask("--version").output
        match = re.search(r"LLVM version ((\d+)\S*)", about)
        if not match:
            raise InputError(f"{path} is not LLVM's opt: its --version names no LLVM version")
        self.release = int(match[2])
        if self.release < OLDEST:
            raise InputError(f"{path} is LLVM {match[1]}, and the oldest that we can test is {OLDEST}")
        self.assertions = "with assertions" in about
        self.version = f"LLVM {match[1]}, {'with' if self.assertions else 'no'} assertions"

    def ask(self, *arguments: str) -> Run:
        """Run it on an empty module."""
        return run_program([self.path, *arguments], "", SECONDS)

    @cached_property
    def sanitized(self) -> bool:
        """A sanitizer reserves terabytes, so such a build cannot be given a limit on memory."""
        probe = ["env", *(f"{tool}SAN_OPTIONS=help=1" for tool in "AMT"), self.path, "--version"]
        return "Sanitizer" in run_program(probe, "", SECONDS).log

    @cached_property
    def passes(self) -> frozenset[str]:
        return frozenset(re.findall(r"^  ([-\w]+)", self.ask("--print-passes").output, re.MULTILINE))

    @cached_property
    def options(self) -> dict[str, frozenset[str]]:
        """Each option, with its values if they are enumerated."""
        entries = re.findall(
            r"^ +--?([-\w]+).*((?:\n +=.*)*)", self.ask("--help-list-hidden").output, re.MULTILINE
        )
        return {name: frozenset(re.findall(r"^ +=(\S+)", values, re.MULTILINE)) for name, values in entries}

    def accepts(self, option: str) -> bool:
        name, _, value = option.lstrip("-").partition("=")
        return name in self.options and (not self.options[name] or value in self.options[name])

    @cached_property
    def files(self) -> tuple[Path, ...]:
        """The binary, and the LLVM libraries that are installed or built beside it."""
        binary = Path(shutil.which(self.path) or self.path).resolve()
        libraries = {path.resolve() for path in (binary.parent.parent / "lib").glob("libLLVM*.[sd][oy]*")}
        if binary.parent == Path("/usr/bin"):
            libraries = {path for path in libraries if str(self.release) in path.name}
        return (binary, *sorted(path for path in libraries if path.exists()))


binary_at = cache(Binary)


@cache
def complaint(path: str, arguments: tuple[str, ...]) -> str:
    """What a binary says against these arguments; empty if it takes them."""
    run = binary_at(path).ask(*arguments, "-disable-output")
    refused = run.status or re.search("not a recognized|target machine|unrecognized architecture", run.log)
    return (run.log.strip().splitlines() or [f"exit status {run.status}"])[0] if refused else ""
