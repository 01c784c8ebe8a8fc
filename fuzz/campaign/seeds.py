"""Which program stands at each place of a campaign."""

from __future__ import annotations

from loopfuzz.fuzz.generate import PROFILES
from loopfuzz.ir.errors import InputError

# Wide enough that campaigns with nearby seeds share no program, and narrow enough that a seed stays exact
# for readers of JSON that use doubles.
_STRIDE = 10_000_019


def program_seed(seed: int, index: int) -> int:
    return seed + index * _STRIDE


def require_profile(name: str) -> None:
    if name not in PROFILES:
        raise InputError(f"unknown profile '{name}': choose from {', '.join(PROFILES)}")
