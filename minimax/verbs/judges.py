"""The games of a check in turn, the shortest first: judged by a learner's worst case, or by their value."""

import heapq
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from flint import ctx, fmpq

from minimax.errors import TooLarge, Undecided
from minimax.experts.adversary import Adversary
from minimax.experts.base import ExpertSet
from minimax.formulas import Formula, Known, Logarithm, real
from minimax.learners import a_star
from minimax.learners.base import SetUp
from minimax.learners.search import budgeted
from minimax.learners.search import worst as searching
from minimax.learners.search.finding import HINT, Goal
from minimax.learners.search.guessing import search_for
from minimax.learners.search.judging import Bound, Judgement, breaks, judge
from minimax.numbers import PRECISION, Enclosure, Exact, Proved, Ratio, bounds_of, to_fmpq, to_number, written_out
from minimax.resources import Cost, Meter, largest
from minimax.resources.costs import CLOCK
from minimax.solver.cells import Cells, recalled
from minimax.verbs import sequences, valuing
from minimax.verbs.calls import Call
from minimax.verbs.planning import Plan
from minimax.verbs.sequences import Rows

HOLDS, REFUTED, UNDECIDED = "holds", "refuted", "undecided"
FIRST_SECONDS = 2.0  # spent on the shortest games before the longest is known to fit
LONGEST_WITNESS = 2000  # rounds of A*'s sequence beside a refuted value


@dataclass(frozen=True)
class Counterexample:
    """Without a learner, `regret` is the minimax value, and the sequence is one on which A* has it."""

    experts: str
    rounds: int
    regret: Proved
    bound: Exact | Enclosure
    best_loss: Proved | None = None
    outcomes: str | None = None
    advice: Rows | None = field(default=None, repr=False)


class Row(NamedTuple):
    experts: str
    rounds: int
    verdict: str
    slack: Exact | Enclosure | None  # where it holds, unless no sequence is within the budget


def _number(value: Known) -> Proved:
    with ctx.workprec(PRECISION):
        return to_number(real(value))


Verdicts = Iterator[tuple[Row, Counterexample | None]]


class Games:
    def __init__(self, call: Call, formula: Formula, wanted: list[int] | None, budget: Ratio | None) -> None:
        self.call, self._formula, self.budget = call, formula, budget
        self.horizons = {one: wanted or [call.rounds(None, experts=one)] for one in call.sets}
        for one, own in self.horizons.items():
            call.rounds(own[-1], experts=one)
        self.longest = max(own[-1] for own in self.horizons.values())

    def __iter__(self) -> Iterator[tuple[ExpertSet, int]]:
        """The shortest first."""
        every = heapq.merge(*(zip(own, repeat(place)) for place, own in enumerate(self.horizons.values())))
        return ((self.call.sets[place], rounds) for rounds, place in every)

    def bound(self, experts: ExpertSet, rounds: int) -> Bound:
        return Bound(self._formula, {"l": rounds, "N": experts.count(rounds), "K": self.budget or 0})

    def goal(self, bound: Bound) -> Goal:
        return Goal(self.budget, allowance=bound.value if bound.varies else None, log=self.call.log)

    def plan(self, learner: Any, beam: int | None) -> Any:
        plan = Plan(self.call)
        for one, own in self.horizons.items():
            if learner is not None:
                plan.searches(learner, one, own, self.goal(self.bound(one, own[-1])), beam)
            elif (budget := self.budget) is None:
                plan.values(one, own)
            else:
                plan.rehearse(
                    "the value",
                    one,
                    own,
                    lambda rounds, resources, one=one, budget=budget: budgeted.value(one, rounds, budget, resources),
                )
        return plan.result()

    def verdict(self, experts: ExpertSet, rounds: int, judgement: Judgement) -> tuple[Row, Counterexample | None]:
        if (found := judgement.counterexample) is None:
            decided = judgement.vacuous or judgement.slack is not None
            return Row(experts.name, rounds, HOLDS if decided else UNDECIDED, judgement.slack), None
        bound = (
            to_number(self.bound(experts, rounds).value(found.best_loss))
            if judgement.bound is None
            else judgement.bound
        )
        advice = sequences.shown(found.advice)
        evidence = Counterexample(experts.name, rounds, found.regret, bound, found.best_loss, found.outcomes, advice)
        return Row(experts.name, rounds, REFUTED, None), evidence


