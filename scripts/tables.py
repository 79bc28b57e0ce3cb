"""Compute the project's own tables into docs/results/, and draw their plot.

.venv/bin/python scripts/tables.py            everything: about twenty minutes on two cores
.venv/bin/python scripts/tables.py 3 5        only for these numbers of experts
.venv/bin/python scripts/tables.py --report   only the plot and the tables of docs/results.md, from the files
"""

import argparse
import csv
import sys
import time
from pathlib import Path

import minimax
from minimax.numbers import decimal
from minimax.verbs.tabulating import Tabulated

RESULTS = Path(__file__).resolve().parent.parent / "docs" / "results"
EXACT = {2: 4000, 3: 4000, 4: 1000, 5: 400, 6: 220, 7: 120, 8: 90, 9: 64, 10: 56}
ENCLOSED = {3: 200_000, 4: 10_000, 5: 1_500, 6: 400}
TOLERANCE = "1e-9"
DENSE, SPARSE = 1000, 50  # every fraction up to this horizon, and then one in so many
PLACES = 24


def write(name: str, header: list[str], rows: list[list[object]]) -> None:
    with (RESULTS / name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def timed(count: int, **options: object) -> Tabulated:
    started = time.perf_counter()
    result = minimax.table(f"any:{count}", max_time="4h", **options)
    print(f"any:{count} {options}: {time.perf_counter() - started:.0f} s", file=sys.stderr, flush=True)
    return result


def exact(count: int) -> None:
    rows = timed(count, rounds=range(1, EXACT[count] + 1)).rows
    kept = [row.value if row.rounds <= DENSE or row.rounds % SPARSE == 0 else "" for row in rows]
    lines = [[row.rounds, decimal(row.value, PLACES), fraction] for row, fraction in zip(rows, kept, strict=True)]
    write(f"any-{count}.csv", ["rounds", "rounded", "exact"], lines)


def enclosed(count: int) -> None:
    last = ENCLOSED[count]
    rows = timed(count, rounds=range(last // 100, last + 1, last // 100), tolerance=TOLERANCE).rows
    write(f"any-{count}-enclosed.csv", ["rounds", "low", "high"], [[row.rounds, *row.value.ends(12)] for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("counts", nargs="*", type=int, metavar="N")
    parser.add_argument("--report", action="store_true")
    options = parser.parse_args()
    RESULTS.mkdir(exist_ok=True)
    for count in [] if options.report else options.counts or EXACT:
        exact(count)
        if count in ENCLOSED:
            enclosed(count)


if __name__ == "__main__":
    main()
