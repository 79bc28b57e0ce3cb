"""A learner in play, one round at a time."""

from typing import Any

from flint import ctx, fmpq

from minimax.errors import BadInput, counted, quote
from minimax.experts.base import Advice, Experts
from minimax.learners.base import Learner
from minimax.numbers import Enclosure, Exact, Ratio, read, to_arb, to_fmpq, to_number
from minimax.resources import Resources


class Match:
    """Call `predict()`, then `observe(outcome)`, for each round."""

    def __init__(self, learner: Learner, experts: Experts, rounds: int, resources: Resources) -> None:
        self.rounds, self.played = rounds, 0
        self._learner, self._experts, self._resources = learner, experts, resources
        self._experts_state = experts.origin
        self._losses: list[Ratio] = [0] * experts.count(rounds)
        self._loss: Any = fmpq(0) if learner.exact else to_arb(0)
        self._advice: Advice | None = None
        self._prediction: Any = None
        with ctx.workprec(learner.precision):
            self._state = learner.start()

    @property
    def advice(self) -> Advice:
        """The experts' advice for the coming round."""
        if self.played == self.rounds:
            raise BadInput(f"The game is over: it had {counted(self.rounds, 'round')}.")
        if self._advice is None:
            self._advice = self._experts.advise(self._experts_state, self.played, self.rounds)
        return self._advice

    def _predicted(self) -> Any:
        if self._prediction is None:
            self._prediction = self._learner.predict(self._state, self.advice)
        return self._prediction

    def predict(self) -> Exact | Enclosure:
        """The learner's prediction for the coming round."""
        self._resources.resume()
        with ctx.workprec(self._learner.precision):
            return to_number(self._predicted())

    def observe(self, outcome: int) -> None:
        """Play the round with this outcome."""
        if (bit := outcome if type(outcome) is int else read(outcome)) not in (0, 1):
            raise BadInput(f"An outcome is 0 or 1, not {quote(outcome)}.")
        self._resources.resume()
        advice, bit = self.advice, int(bit == 1)
        with ctx.workprec(self._learner.precision):
            prediction = to_fmpq(self._predicted()) if self._learner.exact else self._predicted()
            self._state = self._learner.update(self._state, advice, bit)
            self._loss += 1 - prediction if bit else prediction
        pairs = zip(self._losses, advice, strict=True)
        self._losses = [loss + 1 - said for loss, said in pairs] if bit else [loss + said for loss, said in pairs]
        self._experts_state = self._experts.follow(self._experts_state, bit)
        self._advice = self._prediction = None
        self.played += 1

    @property
    def losses(self) -> tuple[Exact, ...]:
        """Each expert's loss so far."""
        return tuple(map(Exact, self._losses))

    @property
    def best_loss(self) -> Exact:
        return Exact(min(self._losses))

    @property
    def loss(self) -> Exact | Enclosure:
        """The learner's loss so far."""
        return to_number(self._loss)

    @property
    def regret(self) -> Exact | Enclosure:
        with ctx.workprec(self._learner.precision):
            return to_number(self._loss - to_fmpq(min(self._losses)))

    def __repr__(self) -> str:
        return f"Match(against {self._experts.name}, {self.played} of {self.rounds} rounds, regret {self.regret})"
