import io

import pandas as pd
import pytest

from tests.support.own_algorithms import allow_code, upload_code
from tests.support.regression import compared, plots
from tests.support.site import ok

OWN = b"""
import numpy as np

class LeastSquares:
    TASK = "regression"

    def fit(self, X, y):
        self.weights = np.linalg.lstsq(np.c_[X, np.ones(len(X))], y, rcond=None)[0]

    def predict(self, X):
        return np.c_[X, np.ones(len(X))] @ self.weights
"""


def regression(api, *candidates):
    table = plots().assign(site=["north", "south", "east"] * 40).to_csv(index=False)
    return api.compare(api.upload(table, target="crop"), *candidates, task="regression", repeats=1)


def r2_of(experiment):
    return {each["algorithm"]: each["scores"]["r2"]["mean"] for each in experiment["results"]}


@pytest.fixture(scope="module")
def done(site):
    api = site.new_user()
    return api, regression(api, "linear", "tree", "fris_regressor")


def test_the_server_proposes_regression_and_gives_the_librarys_scores(done):
    api, experiment = done

    advice = ok(api.get(f"/datasets/{experiment['tables'][0]['dataset_id']}/advice"))

    assert advice["task"] == ok(api.get("/algorithms/tree?task=regression"))["task"] == "regression"
    assert r2_of(experiment)["linear"] == pytest.approx(compared(plots(), ["linear"]).scores.r2[0])


@pytest.mark.parametrize(
    ("key", "titles"),
    [
        ("fit", {"Predicted against true", "Residuals"}),
        ("errors", {"Error by range", "Scores by “site”"}),
        ("hard_objects", {"The largest misses"}),
    ],
)
def test_the_tabs_show_where_a_method_errs(done, key, titles):
    api, experiment = done

    panels = ok(api.get(f"/experiments/{experiment['id']}/tabs/{key}"))["panels"]

    assert titles <= {panel.get("title") for panel in panels}


def test_a_model_answers_with_an_interval_and_the_objects_behind_it(done):
    api, experiment = done
    model = ok(api.post(f"/runs/{experiment['results'][2]['run_id']}/model?wait=300"))
    rows = [{"rain": 0, "heat": 0, "wind": 0}, {"rain": 900, "heat": 0, "wind": 0}]

    usual, strange = ok(api.post(f"/models/{model['id']}/predictions?wait=300", json={"rows": rows}))["rows"]

    assert usual["low"] < 20 < usual["high"] < usual["value"] + 3
    assert usual["based_on"].count("%") == 3
    assert (strange["low"], strange["warnings"][0]["code"]) == (None, "row_far_outside")


@pytest.mark.slow
def test_own_code_outside_results_and_a_bundle_all_give_the_same_score(site, api):
    key = upload_code(allow_code(site, api), OWN)["key"]
    experiment = regression(api, "linear", key)
    path, expected = f"/experiments/{experiment['id']}", r2_of(experiment)["linear"]
    answers = pd.read_csv(io.BytesIO(api.get(f"{path}/exports/predictions?format=csv").content))
    file = answers.query("method == 'Linear regression'")[["id", "repeat", "fold", "value"]].to_csv(
        index=False
    )

    ok(api.post(f"{path}/results?wait=300", files={"file": ("mine.csv", file)}))
    ok(api.get(f"{path}?wait=300"))
    other, bundle = site.new_user(), {"file": ("b.zip", api.get(f"{path}/bundle").content)}
    taken = ok(other.post(f"/projects/{other.project_id}/imports?wait=300", files=bundle))

    scores = r2_of(ok(other.get(f"/experiments/{taken['experiment_id']}?wait=300")))
    assert scores.pop("mean") < 0
    assert list(scores.values()) == pytest.approx([expected] * 3)
