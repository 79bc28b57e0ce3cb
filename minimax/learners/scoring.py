"""What the search for a worst case needs to know of a learner, and the way that serves every learner: asking it."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any

import numpy as np
from flint import ctx, fmpq

from minimax.experts.machine import Array, Machine
from minimax.learners.base import Learner
from minimax.numbers import ratio, to_fmpq
from minimax.resources import Cost, Resources
from minimax.solver.forecast import Size
from minimax.solver.layers import Layer, advance

TICK_BITS = 100  # of the fixed point in which balls are summed
CALL, CALL_AN_EXPERT = Cost(4e-5, 600), Cost(1e-5, 150)


class Scorer(ABC):
    """A path's score is the learner's loss so far less the leader's, in some unit. Positions carry all the rest."""

    start: Layer
    zero: Array  # the first position's score
    unit: int  # scores count in 1/unit
    error: Fraction  # of any whole path's score
    groups: int  # as for `advance`
    each: Cost  # of a position
    threadsafe = False

    @property
    def calls(self) -> int:
        """Of the learner, so far."""
        return 0

    def cost(self, size: Size, calls: float) -> Cost:
        searching = Cost(size.total * self.each.seconds, 3 * size.peak * self.each.memory + size.total / 4)
        return searching.plus(
            CALL.plus(CALL_AN_EXPERT.times(len(self.start.lanes))).times(calls * (not self.threadsafe))
        )

    @abstractmethod
    def step(self, layer: Layer, t: int) -> tuple[Layer, Array]:
        """The end of every edge, and gain[move, position]."""

    def final(self, layer: Layer) -> Array | int:
        """What the end of the game adds to the score."""
        return 0

    def promise(self, layer: Layer, scores: Array) -> Array:
        """How a beam ranks positions."""
        return scores.astype(float)


class Asking(Scorer):
    """Calls the learner once for each distinct state and advice. The last lane numbers the learner's states."""

    groups = 0

    def __init__(self, learner: Learner, machine: Machine, resources: Resources) -> None:
        self._learner, self._machine, self._resources = learner, machine, resources
        self._states: list[Any] = [learner.start()]
        self._numbers = {self._states[0]: 0}
        self._answers: dict[tuple[int, Any], tuple[Any, Any, int, int]] = {}
        self._most = machine.denominator * machine.rounds
        self.start = Layer.start([0] * (machine.lanes + 1), max(self._most, 2**31))
        self.zero = np.zeros(1, object)
        self.unit = machine.denominator << (0 if learner.exact else TICK_BITS)
        self.error = Fraction(0 if learner.exact else 2 * machine.rounds, 2**TICK_BITS)
        self.each = Cost(2e-6 + 3e-8 * machine.lanes, 400 + 60 * machine.lanes)

    @property
    def calls(self) -> int:
        return len(self._answers)

    def _answer(self, number: int, numerators: tuple[int, ...]) -> tuple[Any, Any, int, int]:
        """The learner's loss and the number of its next state, on each outcome."""
        if (key := (number, numerators)) not in self._answers:
            learner, state, denominator = self._learner, self._states[number], self._machine.denominator
            advice = tuple(ratio(numerator, denominator) for numerator in numerators)
            prediction: Any = learner.predict(state, advice)
            if learner.exact:
                paid: Any = to_fmpq(prediction) * denominator
                paid = int(paid.p) if paid.q == 1 else paid
            else:
                paid = int((prediction * 2**TICK_BITS).mid().floor().unique_fmpz()) * denominator
            after_0, after_1 = (self._number(learner.update(state, advice, outcome)) for outcome in (0, 1))
            self._answers[key] = paid, self.unit - paid, after_0, after_1
        return self._answers[key]

    def _number(self, state: Any) -> int:
        if (number := self._numbers.setdefault(state, len(self._states))) == len(self._states):
            self._states.append(state)
        return number

    def step(self, layer: Layer, t: int) -> tuple[Layer, Array]:
        stage = self._machine.stage(t)
        situations = stage.losses.shape[-1]
        asked, which = np.unique(layer.lanes[-1].astype(np.int64) * situations + layer.states, return_inverse=True)
        advice = {state: tuple(stage.losses[:, 0, state].tolist()) for state in np.unique(layer.states).tolist()}
        with ctx.workprec(self._learner.precision):
            answers = [self._answer(key // situations, advice[key % situations]) for key in asked.tolist()]
        table = np.array(answers, object).T
        reached, growth = advance(Layer(layer.states, layer.lanes[:-1]), stage, 1, None, self._resources)
        numbers = table[2:].astype(np.int64)[:, which].reshape(1, -1).astype(layer.lanes.dtype)
        gains = table[:2, which] - growth.astype(object) * (self.unit // self._machine.denominator)
        return Layer(reached.states, np.vstack([reached.lanes, numbers])), gains

    def promise(self, layer: Layer, scores: Array) -> Array:
        return np.array([float(fmpq(score) / self.unit) for score in scores])
