import io
import json
from zipfile import ZipFile

import pytest

from tests.support import samples
from tests.support.own_algorithms import (
    EXAMPLES,
    allow_code,
    class_scores,
    upload_code,
    upload_example,
    zipped,
)
from tests.support.site import Site, ok

SMALL = {"folds": 3, "repeats": 1}
CENTROID = (EXAMPLES / "centroid.py").read_text()


@pytest.fixture
def author(site, api):
    return allow_code(site, api)


@pytest.fixture(scope="module")
def compared(site):
    api = allow_code(site, site.new_user())
    table, upload = api.upload(samples.patients()), upload_example(api, "centroid.py")
    return api, table, upload, api.compare(table, upload["key"], "nearest_centroid", **SMALL)


def start(api, table, *candidates, task="classification"):
    body = {"dataset_ids": [table["id"]], "task": task, "candidates": list(candidates)}
    return api.post("/experiments", json=body)


@pytest.mark.slow
def test_every_centroid_example_scores_as_the_built_in_one(either_site, either_api):
    api = allow_code(either_site, either_api)
    names = ("centroid.py", "centroid-python.zip", "centroid-perl.zip")
    keys = [upload_example(api, name)["key"] for name in names]

    *own, built_in, _ = api.compare(api.upload(samples.patients()), *keys, "nearest_centroid", **SMALL)[
        "results"
    ]

    assert [each["label"] for each in own] == ["centroid v1", "centroid-python v1", "centroid-perl v1"]
    assert [class_scores(each) for each in own] == [class_scores(built_in)] * 3
    assert 0.7 < built_in["scores"]["accuracy"]["mean"] < 1


def test_a_signature_becomes_a_form(author):
    signature = "power=2.0, k=3, on=True, how: Literal['a', 'b'] = 'a', cut: float | None = None, f=len"
    source = "from typing import Literal\n" + CENTROID.replace("power=2.0", f"{signature}, random_state=0")

    fields = upload_code(author, source)["method"]["parameters"]

    assert [(each["name"], each["kind"], each["default"]) for each in fields] == [
        ("power", "number", 2.0),
        ("k", "integer", 3),
        ("on", "switch", True),
        ("how", "choice", "a"),
        ("cut", "number", None),
    ]
    assert (fields[0]["low"], fields[0]["high"], list(fields[3]["choices"])) == (1, 10, ["a", "b"])


def test_the_check_shows_the_authors_traceback_and_output(author):
    upload = upload_code(
        author, CENTROID.replace("return self\n", "print('got', X.shape); return {}['oops']\n")
    )

    assert upload["status"] == "failed"
    assert "KeyError: 'oops' (mine.py, line 19)" in upload["error"]["text"]
    assert upload["printed"].startswith('got (48, 12)\nTraceback (most recent call last):\n  File "mine.py"')
    assert "harness" not in upload["printed"]
    refused = start(author, author.upload(samples.patients()), {"algorithm": upload["key"]})
    assert "has not passed its check" in refused.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mine.py", "def (", "SyntaxError"),
        ("mine.py", "x = 1", "defines no class with fit"),
        ("mine.py", CENTROID.replace('"low": 1', '"low": 3'), "must be between 3 and 10"),
        (
            "mine.py",
            CENTROID + "\n    def predict_proba(self, X):\n        return X[:, :2] * np.nan",
            "no NaN",
        ),
        ("mine.zip", "not a zip", "cannot be unpacked"),
        ("mine.zip", zipped({"main.pl": ""}), "has no intan.toml"),
        ("mine.zip", zipped({"intan.toml": 'task = "classification"'}), "command: field required"),
        (
            "mine.zip",
            zipped({"intan.toml": 'task = "selection"\ncommand = ["absent"]'}),
            "absent: No such file",
        ),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "zip",
)
def test_an_unusable_upload_is_told_why(author, name, content, cause):
    assert cause in upload_code(author, content, name)["error"]["text"]


@pytest.mark.slow
def test_a_run_keeps_its_version_and_a_failure_is_its_own(compared):
    api, table, first, experiment = compared
    short = CENTROID.rstrip() + "[:12]\n"  # As long as the check's table.
    second = upload_code(api, short, "centroid.py")

    again = api.compare(table, first["key"], second["key"], **SMALL)

    old, new, _ = again["results"]
    assert (again["status"], old["label"], new["label"]) == ("done", "centroid v1", "centroid v2")
    assert old["scores"] == experiment["results"][0]["scores"]
    assert "length 12. Expected 20" in new["error"]["text"]
    assert api.get(f"/uploads/{first['id']}/file").text == CENTROID


@pytest.mark.slow
def test_parameters_are_checked_swept_and_tuned(compared):
    api, table, upload, _ = compared
    key, powers = upload["key"], {"power": [1, 10]}

    *swept, tuned, _ = api.compare(
        table, {"algorithm": key, "sweep": powers}, {"algorithm": key, "tune": powers}, **SMALL
    )["results"]

    assert swept[0]["scores"] != swept[1]["scores"]
    assert (tuned["status"], len(tuned["notices"])) == ("done", 1)
    assert "between 1 and 10" in start(api, table, {"algorithm": key, "params": {"power": 11}}).text
    assert "is a classifier" in start(api, table, {"algorithm": key}, task="clustering").text


