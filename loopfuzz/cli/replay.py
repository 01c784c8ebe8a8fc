"""`loopfuzz replay`"""

import json
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from loopfuzz.cli import options
from loopfuzz.cli.status import Status, complain, finish
from loopfuzz.ir.errors import InputError

_STATUS = {"fixed": Status.OK, "still failing": Status.FOUND, "bad input": Status.BAD_INPUT}


def replay(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="A finding's folder, or one above several.")
    ],
    opt: Annotated[
        list[str] | None,
        Option(metavar="OPT", help="Use this binary in place of the recorded one; may be repeated."),
    ] = None,
    jobs: options.Jobs = None,
    as_json: Annotated[bool, Option("--json", help="One object a line for each finding and binary.")] = False,
) -> None:
    """Rerun findings, and say of each whether it is still failing or fixed."""
    from loopfuzz.fuzz.campaign.pool import LocalPool
    from loopfuzz.fuzz.report.results import describe, result_json
    from loopfuzz.fuzz.targets.binary import binary_at
    from loopfuzz.fuzz.triage.finding import finding_folders
    from loopfuzz.replaying import replay_all

    for binary in opt or ():
        binary_at(binary)
    folders = [folder for path in paths for folder in finding_folders(path)]
    if not folders and not any((path / "summary.json").exists() for path in paths):
        raise InputError("holds no finding", str(paths[0]))
    counts: Counter[str] = Counter()
    with closing(LocalPool(jobs)) as pool:
        for each in replay_all(folders, opt or (None,), pool):
            counts[each.state] += 1
            if isinstance(each.result, InputError):
                complain(each.result, Status.BAD_INPUT)
            elif as_json:
                line = {
                    **result_json(str(each.folder), "", each.result),
                    "opt": each.binary,
                    "state": each.state,
                }
                print(
                    json.dumps({key: value for key, value in line.items() if key != "function"}), flush=True
                )
            else:
                account = describe(each.result)
                account = account if len(folders) == 1 >= len(opt or ()) else account.splitlines()[0]
                print(*filter(None, (each.folder, each.binary, each.state, account)), sep=": ", flush=True)
    if counts.total() != 1 and not as_json:
        print(", ".join(f"{count} {state}" for state, count in counts.most_common()) or "no findings")
    finish([_STATUS.get(state, Status.NO_ANSWER) for state in counts])
