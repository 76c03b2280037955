import pytest
from playwright.sync_api import expect


@pytest.mark.slow
def test_a_newcomer_gets_table_one_a_forest_plot_and_a_methods_paragraph(api, page, public_data):
    table = api.upload((public_data / "studies" / "nhefs-death.csv.gz").read_bytes(), "nhefs.csv.gz")
    page.goto(f"/datasets/{table['id']}")

    page.get_by_role("link", name="Explore").click()
    expect(page.locator("#tab tr", has_text="age, mean (SD)")).to_contain_text("43.9 (12.2)")
    page.get_by_label("Groups").select_option("sex")
    expect(page.locator("#tab thead")).to_contain_text("female")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download as LaTeX").click()
    assert "female" in saved.value.path().read_text()
    page.get_by_role("link", name="Associations").click()
    page.get_by_role("link", name="age", exact=True).click()
    expect(page.get_by_role("heading", name="Distribution of")).to_contain_text("age")

    results = api.compare(table, "logistic", repeats=1)["results"]
    page.goto(f"/runs/{next(each['run_id'] for each in results if each['algorithm'] == 'logistic')}")
    page.get_by_role("link", name="Effects").click()
    page.get_by_role("button", name="Compute the effects").click()
    expect(page.locator("figure", has_text="Forest plot").locator(".ytick").nth(1)).to_contain_text("age")
    expect(page.get_by_text("For the methods section")).to_contain_text("without a penalty")
