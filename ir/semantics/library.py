"""The C library: the functions whose meaning we know, and the many more whose meaning LLVM knows."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from string import Template

from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.module import Function, GlobalVariable, Module
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.values import Aggregate, ConstInt

_LIBRARY = re.compile(
    r"""__\w+ | _Z(n[wa]|d[la]|St9terminate)\w* | (str|stp|wcs|mem)[a-z0-9_]{2,12} | b(cmp|copy|zero)
    | (m|c|re|v|pv|aligned_|vec_m|vec_c|vec_re)alloc(f|array)? | posix_memalign | (vec_)?free
    | v?(f|s|sn|as)?i?(printf|scanf) | f?(put|get)(c|s|char)(_unlocked)? | ato(i|l|ll|f) | l{0,2}abs | f[fl]sl{0,2}
    | f(open|dopen|close|read|write|seeko?|tello?|flush|eof|error|ileno|stat)(64|_unlocked)? | perror | qsort
    | is(digit|ascii) | toascii | abort | _?[eE]xit | atexit | getenv | (hton|ntoh)[ls] | p?(read|write) | open
    | (a?(sin|cos|tan)h? | atan2 | sincos | (exp|log)(2|10|m1|1p|b)? | pow | sqrt | cbrt | hypot | erf | [lt]gamma
      | [fc]abs | floor | ceil | trunc | l{0,2}(round|rint) | roundeven | nearbyint | f(min|max|mod|dim|ma)
      | copysign | ldexp | frexp | modf | ilogb | scalbl?n | remainder | remquo | nan | next(after|toward))[fl]?""",
    re.VERBOSE,
)

_FOR_LONG = {"ffsl": ("ffs", "ffsll"), "labs": ("abs", "llabs")}


def is_known_to_llvm(name: str) -> bool:
    """Whether LLVM may fold, merge, drop or exchange calls to a function of this name."""
    return bool(_LIBRARY.fullmatch(name))


def is_plain_output(call: Instruction) -> bool:
    """Whether it is one of the calls that programs show their results with, and that LLVM leaves alone."""
    assert call.callee
    format = call.arguments[0] if call.callee.name == "printf" and call.arguments else None
    if isinstance(format, GlobalVariable) and format.constant and isinstance(format.initializer, Aggregate):
        text = "".join(
            chr(byte.value % 256) for byte in format.initializer.elements if isinstance(byte, ConstInt)
        )
        return bool(re.search(r"%[-+ #.\dlhz]*[diuxXfge]", text.partition("\0")[0]))
    return call.callee.name in ("putchar", "exit")


@cache
def _module(pointer_bits: int) -> Module:
    text = files(__package__).joinpath("library.ll").read_text()
    module = parse_module(Template(text).substitute(size=f"i{pointer_bits}"))
    for function in module.definitions:
        for instruction in function.instructions():
            instruction.line = 0
    return module


def definition(declaration: Function, pointer_bits: int) -> Function | None:
    """Our body for a declared function, if we have one."""
    if declaration.blocks or not is_known_to_llvm(declaration.name):
        return None
    known = map(_module(pointer_bits).functions.get, _FOR_LONG.get(declaration.name, [declaration.name]))
    return next((body for body in known if body and body.signature is declaration.signature), None)
