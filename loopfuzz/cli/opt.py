"""`loopfuzz opt`"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from click import command, option

from loopfuzz.cli import options
from loopfuzz.cli.status import Status, complain
from loopfuzz.ir.errors import InputError

if TYPE_CHECKING:
    from loopfuzz.fuzz.targets.target import Target


@command(cls=options.TargetCommand)
@options.file
@option("--remarks", is_flag=True, help="Say on standard error what each pass did, or why it refused.")
@options.output
def opt(file: Path, target: Target | None, remarks: bool, output: Path | None) -> Status:
    """Print what a target makes of a file."""
    from loopfuzz.cases import File
    from loopfuzz.fuzz.targets.target import FAILURES
    from loopfuzz.fuzz.targets.target import Status as Fate
    from loopfuzz.ir.verify import require_valid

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
    if result.status is Fate.CHANGED:
        return Status.OK
    sys.stderr.write(result.log)
    status = Status.FOUND if result.status in FAILURES else Status.NO_ANSWER
    return complain(f"{result.status}: {result.reason}", status)
