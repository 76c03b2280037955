import json

import pytest

from tests.support import samples
from tests.support.site import environment, ok, run_intan

COSTS = "feature;cost\nmarker;99,5\nweight;1\nward;0,5\n"


def upload_costs(api, text):
    return ok(
        api.post(f"/projects/{api.project_id}/cost_lists?wait=300", files={"file": ("costs.csv", text)})
    )


@pytest.mark.slow
def test_uploaded_costs_tell_what_to_buy_and_the_top_budget_scores_as_the_experiment_did(api):
    experiment = api.compare(api.upload(samples.patients()), "logistic", folds=3, repeats=1)
    costs, path = upload_costs(api, COSTS)["costs"], f"/experiments/{experiment['id']}/analyses?wait=300"
    params = {"costs": costs, "budget": 99.5, "steps": 2, "algorithm": "logistic"}

    (answer,) = ok(api.post(path, json={"kind": "budget", "params": params}))["results"]
    refused = api.post(path, json={"kind": "budget", "params": {"costs": costs[1:]}})

    bought = {step["budget"]: sorted(step["features"]) for step in answer["steps"]}
    assert bought == {0.5: ["ward"], 99.5: ["marker"], 101: ["marker", "ward", "weight"]}
    compared = experiment["results"][0]["scores"]["accuracy"]["mean"]
    assert answer["steps"][-1]["accuracy"]["mean"] == pytest.approx(compared)
    assert (refused.status_code, refused.json()["field"]) == (422, "params.costs")
    assert "“marker”" in refused.json()["detail"]


def test_a_file_that_is_no_list_of_costs_fails_with_the_cause(api):
    read = upload_costs(api, "a,b,c\n1,2,3\n4,5,6\n")

    assert (read["status"], read["error"]["code"]) == ("failed", "cost_columns")


@pytest.mark.slow
def test_the_command_line_reads_a_costs_file(tmp_path):
    (tmp_path / "table.csv").write_text(samples.patients())
    (tmp_path / "costs.csv").write_text(COSTS)
    options = "--algorithms logistic --repeats 1 --analysis budget --json"
    params = "--param costs=costs.csv --param budget=2 --param steps=2"

    done = run_intan(
        "compare", "table.csv", *options.split(), *params.split(), cwd=tmp_path, env=environment(tmp_path)
    )

    assert done.returncode == 0, done.stderr
    asked = json.loads(done.stdout)["analysis"]["results"][0]["steps"][1]
    assert (asked["budget"], asked["cost"], sorted(asked["features"])) == (2, 1.5, ["ward", "weight"])


@pytest.mark.slow
def test_a_colleagues_budget_hides_no_earlier_one_and_a_repeat_keeps_the_costs(site, api):
    table, colleague = api.upload(samples.patients()), site.new_user()
    path = f"/experiments/{api.compare(table, 'logistic', folds=3, repeats=1)['id']}"
    ok(api.post(f"/projects/{api.project_id}/members", json={"name": colleague.name}))
    costs = upload_costs(api, COSTS)["costs"]
    for user, budget in ((api, 101), (colleague, 2)):
        params = {"costs": costs, "budget": budget, "steps": 2, "up_to": 99.5}
        ok(user.post(f"{path}/analyses?wait=300", json={"kind": "budget", "params": params}))

    menu = ok(api.get(f"{path}/tabs/budget"))["panels"][0]
    advice = ok(api.get(f"{path}/tabs/budget", params={"budget": menu["options"][1]["value"]}))["panels"][1]
    again = ok(api.post(f"{path}/repeat?wait=300"))
    [offer] = ok(api.get(f"/experiments/{again['id']}/tabs/budget"))["panels"]

    assert [each["text"].split(" · ")[:2] for each in menu["options"]] == [
        ["Your budget: 2", colleague.name],
        ["Your budget: 101", api.name],
    ]
    assert advice["text"].startswith("With a budget of 101")
    assert "For only 99.5, “marker” gives" in advice["text"]
    assert advice["text"].endswith("Classifier: Logistic regression.")
    assert offer["fields"][0]["default"] == costs


@pytest.mark.slow
def test_a_refused_budget_leaves_the_last_good_one_on_the_page_and_in_the_report(api):
    path = f"/experiments/{api.compare(api.upload(samples.patients()), 'lda', folds=3, repeats=1)['id']}"
    good = {"costs": upload_costs(api, COSTS)["costs"], "budget": 101, "steps": 2}
    asked = [
        ok(api.post(f"{path}/analyses?wait=300", json={"kind": "budget", "params": params}))
        for params in (good, good | {"budget": 0.1, "up_to": 0.2})
    ]

    refusal, advice, *_ = ok(api.get(f"{path}/tabs/budget"))["panels"]
    report = api.get(f"{path}/report").text

    assert [each["status"] for each in asked] == ["done", "failed"]
    assert refusal["text"].startswith(asked[1]["error"]["text"])
    assert advice["text"].startswith("With a budget of 101")
    assert ("With a budget of 101" in report, "an earlier result" in report) == (True, False)
