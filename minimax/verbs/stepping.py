"""`learner`: a learner to feed one outcome at a time."""

from typing import Any, Unpack

from minimax.learners.loading import name_of
from minimax.learners.matches import match
from minimax.learners.playing import Match
from minimax.verbs.calls import Call, Options, verb


@verb
def learner(learner: Any, experts: Any, rounds: int | None = None, **options: Unpack[Options]) -> Match:
    """The learner, set up against these experts. Call `predict()` and `observe(outcome)` on it in turn.

    Against `any:N` the advice is yours to give, a round at a time: call `predict(advice)`.
    """
    call = Call([experts], options, learner=name_of(learner), rounds=rounds)
    rounds = call.rounds(rounds)
    call.resources.stepwise = True
    return match(call.learner(learner).set_up(call.experts, rounds), call.experts, rounds, call.resources, log=call.log)
