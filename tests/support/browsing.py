"""Steps that browser tests share."""

import re

from playwright.sync_api import expect

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.querySelector(".drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def drop_file(page, name, content):
    page.wait_for_load_state()
    page.evaluate(DROP, [name, list(content)])
    page.wait_for_url("**/datasets/*")


def compare_with_defaults(page, task=None, clusters=None):
    """From the Table page to a verdict."""
    page.locator("a.primary[href$='/compare']").first.click()
    if task:
        page.get_by_role("link", name=task).click()
        page.wait_for_url("**/compare?task=*")
    page.wait_for_load_state()
    if clusters:
        page.locator("[name=n_clusters]").fill(str(clusters))
    press_compare(page)


def press_compare(page, button="Compare"):
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.get_by_label("Verdict")).to_be_visible()


def result_row(page, label):
    name = re.compile(rf"^\s*{re.escape(label)}( Recommended)?\s*$".replace("/", r"\/"))
    return page.locator("#results tbody tr").filter(has=page.get_by_role("rowheader", name=name))


def open_everything(page, path):
    """Go to the page, unfold it, and wait for its charts."""
    assert page.goto(path).ok, path
    page.evaluate(
        "document.querySelectorAll('details:not(:has(pre), .menu)').forEach((box) => (box.open = true))"
    )
    for chart in page.locator(".chart:visible").all():
        expect(chart.locator(".plot-container")).to_be_attached()
