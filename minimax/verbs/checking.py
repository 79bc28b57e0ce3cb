"""`check`: whether regret ≤ a formula on every sequence, over ranges of horizons and sets."""

import heapq
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from typing import Any, NamedTuple, Unpack

import numpy as np
from flint import ctx

from minimax.errors import BadInput, TooLarge, Undecided, quote
from minimax.experts.adversary import Adversary
from minimax.experts.base import ExpertSet
from minimax.formulas import Formula, Known, Logarithm, real
from minimax.learners import a_star
from minimax.learners.base import SetUp
from minimax.learners.loading import name_of
from minimax.learners.search import budgeted
from minimax.learners.search import worst as searching
from minimax.learners.search.finding import HINT, Goal
from minimax.learners.search.guessing import search_for
from minimax.learners.search.judging import Bound, Judgement, breaks, judge, least
from minimax.numbers import PRECISION, Enclosure, Exact, Proved, Ratio, bounds_of, to_fmpq, to_number
from minimax.resources import Cost, Meter, largest
from minimax.resources.limits import CLOCK
from minimax.specs import Horizons, horizons
from minimax.verbs import sequences, valuing
from minimax.verbs.calls import Call, Options, Result, beam_width, loss_budget, ranged, several, verb
from minimax.verbs.sequences import File, Rows

HOLDS, REFUTED, UNDECIDED = "holds", "refuted", "undecided"
_VALUES = ("the minimax value", "the regret that the adversary forces")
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


@dataclass(frozen=True, kw_only=True)
class Checked(Result):
    formula: str
    learner: str | None
    subject: str  # what is held to the formula
    verdict: str
    scope: str
    counterexample: Counterexample | None
    slack: Exact | Enclosure | None  # the smallest, if the bound holds
    tightest: Row | None
    rows: tuple[Row, ...] = field(repr=False)  # the games that were judged, the shortest first


@verb
def check(
    formula: Any,
    *experts: Any,
    rounds: Horizons | None = None,
    learner: Any = None,
    budget: Any = None,
    save: File | None = None,
    beam: int | None = None,
    **options: Unpack[Options],
) -> Checked:
    """Test regret ≤ formula, in l, N, K (the budget) and L (the best expert's loss). Equality holds.

    Without a `learner` it tests the minimax value, which asks whether any learner can meet the bound.
    """
    rounds, name = ranged(rounds), None if learner is None else name_of(learner)
    given = {"formula": str(formula), "rounds": rounds, "learner": name, "budget": budget, "save": save, "beam": beam}
    parsed, call = Formula(str(formula), ["l", "N", "K", "L"]), Call(several(experts), options, **given)
    if "K" in parsed.variables and budget is None:
        raise BadInput(f"{quote(parsed.text)} uses K, the budget. Give it with --budget.")
    if learner is None and ("L" in parsed.variables or beam is not None):
        raise BadInput(f"{'L' if beam is None else '--beam'} needs a learner. Name one with --learner.")
    call.absolute_only(**{"--budget without a learner": budget if learner is None else None})
    sequences.check_target(save, *several(experts), learner)
    games = _Games(call, parsed, None if rounds is None else horizons(rounds), loss_budget(budget))
    judge = _Values(games) if learner is None else _Learner(games, call.learner(learner).set_up, beam_width(beam))
    rows, counterexample = [], None
    for row, counterexample in judge.in_order():
        rows.append(row)
        if counterexample:
            break
    if save is not None and counterexample and counterexample.advice and counterexample.outcomes:
        sequences.save(save, counterexample.advice, counterexample.outcomes, len(counterexample.advice[0]))
    verdict = REFUTED if counterexample else HOLDS if all(row.verdict == HOLDS for row in rows) else UNDECIDED
    slacks = {row: row.slack for row in rows if row.slack is not None and verdict == HOLDS}
    return Checked(
        **call.common(),
        formula=parsed.text,
        learner=name,
        subject=f"the regret of {name}" if name else _VALUES[any(getattr(one, "menu", ()) for one in call.sets)],
        verdict=verdict,
        scope=f"{call.name} at ℓ = {_spans(sorted({row.rounds for row in rows}))}: {judge.scope()}",
        counterexample=counterexample,
        slack=least(list(slacks.values())) if slacks else None,
        tightest=min(slacks, key=lambda row: bounds_of(slacks[row])[1], default=None),
        rows=tuple(rows),
    )


def _number(value: Known) -> Proved:
    with ctx.workprec(PRECISION):
        return to_number(real(value))


def _spans(numbers: list[int]) -> str:
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if len(numbers) > 2 and len(steps) == 1:
        return f"{numbers[0]}..{numbers[-1]}:{steps.pop()}".removesuffix(":1")
    members = set(numbers)
    starts, ends = [n for n in numbers if n - 1 not in members], [n for n in numbers if n + 1 not in members]
    return ",".join(f"{start}..{end}" if end > start else f"{start}" for start, end in zip(starts, ends, strict=True))


Verdicts = Iterator[tuple[Row, Counterexample | None]]


class _Games:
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


class _Learner:
    def __init__(self, games: _Games, set_up: SetUp, beam: int | None) -> None:
        self._games, self._set_up, self._beam, self._resources = games, set_up, beam, games.call.resources
        self._scopes: dict[str, str] = {}

    def _judged(self, experts: ExpertSet, rounds: int) -> Judgement:
        bound = self._games.bound(experts, rounds)
        if not bound.varies:
            bound.value(None)  # a bad formula is reported before any search
        goal = Goal(self._games.budget, allowance=bound.value if bound.varies else None, log=self._games.call.log)
        search = search_for(self._set_up(experts, rounds), experts, rounds, goal, self._resources)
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


class _Values:
    def __init__(self, games: _Games) -> None:
        self._games, self._resources = games, games.call.resources
        self._valuers = {one: valuing.Valuer(one, None, self._resources) for one in games.horizons}

    def _solved(self) -> Iterator[tuple[ExpertSet, int, Known | None]]:
        games = self._games
        if games.call.log:
            yield from ((one, h, Logarithm(to_fmpq(valuing.normalizer(one, h, self._resources)))) for one, h in games)
            return
        if games.budget is not None:
            for experts, rounds in games:
                value = budgeted.value(experts, rounds, games.budget, self._resources)
                yield experts, rounds, None if value is None else Exact.of(value)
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
        if (
            self._games.call.log
            or self._games.budget is not None
            or rounds > LONGEST_WITNESS
            or (isinstance(experts, Adversary) and experts.menu)
        ):
            return None
        experts = Adversary(experts.size) if isinstance(experts, Adversary) else experts
        with suppress(TooLarge):
            learner = a_star.set_up(experts, rounds, self._resources)
            return searching.worst_case(search_for(learner, experts, rounds, Goal(), self._resources)).sequences[0]
        return None

    def scope(self) -> str:
        sets, budget = self._games.horizons, self._games.budget
        menus = [one for one in sets if isinstance(one, Adversary) and one.menu]
        forced = "only the regret that the menu forces, which is a lower bound on the value"
        scope = (
            "the minimax value, which is the best that any learner can guarantee" if len(menus) < len(sets) else forced
        )
        scope += "" if budget is None else f", if the best loss is at most {budget}"
        if any(isinstance(one, Adversary) and not one.menu for one in sets):
            whole, part = "it is the same over all advice in [0, 1]", "over 0/1 advice or the grid given, and no other"
            scope += f"; for any:N {whole if budget is None else part}"
        return scope + f"; with split=, {forced}" * (0 < len(menus) < len(sets))
