"""What several commands share."""

from __future__ import annotations

import os
import re
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import IntRange, Option, option
from click.core import ParameterSource

from loopfuzz.cli.settings import defaults_for

if TYPE_CHECKING:
    from loopfuzz.fuzz.targets.target import Target

PATH = click.Path(path_type=Path, readable=False)
EXISTING = click.Path(path_type=Path, exists=True)
FOLDER = click.Path(path_type=Path, file_okay=False)
NATURAL, POSITIVE = IntRange(0), IntRange(1)

jobs = option("--jobs", "-j", type=POSITIVE, metavar="N", help="Worker processes; by default one a core.")
memory = option(
    "--memory", type=IntRange(64), default=2048, metavar="MB", help="Stop a worker that grows by more (2048)."
)
func = option("--func", "-func", multiple=True, metavar="NAME", help="Only this function; may be repeated.")
junit = option("--junit", type=PATH, metavar="FILE", help="Write JUnit XML here.")
output = option("--output", "-o", type=PATH, metavar="OUT", help="Write here, not to standard output.")
file = click.argument("file", type=PATH)

_TARGETS = {
    "builtin": ("PASSES", "Target: our passes licm, fuse, vectorize, scev-expand, predicate."),
    "plant": ("BUGS", "Target: our passes with planted bugs, such as I2,F3."),
    "python": ("MODULE:FUNCTION", "Target: a pass of your own."),
    "llvm": ("PASSES", "Target: the embedded LLVM at O1, O2 or O3, or its single passes."),
    "opt": ("COMMAND", "Target: an opt with its arguments, which may instead follow --."),
}
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SPAN = r"(\d+(?:\.\d+)?|\.\d+)([smhd]|$)"


class Command(click.Command):
    """One whose defaults may come from `[tool.loopfuzz]`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            ctx.default_map = defaults_for(ctx)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # click would exit with 1, which says that something was found
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            return 128 + signal.SIGPIPE
        return status


class TargetCommand(Command):
    """One that is given the flags which choose a target as a single parameter, `target`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params[:0] = [
            Option([f"--{flag}"], metavar=m, help=text) for flag, (m, text) in _TARGETS.items()
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        ctx.meta["loopfuzz.extra"] = args[split + 1 :]
        return super().parse_args(ctx, args[:split])

    def invoke(self, ctx: click.Context) -> Any:
        flags = {flag: value for flag in _TARGETS if (value := ctx.params.pop(flag)) is not None}
        typed = {f: v for f, v in flags.items() if ctx.get_parameter_source(f) is ParameterSource.COMMANDLINE}
        if empty := [flag for flag, value in flags.items() if not value.strip(" ,")]:
            raise click.BadParameter("it is empty", ctx, param_hint=f"'--{empty[0]}'")
        ctx.params["target"] = _choose(typed or flags, ctx.meta["loopfuzz.extra"])
        return super().invoke(ctx)


def _choose(flags: dict[str, str], extra: list[str]) -> Target | None:
    if not flags and not extra:
        return None
    from loopfuzz.fuzz.targets.choose import choose_target

    return choose_target(**flags, extra=extra)


def seconds(text: str) -> float:
    """A duration such as `90`, `30s`, `1.5h` or `1h30m`."""
    text = text.strip().lower()
    spans = re.findall(_SPAN, text) if re.fullmatch(f"(?:{_SPAN})+", text) else []
    total: float = sum(float(number) * _UNITS[unit] for number, unit in spans)
    if not 0 < total < 1e8:
        raise ValueError(f"'{text}' is not a duration such as 90, 30s, 10m or 8h")
    return total


def function_names(given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.removeprefix("@") for names in given for name in names.split(","))


def emit(text: str, output: Path | None) -> None:
    data = text.encode(errors="surrogateescape")
    if output is None or str(output) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
    else:
        output.write_bytes(data)
