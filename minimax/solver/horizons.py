"""One simulatable set at many horizons.

Where the experts' advice depends on their state and not on the round, a shorter game is the tail of the longest: its
first position is added to the layer with that many rounds left, and one sweep serves them all.
"""

from collections.abc import Sequence

from flint import fmpq

from minimax.errors import TooLarge
from minimax.resources import Cost
from minimax.solver import positions
from minimax.solver.cells import Cells, one_by_one, recalled
from minimax.solver.choosing import COMFORT, Solver
from minimax.solver.expanding import Game
from minimax.solver.forecast import Forecast

SAMPLES = 12  # horizons from which the cost of many is estimated
FEWEST_SHARED = 6
TRIAL_POSITIONS = 3e6
SMALL_CELL = 1.0  # seconds


class Horizons:
    def __init__(self, solver: Solver) -> None:
        self._solver, self._experts, self._resources = solver, solver.experts, solver.resources
        self._forecast = Forecast(
            lambda rounds, most: positions.measure(self._game(range(rounds + 1)), most, self._resources)
        )

    def _game(self, horizons: Sequence[int]) -> Game:
        game = Game.start(self._experts.compact(horizons[-1]))
        return game._replace(restarts=frozenset(horizons[-1] - rounds for rounds in horizons))

    def _apart(self, horizons: Sequence[int]) -> Cost:
        sample = horizons[:: -(len(horizons) // SAMPLES + 1)]
        costs = [self._solver.cost(sample[0], refine=True)]
        if self._resources.fits(costs[0]):
            costs += [self._solver.cost(rounds, refine=False) for rounds in sample[1:]]
        mean = sum(cost.seconds for cost in costs) / len(costs)
        visited = sum(cost.positions for cost in costs) / len(costs) * len(horizons)
        return costs[0]._replace(seconds=max((mean + 3e-4) * len(horizons), costs[0].seconds), positions=visited)

    def _together(self, horizons: Sequence[int]) -> Cost | None:
        if not self._experts.stationary or len(horizons) < FEWEST_SHARED or not horizons[-1]:
            return None
        rounds = horizons[-1]
        machine = self._experts.compact(min(rounds, 10))
        size = self._forecast.refine(
            rounds,
            TRIAL_POSITIONS / machine.lanes,
            lambda size: self._resources.surely_fits(positions.cost(machine, rounds, size, static=False), COMFORT),
            whole=self._resources.planning,
        )
        return positions.cost(machine, rounds, size, static=False)

    def _choice(self, horizons: Sequence[int]) -> tuple[Cost, bool]:
        apart, together = self._apart(horizons), self._together(horizons)
        if together and self._resources.holds(together.memory) and together.seconds < apart.seconds:
            return together, True
        return apart, False

    def cost(self, horizons: Sequence[int]) -> Cost:
        """The horizons ascend."""
        return self._choice(horizons)[0]

    def each(self, horizons: Sequence[int]) -> Cells:
        """The value and the formula at each, as they become known."""
        store = self._resources.checkpoint
        return recalled(store, "values", self._experts, horizons, self._solved)

    def _solved(self, horizons: Sequence[int]) -> Cells:
        solver, resources = self._solver, self._resources
        if self._choice(horizons)[1]:
            try:
                found = positions.restarted(self._game(horizons), self._experts.name, resources)
                return ((rounds, found[rounds]) for rounds in horizons)
            except TooLarge:
                if resources.overdue:
                    raise

        def work(rounds: int) -> tuple[fmpq, fmpq]:
            solution = solver.solve(rounds)
            return solution.value, solution.formula

        far = False
        if (cluster := resources.cluster) and len(horizons) > 1:  # an engine that spreads keeps its long games here
            longest = solver.plans(horizons[-1])[0]
            small = longest.engine == "positions" or longest.cost.seconds < SMALL_CELL
            far = small and longest.cost.memory < cluster.memory / cluster.threads
        return one_by_one(work, horizons, f"Tabulating {self._experts.name}", resources, far=far)
