import ctypes
import os
import signal
import subprocess
import threading
import time
from concurrent.futures import CancelledError
from contextlib import closing

import pytest

from loopfuzz.fuzz.campaign.pool import LocalPool
from loopfuzz.fuzz.campaign.worker import Cause, Died, Worker, step
from tests.fuzz.campaign.support import gone, wait_until


@pytest.fixture
def worker():
    with closing(Worker(memory=100)) as worker:
        yield worker


def abort():
    step("program 7")
    os.write(2, b"Assertion failed\n")
    os.abort()


def segfault():
    step("program 7")
    ctypes.string_at(0)


def spin():
    step("program 7", cpu=0.1)
    while True:
        pass


def sleep():
    step("program 7", wall=0.1)
    time.sleep(60)


def grow():
    step("program 7")
    ballast = b"x" * (200 << 20)
    time.sleep(60)
    return ballast


def be_killed():
    step("program 7")
    os.kill(os.getpid(), signal.SIGKILL)


def start_child():
    return subprocess.Popen(["sleep", "60"]).pid


def leak(megabytes, kept=[]):  # noqa: B006
    kept.append(b"x" * (megabytes << 20))
    return os.getpid()


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (abort, Cause.CRASH),
        (segfault, Cause.CRASH),
        (spin, Cause.HANG),
        (sleep, Cause.DEADLINE),
        (grow, Cause.MEMORY),
        (be_killed, Cause.KILLED),
    ],
)
def test_a_death_is_pinned_to_its_step_and_the_worker_is_replaced(worker, work, cause):
    first = worker.call(os.getpid)
    with pytest.raises(Died) as death:
        worker.call(work)
    assert (death.value.cause, death.value.step) == (cause, "program 7")
    assert ("Assertion failed" in death.value.output) == (work is abort)
    assert worker.call(os.getpid) not in (first, os.getpid())


def test_an_exception_comes_back_and_the_worker_stays_warm(worker):
    first = worker.call(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        worker.call(int, "x")
    assert worker.call(os.getpid) == first


def test_a_leaking_worker_retires_between_calls(worker):
    pids = [worker.call(leak, 30) for _ in range(3)]
    assert pids[0] == pids[1] != pids[2]


def test_children_die_with_their_worker(worker):
    child = worker.call(start_child)
    with pytest.raises(Died):
        worker.call(be_killed)
    wait_until(lambda: gone(child))


def test_closing_a_pool_ends_the_call_that_is_under_way():
    pool, pids, started = LocalPool(1), [], threading.Event()

    def job(worker):
        pids.append(worker.call(os.getpid))
        started.set()
        worker.call(time.sleep, 60)

    future = pool.submit(job)
    assert started.wait(30)
    pool.close()
    with pytest.raises(CancelledError):
        future.result(30)
    wait_until(lambda: gone(pids[0]))
