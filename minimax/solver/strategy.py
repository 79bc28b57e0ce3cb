"""A*'s predictions beyond the first: one round at a time, or listed in full."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np
from flint import fmpq

from minimax.errors import TooLarge, counted
from minimax.experts.base import Experts
from minimax.experts.machine import Machine
from minimax.experts.named import Periodic
from minimax.experts.static import Remainder, Static
from minimax.numbers import Exact, Ratio, to_fmpq
from minimax.resources import Cost, Meter, Resources
from minimax.solver import closed, positions
from minimax.solver.choosing import Solver
from minimax.solver.expanding import Game, Links
from minimax.solver.forecast import Forecast, Size, census
from minimax.solver.layers import Layer, advance, merge
from minimax.solver.merging import Merger
from minimax.solver.solution import best_reply, unclipped
from minimax.solver.sweeping import FORMULA

WINDOW = 2**28  # bytes of solved layers that a line of play keeps ahead of itself


def window(resources: Resources) -> float:
    return min(WINDOW, resources.max_memory / 8)


class Line(Protocol):
    """Where a play of A* stands. It never changes, so a play can branch, and equal lines merge."""

    def prediction(self) -> fmpq: ...

    def after(self, outcome: int) -> "Line": ...


def first_line(experts: Experts, rounds: int, resources: Resources) -> Line:
    if isinstance(experts, Periodic):
        return _Phases((0,) * experts.period, 0, rounds)
    if not rounds:
        return _Phases((0,), 0, 0)
    solver = Solver(experts, None, resources)
    best = solver.plans(rounds)[0]
    if not isinstance(experts, Static) or not solver.static:
        return _Window.solved(Game.start(experts.compact(rounds)), experts.name, resources)
    if best.engine == "positions":  # in its own order the game is larger, but then one sweep serves many rounds
        thrifty = resources.within(best.cost.seconds * rounds / 3)
        try:
            if thrifty.fits(_in_order(experts, rounds, thrifty)):
                return replace(
                    _Window.solved(Game.start(experts.machine(rounds)), experts.name, thrifty), resources=resources
                )
        except TooLarge:
            pass
    return _Afresh(Remainder.of(experts, rounds), (0,) * experts.count(rounds), resources)


def _in_order(experts: Static, rounds: int, resources: Resources) -> Cost:
    machine = experts.machine(rounds)

    def cost(size: Size) -> Cost:
        return positions.cost(machine, rounds, size, static=False)

    forecast = Forecast(lambda fewer, most: positions.measure(Game.start(experts.machine(fewer)), most, resources))
    return cost(forecast.refine(rounds, 2e6, lambda size: resources.fits(cost(size).times(4))))


@dataclass(frozen=True, eq=False)
class _Window:
    """Inside the solved layers of the positions engine. At their end, the rest of the game is solved again."""

    game: Game
    name: str
    resources: Resources
    opening: positions.Opening
    depth: int = 0
    position: int = 0

    def _key(self) -> tuple[int, ...]:
        return self.game.played, *self.game.position.states.tolist(), *self.game.position.lanes[:, 0].tolist()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Window) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    @staticmethod
    def solved(game: Game, name: str, resources: Resources) -> "_Window":
        return _Window(game, name, resources, positions.opening(game, name, resources, window(resources)))

    def prediction(self) -> fmpq:
        return best_reply(*self.opening.outlook(self.depth, self.position))[1]

    def after(self, outcome: int) -> "_Window":
        game = self.game.after(outcome, self.resources)
        if game.remaining and self.depth + 1 == len(self.opening.links):
            return self.solved(game, self.name, self.resources)
        child = int(self.opening.links[self.depth].children[outcome, self.position])
        return replace(self, game=game, depth=self.depth + 1, position=child)


@dataclass(frozen=True)
class _Afresh:
    """A static game, solved anew each round from the losses so far. On the cube that costs twice the first round."""

    remainder: Remainder = field(compare=False)
    losses: tuple[Ratio, ...]
    resources: Resources = field(compare=False)
    played: int = 0

    def prediction(self) -> fmpq:
        prediction = Solver(self.remainder, self.losses, self.resources).solve(self.remainder.length).prediction
        assert prediction is not None
        return prediction

    def after(self, outcome: int) -> "_Afresh":
        advice = self.remainder.advise(None, 0, self.remainder.length)
        losses = tuple(loss + (1 - said if outcome else said) for loss, said in zip(self.losses, advice, strict=True))
        return _Afresh(self.remainder.rest(), losses, self.resources, self.played + 1)


@dataclass(frozen=True)
class _Phases:
    """Periodic experts: a Cover's game for each phase, in which only the lead of 1s over 0s matters."""

    leads: tuple[int, ...]
    played: int
    rounds: int

    def prediction(self) -> fmpq:
        lead, later = self.leads[0], (self.rounds - self.played - 1) // len(self.leads)
        return (2 + closed.mean_distance(fmpq(lead + 1), later) - closed.mean_distance(fmpq(lead - 1), later)) / 4

    def after(self, outcome: int) -> "_Phases":
        return _Phases((*self.leads[1:], self.leads[0] + 2 * outcome - 1), self.played + 1, self.rounds)


