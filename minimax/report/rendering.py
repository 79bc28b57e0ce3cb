"""A result in any of the five formats."""

from minimax.errors import BadInput, unknown
from minimax.report.data import to_csv, to_json
from minimax.report.layouts import layout
from minimax.report.readable import Latex, Markdown, Text, Writer
from minimax.specs import whole
from minimax.verbs.calls import Result

WRITERS: dict[str, type[Writer]] = {"text": Text, "markdown": Markdown, "latex": Latex}
FORMATS = ("text", "json", "csv", "markdown", "latex")
DIGITS = 6
MOST_DIGITS = 10**4


def check(format: str, digits: int | str) -> int:
    """The number of decimal places, if the choices are valid."""
    if format not in FORMATS:
        raise unknown("--format", format, FORMATS)
    if (places := whole(digits, "--digits")) > MOST_DIGITS:
        raise BadInput(
            f"--digits is {places}, and the limit is {MOST_DIGITS:,}. --format json gives fractions in full."
        )
    return places


def render(result: Result, format: str = "text", *, digits: int | str = DIGITS) -> str:
    """The result as "text", "json", "csv", "markdown" or "latex", with `digits` decimal places."""
    places = check(format, digits)
    if format == "json":
        return to_json(result)
    return to_csv(layout(result), places) if format == "csv" else WRITERS[format](places).write(layout(result))
