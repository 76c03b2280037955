"""False claims on flawed tables, signals kept on sound ones, and what the audit costs."""

import sys
import time
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

import intan
from benchmarks.flawed_tables import FLAWED, SOUND, Kind, Maker
from benchmarks.measure import print_table, run_parts
from intan.data import PREPARATION
from intan.evaluation.doubts import CLAIMS, DOUBT
from intan.evaluation.plan import Plan
from intan.tasks import TASKS

SHAPES = [(100, 5), (120, 80), (200, 12), (300, 30), (600, 8)]
WITHOUT_SIGNAL, WITH_SIGNAL = 20, 5  # Tables of each kind.
FIRST_SEED = 1_000  # The checks were developed on lower ones.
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
    """Nearest neighbours exploit repeats and order, and a tree exploits an id."""
    methods = ["knn", "tree"] if "id" in kind.__name__.split("_") else ["knn"]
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


def cost() -> None:
    """Of the checks and the quick forest, with one repeat of splits."""
    rows = []
    for shape in [(500, 20), (5_000, 20), (50_000, 20), (100, 5_000)]:
        seconds = []
        for kind in (SOUND["plain"], FLAWED["second_visits_appended"][0]):
            data = intan.read_table(kind(Maker(0, *shape, EFFECT)), target="class").data()
            started = time.process_time()
            TASKS["classification"].split(replace(data, audit=None), Plan("classification", repeats=1))
            seconds.append(f"{time.process_time() - started:.2f}")
        rows.append(["{:,} × {:,}".format(*shape), *seconds])
    print_table("Cost", ["Table", "CPU seconds, sound", "With repeats"], rows)


def main() -> None:
    run_parts(verdicts, cost)


if __name__ == "__main__":
    main()
