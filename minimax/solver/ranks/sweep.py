"""The ranks engine. A position is the sorted gaps 0 = g₁ ≤ … ≤ g_N, and its number U is the regret still to come:

    U_r(g) = max over splits of (U_{r−1}(one side charged) + U_{r−1}(the other) + [tied leaders are split]) / 2

With r of ℓ rounds left, only gaps up to min(r, ℓ − r + the largest head start) matter, and each layer holds
V(N, r) on the way. A slab, the positions with one g_N, needs only its neighbours in the layer before. So a new layer
is written over the old one, a little to the side of it, and the next layer slides back.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import fmpq

from minimax.experts.machine import Array
from minimax.resources import Cost, Meter, Resources
from minimax.resources.checkpoints import Saved
from minimax.solver.ranks import numbering
from minimax.solver.ranks.numbering import SPARE

WAVE = 2**25  # bytes of a layer between two meetings of the threads
UNIT_SECONDS = 2e-3
LEAST_UNIT_SECONDS, LONE_UNIT_SECONDS, LONGEST_UNIT_SECONDS = 1e-4, 0.03, 0.1
SAMPLES = 256  # layers from which the cost of a long sweep is estimated
VAST = 2**200
MOST_KNOWN_LIMBS = 6  # each number up to this has a kernel of its own, which takes a second to compile
MEETING_SECONDS, LINK, WORKER_BYTES = 2e-3, 5e8, 2e8  # on a cluster: for each layer; bytes a second; a worker at rest

Asked: TypeAlias = Mapping[int, Sequence[int]]  # ranks, by the rounds left


class Phase(NamedTuple):
    """Layers with one number of limbs, and their place in the buffer."""

    rounds: range
    limbs: int
    size: int  # of the largest layer that is read or written
    slide: int

    @property
    def stride(self) -> int:
        return stride_for(self.size + self.slide)


def stride_for(entries: int) -> int:
    return -(-(entries + SPARE) // 512) * 512 + 72  # limbs fall in different sets of the cache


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

    def reach(self, gap: int) -> int:
        """The furthest that the successors' ranks lie from a rank in that slab, or in one below it."""
        return numbering.count(self.count - 2, gap + 1) + gap + SPARE

    def terms(self) -> Array:
        return numbering.terms(self.count - 1, self.widest(self.peak) + 1)

    def identity(self) -> str:
        """Everything that a layer's numbers depend on."""
        menu = [sorted(side) for side in self.menu]
        return f"ranks {self.count} {self.rounds} {self.lead} {menu} {self.cap} {self.bits} {self.point}"

    def phase(self, limbs: int) -> Phase:
        last = self.rounds if limbs == self.limbs(self.rounds) else self.point + numbering.LIMB * (limbs - 1)
        rounds = range(1 if limbs == 1 else self.point + numbering.LIMB * (limbs - 2) + 1, last + 1)
        widest = self.widest(min(max(self.peak, rounds[0] - 1), last))
        size = numbering.count(self.count - 1, widest)
        return Phase(rounds, limbs, size, min(size + SPARE, self.reach(widest) + WAVE // 8 // limbs))

    def phases(self) -> Iterator[Phase]:
        return map(self.phase, range(1, self.limbs(self.rounds) + 1) if self.rounds else ())

    def seconds(self, left: int) -> float:
        """For one layer on one thread."""
        return self.slab_seconds(self.widest(left), self.limbs(left))

    def slab_seconds(self, widest: int, limbs: int) -> float:
        """For the slabs up to that one. The constants are measured; docs/performance.md says on what."""
        size = numbering.count(levels := self.count - 1, widest)
        moves = len(self.menu) * size or numbering.all_moves(levels, widest)
        ends = numbering.all_moves(levels - 1, widest)
        in_runs = moves * limbs * (1.6e-10 if limbs <= 2 else 2.6e-10) + size * limbs * 1e-10
        return in_runs + ends * (1.4e-9 if limbs == 1 else 3e-9 * limbs) + numbering.count(levels - 1, widest) * 8e-8

    @property
    def room(self) -> int:
        return numbering.most_moves(self.count - 1, self.widest(self.peak) + 1) + SPARE

    def _samples(self, done: int) -> range:
        return range(self.rounds, done, -((self.rounds - done) // SAMPLES + 1))

    def seconds_after(self, done: int) -> float:
        return sum(map(self.seconds, samples := self._samples(done))) * -samples.step

    def meter(self, name: str, resources: Resources, done: int) -> Meter:
        meter = Meter(resources, f"Solving {name}", total := self.seconds_after(0))
        meter.advance(max(total - self.seconds_after(done), 0) if done else 0)
        return meter

    def cost(self, resources: Resources, *, spread: bool = False) -> Cost:
        """With `spread`, on the cluster if there is one."""
        if (
            self.count * self.widest(self.peak) > 10**5
            or numbering.all_moves(self.count, self.widest(self.peak)) > VAST
        ):
            return Cost(math.inf, math.inf)
        samples = self._samples(0)
        positions = float(sum(map(self.size, samples)) * -samples.step)
        seconds = self.seconds_after(0) / resources.hands + 4e-5 * self.rounds
        phases = map(self.phase, set(map(self.limbs, (*samples, self.peak))))
        layer = max(8 * phase.stride * phase.limbs for phase in phases)
        lists = 16 * self.count * self.room
        if not spread or not (cluster := resources.cluster):
            seconds *= resources.hands / resources.speedup
            return Cost(seconds, layer + lists * resources.threads, positions, kernels=1)
        border = 8 * self.limbs(self.peak) * self.reach(self.widest(self.peak))
        each = min(5 * border + 2 * WAVE, 3 * layer) + WORKER_BYTES
        seconds += self.rounds * (MEETING_SECONDS + border / 2 / LINK) * (len(cluster.workers) > 1)
        return Cost(seconds, 0, positions, 1.2 * layer + each * len(cluster.workers) + lists * cluster.threads)


def rank_of(losses: Sequence[int], widest: int) -> int:
    least, *others = sorted(losses)
    return numbering.rank([min(loss - least, widest) for loss in others])


class Layer(NamedTuple):
    left: int
    widest: int
    limbs: Array  # [limb, rank]
    point: int

    def at(self, losses: Sequence[int]) -> fmpq:
        """W: the learner's coming loss less the best expert's final loss."""
        return numbering.number(self.limbs[:, rank_of(losses, self.widest)], self.point) - min(losses)

    def kept(self) -> "Layer":
        return self._replace(limbs=self.limbs.copy())


class Stepper:
    """Makes a range of a layer from the layer before, on all threads."""

    def __init__(self, game: Ranks, resources: Resources) -> None:
        from minimax.solver.ranks.kernels import sweeper

        sides = [[(rank in side) != (1 in side) for rank in range(2, game.count + 1)] for side in game.menu]
        menu = np.array(sides, np.int64).reshape(len(game.menu), game.count - 1)
        self._game, self._resources, self._sweeper = game, resources, sweeper
        self._fixed = 1 << game.point, game.terms(), game.room, menu
        self._paced, self._pace = (-1, 0), 0.0
        self._least_unit = min(2e-7 * game.room, LONGEST_UNIT_SECONDS)  # each unit starts its lists of moves afresh

    def step(self, data: Array, source: int, target: int, stride: int, left: int, ranks: range) -> float:
        """Returns the seconds that it was expected to take on one thread."""
        game, resources = self._game, self._resources
        if (shape := (game.widest(left), limbs := game.limbs(left))) != self._paced:
            self._paced, self._pace = shape, game.seconds(left) / game.size(left)
        far = left if game.cap is None else min(left, game.cap)
        sweep = self._sweeper(limbs if limbs <= MOST_KNOWN_LIMBS else 0)
        work = partial(sweep, data, source, target, stride, limbs, *self._fixed, game.widest(left - 1), far)
        unit = min(UNIT_SECONDS, max(len(ranks) * self._pace / 4 / resources.threads, LEAST_UNIT_SECONDS))
        unit = max(LONE_UNIT_SECONDS if resources.threads == 1 else unit, self._least_unit)
        units = resources.ranges(len(ranks), unit / self._pace)
        resources.map(lambda part: work(ranks.start + part[0], ranks.start + part[1]), units)
        return len(ranks) * self._pace


def layers(game: Ranks, name: str, resources: Resources, saved: Saved | None = None) -> Iterator[Layer]:
    """From 0 rounds left, or after a saved layer, to all of them. Each lasts only until the next is asked for."""
    done = saved.note["left"] if saved else 0
    phases = [phase for phase in game.phases() if phase.rounds[-1] > done]
    data = np.zeros(max((phase.limbs * phase.stride for phase in phases), default=1), np.int64)
    stepper, meter = Stepper(game, resources), game.meter(name, resources, done)
    source, stride = 0, phases[0].stride if phases else 1

    def layer(left: int) -> Layer:
        limbs = data[: game.limbs(left) * stride].reshape(-1, stride)
        return Layer(left, game.widest(left), limbs[:, source : source + game.size(left)], game.point)

    latest = layer(done)
    if saved:
        for limb, numbers in enumerate(latest.limbs):
            saved.fill(f"limb {limb}", numbers)
    else:
        yield latest
    for phase in phases:
        _repack(data, latest.limbs.shape, source, stride, phase)
        source, stride = 0, phase.stride
        length = phase.size if phase.slide >= phase.size + SPARE else WAVE // 8 // phase.limbs
        for left in range(max(phase.rounds.start, done + 1), phase.rounds.stop):
            target = phase.slide - source
            for wave in waves(range(game.size(left)), length, ascending=target < source):
                meter.advance(stepper.step(data, source, target, stride, left, wave))
            source = target
            yield (latest := layer(left))
    meter.finish()


def waves(ranks: range, length: int, *, ascending: bool) -> list[range]:
    """In an order in which none overwrites what it or a later one reads."""
    parts = [ranks[first : first + length] for first in range(0, len(ranks), length)]
    return parts if ascending else parts[::-1]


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
