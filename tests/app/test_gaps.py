import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.support import samples
from tests.support.site import ok, run_intan, worded

GAPS = {(4, "double"), (9, "size"), (9, "ward")}


def table():
    """Three proportional columns, with a slip in row 20."""
    size = np.arange(40) * 7 % 40 + 0.25
    frame = pd.DataFrame({"id": [f"p{at}" for at in range(40)], "size": size, "double": 2 * size})
    frame["triple"], frame["ward"] = 3 * size, ["=north", "=north", "=north", "south"] * 10
    frame.loc[20, "double"] = 5
    for place in GAPS:
        frame.loc[place] = np.nan
    return frame


@pytest.fixture(scope="module")
def compared(site):
    api = site.new_user()
    experiment = api.compare(
        api.upload(table().to_csv(index=False), target=""), "fris_zet", task="imputation"
    )
    assert experiment["status"] == "done", experiment
    return api, f"/experiments/{experiment['id']}", experiment


def read(response):
    assert response.is_success, response.text
    return pd.read_csv(io.BytesIO(response.content))


def test_the_export_fills_every_gap_marks_it_and_changes_nothing_else(compared):
    api, path, _ = compared

    filled = read(api.get(f"{path}/filled"))

    assert filled["Filled"].dropna().to_dict() == {4: "double", 9: "size; ward"}
    assert filled.loc[4, "double"] == pytest.approx(57, abs=2)
    assert filled["Expected error: size"].dropna().index.tolist() == [9]
    assert (filled.loc[9, "ward"], filled.loc[9, "Chance of error: ward"]) == ("'=north", 0.26)
    numbers = table()[["size", "double", "triple"]]
    pd.testing.assert_frame_equal(filled[numbers.columns].mask(numbers.isna()), numbers, check_dtype=False)


def test_a_workbook_highlights_exactly_the_filled_cells(compared):
    api, path, _ = compared

    sheet = openpyxl.load_workbook(io.BytesIO(api.get(f"{path}/filled?format=xlsx").content)).active

    marked = [cell for row in sheet for cell in row if cell.fill.patternType]
    assert {(cell.row - 2, sheet.cell(1, cell.column).value) for cell in marked} == GAPS
    assert {cell.data_type for cell in marked} == {"n", "s"}


def test_another_run_can_be_exported_but_not_a_strangers(compared):
    api, path, experiment = compared
    median = next(result for result in experiment["results"] if result["algorithm"] == "median")

    filled = read(api.get(f"{path}/filled", params={"run_id": median["run_id"]}))

    assert filled.loc[4, "double"] == pytest.approx(table()["double"].median(), abs=0.5)
    assert api.get(f"{path}/filled?run_id=987654").status_code == 404


def test_the_slip_is_the_first_suspect(compared):
    api, path, _ = compared

    first = read(api.get(f"{path}/suspect-cells")).iloc[0]

    assert first[["Object", "Column", "In the table"]].tolist() == ["p20", "double", 5]
    assert first["Expected value"] == pytest.approx(41, abs=2)


def test_the_report_tells_the_method_and_holds_every_tab(compared):
    api, path, _ = compared

    report = api.get(f"{path}/report").text

    for text in ("cells (in all: 118)", "Error in each column", "3 filled cells", "Errors apart"):
        assert text in report


@pytest.mark.slow
def test_a_bundle_gives_the_same_verdict_and_table(compared):
    api, path, experiment = compared
    bundle = {"file": ("b.zip", api.get(f"{path}/bundle").content)}

    taken = ok(api.post(f"/projects/{api.project_id}/imports?wait=300", files=bundle))

    copy = f"/experiments/{taken['experiment_id']}"
    assert worded(ok(api.get(f"{copy}?wait=300"))["verdict"]) == worded(experiment["verdict"])
    assert api.get(f"{copy}/filled").content == api.get(f"{path}/filled").content


def test_a_group_and_a_time_column_bring_3d_zet(api):
    rows = [(f"o{one}", time, one + time, one * time) for one in range(8) for time in range(5)]
    content = pd.DataFrame(rows, columns=["who", "week", "sum", "product"]).to_csv(index=False)
    dataset = api.upload(content, target="", group="who", roles={"week": "time"})

    experiment = api.compare(dataset, "zet_3d", task="imputation")

    assert [result["algorithm"] for result in experiment["results"]] == ["zet_3d", "median"]
    assert experiment["verdict"]["kind"] == "winner"


@pytest.mark.slow
def test_the_command_compares_fillers(tmp_path):
    table().to_csv(tmp_path / "table.csv", index=False)

    done = run_intan("compare", tmp_path / "table.csv", "--task", "imputation", "--algorithms", "fris_zet")

    assert "FRiS-ZET came closest to the hidden cells" in done.stdout, done.stderr


@pytest.mark.slow
def test_an_experiment_without_such_results_says_so(api):
    experiment = api.compare(api.upload(samples.blobs(30)), "label_spreading", folds=2, repeats=1)

    for route in ("filled", "suspect-cells", "predicted-classes"):
        assert api.get(f"/experiments/{experiment['id']}/{route}").status_code == 409


@pytest.mark.slow
def test_what_was_written_in_a_cell_is_not_filled_over(api):
    frame = table().astype({"triple": object})
    frame.loc[[2, 3], "triple"] = [">200", "refused"]
    experiment = api.compare(api.upload(frame.to_csv(index=False), target=""), "zet", task="imputation")

    filled = read(api.get(f"/experiments/{experiment['id']}/filled"))

    assert filled.triple[2:4].tolist() == [">200", "refused"]
    assert filled["Filled"].dropna().index.tolist() == [4, 9]
