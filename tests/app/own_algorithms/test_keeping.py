"""What an own algorithm leaves behind: its version's number, its output and its results."""

import httpx2
import pytest

from tests.support import samples
from tests.support.own_algorithms import allow_code, upload_code, upload_example
from tests.support.site import ok

SMALL = {"folds": 2, "repeats": 1}
BY_SIGN = """
class BySign:
    def __init__(self, trick: int = 0):
        self.trick = trick

    def fit(self, X, y):
        print("features:", X.shape[1])
        self.stumble()

    def stumble(self):
        1 / (self.trick - 1)

    def predict(self, X):
        return (X[self.trick :, 0] > 0).astype(int)
"""


def test_a_version_that_was_deleted_for_good_keeps_its_number(either_site, either_api):
    api = allow_code(either_site, either_api)
    _, second = upload_code(api, BY_SIGN), upload_code(api, BY_SIGN + "# 2")
    ok(api.delete(f"/uploads/{second['id']}"))
    ok(api.delete(f"/projects/{api.project_id}/trash"))

    assert upload_code(api, BY_SIGN + "# 3")["version"] == 3


@pytest.mark.slow
def test_a_failure_on_a_real_table_shows_its_output_to_the_team_alone(either_site, either_api):
    api = allow_code(either_site, either_api)
    key = upload_code(api, BY_SIGN)["key"]
    failing = [{"algorithm": key, "params": {"trick": trick}} for trick in (1, 2)]

    experiment = api.compare(api.upload(samples.patients()), *failing, "knn", **SMALL)

    path, (raised, too_few, *_) = f"/experiments/{experiment['id']}", experiment["results"]
    assert raised["printed"].startswith("features: 5\nTraceback")
    assert "line 11, in stumble" in raised["printed"]
    assert (too_few["status"], too_few["printed"]) == ("failed", "features: 5\n")
    for page in (path, f"/runs/{raised['run_id']}"):
        assert "in stumble" in api.get(api.site_url + page).text
    assert "features: 5" not in httpx2.get(ok(api.post(f"{path}/shares"))["link"], timeout=120).text


def moved(experiment, source, target):
    bundle = source.get(f"/experiments/{experiment['id']}/bundle").content
    taken = ok(
        target.post(f"/projects/{target.project_id}/imports?wait=300", files={"file": ("b.zip", bundle)})
    )
    assert taken["error"] is None
    return ok(target.get(f"/experiments/{taken['experiment_id']}?wait=300"))


def scores(experiment, *measures):
    return [[run["scores"][key] for key in measures or run["scores"]] for run in experiment["results"]]


@pytest.mark.slow
@pytest.mark.parametrize("task", ["classification", "clustering"])
def test_a_bundle_keeps_own_algorithms_as_results_computed_elsewhere(either_site, either_api, task):
    author, reader = allow_code(either_site, either_api), either_site.new_user()
    tables = [author.upload(samples.blobs(30, seed=seed))["id"] for seed in (0, 1)]
    if task == "classification":
        selector = upload_example(author, "selector.py")["key"]
        tuned = {"algorithm": "knn", "selector": selector, "tune": {"n_neighbors": [1, 3]}}
        candidates, measure = [upload_example(author, "centroid.py")["key"], tuned], "accuracy"
    else:
        candidates, measure, tables = [upload_example(author, "clusterer.py")["key"]], "ari", tables[:1]
    original = author.compare({"id": 0}, *candidates, task=task, dataset_ids=tables, decision="own", **SMALL)

    copy = moved(original, author, reader)
    again = moved(copy, reader, reader)

    assert scores(again) == scores(copy) == scores(original)
    assert again["results"][0]["label"] == f"{original['results'][0]['label']} (external)"
    assert "results_not_vouched" in [notice["code"] for notice in copy["results"][0]["notices"]]
    assert reader.get(f"/experiments/{copy['id']}/report").is_success
    repeated = ok(reader.post(f"/experiments/{copy['id']}/repeat?wait=300"))
    assert scores(repeated, measure) == scores(original, measure)
