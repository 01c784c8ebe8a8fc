"""Matches findings against reproducers that are known already."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import loopfuzz.corpus
from loopfuzz.fuzz.triage.finding import Finding, read_findings
from loopfuzz.fuzz.triage.shape import shape
from loopfuzz.ir.instructions import Op
from loopfuzz.ir.module import Function
from loopfuzz.ir.text.parser import parse_module

CORPUS = Path(loopfuzz.corpus.__file__).parent
_NEAR = 0.6
"""The share of their opcodes and flags that two programs have in common, from which one resembles the other."""


@dataclass(frozen=True, slots=True)
class Known:
    """Worked out from a finding's source, so that it does not depend on the release that wrote the folder."""

    id: str
    cause: tuple[str, str]
    transformations: frozenset[str]
    shape: frozenset[str]
    vocabulary: frozenset[str]


def _vocabulary(function: Function) -> frozenset[str]:
    usual = (Op.BR, Op.RET, Op.PHI, Op.ICMP, Op.ADD, Op.GETELEMENTPTR)
    words = (i.intrinsic or i.op.value for i in function.instructions() if i.op not in usual)
    return shape(function).union(words, *(i.flags & {"nsw", "nuw"} for i in function.instructions()))


def _known(finding: Finding) -> Known:
    functions = parse_module(finding.files["src.ll"], f"{finding.id}/src.ll").definitions
    has_shape = finding.kind not in ("crash", "hang", "invalid")
    return Known(
        finding.id,
        (finding.pass_name, finding.symptom),
        frozenset(finding.transformations if has_shape else ()),
        frozenset().union(*map(shape, functions if has_shape else ())),
        frozenset().union(*map(_vocabulary, functions if has_shape else ())),
    )


def load_known(folder: Path) -> list[Known]:
    return [_known(finding) for finding in read_findings(folder)]


def match(finding: Finding, known: Sequence[Known]) -> str | None:
    """The known finding that this one would have been grouped with."""
    new = _known(finding) if known else None
    for old in known:
        if new and (
            old.id == new.id
            or (old.cause, old.transformations, old.shape) == (new.cause, new.transformations, new.shape)
        ):
            return old.id
    return None


@cache
def _corpus() -> list[Known]:
    return load_known(CORPUS)


def resemblance(finding: Finding) -> str:
    """The nearest reproducer in the corpus with this pass and symptom, or "". It is a hint, and hides nothing."""
    new = _known(finding)

    def likeness(old: Known) -> float:
        both = old.vocabulary | new.vocabulary
        return len(old.vocabulary & new.vocabulary) / len(both) if both else 1

    near = [old for old in _corpus() if old.cause == new.cause and old.shape == new.shape]
    nearest = max(near, key=likeness, default=None)
    return nearest.id if nearest and (likeness(nearest) >= _NEAR or len(new.shape) > 1) else ""
