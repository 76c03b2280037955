import pytest

from tests.support import samples
from tests.support.site import ok, worded

METHODS = ("fris_stolp", "knn", "logistic", "linear_svm")
DOOMED = {"algorithm": "knn", "selector": {"algorithm": "anova", "params": {"keep": ["height"]}}}


def by_algorithm(experiment):
    return {result["algorithm"]: result for result in experiment["results"]}


def scores(experiment):
    return {key: result["scores"] for key, result in by_algorithm(experiment).items()}


def test_a_table_goes_from_upload_to_verdict(either_api):
    dataset = either_api.upload(samples.patients())
    experiment = either_api.compare(dataset, *METHODS)

    assert (dataset["rows"], dataset["target"], dataset["classes"]) == (
        60,
        "class",
        {"healthy": 30, "ill": 30},
    )
    assert (experiment["status"], experiment["verdict"]["kind"]) == ("done", "tie")
    assert by_algorithm(experiment).keys() == {*METHODS, "majority"}
    assert scores(experiment)["majority"]["balanced_accuracy"]["mean"] == pytest.approx(0.5)
    # Classes three deviations apart allow 93% at best.
    logistic = scores(experiment)["logistic"]["accuracy"]
    assert 0.8 < logistic["low"] < logistic["mean"] < logistic["high"] <= 1


@pytest.mark.slow
def test_team_mode_gives_the_same_scores_as_embedded_mode(site, team_site):
    def job(api):
        classes = api.compare(
            api.upload(samples.patients()),
            *METHODS,
            {"algorithm": "random_forest", "params": {"n_estimators": 5}},
        )
        clusters = api.compare(api.upload(samples.blobs()), "fris_tax", "spsa", "kmeans", task="clustering")
        assert classes["status"] == clusters["status"] == "done"
        return scores(classes), scores(clusters), worded(classes["verdict"]), worded(clusters["verdict"])

    assert job(team_site.new_user()) == job(site.new_user())


@pytest.mark.slow
def test_clusterings_are_scored_against_known_classes(api):
    experiment = api.compare(api.upload(samples.blobs()), "fris_tax", "gaussian_mixture", task="clustering")

    assert experiment["verdict"]["kind"] == "descriptive"
    assert [each["ari"]["mean"] for each in scores(experiment).values()] == [1, 1]
    assert all(each["silhouette"]["mean"] > 0.7 for each in scores(experiment).values())


@pytest.mark.slow
def test_adding_a_method_refits_nothing_else_and_meets_the_same_splits(either_api):
    dataset = either_api.upload(samples.patients())
    before = either_api.compare(dataset, "knn")

    after = ok(
        either_api.post(f"/experiments/{before['id']}/candidates?wait=300", json={"algorithm": "logistic"})
    )

    assert after["status"] == "done"
    assert by_algorithm(after)["knn"]["fit_seconds"] == by_algorithm(before)["knn"]["fit_seconds"]
    assert scores(after) == scores(either_api.compare(dataset, "knn", "logistic"))


@pytest.mark.slow
def test_a_method_cannot_be_added_twice(api):
    experiment = api.compare(api.upload(samples.patients()), "knn")

    refusal = api.post(f"/experiments/{experiment['id']}/candidates", json={"algorithm": "knn"})

    assert (refusal.status_code, refusal.json()["code"]) == (422, "already_compared")


def test_cancelling_stops_what_is_unfinished(either_api):
    endless = {"algorithm": "random_forest", "params": {"n_estimators": 5000}}
    experiment = either_api.compare(either_api.upload(samples.patients()), endless, repeats=100, wait=0)

    cancelled = ok(either_api.post(f"/experiments/{experiment['id']}/cancel"))

    assert (cancelled["status"], cancelled["verdict"]) == ("cancelled", None)
    assert by_algorithm(cancelled)["random_forest"]["status"] == "cancelled"


