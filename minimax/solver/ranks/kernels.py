"""One layer of the ranks engine, and the budget game.

A position is a non-decreasing vector. Its rank is the sum of terms[level, entry], so entry 0 counts 1 and a *row*,
in which only entry 0 varies, is contiguous. A move takes k experts from each class of equal entries: in `up` the last
k gain 1, and in `down` the first k lose 1, so nothing is ever sorted. Moves are numbered in a mixed radix, the lowest
class being the highest digit, and so the complement of move j is move M − 1 − j.

Numbers are fixed point in 61-bit limbs, the highest first; limb k of rank p stands at k·stride + p.
"""

from typing import Any

import numpy as np

from minimax.experts.machine import Array
from minimax.resources.compiling import inline, kernel
from minimax.solver.vectors import access, bits_where_at_most, where_negative

VECTORS = "a3be2977c998"
WIDTH, WIDE = 4, 16
LIMB = 61
MASK = 2**LIMB - 1
CARRY = 4  # a borrow is kept as CARRY more, so that it is never negative and a logical shift finds it
BIAS = (CARRY << LIMB) - CARRY
MOVES, BLOCK = 0, 1  # of a level: its number of moves, and the place value of its lowest class
U = np.uint64

load, store = access(WIDTH)


@inline
def _offset(lists: Array, source: int, target: int, count: int, amount: int) -> None:
    """It may write a few entries too many."""
    for at in range(0, count, WIDTH):
        store(lists, target + at, load(lists, source + at) + amount)


@inline
def _extend(lists: Array, sizes: Array, terms: Array, level: int, entry: int, tied: bool, idle: bool, cap: int) -> None:
    """Make lists[level], the successors' ranks as far as this level, from those of the level above.

    An `idle` expert can no longer matter, and is in no move. Successors' entries stop at `cap`.
    """
    room, moves = lists.shape[2], sizes[U(level + 1), MOVES]
    up, down = 2 * level * room, (2 * level + 1) * room
    same = terms[U(level), U(min(entry, cap))]
    block = 0 if idle else sizes[U(level + 1), BLOCK] if tied else moves
    _offset(lists, up + 2 * room, up, moves, same)
    _offset(lists, down + 2 * room, down, moves if idle else block, same)
    if not idle:
        _offset(lists, up + 2 * room + moves - block, up + moves, block, terms[U(level), U(min(entry + 1, cap))])
        _offset(lists, down + 2 * room, down + block, moves, terms[U(level), U(max(entry - 1, 0))])
    sizes[U(level), MOVES], sizes[U(level), BLOCK] = moves + block, block


@inline
def _unrank(terms: Array, rank: int, entries: Array) -> None:
    for level in range(len(terms) - 1, -1, -1):
        entry = 0
        while terms[level, entry + 1] <= rank:
            entry += 1
        entries[level], rank = entry, rank - terms[level, entry]


@inline
def _next(entries: Array, lowest: int) -> int:
    """Step the entries from `lowest` up to the next in rank. Returns the highest level that changed."""
    level = lowest
    while entries[U(level)] == entries[U(level + 1)]:
        entries[U(level)] = 0
        level += 1
    entries[U(level)] += 1
    return level


def _arithmetic(width: int) -> tuple[Any, Any]:
    """The two steps of a position, on that many neighbours in a row at once."""
    load, store = access(width)

    @inline
    def both(data: Array, pairs: Array, move: int, at: int) -> Any:
        return load(data, at + pairs[0, U(move)]) + load(data, at + pairs[1, U(move)])

    @inline
    def best_of(
        data: Array,
        at: int,
        stride: int,
        limbs: int,
        pairs: Array,
        first: int,
        plain: int,
        last: int,
        bonus: int,
        best: Array,
    ) -> None:
        """The largest sum of a pair in range(first, last), with the bonus from `plain` on. Its carries stay in it."""
        if limbs == 1:
            top = both(data, pairs, last - 1, at)
            if plain < last:
                for move in range(plain, last - 1):
                    top = max(top, both(data, pairs, move, at))
                top = top + bonus
            for move in range(first, plain):
                top = max(top, both(data, pairs, move, at))
            store(best, 0, top)
            return
        for limb in range(limbs):
            store(best, limb * width, both(data, pairs, last - 1, at + limb * stride))
        store(best, 0, load(best, 0) + bonus * (plain < last))
        for move in range(last - 2, first - 1, -1):
            extra, low = bonus * (move >= plain), limbs - 1
            lead = load(best, low * width) - both(data, pairs, move, at + low * stride) + BIAS + CARRY
            for limb in range(low - 1, 0, -1):
                lead = (lead >> LIMB) + (load(best, limb * width) - both(data, pairs, move, at + limb * stride) + BIAS)
            top = both(data, pairs, move, at) + extra
            lead = (lead >> LIMB) + (load(best, 0) - top - CARRY)
            if bits_where_at_most(lead, -1):
                store(best, 0, where_negative(lead, top, load(best, 0)))
                for limb in range(1, limbs):
                    better = both(data, pairs, move, at + limb * stride)
                    store(best, limb * width, where_negative(lead, better, load(best, limb * width)))

    @inline
    def halve(best: Array, limbs: int, out: Array, at: int, stride: int) -> None:
        """Settle the carries and halve, rounding down."""
        low = load(best, (limbs - 1) * width)
        for limb in range(limbs - 1, 0, -1):
            high = load(best, (limb - 1) * width) + (low >> LIMB)
            store(out, at + limb * stride, (low & MASK) >> 1 | (high & 1) << LIMB - 1)
            low = high
        store(out, at, low >> 1)

    return best_of, halve