class LearnerJudge:
    def __init__(self, games: Games, set_up: SetUp, beam: int | None) -> None:
        self._games, self._set_up, self._beam, self._resources = games, set_up, beam, games.call.resources
        self._scopes: dict[str, str] = {}

    def _judged(self, experts: ExpertSet, rounds: int) -> Judgement:
        """A checkpoint keeps all but a counterexample, which ends the check."""
        if not (store := self._resources.checkpoint):
            return self._searched(experts, rounds)
        if saved := store.recall(key := f"judged {experts.fingerprint} {rounds}"):
            self._scopes = {**saved["scopes"], **self._scopes}
            ends = [Exact.of(fmpq(end)) for end in saved["slack"]]
            slack = Enclosure(ends[0], ends[1]) if len(ends) == 2 else ends[0] if ends else None
            return Judgement(slack=slack, vacuous=saved["vacuous"])
        if not (found := self._searched(experts, rounds)).counterexample:
            kept = (
                []
                if found.slack is None
                else [found.slack]
                if isinstance(found.slack, Exact)
                else bounds_of(found.slack)
            )
            store.remember(
                key, {"slack": written_out(kept).split(), "vacuous": found.vacuous, "scopes": dict(self._scopes)}
            )
        return found

    def _searched(self, experts: ExpertSet, rounds: int) -> Judgement:
        bound = self._games.bound(experts, rounds)
        if not bound.varies:
            bound.value(None)  # a bad formula is reported before any search
        search = search_for(self._set_up(experts, rounds), experts, rounds, self._games.goal(bound), self._resources)
        probe = searching.Probe(search, self._beam)
        try:
            judgement = judge(search, bound, self._beam, probe)
        except Undecided:
            judgement = Judgement()
        if (rounds and not judgement.counterexample) or not (self._scopes or (self._games.longest and not rounds)):
            scope = searching.scope(search, self._beam, probe)
            self._scopes.setdefault(scope.partition(": ")[0], scope)  # one account of a learner's failure will do
        return judgement

    def in_order(self) -> Verdicts:
        """If the short games bring no counterexample, the longest come next, so that a refusal comes early."""
        games, started, early = self._games, CLOCK.now(), dict[tuple[ExpertSet, int], Judgement]()
        played = 0
        meter = Meter(self._resources, "Checking", sum(map(sum, games.horizons.values())))
        for experts, rounds in games:
            if not early and CLOCK.now() - started > FIRST_SECONDS:
                early = self._longest(rounds, (CLOCK.now() - started) / played)
            yield games.verdict(experts, rounds, early.get((experts, rounds)) or self._judged(experts, rounds))
            meter.advance(rounds)
            played += rounds + 1

    def _longest(self, reached: int, pace: float) -> dict[tuple[ExpertSet, int], Judgement]:
        """`pace` is the seconds that a round has taken so far; longer games take no less."""
        every = self._games.horizons
        judged, seconds = {}, dict.fromkeys(every, 0.0)

        def cost(last: int) -> Cost:
            """Once a longest game has been timed, the others are taken to go as the cube of their length."""
            shares = (
                (np.array(own[: bisect_right(own, last)]), own[-1] or 1, seconds[one]) for one, own in every.items()
            )
            return Cost(sum(np.maximum(pace * own, took * (own / top) ** 3).sum() for own, top, took in shares), 0)

        self._resources.require("The check", cost, self._games.longest)
        for experts, own in reversed(every.items()):
            if own[-1] >= reached:
                started = CLOCK.now()
                judged[experts, own[-1]] = self._judged(experts, own[-1])
                seconds[experts] = CLOCK.now() - started
        self._resources.require("The check", cost, self._games.longest, hint=HINT)
        return judged

    def scope(self) -> str:
        return "; and ".join(self._scopes.values()) or "the game of no rounds"


