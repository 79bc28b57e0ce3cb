"""The command line: parse, call the library, render. Commands import the library only when they run."""

import sys
from typing import Annotated

import typer

from minimax import __version__
from minimax.cli import compare, play, solve

EXAMPLES = """\b
Examples:
  minimax compare                      Cover's game, 1 to 1,000 rounds
  minimax compare forecasts.csv        your own experts
  minimax solve markov:1 -l 8          one game, exactly
  minimax play p constant --outcomes 0110
\b
Exit status: 0 done, 2 bad input, 3 too large, 4 undecided, 130 interrupted.
"""

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,  # rich's help takes longer to load than everything else together
    pretty_exceptions_enable=False,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for module in (compare, solve, play):
    app.command(module.__name__.rpartition(".")[2], epilog=module.EXAMPLES)(module.command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"minimax {__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The exact minimax solver for prediction with expert advice."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app(prog_name="minimax")
