"""The exact minimax solver for prediction with expert advice.

>>> import minimax
>>> minimax.solve("markov:1", rounds=8).value
Exact(201, 128)

Names load on first use, so that importing the package, and `minimax --help`, cost next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minimax import paper
    from minimax.errors import BadInput, Interrupted, MinimaxError, TooLarge, Undecided
    from minimax.numbers import Enclosure, Estimate, Exact, Infinite
    from minimax.paper import audit
    from minimax.report.rendering import plot, render
    from minimax.verbs.breaking import worst
    from minimax.verbs.checking import check
    from minimax.verbs.comparing import compare
    from minimax.verbs.graphing import graph
    from minimax.verbs.playing import play
    from minimax.verbs.solving import solve
    from minimax.verbs.stepping import learner
    from minimax.verbs.tabulating import table

__version__ = "0.2.0"

__all__ = [
    "BadInput",
    "Enclosure",
    "Estimate",
    "Exact",
    "Infinite",
    "Interrupted",
    "MinimaxError",
    "TooLarge",
    "Undecided",
    "audit",
    "check",
    "compare",
    "graph",
    "learner",
    "paper",
    "play",
    "plot",
    "render",
    "solve",
    "table",
    "worst",
]

_HOMES = {
    **dict.fromkeys(["BadInput", "Interrupted", "MinimaxError", "TooLarge", "Undecided"], "errors"),
    **dict.fromkeys(["Enclosure", "Estimate", "Exact", "Infinite"], "numbers"),
    "audit": "paper",
    "check": "verbs.checking",
    "compare": "verbs.comparing",
    "graph": "verbs.graphing",
    "worst": "verbs.breaking",
    "learner": "verbs.stepping",
    "play": "verbs.playing",
    "plot": "report.rendering",
    "render": "report.rendering",
    "solve": "verbs.solving",
    "table": "verbs.tabulating",
}


def __getattr__(name: str) -> Any:
    if name == "paper":
        return import_module("minimax.paper")
    if name not in _HOMES:
        raise AttributeError(f"module 'minimax' has no attribute {name!r}")
    return getattr(import_module(f"minimax.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
