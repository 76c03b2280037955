import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pytest

from intan.messages import Refusal
from intan_app.views.bundles.format import Unpacker
from tests.support import samples
from tests.support.site import ok

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def exported(site):
    api = site.new_user()
    experiment = api.compare(api.upload(samples.patients()), "fris_stolp", "logistic", "knn", repeats=2)
    path = f"/experiments/{experiment['id']}"
    ok(api.put(f"{path}/tags", json={"tags": ["статья"]}))
    ok(api.post(f"{path}/comments", json={"text": "Looks sound."}))
    return experiment, api.get(f"{path}/bundle").content


def imported(api, bundle):
    taken = ok(api.post(f"/projects/{api.project_id}/imports?wait=300", files={"file": ("b.zip", bundle)}))
    return taken["error"] or ok(api.get(f"/experiments/{taken['experiment_id']}?wait=300"))


def forged(bundle, name, change):
    """``change`` gives a member's new bytes, or edits its JSON in place."""
    result = io.BytesIO()
    with ZipFile(io.BytesIO(bundle)) as old, ZipFile(result, "w", ZIP_DEFLATED) as new:
        for member in old.namelist():
            content = old.read(member)
            if member == name and name.endswith(".json"):
                change(value := json.loads(content))
                content = json.dumps(value)
            elif member == name:
                content = change(content)
            new.writestr(member, content)
    return result.getvalue()


def npz(**arrays):
    np.savez(packed := io.BytesIO(), **arrays)
    return packed.getvalue()


def results(experiment, *keys):
    return [
        [run[key] for key in ("label", "status", "scores", "error", *keys)] for run in experiment["results"]
    ]


def notices(experiment):
    return {notice["code"] for notice in experiment["tables"][0]["notices"]}


def test_a_bundle_opens_on_another_server_with_its_own_results(exported, team_site):
    (original, bundle), api = exported, team_site.new_user()

    copy = imported(api, bundle)

    assert results(copy, "fit_seconds", "difference") == results(original, "fit_seconds", "difference")
    assert (copy["verdict"]["text"], copy["plan"]) == (original["verdict"]["text"], original["plan"])
    assert "results_imported" in notices(copy)
    assert [each["id"] for each in ok(api.get("/experiments?tag=СТАТЬЯ"))["items"]] == [copy["id"]]
    assert "Looks sound." in api.get(f"/experiments/{copy['id']}/comments").text
    assert results(ok(api.post(f"/experiments/{copy['id']}/repeat?wait=300"))) == results(original)


def test_clusterings_and_separate_test_tables_travel_too(either_api):
    table, test = either_api.upload(samples.blobs(60)), either_api.upload(samples.blobs(30, seed=1))
    clustering = either_api.compare(table, "fris_tax", "kmeans", task="clustering")
    ok(
        either_api.post(
            f"/runs/{clustering['results'][0]['run_id']}/cluster-names", json={"names": {1: "Rich"}}
        )
    )
    clustering = ok(either_api.get(f"/experiments/{clustering['id']}"))
    for original in (
        either_api.compare(table, "tree", "fisher_ldf", test_dataset_ids=[test["id"]]),
        clustering,
    ):
        copy = imported(either_api, either_api.get(f"/experiments/{original['id']}/bundle").content)

        assert results(copy, "fit_seconds") == results(original, "fit_seconds")
        assert copy["verdict"]["text"] == original["verdict"]["text"]
    assert ok(either_api.get(f"/runs/{copy['results'][0]['run_id']}"))["cluster_names"] == {"1": "Rich"}


def test_results_of_another_table_are_not_believed(exported, api):
    other = samples.patients(seed=1)

    copy = imported(api, forged(exported[1], "tables/0/source", lambda _: other))

    assert "results_recomputed" in notices(copy)
    assert results(copy)[1] == results(api.compare(api.upload(other), "logistic", repeats=2))[0]


def read_otherwise(manifest):
    """As if the first release had made it, and had read some cell in another way."""
    manifest["tables"][0].update(digest="other", source_digest=None)


def test_results_on_a_table_that_is_now_read_otherwise_are_kept_but_never_refitted(exported, api):
    original, bundle = exported

    copy = imported(api, forged(bundle, "bundle.json", read_otherwise))

    assert "results_read_otherwise" in notices(copy)
    assert [run["scores"] for run in copy["results"]] == [run["scores"] for run in original["results"]]
    assert copy["results"][1]["label"] == "Logistic regression (external)"
    assert api.post(f"/runs/{copy['results'][1]['run_id']}/model").json()["code"] == "upload_not_refitted"
    assert api.get(f"/experiments/{copy['id']}/report").is_success


