"""`loopfuzz opt`"""

import sys
from typing import Annotated

from typer import Context, Option

from loopfuzz.cli import options
from loopfuzz.cli.status import Status, complain, finish
from loopfuzz.ir.errors import InputError


def opt(
    context: Context,
    file: options.File,
    builtin: options.Builtin = None,
    plant: options.Plant = None,
    python: options.Python = None,
    llvm: options.Llvm = None,
    opt: options.Opt = None,
    remarks: Annotated[
        bool, Option("--remarks", help="Say on standard error what each pass did, or why it refused.")
    ] = False,
    output: options.Output = None,
) -> None:
    """Print what a target makes of a file."""
    from loopfuzz.cases import File
    from loopfuzz.fuzz.targets.target import FAILURES
    from loopfuzz.fuzz.targets.target import Status as Fate
    from loopfuzz.ir.verify import require_valid

    target = options.target(context, builtin, plant, python, llvm, opt)
    if not target:
        raise InputError("name a target, such as --builtin licm or --llvm O2")
    module = File.at(file).read()
    for function in module.definitions:
        if not function.unsupported:
            require_valid(function)
        elif target.opt_arguments is None:
            complain(f"@{function.name} is left as it is: unsupported: {function.unsupported}", Status.OK)
    result = target.transform_module(module, remarks)
    for remark in result.remarks if remarks else ():
        print(remark.text or remark.key, file=sys.stderr)
    options.emit(result.text, output)
    if result.status is not Fate.CHANGED:
        sys.stderr.write(result.log)
        finish(
            [
                complain(
                    f"{result.status}: {result.reason}",
                    Status.FOUND if result.status in FAILURES else Status.NO_ANSWER,
                )
            ]
        )
