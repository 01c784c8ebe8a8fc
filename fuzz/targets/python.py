"""A user's pass: a Python function that is given a `Function`.

It changes the function in place, or returns another, or returns the text of a module that defines one.
Any other value that it returns is ignored.
"""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from importlib import import_module
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

from loopfuzz.fuzz.targets.inprocess import InProcessTarget, Work
from loopfuzz.fuzz.targets.target import Remark
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.module import Function
from loopfuzz.ir.text.parser import parse_function

UserPass = Callable[[Function], object]


@cache
def _load(reference: str) -> UserPass:
    place, _, name = reference.rpartition(":")
    if not place or not name:
        raise InputError(f"--python takes module:function or file.py:function, not '{reference}'")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        module = SimpleNamespace(**run_path(place)) if place.endswith(".py") else import_module(place)
        found: object = reduce(getattr, name.split("."), module)
    except Exception as error:
        cause = (
            f"it has no '{name}'"
            if getattr(error, "name", "") == name
            else f"{type(error).__name__}: {error}"
        )
        raise InputError(f"cannot load {reference}: {cause}") from None
    if not callable(found):
        raise InputError(f"{reference} is not a function")
    return found


@dataclass(frozen=True)
class Python(InProcessTarget):
    reference: str
    given: UserPass | None = None
    """The pass itself, when it comes through the API and may not be importable. It is not stored."""

    flag = "--python"

    @staticmethod
    def of(function: UserPass) -> Python:
        return Python(f"{function.__module__}:{getattr(function, '__qualname__', 'pass')}", function)

    def works(self) -> Sequence[Work]:
        user_pass = self.given or _load(self.reference)

        def work(function: Function, remarks: list[Remark]) -> Function:
            result = user_pass(function)
            if isinstance(result, str):
                return parse_function(result, "the pass's output")
            return result if isinstance(result, Function) else function

        return [work]

    @property
    def words(self) -> tuple[str, ...]:
        return (self.flag, self.reference)

    @property
    def name(self) -> str:
        return self.reference.rpartition(":")[2]

    @property
    def version(self) -> str:
        return f"Python {sys.version_info.major}.{sys.version_info.minor}"

    @property
    def files(self) -> tuple[Path, ...]:
        code = getattr(inspect.unwrap(self.given or _load(self.reference)), "__code__", None)
        return (Path(code.co_filename),) if code and os.path.exists(code.co_filename) else ()

    def check(self) -> None:
        self.works()

    def to_json(self) -> dict[str, str]:
        return {"type": "python", "reference": self.reference}
