"""Processes to spread work over: this machine's cores, or a Dask cluster behind the same interface."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Any

from ai.training.cores import cores
from game.options.errors import UserError
from game.options.formatting import duration

SAVING = threading.Lock()  # a job holds it while it writes a file, and its worker is not stopped meanwhile


def time_left(start: float, share_done: float) -> str:
    """At the pace since `start`, which is by `time.monotonic`."""
    return f"{duration(max((time.monotonic() - start) * (1 / share_done - 1), 0))} left"


def _exit_when_closed(lifeline: Connection) -> None:
    wait([lifeline])
    with SAVING:
        os._exit(1)


def _start_worker(lifeline: Connection) -> None:
    """The parent decides what Ctrl-C means. A worker stops when the parent closes the lifeline, or is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()


class _Pool(ProcessPoolExecutor):
    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """A worker that this starts inherits a blocked Ctrl-C, and so prints no traceback for one as it starts up."""
        if sys.platform == "win32":
            return super().submit(job, *args, **kwargs)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(job, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextlib.contextmanager
def _local_workers(count: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")  # never fork: torch's or pygame's threads may be running
    workers_end, parents_end = context.Pipe(duplex=False)
    pool = _Pool(count, context, _start_worker, (workers_end,))
    try:
        yield pool
        pool.shutdown(cancel_futures=True)
    except BrokenExecutor:
        advice = "The same command goes on from here, and with fewer --cores needs less."
        raise UserError(f"A worker's process was killed, perhaps for want of memory. {advice}") from None
    finally:
        parents_end.close()
        pool.shutdown()
        workers_end.close()


@contextlib.contextmanager
def workers(count: int, jobs: int, cluster: str | None = None) -> Iterator[tuple[Executor, int]]:
    """Yields the executor, and how many jobs it runs at once. An exception, such as Ctrl-C's, ends local jobs."""
    if cluster is None:
        count = max(min(count or cores(), jobs), 1)
        with _local_workers(count) as pool:
            yield pool, count
        return
    try:
        from distributed import Client
    except ImportError:
        raise UserError('A cluster needs Dask. In a clone, run: pip install ".[cluster]"') from None
    try:
        client = Client(cluster, timeout=5)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {cluster}: {error}") from error
    with client:
        yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
