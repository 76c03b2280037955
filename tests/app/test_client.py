"""``intan.connect`` against a real server, with a local comparison as the oracle."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB

import intan
from intan.comparison.result import ComparisonResult
from intan.evaluation import outcome_files
from intan.tables.formats import frame as frames
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions
from intan.tables.reader import read_file
from tests.support import samples
from tests.support.site import ok

SMALL = {"folds": 3, "repeats": 2, "seed": 7, "n_jobs": 1}


@pytest.fixture
def server(api):
    with intan.connect(api.site_url, api.token) as server:
        yield server


def patients(rows=40, seed=0):
    frame = pd.read_csv(io.StringIO(samples.patients(rows, seed)))
    return frame.assign(marker=frame.marker + np.random.default_rng(seed).normal(size=rows))


def numbers(result):
    return result.scores.drop(columns="algorithm")


@pytest.mark.slow
def test_a_server_gives_the_numbers_of_a_local_comparison_and_a_colleague_sees_them(site, api, server):
    frame, new = patients(), patients(12, 1).drop(columns="class").set_axis(range(100, 112))
    new.iloc[0] = np.nan
    methods = {"mine": GaussianNB(), "lr": "logistic"}
    project, colleague = server.project("Paper"), site.new_user()
    ok(api.post(f"/projects/{project.id}/members", json={"name": colleague.name, "role": "viewer"}))

    here = intan.compare(frame, methods, target="class", **SMALL)
    there = project.compare(frame, methods, target="class", name="First try", **SMALL)

    assert isinstance(there, ComparisonResult)
    assert_frame_equal(there.scores, here.scores)
    assert_frame_equal(there.predictions, here.predictions)
    assert there.verdict.kind == here.verdict.kind
    assert "mine" in there._repr_html_()
    with pytest.warns(UserWarning, match=r"unlike|empty"):  # noqa: PT031
        for label in methods:
            assert_frame_equal(there.model(label).predict(new), here.model(label).predict(new))
    seen = {run["label"]: run["scores"]["roc_auc"]["mean"] for run in ok(colleague.get("/runs"))["items"]}
    assert [seen["mine (external)"], seen["lr"]] == list(here.scores.roc_auc[:2])
    history = colleague.get(f"{site.url}/history").text
    assert all(f"{each} <strong>{seen[each]:.3f}</strong>" in history for each in ("mine (external)", "lr"))
    with intan.connect(site.url, colleague.token) as theirs:
        assert list(theirs.project("Paper").experiments("first").id) == [there.id]
        assert theirs.experiments("absent").empty
        reopened = theirs.experiment(there.id)
        assert_frame_equal(numbers(reopened).iloc[[2, 0, 1]].reset_index(drop=True), numbers(here))
        with pytest.raises(intan.Refusal, match="computed elsewhere"):
            reopened.model("mine")


@pytest.mark.slow
def test_a_clusterer_keeps_its_stability(server, tmp_path):
    (path := tmp_path / "blobs.csv").write_text(samples.blobs(45, labelled=False))
    table, methods = intan.read_table(path), {"mine": KMeans(2, n_init=1), "theirs": "kmeans"}

    there = server.project("Blobs").compare(table, methods, n_clusters=3, n_jobs=1)

    assert_frame_equal(there.scores, intan.compare(table, methods, n_clusters=3, n_jobs=1).scores)
    assert there.analyse("how_many_groups", max_clusters=4).panels
    assert "mine (external)" in there.report(tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_a_regressor_gives_its_local_numbers(server):
    frame, methods = patients().drop(columns="class"), {"mine": Ridge(), "theirs": "ridge"}

    there = server.project("Amounts").compare(frame, methods, target="marker", **SMALL)

    here = intan.compare(frame, methods, target="marker", **SMALL)
    assert_frame_equal(there.scores, here.scores)
    assert_frame_equal(there.model("theirs").predict(frame), here.model("theirs").predict(frame))


@pytest.mark.slow
def test_local_estimators_alone_on_test_tables_and_one_that_fails(server):
    tables, tests = ([patients(30, seed) for seed in seeds] for seeds in ((0, 1), (2, 3)))
    methods = {"good": GaussianNB(), "bad": LogisticRegression(max_iter=-1)}

    there = server.project("Many").compare(tables, methods, test=tests, n_jobs=1)

    assert_frame_equal(there.scores, intan.compare(tables, methods, test=tests, n_jobs=1).scores)
    assert "max_iter" in there.scores.error[1]


@pytest.mark.slow
def test_a_lost_reply_doubles_nothing(api, server, monkeypatch):
    send, lost = httpx2.HTTPTransport.handle_request, set()

    def losing(transport, request):
        reply = send(transport, request)
        if (call := (request.url.path, request.headers.get("idempotency-key"))) in lost:
            return reply
        lost.add(call)
        reply.close()
        raise httpx2.ReadError("The connection dropped.")

    with monkeypatch.context() as patch:
        patch.setattr(httpx2.HTTPTransport, "handle_request", losing)
        project = server.project("Shaky")
        result = project.compare(patients(), [GaussianNB()], **SMALL)

    assert list(result.scores.label) == ["GaussianNB()", "Majority class"]
    assert [each.name for each in server.projects()].count("Shaky") == 1
    for path in ("/experiments", f"/projects/{project.id}/datasets", f"/projects/{project.id}/uploads"):
        assert len(ok(api.get(path))["items"]) == 1
    damaged = outcome_files.packed([], probabilities=False)
    refused = api.post(f"/experiments/{result.id}/results?wait=300", files={"file": ("x.npz", damaged)})
    assert ok(refused)["error"]["code"] == "outcomes_damaged"


def test_requests_with_one_key_make_one_row_even_at_once(either_api):
    def upload(key):
        path, file = f"/projects/{project_id}/datasets", ("t.csv", samples.patients())
        return ok(either_api.post(path, files={"file": file}, headers={"Idempotency-Key": key}))["id"]

    project_id = either_api.project_id
    with ThreadPoolExecutor(4) as pool:
        ids = set(pool.map(upload, "aaaa"))

    assert len(ids) == 1
    assert ids | {upload("b")} == {
        each["id"] for each in ok(either_api.get(f"/projects/{project_id}/datasets"))["items"]
    }


def test_the_servers_message_is_raised_and_a_table_is_sent_once(api, server):
    project = server.project("Slips")

    with pytest.raises(intan.Refusal, match="nosuch") as unknown:
        project.compare(patients(), ["nosuch"], task="classification")
    with pytest.raises(intan.Refusal, match=r"[Ff]olds"):
        project.compare(patients(), ["knn"], folds=1)
    [dataset] = ok(api.get(f"/projects/{project.id}/datasets"))["items"]
    ok(api.delete(f"/datasets/{dataset['id']}"))
    with pytest.raises(intan.Refusal, match=r"[Ff]olds"):
        project.compare(patients(), ["knn"], folds=1)
    with pytest.raises(intan.Refusal, match="absent"):
        project.compare(patients(), target="absent")
    with pytest.raises(intan.Refusal) as stranger:
        intan.connect(api.site_url, "wrong")

    assert (unknown.value.field, stranger.value.status) == ("candidates.0.algorithm", 401)


def test_a_server_that_stays_away_ends_in_a_connection_error(api, server, monkeypatch):
    def refused(_transport, _request):
        raise httpx2.ConnectError("Refused.")

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", refused)

    with pytest.raises(ConnectionError, match="does not answer"):
        intan.connect(api.site_url, api.token)


def test_a_frame_is_read_from_its_csv_as_it_is_here(tmp_path):
    frame = patients().set_axis([f"p{row}" for row in range(40)])
    frame["dose"] = pd.Categorical([1.0, 2.0, None, 2.0] * 10)
    frame[7] = np.float32(frame.marker / 3)
    frame["когда, где"] = pd.date_range("2020-01-01", periods=40)
    frame["flag"] = frame.weight > 70
    (path := tmp_path / "frame").write_bytes(frames.as_csv(frame))

    sent = read_file(path, "data frame", frames.csv_options(frame, ReadingOptions()), Limits())

    here = intan.read_table(frame)
    assert sent.columns == here.columns
    np.testing.assert_array_equal(sent.values, here.values)


@pytest.mark.slow
def test_the_client_needs_no_web_framework_database_or_queue():
    script = "import sys, intan; intan.connect; print({'fastapi', 'sqlalchemy', 'celery'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
