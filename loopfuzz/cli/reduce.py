"""`loopfuzz reduce`"""

from __future__ import annotations

import signal
import sys
from contextlib import closing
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
@option("--test", type=options.EXISTING, metavar="SCRIPT", help="In place of a target: 0 means interesting.")
@options.output
@options.func
@option("--time", type=options.seconds, metavar="DURATION", help="Stop after so much CPU time.")
@options.memory
def reduce(
    file: Path,
    target: Target | None,
    test: Path | None,
    output: Path | None,
    func: tuple[str, ...],
    time: float | None,
    memory: int,
) -> Status:
    """Shrink a file on which a target fails. Ctrl-C keeps the best so far."""
    from tempfile import TemporaryDirectory

    from loopfuzz.cases import File, Selection
    from loopfuzz.fuzz.campaign.worker import Died, Worker
    from loopfuzz.reducing import Reduced, reduce_file

    if not (judge_by := target or test) or (target and test):
        raise InputError("give either a target, such as --llvm O2, or --test SCRIPT")
    if output and not output.parent.is_dir():
        raise InputError("no such folder", str(output.parent))
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory(prefix="loopfuzz-") as folder, closing(Worker(memory)) as worker:
        best = Path(folder, "best.json")
        try:
            worker.call(
                reduce_file, File.at(file), Selection(options.function_names(func)), judge_by, time, best
            )
        except (KeyboardInterrupt, Died) as error:
            worker.close()
            if not best.exists():
                return complain(f"{str(error) or 'interrupted'} before a failure was seen", Status.NO_ANSWER)
            complain(f"{str(error) or 'interrupted'}; this is the best so far", Status.OK)
        finally:
            signal.signal(signal.SIGTERM, previous)
        reduced = Reduced.load(best)
    options.emit(reduced.text, output)
    print(
        f"from {reduced.before} instructions to {reduced.after}\n{reduced.account}".rstrip(), file=sys.stderr
    )
    return Status.OK
