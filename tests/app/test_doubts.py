import io

import pandas as pd
import pytest

from benchmarks.flawed_tables import FLAWED, Maker
from tests.support.site import ok

pytestmark = pytest.mark.slow


def uploaded(api, kind):
    return api.upload(FLAWED[kind][0](Maker(100, 160, 6, 0)).to_csv(index=False).encode())


def answer(api, experiment, value):
    body = {"key": experiment["verdict"]["doubts"][0]["key"], "answer": value}
    return ok(api.post(f"/experiments/{experiment['id']}/answers?wait=300", json=body))


def test_one_call_answers_a_doubt_and_the_answer_stays_with_the_table(api):
    doubted = api.compare(uploaded(api, "empty_in_one_class"), "logistic", repeats=1)
    [column] = doubted["verdict"]["doubts"][0]["columns"]

    settled = answer(api, doubted, False)
    table = ok(api.get(f"/datasets/{settled['tables'][0]['dataset_id']}"))

    assert (doubted["verdict"]["kind"], settled["verdict"]["kind"]) == ("doubtful", "no_signal")
    assert table["options"]["answers"] == {column: False}
    assert ok(api.get(f"/experiments/{doubted['id']}"))["verdict"] == doubted["verdict"]
    again = api.post(f"/experiments/{settled['id']}/answers", json={"key": column, "answer": True})
    assert "no open doubt" in again.text


def test_a_models_page_repeats_that_its_verdict_is_doubtful(api):
    doubted = api.compare(uploaded(api, "empty_in_one_class"), "logistic", repeats=1)

    doubtful, settled = (
        api.get(f"{api.site_url}/runs/{each['results'][0]['run_id']}/model").text
        for each in (doubted, answer(api, doubted, True))
    )

    assert "verdict is doubtful" in doubtful
    assert "verdict is doubtful" not in settled


def test_an_answer_leaves_out_results_computed_elsewhere_and_says_so(either_api):
    doubted = either_api.compare(uploaded(either_api, "empty_in_one_class"), "logistic", repeats=1)
    path = f"/experiments/{doubted['id']}"
    [run_id] = (run["run_id"] for run in doubted["results"] if run["algorithm"] == "logistic")
    rows = pd.read_csv(io.BytesIO(either_api.get(f"{path}/exports/splits?format=csv").content), dtype=str)
    mine = rows.assign(**{"class": next(iter(ok(either_api.get(f"/runs/{run_id}/explanations"))["classes"]))})
    taken = ok(
        either_api.post(f"{path}/results?wait=300", files={"file": ("mine.csv", mine.to_csv(index=False))})
    )

    settled = answer(either_api, ok(either_api.get(f"{path}?wait=300")), False)

    assert (taken["status"], settled["status"]) == ("done", "done")
    assert taken["key"] not in [run["algorithm"] for run in settled["results"]]
    assert any("left out: “mine”" in notice["text"] for notice in settled["tables"][0]["notices"])


def test_no_takes_back_a_forced_protocol(api):
    doubted = api.compare(uploaded(api, "series_in_file_order"), "logistic", repeats=1, protocol="kfold")

    settled = answer(api, doubted, False)

    assert settled["plan"]["protocol"] == "blocks"
    assert "order" not in [doubt["code"] for doubt in settled["verdict"]["doubts"]]
