"""The limits of one call, its pool of threads, and the meter that holds running work to both."""

import copy
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from minimax.errors import TooLarge, counted
from minimax.resources import amounts, machine
from minimax.resources.costs import CLOCK, Cost, Foreseen, largest
from minimax.specs import whole

if TYPE_CHECKING:
    from minimax.resources.checkpoints import Checkpoint
    from minimax.resources.cluster import Cluster

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Progress: TypeAlias = Callable[[str, float], None]  # what is being done, and the share of it that is finished

SIZES = {"-l": "round", "--budget": "mistake", "examples =": "example"}  # what each option counts
HOUR = 3600.0
SURELY_FREE = 2 * 10**7  # bytes that need no look at the machine
MOST_THREADS = 1024
LEAST_THREADED = 1e-3  # seconds
BATCH_SECONDS = 0.5  # of units that each thread takes before their answers are handed on
_MAPPING = ContextVar("mapping", default=False)


class Resources:
    def __init__(
        self,
        max_memory: float | str | None = None,
        max_time: float | str | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._max_memory = None if max_memory is None else amounts.parse_bytes(max_memory)
        self.max_time = HOUR if max_time is None else amounts.parse_seconds(max_time)
        self.threads = machine.cores() if threads is None else min(whole(threads, "--threads", 1), MOST_THREADS)
        self.progress = progress
        self.patience = self.max_time  # the limit for estimates, which may be less than the limit for the clock
        self.stepwise = self.rehearsing = False
        self.planning = False  # the estimates are the result, so they are worth refining
        self.checkpoint: Checkpoint | None = None
        self.cluster: Cluster | None = None
        self.stopping = threading.Event()
        self._started = CLOCK.now()

    def __reduce__(self) -> tuple[Any, ...]:
        """What a unit of work takes with it to a worker: one thread, and that thread's share of the memory."""
        if not self.cluster:
            return Resources, (self.max_memory, self.max_time, 1)
        from minimax.resources.cluster import heed_cancelling

        return Resources, (self.cluster.memory / self.cluster.threads, self.max_time, 1, heed_cancelling)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    @property
    def max_memory(self) -> float:
        return max(machine.default_limit(), SURELY_FREE) if self._max_memory is None else self._max_memory

    @property
    def speedup(self) -> int:
        return min(self.threads, machine.cores())

    @property
    def hands(self) -> int:
        """The threads that work on what is spread."""
        return self.cluster.threads if self.cluster else self.speedup

    def rehearsal(self) -> Self:
        """The same resources, for work that is to stop as soon as it knows what it would take."""
        trial = copy.copy(self)
        trial.rehearsing = True
        return trial

    def foresee(self, cost: Cost) -> None:
        if self.rehearsing:
            raise Foreseen(cost)

    def within(self, seconds: float) -> Self:
        """The same resources, for work that is worth starting only if it is expected to take no longer."""
        impatient = copy.copy(self)
        impatient.patience = min(seconds, self.patience)
        return impatient

    def resume(self) -> None:
        """Where a user steps a learner, the time limit holds for each step and not for the pauses between them."""
        if self.stepwise:
            self._started = CLOCK.now()

    @property
    def overdue(self) -> bool:
        return CLOCK.now() - self._started > self.max_time

    def holds(self, memory: float) -> bool:
        return (self._max_memory is None and memory < SURELY_FREE) or memory <= self.max_memory

    def fits(self, cost: Cost) -> bool:
        return cost.seconds <= self.patience and self.holds(cost.memory) and self._shares(cost.shared)

    def surely_fits(self, cost: Cost, error: float) -> bool:
        """Whether an estimate that may be off by that factor is good enough."""
        return not self.planning and self.fits(cost.times(error))

    def _shares(self, memory: float) -> bool:
        return not self.cluster or memory <= self.cluster.memory

    def refusal(
        self, what: str, cost: Cost, largest: int | None = None, option: str = "-l", hint: str = ""
    ) -> TooLarge:
        """The error for work that does not fit, with the estimate and the ways out."""
        needs, options = [], []
        if not self.holds(cost.memory):
            limit = amounts.show_bytes(self.max_memory)
            needs.append(f"{amounts.about(amounts.show_bytes(cost.memory))} of memory (the limit is {limit})")
            options.append("--max-memory")
        if self.cluster and not self._shares(cost.shared):
            limit = amounts.show_bytes(self.cluster.memory)
            needs.append(f"{amounts.about(amounts.show_bytes(cost.shared))} on the cluster (the limit is {limit})")
            options.append("the number or the memory of the workers")
        if cost.seconds > self.patience:
            limit = amounts.show_seconds(self.patience)
            needs.append(f"{amounts.about(amounts.show_seconds(cost.seconds))} (the limit is {limit})")
            options.append("--max-time")
        fitting = f" The largest that fits is about {option} {largest}." if largest else ""
        return TooLarge(
            f"{what} is too large: it would take {' and '.join(needs)}.{fitting} "
            f"For more, raise {' and '.join(options)}. {hint}".strip(),
            largest,
            cost,
        )

    def require(
        self,
        what: str,
        cost: Callable[[int], Cost],
        rounds: int,
        option: str = "-l",
        hint: str = "",
        *,
        main: bool = True,
    ) -> None:
        """Refuse work of `cost(rounds)` unless it fits. A rehearsal ends here, if this is its `main` work."""
        needed = cost(rounds)
        if main:
            self.foresee(needed)
        if not self.fits(needed):
            most = largest(lambda fewer: self.fits(cost(fewer)), rounds)
            size = counted(rounds, SIZES[option])
            raise self.refusal(f"{what} at {size}", needed, most, option, hint)

    @cached_property
    def _pool(self) -> Any:
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(self.threads - 1, "minimax")

    def map(self, work: Callable[[Item], Answer], items: Sequence[Item], *, threaded: bool = True) -> list[Answer]:
        """`work` on every item, on all threads, the caller's among them. The first failure stops the rest.

        Work that maps again does so on its own thread, since the others are taken.
        """
        if not threaded or self.threads == 1 or len(items) < 2 or _MAPPING.get():
            return [work(item) for item in items]
        answers: list[Any] = [None] * len(items)
        failures: list[BaseException] = []
        waiting = iter(range(len(items)))

        def drain() -> None:
            mapping = _MAPPING.set(True)
            try:
                for index in waiting:
                    if self.stopping.is_set():
                        return
                    answers[index] = work(items[index])
            except BaseException as failure:
                failures.append(failure)
                self.stopping.set()
            finally:
                _MAPPING.reset(mapping)

        self.stopping.clear()
        helpers = [self._pool.submit(drain) for _ in range(min(self.threads, len(items)) - 1)]
        drain()
        try:
            for helper in helpers:
                helper.result()
        except BaseException:  # Ctrl-C while waiting
            self.stopping.set()
            raise
        if failures:
            raise failures[0]
        return answers

    def spread(self, work: Callable[[Item], Answer], items: Sequence[Item], seconds: float) -> Iterator[Answer]:
        """The answers in order, from the cluster if there is one. An item takes about `seconds`, and may be redone."""
        size = max(int(BATCH_SECONDS / max(seconds, 1e-5)), 1)
        if self.cluster:
            size = min(size, -(-len(items) // self.cluster.threads)) or 1
            yield from self.cluster.spread(work, (items[first : first + size] for first in range(0, len(items), size)))
            return
        for first in range(0, len(items), size := size * self.threads):
            yield from self.map(work, items[first : first + size], threaded=seconds * len(items) > LEAST_THREADED)

    def ranges(self, size: int, grain: float) -> list[tuple[int, int]]:
        """0..size in equal parts of `grain` or more, as many for each thread as for the others."""
        parts = max(1, min(int(size / max(grain, 1)), size))
        parts -= parts % self.threads if parts > self.threads else 0
        return [(size * part // parts, size * (part + 1) // parts) for part in range(parts)]


class Meter:
    """Reports the progress of one task, and ends it when the time is up."""

    def __init__(self, resources: Resources, label: str, total: float) -> None:
        self._resources, self._label, self._total = resources, label, total or 1
        self._done = 0.0

    def follow(self, answers: Iterable[Answer]) -> Iterator[Answer]:
        """One step for each."""
        for answer in answers:
            self.advance()
            yield answer

    def finish(self) -> None:
        """For a task whose total was only an estimate."""
        self.advance(self._total)

    def advance(self, amount: float = 1) -> None:
        resources = self._resources
        self._done += amount
        share = min(self._done / self._total, 1.0)
        if resources.progress:
            resources.progress(self._label, share)
        if resources.overdue and share < 1:
            raise TooLarge(
                f"{self._label} is too large: it was {share:.0%} done when the limit of "
                f"{amounts.show_seconds(resources.max_time)} ran out. Raise --max-time, or take fewer rounds."
            )
