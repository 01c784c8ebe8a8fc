"""Steps that remove arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from loopfuzz.fuzz.shrink.draft import (
    Draft,
    Edit,
    chunks,
    number,
)
from loopfuzz.ir.module import Function
from loopfuzz.ir.types import PointerType
from loopfuzz.ir.values import (
    Argument,
    Value,
)


def _drop_arguments(
    names: Sequence[str], by: Callable[[Draft, Argument], Value | None], draft: Draft
) -> None:
    for argument in filter(None, map(draft.arguments.get, names)):
        if argument.users and (value := by(draft, argument)):
            argument.replace_uses_with(value)
        if not argument.users:
            draft.function.arguments.remove(argument)


def drop_unused_arguments(function: Function) -> Iterator[Edit]:
    unused = [argument.name for argument in function.arguments if not argument.users]
    return (partial(_drop_arguments, names, lambda draft, argument: None) for names in chunks(unused))


def drop_arguments(function: Function) -> Iterator[Edit]:
    def by_other(name: str, draft: Draft, argument: Argument) -> Value:
        return draft.arguments[name]

    def by_number(value: int, draft: Draft, argument: Argument) -> Value | None:
        return number(argument.type, value)

    for argument in reversed(function.arguments):
        for value in () if isinstance(argument.type.scalar, PointerType) else (0, 1):
            yield partial(_drop_arguments, [argument.name], partial(by_number, value))
        for other in [
            other for other in function.arguments if other is not argument and other.type is argument.type
        ][:3]:
            yield partial(_drop_arguments, [argument.name], partial(by_other, other.name))
