"""Run a verb for the command line: results to standard output or a file, and everything else to standard error."""

import contextlib
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import minimax
from minimax.cli.progress import ProgressBar
from minimax.errors import BadInput, MinimaxError, quote
from minimax.report import rendering
from minimax.report.document import visible
from minimax.report.files import check_writable, write

BY_ENDING = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}
PICTURES = (".png", ".svg", ".pdf")
INTERRUPTED = 130


def run_verb(verb: str, arguments: Sequence[Any], options: dict[str, Any]) -> int:
    """Returns the exit status."""
    logger = logging.getLogger("minimax")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler(sys.stderr)]
    try:
        _run(verb, arguments, **options)
    except MinimaxError as error:
        print(f"Error: {visible(str(error))}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED
    return 0


def _run(
    verb: str,
    arguments: Sequence[Any],
    format: str | None,
    digits: str | None,
    output: str | None,
    plot: str | None,
    **options: Any,
) -> None:
    format = format or BY_ENDING.get(Path(output or "").suffix.lower(), "text")
    places = rendering.check(format, rendering.DIGITS if digits is None else digits)
    if plot is not None and Path(plot).suffix.lower() not in PICTURES:
        raise BadInput(f"--plot cannot draw {quote(plot)}. Give a name that ends in {', '.join(PICTURES)}.")
    sources = [source for source in (*arguments, options.get("sequence")) if isinstance(source, str)]
    check_writable({"-o": output, "--plot": plot}, [*sources, *(source.rpartition(":")[0] for source in sources)])
    with ProgressBar() as bar, contextlib.redirect_stdout(sys.stderr):  # a user's function may print
        result = getattr(minimax, verb)(*arguments, progress=bar.show, **options)
    text = rendering.render(result, format, digits=places)
    try:
        if output is not None:
            write(output, lambda file: file.write(text.encode(errors="backslashreplace")))
    except BadInput:  # the work is not lost with the file
        _print(text)
        raise
    if output is None:
        _print(text)
    if plot is not None:
        with warnings.catch_warnings(action="ignore"):  # such as a letter that the font lacks
            write(plot, lambda file: minimax.plot(result).savefig(file, format=Path(plot).suffix[1:].lower()))


def _print(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would fail again as it exits
        if not isinstance(error, BrokenPipeError):
            raise BadInput(f"Cannot write the result: {error.strerror}.") from None
