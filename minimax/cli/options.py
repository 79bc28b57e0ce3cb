"""The options that commands share. They stay text here; the library checks them, so its errors are the only ones."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias

import typer

Text: TypeAlias = str | None

EXPERTS_HELP = """\b
Experts:
  constant, constant:0.1,1/3   always 0 and always 1 (Cover's game), or those levels
  markov:K                     every map from the last K outcomes to a bit
  periodic:P, shifting:K       every pattern of period P; every sequence with K changes or fewer
  random:N,seed=S              N rows of fair bits
  FILE.csv .tsv .txt .xlsx .npy   a row a round and a column an expert, or a word of bits a line
  FILE.json, FILE.py:NAME      automata; a list of functions of the past outcomes
"""
LEARNERS_HELP = """\b
Learners:
  a-star                       the minimax learner
  p, p:printed                 algorithm P, tuned by Theorem 6: repaired, and as printed
  p:beta=FORMULA, p:budget=K   a given beta; Theorem 5's
  options of every P           rule=linear|vovk|low|high|vovk-real|step, update=power|linear, opposite=yes|no
"""


def option(*names: str, metavar: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


Experts: TypeAlias = Annotated[str, argument("EXPERTS", "A named set or a file; see below.")]
Learner: TypeAlias = Annotated[str, argument("LEARNER", "See below.")]
Rounds: TypeAlias = Annotated[
    Text, option("-l", "--rounds", metavar="N", help="The horizon; by default a table's length.")
]


def _shared(
    format: Annotated[
        Text,
        option(
            "--format",
            metavar="NAME",
            help="text, json, csv, markdown or latex; by default as -o's ending says, or text.",
        ),
    ] = None,
    digits: Annotated[Text, option("--digits", metavar="N", help="Decimal places; 6 by default.")] = None,
    output: Annotated[Text, option("-o", "--output", metavar="FILE", help="Write the result to this file.")] = None,
    plot: Annotated[Text, option("--plot", metavar="FILE", help="Draw it too: .png, .svg or .pdf.")] = None,
    columns: Annotated[
        Text, option("--columns", metavar="A,B", help="A table's experts, by name or by number from 1.")
    ] = None,
    outcome_column: Annotated[
        Text, option("--outcome-column", metavar="NAME", help="The column that holds the outcomes.")
    ] = None,
    transpose: Annotated[bool, option("--transpose", help="The table has a row an expert.")] = False,
    header: Annotated[
        bool, option("--header", help="The table's first row is a header, though it holds numbers.")
    ] = False,
    max_memory: Annotated[
        Text, option("--max-memory", metavar="SIZE", help="Such as 8GB; by default half the machine's.")
    ] = None,
    max_time: Annotated[
        Text, option("--max-time", metavar="TIME", help="Such as 90s or 2h; by default one hour.")
    ] = None,
    threads: Annotated[Text, option("--threads", metavar="N", help="By default one a core.")] = None,
) -> None:
    """Its signature is the list of shared options."""


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the shared options in place of a command's `**shared`."""
    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "shared"]
    parameters = [*own, *inspect.signature(_shared).parameters.values()]

    @functools.wraps(command)
    def widened(**arguments: Any) -> None:
        command(**arguments)

    widened.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    widened.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return widened


def run(verb: str, *arguments: Any, **options: Any) -> None:
    from minimax.cli.running import run_verb

    raise typer.Exit(run_verb(verb, arguments, options))
