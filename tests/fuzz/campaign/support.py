import json
import subprocess
import time
from pathlib import Path

from tests.loopfuzz.support import loopfuzz


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return not state.strip() or state.strip().startswith("Z")


def fuzz(*arguments, out="out", jobs=1):
    return loopfuzz("fuzz", "--out", out, "--jobs", jobs, "--solver-share", 0, *arguments)


def summary(out="out"):
    return json.loads(Path(out, "summary.json").read_text())


def findings(out="out"):
    paths = sorted(Path(out).glob("findings/*/finding.json"))
    return {path.parent.name: json.loads(path.read_text()) for path in paths}


def outcome(out="out"):
    """What must not depend on how the campaign was run."""
    numbers = {
        key: summary(out)[key] for key in ("programs", "instructions", "changed", "verdicts", "remarks")
    }
    return numbers, {name: (found["seed"], found["count"]) for name, found in findings(out).items()}


def children(pid):
    table = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True).stdout
    return [
        child for child, parent in (map(int, line.split()) for line in table.splitlines()) if parent == pid
    ]
