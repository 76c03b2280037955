import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.site import ok

pytestmark = pytest.mark.slow


def test_a_threshold_for_ninety_per_cent_sensitivity_gives_new_patients_risks(
    api, page, public_data, tmp_path
):
    study = pd.read_csv(public_data / "studies" / "nhefs-death.csv.gz")
    new = study.sample(400, random_state=0)
    new.to_csv(tmp_path / "new.csv", index=False)
    experiment = api.compare(api.upload(study.drop(new.index).to_csv(index=False)), "logistic", repeats=1)
    page.goto(f"/experiments/{experiment['id']}")

    page.get_by_role("link", name="Threshold", exact=True).click()
    page.get_by_label("Set by").select_option("sensitivity")
    sensitivity = page.locator("#tab tr", has_text="Sensitivity")
    expect(sensitivity).to_contain_text("0.90")
    page.get_by_role("slider", name="Sensitivity").press("ArrowLeft")
    expect(sensitivity).to_contain_text("0.89")
    page.get_by_role("textbox", name="Sensitivity").fill("90%")
    page.keyboard.press("Enter")
    expect(sensitivity).to_contain_text("0.90")
    expect(page.locator("#tab svg").get_by_text("Act on all")).to_be_visible()
    page.get_by_role("button", name="Use this threshold").click()
    expect(page.get_by_text("aims at a sensitivity of 0.9")).to_be_visible()
    page.locator("input[type=file]").set_input_files(tmp_path / "new.csv")

    expect(page.get_by_role("columnheader", name="Probability of")).to_have_count(2)
    rows = ok(api.get(f"/predictions/{page.url.rpartition('=')[2]}"))["rows"]
    found = pd.DataFrame(rows).query("given_class == 'dead'")["class"] == "dead"
    assert found.mean() == pytest.approx(0.9, abs=0.08)  # Of some 80 deaths.


def test_the_compare_form_sends_a_decision_and_shows_it_again(api, page):
    earlier = api.compare(
        api.upload(samples.patients()), "logistic", repeats=1, decision={"specificity": 0.8}
    )
    page.goto(f"/experiments/{earlier['id']}/change")
    page.get_by_text("Validation", exact=True).first.click()
    expect(page.get_by_role("textbox", name="Wanted specificity")).to_have_value("0.8")

    page.get_by_label("Decision rule").select_option("costs")
    with page.expect_request("**/api/v1/experiments") as sent:
        page.get_by_role("button", name="Compare", exact=True).click()

    assert sent.value.post_data_json["decision"] == {"costs": {"false_negative": 5}}
