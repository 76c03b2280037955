import pytest
from playwright.sync_api import expect

from tests.support import samples


@pytest.mark.slow
def test_every_tab_of_a_classification_draws(api, page):
    table = samples.patients().replace("healthy", "<b>healthy")
    swept = {"algorithm": "logistic", "selector": "anova", "sweep": {"selector.n_features": [1, 2]}}
    experiment = api.compare(api.upload(table), swept, folds=3, repeats=1)
    page.goto(f"/experiments/{experiment['id']}")
    tab = page.locator("#tab")

    for name, drawn in {
        "Sweep": "Features to keep",
        "Differences": "Lead",
        "ROC and precision": "False alarms (1 − specificity)",
        "Confusion": "<b>healthy",
        "Calibration": "How often it came true",
        "Features": "marker",
    }.items():
        tab.get_by_role("link", name=name, exact=True).click()
        expect(tab.locator("svg").get_by_text(drawn, exact=True).first).to_be_visible()
    for name, written in {"Measures": "Means over 1 × 3 folds", "Luck": "Expected on new objects"}.items():
        tab.get_by_role("link", name=name).click()
        expect(tab).to_contain_text(written)

    tab.get_by_role("link", name="Learning curve").click()
    tab.get_by_label("Methods").fill("1")
    tab.get_by_role("button", name="Draw the learning curve").click()
    expect(tab.locator("svg").get_by_text("Training rows")).to_be_visible()
