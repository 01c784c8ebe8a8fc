"""Many workers. A job is a function that is lent one, and deals with its deaths."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Protocol, TypeVar

from loopfuzz.fuzz.campaign.worker import MEMORY_LIMIT, Worker

T = TypeVar("T")

Job = Callable[[Worker], T]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many jobs can run at once just now."""

    @property
    def capacity(self) -> int:
        """How many jobs should be under way, so that no worker waits for the next."""

    def submit(self, job: Job[T]) -> Future[T]: ...

    def close(self) -> None:
        """Abandon the jobs that are under way."""


class Lender:
    """Keeps one worker for each thread that asks, so that workers stay warm from job to job."""

    def __init__(self, memory: int = MEMORY_LIMIT) -> None:
        self._memory = memory
        self._workers: dict[int, Worker] = {}
        self._closed = False

    def run(self, job: Job[T]) -> T:
        thread = threading.get_ident()
        if thread not in self._workers:
            self._workers[thread] = Worker(self._memory)
        if self._closed:
            raise CancelledError
        return job(self._workers[thread])

    def close(self) -> None:
        self._closed = True
        for worker in list(self._workers.values()):
            worker.close()


class LocalPool:
    """Workers on this machine. None is started until a job finds the others busy."""

    def __init__(self, jobs: int | None = None, memory: int = MEMORY_LIMIT) -> None:
        self.size = self.capacity = jobs or available_cores()
        self._lender = Lender(memory)
        self._threads = ThreadPoolExecutor(self.size)

    def submit(self, job: Job[T]) -> Future[T]:
        return self._threads.submit(self._lender.run, job)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._lender.close()


def make_pool(jobs: int | None, memory: int = MEMORY_LIMIT, cluster: str | None = None) -> Pool:
    if cluster is None:
        return LocalPool(jobs, memory)
    from loopfuzz.fuzz.campaign.cluster import ClusterPool

    return ClusterPool(cluster, memory)
