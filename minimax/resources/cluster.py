"""A Dask cluster: reaching it, running pure units of work on it, and telling a lost worker from a failure."""

import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from types import FunctionType
from typing import Any, NamedTuple

from minimax.errors import BadInput, MinimaxError, quote
from minimax.resources.memory import reuse_freed_memory_on_a_worker

CONNECT_SECONDS, CLOSE_SECONDS = 4, 0.5
WORKER_SECONDS = 20.0  # to wait while the cluster has no worker
POLL_SECONDS = 0.25
AHEAD = 4  # tasks in flight for each thread
USABLE = 0.7  # of a worker's memory; Dask pauses a worker at 0.8

LOOPBACK: dict[str, Any] = {  # for a LocalCluster, whose HTTP server would otherwise listen on every interface
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


class WorkerLost(Exception):
    """State that lived on a worker is gone."""


class Worker(NamedTuple):
    address: str
    threads: int
    memory: float


def _describe(dask_worker: Any) -> tuple[Any, int, float]:
    """Sent as a whole, so that it can run where minimax is missing."""
    from importlib import import_module, util

    version = util.find_spec("minimax") and getattr(import_module("minimax"), "__version__", None)
    return version, dask_worker.state.nthreads, dask_worker.memory_manager.memory_limit or float("inf")


def _run(work: bytes, items: Sequence[Any]) -> list[Any]:
    import cloudpickle

    reuse_freed_memory_on_a_worker()
    return list(map(cloudpickle.loads(work), items))


def heed_cancelling(label: str, share: float) -> None:
    """The progress of a unit of work on a worker. Dask cannot stop a running task, so the task must look."""
    from distributed.utils import thread_state
    from distributed.worker import get_worker

    with suppress(AttributeError, KeyError, ValueError):  # this thread runs no task
        if get_worker().state.tasks[thread_state.key].state == "cancelled":
            raise CancelledError


@contextmanager
def connect(source: Any, threads: int, memory: float) -> Iterator["Cluster"]:
    """To "local", an address or a client. A local cluster has a worker for each thread, and they share the memory."""
    try:
        import distributed
    except ImportError:
        raise BadInput("--cluster needs Dask. Install the extra, as in: pip install '.[cluster]'.") from None
    with ExitStack() as stack:
        if isinstance(source, str):
            stack.enter_context(_quiet())
            if source == "local":
                stack.enter_context(_environment_kept())
                with _uninterrupted():
                    source = stack.enter_context(_local(threads, memory))
            try:
                client = distributed.Client(source, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError, RuntimeError):
                raise BadInput(
                    f"Cannot reach a Dask scheduler at {quote(source)}. Give the address that `dask scheduler` prints, "
                    "as in tcp://HOST:8786, or --cluster local."
                ) from None
            stack.callback(client.close)
        elif not isinstance(client := source, distributed.Client):
            raise BadInput(f"cluster is {quote(source)}. Give an address, 'local' or a dask.distributed.Client.")
        yield Cluster(client)


@contextmanager
def _local(count: int, memory: float) -> Iterator[Any]:
    """At the end, the workers are not left to finish their tasks."""
    import asyncio

    from distributed import LocalCluster

    async def stop() -> None:
        closing = (nanny.close(timeout=CLOSE_SECONDS) for nanny in cluster.workers.values())
        await asyncio.gather(*closing, return_exceptions=True)

    try:
        cluster = LocalCluster(
            n_workers=count,
            threads_per_worker=1,
            memory_limit=int(min(memory / USABLE, 2**60) / count) + 10**9,
            silence_logs=logging.CRITICAL,
            **LOOPBACK,
        )
    except RuntimeError as error:
        raise BadInput(
            f"The local workers did not start ({error}). In a script, call minimax under `if __name__ == '__main__':`."
        ) from None
    with cluster:
        try:
            yield cluster
        finally:
            cluster.sync(stop)


@contextmanager
def _environment_kept() -> Iterator[None]:
    """Dask leaves its workers' settings in this process, where they would slow whatever it starts later."""
    import dask

    before = {name: os.environ.get(name) for name in dask.config.get("distributed.nanny.pre-spawn-environ")}
    try:
        yield
    finally:
        for name, value in before.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for much that is handled here."""
    with ExitStack() as stack:
        for logger in map(logging.getLogger, ("distributed", "distributed.client", "tornado", "asyncio")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C waits for the end of the block, and the processes that are started in it never see one."""
    from multiprocessing import resource_tracker

    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # it would lift the mask as it starts
    pressed = []
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if pressed:
        signal.raise_signal(signal.SIGINT)


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.workers: list[Worker] = []
        self.muster()

    @property
    def threads(self) -> int:
        return sum(worker.threads for worker in self.workers)

    @property
    def memory(self) -> float:
        """Workers get equal shares, so the smallest one counts."""
        return USABLE * len(self.workers) * min(worker.memory for worker in self.workers)

    def _living(self) -> set[str]:
        try:
            if self.client.status == "running":
                return set(self.client.nthreads())
        except (OSError, CancelledError, RuntimeError):
            pass
        raise BadInput("The Dask scheduler was lost. Run the command again; with --checkpoint it resumes.")

    def _await_workers(self) -> None:
        deadline = time.monotonic() + WORKER_SECONDS
        while not self._living():
            if time.monotonic() > deadline:
                raise BadInput("The Dask scheduler has no workers. Start some, as in: dask worker ADDRESS.")
            time.sleep(POLL_SECONDS)

    def muster(self) -> None:
        """Find the workers that are there now."""
        from minimax import __version__

        found: dict[str, Any] = {}
        while not found:
            self._await_workers()
            answers = self.client.run(_by_value(_describe), on_error="return")
            found = {address: answer for address, answer in answers.items() if not isinstance(answer, OSError)}
        for address, answer in found.items():
            if isinstance(answer, Exception) or answer[0] != __version__:
                raise BadInput(f"The worker {quote(address)} does not have minimax {__version__}. Install it there.")
        self.workers = [Worker(address, *found[address][1:]) for address in sorted(found)]

    def gather(self, memory: float) -> bool:
        """Muster the workers, and tell whether they have that much memory. A lost one may take a while to restart."""
        deadline = time.monotonic() + WORKER_SECONDS
        self.muster()
        while self.memory < memory and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            self.muster()
        return self.memory >= memory

    def spread(self, work: Callable[[Any], Any], batches: Iterator[Sequence[Any]]) -> Iterator[Any]:
        """The answers in order. Dask repeats the tasks of a worker that dies."""
        import cloudpickle

        try:
            packed = cloudpickle.dumps(work)
        except Exception as error:
            raise BadInput(f"These experts cannot be sent to the cluster ({error}). Leave out --cluster.") from None
        shared = self.client.submit(bytes, packed, pure=False)
        running: deque[Any] = deque()
        try:
            for batch in batches:
                running.append(self.client.submit(_run, shared, batch, pure=False))
                if len(running) > AHEAD * self.threads:
                    yield from self.result(running[0])
                    running.popleft()
            while running:
                yield from self.result(running[0])
                running.popleft()
        finally:
            for future in running:  # a traceback may hold on to them
                future.release()

    def result(self, future: Any, *, pinned: bool = False) -> Any:
        """With `pinned`, it depends on state that each worker holds, and the loss of any raises WorkerLost."""
        from distributed import KilledWorker

        while True:
            try:
                return future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                self._check(pinned)
            except (MinimaxError, MemoryError):
                raise
            except KilledWorker:
                raise BadInput("One unit of the work has killed several workers. Give them more memory.") from None
            except (Exception, CancelledError):
                self.explain(pinned=pinned)
                raise

    def explain(self, *, pinned: bool) -> None:
        """After a failure: raise its cause, if that is a lost worker or scheduler. The news may take a moment."""
        for _ in range(8):
            self._check(pinned)
            time.sleep(POLL_SECONDS)

    def _check(self, pinned: bool) -> None:
        if pinned and {worker.address for worker in self.workers} - self._living():
            raise WorkerLost
        self._await_workers()


def _by_value(function: Callable[..., Any]) -> Callable[..., Any]:
    """A copy that pickle cannot find by name, and so sends whole."""
    return FunctionType(function.__code__, {"__name__": "__main__"})
