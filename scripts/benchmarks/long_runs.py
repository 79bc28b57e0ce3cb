"""How good a dry run is, and what checkpoints and a cluster cost."""

import argparse
import logging
import time
from functools import partial
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import minimax
from benchmarks.timing import Rows, forecasts, timed
from minimax.resources import Resources, largest
from minimax.resources.cluster import LOOPBACK, USABLE
from minimax.solver.ranks.sweep import Ranks


def estimates(folder: Path, options: argparse.Namespace) -> Rows:
    yield ["work", "seconds", "estimated", "peak MB", "estimated"]
    for name, job in {
        "`solve any:4 -l 500`": partial(minimax.solve, "any:4", 500),
        "`solve any:7 -l 64`": partial(minimax.solve, "any:7", 64),
        "`solve markov:1 -l 1000`": partial(minimax.solve, "markov:1", 1000),
        "`solve markov:2 -l 150`": partial(minimax.solve, "markov:2", 150),
        "`solve random:6 -l 170`": partial(minimax.solve, "random:6", 170),
        "`solve random:200 -l 36`": partial(minimax.solve, "random:200", 36),
        "`solve`, 12 experts in floats, 32 rounds": partial(minimax.solve, forecasts(12, 32)),
        "`worst p any:3,grid=1 -l 160`": partial(minimax.worst, "p", "any:3,grid=1", 160),
        "`worst p constant -l 8000`": partial(minimax.worst, "p", "constant", 8000),
    }.items():
        plan, (ours,) = job(dry_run=True), timed(job)
        yield [
            name,
            f"{ours.seconds:.1f}",
            f"{float(plan.seconds):.1f}",
            ours.megabytes,
            round(float(plan.memory) / 1e6),
        ]


def checkpoints(folder: Path, options: argparse.Namespace) -> Rows:
    yield ["work", "seconds", "with `--checkpoint`"]
    for place, game in enumerate((("any:5", 290), ("random:64", 38))):
        job = partial(minimax.solve, *game)
        times = (timed(one, repeat=False)[0].seconds for one in (job, partial(job, checkpoint=folder / str(place))))
        yield ["`solve {} -l {}`".format(*game), *(f"{seconds:.1f}" for seconds in times)]


def cluster(folder: Path, options: argparse.Namespace) -> Rows:
    from distributed import Client, LocalCluster

    def seconds(*game: object, **where: object) -> float:
        started = time.perf_counter()
        minimax.solve(*game, **where)
        return time.perf_counter() - started

    yield ["work", "two threads", "two workers", "their speed"]
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=logging.ERROR, **LOOPBACK) as pool,
        Client(pool) as client,
    ):
        for game in (("any:5", 200), ("random:64", 36)):
            here, there = (
                min(seconds(*game, **where) for _ in range(3)) for where in ({"threads": 2}, {"cluster": client})
            )
            yield ["`solve {} -l {}`".format(*game), f"{here:.2f}", f"{there:.2f}", f"{here / there:.0%}"]


def projection(folder: Path, options: argparse.Namespace) -> Rows:
    """Nothing is run: this is the dry run's own model, on machines of two cores and 24 GB."""
    yield ["machines", "experts", "rounds that fit", "a border, GB", "minutes", "of them, computing"]
    for machines, count in product((16, 256), (5, 6, 8)):
        resources = Resources(max_time="1d")
        resources.cluster = SimpleNamespace(
            workers=range(machines), threads=2 * machines, memory=USABLE * 24e9 * machines
        )

        def fits(rounds: int, count: int = count, resources: Resources = resources) -> bool:
            return resources.fits(Ranks(count, rounds).cost(resources, spread=True))

        game = Ranks(count, largest(fits, 10**4))
        border = 8 * game.limbs(game.peak) * game.reach(game.widest(game.peak))
        times = game.cost(resources, spread=True).seconds, game.seconds_after(0) / resources.hands
        yield [
            machines,
            count,
            f"{game.rounds:,}",
            f"{border / 1e9:.1f}",
            *(f"{seconds / 60:.1f}" for seconds in times),
        ]
