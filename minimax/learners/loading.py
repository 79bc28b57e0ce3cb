"""From a learner's spec to a function that sets it up for a game."""

from collections.abc import Callable
from typing import Any, TypeAlias

from minimax.errors import BadInput, quote, unknown
from minimax.experts.base import Experts
from minimax.learners import p
from minimax.learners.a_star import AStar
from minimax.learners.base import Learner
from minimax.resources import Resources
from minimax.specs import Spec

SetUp: TypeAlias = Callable[[Experts, int], Learner]


def load(source: Any, resources: Resources) -> SetUp:
    if not isinstance(source, str):
        raise BadInput(f"The learner is {quote(source)}. Give a spec, such as 'p' or 'a-star'.")
    spec = Spec.parse(source)
    if spec.name == "p":
        return p.from_spec(spec)
    if spec.name not in ("a-star", "a*"):
        raise unknown("learner", spec.name, ["a-star", "p"])
    if spec.values or spec.options:
        raise BadInput(f"a-star takes no options, but {quote(source)} gives some.")
    return lambda experts, rounds: AStar(experts, rounds, resources)
