"""A learner's worst case over all outcome sequences.

The search finds the sequence and bounds the regret from above; a replay of that sequence gives the lower end. Where
the search is too large, a beam finds the sequence and the learner's guarantee, or ℓ, is the upper end.
"""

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
from minimax.solver.forecast import Size, project, tree

TRIAL_SECONDS = 0.5  # of searching, before its size is first projected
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

    def scorer(*, rough: bool) -> Scorer:
        if isinstance(learner, P) and can_screen(learner):
            return Screen(learner, experts.grouped(rounds), resources, rough=rough)
        with ctx.workprec(learner.precision):
            return Asking(learner, experts.machine(rounds), resources)

    try:
        used, width = scorer(rough=False), None
        path = _exhaustive(used, rounds, meter, resources.within(patience))
    except TooLarge:
        if resources.overdue:
            raise
        used, meter = scorer(rough=True), meter.afresh()
        seconds, memory = used.cost(Size(rounds, 1), calls=rounds)
        width = max(int(min(BEAM_SECONDS / seconds, resources.max_memory / 2 / memory, WIDEST_BEAM)), 1)
        path = paths.breadth_first(used, rounds, width, lambda size: meter.advance(), resources)
    match = Match(learner, experts, rounds, resources)
    for outcome in path.moves:
        match.observe(outcome)
    regret = _bounded(match.regret, learner, rounds) if width else _confirmed(match.regret, path, used)
    return WorstCase(regret, "".join(map(str, path.moves)), width)


def _exhaustive(scorer: Scorer, rounds: int, meter: Meter, resources: Resources) -> paths.Path:
    """Breadth first, for as long as the layers so far promise that it fits and that merging pays."""
    unmerged = Cost(scorer.cost(tree(rounds), 0).seconds / 2, rounds * paths.CHUNK * 50 * resources.threads)
    may_descend = scorer.threadsafe and rounds <= paths.WORD and resources.fits(unmerged)
    allowed = resources.within(unmerged.seconds) if may_descend else resources
    sizes = [Size(1, 1)]
    due = min(TRIAL_SECONDS, allowed.patience / 20)

    def watch(size: int) -> None:
        nonlocal due
        sizes.append(so_far := Size(sizes[-1].total + size, max(sizes[-1].peak, size)))
        spent, played = scorer.cost(so_far, scorer.calls), len(sizes) - 1
        if played < rounds and not resources.holds(2 * spent.memory):
            raise TooLarge("The search outgrows the memory.")
        if 8 <= played < rounds and spent.seconds > due:
            due, whole = (
                2 * spent.seconds,
                project({t: sizes[t] for t in (played // 2, played * 3 // 4, played)}, rounds),
            )
            if not allowed.fits(scorer.cost(whole, scorer.calls * whole.total / so_far.total)):
                raise TooLarge("The search is projected past the limits.")
        meter.advance()

    try:
        return paths.breadth_first(scorer, rounds, None, watch, resources)
    except TooLarge:
        if not may_descend or resources.overdue:
            raise
    return paths.depth_first(scorer, rounds, meter.afresh(), resources)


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
