"""Exports and reports are built by jobs, while a plain GET waits."""

import httpx2
import pytest
from sqlalchemy import func, select

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Job
from tests.support import samples
from tests.support.services import eventually
from tests.support.site import Site, ok

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("downloads"), slots=1) as site:
        yield site.serve()


@pytest.fixture(scope="module")
def api(site):
    return site.new_user()


@pytest.fixture(scope="module")
def experiment(api):
    return api.compare(api.upload(samples.patients()), "logistic", folds=2, repeats=1)


def jobs(site, **having):
    with site.store.reading() as db:
        return db.scalar(select(func.count()).select_from(Job).filter_by(**having))


def blobs(site):
    with site.store.reading() as db:
        return db.scalar(select(func.count(Blob.id)))


def test_a_report_comes_in_the_readers_language_and_leaves_nothing_behind(site, api, experiment):
    before = blobs(site)

    report = api.get(f"/experiments/{experiment['id']}/report", headers={"Accept-Language": "ru"})

    assert '<html lang="ru">' in report.text
    assert report.headers["content-disposition"].startswith("attachment")
    assert (jobs(site, kind="download"), blobs(site)) == (0, before)


def test_a_refusal_in_the_job_keeps_its_status(api, experiment):
    refused = api.get(f"/experiments/{experiment['id']}/clusters")

    assert (refused.status_code, refused.json()["code"]) == (409, "clusters_none_to_export")


def test_a_reader_who_leaves_takes_the_job_along(site, api, experiment):
    with pytest.raises(httpx2.TimeoutException):
        api.get(f"/experiments/{experiment['id']}/report", timeout=httpx2.Timeout(5, read=0.001))

    eventually(lambda: not jobs(site, kind="download"))


def test_an_export_does_not_wait_for_a_long_run(site, api, experiment):
    path = f"/experiments/{experiment['id']}"
    shuffles = {"kind": "permutation", "params": {"shuffles": 9999}}
    analysis = ok(api.post(f"{path}/analyses", json=shuffles))
    eventually(lambda: jobs(site, kind="analysis.part", status="running"))

    assert api.get(f"{path}/latex").text.startswith(r"\begin{table}")
    assert jobs(site, kind="analysis.part", status="queued")
    ok(api.post(f"/analyses/{analysis['id']}/cancel"))
