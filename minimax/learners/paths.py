"""The longest path through a game's layers: in full, depth first where nothing merges, or within a beam.

Each position keeps the moves of the best path to it in one int64. When those are full they are put by, with a link
to the words before, so the paths cost a few bits a position.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from minimax.experts.machine import Array
from minimax.learners.scoring import Scorer
from minimax.resources import Meter, Resources
from minimax.solver.layers import Layer, merge
from minimax.solver.merging import Merger

WORD = 62
CHUNK = 2**17  # lanes × positions that a depth-first search holds at each depth
BRANCHES = 64  # into which it is split for the threads


class Path(NamedTuple):
    score: Any
    moves: list[int]


class Front(NamedTuple):
    """A layer, with the best path to each of its positions."""

    layer: Layer
    scores: Array
    words: Array
    links: Array  # into the words that were last put by

    @classmethod
    def first(cls, scorer: Scorer) -> "Front":
        return cls(scorer.start, scorer.zero, np.zeros(1, np.int64), np.zeros(1, np.int32))

    def select(self, positions: Array) -> "Front":
        return Front(self.layer.select(positions), self.scores[positions], self.words[positions], self.links[positions])

    def advanced(self, scorer: Scorer, t: int, merger: Merger | None) -> "Front":
        layer, gains = scorer.step(self.layer, t)
        scores, edges = (gains + self.scores).reshape(-1), np.arange(layer.size)
        if merger:
            layer, ends = merge(layer, merger)
            best = np.empty(layer.size, scores.dtype)
            best[ends] = scores
            np.maximum.at(best, ends, scores)
            winners, edges = np.flatnonzero(scores == best.take(ends))[::-1], np.empty(layer.size, np.intp)
            edges[ends.take(winners)] = winners
            scores = best
        moves = edges // self.layer.size
        parents = edges - moves * self.layer.size
        return Front(layer, scores, 2 * self.words.take(parents) + moves, self.links.take(parents))

    def best(self, scorer: Scorer) -> tuple[Any, int]:
        totals = self.scores + scorer.final(self.layer)
        return totals[position := int(totals.argmax())], position


def _moves(word: int, count: int) -> list[int]:
    return [word >> place & 1 for place in reversed(range(count))]


def breadth_first(
    scorer: Scorer, rounds: int, width: int | None, watch: Callable[[int], None], resources: Resources
) -> Path:
    """With a `width`, only that many of the most promising positions are kept. `watch` sees each layer's size."""
    front, merger, earlier = Front.first(scorer), Merger(scorer.groups, resources), []
    for t in range(rounds):
        if t and not t % WORD:
            earlier.append((front.words, front.links))
            front = front._replace(words=np.zeros_like(front.words), links=np.arange(front.layer.size, dtype=np.int32))
        front = front.advanced(scorer, t, merger)
        if width and front.layer.size > width and t + 1 < rounds:
            ranks = np.argsort(-scorer.promise(front.layer, front.scores), kind="stable")
            front = front.select(np.sort(ranks[:width]))
        watch(front.layer.size)
    score, position = front.best(scorer)
    pieces, position = [_moves(int(front.words[position]), rounds - WORD * len(earlier))], front.links[position]
    for words, links in reversed(earlier):
        pieces.append(_moves(int(words[position]), WORD))
        position = links[position]
    return Path(score, [move for piece in reversed(pieces) for move in piece])


def depth_first(scorer: Scorer, rounds: int, meter: Meter, resources: Resources) -> Path:
    """Every sequence on its own, in little memory. The game has at most WORD rounds."""
    most = max(CHUNK // len(scorer.start.lanes), BRANCHES)

    def descend(front: Front, t: int, threaded: bool) -> tuple[Any, int]:
        while t < rounds and front.layer.size <= most // 2:
            front, t = front.advanced(scorer, t, None), t + 1
        if t == rounds:
            meter.advance(rounds * front.layer.size / 2**rounds)
            score, position = front.best(scorer)
            return score, int(front.words[position])
        parts = np.array_split(np.arange(front.layer.size), min(BRANCHES, 2 ** (rounds - t)) if threaded else 2)
        parts = [part for part in parts if len(part) and not resources.stopping.is_set()] or parts[:1]
        found = resources.map(lambda part: descend(front.select(part), t, False), parts, threaded=threaded)
        return max(found, key=lambda pair: pair[0])

    score, word = descend(Front.first(scorer), 0, scorer.threadsafe)
    return Path(score, _moves(word, rounds))
