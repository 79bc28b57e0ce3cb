"""The options that commands share. They stay text here; the library checks them, so its errors are the only ones."""

import gc
import sys
from collections.abc import Callable
from functools import reduce
from typing import Any

from click import option

EXPERTS_HELP = """\b
Experts:
  constant, constant:0.1,1/3   always 0 and always 1 (Cover's game), or those levels
  markov:K                     every map from the last K outcomes to a bit
  periodic:P, shifting:K       every pattern of period P; every sequence with K changes or fewer
  random:N,seed=S              N rows of fair bits
  any:N, any:2..5              the adversary picks the advice; add ,grid=K or ,split=1+3/comb
  FILE.csv .tsv .txt .xlsx .npy   a row a round and a column an expert, or a word of bits a line
  FILE.json, FILE.py:NAME      automata; a list of functions of the past outcomes
"""
LEARNERS_HELP = """\b
Learners:
  a-star, a-star:samples=K     the minimax learner; its predictions estimated
  p, p:printed                 algorithm P, tuned by Theorem 6: repaired, and as printed
  p:beta=FORMULA, p:budget=K   a given beta; Theorem 5's
  p-star:a=1,c=2.618,first=0   P, restarted as the best loss grows
  p-holdout, p-holdout:r=1/2   P tuned on all the other outcomes
  nml, bayes                   for --loss log
  hedge:eta=FORMULA, leader    exponential weights; the mean of the tied leaders
  FILE.py:NAME                 your function (advice, losses, t, rounds), or an object with a state
  options of every P           rule=linear|vovk|low|high|vovk-real|step, update=power|linear, opposite=yes|no|always
"""
RANGE_HELP = "8, 1..100, 10..100:10, or a comma list of those."

OUTPUT = [
    option("--format", metavar="NAME", help="text, json, csv, markdown or latex; by default by -o's ending, or text."),
    option("--digits", metavar="N", help="Decimal places; 6 by default."),
    option("--fractions", is_flag=True, help="Write exact numbers as fractions, in full."),
    option("-o", "--output", metavar="FILE", help="Write the result to this file."),
    option("--plot", metavar="FILE", help="Draw it too: .png, .svg or .pdf."),
]
GAME = [
    option("--loss", metavar="NAME", help="absolute, or log (in nats); absolute by default."),
    option("--columns", metavar="A,B", help="A table's experts, by name or by number from 1."),
    option("--outcome-column", metavar="NAME", help="The column that holds the outcomes."),
    option("--transpose", is_flag=True, help="The table has a row for each expert."),
    option("--header", is_flag=True, help="The table's first row is a header, though it holds numbers."),
    option("--max-memory", metavar="SIZE", help="Such as 8GB; by default half the machine's."),
    option("--max-time", metavar="TIME", help="Such as 90s or 2h; by default one hour."),
    option("--threads", metavar="N", help="By default one for each core."),
]


SEARCH = [
    option("--budget", metavar="K", help="Keep to sequences on which the best expert loses at most K."),
    option("--save", metavar="FILE", help="Write the sequence as CSV, for play --sequence."),
    option("--beam", metavar="WIDTH", help="Where the full search is too large: look for a bad sequence with a beam."),
]


dry_run_option = option("--dry-run", is_flag=True, help="Estimate positions, memory and time, and stop.")
LONG = [
    option("--checkpoint", metavar="DIR", help="Keep progress here; the same command resumes."),
    option("--cluster", metavar="ADDRESS", help="A Dask scheduler to work on; local starts one on this machine."),
    dry_run_option,
]


def _together(options: list[Any]) -> Callable[[Any], Any]:
    return lambda command: reduce(lambda command, add: add(command), reversed(options), command)


output_options, shared_options, search_options = _together(OUTPUT), _together([*OUTPUT, *GAME]), _together(SEARCH)
long_options = _together(LONG)
tolerance_option = option(
    "--tolerance", metavar="E", help="Against any:N, accept enclosures this wide, to reach further."
)


def run(verb: str, *arguments: Any, **options: Any) -> None:
    gc.set_threshold(100_000)  # importing the libraries makes many objects and no garbage
    from minimax.cli.running import run_verb

    status = run_verb(verb, arguments, options)
    gc.freeze()  # nor is there any need to search them all on the way out
    sys.exit(status)
