"""`minimax solve`."""

from typing import Annotated, Any

from minimax.cli.options import EXPERTS_HELP, Experts, Rounds, Text, option, run, with_shared_options

EXAMPLES = f"""{EXPERTS_HELP}
\b
Examples:
  minimax solve markov:1 -l 8
  minimax solve constant -l 4 --strategy
  minimax solve constant -l 12 --losses 1,3 --format json
  minimax solve forecasts.csv -l 30 --columns ann,bo
"""


@with_shared_options
def command(
    experts: Experts,
    rounds: Rounds = None,
    strategy: Annotated[
        bool, option("--strategy", help="List A* in full: each position, its prediction and its value.")
    ] = False,
    losses: Annotated[
        Text, option("--losses", metavar="0,2", help="Start the experts at these losses, and the learner at 0.")
    ] = None,
    **shared: Any,
) -> None:
    """The exact value of one game, and A*'s predictions."""
    run("solve", experts, rounds, strategy=strategy, losses=losses, curve=shared["plot"] is not None, **shared)
