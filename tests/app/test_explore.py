import io

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import intan
from tests.algorithms.test_effects import study
from tests.support.site import ok


@pytest.fixture(scope="module")
def studied(site):
    api, frame = site.new_user(), study(rows=150, noise=1).rename(columns={"x2": "<b>50%_"})
    table = api.upload(frame.to_csv(index=False))
    experiment = api.compare(table, "logistic", repeats=1)
    run = next(each["run_id"] for each in experiment["results"] if each["algorithm"] == "logistic")
    return api, frame, f"/datasets/{table['id']}", f"/experiments/{experiment['id']}", f"/runs/{run}"


def test_the_api_gives_the_librarys_associations_and_files_for_a_paper(studied):
    api, frame, table, *_ = studied

    items = ok(api.get(f"{table}/associations"))["items"]
    sheet = pd.read_excel(
        io.BytesIO(api.get(f"{table}/table-one?format=xlsx&by=diet").content), engine="calamine"
    )
    latex = api.get(f"{table}/table-one?format=tex").text

    assert [each["q"] for each in items] == pytest.approx(list(intan.read_table(frame).associations().q))
    assert sheet.loc[0, "fish"] == str((frame.diet == "fish").sum())
    assert r"\textless{}b\textgreater{}50\%\_, mean (SD)" in latex
    assert api.get(f"{table}/table-one?by=down").status_code == 422


@pytest.mark.slow
def test_effects_are_computed_by_a_plain_get_and_then_reach_the_report(studied):
    api, _, _, experiment, run = studied

    items = ok(api.get(f"{run}/effects"))["items"]
    sheet = pd.read_excel(
        io.BytesIO(api.get(f"{run}/effects?format=xlsx&part=coefficients").content), engine="calamine"
    )
    report = api.get(f"{experiment}/report").text

    assert {each["column"]: each["direction"] for each in items[:2]} == {"up": "up", "down": "down"}
    assert sheet.set_index("Column").loc["down, per unit", "95% to"] < 1
    assert "Forest plot" in report
    assert "Table 1" in report


def test_one_prediction_is_traced_to_its_columns(studied):
    api, *_, run = studied
    model = ok(api.post(f"{run}/model?wait=60"))
    rows = [{"up": 160, "down": 0, "<b>50%_": 0, "diet": "fish"}]
    prediction = ok(api.post(f"/models/{model['id']}/predictions", json={"rows": rows}))

    found = ok(api.get(f"/predictions/{prediction['id']}/reasons"))

    assert found["items"][0]["column"] == "up"
    assert found["answer"] == pytest.approx(prediction["rows"][0]["probabilities"]["ill"], abs=1e-4)
    page = f"{api.site_url}/predictions/{prediction['id']}/reasons"
    assert "up = 160" in api.get(page).text
    assert api.get(f"{page}?row=2").status_code == 404


@pytest.mark.slow
def test_the_client_gives_the_librarys_effects_and_reasons(studied):
    api, frame, _, experiment, _ = studied
    here = intan.compare(frame, ["logistic"], repeats=1, n_jobs=1)

    with intan.connect(api.site_url, api.token) as server:
        there = server.experiment(int(experiment.rpartition("/")[2]))

        assert_frame_equal(there.effects(), here.effects())
        assert_frame_equal(there.coefficients(), here.coefficients())
        assert_frame_equal(there.model().reasons(frame[:3], row=2), here.model().reasons(frame[:3], row=2))


@pytest.mark.slow
def test_the_scores_on_many_tables_export_as_latex(studied):
    api, frame, _, experiment, _ = studied
    tables = [api.upload(frame[start::2].to_csv(index=False), f"half_{start}.csv") for start in (0, 1)]
    many = api.compare(tables[0], "logistic", "tree", repeats=1, dataset_ids=[each["id"] for each in tables])

    assert r"half\_1" in api.get(f"/experiments/{many['id']}/latex?all_tables=true").text
    assert api.get(f"{experiment}/latex?all_tables=true").status_code == 409
