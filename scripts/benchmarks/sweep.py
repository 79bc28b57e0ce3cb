"""Every verb, on each kind of set and each learner, at a small size, a usual one, and ten times its work or more."""

import argparse
import json
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np

import minimax
from benchmarks.timing import Rows, forecasts, wall

Units = Callable[[int], float]

CODE = """
experts = [lambda past: 0, lambda past: int(2 * sum(past) > len(past)), lambda past: (sum(past) + 1) / (len(past) + 2)]

def learner(advice, losses, t, rounds):
    weights = [0.8**loss for loss in losses]
    return min(sum(w * x for w, x in zip(weights, advice)) / sum(weights), 1)
"""


def power(exponent: int) -> tuple[str, Units]:
    return "ℓ" + "  ²³⁴⁵⁶"[exponent].strip(), lambda rounds: rounds**exponent


DOUBLING = "2^ℓ", lambda rounds: 2.0**rounds

# The command, with # for the size; the three sizes; and how the job grows.
CASES = [
    ("solve constant -l # --fractions", (100, 10**5, 10**6), power(1)),
    ("solve periodic:5 -l #", (100, 10**5, 10**6), power(1)),
    ("solve markov:1 -l #", (20, 330, 710), power(3)),
    ("solve shifting:2 -l #", (10, 50, 90), power(4)),
    ("solve automata.json -l #", (20, 230, 500), power(3)),
    ("solve own.py:experts -l #", (8, 15, 19), DOUBLING),
    ("solve random:5,seed=7 -l #", (20, 130, 210), power(5)),
    ("solve random:9,seed=7 -l #", (16, 32, 36), DOUBLING),
    ("solve random:50000 -l #", (10, 22, 26), DOUBLING),
    ("solve cents.csv -l #", (12, 29, 33), DOUBLING),
    ("solve floats.npy -l #", (12, 29, 33), DOUBLING),
    ("solve cents.csv -l # --samples 1000000", (12, 200, 2000), power(1)),
    ("solve constant:0.1,1/3,0.9 -l # --loss log", (20, 1600, 5000), power(2)),
    ("solve any:3 -l #", (20, 500, 900), power(4)),
    ("solve any:7 -l #", (8, 36, 52), ("ℓ⁷", lambda rounds: (rounds + 7) ** 7)),
    ("solve any:3 -l # --tolerance 1e-9", (20, 3000, 10000), power(2)),
    ("table any:3 any:4 -l 1..#", (10, 170, 270), power(5)),
    ("table markov:1 -l 1..#", (10, 200, 430), power(3)),
    ("table cents.csv -l 1..#", (10, 27, 31), DOUBLING),
    ("table any:4 --budget 1..#", (3, 50, 90), power(4)),
    ("compare cents.csv -l #", (8, 19, 23), DOUBLING),
    ("compare markov:1 -l #", (10, 70, 150), power(3)),
    ("worst a-star markov:1 -l #", (10, 70, 150), power(3)),
    ("worst p any:3,grid=1 -l #", (8, 60, 110), power(4)),
    ("worst hedge any:2,grid=4 -l #", (8, 100, 320), power(2)),
    ("worst leader any:3 -l #", (8, 40, 90), power(3)),
    ("worst p-star constant -l #", (6, 11, 15), DOUBLING),
    ("worst p-holdout constant -l #", (3, 6, 13), power(3)),
    ("worst own.py:learner constant -l #", (10, 100, 320), power(2)),
    ("worst bayes markov:1 -l # --loss log", (8, 200, 2000), power(1)),
    ("check sqrt(l) any:3 -l 1..#", (10, 500, 900), power(4)),
    ("check sqrt(l)+1 constant -l 1..# --learner p", (10, 40, 130), power(2)),
    ("play p long.csv -l # --outcome-column y", (10, 2000, 20000), power(1)),
    ("play p-star long.csv -l # --outcome-column y", (10, 1000, 10000), power(1)),
    ("play hedge long.csv -l # --outcome-column y", (10, 2000, 20000), power(1)),
    ("play leader long.csv -l # --outcome-column y", (10, 2000, 20000), power(1)),
    ("play a-star long.csv -l # --outcome-column y", (10, 26, 30), DOUBLING),
    ("play a-star:samples=999 long.csv -l # --outcome-column y", (10, 200, 640), power(2)),
    ("graph constant -l # -o game.graphml", (5, 40, 130), power(2)),
]


def _inputs(folder: Path) -> None:
    def automaton(*says: str) -> dict[str, Any]:
        states = {k: {"say": say, "next": [max(k - 1, 0), min(k + 1, len(says) - 1)]} for k, say in enumerate(says)}
        return {"start": 0, "states": states}

    (folder / "automata.json").write_text(
        json.dumps({"experts": [automaton("0"), automaton("1", "0"), automaton("0", "1", "1")]})
    )
    (folder / "own.py").write_text(CODE)
    np.savetxt(folder / "cents.csv", forecasts(7, 2000, 100), "%g", ",")
    np.save(folder / "floats.npy", forecasts(6, 40))
    long = np.column_stack([forecasts(5, 20000, 1000), forecasts(1, 20000, 1)])
    np.savetxt(folder / "long.csv", long, "%g", ",", header="a,b,c,d,e,y", comments="")


def _in_library(line: list[str]) -> float:
    """The call that the command makes, and its text."""
    first = next(place for place, word in enumerate(line) if word.startswith("-"))
    words = [word for word in line[first:] if word != "--fractions"]
    options = {
        {"-l": "rounds"}.get(key, key[2:].replace("-", "_")): value
        for key, value in zip(words[::2], words[1::2], strict=True)
        if key != "-o"
    }
    started = time.perf_counter()
    result = getattr(minimax, line[0])(*line[1:first], **options)
    minimax.render(result, "graphml" if "-o" in line else "text", fractions="--fractions" in line)
    return time.perf_counter() - started


def sweep(folder: Path, options: argparse.Namespace) -> Rows:
    _inputs(folder)
    yield ["command", "ℓ", "library, seconds", "command, usual ℓ", "job", "ns a unit, usual and large"]
    with chdir(folder):
        for command, sizes, (job, units) in CASES:
            lines = [command.replace("#", str(size)).split() for size in sizes]
            _in_library(lines[1])  # loads the kernels
            seconds = list(map(_in_library, lines))
            whole = wall([str(Path(sys.executable).with_name("minimax")), *lines[1]])[0]
            paces = (f"{float(f'{1e9 * seconds[k] / units(sizes[k]):.2g}'):,g}" for k in (1, 2))
            shown = " / ".join(f"{size:,}" for size in sizes), " / ".join(f"{one:.2g}" for one in seconds)
            yield [f"`{command.replace('#', 'ℓ')}`", *shown, f"{whole:.2f}", job, " / ".join(paces)]
