"""A profile is a list of settings of the record, of which each program takes one."""

from __future__ import annotations

from functools import cache

from loopfuzz.fuzz.generate.config import Setting
from loopfuzz.fuzz.generate.profiles import builtin, llvm

CONFIGS = builtin.SETTINGS | llvm.SETTINGS


@cache
def settings(profile: str) -> tuple[Setting, ...]:
    return tuple(map(Setting, CONFIGS[profile]))
