"""Our own passes, with or without planted bugs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from random import Random

from loopfuzz.fuzz.targets.inprocess import InProcessTarget, Work
from loopfuzz.fuzz.targets.target import Remark, Stage, Target, omissions
from loopfuzz.ir.module import Function
from loopfuzz.passes.catalog import PLANTED, check_names, vary
from loopfuzz.passes.pipeline import run_pass

SEQUENCE = "sequence"


def _bare(name: str) -> str:
    return name.partition(":")[0]


@dataclass(frozen=True)
class Builtin(InProcessTarget):
    passes: tuple[str, ...]
    planted: tuple[str, ...] = ()
    mixed: bool = False
    """Whether `draw` picks one of the passes or a random sequence of them, rather than all in order."""

    flag = "--builtin"

    def works(self) -> Sequence[Work]:
        return [partial(self._work, name) for name in self.passes]

    def _work(self, name: str, function: Function, remarks: list[Remark]) -> Function | None:
        outcome = run_pass(function, name, self.planted)
        remarks += [
            Remark(r.reason.pass_name, not r.reason.refusal, r.reason.key, str(r)) for r in outcome.remarks
        ]
        return function if outcome.changed else None

    @property
    def words(self) -> tuple[str, ...]:
        return (self.flag, ",".join(self.passes), *("--plant", ",".join(self.planted)) * bool(self.planted))

    @property
    def name(self) -> str:
        return ",".join(map(_bare, self.passes))

    @property
    def version(self) -> str:
        return f"loopfuzz {version('loopfuzz')}"

    @property
    def predication(self) -> bool:
        return self.name == "predicate"

    @property
    def families(self) -> tuple[str, ...]:
        return (*map(_bare, self.passes), SEQUENCE) if self.mixed and len(self.passes) > 1 else (self.name,)

    def check(self) -> None:
        check_names(self.passes, self.planted)

    def _with_passes(self, passes: Sequence[str]) -> Builtin:
        names = set(map(_bare, passes))
        return Builtin(tuple(passes), tuple(bug for bug in self.planted if PLANTED[bug].pass_name in names))

    def draw(self, random: Random, family: str | None = None) -> Target:
        passes: Sequence[str] = self.passes
        if self.mixed:
            family = family or random.choice(self.families)
            passes = [name for name in passes if _bare(name) == family] or random.choices(
                passes, k=random.randint(2, 5)
            )
        return self._with_passes(vary(passes, random.getrandbits(32)))

    def stages(self, source: Function) -> Sequence[Stage]:
        return [
            Stage(self._with_passes(self.passes[: index + 1]), self._with_passes([name]))
            for index, name in enumerate(self.passes)
        ]

    def simpler(self, source: Function) -> Iterator[Target]:
        for kept in omissions(len(self.passes)):
            yield self._with_passes([self.passes[index] for index in kept])
        for kept in omissions(len(self.planted)):
            yield replace(self, planted=tuple(self.planted[index] for index in kept))
        for index, name in enumerate(self.passes):
            if _bare(name) == "vectorize" and name != "vectorize:2":
                yield self._with_passes([*self.passes[:index], "vectorize:2", *self.passes[index + 1 :]])
