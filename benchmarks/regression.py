"""Regression: Auto beside the best peer, false signals, and whether the 90% intervals hold."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import intan
from benchmarks.measure import Row, print_table, public_data, run_parts
from intan.comparison.result import ComparisonResult
from intan.notices import collected_notices

PEERS = re.compile(r"^\| ([\w-]+) \|.*\| (-?[\d.]+) [a-zA-Z ]+ \|$", re.MULTILINE)
NO_SIGNAL = "forest-fires"
SEEDS = range(100, 120)  # The checks were designed on others.


def compared(frame: pd.DataFrame, methods: list[str], **plan: object) -> ComparisonResult:
    return intan.compare(frame, methods, target="target", task="regression", n_jobs=1, **plan)  # type: ignore[arg-type]


def _public() -> Iterator[tuple[str, float, pd.DataFrame]]:
    folder = public_data() / "regression"
    for name, best in PEERS.findall((folder / "SOURCES.md").read_text("utf-8")):
        yield name, float(best), pd.read_csv(folder / f"{name}.csv.gz")


def accuracy() -> None:
    rows: list[Row] = []
    for name, best, frame in _public():
        result = compared(
            frame, ["auto", "fris_regressor", "knn"], protocol="plain_kfold", folds=3, repeats=1
        )
        rows.append([name, best, *result.scores.r2[:3], result.verdict.kind])
    means = np.mean([row[1:5] for row in rows if row[0] != NO_SIGNAL], axis=0)
    header = ["Table", "Best peer", "Auto", "FRiS", "Neighbours", "Verdict"]
    print_table("R² on the peers' folds", header, [*rows, ["Mean of nine", *means, ""]])


def _noise(kind: str, random: np.random.Generator) -> pd.DataFrame:
    rows, width = int(random.choice([60, 120, 240])), int(random.choice([4, 10, 30]))
    cells = random.normal(size=(rows, width + 1))
    patient = np.arange(rows) // 4
    if "patients" in kind:
        cells = cells[patient] + cells * random.choice([0.1, 0.3] if "unmarked" in kind else [0.1, 0.3, 0.6])
    elif kind == "drift":
        cells = cells.cumsum(axis=0) + random.normal(size=cells.shape) * random.choice([0.1, 1, 2])
    elif kind == "shared trend":
        cells += np.linspace(0, random.choice([2, 5, 20]), rows)[:, None]
    frame = pd.DataFrame(cells).add_prefix("x").rename(columns={f"x{width}": "target"})
    if kind == "coded patients":
        frame["code"] = random.permutation(1000)[patient]
    return frame.sample(frac=1, random_state=random).reset_index(drop=True) if "patients" in kind else frame


def _claims(kind: str) -> Row:
    frames = (_noise(kind, np.random.default_rng(seed)) for seed in SEEDS)
    kinds = [compared(frame, ["ridge", "knn"]).verdict.kind for frame in frames]
    return [kind, len(kinds), kinds.count("winner") + kinds.count("tie"), kinds.count("doubtful")]


def false_signals() -> None:
    kinds = ("drift", "coded patients", "shared trend", "unmarked patients", "pure noise")
    print_table(
        "Tables without signal", ["Kind", "Tables", "Signal claimed", "Doubtful"], map(_claims, kinds)
    )


def _covered(frame: pd.DataFrame, method: str, training: int) -> pd.DataFrame:
    with collected_notices():  # A row with a warning has no interval, and is not counted.
        found = compared(frame[:training], [method], repeats=1).model(method).predict(frame[training:])
    return found.assign(held=frame.target[training:].between(found.low, found.high)).dropna(subset="low")


def intervals(method: str = "boosting") -> None:
    found = {name: _covered(frame, method, min(len(frame) // 2, 500)) for name, _, frame in _public()}
    found["Together"] = pd.concat(found.values())
    print_table(
        "New values held", ["Table", "Rows", "Share"], [[k, len(v), v.held.mean()] for k, v in found.items()]
    )
    random, rows = np.random.default_rng(0), list[Row]()
    growths: dict[str, Callable[[pd.Series], pd.Series]] = {
        "linear": lambda x: 1 + 9 * x,
        "exponential": lambda x: np.exp(4 * x),
    }
    for name, level in growths.items():
        frame = pd.DataFrame(random.random((3300, 3)), columns=["a", "b", "c"])
        frame["target"] = level(frame.a) * (1 + 0.25 * random.normal(size=len(frame)))
        new = _covered(frame, method, 300)
        rows.append([name, *new.groupby(pd.qcut(new.value, 3), observed=True).held.mean()])
    print_table("Noise that grows with the target", ["Growth", "Lowest third", "Middle", "Highest"], rows)


if __name__ == "__main__":
    run_parts(accuracy, false_signals, intervals)
