"""CPU seconds from a cold start until a campaign finds each planted bug.

python -m bench.planted [--seeds 5] [--first-seed S] [--limit 60] [--shrink] [BUG or LETTER ...]

Each run is a new `loopfuzz fuzz --plant BUG --jobs 1` in an empty folder. Its time includes starting Python,
and that of every process it starts. Exits with 1 if a bug is missed.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from loopfuzz.passes.catalog import PLANTED

_PATIENCE = 4
"""A campaign is stopped by the clock, which on a busy machine runs ahead of its CPU time."""


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def find(bug: str, seed: int, limit: float, shrink: bool) -> tuple[float, str]:
    """The CPU seconds taken, infinite for a miss, and the kind of the finding."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(Path(sys.executable).with_name("loopfuzz")), "fuzz", "--plant", bug, "--out", folder]
        command += [
            "--seed",
            str(seed),
            "--jobs",
            "1",
            "--max-findings",
            "1",
            "--time",
            f"{_PATIENCE * limit}s",
        ]
        start = _children_seconds()
        run = subprocess.run(command + ["--no-shrink"] * (not shrink), capture_output=True, text=True)
        seconds = _children_seconds() - start
        if run.returncode not in (0, 1):
            sys.exit(run.stderr)
        findings = [json.loads(path.read_text()) for path in Path(folder).glob("findings/*/finding.json")]
    return (seconds, findings[0]["kind"]) if findings and seconds <= limit else (math.inf, "missed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bugs", nargs="*")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=random.randrange(10**9))
    parser.add_argument("--limit", type=float, default=60)
    parser.add_argument("--shrink", action="store_true")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    print(f"seeds {seeds.start} to {seeds[-1]}\n{'bug':4}{'median':>8}{'worst':>8}  kinds")
    rows = {}
    for bug in PLANTED:
        if not arguments.bugs or bug.startswith(tuple(arguments.bugs)):
            times, kinds = zip(*(find(bug, s, arguments.limit, arguments.shrink) for s in seeds), strict=True)
            rows[bug] = times
            symptoms = ", ".join(sorted(set(kinds)))
            print(f"{bug:4}{statistics.median(times):8.2f}{max(times):8.2f}  {symptoms}", flush=True)
    everything = [time for times in rows.values() for time in times]
    print(f"{'all':4}{statistics.median(everything):8.2f}{max(everything):8.2f}")
    sys.exit(math.inf in everything)


if __name__ == "__main__":
    main()
