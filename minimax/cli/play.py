"""`minimax play`."""

from typing import Annotated, Any

from minimax.cli.options import EXPERTS_HELP, LEARNERS_HELP, Experts, Learner, Text, option, run, with_shared_options

EXAMPLES = f"""{LEARNERS_HELP}
{EXPERTS_HELP}
\b
Examples:
  minimax play a-star constant --outcomes 0110100
  minimax play a-star markov:1 -l 9 --outcomes 011     also gives the next prediction
  minimax play p forecasts.csv --outcome-column rain --plot play.png
"""


@with_shared_options
def command(
    learner: Learner,
    experts: Experts,
    rounds: Annotated[
        Text,
        option(
            "-l", "--rounds", metavar="N", help="The horizon; by default a table's length, or the number of outcomes."
        ),
    ] = None,
    outcomes: Annotated[
        Text, option("--outcomes", metavar="BITS", help="Such as 0110; by default a table's outcome column.")
    ] = None,
    sequence: Annotated[
        Text, option("--sequence", metavar="FILE", help="Replay a table of advice that has an outcome column.")
    ] = None,
    **shared: Any,
) -> None:
    """A learner's predictions and regret on given outcomes."""
    run("play", learner, experts, rounds, outcomes=outcomes, sequence=sequence, **shared)
