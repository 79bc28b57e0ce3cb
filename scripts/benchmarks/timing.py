"""Timing a call or a command, and the inputs to time it on."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

SHORT = 5.0  # seconds
MINIMAX = str(Path(sys.executable).with_name("minimax"))

Job = Callable[[], Any]
Rows = Iterator[list[object]]


class Timing(NamedTuple):
    seconds: float
    megabytes: int
    answer: Any


def _run(job: Job, repeat: bool) -> Timing:
    def once() -> tuple[float, Any]:
        started = time.perf_counter()
        result = job()
        last = result.rows[-1] if hasattr(result, "rows") else result
        return time.perf_counter() - started, last.regret if hasattr(last, "regret") else last.value

    seconds, answer = once()
    if repeat and seconds < 4 * SHORT:  # the first run may have compiled
        seconds = min(seconds, once()[0])
    if repeat and seconds < SHORT:
        seconds = min(seconds, once()[0], once()[0])
    return Timing(seconds, round(_peak() / 1e6), answer)


def _peak() -> int:
    """On Linux, getrusage would count the parent's peak too."""
    if sys.platform == "linux":
        return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def timed(*jobs: Job, repeat: bool = True) -> list[Timing]:
    """All at once."""
    with ProcessPoolExecutor(len(jobs), get_context("spawn")) as pool:
        return list(pool.map(partial(_run, repeat=repeat), jobs))


def wall(command: list[str], runs: int = 1) -> tuple[float, str]:
    """The least wall time of a command, and the last line that it printed."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        printed = subprocess.run(command, check=True, capture_output=True, text=True, env=environment).stdout
        times.append(time.perf_counter() - started)
    return min(times), printed.strip().rpartition("\n")[2]


def words(folder: Path, count: int, rounds: int) -> str:
    bits = np.random.default_rng(count).integers(2, size=(count, rounds))
    (path := folder / f"words_{count}x{rounds}.txt").write_text(
        "".join("".join(map(str, word)) + "\n" for word in bits)
    )
    return str(path)


def forecasts(count: int, rounds: int, steps: int | None = None) -> np.ndarray:
    """Uniform advice: in steps of 1/steps, or with all the digits of a float."""
    advice = np.random.default_rng(count).random((rounds, count))
    return advice if steps is None else (advice * steps).round() / steps


def automata(folder: Path, *experts: tuple[str, ...]) -> str:
    """Each expert is a counter that a 1 moves up and a 0 moves down, given by what it says at each count."""

    def automaton(says: tuple[str, ...]) -> dict[str, Any]:
        states = {k: {"say": say, "next": [max(k - 1, 0), min(k + 1, len(says) - 1)]} for k, say in enumerate(says)}
        return {"start": 0, "states": states}

    (path := folder / "automata.json").write_text(json.dumps({"experts": list(map(automaton, experts))}))
    return str(path)
