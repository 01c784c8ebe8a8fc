"""Runs passes by name."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import cast

from loopfuzz.ir.module import Function
from loopfuzz.passes.base import Parts, Pass
from loopfuzz.passes.canonical import CanonicalForm
from loopfuzz.passes.planted import planted_parts
from loopfuzz.passes.remarks import Remark

_CLASSES = {
    "licm": "licm:LoopInvariantCodeMotion",
    "fuse": "fuse.fusion:LoopFusion",
    "vectorize": "vectorize.vectorizer:LoopVectorizer",
    "scev-expand": "scev_expand:ScevExpansion",
    "predicate": "predicate.predication:LoopPredication",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    changed: bool
    remarks: list[Remark]


@cache
def _pass_class(name: str) -> type[Pass]:
    return cast(type[Pass], resolve_name(f"loopfuzz.passes.{_CLASSES[name]}"))


def run_pass(function: Function, name: str, planted: Collection[str] = ()) -> Outcome:
    """Run one pass, in place, on a valid function. Planted bugs of other passes have no effect."""
    if not function.blocks:
        return Outcome(False, [])
    name, _, option = name.partition(":")
    parts = planted_parts(name, frozenset(planted)) if planted else Parts()
    form = CanonicalForm(function)
    transformation = parts[_pass_class(name)](function, form.loops, option, parts)
    changed = transformation.run()
    if not changed:
        form.undo()
    return Outcome(changed, transformation.remarks)


def run_passes(function: Function, names: Iterable[str], planted: Collection[str] = ()) -> Outcome:
    outcomes = [run_pass(function, name, planted) for name in names]
    remarks = [remark for outcome in outcomes for remark in outcome.remarks]
    return Outcome(any(outcome.changed for outcome in outcomes), remarks)
