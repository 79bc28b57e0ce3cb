"""Slow solvers that read like the definitions. They share no code with the package.

Experts here are functions from the tuple of past outcomes to advice.
"""

from fractions import Fraction
from itertools import pairwise, product

import mpmath

mpmath.mp.dps = 60
HALF = Fraction(1, 2)


def static(rows):
    return [lambda history, i=i: Fraction(rows[len(history)][i]) for i in range(len(rows[0]))]


def constant(*levels):
    return [lambda history, level=level: Fraction(level) for level in levels]


def markov(order):
    def context(history):
        return sum(y << age for age, y in enumerate(history[::-1][:order]))

    return [lambda history, i=i: i >> context(history) & 1 for i in range(2**2**order)]


def periodic(period):
    return [lambda history, i=i: i >> len(history) % period & 1 for i in range(2**period)]


def shifting(changes, rounds):
    words = [w for w in product((0, 1), repeat=rounds) if sum(a != b for a, b in pairwise(w)) <= changes]
    return static(list(zip(*words, strict=True)))


def automaton(description):
    def expert(history):
        state = description["start"]
        for outcome in history:
            state = description["states"][state]["next"][outcome]
        return Fraction(description["states"][state]["say"])

    return expert


def losses_after(experts, history, start=None):
    return [
        (start[i] if start else 0) + sum(abs(expert(history[:t]) - y) for t, y in enumerate(history))
        for i, expert in enumerate(experts)
    ]


def value(experts, rounds, history=(), start=None, *, clip=True):
    """W at this history; without `clip`, the paper's formula."""

    def worth(history, losses):
        if len(history) == rounds:
            return -Fraction(min(losses))
        advice = [expert(history) for expert in experts]
        w0, w1 = (worth((*history, y), [a + abs(x - y) for a, x in zip(losses, advice, strict=True)]) for y in (0, 1))
        return max(w0, w1, (1 + w0 + w1) / 2) if clip else (1 + w0 + w1) / 2

    return worth(history, losses_after(experts, history, start))


def prediction(experts, rounds, history=(), start=None, *, clip=True):
    w0, w1 = (value(experts, rounds, (*history, y), start, clip=clip) for y in (0, 1))
    raw = (1 + w1 - w0) / 2
    return min(max(raw, 0), 1) if clip else raw


def long_value(advise, follow, state, count, rounds):
    """The value and the formula of a long game, by merging equal gaps and nothing else."""
    layers = [{(state, (0,) * count): None}]
    for t in range(rounds):
        later = {}
        for state, gaps in layers[-1]:
            edges = []
            for y in (0, 1):
                losses = [gap + abs(said - y) for gap, said in zip(gaps, advise(state, t), strict=True)]
                child = follow(state, y), tuple(loss - min(losses) for loss in losses)
                later[child] = None
                edges.append((child, min(losses)))
            layers[-1][state, gaps] = edges
        layers.append(later)
    worth = dict.fromkeys(layers.pop(), (Fraction(0), Fraction(0)))
    for layer in reversed(layers):
        earlier = {}
        for position, edges in layer.items():
            (w0, f0), (w1, f1) = ([number - growth for number in worth[child]] for child, growth in edges)
            earlier[position] = max(w0, w1, (1 + w0 + w1) / 2), (1 + f0 + f1) / 2
        worth = earlier
    return next(iter(worth.values()))


def real(number):
    return mpmath.mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else mpmath.mpf(number)


def g(z):
    return 1 - 2 * (mpmath.sqrt(1 + z) - 1) / z if z else mpmath.mpf(0)


def p_prediction(weights, advice, beta, rule):
    """Figure 1 and its rules, as printed."""
    ln, total = mpmath.log, sum(weights)
    if not total:
        return mpmath.mpf(0.5)
    r = sum(w * x for w, x in zip(weights, advice, strict=True)) / total
    scale = 2 * ln(2 / (1 + beta))
    if rule == "step":
        return mpmath.mpf(r > 0.5 + mpmath.mpf(10) ** -45)
    if rule.startswith("vovk") and r in (0, 1):
        return r
    if rule == "vovk-real":
        a, b = (ln(sum(w * beta ** abs(x - y) for w, x in zip(weights, advice, strict=True)) / total) for y in (0, 1))
        return a / (a + b)
    if rule == "vovk":
        return ln(1 - r + r * beta) / (ln(1 - r + r * beta) + ln((1 - r) * beta + r))
    raw = {
        "linear": (1 - (1 - 2 * r) * (1 - beta) / ((1 + beta) * ln(2 / (1 + beta)))) / 2,
        "low": 1 + ln((1 - r) * beta + r) / scale,
        "high": -ln(1 - r + r * beta) / scale,
    }[rule]
    return min(max(raw, 0), 1)


def p_regret(experts, outcomes, beta, rule="linear", update="power", opposite=False):
    weighed = [*experts, lambda history: 1 - experts[0](history)] if opposite else experts
    weights, loss = [mpmath.mpf(1)] * len(weighed), 0
    for t, y in enumerate(outcomes):
        advice = [real(expert(outcomes[:t])) for expert in weighed]
        loss += abs(p_prediction(weights, advice, beta, rule) - y)
        factors = [beta ** abs(x - y) if update == "power" else 1 - (1 - beta) * abs(x - y) for x in advice]
        weights = [w * factor for w, factor in zip(weights, factors, strict=True)]
    return loss - real(min(losses_after(experts, outcomes)))


def p_worst(experts, rounds, beta, **options):
    return max(p_regret(experts, outcomes, beta, **options) for outcomes in product((0, 1), repeat=rounds))