@pytest.mark.slow
def test_the_selector_and_the_clusterer_work_as_built_in_ones_do(author):
    selector, clusterer = (upload_example(author, name)["key"] for name in ("selector.py", "clusterer.py"))
    selected = [
        {"algorithm": "knn", "selector": {"algorithm": key, "params": {"n_features": 1}}}
        for key in (selector, "anova")
    ]

    classified = author.compare(author.upload(samples.patients()), *selected, **SMALL)
    [clustered] = author.compare(author.upload(samples.blobs()), clusterer, task="clustering")["results"]

    assert classified["results"][0]["scores"] == classified["results"][1]["scores"]
    assert (
        "Repeat with changes" in author.get(f"{author.site_url}/experiments/{classified['id']}/change").text
    )
    assert (clustered["scores"]["ari"]["mean"], clustered["scores"]["stability"]["mean"]) == (1, 1)
    model = ok(author.post(f"/runs/{clustered['run_id']}/model?wait=300"))
    rows = [{"x": 0, "y": 0}, {"x": 10, "y": 0}, {"x": 0.1, "y": 0}]
    a, b, c = ok(author.post(f"/models/{model['id']}/predictions?wait=300", json={"rows": rows}))["rows"]
    assert a["cluster"] == c["cluster"] != b["cluster"]


def test_its_model_predicts_but_cannot_be_downloaded(compared):
    api, _, _, experiment = compared
    model = ok(api.post(f"/runs/{experiment['results'][0]['run_id']}/model?wait=300"))
    rows = [{"marker": marker, "weight": 70, "ward": "east"} for marker in (5, -2)]

    answers = ok(api.post(f"/models/{model['id']}/predictions?wait=300", json={"rows": rows}))

    assert [row["class"] for row in answers["rows"]] == ["ill", "healthy"]
    assert api.get(f"/models/{model['id']}/file").status_code == 409


@pytest.mark.slow
def test_it_is_repeated_reported_and_found_like_any_method(compared):
    api, _, _, experiment = compared
    path, run_id = f"/experiments/{experiment['id']}", experiment["results"][0]["run_id"]

    again = ok(api.post(f"{path}/repeat?wait=300"))

    assert again["results"][0]["scores"] == experiment["results"][0]["scores"]
    assert "centroid v1" in api.get(f"{path}/report").text
    assert "centroid v1" in api.get(f"/runs/{run_id}/tabs/record").text
    assert experiment["id"] in [each["id"] for each in ok(api.get("/experiments?q=v1"))["items"]]


@pytest.mark.slow
def test_no_other_project_reaches_it_by_key_or_by_bundle(compared, author):
    api, _, upload, experiment = compared
    with ZipFile(io.BytesIO(api.get(f"/experiments/{experiment['id']}/bundle").content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files["bundle.json"])
    manifest["candidates"][0]["algorithm"] = "knn"  # The upload's description under a built-in key.

    for bundle in (files, files | {"bundle.json": json.dumps(manifest)}):
        path = f"/projects/{author.project_id}/imports?wait=300"
        taken = ok(author.post(path, files={"file": ("b.zip", zipped(bundle))}))
        copy = ok(author.get(f"/experiments/{taken['experiment_id']}?wait=300"))
        assert upload["key"] not in [each["algorithm"] for each in copy["results"]]
        assert copy["results"][0]["label"].endswith("(external)")
    refused = start(author, author.upload(samples.patients()), {"algorithm": upload["key"]})
    assert "has no own algorithm" in refused.text


@pytest.mark.slow
def test_only_allowed_users_upload_or_run_code(compared, api):
    owner, table, upload, experiment = compared
    ok(owner.post(f"/projects/{owner.project_id}/members", json={"name": api.name, "role": "editor"}))
    path = f"/experiments/{experiment['id']}"

    refusals = (
        api.post(f"/projects/{owner.project_id}/uploads", files={"file": ("mine.py", CENTROID)}),
        start(api, table, {"algorithm": upload["key"]}),
        api.post(f"{path}/repeat"),
    )
    fresh = owner.compare(table, upload["key"], **SMALL)["results"][0]
    model = ok(api.post(f"/runs/{fresh['run_id']}/model?wait=300"))

    assert [each.status_code for each in refusals] == [403] * 3
    assert model["error"]["code"] == "upload_not_allowed"


@pytest.mark.slow
def test_results_outlive_a_deleted_upload(author):
    upload = upload_example(author, "centroid.py")
    experiment = author.compare(author.upload(samples.patients()), upload["key"], **SMALL)
    path = f"/experiments/{experiment['id']}"

    ok(author.delete(f"/uploads/{upload['id']}"))
    ok(author.delete(f"/projects/{author.project_id}/trash"))

    assert ok(author.get(path))["results"] == experiment["results"]
    assert "may have been deleted" in author.post(f"{path}/repeat").text


@pytest.mark.slow
def test_without_a_sandbox_code_is_off_and_the_page_says_why(tmp_path):
    with Site(tmp_path, sandbox="off").serve() as site:
        api = site.new_user(admin=True)
        api.upload(samples.patients())  # The worker has started.
        path = f"/projects/{api.project_id}/uploads"

        refused, page = api.post(path, files={"file": ("mine.py", CENTROID)}), api.get(site.url + path).text

    assert refused.status_code == 409
    assert "INTAN_SANDBOX is “off”" in page
    assert 'type="file"' not in page
