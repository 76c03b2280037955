"""Cancelled, killed and repeated work."""

import pytest

from tests.support import samples
from tests.support.site import ok

QUICK, SLOWER = "nearest_centroid", {"algorithm": "random_forest", "params": {"n_estimators": 3}}


def statuses(experiment):
    return [result["status"] for result in experiment["results"]]


def scores(experiment):
    return [result["scores"] for result in experiment["results"]]


@pytest.mark.slow
def test_the_baseline_and_quick_methods_go_first_and_keep_a_verdict_when_the_rest_is_cancelled(cranked):
    table = cranked.upload(samples.patients())
    path = cranked.start([table], SLOWER, QUICK)
    cranked.turn(2)
    assert statuses(cranked.read(path)) == ["queued", "queued", "done"]
    cranked.turn(1)

    ok(cranked.post(f"{path}/cancel?wait=0"))
    cranked.turn()

    stopped = cranked.read(path)
    assert (stopped["status"], statuses(stopped)) == ("done", ["cancelled", "done", "done"])
    assert f"{stopped['results'][0]['label']} did not finish" in stopped["verdict"]["text"]

    ok(cranked.post(f"{path}/candidates", json=SLOWER))
    assert cranked.turn() == ["experiment.run", "experiment.sum_up"]
    undisturbed = cranked.start([table], SLOWER, QUICK)
    cranked.turn()
    assert scores(cranked.read(path)) == scores(cranked.read(undisturbed))
    assert cranked.read(path)["verdict"]["text"] == cranked.read(undisturbed)["verdict"]["text"]


def test_a_killed_summary_is_made_again_and_can_be_retried_when_its_attempts_are_spent(cranked):
    path = cranked.start([cranked.upload(samples.patients())], QUICK)
    cranked.turn(3)

    for expected in ("running", "running", "failed"):
        cranked.crash(cranked.claim())
        assert cranked.read(path)["status"] == expected
    ok(cranked.post(f"{path}/retry"))

    assert cranked.turn() == ["experiment.sum_up"]
    assert cranked.read(path)["verdict"]["kind"] == "winner"


@pytest.mark.slow
def test_a_method_cancelled_on_one_of_two_tables_is_left_out_and_named(cranked):
    path = cranked.start([cranked.upload(samples.patients(seed=seed)) for seed in (1, 2)], SLOWER, QUICK)
    cranked.turn(6)

    ok(cranked.post(f"{path}/cancel?wait=0"))
    cranked.turn()

    experiment = cranked.read(path)
    text, label = experiment["verdict"]["text"], experiment["results"][0]["label"]
    assert statuses(experiment).count("cancelled") == 1
    assert text.endswith(f"{label} did not finish on every table and is left out of the ranking.")
    assert (text.count(label), "last" in text) == (1, False)
    assert cranked.get(f"{path}/tabs/tables").is_success
