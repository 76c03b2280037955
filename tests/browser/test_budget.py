"""Which tests to buy for 100 dollars, on a generated table and on the heart table."""

import pytest
from playwright.sync_api import expect

from tests.support import samples

pytestmark = pytest.mark.slow

COSTS = "feature;cost\nmarker;99,5\nweight;1\nward;0,5\n"


def open_budget(page, api, table):
    experiment = api.compare(api.upload(table), "logistic", folds=3, repeats=1)
    page.goto(f"/experiments/{experiment['id']}")
    page.get_by_role("link", name="Budget").click()


def ask(page, budget):
    page.get_by_label("Your budget").fill(budget)
    page.get_by_role("button", name="Find what to buy").click()


def test_typed_costs_are_checked_and_then_tell_what_to_buy(page, api):
    open_budget(page, api, samples.patients())
    page.get_by_role("button", name="Type the costs").click()
    marker = page.get_by_label("Cost", exact=True).first
    marker.fill("dear")
    ask(page, "100")
    expect(page.get_by_role("alert")).to_contain_text("The cost of “marker” must be a number")

    marker.fill("99,5")
    ask(page, "100")

    expect(page.get_by_text("With a budget of 100, buy “marker”, at a cost of 99.5.")).to_be_visible()
    expect(page.locator("#tab .chart .main-svg").first).to_be_visible()
    expect(marker).to_have_value("99.5")


def test_the_heart_table_with_its_uploaded_costs(page, api, public_data):
    open_budget(page, api, public_data / "uci/heart-cleveland.csv")
    page.get_by_label("Upload a file").set_input_files(public_data / "uci/heart-cleveland.costs.csv")
    expect(page.get_by_label("Shared fee").last).to_have_value("101.9")

    ask(page, "100")

    # The exercise test's fee of 86.30 once, seven readings at 1 each, and blood sugar at 5.20.
    expect(page.get_by_text("With a budget of 100")).to_contain_text("at a cost of 98.5")


def test_costs_uploaded_on_the_compare_form_reach_the_selector(page, api, tmp_path):
    (tmp_path / "costs.csv").write_text(COSTS)
    page.goto(f"/datasets/{api.upload(samples.patients())['id']}/compare")
    page.get_by_text("Preparation for all methods").click()
    page.locator("#common").get_by_label("Feature selection").select_option("budget")
    page.locator("#common [name='selector.params.budget']").fill("2")
    page.get_by_label("Upload a file").set_input_files(tmp_path / "costs.csv")
    expect(page.get_by_label("Cost", exact=True).first).to_have_value("99.5")

    page.get_by_role("button", name="Compare").click()
    page.get_by_role("link", name="Logistic regression").click()

    expect(page.get_by_role("table").first).to_contain_text("weight")
    expect(page.get_by_role("table").first).not_to_contain_text("marker")
