"""The one protocol of all learners: a state that never changes, a prediction from it, and the next state."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from flint import arb

from minimax.experts.base import Advice
from minimax.formulas import Real
from minimax.numbers import PRECISION, Number


class Learner(ABC):
    """A learner that is set up for one game."""

    sees_ahead = False
    exact = False  # its predictions are rational; otherwise they are balls at `precision` bits
    precision = PRECISION

    @abstractmethod
    def start(self) -> Any: ...

    @abstractmethod
    def predict(self, state: Any, advice: Advice) -> Real: ...

    @abstractmethod
    def update(self, state: Any, advice: Advice, outcome: int) -> Any: ...

    def settings(self) -> Mapping[str, Number | int | str]:
        """What its tuning came to."""
        return {}

    def guarantee(self) -> arb | None:
        """A proved bound on its regret in this game, whatever the outcomes."""
        return None


class Copy(Learner):
    """With one expert, where a tuning would divide by ln 1."""

    exact = True

    def start(self) -> Any:
        return None

    def predict(self, state: Any, advice: Advice) -> Real:
        return advice[0]

    def update(self, state: Any, advice: Advice, outcome: int) -> Any:
        return None

    def settings(self) -> Mapping[str, Number | int | str]:
        return {"rule": "copies its one expert"}

    def guarantee(self) -> arb | None:
        return arb(0)
