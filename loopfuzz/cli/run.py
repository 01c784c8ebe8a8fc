"""`loopfuzz run`"""

from typing import Annotated

from typer import Argument, Context, Option

from loopfuzz.cli import options


def run(
    context: Context,
    file: options.File,
    arguments: Annotated[
        list[str] | None, Argument(metavar="[ARG]...", help="One value for each parameter.")
    ] = None,
    func: Annotated[str | None, Option(metavar="NAME", help="Which function, if there are several.")] = None,
    trace: Annotated[bool, Option("--trace", help="Show each instruction with its value.")] = False,
) -> None:
    """Interpret a function, showing poison and UB."""
    from loopfuzz.cases import File, one_function
    from loopfuzz.fuzz.check.run import run_function
    from loopfuzz.ir.verify import require_valid

    function = one_function(File.at(file).read(), func)
    if function.unsupported:
        raise function.unsupported
    require_valid(function)
    for line in run_function(function, [*(arguments or ()), *context.obj[1]], trace):
        print(line)
