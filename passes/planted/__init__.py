"""Planted bugs. Each is a subclass, named by its id, that overrides one decision of one part of a pass."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import cast

from loopfuzz.passes.base import Part, Parts
from loopfuzz.passes.catalog import PLANTED


class _PlantedParts(Parts):
    def __init__(self, bugs: list[type]) -> None:
        self._bugs = bugs
        self._classes: dict[type, type] = {}

    def __getitem__(self, part: type[Part]) -> type[Part]:
        if part not in self._classes:
            bugs = [bug for bug in self._bugs if part in bug.__bases__]
            self._classes[part] = type(part.__name__, (*bugs, part), {}) if bugs else part
        return cast(type[Part], self._classes[part])


@cache
def planted_parts(pass_name: str, planted: frozenset[str]) -> Parts:
    """The parts of a pass, with those of the bugs that belong to it."""
    module = import_module(f"{__name__}.{pass_name.replace('-', '_')}")
    return _PlantedParts(
        [getattr(module, bug) for bug in sorted(planted) if PLANTED[bug].pass_name == pass_name]
    )
