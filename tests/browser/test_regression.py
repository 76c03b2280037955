import pytest
from playwright.sync_api import expect

from tests.support.browsing import drop_file, press_compare, result_row
from tests.support.regression import plots
from tests.support.site import ok


@pytest.mark.slow
def test_a_file_of_yields_leads_to_a_verdict_and_to_predictions_with_intervals(api, page, tmp_path):
    table = plots(100).rename(columns={"crop": "target"})
    table[60:].drop(columns="target").to_csv(tmp_path / "new.csv", index=False)
    page.goto(f"/projects/{api.project_id}")

    drop_file(page, "yields.csv", table[:60].to_csv(index=False).encode())
    expect(page.get_by_text("predicted as a number").first).to_be_visible()
    page.locator("a.primary[href$='/compare']").first.click()
    for key in ("auto", "random_forest", "fris_regressor"):  # Ridge is enough, and quick.
        page.locator(f"[data-key={key}] [name=chosen]").uncheck()
    page.get_by_text("Validation", exact=True).first.click()
    page.locator("[name=repeats]").fill("1")
    press_compare(page)

    expect(page.get_by_label("Verdict")).to_contain_text("it misses “target” by")
    expect(result_row(page, "Mean value")).to_be_visible()
    expect(page.locator("#tab svg").get_by_text("True minus predicted")).to_be_visible()
    page.get_by_role("button", name="Use this model").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "new.csv")
    expect(page.get_by_role("columnheader", name="90% from")).to_be_visible()
    rows = ok(api.get(f"/predictions/{page.url.rpartition('=')[2]}"))["rows"]
    held = [row["low"] < true < row["high"] for row, true in zip(rows, table.target[60:], strict=True)]
    assert sum(held) >= 30
