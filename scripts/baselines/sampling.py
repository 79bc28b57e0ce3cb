"""The formula ℓ/2 − E[L_E], sampled by matrix products.  Usage: python sampling.py ADVICE.npy SAMPLES

Prints the seconds that the sampling took, and the estimate.
"""

import sys
import time

import numpy as np

advice, samples = np.load(sys.argv[1]).astype(float), int(sys.argv[2])
started = time.perf_counter()
random, total, batch = np.random.default_rng(0), 0.0, 4096
on_zeros, change = advice.sum(axis=0), 1 - 2 * advice
for first in range(0, samples, batch):
    outcomes = random.integers(2, size=(min(batch, samples - first), len(advice)), dtype=np.int8)
    total += (outcomes.astype(float) @ change + on_zeros).min(axis=1).sum()
print(time.perf_counter() - started, len(advice) / 2 - total / samples)
