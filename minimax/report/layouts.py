"""What each verb's result shows."""

from collections.abc import Iterable, Mapping
from functools import singledispatch

from minimax.errors import counted, listing
from minimax.numbers import Exact, Number
from minimax.report.document import Cell, Column, Document, fraction, rounded
from minimax.verbs.calls import Result
from minimax.verbs.comparing import Compared
from minimax.verbs.playing import Played
from minimax.verbs.solving import Clipping, Solved

FORMULA = "ℓ/2 − E[L_E]"
COVER = "√(ℓ/2π)"
LONGEST_HISTORY = 2000


@singledispatch
def layout(result: Result) -> Document:
    raise TypeError(f"{type(result).__name__} is not a result of minimax.")


def fact(name: str, title: str, cell: Cell) -> Column:
    return Column(name, title, [cell])


def column(name: str, title: str, rows: Iterable[object], *, fractions: bool = True) -> Column:
    return Column(name, title, [getattr(row, name) for row in rows], fractions)


def short(number: Number | int | str) -> str:
    """For the running text of a note."""
    if isinstance(number, int | str) or fraction(number, 10**9) is not None:
        return str(number)
    return f"{rounded(number, 9)} ({number.kind})"


def reading(result: Result) -> list[str]:
    if not (read := result.read):
        return []
    rounds = "" if read.rounds is None else f" and {counted(read.rounds, 'round')}"
    parts = [f"Read {counted(read.count, 'expert')}{rounds} from {result.experts}"]
    parts += [f"columns used: {listing(read.columns, 40)}"] if read.columns else []
    parts += [f"outcomes: {read.outcome_column}"] if read.outcome_column else []
    parts += [f"columns skipped: {listing(read.skipped, 40)}"] if read.skipped else []
    return ["; ".join([*parts, *read.notes]) + "."]


def clipping(clipped: Clipping) -> str:
    history = clipped.history
    if len(history) > LONGEST_HISTORY:
        history = f"{history[:40]}... ({len(history):,} of them; see --format json)"
    where = f"after the outcomes {history}" if history else "in the first round"
    prediction = clipped.prediction
    if fraction(prediction, 10**9) is None:  # it may be outside by less than any decimal shown
        excess = Exact(max(-prediction, prediction - 1))
        side = "below 0" if prediction < 0 else "above 1"
        return f"{where}, the paper's prediction would be {side} by {excess:.3e} (exact, rounded)"
    return f"{where}, the paper's prediction would be {prediction}, which is outside [0, 1]"


def tuning(learner: str, settings: Mapping[str, Number | int | str]) -> str:
    names = {"beta": "β", "experts": "N′"}
    return f"{learner}: " + ", ".join(f"{names.get(name, name)} = {short(value)}" for name, value in settings.items())


def foresight(learner: str) -> str:
    return f"{learner} sees ahead: it knows the experts' coming advice."


@layout.register
def _(result: Solved) -> Document:
    facts = [
        fact("value", "value", result.value),
        fact("formula", f"formula {FORMULA}", result.formula),
        fact("prediction", "A*'s first prediction", result.prediction),
        fact("count", "experts", result.count),
        fact("rounds", "rounds", result.rounds),
        fact("engine", "engine", result.engine),
    ]
    notes = reading(result)
    if result.clipped:
        notes.append(f"The formula falls below the value: {clipping(result.clipped)}.")
    table = []
    if rows := result.strategy:
        table = [
            Column("position", "position", range(len(rows))),
            column("played", "played", rows),
            Column("history", "history", [row.history or "-" for row in rows]),
            Column("losses", "experts' losses", [" ".join(map(str, row.losses)) for row in rows]),
            column("prediction", "A* predicts", rows),
            column("value", "value", rows),
            *(Column(f"after_{y}", f"after {y}", [row.next and row.next[y] for row in rows]) for y in (0, 1)),
        ]
        notes.append(
            "Histories that leave the experts in the same state with the same losses share a position; the first is "
            "shown. Its value is the learner's coming loss less the best expert's final loss."
        )
    return Document(f"The game against {result.experts}", facts, table, notes)


@layout.register
def _(result: Compared) -> Document:
    rows, last = result.rows, result.rows[-1]
    varies = len({row.count for row in rows}) > 1
    table = [
        column("rounds", "rounds", rows),
        *([column("count", "experts", rows)] if varies else []),
        column("value", "minimax value", rows),
        column("formula", FORMULA, rows, fractions=False),
        *(
            Column(f"regret {name}", f"{name}, worst case", [row.regrets[name] for row in rows])
            for name in last.regrets
        ),
        column("bound", "Theorem 6", rows),
        column("cover", COVER, rows),
    ]
    notes = [*reading(result), f"{COVER} is the asymptote of the value for two constant experts."]
    if clipped := next((row for row in rows if row.clipped), None):
        assert clipped.clipped
        notes.append(f"The formula falls below the value. At {clipped.rounds:,} rounds, {clipping(clipped.clipped)}.")
    for name, search in last.searches.items():
        if search.settings:
            notes.append(f"At {counted(last.rounds, 'round')}, {tuning(name, search.settings)}.")
        if search.sees_ahead:
            notes.append(foresight(name))
        if beamed := [f"{row.rounds}" for row in rows if row.searches[name].beam]:
            notes.append(
                f"The search for {name} is too large at {listing(beamed)} rounds. There a beam found the lower end, "
                "and the upper end is the learner's guarantee, or ℓ."
            )
    experts = "" if varies else f" ({counted(last.count, 'expert')})"
    return Document(f"Regret against {result.experts}{experts}", [], table, [*notes, *filter(None, [result.stopped])])


@layout.register
def _(result: Played) -> Document:
    facts = [
        fact("loss", "learner's loss", result.loss),
        fact("best_loss", "best expert's loss", result.best_loss),
        fact("regret", "regret", result.regret),
        *([] if result.next is None else [fact("next", "next prediction", result.next)]),
    ]
    table = [
        Column("round", "round", range(1, len(result.outcomes) + 1)),
        Column("prediction", "prediction", result.predictions),
        Column("outcome", "outcome", list(map(int, result.outcomes))),
        Column("regret_so_far", "regret so far", result.regrets),
    ]
    notes = reading(result)
    notes += [f"{tuning(result.learner, result.settings)}."] if result.settings else []
    notes += [foresight(result.learner)] if result.sees_ahead else []
    played = f"{len(result.outcomes):,} of " if len(result.outcomes) < result.rounds else ""
    title = f"{result.learner} against {result.experts} ({counted(result.count, 'expert')})"
    return Document(
        f"{title}, {played}{counted(result.rounds, 'round')}", facts, table if result.outcomes else [], notes
    )
