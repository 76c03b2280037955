import pytest
from playwright.sync_api import expect

from benchmarks.flawed_tables import FLAWED, Maker


@pytest.mark.slow
def test_one_click_answers_a_doubt(api, open_page):
    frame = FLAWED["empty_in_one_class"][0](Maker(100, 160, 6, 0))
    doubted = api.compare(api.upload(frame.to_csv(index=False).encode()), "logistic", repeats=1)
    page = open_page(api)
    page.goto(f"/experiments/{doubted['id']}")
    expect(page.get_by_label("Verdict")).to_contain_text("Doubtful")

    page.get_by_role("group", name="known before the class").get_by_role("button", name="No").click()

    expect(page.get_by_label("Verdict")).to_contain_text("No signal")