@pytest.mark.slow
def test_an_added_method_spoils_no_analysis_and_cancelling_it_brings_the_verdict_back(api):
    before = api.compare(api.upload(samples.patients()), "nearest_centroid", folds=2, repeats=20)
    path = f"/experiments/{before['id']}"
    curve = ok(api.post(f"{path}/analyses?wait=300", json={"kind": "learning_curve"}))
    endless = {"algorithm": "random_forest", "params": {"n_estimators": 5000}}
    ok(api.post(f"{path}/candidates", json=endless))

    meanwhile = ok(api.get(f"/analyses/{curve['id']}"))
    ok(api.post(f"{path}/cancel"))
    after = ok(api.get(f"{path}?wait=300"))

    assert meanwhile["results"] == curve["results"] != []
    assert (after["status"], by_algorithm(after)["random_forest"]["status"]) == ("done", "cancelled")
    assert after["verdict"]["text"].startswith(before["verdict"]["text"])


@pytest.mark.slow
def test_a_table_on_which_every_run_failed_leaves_the_page_and_the_report_whole(api):
    two_points, blobs = api.upload("x,y\n" + "1.5,2.5\n3.5,0.5\n" * 10), api.upload(samples.blobs(30))
    three = {"algorithm": "macqueen", "params": {"n_clusters": 3}}
    experiment = api.compare(blobs, three, task="clustering", dataset_ids=[two_points["id"], blobs["id"]])
    path = f"/experiments/{experiment['id']}"

    assert [result["status"] for result in experiment["results"]] == ["failed", "done"]
    assert api.get(api.site_url + path).is_success
    assert api.get(f"{path}/report").is_success


@pytest.mark.slow
def test_a_failed_run_names_its_cause_and_spares_the_others(api):
    experiment = api.compare(api.upload(samples.patients()), DOOMED, "logistic")

    failed = by_algorithm(experiment)["knn"]
    assert (experiment["status"], failed["status"], failed["scores"]) == ("done", "failed", {})
    assert "“height”" in failed["error"]["text"]
    assert experiment["verdict"]["text"].endswith(
        f"{failed['label']} did not finish and is not part of this comparison."
    )


@pytest.mark.slow
def test_no_verdict_is_given_when_only_the_baseline_ran(api):
    experiment = api.compare(api.upload(samples.patients()), DOOMED)

    assert (experiment["status"], experiment["verdict"]) == ("failed", None)
    assert experiment["error"]["code"] == "every_run_failed"


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"candidates": [{"algorithm": "magic"}]}, "candidates.0.algorithm", "no algorithm “magic”"),
        ({"candidates": [{"algorithm": "kmeans"}]}, "candidates.0.algorithm", "cannot be used here"),
        (
            {"candidates": [{"algorithm": "knn", "params": {"n_neighbors": -1}}]},
            "candidates.0.params.n_neighbors",
            "between 1 and 1,000",
        ),
        ({"candidates": [{"algorithm": "knn", "param": {}}]}, "candidates.0.param", "not a known setting"),
        ({"folds": 1}, "folds", "between 2 and 100"),
        ({"task": "ranking"}, "task", "classification"),
    ],
)
def test_a_bad_request_names_its_field_and_stores_nothing(api, change, field, cause):
    dataset = api.upload(samples.patients())
    body = {"dataset_ids": [dataset["id"]], "task": "classification", "candidates": [{"algorithm": "knn"}]}

    refusal = api.post("/experiments", json=body | change)

    assert (refusal.status_code, refusal.headers["content-type"]) == (422, "application/problem+json")
    assert refusal.json()["field"] == field
    assert cause in refusal.json()["detail"]
    assert ok(api.get("/experiments"))["items"] == []


def test_one_class_is_refused_by_name(api):
    dataset = api.upload("x,class\n" + "".join(f"{row / 7},ill\n" for row in range(20)))

    refusal = api.post(
        "/experiments",
        json={"dataset_ids": [dataset["id"]], "task": "classification", "candidates": [{"algorithm": "knn"}]},
    )

    assert refusal.status_code == 422
    assert "“ill”" in refusal.json()["detail"]
    assert ok(api.get("/experiments"))["items"] == []
