"""Compiles handlers as they are first needed, and owns the memory that they run on."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from loopfuzz.ir.execute import patterns
from loopfuzz.ir.execute.engine import layout
from loopfuzz.ir.execute.engine.assembler import PRELUDE, Assembler
from loopfuzz.ir.execute.host import Buffer, Host

Handler = tuple[Callable[..., None], *tuple[Hashable, ...]]
"""A function of `handlers.py` with its parameters."""


class Jit:
    def __init__(self) -> None:
        self._host = Host(optimisation=1)
        runtime = files(__package__).joinpath("runtime.ll").read_text()
        self._host.add(Template(runtime).substitute(vars(layout) | vars(patterns)))
        word, pointer = ctypes.c_int64, ctypes.c_void_p
        self.resume: Any = ctypes.PYFUNCTYPE(ctypes.c_int32, *[pointer] * 4)(self._host.address("resume"))
        self.differs: Any = ctypes.PYFUNCTYPE(ctypes.c_int32, pointer, word)(self._host.address("differs"))
        self.addresses: dict[Handler, int] = {}
        self.memory = Buffer(4 * layout.ARENA)
        self.machine = Buffer(8 * layout.MACHINE_WORDS)
        self.frames = Buffer(24 * layout.FRAME_SLOTS), Buffer(24 * layout.FRAME_SLOTS)
        self.machine.words[layout.MEMORY] = self.memory.address

    def compile(self, handlers: Iterable[Handler]) -> None:
        """Make sure that each is in `addresses`."""
        new = {
            handler: f"h{len(self.addresses) + n}"
            for n, handler in enumerate({*handlers} - self.addresses.keys())
        }
        texts = []
        for (write, *parameters), name in new.items():
            assembler = Assembler()
            write(assembler, *parameters)
            texts.append(assembler.text(name))
        if texts:
            self._host.add("\n".join([PRELUDE, *texts]))
        self.addresses.update({handler: self._host.address(name) for handler, name in new.items()})


@cache
def _jit_of(thread: int) -> Jit:
    return Jit()


def jit() -> Jit:
    return _jit_of(threading.get_ident())
