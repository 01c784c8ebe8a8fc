"""The machines that LLVM is asked to optimise for."""

from __future__ import annotations

from collections.abc import Sequence

X86 = "x86_64-unknown-linux-gnu"
AARCH64 = "aarch64-unknown-linux-gnu"
LAYOUTS = {
    X86: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    AARCH64: "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128",
}
"""Releases up to 16 do not infer these from the triple, and widen no counter without them."""


def option_name(argument: str) -> str:
    return argument.lstrip("-").partition("=")[0]


def option_value(arguments: Sequence[str], name: str) -> str:
    """The value of the last `-name=value`, or ""."""
    values = [argument.partition("=")[2] for argument in arguments if option_name(argument) == name]
    return values[-1] if values else ""
