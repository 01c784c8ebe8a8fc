"""Makes targets from command-line flags and from their stored form."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from loopfuzz.fuzz.targets.builtin import Builtin
from loopfuzz.fuzz.targets.embedded import Embedded, host_options
from loopfuzz.fuzz.targets.machines import option_name
from loopfuzz.fuzz.targets.opt import Opt, normalize_arguments
from loopfuzz.fuzz.targets.python import Python
from loopfuzz.fuzz.targets.target import Target
from loopfuzz.fuzz.targets.varying import Varying
from loopfuzz.ir.errors import InputError
from loopfuzz.passes.catalog import PASSES, passes_for

_TYPES: dict[str, type[Target]] = {
    kind.__name__.lower(): kind for kind in (Builtin, Embedded, Opt, Python, Varying)
}


def _listed(text: str | None) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, (text or "").split(","))))


def _embedded(passes: str, extra: Sequence[str]) -> Target:
    given = {option_name(option) for option in extra}
    machine = (
        []
        if "mtriple" in given
        else [option for option in host_options() if option_name(option) not in given]
    )
    return Embedded(_listed(passes.lstrip("-")) or ("O2",), (*machine, *extra))


def _opt(command: str, extra: Sequence[str]) -> Target:
    try:
        binary, *arguments = *shlex.split(command), *extra
    except ValueError as error:
        raise InputError(f"cannot read --opt {command!r}: {error}") from None
    return Opt(binary, normalize_arguments(arguments)) if arguments else Varying(binary)


def choose_target(
    builtin: str | None = None,
    plant: str | None = None,
    python: str | None = None,
    llvm: str | None = None,
    opt: str | None = None,
    extra: Sequence[str] = (),
) -> Target | None:
    """The target that these flags name, tried once; None if they name none. `extra` is what follows `--`."""
    given = {"--builtin or --plant": builtin or plant, "--python": python, "--llvm": llvm, "--opt": opt}
    if len(flags := [flag for flag, value in given.items() if value]) > 1:
        raise InputError(f"choose one target, not both {flags[0]} and {flags[1]}")
    if extra and not (opt or llvm):
        raise InputError(f"unexpected argument '{extra[0]}': only --opt and --llvm take more")
    target: Target
    if builtin or plant:
        planted = _listed(plant and plant.upper())
        target = Builtin(_listed(builtin) or tuple(passes_for(planted)), planted, mixed=not builtin)
    elif python:
        target = Python(python)
    elif llvm:
        target = _embedded(llvm, extra)
    elif opt:
        target = _opt(opt, extra)
    else:
        return None
    target.check()
    return target


def default_targets() -> tuple[Target, ...]:
    return Builtin(PASSES, mixed=True), Embedded(("O2",))


def target_from_json(data: Mapping[str, Any]) -> Target:
    try:
        fields = {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()}
        return _TYPES[str(fields.pop("type"))](**fields)
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"not the description of a target: {data}") from None
