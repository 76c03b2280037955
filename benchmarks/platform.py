"""How long a person waits on a two-slot server. These are wall times, so run it on a quiet machine."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from sklearn.datasets import load_iris

from benchmarks.measure import print_table, public_data
from tests.support.services import eventually
from tests.support.site import Api, Site, ok

ROUNDS = 3
METHODS = ("knn", "logistic", "linear_svm", "naive_bayes", "random_forest")
PLAIN_SCRIPT = """
import os, sys
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

table = pd.read_csv(sys.argv[1])
y, X = table.pop("class").to_numpy(), table.to_numpy(float)
scaled = KNeighborsClassifier(), LogisticRegression(max_iter=1000), SVC(kernel="linear"), GaussianNB()
folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=0)
for model in (*(make_pipeline(StandardScaler(), each) for each in scaled), RandomForestClassifier()):
    cross_validate(model, X, y, cv=folds, scoring=("balanced_accuracy", "accuracy", "roc_auc"))
"""


def wall_seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def finished(experiment: dict[str, Any]) -> dict[str, Any]:
    if {result["status"] for result in experiment["results"]} != {"done"} or not experiment["verdict"]:
        raise SystemExit(f"The comparison did not finish: {experiment['results']}")
    return experiment


def default_comparison(api: Api, path: Path) -> None:
    dataset = api.upload(path)
    advice = ok(api.get(f"/datasets/{dataset['id']}/advice"))["methods"]
    finished(api.compare(dataset, *(each["method"]["key"] for each in advice if each["recommended"])))


def first_result_seconds(api: Api, table: str) -> float:
    """From the upload to the first score of a method; the baseline's does not count."""
    started = time.perf_counter()
    path = f"/experiments/{api.compare(api.upload(table), *METHODS, wait=0)['id']}"
    eventually(
        lambda: any(each["scores"] for each in ok(api.get(path))["results"] if each["algorithm"] in METHODS)
    )
    seconds = time.perf_counter() - started
    finished(ok(api.get(f"{path}?wait=300")))
    return seconds


def busy_prediction_seconds(api: Api, table: str, row: dict[str, float]) -> list[float]:
    dataset = api.upload(table)
    run = finished(api.compare(dataset, "fris_stolp"))["results"][0]
    model = ok(api.post(f"/runs/{run['run_id']}/model?wait=300"))
    endless = {"algorithm": "random_forest", "sweep": {"n_estimators": [4997, 4998, 4999, 5000]}}
    path = f"/experiments/{api.compare(dataset, endless, repeats=100, wait=0)['id']}"
    eventually(lambda: [each["status"] for each in ok(api.get(path))["results"]].count("running") >= 2)

    def predict() -> None:
        [_] = ok(api.post(f"/models/{model['id']}/predictions", json={"rows": [row]}))["rows"]

    seconds = [wall_seconds(predict) for _ in range(ROUNDS)]
    ok(api.post(f"{path}/cancel"))
    return seconds


def main() -> None:
    prostate, iris = public_data() / "microarray" / "prostate.csv.gz", load_iris(as_frame=True)
    flowers = iris.data.assign(**{"class": iris.target_names[iris.target]}).to_csv(index=False)
    with tempfile.TemporaryDirectory() as folder, Site(folder, slots=2) as site:
        api = site.serve().new_user()
        finished(api.compare(api.upload(flowers), "knn", repeats=1))  # The worker has loaded its libraries.
        ours, plain = [], []
        for _ in range(ROUNDS):
            ours.append(wall_seconds(lambda: finished(api.compare(api.upload(prostate), *METHODS))))
            plain.append(
                wall_seconds(
                    lambda: subprocess.run([sys.executable, "-c", PLAIN_SCRIPT, prostate], check=True)
                )
            )
        measured = {
            "Prostate, five methods, upload to verdict, s": (ours, "—"),
            "The same in a plain one-thread script, s": (plain, "—"),
            "Their ratio": ([own / other for own, other in zip(ours, plain, strict=True)], 0.85),
            "Prostate, the default methods, s": (
                [wall_seconds(lambda: default_comparison(api, prostate)) for _ in range(ROUNDS)],
                60,
            ),
            "Iris, upload to first result, s": (
                [first_result_seconds(api, flowers) for _ in range(ROUNDS)],
                1,
            ),
            "One prediction with every slot busy, s": (
                busy_prediction_seconds(api, flowers, iris.data.iloc[0].to_dict()),
                1,
            ),
        }
    rows = [(name, median(values), max(values), aim) for name, (values, aim) in measured.items()]
    print_table(f"Waiting times over {ROUNDS} rounds", ("", "Median", "Worst", "Aim: at most"), rows)


if __name__ == "__main__":
    main()
