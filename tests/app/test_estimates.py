import pytest

from tests.support import samples
from tests.support.site import ok


@pytest.mark.slow
def test_an_experiment_runs_what_its_estimate_said_and_tells_what_the_budget_cost(api):
    dataset, plan = api.upload(samples.patients()), {"repeats": 5, "time_budget": 1}
    candidates = [{"algorithm": "mlp"}, {"algorithm": "logistic"}]
    request = {"dataset_ids": [dataset["id"]], "task": "classification", "candidates": candidates, **plan}

    estimate = ok(api.post("/estimates", json=request))
    experiment = ok(api.post("/experiments?wait=300", json=request))

    assert estimate["methods"] == ["Logistic regression", "Majority class"]
    assert [each["label"] for each in experiment["results"]] == estimate["methods"]
    assert "budget_methods_left_out" in [each["code"] for each in experiment["tables"][0]["notices"]]
