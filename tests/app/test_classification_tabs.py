import io

import pandas as pd
import pytest

from tests.support import samples
from tests.support.site import ok

QUICK = {"folds": 3, "repeats": 1}
SWEEP = {"algorithm": "knn", "sweep": {"n_neighbors": [9, 1, 3]}}
SELECTING = {"algorithm": "logistic", "selector": {"algorithm": "anova", "params": {"n_features": 1}}}


def frame(rows=60, seed=0):
    table = pd.read_csv(io.StringIO(samples.patients(rows, seed)))
    return table.assign(id=[f"{seed}-{row}" for row in range(rows)])


def tab(api, experiment, key, **query):
    panels = ok(api.get(f"/experiments/{experiment['id']}/tabs/{key}", params=query))["panels"]
    return {panel.get("title", panel["kind"]): panel for panel in panels}


def cells(grid):
    return [[cell["value"] if isinstance(cell, dict) else cell for cell in row] for row in grid["rows"]]


def score(result):
    return result["scores"]["balanced_accuracy"]["mean"]


def analyse(api, experiment, kind, **params):
    return ok(
        api.post(f"/experiments/{experiment['id']}/analyses?wait=300", json={"kind": kind, "params": params})
    )


@pytest.fixture(scope="module")
def compared(site):
    table = frame()
    table.loc[0, "marker"] = 6  # A healthy patient who looks very ill.
    with site.new_user() as api:
        yield api, api.compare(api.upload(table.to_csv(index=False)), SWEEP, SELECTING, **QUICK)


def test_the_sweep_plot_follows_the_values_in_order(compared):
    api, experiment = compared

    [line] = tab(api, experiment, "sweep")["Nearest neighbours"]["data"]

    nine, one, three = map(score, experiment["results"][:3])
    assert (line["x"], line["y"]) == ([1, 3, 9], [one, three, nine])


def test_differences_read_the_same_from_either_side(compared):
    api, experiment = compared
    first, second = experiment["results"][:2]

    def lead(one, other):
        rows = cells(tab(api, experiment, "differences", run=one["run_id"])["Pair by pair"])
        return next(row[1:] for row in rows if row[0] == other["label"])

    there, back = lead(first, second), lead(second, first)
    assert there[0] == pytest.approx(score(first) - score(second))
    assert (there[0], there[1], there[3:]) == (-back[0], back[1], back[3:][::-1])


def test_the_tabs_name_the_planted_feature_and_object(compared):
    api, experiment = compared

    assert tab(api, experiment, "features")["The features chosen most often"]["data"][0]["customdata"] == [
        "marker"
    ]
    [hard] = tab(api, experiment, "hard_objects").values()
    assert cells(hard)[0][:4] == ["0-0", "healthy", "ill", 100]
    assert [row[:2] for row in cells(tab(api, experiment, "confusion")["Class by class"])] == [
        ["healthy", 30],
        ["ill", 30],
    ]


@pytest.mark.slow
def test_a_learning_curve_ends_at_the_leaders_score(compared):
    api, experiment = compared

    [curve] = analyse(api, experiment, "learning_curve", methods=1)["panels"][0]["data"]

    assert curve["x"] == [4, 10, 20, 30, 40]
    assert curve["y"][-1] == max(map(score, experiment["results"]))


@pytest.mark.slow
def test_no_shuffle_matches_a_strong_signal(api):
    experiment = api.compare(api.upload(samples.patients()), "nearest_centroid", folds=2, repeats=1)

    analysis = analyse(api, experiment, "permutation")

    assert sum(len(part["shuffled"]) for part in analysis["results"]) == 99
    assert "(p = 0.01)" in analysis["panels"][0]["text"]


@pytest.mark.slow
def test_a_test_table_is_matched_by_names_and_scored_alone(api):
    test = frame(20, seed=1).iloc[::-1, ::-1]
    test.loc[0, "marker"], test.loc[1, "ward"] = 6, "west"
    test["class"] = test["class"].str.upper()
    training, other = (api.upload(each.to_csv(index=False)) for each in (frame(), test))

    experiment = api.compare(training, "logistic", test_dataset_ids=[other["id"]])

    assert (experiment["plan"]["protocol"], experiment["verdict"]["kind"]) == ("test_table", "winner")
    assert 0.8 <= score(experiment["results"][0]) <= 0.95
    assert [row[1] for row in cells(tab(api, experiment, "confusion")["Class by class"])] == [10, 10]
    assert "1-0" in [row[0] for row in cells(*tab(api, experiment, "hard_objects").values())]
    assert "“west”" in experiment["tables"][0]["notices"][-1]["text"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table.drop(columns="weight"), "lacks the column “weight”"),
        (lambda table: table.replace("ill", "sick"), "has the class “sick”"),
        (lambda table: table.assign(weight=["light", "heavy"] * 10), "“weight” holds numbers"),
    ],
)
def test_a_test_table_that_does_not_match_is_named_with_the_cause(api, spoil, cause):
    training, other = (api.upload(each.to_csv(index=False)) for each in (frame(), spoil(frame(20, seed=1))))

    experiment = api.compare(training, "logistic", test_dataset_ids=[other["id"]])

    assert cause in experiment["error"]["text"]


@pytest.mark.slow
def test_many_tables_get_one_verdict_and_a_refusal_names_its_table(api):
    ids = [api.upload(samples.patients(30, seed), f"site {seed}.csv")["id"] for seed in range(6)]
    lone = api.upload("x,class\n1.5,a\n2.5,a\n3.5,a\n4.5,b\n", "lone.csv", target="class")
    body = {"task": "classification", "candidates": [{"algorithm": "lda"}], **QUICK}

    experiment = ok(api.post("/experiments?wait=300", json=body | {"dataset_ids": ids}))
    refusal = api.post("/experiments", json=body | {"dataset_ids": [*ids, lone["id"]]})

    assert experiment["verdict"]["kind"] == "winner"
    assert experiment["verdict"]["text"].startswith("Over 6 tables")
    [scores] = tab(api, experiment, "tables").values()
    assert [row[1] for row in cells(scores)] == list(map(score, experiment["results"][::2]))
    assert refusal.json()["detail"].startswith("Table “lone.csv”: Class “b” has only one row")
