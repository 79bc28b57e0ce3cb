"""One worker's part of a sweep on a cluster: a range of ranks that stays with it, and borders that travel.

The ranges are cut anew for each layer, so that their work stays equal as the layers grow and shrink. A piece writes
its new range over its old one, as `sweep` does, sliding to whichever end of its buffer is far enough away.
"""

import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from minimax.experts.machine import Array
from minimax.resources import Resources
from minimax.solver.ranks import sweep

LEAST = 2**15  # positions that are worth a worker
PATIENCE = 600.0  # seconds to wait for a border, beyond ten times a layer's


class Shares(NamedTuple):
    """Of one layer, for each piece."""

    owned: list[range]
    reads: list[range]  # in the layer before


class Division:
    def __init__(self, game: sweep.Ranks, count: int, least: int | None = None) -> None:
        self.game, self.count, self.least = game, count, least or LEAST
        self.shares = lru_cache(4)(self._shares)
        self.limbs = game.limbs(game.rounds)
        widest, self._terms = game.widest(game.peak), game.terms()
        self._seconds = np.array([0, *(game.slab_seconds(gap, game.limbs(game.peak)) for gap in range(widest + 1))])
        most, reach = max(map(len, self.shares(game.peak).owned)), game.reach(widest + 1)
        span = min(game.size(game.peak), max(most, count * self.least) + 5 * reach)  # of what a piece holds
        self.wave = min(span, sweep.WAVE // 8 // self.limbs)
        self.slide = reach + self.wave
        self.capacity = span + 2 * self.slide

    def _shares(self, left: int) -> Shares:
        game = self.game
        size = game.size(left) if left <= game.rounds else 0
        active = min(max(size // self.least, 1), self.count)
        work = self._seconds[game.widest(left) + 1] * np.arange(self.count + 1) / active
        cuts = np.minimum(np.interp(work, self._seconds, self._terms[-1, : len(self._seconds)]).astype(np.int64), size)
        cuts[active:] = size
        in_row, slabs = cuts, np.searchsorted(self._terms[-1], cuts, "right") - 1
        for terms in self._terms[:0:-1]:
            in_row = in_row - terms[np.searchsorted(terms, in_row, "right") - 1]
        ends, reaches = (cuts - in_row).tolist(), list(map(game.reach, slabs.tolist()))
        owned, before = list(map(range, ends, ends[1:])), game.size(left - 1)
        reads = [
            range(max(own.start - below, 0), min(own.stop + above, before)) if own else own
            for own, below, above in zip(owned, reaches, reaches[1:], strict=False)
        ]
        return Shares(owned, reads)

    def held(self, left: int, place: int) -> range:
        """What a piece has of a layer: its own range, and what it will read."""
        parts = [part for part in (self.shares(left).owned[place], self.shares(left + 1).reads[place]) if part]
        return range(min((part.start for part in parts), default=0), max((part.stop for part in parts), default=0))


def common(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


class Piece:
    """A Dask actor. Its coroutines run beside `advance`, on the worker's event loop."""

    def __init__(self, game: sweep.Ranks, count: int, least: int, place: int, threads: int, left: int) -> None:
        self._game, self._place, self.left = game, place, left
        self._division, self._resources = Division(game, count, least), Resources(threads=threads)
        self._stepper = sweep.Stepper(game, self._resources)
        self._data = np.zeros((self._division.limbs, sweep.stride_for(self._division.capacity)), np.int64)
        self._origin = self.held().start  # the rank at the start of the buffer
        self._borders: dict[tuple[int, int], Array] = {}
        self._news, self._closed = threading.Condition(), False

    def __sizeof__(self) -> int:
        return 1000  # or Dask would try to spill it

    def held(self) -> range:
        return self._division.held(self.left, self._place)

    def _view(self, ranks: range) -> Array:
        return self._data[: self._game.limbs(self.left), ranks.start - self._origin : ranks.stop - self._origin]

    def load(self, limb: int, ranks: range, numbers: Array) -> None:
        self._view(ranks)[limb] = numbers

    def fetch(self, limb: int, ranks: range) -> Array:
        return self._view(ranks)[limb].copy()

    async def receive(self, left: int, sender: int, border: Array) -> None:
        with self._news:
            self._borders[left, sender] = border
            self._news.notify()

    async def close(self) -> None:
        with self._news:
            self._closed = True
            self._news.notify()

    def advance(
        self, lefts: range, asked: Mapping[int, Sequence[int]], peers: Sequence[Any]
    ) -> dict[tuple[int, int], list[int]]:
        """Make those layers. Returns the limbs at the ranks that are asked for and that this piece owns."""
        if lefts.start != self.left + 1:
            raise RuntimeError("A piece was rebuilt in the middle of a sweep.")
        found, sent = {}, list[Any]()
        for left in lefts:
            own = self._division.shares(left).owned[self._place]
            self._step(left, own)
            for rank in asked.get(left, ()):
                if rank in own:
                    found[left, rank] = self._view(range(rank, rank + 1))[:, 0].tolist()
            earlier, sent = sent, self._exchange(left, own, peers)
            for message in earlier + sent * (left == lefts[-1]):
                message.result()
        return found

    def _step(self, left: int, own: range) -> None:
        division, held = self._division, self._division.held(left, self._place)
        ascending = held.start - self._origin >= division.slide
        origin = held.start if ascending or not own else held.stop - division.capacity
        assert len(held) + 2 * division.slide <= division.capacity
        places = self._data.reshape(-1), -self._origin, -origin, self._data.shape[1]
        for wave in sweep.waves(own, division.wave, ascending=ascending):
            if self._closed:
                raise RuntimeError("The sweep was called off.")
            self._stepper.step(*places, left, wave)
        self.left, self._origin = left, origin

    def _exchange(self, left: int, own: range, peers: Sequence[Any]) -> list[Any]:
        """Returns the messages that are on their way."""
        owned, reads = self._division.shares(left).owned, self._division.shares(left + 1).reads
        others = [place for place in range(len(peers)) if place != self._place]
        sent = [
            peers[place].receive(left, self._place, self._view(border).copy())
            for place in others
            if (border := common(own, reads[place]))
        ]
        for place in others:
            if border := common(owned[place], reads[self._place]):
                self._view(border)[...] = self._border(left, place)
        return sent

    def _border(self, left: int, sender: int) -> Array:
        with self._news:
            patience = PATIENCE + 10 * self._game.seconds(left)
            self._news.wait_for(lambda: self._closed or (left, sender) in self._borders, patience)
            return self._borders.pop((left, sender))
