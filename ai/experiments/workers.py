"""Processes to spread work over: this machine's cores, or a Dask cluster behind the same interface."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor

from ai.training.processes import cores
from game.options.errors import UserError


def _start_worker() -> None:
    """The parent decides what Ctrl-C means. If the parent is killed, its workers stop too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()

    def outlive_nobody() -> None:
        if parent:
            parent.join()
            os._exit(1)

    threading.Thread(target=outlive_nobody, daemon=True).start()


@contextlib.contextmanager
def workers(count: int, jobs: int, cluster: str | None = None) -> Iterator[tuple[Executor, int]]:
    """Yields the executor, and how many jobs it runs at once."""
    if cluster is None:
        count = max(min(count or cores(), jobs), 1)
        # Never fork: the parent may have started torch's or pygame's threads.
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
        try:
            yield pool, count
        finally:
            pool.shutdown(cancel_futures=True)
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
