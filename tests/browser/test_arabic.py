import pytest
from playwright.sync_api import expect

from intan_app.work.arabic.schemas import SAMPLE_TEXT
from tests.support.arabic import TEXT, font_file, picture

pytestmark = pytest.mark.slow


def test_the_sample_page_is_read_and_drawn_over(page, api):
    font_file()
    page.goto(f"/projects/{api.project_id}")
    page.get_by_role("link", name="Printed Arabic").click()
    expect(page.get_by_text("It needs the very font of the page")).to_be_visible()
    page.get_by_label("Add noise").check()
    page.get_by_role("button", name="Try a sample page").click()

    expect(page.locator("rect.line")).to_have_count(len(SAMPLE_TEXT.splitlines()))
    expect(page.locator("rect.word")).to_have_count(len(SAMPLE_TEXT.split()))
    expect(page.locator("#heading")).to_contain_text("Specks removed")
    expect(page.get_by_text("% character error")).to_have_count(2)
    expect(page.locator("rect.letter").first).to_be_visible()
    page.get_by_label("Letters").uncheck()
    expect(page.locator("rect.letter").first).to_be_hidden()
    page.get_by_role("link", name="Morphological reader").click()
    expect(page.locator("rect.letter title").first).to_contain_text("Holes:")


def test_an_uploaded_page_is_read_and_then_compared_with_its_true_text(page, api):
    scan = {"name": "scan.png", "mimeType": "image/png", "buffer": picture(font="DejaVu Sans")}
    page.goto(f"/projects/{api.project_id}/arabic_readings")
    page.get_by_label("Picture of the page").set_input_files(scan)
    page.get_by_label("Font of the page").select_option("DejaVu Sans")
    page.get_by_role("button", name="Read the page").click()

    expect(page.locator(".transcript")).to_have_text(TEXT)
    page.get_by_label("True text").fill(TEXT)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("0% character error", exact=True)).to_be_visible()
