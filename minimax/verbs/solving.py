"""`solve`: the value of one game, the paper's formula, and A*'s predictions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, Unpack

from minimax.errors import BadInput, counted, quote
from minimax.experts.adversary import Adversary
from minimax.experts.base import Experts
from minimax.numbers import Enclosure, Exact, Ratio, read
from minimax.resources import Resources
from minimax.solver.choosing import Solver
from minimax.solver.ranks.strategy import Reply, every_reply
from minimax.solver.ranks.values import Game
from minimax.solver.solution import Solution
from minimax.solver.strategy import Position, listing
from minimax.verbs.calls import Call, Options, Result, in_order, margin, verb

POINTS = 16


@dataclass(frozen=True)
class Clipping:
    """Why the formula falls below the value: after `history`, the paper's A* would predict outside [0, 1]."""

    history: str
    prediction: Exact

    @staticmethod
    def of(solution: Solution) -> "Clipping | None":
        clipped = solution.clipped
        return None if clipped is None else Clipping(clipped.history, Exact.of(clipped.prediction))


class Point(NamedTuple):
    rounds: int
    value: Exact | Enclosure
    formula: Exact | None = None


@dataclass(frozen=True, kw_only=True)
class Solved(Result):
    """Against any N experts there are `splits` in place of `formula` and `prediction`; against an adversary who keeps
    to a menu of splits, `forced` stands in place of `value`.
    """

    count: int
    rounds: int
    value: Exact | Enclosure | None = None
    forced: Exact | Enclosure | None = None
    formula: Exact | None = None
    prediction: Exact | None = None  # A*'s first
    splits: tuple[tuple[int, ...], ...] | None = None  # every optimal first move, as the ranks on one side
    clipped: Clipping | None = None
    engine: str
    strategy: tuple[Position, ...] | tuple[Reply, ...] | None = field(repr=False)
    curve: tuple[Point, ...] | None = field(repr=False)


@verb
def solve(
    experts: Any,
    rounds: int | None = None,
    *,
    losses: str | Iterable[Any] | None = None,
    strategy: bool = False,
    curve: bool = False,
    tolerance: Any = None,
    **options: Unpack[Options],
) -> Solved:
    """The smallest worst-case regret that any learner can guarantee against these experts.

    `losses` starts the experts at those losses and the learner at 0. `strategy` lists A* in full. `curve` adds some
    shorter games, for a plot. With a `tolerance`, the value against any N experts may be an enclosure that wide.
    """
    losses = in_order(losses, "losses")
    call = Call([experts], options, rounds=rounds, losses=losses, strategy=strategy, curve=curve, tolerance=tolerance)
    rounds, width = call.rounds(rounds), margin(tolerance)
    count = call.experts.count(rounds)
    start = None if losses is None else _head_starts(losses, count)
    horizons = [*range(rounds, 0, -(rounds // POINTS + 1))[:0:-1], rounds] if curve else None
    if isinstance(call.experts, Adversary):
        found = _against_any(call.experts, rounds, start, width, strategy, horizons, call.resources)
    else:
        assert isinstance(call.experts, Experts)
        found = _simulated(call.experts, rounds, start, strategy, horizons, call.resources)
    return Solved(**call.common(), count=count, rounds=rounds, **found)


def _simulated(
    experts: Experts,
    rounds: int,
    start: list[Ratio] | None,
    strategy: bool,
    horizons: list[int] | None,
    resources: Resources,
) -> dict[str, Any]:
    positions = tuple(listing(experts, rounds, start, resources)) if strategy else None
    solver = Solver(experts, start, resources)
    solution, points = solver.solve(rounds), None
    if horizons:  # head starts belong to these experts, and a shorter game of shifting has fewer
        horizons = [h for h in horizons if not start or experts.count(h) == len(start)]
        solutions = zip(horizons, [*map(solver.solve, horizons[:-1]), solution], strict=True)
        points = tuple(Point(h, Exact.of(found.value), Exact.of(found.formula)) for h, found in solutions)
    return {
        "value": Exact.of(solution.value),
        "formula": Exact.of(solution.formula),
        "prediction": None if solution.prediction is None else Exact.of(solution.prediction),
        "clipped": Clipping.of(solution),
        "engine": solution.engine,
        "strategy": positions,
        "curve": points,
    }


def _against_any(
    adversary: Adversary,
    rounds: int,
    start: list[Ratio] | None,
    width: Fraction | None,
    strategy: bool,
    horizons: list[int] | None,
    resources: Resources,
) -> dict[str, Any]:
    replies = tuple(every_reply(adversary, rounds, start, resources)) if strategy else None
    game = Game(adversary, start, width, resources)
    resources.require(adversary.name, game.opening_cost, rounds, hint=game.hint)
    values, splits = game.opening(horizons or [rounds])
    return {
        "forced" if adversary.menu else "value": values[rounds],
        "splits": splits,
        "engine": game.engine(rounds),
        "strategy": replies,
        "curve": horizons and tuple(Point(h, values[h]) for h in horizons),
    }


def _head_starts(losses: Any, count: int) -> list[Ratio]:
    given = losses.split(",") if isinstance(losses, str) else losses if isinstance(losses, list | range) else [losses]
    numbers = []
    for written in given:
        if (number := read(written)) is None or number < 0:
            raise BadInput(f"--losses holds {quote(written)}. Each loss is a number, 0 or more, as in --losses 0,2.")
        numbers.append(number)
    if len(numbers) != count:
        raise BadInput(
            f"--losses gives {counted(len(numbers), 'number')} for {counted(count, 'expert')}. Give one each."
        )
    return numbers
