"""Algorithm P(β), the paper's Figure 1, with the tunings of Theorems 5 and 6.

P weighs each expert by its past losses, takes the weighted mean r of the advice, and predicts F(r). It may add an
expert who says the opposite of the first; regret is still measured against the user's experts.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, ctx

from minimax import bounds
from minimax.errors import BadInput, quote, unknown
from minimax.experts.base import Advice, Experts
from minimax.formulas import Formula, Real, Undefined, Values, sign, to_sympy
from minimax.learners.base import Copy, Learner
from minimax.learners.rules import RULES, STEP, UPDATES, Tuning
from minimax.learners.weights import LinearWeights, PowerWeights
from minimax.numbers import PRECISION, Number, Ratio, parse, to_arb, to_number
from minimax.specs import Spec

THEOREM_5 = Formula("g(K/ln(N))", ["K", "N"])
THEOREM_6 = Formula("g(l/(2*ln(N)))", ["l", "N"])
MANY = 32  # experts from which equal ones are counted before they are weighed


class P(Learner):
    def __init__(
        self,
        beta: Formula,
        values: Values,
        rule: str,
        update: str,
        count: int,
        rounds: int,
        *,
        opposite: bool,
        adds: bool,
    ) -> None:
        """`opposite`: the first expert's opposite is among P's experts. `adds`: because P has added it."""
        self.rule, self.update_rule, self.opposite, self.adds = rule, update, opposite, adds
        self.count, self.rounds = count + adds, rounds
        self.exact = rule == STEP
        self._beta, self._values = beta, values
        if beta.compare(values, 0) < 0 or beta.compare(values, 1) >= 0:
            shown = to_number(beta.value(values))
            raise BadInput(f"beta={beta.text} comes to {quote(shown)}, and P needs a number in [0, 1).")
        self.precision = PRECISION
        while True:  # the rules divide by about 1 − β, and take the logarithm of β
            with ctx.workprec(self.precision):
                self.beta = beta.value(values) if beta.compare(values, 0) else 0
                self.tuning = tuning = Tuning.of(to_arb(self.beta))
            if min(tuning.beta.rel_accuracy_bits(), tuning.scale.rel_accuracy_bits()) >= PRECISION - 30:
                break
            self.precision *= 2
        self._weights = PowerWeights(tuning) if update == "power" else LinearWeights(tuning)
        self._losses = lru_cache(2**14)(lambda said: (to_arb(said), to_arb(1 - said)))

    def _extended(self, advice: Advice) -> Advice:
        return (*advice, 1 - advice[0]) if self.adds else advice

    def start(self) -> Any:
        return self._weights.start(self.count)

    def update(self, state: Any, advice: Advice, outcome: int) -> Any:
        advice = self._extended(advice)
        return self._weights.update(state, [1 - said for said in advice] if outcome else advice)

    def predict(self, state: Any, advice: Advice) -> Real:
        advice, weight = self._extended(advice), self._weights.weight
        pairs = zip(self._weights.marks(state), advice, strict=True)
        if len(advice) >= MANY and self.update_rule == "power":
            terms = [(times * weight(mark), self._losses(said)) for (mark, said), times in Counter(pairs).items()]
        else:
            terms = [(weight(mark), self._losses(said)) for mark, said in pairs]
        total = sum([term[0] for term in terms])
        if total == 0:
            return Fraction(1, 2) if self.exact else arb(0.5)

        def mean(function: Callable[[Any, Any], Any], outcome: int) -> Any:
            return sum([share * function(losses[outcome], losses[1 - outcome]) for share, losses in terms]) / total

        if self.rule != STEP:
            return RULES[self.rule](mean, self.tuning)
        lean = mean(lambda wrong, right: wrong - right, 0)
        return int(lean > 0 or (not lean < 0 and self._exact_lean(state, advice) > 0))

    def _exact_lean(self, state: Any, advice: Advice) -> int:
        """The sign of r − 1/2. Experts of equal weight cancel first, which settles nearly every tie."""
        leans: dict[Any, Ratio] = defaultdict(int)
        for signature, said in zip(self._weights.signatures(state), advice, strict=True):
            leans[signature] += 2 * said - 1

        def total(beta: Any, number: Callable[[Ratio], Any]) -> Any:
            return sum(number(lean) * self._weights.exactly(key, beta, number) for key, lean in leans.items() if lean)

        return sign(
            lambda: total(to_arb(0 if self.tuning.zero else self._beta.value(self._values)), to_arb),
            lambda: total(self._beta.symbolic(self._values), to_sympy),
            "the weighted mean of the advice is 1/2",
        )

    def settings(self) -> Mapping[str, Number | int | str]:
        return {"beta": to_number(self.beta), "experts": self.count, "rule": self.rule, "update": self.update_rule}

    @property
    def obeys_theorem_2(self) -> bool:
        return self.rule != STEP and (self.rule, self.update_rule) != ("vovk-real", "linear")

    def guarantee(self) -> arb | None:
        """Theorem 2 grows with the best loss, which is at most ℓ, and at most ℓ/2 beside an opposite."""
        if not self.obeys_theorem_2 or self.tuning.zero:
            return None
        return bounds.theorem_2(self.count, arb(self.rounds) / (1 + self.opposite), self.tuning.beta)


def from_spec(spec: Spec) -> Callable[[Experts, int], Learner]:
    """`p`, `p:printed`, `p:beta=FORMULA` or `p:budget=K`, with `rule`, `update` and `opposite`."""
    spec.allow("beta", "budget", "rule", "update", "opposite")
    for value in spec.values:
        if value != "printed":
            if parse(value) is not None:
                raise BadInput(f"{quote(value)} has no name in {quote(spec.text)}. Write p:beta={value}.")
            raise unknown("form of p:", value, ["printed", "beta=", "budget=", "rule=", "update=", "opposite="])
    if len(tunings := [*spec.values, *(key for key in spec.options if key in ("beta", "budget"))]) > 1:
        raise BadInput(f"{quote(spec.text)} tunes β twice, by {tunings[0]} and by {tunings[1]}. Keep one.")
    rule, update = spec.choice("rule", [*RULES, STEP]), spec.choice("update", UPDATES)
    wants_opposite = spec.choice("opposite", ("no", "yes") if tunings else ("yes", "no")) == "yes"
    beta, budget = THEOREM_6, {}
    if "beta" in spec.options:
        beta = Formula(spec.options["beta"], ["l", "N"])
    elif "budget" in spec.options:
        if (most := parse(spec.options["budget"])) is None or most < 0:
            raise BadInput(f"The budget in {quote(spec.text)} must be a number, 0 or more.")
        beta, budget = THEOREM_5, {"K": most}

    def set_up(experts: Experts, rounds: int) -> Learner:
        count, held = experts.count(rounds), experts.holds_opposite(rounds)
        adds = wants_opposite and not held
        values = {"l": rounds, "N": count + (adds and tunings in ([], ["budget"])), **budget}
        try:
            return P(beta, values, rule, update, count, rounds, opposite=held or adds, adds=adds)
        except Undefined:
            if values["N"] == 1 and beta.is_defined({**values, "N": 2}):
                return Copy()
            raise

    return set_up
