"""A differential fuzzer and equivalence checker for LLVM loop optimisations.

Each name is imported when it is first used: pytest loads this package in every run.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from loopfuzz.api import check, make_target, parse, reduce, run_campaign
    from loopfuzz.fuzz.check.result import Kind, Options, Result, Verdict
    from loopfuzz.fuzz.generate import generate
    from loopfuzz.fuzz.generate.strategies import programs
    from loopfuzz.ir.errors import InputError
    from loopfuzz.ir.text.printer import print_module
    from loopfuzz.testing import assert_refines, given_programs

__all__ = [
    "InputError",
    "Kind",
    "Options",
    "Result",
    "Verdict",
    "assert_refines",
    "check",
    "generate",
    "given_programs",
    "make_target",
    "parse",
    "print_module",
    "programs",
    "reduce",
    "run_campaign",
]

_HOMES = {
    **dict.fromkeys(("check", "make_target", "parse", "reduce", "run_campaign"), "api"),
    **dict.fromkeys(("Kind", "Options", "Result", "Verdict"), "fuzz.check.result"),
    "generate": "fuzz.generate",
    "programs": "fuzz.generate.strategies",
    "InputError": "ir.errors",
    "print_module": "ir.text.printer",
    **dict.fromkeys(("assert_refines", "given_programs"), "testing"),
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for valid

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'loopfuzz' has no attribute '{name}'")
        return getattr(import_module(f"loopfuzz.{_HOMES[name]}"), name)
