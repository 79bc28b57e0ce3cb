"""`minimax paper`."""

from typing import Any

from click import argument, command

from minimax.cli.options import output_options, run

EXAMPLES = """\b
Examples:
  minimax paper
  minimax paper "Theorem 6" "Lemma 4" --format markdown
  minimax paper --plot figure2.png

\b
The exit status is about the repaired claims: 0 they hold, 1 one is refuted, 4 one is undecided.
"""


@command(epilog=EXAMPLES)
@argument("claims", nargs=-1)
@output_options
def paper(claims: tuple[str, ...], **options: Any) -> None:
    """Every claim of the paper, tested.

    --plot redraws the paper's Figure 2.
    """
    run("audit", claims, **options)
