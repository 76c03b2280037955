import pytest
from playwright.sync_api import expect

from tests.support import samples


@pytest.mark.slow
def test_a_run_is_explored_from_its_stolps_to_the_test_against_chance(page, api):
    experiment = api.compare(api.upload(samples.patients()), "fris_agent", folds=3, repeats=1)
    page.goto(f"/experiments/{experiment['id']}")

    page.locator("#results").get_by_role("link", name="FRiS-Agent").click()
    expect(page.locator("#tab .legend")).to_contain_text("Stolp")
    page.get_by_role("combobox", name="Stolp").select_option(index=1)
    expect(page.locator("#tab tbody tr")).to_have_count(1)

    page.get_by_role("link", name="Features").click()
    page.get_by_label("Shuffles").fill("19")
    page.get_by_role("button", name="Test against chance").click()

    expect(page.get_by_text("better on the real classes than chance explains")).to_be_visible()
