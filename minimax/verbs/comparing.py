"""`compare`: the value beside learners' worst cases, Theorem 6's bound and Cover's asymptote, over many horizons."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

from flint import ctx

from minimax import bounds
from minimax.errors import BadInput, TooLarge
from minimax.learners.a_star import AStar
from minimax.learners.base import Learner
from minimax.learners.loading import load
from minimax.learners.searching import worst_case
from minimax.numbers import PRECISION, Enclosure, Exact, Number
from minimax.resources import Cost, Meter
from minimax.solver.choosing import Solver
from minimax.specs import Horizons, horizons
from minimax.verbs.calls import Call, Options, Result, verb
from minimax.verbs.solving import Clipping

LADDER = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
RUNG_SECONDS = 4.0  # for a value or a search, when no horizon is asked for
SEARCH_SECONDS = 120.0  # for a search at a horizon that is asked for; --max-time replaces both


@dataclass(frozen=True)
class Search:
    """How a learner's worst case was found."""

    outcomes: str | None  # a sequence on which its regret is the lower end; None for A*, whose regret is the value
    beam: int | None  # the beam's width; None where every sequence was covered
    settings: Mapping[str, Number | int | str]
    sees_ahead: bool


@dataclass(frozen=True)
class Row:
    rounds: int
    count: int
    value: Exact
    formula: Exact
    regrets: Mapping[str, Exact | Enclosure]
    bound: Enclosure
    cover: Enclosure
    clipped: Clipping | None
    searches: Mapping[str, Search]


@dataclass(frozen=True, kw_only=True)
class Compared(Result):
    rows: tuple[Row, ...]
    stopped: str | None  # why the ladder of horizons ended early


@verb
def compare(
    experts: Any = "constant",
    rounds: Horizons | None = None,
    *,
    learner: str | Iterable[str] = "p",
    **options: Unpack[Options],
) -> Compared:
    """A row for each horizon. Without `rounds` they climb 1, 2, 5, ..., 1000 for as long as a row takes seconds."""
    specs = list(learner) if isinstance(learner, Iterable) and not isinstance(learner, str) else [learner]
    wanted = None if rounds is None else horizons(rounds)
    call = Call(experts, options, rounds=rounds if isinstance(rounds, str | range | int) else wanted, learner=specs)
    if not specs:
        raise BadInput("The list of learners is empty. Name one, such as 'p'.")
    rows = _Rows(call, specs, hurried=options.get("max_time") is None, climbing=wanted is None)
    if wanted is not None:
        return Compared(**call.common(), rows=rows.at(wanted), stopped=None)
    found, stopped = rows.climb()
    return Compared(**call.common(), rows=found, stopped=stopped)


class _Rows:
    def __init__(self, call: Call, specs: list[Any], *, hurried: bool, climbing: bool) -> None:
        self.call, self.experts, self.resources = call, call.experts, call.resources
        set_ups = [load(spec, call.resources) for spec in specs]
        self.set_ups = dict(zip(specs, set_ups, strict=True))
        self.patience = (RUNG_SECONDS if climbing else SEARCH_SECONDS) if hurried else call.resources.max_time / 2
        solving = call.resources.within(RUNG_SECONDS) if hurried and climbing else call.resources
        self.solver = Solver(call.experts, None, solving)

    def at(self, wanted: list[int]) -> tuple[Row, ...]:
        """The longest first, so that what is too large is refused before any time is spent."""
        longest = self.call.rounds(wanted[-1])
        each = self.solver.plans(longest)[0].cost.seconds / 4 if longest else 0

        def cost(last: int) -> Cost:
            below = [rounds for rounds in wanted if rounds <= last]
            return Cost(sum(below) * (each / max(longest, 1) + 1e-4 * len(self.set_ups)), 3 * sum(below))

        self.resources.require(f"Comparing on {self.experts.name}", cost, longest)
        meter, rows = Meter(self.resources, "Comparing", sum(wanted)), []
        for rounds in reversed(wanted):
            rows.append(self.row(rounds))
            meter.advance(rounds)
        return tuple(reversed(rows))

    def climb(self) -> tuple[tuple[Row, ...], str | None]:
        length, rows = self.experts.length, list[Row]()
        for rounds in LADDER if length is None else [*(rung for rung in LADDER if rung < length), length]:
            try:
                if rounds > LADDER[-1]:  # even a beam takes every round in turn
                    self.solver.resources.require(self.experts.name, Cost(2e-4, 0).times, rounds)
                rows.append(self.row(rounds))
            except TooLarge as refusal:
                if not rows:
                    raise
                if self.solver.resources is self.resources:
                    return tuple(rows), f"Stopped after {rows[-1].rounds:,} rounds. {refusal}"
                most = f" About {refusal.largest:,} rounds take seconds." if refusal.largest else ""
                why = f"Stopped after {rows[-1].rounds:,} rounds, since {rounds:,} would take more than seconds."
                return tuple(rows), f"{why}{most} Ask for more with -l."
        return tuple(rows), None

    def row(self, rounds: int) -> Row:
        self.experts.admit(rounds)
        solution, count = self.solver.solve(rounds), self.experts.count(rounds)
        value, regrets, searches = Exact.of(solution.value), {}, {}
        for spec, set_up in self.set_ups.items():
            regrets[spec], searches[spec] = self.worst(set_up(self.experts, rounds), rounds, value)
        with ctx.workprec(PRECISION):
            bound, cover = Enclosure.of(bounds.theorem_6(count, rounds)), Enclosure.of(bounds.cover(rounds))
        formula = Exact.of(solution.formula)
        return Row(rounds, count, value, formula, regrets, bound, cover, Clipping.of(solution), searches)

    def worst(self, learner: Learner, rounds: int, value: Exact) -> tuple[Exact | Enclosure, Search]:
        if isinstance(learner, AStar):
            return value, Search(None, None, learner.settings(), learner.sees_ahead)
        found = worst_case(learner, self.experts, rounds, self.resources, self.patience)
        return found.regret, Search(found.outcomes, found.beam, learner.settings(), learner.sees_ahead)
