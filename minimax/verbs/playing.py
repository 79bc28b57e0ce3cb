"""`play`: one learner on one sequence of outcomes."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Unpack

from minimax.errors import BadInput, counted, quote
from minimax.experts import loading
from minimax.experts.base import Experts
from minimax.experts.tables import TableOptions
from minimax.learners.loading import load
from minimax.learners.playing import Match
from minimax.numbers import Enclosure, Exact, Number, read
from minimax.resources import Cost, Meter
from minimax.verbs.calls import Call, Options, Result, verb


@dataclass(frozen=True, kw_only=True)
class Played(Result):
    learner: str
    settings: Mapping[str, Number | int | str]  # for P: its β, and how many experts it weighs
    sees_ahead: bool
    count: int
    rounds: int
    outcomes: str = field(repr=False)
    predictions: tuple[Exact | Enclosure, ...] = field(repr=False)
    regrets: tuple[Exact | Enclosure, ...] = field(repr=False)  # after each round
    loss: Exact | Enclosure
    best_loss: Exact
    regret: Exact | Enclosure
    next: Exact | Enclosure | None  # the prediction for the coming round, if the game goes on


@verb
def play(
    learner: Any,
    experts: Any,
    rounds: int | None = None,
    *,
    outcomes: str | Iterable[Any] | None = None,
    sequence: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Played:
    """The learner's predictions, loss and regret on these outcomes.

    They are given as bits, or in a saved `sequence`, or else they are the table's outcome column.
    """
    bits = None if outcomes is None else _bits(outcomes)
    call = Call(experts, options, learner=learner, rounds=rounds, outcomes=bits, sequence=sequence)
    set_up = load(learner, call.resources)
    saved = None if sequence is None else _saved(sequence, bits, call)
    source = saved or call.experts
    if bits is None and source.outcomes is None:
        raise BadInput("There are no outcomes to play. Give --outcomes 0110, --sequence FILE or --outcome-column NAME.")
    horizon = call.rounds(rounds, source.length if bits is None else len(bits))
    if bits is not None and len(bits) > horizon:
        raise BadInput(f"There are {counted(len(bits), 'outcome')} for {counted(horizon, 'round')}. Give fewer.")
    bits = (source.outcomes or "")[:horizon] if bits is None else bits
    call.experts.admit(horizon)
    count, player = call.experts.count(horizon), set_up(call.experts, horizon)
    written = horizon if player.sees_ahead else 0  # A*'s predictions have as many bits as there are rounds left
    each = Cost(6e-5 + count * 3e-7 + written * 2e-8, 3000 + 3 * written)
    call.resources.require(f"Playing {learner} against {call.experts.name}", each.times, len(bits))
    match, meter = Match(player, call.experts, horizon, call.resources), Meter(call.resources, "Playing", len(bits))
    predictions, regrets = [], []
    for t, bit in enumerate(bits):
        if saved:
            _check_advice(saved, call.experts, match, t)
        predictions.append(match.predict())
        match.observe(int(bit))
        regrets.append(match.regret)
        meter.advance()
    return Played(
        **call.common(),
        learner=learner,
        settings=player.settings(),
        sees_ahead=player.sees_ahead,
        count=count,
        rounds=horizon,
        outcomes=bits,
        predictions=tuple(predictions),
        regrets=tuple(regrets),
        loss=match.loss,
        best_loss=match.best_loss,
        regret=match.regret,
        next=match.predict() if match.played < horizon else None,
    )


def _bits(outcomes: Any) -> str:
    if not isinstance(outcomes, Iterable):
        raise BadInput(f"The outcomes are {quote(outcomes)}. Give them as text, '0110', or as a list of 0s and 1s.")
    given = re.sub(r"[\s,]", "", outcomes) if isinstance(outcomes, str) else list(outcomes)
    bits = [outcome if outcome in ("0", "1") else str(read(outcome)) for outcome in given]
    for t, bit in enumerate(bits):
        if bit not in ("0", "1"):
            raise BadInput(f"Outcome {t + 1} of --outcomes is {quote(given[t])}. An outcome is 0 or 1.")
    return "".join(bits)


def _saved(path: Any, bits: str | None, call: Call) -> Experts:
    if bits is not None:
        raise BadInput("--outcomes and --sequence both give the outcomes. Keep one.")
    saved = loading.load(path, TableOptions(outcome_column="outcome"), call.resources)
    assert saved.length is not None
    return saved


def _check_advice(saved: Experts, experts: Experts, match: Match, t: int) -> None:
    if (written := saved.advise(None, t, match.rounds)) != match.advice:
        rows = [quote(" ".join(str(Exact(said)) for said in row)) for row in (written, match.advice)]
        raise BadInput(
            f"In round {t + 1}, {saved.name} has the advice {rows[0]}, but {experts.name} gives {rows[1]}. "
            "Name the experts that the sequence was saved for, or name the file itself as the experts."
        )
