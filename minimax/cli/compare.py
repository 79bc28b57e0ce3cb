"""`minimax compare`."""

from typing import Annotated, Any

from minimax.cli.options import EXPERTS_HELP, LEARNERS_HELP, Text, argument, option, run, with_shared_options

EXAMPLES = f"""{EXPERTS_HELP}
{LEARNERS_HELP}
\b
Examples:
  minimax compare
  minimax compare forecasts.csv --outcome-column rain --plot regret.png
  minimax compare markov:1 -l 10..100:10 --learner p --learner p:beta=1/2 --format latex
"""


@with_shared_options
def command(
    experts: Annotated[str, argument("EXPERTS", "A named set or a file; constant by default.")] = "constant",
    rounds: Annotated[
        Text,
        option(
            "-l",
            "--rounds",
            metavar="RANGE",
            help="8, 1..100, 10..100:10, or a comma list. By default 1, 2, 5, ... 1000, while rows take seconds.",
        ),
    ] = None,
    learner: Annotated[
        list[str] | None, option("--learner", metavar="SPEC", help="May be given several times; p by default.")
    ] = None,
    **shared: Any,
) -> None:
    """The minimax value beside P's worst case and the bounds."""
    run("compare", experts, rounds, learner=learner or "p", **shared)
