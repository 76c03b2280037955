"""From upload to verdict with no option set, on large tables. These are wall times: use a quiet machine."""

import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import psutil
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

from benchmarks.estimates import generated
from benchmarks.measure import Row, print_table, public_data, run_parts
from tests.support.site import Api, Site, ok

HEADER = [
    "Table",
    "Seconds",
    "Estimated",
    "First score at",
    "Leader",
    "Its balanced accuracy",
    "Largest job, MB",
]


@contextmanager
def warm_server() -> Iterator[Api]:
    """Two slots, with every default method compiled."""
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), slots=2) as site:
        api = site.serve().new_user()
        waited(api, as_file(Path(folder), rows=1000), folds=2, repeats=1)
        yield api


def as_file(folder: Path, rows: int) -> Path:
    data, path = generated(rows, 20, 2), folder / f"generated-{rows}.csv"
    frame = pd.DataFrame(data.X, columns=data.feature_names)
    frame.assign(**{"class": pd.Categorical.from_codes(data.labels, data.classes)}).to_csv(
        path, index=False, float_format="%.5g"
    )
    return path


@contextmanager
def largest_process() -> Iterator[list[int]]:
    """The most resident memory that any one descendant has had so far."""
    peak, ended = [0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.5):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    peak[0] = max(peak[0], child.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        ended.set()


def waited(api: Api, path: Path, **plan: int) -> Row:
    started, first = time.perf_counter(), None
    with largest_process() as peak:
        dataset = api.upload(path)
        advice = ok(api.get(f"/datasets/{dataset['id']}/advice"))["methods"]
        candidates = [{"algorithm": each["method"]["key"]} for each in advice if each["recommended"]]
        request = {"dataset_ids": [dataset["id"]], "task": "classification", "candidates": candidates, **plan}
        estimate = time.perf_counter() - started + ok(api.post("/estimates", json=request))["seconds"]
        experiment = ok(api.post("/experiments", json=request))
        while experiment["status"] not in ("done", "failed"):
            time.sleep(0.25 if first is None else 1)
            experiment = ok(api.get(f"/experiments/{experiment['id']}"))
            methods = [each for each in experiment["results"] if each["algorithm"] != "majority"]
            if first is None and any(each["scores"] or each["provisional"] for each in methods):
                first = time.perf_counter() - started
    seconds = time.perf_counter() - started
    if {each["status"] for each in experiment["results"]} != {"done"} or first is None:
        raise SystemExit(f"The comparison did not finish: {experiment['results']}")
    scores = {
        each["algorithm"]: each["scores"]["balanced_accuracy"]["mean"] for each in experiment["results"]
    }
    leader = max(scores, key=scores.__getitem__)
    return [
        path.name.split(".")[0],
        seconds,
        estimate,
        first / seconds,
        leader,
        scores[leader],
        peak[0] >> 20,
    ]


def large() -> None:
    """Beside one five-fold cross-validation of a 100-tree forest on one core."""
    rows = []
    with warm_server() as api:
        for path in sorted((public_data() / "large").glob("*.csv.gz")):
            row, frame = waited(api, path), pd.read_csv(path)
            y, folds = frame.pop("class"), StratifiedKFold(5, shuffle=True, random_state=0)
            X, started = pd.get_dummies(frame), time.perf_counter()
            forest = cross_val_score(RandomForestClassifier(100), X, y, cv=folds, scoring="balanced_accuracy")
            rows.append([*row, row[1] / (time.perf_counter() - started), forest.mean()])
    print_table("Large tables", [*HEADER, "Forests", "The forest's balanced accuracy"], rows)


def million() -> None:
    with warm_server() as api, tempfile.TemporaryDirectory() as folder:
        print_table("1,000,000 × 20", HEADER, [waited(api, as_file(Path(folder), rows=1_000_000))])


def estimates() -> None:
    paths = sorted((public_data() / "classification").glob("*.csv.gz"))[::2]
    with warm_server() as api:
        print_table("The estimate beside the wait", HEADER, (waited(api, path) for path in paths))


def main() -> None:
    run_parts(large, million, estimates)


if __name__ == "__main__":
    main()
