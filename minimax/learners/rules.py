"""P's prediction rules and weight updates, each written once for arb balls and for arrays of floats.

An update maps an expert's loss, given as `wrong` and as `right` = 1 − wrong, to the factor on its weight. A rule
sees the experts only through `mean(f, y)`: the weighted mean of f(wrong, right) if the outcome is y. So r is the mean
of `wrong` on outcome 0. Nothing is found by subtracting from 1, which keeps floats accurate for β near 0 and near 1.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
from flint import arb

Mean: TypeAlias = Callable[[Callable[[Any, Any], Any], int], Any]


class _Balls:
    """The few functions that the rules need. Infinity arises only at β = 0."""

    exp, expm1, log1p = arb.exp, arb.expm1, arb.log1p

    @staticmethod
    def log(x: arb) -> arb:
        return arb.neg_inf() if x.is_zero() else x.log()

    @staticmethod
    def clip(x: arb, low: int, high: int) -> arb:
        return arb(low) if x <= low else arb(high) if x >= high else x


class _Floats:
    exp, expm1, log, log1p = np.exp, np.expm1, np.log, np.log1p

    @staticmethod
    def clip(x: Any, low: int, high: int) -> Any:
        return np.minimum(np.maximum(x, low), high)  # np.clip takes longer to start than a small layer does to finish


@dataclass(frozen=True)
class Tuning:
    """β and what follows from it, as balls or as floats, with the functions for that kind of number."""

    beta: Any
    slack: Any  # 1 − β
    eta: Any  # ln(1/β)
    scale: Any  # 2 ln(2/(1+β))
    slope: Any  # of rule (4)
    gentle: bool  # β is 1/2 or more
    zero: bool
    math: Any

    @classmethod
    def of(cls, beta: arb) -> Self:
        scale = 2 * (2 / (1 + beta)).log()
        slope = 2 * (1 - beta) / ((1 + beta) * scale)
        return cls(beta, 1 - beta, -_Balls.log(beta), scale, slope, bool(beta >= 0.5), beta.is_zero(), _Balls)

    def in_floats(self) -> "Tuning":
        numbers = {name: float(getattr(self, name)) for name in ("beta", "slack", "eta", "scale", "slope")}
        return replace(self, math=_Floats, **numbers)  # type: ignore[arg-type]

    def power(self, wrong: Any, right: Any = None) -> Any:
        """β^q, with 0⁰ = 1."""
        return arb(int(wrong.is_zero())) if self.zero else self.math.exp(-self.eta * wrong)

    def linear(self, wrong: Any, right: Any) -> Any:
        """1 − (1 − β)q."""
        return right + self.beta * wrong

    def surprise(self, mean: Mean, outcome: int, *, power: bool = False) -> Any:
        """−ln of the share of the weight that this outcome would leave."""
        if not self.gentle:
            return -self.math.log(mean(self.power if power else self.linear, outcome))
        if power:
            return -self.math.log1p(mean(lambda wrong, right: self.math.expm1(-self.eta * wrong), outcome))
        return -self.math.log1p(-self.slack * mean(_wrong, outcome))


def _wrong(wrong: Any, right: Any) -> Any:
    return wrong


def _linear(mean: Mean, k: Tuning) -> Any:
    """The paper's (4)."""
    return k.math.clip(0.5 + k.slope * (mean(_wrong, 0) - 0.5), 0, 1)


def _vovk(mean: Mean, k: Tuning, *, power: bool = False) -> Any:
    """The paper's (5)."""
    at_0, at_1 = k.surprise(mean, 0, power=power), k.surprise(mean, 1, power=power)
    if k.zero and not (at_0.is_finite() and at_1.is_finite()):
        return arb(1 + at_1.is_finite() - at_0.is_finite()) / 2
    return at_0 / (at_0 + at_1)


def _vovk_real(mean: Mean, k: Tuning) -> Any:
    """Footnote 6."""
    return _vovk(mean, k, power=True)


def _low(mean: Mean, k: Tuning) -> Any:
    """The lower end of (1)."""
    return 1 - k.math.clip(k.surprise(mean, 1) / k.scale, 0, 1)


def _high(mean: Mean, k: Tuning) -> Any:
    """The upper end of (1)."""
    return k.math.clip(k.surprise(mean, 0) / k.scale, 0, 1)


RULES: dict[str, Callable[[Mean, Tuning], Any]] = {
    "linear": _linear,
    "vovk": _vovk,
    "low": _low,
    "high": _high,
    "vovk-real": _vovk_real,
}
STEP = "step"  # footnote 4's rule jumps, so it is decided exactly and not here
UPDATES = ("power", "linear")
