"""The ranks engine. A position is the sorted gaps 0 = g₁ ≤ … ≤ g_N, and its number U is the regret still to come:

    U_r(g) = max over splits of (U_{r−1}(one side charged) + U_{r−1}(the other) + [tied leaders are split]) / 2

With r of ℓ rounds left, only gaps up to min(r, ℓ − r + the largest head start) matter, and each layer holds
V(N, r) on the way. A slab, the positions with one g_N, needs only its neighbours in the layer before. So a new layer
is written over the old one, a little to the side of it, and the next layer slides back.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from flint import fmpq

from minimax.experts.machine import Array
from minimax.resources import Cost, Meter, Resources
from minimax.solver.ranks import numbering
from minimax.solver.ranks.numbering import SPARE

WAVE = 2**25  # bytes of a layer between two meetings of the threads
UNIT_SECONDS = 2e-3
LEAST_UNIT_SECONDS = 1e-4
SAMPLES = 256  # layers from which the cost of a long sweep is estimated
VAST = 2**200


class Phase(NamedTuple):
    """Layers with one number of limbs, and their place in the buffer."""

    rounds: range
    limbs: int
    size: int  # of the largest layer that is read or written
    slide: int

    @property
    def stride(self) -> int:
        return -(-(self.size + self.slide + SPARE) // 512) * 512 + 72  # limbs fall in different sets of the cache


@dataclass(frozen=True)
class Ranks:
    count: int  # 3 or more
    rounds: int
    lead: int = 0  # the largest head start
    menu: tuple[frozenset[int], ...] = ()  # the rank sets that the adversary keeps to, if any
    cap: int | None = None  # an expert retires at this gap, which makes every number a lower bound
    bits: int | None = None  # after the point; past those, numbers are rounded down

    def widest(self, left: int) -> int:
        """The largest gap in the layer with that many rounds left."""
        return min(left, self.rounds - left + self.lead, self.rounds if self.cap is None else self.cap)

    def size(self, left: int) -> int:
        return numbering.count(self.count - 1, self.widest(left))

    @cached_property
    def point(self) -> int:
        """U is at most √(ℓ ln N / 2), by Hoeffding's bound on the mean of a maximum."""
        return numbering.TOP_BITS - int(math.sqrt(self.rounds * math.log(self.count) / 2) + 0.75).bit_length()

    def limbs(self, left: int) -> int:
        return numbering.limbs_for(left if self.bits is None else min(left, self.bits), self.point)

    @cached_property
    def peak(self) -> int:
        """The rounds left at the largest layer."""
        return min((self.rounds + self.lead) // 2, self.rounds)

    def phase(self, rounds: range) -> Phase:
        widest, limbs = self.widest(min(max(self.peak, rounds[0] - 1), rounds[-1])), self.limbs(rounds[0])
        size = numbering.count(self.count - 1, widest)
        reach = numbering.count(self.count - 2, widest + 1) + widest + SPARE  # from a rank to its successors'
        return Phase(rounds, limbs, size, min(size + SPARE, reach + WAVE // 8 // limbs))

    def phases(self) -> Iterator[Phase]:
        first = 1
        for _, same in groupby(range(1, self.rounds + 1), self.limbs):
            yield (phase := self.phase(range(first, first + sum(1 for _ in same))))
            first = phase.rounds.stop

    def seconds(self, left: int) -> float:
        """For one layer on one thread. The constants are measured; docs/performance.md says on what."""
        levels, widest, limbs = self.count - 1, self.widest(left), self.limbs(left)
        moves = len(self.menu) * self.size(left) or numbering.all_moves(levels, widest)
        ends = numbering.all_moves(levels - 1, widest) * (1 + levels / (4 * widest + 4))
        each = 2e-10 if limbs == 1 else 3.5e-10 * limbs
        return moves * each + self.size(left) * limbs * 8e-10 + ends * (4e-9 + 12 * each)

    @property
    def room(self) -> int:
        return numbering.most_moves(self.count - 1, self.widest(self.peak) + 1) + SPARE

    def cost(self, resources: Resources) -> Cost:
        if (
            self.count * self.widest(self.peak) > 10**5
            or numbering.all_moves(self.count, self.widest(self.peak)) > VAST
        ):
            return Cost(math.inf, math.inf)
        samples = range(self.rounds, 0, -(self.rounds // SAMPLES + 1))
        seconds = sum(map(self.seconds, samples)) * -samples.step / resources.speedup + 4e-5 * self.rounds
        phases = [
            self.phase(range(max(left - numbering.LIMB // 2, 1), left + 1)) for left in (*samples, self.peak or 1)
        ]
        layer = max(8 * phase.stride * self.limbs(phase.rounds[-1]) for phase in phases)
        return Cost(seconds, layer + 16 * self.count * self.room * resources.threads)


class Layer(NamedTuple):
    left: int
    widest: int
    limbs: Array  # [limb, rank]
    point: int

    def at(self, losses: Sequence[int]) -> fmpq:
        """W: the learner's coming loss less the best expert's final loss."""
        least, *others = sorted(losses)
        rank = numbering.rank([min(loss - least, self.widest) for loss in others])
        return numbering.number(self.limbs[:, rank], self.point) - least

    def kept(self) -> "Layer":
        return self._replace(limbs=self.limbs.copy())


def layers(game: Ranks, name: str, resources: Resources) -> Iterator[Layer]:
    """From 0 rounds left to all of them. Each layer lasts only until the next is asked for."""
    from minimax.solver.ranks.kernels import sweep

    phases = list(game.phases())
    data = np.zeros(max((phase.limbs * phase.stride for phase in phases), default=1), np.int64)
    terms = numbering.terms(game.count - 1, game.widest(game.peak) + 1)
    menu = np.array(
        [[(rank in side) != (1 in side) for rank in range(2, game.count + 1)] for side in game.menu], np.int64
    )
    menu = menu.reshape(len(game.menu), game.count - 1)
    samples = range(game.rounds, 0, -(game.rounds // SAMPLES + 1))
    meter = Meter(resources, f"Solving {name}", sum(map(game.seconds, samples)) * -samples.step)
    layer, source, stride, room = Layer(0, 0, data[None, :1], game.point), 0, 1, game.room
    yield layer
    for phase in phases:
        _repack(data, layer.limbs.shape, source, stride, phase)
        source, stride, known = 0, phase.stride, (-1, 0.0)
        for left in phase.rounds:
            target, size = phase.slide - source, game.size(left)
            if game.widest(left) != known[0]:
                known = game.widest(left), game.seconds(left) / size
            far = left if game.cap is None else min(left, game.cap)
            fixed = data, source, target, stride, phase.limbs, 1 << game.point, terms, room, menu, layer.widest, far
            waves = _waves(size, phase, ascending=target < source)
            for low, high in waves:
                unit = min(UNIT_SECONDS, max((high - low) * known[1] / 4 / resources.threads, LEAST_UNIT_SECONDS))
                units = [(low + a, low + b) for a, b in resources.ranges(high - low, unit / known[1])]
                resources.map(lambda ranks, fixed=fixed: sweep(*fixed, *ranks), units)  # type: ignore[misc]
                meter.advance((high - low) * known[1])
            view = data[: phase.limbs * stride].reshape(phase.limbs, stride)[:, target : target + size]
            layer, source = Layer(left, game.widest(left), view, game.point), target
            yield layer
    meter.finish()


def _waves(size: int, phase: Phase, *, ascending: bool) -> list[tuple[int, int]]:
    """Ranges of ranks, in an order in which none overwrites what it or a later one reads."""
    length = size if phase.slide >= phase.size + SPARE else WAVE // 8 // phase.limbs
    waves = [(low, min(low + length, size)) for low in range(0, size, length)]
    return waves if ascending else waves[::-1]


def _repack(data: Array, shape: tuple[int, ...], source: int, stride: int, phase: Phase) -> None:
    """Move a layer to the front of the buffer at the phase's stride, and give it any new limbs as zeros."""
    limbs, size = shape
    moves = [(limb * stride + source, limb * phase.stride) for limb in range(limbs)]
    for old, new in [
        *(move for move in moves if move[1] < move[0]),
        *(move for move in moves[::-1] if move[1] > move[0]),
    ]:
        data[new : new + size] = data[old : old + size]
    for limb in range(limbs, phase.limbs):
        data[limb * phase.stride : limb * phase.stride + size] = 0
