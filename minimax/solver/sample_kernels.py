"""The inner loop of `sampling`."""

import numpy as np

from minimax.experts.machine import Array
from minimax.resources.compiling import kernel
from minimax.solver.vectors import access, lowest

VECTORS = "a3be2977c998"
WIDTH = 16  # experts in a tile
BATCH = 512  # samples that go through one tile's table while it is in the cache

load, store = access(WIDTH)


@kernel
def best_losses(tables: Array, starts: Array, outcomes: Array) -> tuple[int, int]:
    """The sum over the samples of the least loss, from each of two starts.

    tables[tile, byte, value, expert] is the loss over the eight rounds of one byte of outcomes[sample].
    """
    tiles, chunks = tables.shape[0], tables.shape[1]
    best, after_0, after_1 = np.empty((BATCH, 2, WIDTH), tables.dtype), 0, 0
    for first in range(0, len(outcomes), BATCH):
        size = min(BATCH, len(outcomes) - first)
        for tile in range(tiles):
            start_0, start_1 = load(starts, 2 * tile * WIDTH), load(starts, (2 * tile + 1) * WIDTH)
            for sample in range(size):
                row, base = np.uint64(first + sample), tile * chunks * 256
                losses = load(tables, (base + outcomes[row, 0]) * WIDTH)
                for chunk in range(1, chunks):
                    losses = losses + load(tables, (base + chunk * 256 + outcomes[row, np.uint64(chunk)]) * WIDTH)
                least_0, least_1, at = losses + start_0, losses + start_1, 2 * sample * WIDTH
                if tile:
                    least_0, least_1 = min(least_0, load(best, at)), min(least_1, load(best, at + WIDTH))
                if tile + 1 < tiles:
                    store(best, at, least_0)
                    store(best, at + WIDTH, least_1)
                else:
                    after_0, after_1 = after_0 + lowest(least_0), after_1 + lowest(least_1)
    return after_0, after_1
