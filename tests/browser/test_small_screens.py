import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.browsing import open_everything

PHONE = {"width": 390, "height": 800}
LONG_LABEL = "Nearest neighbours on ranks & logarithms, variant number {}"
CUT_OFF = """(chart) => {
  const frame = chart.getBoundingClientRect();
  const outside = ({ left, right, bottom }) =>
    left < frame.left - 1 || right > frame.right + 1 || bottom > frame.bottom + 1;
  const labels = [...chart.querySelectorAll("text")];
  return labels.filter((label) => outside(label.getBoundingClientRect())).map((label) => label.textContent);
}"""


@pytest.mark.slow
def test_long_names_leave_room_for_the_plot_and_are_shown_whole(api, open_page):
    variants = [
        {"algorithm": "knn", "params": {"n_neighbors": k}, "label": LONG_LABEL.format(k)} for k in range(1, 7)
    ]
    experiment = api.compare(api.upload(samples.patients()), *variants, folds=3, repeats=1)
    page = open_page(api)
    open_everything(page, f"/experiments/{experiment['id']}?tab=curves")

    page.set_viewport_size(PHONE)

    for chart in page.locator(".chart").all():
        expect(chart.locator("text:has(.line)", has_text=LONG_LABEL.format(6))).to_be_visible()
        assert chart.evaluate(CUT_OFF) == []
        plot = chart.locator(".nsewdrag").bounding_box()
        assert min(plot["width"], plot["height"]) > PHONE["width"] / 3


def test_a_menu_stays_on_the_screen_and_closes_on_escape_or_a_click_elsewhere(api, open_page):
    page = open_page(api, viewport=PHONE)
    page.goto(f"/projects/{api.project_id}")
    more, trash = page.get_by_text("More", exact=True), page.get_by_role("link", name="Trash")

    more.click()
    expect(page.locator(".menu .card")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(trash).to_be_hidden()

    more.click()
    expect(trash).to_be_visible()
    page.get_by_role("heading", level=1).click()
    expect(trash).to_be_hidden()
