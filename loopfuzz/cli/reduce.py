"""`loopfuzz reduce`"""

import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from loopfuzz.cli import options
from loopfuzz.cli.status import Status, complain, finish
from loopfuzz.ir.errors import InputError


def reduce(
    context: Context,
    file: options.File,
    builtin: options.Builtin = None,
    plant: options.Plant = None,
    python: options.Python = None,
    llvm: options.Llvm = None,
    opt: options.Opt = None,
    test: Annotated[
        Path | None,
        Option(
            metavar="SCRIPT", exists=True, help="In place of a target: exits with 0 on an interesting file."
        ),
    ] = None,
    output: options.Output = None,
    func: options.Func = None,
    time: Annotated[
        float | None, Option(parser=options.seconds, metavar="DURATION", help="Stop after so much CPU time.")
    ] = None,
    memory: options.Memory = 2048,
) -> None:
    """Shrink a file on which a target fails. Ctrl-C keeps the best so far."""
    from tempfile import TemporaryDirectory

    from loopfuzz.cases import File, Selection
    from loopfuzz.fuzz.campaign.worker import Died, Worker
    from loopfuzz.reducing import Reduced, reduce_file

    target = options.target(context, builtin, plant, python, llvm, opt)
    if not (judge_by := target or test) or (target and test):
        raise InputError("give either a target, such as --llvm O2, or --test SCRIPT")
    if output and not output.parent.is_dir():
        raise InputError("no such folder", str(output.parent))
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory(prefix="loopfuzz-") as folder, closing(Worker(memory)) as worker:
        best = Path(folder, "best.json")
        try:
            worker.call(reduce_file, File.at(file), Selection(tuple(func or ())), judge_by, time, best)
        except (KeyboardInterrupt, Died) as error:
            worker.close()
            if not best.exists():
                finish(
                    [complain(f"{str(error) or 'interrupted'} before a failure was seen", Status.NO_ANSWER)]
                )
            complain(f"{str(error) or 'interrupted'}; this is the best so far", Status.OK)
        finally:
            signal.signal(signal.SIGTERM, previous)
        reduced = Reduced.load(best)
    options.emit(reduced.text, output)
    print(
        f"from {reduced.before} instructions to {reduced.after}\n{reduced.account}".rstrip(), file=sys.stderr
    )
