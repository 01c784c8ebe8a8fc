"""`loopfuzz run`"""

from __future__ import annotations

from pathlib import Path

from click import argument, command, option

from loopfuzz.cli import options


@command(cls=options.Command, context_settings={"ignore_unknown_options": True})  # -1 is an argument
@options.file
@argument("arguments", nargs=-1, metavar="[ARG]...")
@option("--func", metavar="NAME", help="Which function, if there are several.")
@option("--trace", is_flag=True, help="Show each instruction with its value.")
def run(file: Path, arguments: tuple[str, ...], func: str | None, trace: bool) -> None:
    """Interpret a function, showing poison and UB.

    Each ARG is a value such as 5, -1, true, poison or "<1,2,3,4>"; for a pointer "[1,2,3]", zeros or null.
    """
    from loopfuzz.cases import File, one_function
    from loopfuzz.fuzz.check.run import run_function
    from loopfuzz.ir.verify import require_valid

    function = one_function(File.at(file).read(), func and func.removeprefix("@"))
    if function.unsupported:
        raise function.unsupported
    require_valid(function)
    for line in run_function(function, arguments, trace):
        print(line)
