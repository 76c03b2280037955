"""What an own algorithm leaves behind: its version's number, its output and its results."""

import httpx2

from tests.support import samples
from tests.support.own_algorithms import allow_code, upload_code
from tests.support.site import ok

SMALL = {"folds": 2, "repeats": 1}
BY_SIGN = """
class BySign:
    def __init__(self, trick: int = 0):
        self.trick = trick

    def fit(self, X, y):
        print("features:", X.shape[1])
        self.stumble()

    def stumble(self):
        1 / (self.trick - 1)

    def predict(self, X):
        return (X[self.trick :, 0] > 0).astype(int)
"""


def test_a_version_that_was_deleted_for_good_keeps_its_number(either_site, either_api):
    api = allow_code(either_site, either_api)
    _, second = upload_code(api, BY_SIGN), upload_code(api, BY_SIGN + "# 2")
    ok(api.delete(f"/uploads/{second['id']}"))
    ok(api.delete(f"/projects/{api.project_id}/trash"))

    assert upload_code(api, BY_SIGN + "# 3")["version"] == 3


def test_a_failure_on_a_real_table_shows_its_output_to_the_team_alone(either_site, either_api):
    api = allow_code(either_site, either_api)
    key = upload_code(api, BY_SIGN)["key"]
    failing = [{"algorithm": key, "params": {"trick": trick}} for trick in (1, 2)]

    experiment = api.compare(api.upload(samples.patients()), *failing, "knn", **SMALL)

    path, (raised, too_few, *_) = f"/experiments/{experiment['id']}", experiment["results"]
    assert raised["printed"].startswith("features: 5\nTraceback")
    assert "line 11, in stumble" in raised["printed"]
    assert (too_few["status"], too_few["printed"]) == ("failed", "features: 5\n")
    for page in (path, f"/runs/{raised['run_id']}"):
        assert "in stumble" in api.get(api.site_url + page).text
    assert "features: 5" not in httpx2.get(ok(api.post(f"{path}/shares"))["link"], timeout=120).text
