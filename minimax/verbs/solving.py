"""`solve`: the value of one game, the paper's formula, and A*'s predictions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Unpack

from minimax.errors import BadInput, counted, quote
from minimax.numbers import Exact, Ratio, read
from minimax.solver.choosing import Solver
from minimax.solver.solution import Solution
from minimax.solver.strategy import Position, listing
from minimax.verbs.calls import Call, Options, Result, verb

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
    value: Exact
    formula: Exact


@dataclass(frozen=True, kw_only=True)
class Solved(Result):
    count: int
    rounds: int
    value: Exact
    formula: Exact
    prediction: Exact | None  # A*'s first
    clipped: Clipping | None
    engine: str
    strategy: tuple[Position, ...] | None = field(repr=False)
    curve: tuple[Point, ...] | None = field(repr=False)


@verb
def solve(
    experts: Any,
    rounds: int | None = None,
    *,
    losses: str | Iterable[Any] | None = None,
    strategy: bool = False,
    curve: bool = False,
    **options: Unpack[Options],
) -> Solved:
    """The smallest worst-case regret that any learner can guarantee against these experts.

    `losses` starts the experts at those losses and the learner at 0. `strategy` lists A* in full. `curve` also solves
    up to 16 shorter games, for a plot.
    """
    losses = losses if isinstance(losses, str) or not isinstance(losses, Iterable) else list(losses)
    call = Call(experts, options, rounds=rounds, losses=losses, strategy=strategy, curve=curve)
    rounds = call.rounds(rounds)
    call.experts.admit(rounds)
    count = call.experts.count(rounds)
    start = None if losses is None else _head_starts(losses, count)
    positions = tuple(listing(call.experts, rounds, start, call.resources)) if strategy else None
    solver = Solver(call.experts, start, call.resources)
    solution = solver.solve(rounds)
    points = None
    if curve:  # head starts belong to these experts, and a shorter game of shifting has fewer
        shorter = [
            h for h in range(rounds, 0, -(rounds // POINTS + 1))[:0:-1] if not start or call.experts.count(h) == count
        ]
        solutions = zip([*shorter, rounds], [*map(solver.solve, shorter), solution], strict=True)
        points = tuple(Point(h, Exact.of(found.value), Exact.of(found.formula)) for h, found in solutions)
    return Solved(
        **call.common(),
        count=count,
        rounds=rounds,
        value=Exact.of(solution.value),
        formula=Exact.of(solution.formula),
        prediction=None if solution.prediction is None else Exact.of(solution.prediction),
        clipped=Clipping.of(solution),
        engine=solution.engine,
        strategy=positions,
        curve=points,
    )


def _head_starts(losses: Any, count: int) -> list[Ratio]:
    given = losses.split(",") if isinstance(losses, str) else losses if isinstance(losses, list) else [losses]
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
