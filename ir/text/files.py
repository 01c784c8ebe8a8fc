"""Reads modules from files."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from loopfuzz.ir.errors import InputError
from loopfuzz.ir.module import Module
from loopfuzz.ir.text.limits import MAX_BYTES
from loopfuzz.ir.text.parser import parse_module

_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_DISASSEMBLE = """
import sys, llvmlite.binding as llvm
try:
    sys.stdout.buffer.write(str(llvm.parse_bitcode(sys.stdin.buffer.read())).encode())
except RuntimeError as error:
    sys.exit(str(error))
"""


def _disassemble(data: bytes, name: str) -> bytes:
    """In a process of its own, since LLVM aborts on some damaged modules."""
    run = subprocess.run(
        [sys.executable, "-P", "-c", _DISASSEMBLE], input=data, capture_output=True, check=False
    )
    if run.returncode:
        lines = run.stderr.decode(errors="replace").strip().splitlines()
        raise InputError(f"unreadable bitcode: {lines[-1] if lines else 'LLVM crashed on it'}", name)
    return run.stdout


def display_name(path: Path | str) -> str:
    return "<stdin>" if str(path) == "-" else str(path)


def read_bytes(path: Path | str) -> bytes:
    """The content of a file, or of standard input if `path` is `-`."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error), display_name(path)) from None
    if len(data) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES >> 20} MiB", display_name(path))
    return data


def _decode(data: bytes, name: str) -> str:
    if data.startswith(_BITCODE):
        data = _disassemble(data, name)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # what redirection writes in Windows PowerShell
        return data.decode("utf-16", errors="replace")
    return data.decode("utf-8-sig", errors="surrogateescape")


def read_text(path: Path | str) -> str:
    """The textual IR in a `.ll` or `.bc` file."""
    return _decode(read_bytes(path), display_name(path))


def module_from_bytes(data: bytes, file: str = "") -> Module:
    return parse_module(_decode(data, file), file)


def read_module(path: Path | str) -> Module:
    return module_from_bytes(read_bytes(path), display_name(path))
