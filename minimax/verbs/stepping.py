"""`learner`: a learner to feed one outcome at a time."""

from typing import Any, Unpack

from minimax.learners.loading import load
from minimax.learners.playing import Match
from minimax.verbs.calls import Call, Options, verb


@verb
def learner(learner: Any, experts: Any, rounds: int | None = None, **options: Unpack[Options]) -> Match:
    """The learner, set up against these experts. Call `predict()` and `observe(outcome)` on it in turn."""
    call = Call(experts, options, learner=learner, rounds=rounds)
    rounds = call.rounds(rounds)
    call.experts.admit(rounds)
    call.resources.stepwise = True
    return Match(load(learner, call.resources)(call.experts, rounds), call.experts, rounds, call.resources)
