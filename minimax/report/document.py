"""A result laid out for reading, before any format is chosen; and how a number is worded in all of them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from minimax.numbers import Enclosure, Estimate, Exact, Number, decimal

Cell: TypeAlias = Number | int | str | None

TABLE_FRACTION, FACT_FRACTION = 10**5, 10**36  # the largest terms of a fraction that fits beside its decimal


@dataclass(frozen=True)
class Column:
    name: str  # in CSV
    title: str
    cells: Sequence[Cell]
    fractions: bool = True  # show the fraction beside an exact number, where it fits

    @property
    def kinds(self) -> list[str]:
        return sorted({cell.kind for cell in self.cells if isinstance(cell, Number)}, reverse=True)


@dataclass(frozen=True)
class Document:
    title: str
    facts: Sequence[Column] = ()  # of one cell each
    table: Sequence[Column] = ()
    notes: Sequence[str] = field(default_factory=list)


def visible(text: str) -> str:
    """With every control character spelled out, so that a user's text cannot steer a terminal or break a line."""
    if text.isprintable():
        return text
    hidden = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join(ascii(letter)[1:-1] if unicodedata.category(letter) in hidden else letter for letter in text)


def rounded(number: Number, places: int, *, interval: bool = False) -> str:
    """A correctly rounded decimal; or an interval, rounded outward, where no one decimal stands for the number."""
    if isinstance(number, Estimate):
        low, high = decimal(number.low, places, "down"), decimal(number.high, places, "up")
        return f"{decimal(number.value, places)} [{low}, {high}]"
    if isinstance(number, Enclosure):
        proved = None if number.loose or interval else number.proved(places)
        return proved or "[{}, {}]".format(*number.ends(places))
    return decimal(number, places)


def fraction(number: Cell, largest: int) -> Exact | None:
    """The number, if it is a fraction worth showing beside its decimal."""
    fits = isinstance(number, Exact) and number.denominator <= largest and abs(number.numerator) <= 100 * largest
    return number if fits and isinstance(number, Exact) else None


def legend(document: Document) -> str:
    columns = [*document.facts, *document.table]
    text = "Decimals are correctly rounded"
    if any(isinstance(cell, Enclosure) for column in columns for cell in column.cells):
        text += "; an enclosure shows only the digits that it proves"
    return f"{text}. --format json gives every number in full."
