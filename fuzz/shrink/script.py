"""Shrinks a module for as long as a user's script, given the file's path, exits with status 0."""

from __future__ import annotations

import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from loopfuzz.fuzz.shrink.draft import chunks
from loopfuzz.fuzz.shrink.shrinker import Budget, Shrinker
from loopfuzz.ir.clone import clone_module, needed_globals
from loopfuzz.ir.errors import InputError, Unsupported
from loopfuzz.ir.module import Function, Module
from loopfuzz.ir.text.dialect import LATEST, OLDEST
from loopfuzz.ir.text.printer import print_module
from loopfuzz.ir.text.verbatim import ParsedModule
from loopfuzz.ir.verify import require_valid


class _Script:
    batch = 1

    def __init__(self, path: Path, file: Path, progress: Callable[[Module], None] | None) -> None:
        self._command = [str(path.resolve()), str(file)]
        self._file = file
        self._progress = progress
        self._patience: float | None = None
        self.release = LATEST

    def accepts(self, module: Module) -> bool:
        try:
            self._file.write_text(print_module(module, self.release), errors="surrogateescape")
            quiet, start = subprocess.DEVNULL, time.monotonic()
            run = subprocess.run(
                self._command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=self._patience
            )
        except (Unsupported, subprocess.TimeoutExpired):
            return False
        except OSError as error:
            raise InputError(f"cannot run it: {error.strerror}", self._command[0]) from None
        if run.returncode:
            return False
        # A candidate may never end when the script runs it.
        self._patience = self._patience or 10 + 10 * (time.monotonic() - start)
        if self._progress:
            self._progress(module)
        return True

    def first_interesting(self, candidates: Sequence[Function]) -> int | None:
        return next(
            (index for index, function in enumerate(candidates) if self.accepts(function.module)), None
        )


def _keeping(module: Module, names: set[str]) -> Module:
    """A copy with only these definitions, and the globals that they need."""
    copy = clone_module(module)
    needed = {symbol for name in names for symbol in needed_globals(copy.functions[name])}
    for function in copy.definitions:
        if function.name not in names:
            function.blocks, function.unsupported, function.keywords = [], None, ()
    copy.variables = {name: symbol for name, symbol in copy.variables.items() if symbol in needed}
    copy.functions = {name: symbol for name, symbol in copy.functions.items() if symbol in needed}
    if isinstance(copy, ParsedModule):
        copy.named_metadata, copy.attachments = {}, {}
        copy.directives = [line for line in copy.directives if line[0] == "$"]
    return copy


def _drop_functions(module: Module, script: _Script, budget: Budget) -> Module:
    names = [function.name for function in module.definitions]
    kept = set(names)
    for dropped in [(), *chunks(names)]:
        smaller = kept.difference(dropped)
        if (
            smaller
            and (smaller != kept or not dropped)
            and not budget.spent
            and script.accepts(candidate := _keeping(module, smaller))
        ):
            module, kept = candidate, smaller
    return module


def reduce_with_script(
    module: Module, path: Path, seconds: float | None = None, progress: Callable[[Module], None] | None = None
) -> Module:
    """The script is given the latest dialect in which it finds the unreduced module interesting."""
    budget = Budget(seconds)
    for function in module.definitions:
        require_valid(function)
    with tempfile.TemporaryDirectory(prefix="loopfuzz-") as folder:
        script = _Script(path, Path(folder, "candidate.ll"), progress)
        for script.release in range(LATEST, OLDEST - 1, -1):
            if script.accepts(module):
                break
        else:
            raise InputError(f"{path} does not exit with status 0 on the input as it is", module.file)
        module = _drop_functions(clone_module(module), script, budget)
        for name in [function.name for function in module.definitions if not function.unsupported]:
            module = Shrinker(module.functions[name], script, budget).shrink().module
        return _drop_functions(module, script, budget)
