"""P's losses for whole layers at once: in float64, summed in int64 fixed point, under a stated bound on the error.

The bound assumes that numpy's exp, log, expm1 and log1p are within 4 units in the last place; numpy documents no
bound. The default rule on small denominators uses none of them, since its weights come from a table rounded by arb.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from flint import arb, ctx

from minimax.experts.machine import Array, Machine, Stage, integers
from minimax.learners.p import P
from minimax.learners.rules import RULES, STEP
from minimax.learners.scoring import Scorer
from minimax.numbers import to_arb
from minimax.resources import Cost, Resources
from minimax.solver.layers import Layer, advance, blocks, pick

ROUNDOFF = 2.0**-53
LONGEST_TABLE = 2**15
ROUNDING_BITS = 38  # advice that is too fine for a machine word is rounded, at a cost of about 2^−this in all


def can_screen(learner: P) -> bool:
    """The step rule jumps, and so does β^q at β = 0; and β must be far from what a float cannot hold."""
    return learner.rule != STEP and bool(learner.tuning.beta > 1e-100 and learner.tuning.slack > 1e-100)


class _Round(NamedTuple):
    stage: Stage  # of the search's own lanes
    losses: Array  # [expert, outcome, state] as floats; both are 0 for an expert who sleeps
    awake: Array | None


class Screen(Scorer):
    """The lanes are P's experts' gaps. Under the linear update, where the losses do not tell the weights, a second
    group holds −ln(weight), rounded term by term so that the same losses in any order give the same lanes.
    """

    threadsafe = True

    def __init__(self, learner: P, machine: Machine, resources: Resources, *, rough: bool = False) -> None:
        """A `rough` screen keeps to machine words whatever the error, which is all that a beam needs."""
        self._learner, self._machine, self._resources = learner, machine, resources
        self._tuning = learner.tuning.in_floats()
        self._count = machine.lanes + learner.adds
        self._separate = learner.update_rule == "linear" and machine.denominator > 1
        self._last: tuple[Stage, _Round] | None = None
        rounds, steepest = max(machine.rounds, 1), math.ceil(self._tuning.eta)
        bits = ROUNDING_BITS + (rounds**2 * steepest).bit_length()
        if rough:
            bits = min(bits, 61 - (rounds * steepest).bit_length())
        self._fine = 2**bits
        self._whole = min(machine.denominator, self._fine)  # the lanes' unit of loss
        most = rounds * (self._fine * steepest if self._separate else self._whole)
        self.groups = 2 if self._separate else machine.groups
        self.start = Layer.start([0] * self._count * (1 + self._separate), most)
        self.unit = 2 ** (61 - rounds.bit_length())
        self.zero = np.zeros(1, np.int64)
        self._rate = 1 / self._fine if self._separate else self._tuning.eta / self._whole
        self._table = None
        if not self._separate and most <= LONGEST_TABLE:
            with ctx.workprec(learner.precision):
                ratio, power = learner.tuning.power(arb(1) / self._whole), arb(1)
                self._table = np.array([1.0, *(float(power := power * ratio) for _ in range(most))])
        self.error = Fraction(self._error(rounds, steepest))
        lanes, slow = len(self.start.lanes), integers(most) is object
        pace = 3e-7 if slow else 1.2e-8 if self._table is not None else 2.5e-8
        self.each = Cost(
            lanes * pace + (5e-8 if learner.rule == "linear" else 8e-8), lanes * (250 if slow else 45) + 150
        )

    def _error(self, rounds: int, steepest: int) -> float:
        """A weight exp(−x) is off by a share of (3x + 8)u, u being the roundoff, and the mean of x under the weights
        is at most ln N + 1; or η more, once they are multiplied by an update of β or more. Sums add Nu. A mean of the
        advice is a ratio of two such sums. Rule (4) has a slope below 1.5; the others magnify by at most 4.
        """
        linear = self._learner.rule == "linear"
        exponent = math.log(self._count) + 1 + (0 if linear else 3 * self._tuning.eta)
        mean = ROUNDOFF * (6 * exponent + 2 * self._count + 32)
        rounding = 0.0
        if self._separate or self._whole < self._machine.denominator:  # each of a gap's 2ℓ terms is off by 1/2
            rounding, mean = 1 / self._fine, mean + 2.1 * rounds * steepest / self._fine
        return rounds * ((1.5 if linear else 4) * mean + 16 * ROUNDOFF + 2 / self.unit + rounding)

    def _round(self, t: int) -> _Round:
        stage, last = self._machine.stage(t), self._last
        if last is not None and last[0] is stage:
            return last[1]
        denominator, losses = self._machine.denominator, stage.losses
        if self._learner.adds:
            losses = np.concatenate([losses, losses[:1, ::-1]])
        lanes = losses
        if self._whole < denominator:
            lanes = (2 * losses.astype(object) * self._whole + denominator) // (2 * denominator)
        if self._separate:
            lanes = np.concatenate([lanes.astype(object), self._penalties(losses)])
        shares = (losses / denominator).astype(float)
        awake = shares.sum(axis=1) if self._machine.groups > 1 else None
        found = _Round(Stage(lanes.astype(self.start.lanes.dtype), stage.successors), shares, awake)
        self._last = stage, found
        return found

    def _penalties(self, losses: Array) -> Array:
        tuning, denominator = self._learner.tuning, self._machine.denominator

        @cache
        def penalty(loss: int) -> int:
            factor = tuning.linear(to_arb(loss), to_arb(denominator - loss)) / denominator
            return int((0.5 - factor.log() * self._fine).mid().floor().unique_fmpz())

        with ctx.workprec(self._learner.precision):
            return np.frompyfunc(penalty, 1, 1)(losses.astype(object))

    def _weights(self, lanes: Array) -> Array:
        lanes = lanes[-self._count :]
        return np.exp(lanes.astype(float) * -self._rate) if self._table is None else self._table.take(lanes)

    def step(self, layer: Layer, t: int) -> tuple[Layer, Array]:
        stage, losses, awake = self._round(t)
        predictions = np.empty(layer.size)
        for span, at in blocks(layer, losses.shape[-1]):
            weights = self._weights(layer.lanes[:, span])
            if awake is not None:
                weights *= pick(awake, at)

            def mean(function: Callable[[Any, Any], Any], y: int, weights: Array = weights, at: Any = at) -> Any:
                values = function(pick(losses[:, y], at), pick(losses[:, 1 - y], at))
                return np.einsum("ep,ep->p", weights, values) / np.add.reduce(weights)

            predictions[span] = RULES[self._learner.rule](mean, self._tuning)
        reached, growth = advance(
            layer, stage, self.groups, None, self._resources, counted=1 if self._separate else None
        )
        gains = growth.astype(float) * (-self.unit / self._whole)
        predictions *= self.unit
        gains[0] += predictions
        gains[1] += self.unit - predictions
        return reached, gains.astype(np.int64)

    def final(self, layer: Layer) -> Array | int:
        """Where the added expert leads, the user's best is that much worse."""
        if not self._learner.adds:
            return 0
        return (layer.lanes[: self._count - 1].min(axis=0).astype(float) * (-self.unit / self._whole)).astype(np.int64)

    def promise(self, layer: Layer, scores: Array) -> Array:
        """The loss so far, less a soft minimum of the experts' losses: regret that is stored up counts already."""
        gaps = layer.lanes[: self._machine.lanes].astype(float) / self._whole
        gaps = gaps.reshape(self._machine.groups, -1, layer.size)
        least, eta = gaps.min(axis=1, keepdims=True), self._tuning.eta
        soft = least[:, 0] - np.log(np.exp((least - gaps) * eta).sum(axis=1)) / eta
        return scores / self.unit - soft.sum(axis=0)
