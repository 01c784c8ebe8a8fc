"""Writes `main.ll`, which shows a finding under `lli` with no help from loopfuzz.

If native execution shows the difference, it holds the two functions as they are. Otherwise it holds them with
poison, UB, guards and calls made explicit. Either is run here once, and kept only if it shows a difference.
"""

from __future__ import annotations

import ctypes
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from loopfuzz.fuzz.check.result import Witness
from loopfuzz.fuzz.shrink.witness import argument_lanes
from loopfuzz.fuzz.targets.process import run_forked
from loopfuzz.fuzz.targets.target import SECONDS
from loopfuzz.fuzz.triage.explicit import ExplicitFunction, locate_function
from loopfuzz.fuzz.triage.lit import both_functions
from loopfuzz.fuzz.triage.scene import Scene, Writer
from loopfuzz.ir.clone import extract
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.execute.host import Host
from loopfuzz.ir.execute.inputs import Pointer, Scalar
from loopfuzz.ir.module import Function, Module
from loopfuzz.ir.semantics.emitter import Guards
from loopfuzz.ir.semantics.pair import lower_pair
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.text.printer import ModuleWriter, print_function
from loopfuzz.ir.types import VOID, FloatType, IntType, Type, VectorType
from loopfuzz.ir.values import TRUE, ConstFloat, const_int, zero

_FOLDER = Path(__file__).parent
_NEVER_TAKEN = ("experimental.guard", "experimental.deoptimize", "experimental.widenable.condition")
_NATIVE = "; lli -O0 main.ll\n; Runs the source and the target, as they are, on the witness."
_EXPLICIT = """; lli -O0 main.ll
; Plain execution cannot be relied on to show this finding. So @run.src and @run.tgt are the source and the
; target on the witness, lane by lane, with a poison bit beside each value and a test for each kind of UB."""


@dataclass(frozen=True, slots=True)
class MainProgram:
    text: str
    output: str
    """What it prints before it exits with status 1."""
    native: bool


def _for_host(function: Function) -> Function:
    """Without its CPU, and without its guards, which all pass on a witness that runs natively."""
    function = extract(function)
    function.attributes = {"noinline": "", "optnone": ""}  # or lli runs loop passes of its own on it
    function.keywords = ()
    for call in [
        instruction for instruction in function.instructions() if instruction.intrinsic in _NEVER_TAKEN
    ]:
        if call.type is not VOID:
            call.replace_uses_with(TRUE if "widenable" in call.intrinsic else zero(call.type))
        call.erase()
    module = function.module
    module.functions = {name: f for name, f in module.functions.items() if f.intrinsic not in _NEVER_TAKEN}
    return function


def _scalar(scene: Scene, writer: ModuleWriter, type: Type, value: Scalar) -> str:
    if isinstance(value, Pointer) and value.region is not None:
        return f"{type} getelementptr (i8, ptr @memory, i64 {scene.offset(value.region, value.address)})"
    bits = value if isinstance(value, int) else 0
    if isinstance(type, IntType):
        return writer.typed(const_int(type, bits))
    return writer.typed(ConstFloat(type, bits) if isinstance(type, FloatType) else zero(type))


def _caller(scene: Scene, writer: ModuleWriter, function: Function, name: str) -> str:
    arguments = []
    for argument, lanes in zip(function.arguments, argument_lanes(scene.input, function), strict=True):
        listed = ", ".join(_scalar(scene, writer, *lane) for lane in lanes)
        arguments.append(f"{argument.type} <{listed}>" if isinstance(argument.type, VectorType) else listed)
    a, type, scalar = Writer(), function.result, function.result.scalar
    call = f"call {type} @{name}({', '.join(arguments)})"
    a.do(call if type is VOID else f"%result = {call}")
    scene.say(a, "returns")
    for lane in filter(
        scene.is_shown, range(type.count if isinstance(type, VectorType) else type is not VOID)
    ):
        if not isinstance(scalar, IntType | FloatType):
            raise Unsupported(f"a result of type {type}")
        value = a.let(f"extractelement {type} %result, i32 {lane}") if type is not scalar else "%result"
        value = (
            a.let(f"bitcast {scalar} {value} to i{scalar.bits}") if isinstance(scalar, FloatType) else value
        )
        scene.show(a, value, "false", scalar, scalar.bits)
    scene.show_memory(a, shadowed=False)
    a.do("call void @finish()")
    a.do("unreachable")
    return a.function(f"void @run.{name}()")


def _native_text(source: Function, target: Function, witness: Witness, release: int) -> str:
    input = witness.input
    scene = Scene(lower_pair(source, target, guards=Guards.STRICT), input, whole_objects=True)
    functions, writer = (_for_host(source), _for_host(target)), ModuleWriter(release)
    for module in (function.module for function in functions):
        for name, variable in module.variables.items():
            region = input.globals.get(name)
            offset = scene.size if region is None else scene.offset(region, input.regions[region].start)
            writer[variable] = f"getelementptr (i8, ptr @memory, i64 {offset})"
        module.variables = {}
    parts = both_functions(writer, *functions)[1]
    parts += [_caller(scene, writer, f, name) for f, name in zip(functions, ("src", "tgt"), strict=True)]
    return f"{_NATIVE}\n\n{writer.assemble(Module(), [], parts + scene.globals(shadowed=False))}"


def _explicit_text(source: Function, target: Function, witness: Witness, guards: Guards) -> str:
    input = witness.input
    scene = Scene(lower_pair(source, target, input.vscale, guards), input, whole_objects=False)
    parts = [ExplicitFunction(scene, side).write() for side in scene.sides]
    runtime = (_FOLDER / "explicit.ll").read_text().rstrip()
    return (
        "\n\n".join([_EXPLICIT, *parts, locate_function(scene), *scene.globals(shadowed=True), runtime])
        + "\n"
    )


def _tried(body: str, native: bool, release: int) -> MainProgram | None:
    text = f"{body}\n{(_FOLDER / 'harness.ll').read_text()}"
    undeclared = [f for f in parse_module(text).functions.values() if f.intrinsic and not f.line]
    text += "\n" + "".join(print_function(function, release) for function in undeclared)

    def run() -> str:
        os.dup2(2, 1)
        host = Host(optimisation=0)
        host.add(text)
        ctypes.CFUNCTYPE(ctypes.c_int)(host.address("main"))()
        return ""

    result = run_forked(run, SECONDS)
    return (
        MainProgram(text, result.log, native)
        if result.status == 1 and result.log.endswith("differ.\n")
        else None
    )


def main_program(source: Function, target: Function, witness: Witness, release: int) -> MainProgram | None:
    """None if the difference is in something that it cannot show, such as a broken `noalias` promise."""
    with suppress(Unsupported):
        if witness.native and (
            found := _tried(_native_text(source, target, witness, release), True, release)
        ):
            return found
    has_guards = any(function.intrinsic in _NEVER_TAKEN for function in source.module.functions.values())
    for guards in (Guards.FREE, Guards.COUNTED)[: 1 + has_guards]:
        with suppress(Unsupported):
            if found := _tried(_explicit_text(source, target, witness, guards), False, release):
                return found
    return None
