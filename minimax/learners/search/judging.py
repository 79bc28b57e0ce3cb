"""Whether a learner's regret stays within a bound on every sequence of one game. Equality holds."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from flint import ctx

from minimax.errors import TooLarge, Undecided
from minimax.formulas import Formula, Real, symbolic_sign
from minimax.learners.a_star import AStar
from minimax.learners.search.finding import Candidate, Found, Search
from minimax.learners.search.worst import Probe, Sequence, replay, worst_case
from minimax.numbers import PRECISION, Enclosure, Exact, Ratio, bounds_of, to_arb, to_number

SETTLING_SECONDS = 60.0


@dataclass(frozen=True)
class Bound:
    """A formula with all its variables given but L."""

    formula: Formula
    values: Mapping[str, Ratio]

    @property
    def varies(self) -> bool:
        return "L" in self.formula.variables

    def point(self, best_loss: Ratio | None) -> Mapping[str, Ratio]:
        return {**self.values, "L": best_loss or 0}

    def value(self, best_loss: Ratio | None) -> Real:
        with ctx.workprec(max(ctx.prec, PRECISION)):
            return self.formula.value(self.point(best_loss)) if self.varies else self._fixed

    @cached_property
    def _fixed(self) -> Real:
        return self.formula.value(self.values)

    def slack(self, regret: Ratio, best_loss: Ratio | None = None, error: Ratio = 0) -> Exact | Enclosure:
        """The bound less a regret. Without an error, a slack of 0 is exact, and no other holds 0."""
        bound = to_number(self.value(best_loss))
        if isinstance(bound, Exact) and not error:
            return Exact(bound - regret)
        low, high = bounds_of(bound)[0] - regret - error, bounds_of(bound)[1] - regret + error
        if error or not low <= 0 <= high:
            return Enclosure.between(low, high)
        side = self.formula.compare(self.point(best_loss), regret)
        return Enclosure.between(min(side, 0) * -low, max(side, 0) * high) if side else Exact(0)


class Judgement(NamedTuple):
    """A counterexample; or the least slack; or neither, if it is undecided."""

    counterexample: Sequence | None = None
    slack: Exact | Enclosure | None = None
    vacuous: bool = False  # no sequence is within the budget


def breaks(slack: Exact | Enclosure) -> bool:
    low, high = bounds_of(slack)
    return low < 0 and high <= 0


def least(slacks: list[Exact | Enclosure]) -> Exact | Enclosure:
    low, high = (min(ends) for ends in zip(*map(bounds_of, slacks), strict=True))
    return Exact(low) if low == high and any(slack == low for slack in slacks) else Enclosure.between(low, high)


def judge(search: Search, bound: Bound, beam: int | None, probe: Probe) -> Judgement:
    if isinstance(search.learner, AStar) and beam is None and not search.goal.tracks:
        (sequence,) = worst_case(search).sequences
        slack = bound.slack(bounds_of(sequence.regret)[0])
        return Judgement(sequence) if breaks(slack) else Judgement(slack=slack)
    judgement = _weigh(search, bound, search.exhaustive() if beam is None else search.beam(beam))
    for _, found in probe.beams() if judgement.counterexample is None else ():
        if (probed := _weigh(search, bound, found)).counterexample:
            return probed
    return judgement


def _weigh(search: Search, bound: Bound, found: Found) -> Judgement:
    if not found.candidates:
        return Judgement(vacuous=not found.beam)
    slacks = [bound.slack(Exact.of(one.regret), one.best_loss, found.error) for one in found.candidates]
    tightest = min(range(len(slacks)), key=lambda place: sum(bounds_of(slacks[place])))
    if bounds_of(slacks[tightest])[0] < 0:
        sequence = replay(search, found.candidates[tightest].play())
        low, high = bounds_of(sequence.regret)
        if breaks(bound.slack(low, sequence.best_loss, Fraction(high - low))):
            return Judgement(sequence)
    if found.beam:
        return Judgement()
    if all(bounds_of(slack)[0] >= 0 for slack in slacks):
        return Judgement(slack=least(slacks))
    with suppress(TooLarge, Undecided):
        return _settle(search, bound, least(slacks))
    return Judgement()


def _settle(search: Search, bound: Bound, near: Exact | Enclosure) -> Judgement:
    """The screen's error straddles the bound, so search again with sums that compare exactly."""

    def side(one: Candidate) -> int:
        regret, unit = one.regret
        with ctx.workprec(search.learner.precision):
            if (gap := to_arb(bound.value(one.best_loss)) - regret.ball / unit) > 0 or gap < 0:
                return 1 if gap > 0 else -1
            gap = bound.formula.symbolic(bound.point(one.best_loss)) - regret.symbolic() / unit
            return symbolic_sign(gap, "the regret equals the bound")

    candidates = search.exhaustive(SETTLING_SECONDS, settling=True).candidates
    sides = list(map(side, candidates))
    if -1 in sides:
        return Judgement(replay(search, candidates[sides.index(-1)].play()))
    return Judgement(slack=Exact(0) if 0 in sides else Enclosure.between(0, bounds_of(near)[1]))
