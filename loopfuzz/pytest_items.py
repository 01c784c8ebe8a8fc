"""The tests that the pytest plugin makes of reproducers. Each runs in a worker, which stays warm."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pytest

from loopfuzz.cases import case_of, is_in_finding
from loopfuzz.checking import Question, check_cases
from loopfuzz.fuzz.campaign.pool import LocalPool
from loopfuzz.fuzz.check.result import Verdict
from loopfuzz.fuzz.report.results import describe, satisfies
from loopfuzz.fuzz.targets.choose import choose_target
from loopfuzz.fuzz.targets.target import Target
from loopfuzz.ir.errors import InputError
from loopfuzz.replaying import replay_all

_POOL = pytest.StashKey[LocalPool]()


def collect(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A finding's folder is one test, and so is a pair of files."""
    is_test = path.name == "src.ll" if is_in_finding(path) else case_of(path)
    return ReproducerFile.from_parent(parent, path=path) if is_test else None


class ReproducerFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield Reproducer.from_parent(self, name="refines")


class Reproducer(pytest.Item):
    def runtest(self) -> None:
        try:
            complaints = list(self._complaints(_target(tuple(self.config.getini("loopfuzz_target")))))
        except InputError as error:
            complaints = [str(error)]
        if complaints:
            pytest.fail("\n".join(complaints), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid

    def _complaints(self, target: Target | None) -> Iterator[str]:
        if is_in_finding(self.path) and not target:
            (replayed,) = replay_all([self.path.parent], [None], self._pool())
            if isinstance(replayed.result, InputError):
                raise replayed.result
            if replayed.state != "fixed":
                yield f"{replayed.state}: {describe(replayed.result)}"
            return
        case = case_of(self.path, transformed=target is not None)
        answers = list(check_cases([case] if case else [], Question(target=target), self._pool()))
        if not answers:
            yield "nothing to check: define @src and @tgt, or set loopfuzz_target"
        for answer in answers:
            if isinstance(answer, InputError):
                yield str(answer)
            elif answer.result.verdict is not Verdict.UNCHANGED and not satisfies(answer.result.verdict):
                yield f"@{answer.function}: {describe(answer.result)}"

    def _pool(self) -> LocalPool:
        if _POOL not in self.config.stash:
            self.config.stash[_POOL] = pool = LocalPool(1)
            self.config.add_cleanup(pool.close)
        return self.config.stash[_POOL]


@cache
def _target(words: tuple[str, ...]) -> Target | None:
    parser = ArgumentParser("loopfuzz_target", add_help=False, allow_abbrev=False)
    for flag in ("--builtin", "--plant", "--python", "--llvm", "--opt"):
        parser.add_argument(flag, nargs="?")
    flags, extra = parser.parse_known_args(words)
    return choose_target(**vars(flags), extra=[word for word in extra if word != "--"])
