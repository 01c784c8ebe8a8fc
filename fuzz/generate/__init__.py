"""The program generator."""

from __future__ import annotations

from random import Random

from loopfuzz.fuzz.generate.grammar import build
from loopfuzz.fuzz.generate.profiles import CONFIGS, settings
from loopfuzz.fuzz.generate.suited import profiles_for
from loopfuzz.ir.module import Function

__all__ = ["NEWEST_RELEASE", "PROFILES", "generate", "profiles_for"]

PROFILES = tuple(CONFIGS)
NEWEST_RELEASE = 22


def generate(seed: int, profile: str = "mixed", release: int = NEWEST_RELEASE) -> Function:
    """The program of this seed, alone in its own module, using nothing that LLVM `release` cannot read."""
    return build(Random(seed).random, settings(profile), release)
