"""A learner's worst case over all outcome sequences.

The search finds the sequence and bounds the regret from above; a replay of that sequence gives the lower end. Where
the search is too large, a beam finds the sequence and the learner's guarantee, or ℓ, is the upper end.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from flint import ctx, fmpq

from minimax.errors import TooLarge
from minimax.experts.base import Experts
from minimax.learners import paths
from minimax.learners.base import Learner
from minimax.learners.p import P
from minimax.learners.playing import Match
from minimax.learners.scoring import Asking, Scorer
from minimax.learners.screening import Screen, can_screen
from minimax.numbers import WIDEST, Enclosure, Exact
from minimax.resources import Cost, Meter, Resources
from minimax.solver.forecast import Forecast, Size, census, tree
from minimax.solver.layers import merge
from minimax.solver.merging import Merger

ROUND_SECONDS = 1.5e-4  # for a layer however small, and for its replay
CALL = Cost(4e-5, 600), Cost(1.5e-5, 150)  # of asking a learner: for the call, and for each expert
TRIAL_SECONDS = 0.2
BEAM_SECONDS = 0.5
WIDEST_BEAM = 2**13


@dataclass(frozen=True)
class WorstCase:
    regret: Exact | Enclosure
    outcomes: str
    beam: int | None  # its width; None where every sequence was covered


def worst_case(learner: Learner, experts: Experts, rounds: int, resources: Resources, patience: float) -> WorstCase:
    """By a beam, if the full search does not fit or would take more than `patience` seconds."""
    meter = Meter(resources, f"Searching {experts.name}", rounds)

    def scorer(horizon: int, *, rough: bool = False) -> Scorer:
        if isinstance(learner, P) and can_screen(learner):
            return Screen(learner, experts.grouped(horizon), resources, rough=rough)
        with ctx.workprec(learner.precision):
            return Asking(learner, experts.machine(horizon), resources)

    try:
        full, width = scorer(rounds), None
        if _nothing_merges(full, scorer, rounds, resources.within(patience)):
            path = paths.depth_first(full, rounds, meter, resources)
        else:
            path = paths.breadth_first(full, rounds, None, meter, resources)
    except TooLarge:
        if resources.overdue:
            raise
        full = scorer(rounds, rough=True)
        each = full.each.seconds + _asking(full, 1).seconds
        width = (
            int(min(max(BEAM_SECONDS / (rounds * each), 1), WIDEST_BEAM, resources.max_memory / 8 / full.each.memory))
            or 1
        )
        path = paths.breadth_first(full, rounds, width, meter, resources)
    match = Match(learner, experts, rounds, resources)
    for outcome in path.moves:
        match.observe(outcome)
    regret = _bounded(match.regret, learner, rounds) if width else _confirmed(match.regret, path, full)
    return WorstCase(regret, "".join(map(str, path.moves)), width)


def _asking(scorer: Scorer, calls: float) -> Cost:
    return CALL[0].plus(CALL[1].times(len(scorer.start.lanes))).times(calls * isinstance(scorer, Asking))


def _nothing_merges(full: Scorer, scorer: Callable[[int], Scorer], rounds: int, resources: Resources) -> bool:
    """Whether to search depth first. Raises TooLarge where neither order fits."""
    calls_each = [1.0]  # for a position, in the longest game measured

    def measure(horizon: int, most: float) -> Size | None:
        short = scorer(horizon)
        layer, merger = short.start, Merger(short.groups, resources)
        size = census(((layer := merge(short.step(layer, t)[0], merger)[0]).size for t in range(horizon - 1)), most)
        if size and isinstance(short, Asking):
            calls_each[0] = short.calls / size.total
        return size

    def cost(size: Size) -> Cost:
        memory = 3 * size.peak * full.each.memory + size.total / 4
        searching = Cost(size.total * full.each.seconds + rounds * ROUND_SECONDS, memory)
        return searching.plus(_asking(full, size.total * calls_each[0]))

    size = tree(rounds)
    if cost(size).seconds > 0.01 + rounds * ROUND_SECONDS:
        most = TRIAL_SECONDS / (full.each.seconds + _asking(full, 1).seconds)
        size = Forecast(measure).refine(rounds, most, lambda size: resources.fits(cost(size).times(4)))
    unmerged = Cost(tree(rounds).total * full.each.seconds / 2, rounds * paths.CHUNK * 50 * resources.threads)
    if full.threadsafe and rounds <= paths.WORD and unmerged.seconds < cost(size).seconds and resources.fits(unmerged):
        return True
    if not resources.fits(cost(size)):
        raise resources.refusal("The search", cost(size))
    return False


def _confirmed(replayed: Exact | Enclosure, path: paths.Path, scorer: Scorer) -> Exact | Enclosure:
    found = Exact.of(path.score if isinstance(path.score, fmpq) else int(path.score), scorer.unit)
    low, high = (replayed.low, replayed.high) if isinstance(replayed, Enclosure) else (replayed, replayed)
    if low > found + scorer.error or high < found - scorer.error:
        raise AssertionError(f"The search found a regret of {float(found)}, but its replay gave {replayed}.")
    if isinstance(replayed, Exact):
        return replayed
    return Enclosure.between(low, found + scorer.error, loose=found + scorer.error - low > WIDEST)


def _bounded(replayed: Exact | Enclosure, learner: Learner, rounds: int) -> Enclosure:
    with ctx.workprec(learner.precision):
        guarantee = learner.guarantee()
    high = Fraction(rounds) if guarantee is None else min(Enclosure.of(guarantee).high, Fraction(rounds))
    return Enclosure.between(replayed.low if isinstance(replayed, Enclosure) else replayed, high, loose=True)
