"""`python -m minimax`."""

from minimax.cli import main

main()
