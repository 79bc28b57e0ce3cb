"""Numbers read from a sweep that may run on a cluster, and may be resumed from a checkpoint."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from flint import fmpq

from minimax.experts.machine import Array
from minimax.resources import Resources
from minimax.resources.checkpoints import Saved, chunked, digest
from minimax.resources.cluster import WorkerLost
from minimax.solver.ranks import numbering, sweep
from minimax.solver.ranks.crew import Asked, Crew

RUN_SECONDS = 0.5  # of layers that workers make between two words from the client


class Stage(NamedTuple):
    """A point at which a layer is whole."""

    left: int
    read: Mapping[int, list[fmpq]]  # since the last stage
    limb: Callable[[int], Iterable[Array]]  # of the layer, in chunks


def read(game: sweep.Ranks, asked: Asked, name: str, resources: Resources) -> Iterator[tuple[int, list[fmpq]]]:
    """U at those ranks, layer by layer."""
    store, found = resources.checkpoint, dict[int, list[fmpq]]()
    key = digest(game.identity(), sorted(asked.items())) if store else ""

    def news(read: Iterable[tuple[int, Iterable[Any]]]) -> list[tuple[int, list[fmpq]]]:
        new = [(left, list(map(fmpq, numbers))) for left, numbers in read if left not in found]
        found.update(new)
        return new

    def written() -> list[Any]:
        return [[left, list(map(str, numbers))] for left, numbers in found.items()]

    if store and (finished := store.recall(key)):
        store.finish(key, finished)
        yield from news(finished)
        return
    while True:
        if saved := store.load(key) if store else None:
            logging.getLogger("minimax").info(f"Resuming after layer {saved.note['left']:,} of {game.rounds:,}.")
            yield from news(saved.note["read"])
        try:
            with closing((_spread if resources.cluster else _here)(game, asked, saved, name, resources)) as stages:
                for left, numbers, limb in stages:
                    yield from news(numbers.items())
                    if store and left < game.rounds and store.due(key, 8 * game.limbs(left) * game.size(left)):
                        limbs = {f"limb {k}": limb(k) for k in range(game.limbs(left))}
                        store.save(key, {"left": left, "read": written()}, limbs)
            break
        except WorkerLost:
            logging.getLogger("minimax").info("A worker was lost; the others redo its layers.")
    if store:
        store.finish(key, written())


def _here(game: sweep.Ranks, asked: Asked, saved: Saved | None, name: str, resources: Resources) -> Any:
    def limb(limbs: Array, k: int) -> Iterable[Array]:
        return chunked(limbs[k])

    for left, _, limbs, point in sweep.layers(game, name, resources, saved):
        numbers = [numbering.number(limbs[:, rank], point) for rank in asked.get(left, ())]
        yield Stage(left, {left: numbers} if numbers else {}, partial(limb, limbs))


def _spread(game: sweep.Ranks, asked: Asked, saved: Saved | None, name: str, resources: Resources) -> Any:
    assert resources.cluster
    left = saved.note["left"] if saved else 0
    meter = game.meter(name, resources, left)
    with closing(Crew(game, resources.cluster, left)) as crew:
        if saved:
            crew.load(saved)
        elif 0 in asked:
            yield Stage(0, {0: [fmpq(0)] * len(asked[0])}, crew.limb)
        seconds = 0.0
        for last in range(left + 1, game.rounds + 1):
            if (seconds := seconds + game.seconds(last)) > RUN_SECONDS * crew.threads or last == game.rounds:
                yield Stage(last, crew.advance(last, asked), crew.limb)
                meter.advance(seconds)
                seconds = 0.0
    meter.finish()
