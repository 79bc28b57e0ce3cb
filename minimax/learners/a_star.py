"""A*, the minimax learner. It knows the experts' coming advice, and its worst-case regret is the game's value."""

from minimax.experts.base import Advice, Experts
from minimax.formulas import Real
from minimax.learners.base import Learner
from minimax.numbers import Exact
from minimax.resources import Resources
from minimax.solver.strategy import Line, first_line


class AStar(Learner):
    sees_ahead = True
    exact = True

    def __init__(self, experts: Experts, rounds: int, resources: Resources) -> None:
        self._experts, self._rounds, self._resources = experts, rounds, resources

    def start(self) -> Line:
        return first_line(self._experts, self._rounds, self._resources)

    def predict(self, state: Line, advice: Advice) -> Real:
        return Exact.of(state.prediction())

    def update(self, state: Line, advice: Advice, outcome: int) -> Line:
        return state.after(outcome)