_best, _halve = _arithmetic(WIDTH)
_best_wide, _halve_wide = _arithmetic(WIDE)


@inline
def _halve_few(best: Array, limbs: int, out: Array, at: int, stride: int, lanes: int) -> None:
    """The same, where what lies past the first lanes must not be touched."""
    _halve(best, limbs, best, 0, WIDTH)
    for limb in range(limbs):
        for lane in range(lanes):
            out[at + limb * stride + lane] = best[limb * WIDTH + lane]


@inline
def _mirror(pairs: Array, plain: int, moves: int, count: int) -> None:
    """Where the leaders are split the best loss never grows, so both successors are found in `up`."""
    for move in range(count):
        pairs[1, U(plain + move)] = pairs[0, U(moves - 1 - move)]


@inline
def _choose(menu: Array, sizes: Array, pairs: Array, plain: int, chosen: Array) -> int:
    """Copy out the pairs of the menu's moves, those below `plain` first. Returns how many those are."""
    low, high = 0, len(menu)
    for choice in range(len(menu)):
        move = 0
        for level in range(menu.shape[1]):
            move += menu[choice, level] * sizes[level, BLOCK]
        place = low if move < plain else high - 1
        low, high = low + (move < plain), high - (move >= plain)
        chosen[0, place], chosen[1, place] = pairs[0, move], pairs[1, move]
    return low


@kernel
def sweep(
    data: Array,
    source: int,
    target: int,
    stride: int,
    limbs: int,
    one: int,
    terms: Array,
    room: int,
    menu: Array,
    cap: int,
    far: int,
    first: int,
    last: int,
) -> None:
    """Work out every row that starts at a rank in range(first, last). The entries are the gaps g₂ ≤ … ≤ g_N.

    The later layer stands at `source` and has gaps up to `cap`. An expert whose gap is `far` or more is idle.
    """
    levels = len(terms)
    lists, sizes = np.zeros((levels + 1, 2, room), np.int64), np.ones((levels + 1, 2), np.int64)
    entries, best = np.full(levels + 1, -1, np.int64), np.empty(limbs * WIDE, np.int64)
    chosen = np.empty((2, len(menu)), np.int64)
    pairs = chosen if len(menu) else lists[0]
    every = lists[0]
    _unrank(terms, first, entries)
    rank = first
    if entries[0]:
        rank += entries[1] + 1 - entries[0]
        _next(entries, 1)
    changed = levels - 1
    while rank < last:
        for level in range(changed, 0, -1):
            entry = entries[U(level)]
            _extend(lists, sizes, terms, level, entry, entry == entries[U(level + 1)], entry >= far, cap)
        end, gap = entries[1], 0
        while gap <= end:  # g₂ = 0; the run in which g₂ ties with no one, in vectors; and g₂ = g₃
            _extend(lists, sizes, terms, 0, gap, gap == end, gap >= far, cap)
            plain = moves = sizes[0, MOVES]
            run = max(min(end, cap) - gap, 1) if gap else 1
            if not gap:
                plain = sizes[0, BLOCK]
                count = moves - plain if len(menu) else (moves - plain + 1) // 2
                _mirror(every, plain, moves, count)
                moves = plain + count
            idle_move = int(
                far > cap and moves > 1
            )  # by convexity it is never the only best one, unless experts retire
            if len(menu):
                idle_move, plain, moves = 0, _choose(menu, sizes, every, plain, chosen), len(menu)
            wide = 0
            while run - wide > WIDE // 2 and rank + wide + WIDE <= last:
                _best_wide(data, source + wide, stride, limbs, pairs, idle_move, plain, moves, one, best)
                _halve_wide(best, limbs, data, target + rank + wide, stride)
                wide += WIDE
            for step in range(wide, run, WIDTH):
                _best(data, source + step, stride, limbs, pairs, idle_move, plain, moves, one, best)
                if rank + step + WIDTH <= last:
                    _halve(best, limbs, data, target + rank + step, stride)
                else:
                    _halve_few(best, limbs, data, target + rank + step, stride, min(run - step, WIDTH))
            gap, rank = gap + run, rank + run
        changed = _next(entries, 1)


@kernel
def spend(data: Array, stride: int, limbs: int, one: int, terms: Array, room: int, first: int, last: int) -> None:
    """The budget game's ranks in range(first, last). An entry is the mistakes that would put that expert out."""
    levels = len(terms)
    lists, sizes = np.zeros((levels + 1, 2, room), np.int64), np.ones((levels + 1, 2), np.int64)
    entries, best = np.full(levels + 1, -1, np.int64), np.empty(limbs * WIDTH, np.int64)
    pairs = lists[0]
    _unrank(terms, first, entries)
    changed = levels - 1
    for rank in range(first, last):
        for level in range(changed, -1, -1):
            entry = entries[level]
            _extend(lists, sizes, terms, level, entry, entry == entries[level + 1], entry == 0, terms.shape[1] - 1)
        moves = sizes[0, MOVES]
        for move in range((moves + 1) // 2):
            pairs[0, move] = pairs[1, moves - 1 - move]
        # Move 0 stands for all erring together: 1 + W, as the pair of W + 1 with itself. W + 1 is put in this rank.
        for limb in range(limbs):
            data[rank + limb * stride] = data[pairs[0, 0] + limb * stride] + (
                one if limb == 0 and entries[levels - 1] > 1 else 0
            )
        pairs[0, 0] = pairs[1, 0] = rank
        _best(data, 0, stride, limbs, pairs, 0, 1, (moves + 1) // 2, one, best)
        _halve_few(best, limbs, data, rank, stride, 1)
        changed = _next(entries, 0)