class Position(NamedTuple):
    """One row of A* in full. `next` holds the places in the listing of the positions after 0 and after 1."""

    played: int
    history: str  # the first, in binary order, of those that lead here
    losses: tuple[Exact, ...]
    prediction: Exact
    value: Exact
    next: tuple[int, int] | None
    papers: Exact  # the paper's prediction, which may lie outside [0, 1]


def listing(experts: Experts, rounds: int, losses: Sequence[Ratio] | None, resources: Resources) -> list[Position]:
    """Every position before the end. No gap is capped here, so that each row shows the true losses."""
    count = experts.count(rounds)
    start = list(losses or [0] * count)

    def walk(horizon: int) -> tuple[Machine, Iterator[tuple[Layer, Links]]]:
        machine = Game.behind(experts.machine(horizon), start).machine
        return machine, _uncapped(machine, [int(loss * machine.denominator) for loss in start], resources)

    forecast = Forecast(lambda horizon, most: census((links.size for _, links in walk(horizon)[1]), most))

    def cost(horizon: int) -> Cost:
        rows = forecast.size(horizon).total
        return Cost(rows * (4e-5 + 4e-6 * count), rows * (2500 + 400 * count + 12 * horizon))  # as printed

    forecast.refine(rounds, 2e6 / count, lambda _: resources.fits(cost(rounds).times(30)))
    resources.require(f"The full strategy for {experts.name}", cost, rounds)
    machine, steps = walk(rounds)
    layers, links = [], []
    for layer, link in steps:
        layers.append(layer)
        links.append(link)
    name = f"the strategy for {counted(rounds, 'round')}"
    return _rows(layers, positions.sweep(links, machine, name, resources, np.inf), resources) if rounds else []


def _uncapped(machine: Machine, losses: list[int], resources: Resources) -> Iterator[tuple[Layer, Links]]:
    layer = Layer.start(losses, max(losses) + machine.denominator * machine.rounds)
    merger = Merger(0, resources)
    for t in range(machine.rounds):
        reached, _ = advance(layer, machine.stage(t), 0, None, resources)
        growth = reached.lanes.min(axis=0).reshape(2, -1) - layer.lanes.min(axis=0)
        later, children = merge(reached, merger)
        children = children.reshape(2, -1) * np.int32(t + 1 < machine.rounds)  # the sweep ends in one position
        yield layer, Links(children, growth.astype(machine.growth_dtype), later.size if t + 1 < machine.rounds else 1)
        layer = later


def _rows(layers: list[Layer], solved: positions.Opening, resources: Resources) -> list[Position]:
    rows: list[Position] = []
    meter = Meter(resources, "Listing the strategy", sum(layer.size for layer in layers))
    histories = {0: ""}  # of a layer's positions, in the order of the listing
    exact: dict[int, Exact] = {}
    for t, (layer, links) in enumerate(zip(layers, solved.links, strict=True)):
        children, all_losses = links.children.T.tolist(), layer.lanes.T.tolist()
        exact |= {loss: Exact.of(loss, solved.denominator) for loss in np.unique(layer.lanes).tolist()}
        later: dict[int, str] = {}
        for position, history in histories.items():
            for outcome, child in enumerate(children[position]):
                later.setdefault(child, f"{history}{outcome}")
        places = {child: len(rows) + len(histories) + place for place, child in enumerate(later)}
        for position, history in histories.items():
            losses = tuple(exact[loss] for loss in all_losses[position])
            value, prediction = best_reply(*solved.outlook(t, position))
            _, papers = unclipped(*solved.outlook(t, position, FORMULA))
            after_0, after_1 = (places[child] for child in children[position])
            following = (after_0, after_1) if t + 1 < len(layers) else None
            value -= to_fmpq(exact[min(all_losses[position])])
            rows.append(
                Position(t, history, losses, Exact.of(prediction), Exact.of(value), following, Exact.of(papers))
            )
        meter.advance(len(histories))
        histories = later
    return rows
