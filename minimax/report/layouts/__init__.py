"""What each verb's result shows: one module a verb, loaded when it is needed."""

from importlib import import_module

from minimax.report.document import Document
from minimax.verbs.calls import Result


def layout(result: Result) -> Document:
    if not isinstance(result, Result):
        raise TypeError(f"{type(result).__name__} is not a result of minimax.")
    return import_module(f"{__name__}.{type(result).__name__.lower()}").layout(result)
