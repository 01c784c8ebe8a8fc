"""The generator as a Hypothesis strategy."""

from __future__ import annotations

from hypothesis import strategies as st

from loopfuzz.fuzz.generate import NEWEST_RELEASE
from loopfuzz.fuzz.generate.grammar import build
from loopfuzz.fuzz.generate.profiles import settings
from loopfuzz.ir.module import Function

_STEPS = 256
"""One byte a choice, so that large programs fit Hypothesis's buffer."""
_CHOICE = st.integers(0, _STEPS - 1)


def programs(profile: str = "mixed", release: int = NEWEST_RELEASE) -> st.SearchStrategy[Function]:
    """Programs of a profile, each alone in its own module. They shrink towards one plain loop."""
    chosen = settings(profile)

    @st.composite
    def program(draw: st.DrawFn) -> Function:
        return build(lambda: (draw(_CHOICE) + 0.5) / _STEPS, chosen, release)

    return program()
