"""`loopfuzz replay`"""

from __future__ import annotations

import json
from collections import Counter
from contextlib import closing
from pathlib import Path

from click import argument, command, option

from loopfuzz.cli import options
from loopfuzz.cli.status import Status, complain, gravest
from loopfuzz.ir.errors import InputError

_STATUS = {"fixed": Status.OK, "still failing": Status.FOUND, "bad input": Status.BAD_INPUT}


@command(cls=options.Command)
@argument("paths", nargs=-1, required=True, type=options.PATH, metavar="PATH...")
@option("--opt", multiple=True, metavar="OPT", help="Use this binary, not the recorded one; may be repeated.")
@options.jobs
@option("--json", "as_json", is_flag=True, help="One object a line for each finding and binary.")
def replay(paths: tuple[Path, ...], opt: tuple[str, ...], jobs: int | None, as_json: bool) -> Status:
    """Rerun a finding, or all below a folder: still failing, or fixed."""
    from loopfuzz.fuzz.campaign.pool import LocalPool
    from loopfuzz.fuzz.report.results import describe, result_json
    from loopfuzz.fuzz.targets.binary import binary_at
    from loopfuzz.fuzz.triage.finding import finding_folders
    from loopfuzz.replaying import replay_all

    for binary in opt:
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
                account = account if len(folders) == 1 and len(opt) < 2 else account.splitlines()[0]
                print(*filter(None, (each.folder, each.binary, each.state, account)), sep=": ", flush=True)
    if counts.total() != 1 and not as_json:
        print(", ".join(f"{count} {state}" for state, count in counts.most_common()) or "no findings")
    return gravest(_STATUS.get(state, Status.NO_ANSWER) for state in counts)
