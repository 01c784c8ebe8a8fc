"""Options that several commands share."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from loopfuzz.fuzz.targets.target import Target

Builtin = Annotated[
    str | None,
    typer.Option(metavar="PASSES", help="Target: our passes licm, fuse, vectorize, scev-expand, predicate."),
]
Plant = Annotated[
    str | None, typer.Option(metavar="BUGS", help="Target: our passes with planted bugs, such as I2,F3.")
]
Python = Annotated[str | None, typer.Option(metavar="MODULE:FUNCTION", help="Target: a pass of your own.")]
Llvm = Annotated[
    str | None,
    typer.Option(metavar="PASSES", help="Target: the embedded LLVM at O1, O2 or O3, or its single passes."),
]
Opt = Annotated[
    str | None,
    typer.Option(metavar="COMMAND", help="Target: an opt with its arguments, which may instead follow --."),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Worker processes.  [default: one a core]"),
]
Memory = Annotated[
    int, typer.Option(min=64, metavar="MB", help="A worker that grows by more than this is stopped.")
]
Func = Annotated[
    list[str] | None,
    typer.Option("--func", "-func", metavar="NAME", help="Only this function; may be repeated."),
]
Junit = Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML here.")]
File = Annotated[Path, typer.Argument(metavar="FILE", help="A .ll or .bc file, or - for standard input.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="OUT", help="Write here, not to standard output.")
]

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SPAN = r"(\d+(?:\.\d+)?|\.\d+)([smhd]|$)"


def seconds(text: str) -> float:
    """A duration such as `90`, `30s`, `1.5h` or `1h30m`."""
    text = str(text).strip().lower()
    spans = re.findall(_SPAN, text) if re.fullmatch(f"(?:{_SPAN})+", text) else []
    total = sum(float(number) * _UNITS[unit] for number, unit in spans)
    if not 0 < total < 1e8:
        raise typer.BadParameter(f"'{text}' is not a duration such as 90, 30s, 10m or 8h")
    return total


def target(context: typer.Context, *flags: str | None) -> Target | None:
    """The one target that --builtin, --plant, --python, --llvm and --opt name, in this order, if any."""
    if not any(flags) and not context.obj[1]:
        return None
    from loopfuzz.fuzz.targets.choose import choose_target

    builtin, plant, python, llvm, opt = flags
    chosen = choose_target(builtin, plant, python, llvm, opt, context.obj[1])
    assert chosen
    chosen.transform([])  # an opt without arguments refuses now, rather than once for each file
    return chosen


def emit(text: str, output: Path | None) -> None:
    data = text.encode(errors="surrogateescape")
    if output is None or str(output) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
    else:
        output.write_bytes(data)
