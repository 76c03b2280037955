"""The two demo tables with something missing, from the Table page back to Excel."""

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_iris, load_wine

from intan_app.views.demo import samples as demo
from tests.support.browsing import compare_with_defaults, result_row

pytestmark = pytest.mark.slow


def downloaded(page):
    with page.expect_download() as download:
        page.locator("#tab").get_by_role("link", name="Excel").first.click()
    return pd.read_excel(download.value.path(), engine="openpyxl")


def test_gaps_are_filled_and_a_slipped_decimal_point_is_found(page, api, tmp_path):
    demo.iris_with_missing_values(path := tmp_path / "iris.csv")
    given, truth, tab = pd.read_csv(path), load_iris(as_frame=True).data, page.locator("#tab")

    page.goto(f"/datasets/{api.upload(path)['id']}")
    compare_with_defaults(page, "Fill gaps")
    expect(page.get_by_label("Verdict")).to_contain_text("came closest to the hidden cells")
    expect(tab.locator(".scatterlayer .point")).to_have_count(5 * 4)

    tab.get_by_role("link", name="Suspect cells", exact=True).click()
    expect(tab.locator("tbody tr").first).to_contain_text(str(demo.SLIPPED_ROW + 1))

    tab.get_by_role("link", name="Filled cells").click()
    expect(tab.locator("tbody tr")).to_have_count(int(given.isna().sum().sum()))
    misses = (downloaded(page)[truth.columns] - truth).abs().to_numpy()[given.isna()]
    assert misses.mean() < 0.35  # Centimetres. The columns' means miss by about 0.8.

    result_row(page, "FRiS-ZET").get_by_role("link").click()
    expect(tab).to_contain_text("lay within twice their expected error")
    expect(page.get_by_role("button", name="Use this model")).to_have_count(0)


def test_rows_without_a_class_get_one_beside_a_labelled_only_baseline(page, api, tmp_path):
    demo.wine_with_few_labels(path := tmp_path / "wine.csv")
    wine, unlabelled, tab = load_wine(), pd.read_csv(path)["class"].isna(), page.locator("#tab")
    experiment = api.compare(api.upload(path), "fris_tdr", "label_spreading", repeats=2)

    page.goto(f"/experiments/{experiment['id']}")
    expect(tab).to_contain_text("163 rows without a class")
    expect(tab.get_by_role("row").filter(has_text="Labelled rows only")).to_contain_text("FRiS-Stolp")

    table = downloaded(page)
    predicted = table["Predicted class: FRiS-TDR"]
    assert table["class"].isna().equals(unlabelled)
    assert predicted.notna().equals(unlabelled)
    assert (predicted == wine.target_names[wine.target])[unlabelled].mean() > 0.85
