"""What all the verbs share: their common options, and the fields that every result has."""

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ParamSpec, TypedDict, TypeVar

from minimax import __version__
from minimax.errors import BadInput, TooLarge, counted, unknown
from minimax.experts.base import Experts, Reading
from minimax.experts.loading import load
from minimax.experts.tables import TableOptions
from minimax.numbers import Exact, read
from minimax.resources import Progress, Resources
from minimax.specs import horizon

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

TABLE_OPTIONS = [option.name for option in fields(TableOptions)]


class Options(TypedDict, total=False):
    """The keywords that every verb takes. docs/reference.md describes them."""

    columns: str | Sequence[str | int] | None
    outcome_column: str | int | None
    transpose: bool
    header: bool
    max_memory: float | str | None
    max_time: float | str | None
    threads: int | None
    progress: Progress | None


@dataclass(frozen=True, kw_only=True)
class Result:
    version: str = field(default=__version__, repr=False)
    arguments: dict[str, Any] = field(repr=False, compare=False)
    experts: str
    read: Reading | None = field(repr=False)


class Call:
    """One call of a verb: its resources, its experts, and a record of its arguments."""

    def __init__(self, experts: Any, options: Options, **arguments: Any) -> None:
        given: dict[str, Any] = dict(options)
        for key in given:
            if key not in Options.__annotations__:
                raise unknown("option", key, [*arguments, *Options.__annotations__])
        self.resources = Resources(**{key: value for key, value in given.items() if key not in TABLE_OPTIONS})
        table = TableOptions(**{key: value for key, value in given.items() if key in TABLE_OPTIONS})
        self.experts: Experts = load(experts, table, self.resources)
        given = {"experts": self.experts.name, **arguments, **given, "progress": None}
        self._arguments = {
            key: _recorded(value) for key, value in given.items() if value is not None and value is not False
        }

    def rounds(self, given: Any, otherwise: int | None = None) -> int:
        """The horizon: as given, or the table's length, or `otherwise`."""
        length, name = self.experts.length, self.experts.name
        rounds = next((rounds for rounds in (given, length, otherwise) if rounds is not None), None)
        if rounds is None:
            raise BadInput(f"Say how many rounds to play against {name}, as in -l 10 (rounds=10 in Python).")
        rounds = horizon(rounds)
        if length is not None and rounds > length:
            raise BadInput(
                f"{name} has advice for {counted(length, 'round')}, not {rounds:,}. Take -l {length} or less."
            )
        return rounds

    def common(self) -> dict[str, Any]:
        """The fields of `Result`."""
        return {"arguments": self._arguments, "experts": self.experts.name, "read": self.experts.reading}


def _recorded(value: Any) -> Any:
    if isinstance(value, str | int | os.PathLike):
        return os.fspath(value) if isinstance(value, os.PathLike) else value
    if isinstance(value, range) and value and value.step > 0:
        return f"{value[0]}..{value[-1]}:{value.step}".removesuffix(":1")
    if isinstance(value, Iterable):
        return [_recorded(item) for item in value]
    return str(value if (number := read(value)) is None else Exact(number))


def verb(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Where the system gives less memory than the limits allow, that too is a refusal."""

    @functools.wraps(function)
    def guarded(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        try:
            return function(*arguments, **keywords)
        except MemoryError:
            pass  # leave the handler first, so that the failed work's arrays are freed
        raise TooLarge("The game is too large: the system refused more memory. Take fewer rounds, or set --max-memory.")

    return guarded
