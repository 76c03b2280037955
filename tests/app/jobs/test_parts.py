"""A slow run's folds, spread over slots."""

import numpy as np
import pytest

from intan_app.core.blobs.models import Blob
from intan_app.work.experiments import parts
from intan_app.work.experiments.models import RunPart
from tests.support import samples
from tests.support.site import ok

TUNED = {"algorithm": "knn", "selector": {"algorithm": "anova"}, "tune": {"n_neighbors": [1, 5]}}
MAY_DIFFER = ("run_id", "fit_seconds", "steps", "steps_done")


def outcome(cranked, path):
    experiment = cranked.read(path)
    run = experiment["results"][0]
    explanations = cranked.get(f"/runs/{run['run_id']}/explanations").json()
    same = {name: value for name, value in run.items() if name not in MAY_DIFFER}
    return same, explanations, experiment["verdict"]["text"]


def spread(cranked):
    """An experiment whose baseline is done, and whose one method has just handed out its four folds."""
    path, cranked.slots = cranked.start([cranked.upload(samples.patients())], "logistic"), 1
    cranked.turn(2)
    cranked.slots = 2
    cranked.turn(1)
    return path


@pytest.mark.parametrize("slots", [2, 5, 64])
@pytest.mark.parametrize("seconds", [0.01, 0.4, 3, 500])
def test_parts_cover_each_fold_once_and_keep_the_slots_level(slots, seconds):
    shares = list(parts.cut(range(2, 1000), seconds, slots))

    busy = np.zeros(slots)
    for share in shares:
        busy[busy.argmin()] += len(share) * seconds
    assert [number for share in shares for number in share] == list(range(2, 1000))
    assert busy.max() <= busy.mean() + parts.SHORTEST_SECONDS + seconds


def test_a_quick_run_stays_one_job(cranked):
    cranked.start([cranked.upload(samples.patients())], "nearest_centroid")

    assert cranked.turn() == ["experiment.split", "experiment.run", "experiment.run", "experiment.sum_up"]


@pytest.mark.slow
@pytest.mark.usefixtures("every_fold_is_slow")
@pytest.mark.parametrize("estimated", [True, False])
def test_the_result_is_the_same_on_any_number_of_slots_and_in_any_order(cranked, monkeypatch, estimated):
    if not estimated:
        monkeypatch.setattr("intan_app.work.experiments.stored.fold_seconds", lambda run: 0)
        monkeypatch.setattr("intan_app.work.experiments.fitting.WARM_UP_SECONDS", 600)
    table, cranked.slots = cranked.upload(samples.patients()), 1
    alone = cranked.start([table], TUNED, folds=5)
    assert "experiment.folds" not in cranked.turn()

    cranked.slots, shared = 8, cranked.start([table], TUNED, folds=5)
    kinds = []
    while claims := list(iter(cranked.claim, None)):
        kinds += [claim.kind for claim in claims]
        for claim in reversed(claims):
            cranked.perform(claim)

    assert kinds.count("experiment.folds") == (12 if estimated else 7)
    assert cranked.read(shared)["results"][0]["status"] == "done"
    assert outcome(cranked, shared) == outcome(cranked, alone)
    assert cranked.rows(RunPart) == []


@pytest.mark.slow
@pytest.mark.usefixtures("every_fold_is_slow")
def test_a_provisional_score_is_the_mean_of_the_folds_so_far(cranked):
    path = spread(cranked)
    cranked.turn(1)

    early, page = cranked.read(path)["results"][0], cranked.get(f"http://localhost{path}").text
    listed = {run["id"]: run["status"] for run in cranked.read("/runs")["items"]}
    cranked.turn(3)
    late = cranked.read(path)["results"][0]
    cranked.turn()
    final = cranked.read(path)["results"][0]

    assert (early["status"], early["steps_done"], early["steps"], early["scores"]) == ("running", 1, 5, {})
    assert listed[early["run_id"]] == "running"
    assert f"{early['provisional']:.3f} <small>so far" in page
    assert late["provisional"] == pytest.approx(final["scores"]["balanced_accuracy"]["mean"])
    assert final["provisional"] is None


@pytest.mark.slow
@pytest.mark.usefixtures("every_fold_is_slow")
def test_cancelling_takes_the_parts_along_and_a_late_one_writes_nothing(cranked):
    path, blobs = spread(cranked), len(cranked.rows(Blob))
    cranked.turn(1)
    late = cranked.claim()

    ok(cranked.post(f"{path}/cancel"))
    cranked.perform(late)

    assert (late.kind, cranked.turn(), cranked.rows(RunPart)) == ("experiment.folds", [], [])
    assert (cranked.read(path)["status"], len(cranked.rows(Blob))) == ("cancelled", blobs)


@pytest.mark.slow
@pytest.mark.usefixtures("every_fold_is_slow")
def test_parts_share_their_runs_time_limit(cranked, configure):
    path = spread(cranked)
    configure(job_seconds=1e-4)

    assert cranked.turn().count("experiment.folds") == 2
    assert cranked.read(path)["results"][0]["error"]["code"] == "job_over_time"