class ValueJudge:
    def __init__(self, games: Games) -> None:
        self._games, self._resources = games, games.call.resources
        self._valuers = {one: valuing.Valuer(one, None, self._resources) for one in games.horizons}

    def _budgeted(self, experts: ExpertSet, budget: Ratio, horizons: Sequence[int]) -> Cells:
        values = ((rounds, budgeted.value(experts, rounds, budget, self._resources)) for rounds in horizons)
        return ((rounds, () if value is None else (value,)) for rounds, value in values)

    def _normalizers(self, experts: ExpertSet, horizons: Sequence[int]) -> Iterator[Exact]:
        """In order. Each walk goes about twice as far as the last, so a short counterexample is still found early."""
        while horizons:
            batch = horizons[: bisect_right(horizons, 2 * horizons[0])]
            try:
                found = dict(valuing.normalizers(experts, batch, self._resources.within(FIRST_SECONDS * len(batch))))
            except TooLarge:
                found = dict(valuing.normalizers(experts, batch := horizons[:1], self._resources))
            yield from map(found.__getitem__, batch)
            horizons = horizons[len(batch) :]

    def _solved(self) -> Iterator[tuple[ExpertSet, int, Known | None]]:
        games = self._games
        if games.call.log:
            totals = {one: self._normalizers(one, own) for one, own in games.horizons.items()}
            yield from ((one, rounds, Logarithm(to_fmpq(next(totals[one])))) for one, rounds in games)
            return
        if games.budget is not None:
            for experts, rounds in games:
                solve = partial(self._budgeted, experts, games.budget)
                ((_, value),) = recalled(self._resources.checkpoint, "budgeted", experts, [rounds], solve)
                yield experts, rounds, Exact.of(value[0]) if value else None
            return
        cost = valuing.total(
            [
                lambda last, one=one: self._valuers[one].cost(valuing.up_to(games.horizons[one], last))
                for one in games.horizons
            ]
        )  # type: ignore[misc]
        quick, done = self._resources.within(FIRST_SECONDS), -1
        for last in dict.fromkeys([largest(lambda last: quick.fits(cost(last)), games.longest + 1), games.longest]):
            self._resources.require(f"The check of {games.call.name}", cost, last)
            wanted = {
                one: own[bisect_right(own, done) : bisect_right(own, last)] for one, own in games.horizons.items()
            }
            values = {one: self._valuers[one].solve(own) for one, own in wanted.items() if own}
            for one, rounds in games:
                if rounds > last:
                    break
                if rounds > done:
                    yield one, rounds, bounds_of(values[one][rounds][0])[0]
            done = last

    def in_order(self) -> Verdicts:
        self._games.bound(*next(iter(self._games))).value(None)  # a bad formula is reported before any work
        for experts, rounds, value in self._solved():
            bound = self._games.bound(experts, rounds)
            try:
                slack = None if value is None else bound.slack(value)
            except Undecided:
                yield self._games.verdict(experts, rounds, Judgement())
                continue
            if value is None or slack is None or not breaks(slack):
                yield self._games.verdict(experts, rounds, Judgement(slack=slack, vacuous=value is None))
            elif witness := self._witness(experts, rounds):
                yield self._games.verdict(experts, rounds, Judgement(witness))
            else:
                yield (
                    Row(experts.name, rounds, REFUTED, None),
                    Counterexample(experts.name, rounds, _number(value), to_number(bound.value(None))),
                )

    def _witness(self, experts: ExpertSet, rounds: int) -> searching.Sequence | None:
        if self._games.call.log or self._games.budget is not None or rounds > LONGEST_WITNESS or experts.menu:
            return None
        experts = Adversary(experts.size) if isinstance(experts, Adversary) else experts
        with suppress(TooLarge):
            learner = a_star.set_up(experts, rounds, self._resources)
            return searching.worst_case(search_for(learner, experts, rounds, Goal(), self._resources)).sequences[0]
        return None

    def scope(self) -> str:
        sets, budget = self._games.horizons, self._games.budget
        menus = [one for one in sets if one.menu]
        forced = "only the regret that the menu forces, which is a lower bound on the value"
        scope = (
            "the minimax value, which is the best that any learner can guarantee" if len(menus) < len(sets) else forced
        )
        scope += "" if budget is None else f", if the best loss is at most {budget}"
        if any(isinstance(one, Adversary) and not one.menu for one in sets):
            whole, part = "it is the same over all advice in [0, 1]", "over 0/1 advice or the grid given, and no other"
            scope += f"; for any:N {whole if budget is None else part}"
        return scope + f"; with split=, {forced}" * (0 < len(menus) < len(sets))
