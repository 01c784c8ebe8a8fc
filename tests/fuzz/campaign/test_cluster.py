"""A real scheduler and real workers, on loopback."""

import os
import subprocess
import sys
from contextlib import ExitStack
from json import loads
from pathlib import Path

import pytest

from tests.fuzz.campaign.support import children, fuzz, gone, outcome, wait_until

pytest.importorskip("distributed")

CAMPAIGN = ("--plant", "I8", "--seed", "1", "--count", "50", "--no-shrink")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def test_a_cluster_that_loses_a_worker_finds_what_one_machine_does():
    with ExitStack() as stack:

        def start(*words):
            quiet = subprocess.DEVNULL
            process = stack.enter_context(
                subprocess.Popen([sys.executable, "-m", *words], stdout=quiet, stderr=quiet)
            )
            stack.callback(process.kill)
            return process

        start("dask", "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", "scheduler.json")
        file = Path("scheduler.json")
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = loads(file.read_text())["address"]
        worker = (
            "dask",
            "worker",
            address,
            *LOOPBACK,
            "--no-nanny",
            "--nthreads",
            "1",
            "--local-directory",
            os.getcwd(),
        )
        campaign = start(
            "loopfuzz", "fuzz", *CAMPAIGN, "--solver-share", "0", "--cluster", address, "--out", "many"
        )
        first = start(*worker)
        lent = wait_until(lambda: children(first.pid))
        first.kill()
        start(*worker)
        assert campaign.wait(120) == 1
    wait_until(lambda: all(map(gone, lent)))
    fuzz(*CAMPAIGN)
    assert outcome("many") == outcome()
