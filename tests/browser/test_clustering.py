"""An unlabelled table: how many groups, by which method, what sets them apart, and back to Excel."""

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score


@pytest.mark.slow
def test_an_unlabelled_table_is_grouped_explained_and_taken_back_to_excel(page, api):
    points, groups = make_blobs(240, centers=[(0, 0, 0), (12, 0, 9), (0, 12, 9), (12, 12, 0)], random_state=0)
    dataset = api.upload(
        pd.DataFrame(points.round(3), columns=["age", "income", "visits"]).to_csv(index=False)
    )
    experiment = api.compare(dataset, "kmeans", "fris_tax", task="clustering")

    page.goto(f"/experiments/{experiment['id']}")
    tab = page.locator("#tab")
    expect(page.locator(".verdict")).to_contain_text("the same 4 clusters")
    expect(tab.locator(".scatterlayer .point")).to_have_count(2 * 240)

    tab.get_by_role("combobox", name="Map").select_option(label="Two features")
    tab.get_by_role("combobox", name="Across").select_option(label="visits")
    expect(tab.locator(".xtitle")).to_have_text(["visits", "visits"])

    with page.expect_download() as download:
        tab.get_by_role("link", name="Excel").click()
    workbook = pd.read_excel(download.value.path(), engine="openpyxl")
    assert download.value.suggested_filename == "table.xlsx"
    assert adjusted_rand_score(groups, workbook["Cluster: FRiS-Tax"]) == 1

    tab.get_by_role("link", name="Profiles").click()
    expect(tab.locator("tbody tr")).to_have_count(4)
    expect(tab.locator("tbody tr").first).to_contain_text("income")
    tab.get_by_label("Cluster 1", exact=True).fill("<b>Young</b>")
    tab.get_by_role("button", name="Save the names").click()
    expect(tab.locator("tbody tr").first).to_contain_text("<b>Young</b>")

    tab.get_by_role("link", name="How many groups?").click()
    tab.get_by_label("Most clusters to try").fill("6")
    tab.get_by_role("button", name="Count the groups").click()
    expect(tab).to_contain_text("The table holds 4 groups.")
    expect(tab.locator(".chart .main-svg").first).to_be_visible()