def test_results_that_no_longer_earn_their_scores_are_computed_anew(exported, api):
    bundle = forged(exported[1], "bundle.json", read_otherwise)
    bundle = forged(bundle, "runs/0/1.json", lambda it: it["summary"]["scores"]["accuracy"].update(mean=0.1))

    assert results(imported(api, bundle))[1] == results(exported[0])[1]


def as_first_released(bundle, without):
    """It had no audit, and needed no option to do what ``without`` now asks for."""

    def change(manifest):
        del manifest["tables"][0]["audited"], manifest["tables"][0]["options"][without]

    return forged(bundle, "bundle.json", change)


def test_a_row_that_the_first_release_kept_is_kept_with_its_results(api):
    table = api.upload(samples.blobs(30) + "Total,,a\n", keep_all_rows=True, types={"x": "numeric"})
    original = api.compare(table, "knn", folds=2, repeats=1)
    bundle = api.get(f"/experiments/{original['id']}/bundle").content

    copy = imported(api, as_first_released(bundle, without="keep_all_rows"))

    assert "results_imported" in notices(copy)
    assert results(copy, "fit_seconds") == results(original, "fit_seconds")


def test_a_column_that_the_audit_would_now_take_away_is_kept_with_its_results(api):
    patients = pd.read_csv(io.StringIO(samples.patients())).rename(columns={"ward": "site"})
    original = api.compare(
        api.upload(patients.to_csv(index=False), roles={"site": "feature"}), "knn", repeats=1
    )
    bundle = api.get(f"/experiments/{original['id']}/bundle").content

    copy = imported(api, as_first_released(bundle, without="roles"))

    assert results(copy, "fit_seconds") == results(original, "fit_seconds")


def test_a_method_that_this_server_lacks_is_left_out_by_name(exported, api):
    copy = imported(
        api, forged(exported[1], "bundle.json", lambda it: it["candidates"][0].update(algorithm="x"))
    )

    assert results(copy) == results(exported[0])[1:]
    assert "bundle_methods_left_out" in notices(copy)


FORGERIES = {
    "newer": ("bundle.json", lambda it: it.update(format=2), "bundle_newer"),
    "no such table": ("bundle.json", lambda it: it["comparisons"][0].update(table=7), "not_a_bundle"),
    "too many runs": (
        "bundle.json",
        lambda it: it.update(candidates=it["candidates"] * 200),
        "too_many_runs",
    ),
    "label": ("bundle.json", lambda it: it["candidates"][0].update(label="\0"), "not_a_bundle"),
    "pickle": ("runs/0/0.npz", lambda _: npz(predicted=np.array([{}])), "not_a_bundle"),
    "other arrays": ("runs/0/0.npz", lambda _: npz(fold_balanced_accuracy=np.ones(3)), "not_a_bundle"),
    "no such row": (
        "runs/0/0.json",
        lambda it: it["explanations"][0].update(rows=[900, 901]),
        "not_a_bundle",
    ),
    "message": (
        "runs/0/2.json",
        lambda it: it.update(summary=None, error={"code": "job_raised"}),
        "not_a_bundle",
    ),
}


@pytest.mark.parametrize(("member", "change", "code"), FORGERIES.values(), ids=FORGERIES)
def test_a_damaged_bundle_is_refused_and_leaves_nothing(exported, api, member, change, code):
    refusal = imported(api, forged(exported[1], member, change))

    assert refusal.get("code") == code
    assert (
        ok(api.get("/experiments"))["items"]
        == ok(api.get(f"/projects/{api.project_id}/datasets"))["items"]
        == []
    )


def test_a_table_is_no_bundle(api):
    assert imported(api, samples.patients())["code"] == "not_a_bundle"


def test_unpacking_stops_at_the_limit_even_inside_arrays(exported, configure):
    configure(max_upload_bytes=200_000)
    np.savez_compressed(zeros := io.BytesIO(), zeros=np.zeros(100_000))

    with pytest.raises(Refusal, match="INTAN_MAX_UPLOAD_BYTES"):
        Unpacker(ZipFile(io.BytesIO(forged(exported[1], "tables/0/source", lambda _: bytes(300_000)))))
    nested = Unpacker(ZipFile(io.BytesIO(forged(exported[1], "runs/0/0.npz", lambda _: zeros.getvalue()))))
    with pytest.raises(Refusal, match="INTAN_MAX_UPLOAD_BYTES"):
        nested.arrays("runs/0/0")
