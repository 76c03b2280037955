"""False claims on flawed tables, signals kept on sound ones, and what the audit costs."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

import intan
from benchmarks.flawed_tables import FLAWED, SOUND, Kind, Maker
from benchmarks.measure import cpu_seconds, print_table, run_parts
from intan.data import PREPARATION
from intan.evaluation.doubts import CLAIMS, DOUBT
from intan.evaluation.plan import Plan
from intan.results.schemas import ExperimentView
from intan.tables.table import Table
from intan.tasks import TASKS

SHAPES = [(60, 8), (100, 5), (120, 80), (200, 12), (300, 30), (600, 8), (2_500, 10)]
WITHOUT_SIGNAL, WITH_SIGNAL = 42, 7  # Tables of each kind.
FIRST_SEED = 7_000  # The checks were developed on lower ones.
EFFECT = 1.5


def outcome(frame: pd.DataFrame, methods: list[str]) -> tuple[str, set[str]]:
    """The verdict's kind and its doubts. No method is run where a doubt stands whatever they score."""
    table, plan = intan.read_table(frame, target="class"), Plan("classification", preparation=PREPARATION)
    if {each.code for each in table.profile.findings or ()} - {"id", "group", "repeats", "copies", "order"}:
        notes = [
            each.params
            for each in TASKS[plan.task].split(table.data(), plan).notices
            if each.code == DOUBT.code
        ]
        if not all(note["if_claimed"] for note in notes):
            return "doubtful", {note["kind"] for note in notes}
    verdict = intan.compare(table, methods, decision="own", n_jobs=1, progress=False).verdict
    return verdict.kind, {doubt.code for doubt in verdict.doubts}


def outcomes(kind: Kind, count: int, effect: float) -> list[tuple[str, set[str]]]:
    """Nearest neighbours exploit repeats and order, a line exploits a drift, and a tree an id or a code."""
    methods = [
        "knn",
        "logistic",
        *["tree"] * bool({"id", "traits", "shares"} & set(kind.__name__.split("_"))),
    ]
    makers = (Maker(FIRST_SEED + at, *SHAPES[at % len(SHAPES)], effect) for at in range(count))
    return [outcome(kind(maker), methods) for maker in makers]


def verdicts(kinds: Sequence[str] = (*FLAWED, *SOUND)) -> None:
    rows = []
    for name in kinds:
        kind, reasons = FLAWED.get(name) or (SOUND[name], set())
        claims = sum(said in CLAIMS for said, _ in outcomes(kind, WITHOUT_SIGNAL, 0)) if reasons else ""
        real = outcomes(kind, WITH_SIGNAL, EFFECT)
        found, doubted = sum(said in CLAIMS for said, _ in real), sum(bool(why & reasons) for _, why in real)
        rows.append([name, claims, found, doubted, WITH_SIGNAL - found - doubted])
        print(*rows[-1], file=sys.stderr)
    print_table(
        "Verdicts",
        ["Kind", f"False claims of {WITHOUT_SIGNAL}", "Signal found", "Rightly doubted", "Lost"],
        rows,
    )


def audit_seconds(table: Table) -> float:
    """Of the checks and the quick forest: what splitting costs with them, less what it costs without."""
    data, task, plan = replace(table.data(), audit=None), TASKS["classification"], Plan("classification")
    return cpu_seconds(lambda: task.split(data, plan), 1) - cpu_seconds(
        lambda: task.engine.split(data, plan), 1
    )


def growth() -> None:
    kinds = (SOUND["plain"], FLAWED["second_visits_appended"][0])
    rows = [
        [
            "{:,} × {:,}".format(*shape),
            *(audit_seconds(intan.read_table(kind(Maker(0, *shape, EFFECT)))) for kind in kinds),
        ]
        for shape in [(500, 20), (5_000, 20), (50_000, 20), (200_000, 20), (100, 500), (100, 5_000)]
    ]
    print_table("Growth", ["Table", "CPU seconds, sound", "With repeats"], rows)


def cost() -> None:
    """Against reading and a default comparison. Small tables are the hardest case."""
    rows = []
    for shape in [(60, 5), (200, 12)]:
        frame = SOUND["plain"](Maker(0, *shape, EFFECT))
        whole = cpu_seconds(partial(intan.compare, frame, n_jobs=1, progress=False), 1)
        own = audit_seconds(intan.read_table(frame))
        rows.append(["{:,} × {:,}".format(*shape), own, whole - own, own / (whole - own)])
    print_table("Cost", ["Table", "The audit, CPU seconds", "All else", "Ratio"], rows)


def series() -> None:
    """How often the interval of balanced accuracy holds the truth, one half, on series without a signal."""
    rows = []
    for protocol in ("blocks", "time"):
        held = []
        for at in range(40):
            make = Maker(FIRST_SEED + at, 400, 5, 0)
            frame = make.table(make.series(0.98), make.runs([14, 40][at % 2]))
            result = intan.compare(frame, ["logistic"], protocol=protocol, n_jobs=1, progress=False)
            score = ExperimentView.of(result.experiment).results[0].scores["balanced_accuracy"]
            held.append(score.low is None or score.low <= 0.5 <= score.high)
        rows.append([protocol, sum(held), len(held)])
    print_table("Intervals on series", ["Protocol", "Held the truth", "Tables"], rows)


def main() -> None:
    run_parts(verdicts, series, cost, growth)


if __name__ == "__main__":
    main()
