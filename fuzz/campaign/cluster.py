"""Workers on many machines, through Dask. The jobs are those of the local pool.

Each of Dask's threads is lent a worker process of its own, so a crash in LLVM never takes down Dask's.
"""

from __future__ import annotations

import logging
import os
import time
from concurrent.futures import CancelledError, Future
from importlib import import_module
from importlib.metadata import version
from typing import Any, TypeVar

from loopfuzz.fuzz.campaign.pool import Job, Lender
from loopfuzz.ir.errors import InputError

T = TypeVar("T")

_lenders: dict[int, Lender] = {}


class ClusterPool:
    def __init__(self, address: str, memory: int) -> None:
        try:
            distributed: Any = import_module("distributed")
        except ImportError:
            raise InputError('--cluster needs Dask: pip install "loopfuzz[cluster]"') from None
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its errors reach us too
        where = {"scheduler_file" if os.path.isfile(address) else "address": address}
        try:
            self._client = distributed.Client(**where, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._address = address
        self._bad_luck = distributed.KilledWorker
        self._executor = self._client.get_executor(pure=False)
        self._memory = memory
        self._release = version("loopfuzz")
        self._size, self._asked = 0, float("-inf")

    @property
    def size(self) -> int:
        if time.monotonic() - self._asked > 2:  # workers join and leave
            try:
                self._size, self._asked = sum(self._client.nthreads().values()), time.monotonic()
            except Exception as error:
                raise self._lost(error) from None
        return self._size

    @property
    def capacity(self) -> int:
        return 2 * self.size

    def submit(self, job: Job[T]) -> Future[T]:
        result: Future[T] = Future()
        self._attempt(job, result)
        return result

    def _attempt(self, job: Job[T], result: Future[T]) -> None:
        def finish(future: Future[T]) -> None:
            error = CancelledError() if future.cancelled() else future.exception()
            if isinstance(
                error, self._bad_luck
            ):  # Dask gives up on a job whose workers died; ours never cause that
                self._attempt(job, result)
            elif error:
                result.set_exception(self._lost(error) if isinstance(error, CancelledError) else error)
            else:
                result.set_result(future.result())

        try:
            self._executor.submit(_run, job, self._memory, self._release).add_done_callback(finish)
        except Exception as error:
            result.set_exception(self._lost(error))

    def _lost(self, error: BaseException) -> InputError:
        return InputError(
            f"lost the scheduler ({type(error).__name__}); the same command resumes", self._address
        )

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()


def _run(job: Job[T], memory: int, release: str) -> T:
    if (found := version("loopfuzz")) != release:
        raise InputError(f"a worker of the cluster has loopfuzz {found}, and this machine has {release}")
    return _lenders.setdefault(memory, Lender(memory)).run(job)
