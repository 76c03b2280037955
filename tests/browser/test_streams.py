import pytest
from playwright.sync_api import expect
from sklearn.datasets import make_blobs

from tests.support.site import ok

COLUMNS = ("<b>width</b>", "height", "depth")
BLOBS, _ = make_blobs(600, centers=[[0, 0, 0], [20, 0, 0], [0, 20, 0], [0, 0, 20]], random_state=0)


@pytest.mark.slow
def test_a_stream_is_made_watched_and_given_its_estimated_number_of_clusters(page, api):
    page.goto(f"/projects/{api.project_id}")
    page.get_by_role("link", name="Streams").click()
    page.get_by_label("Name").fill("Sensors")
    page.get_by_label("Number of clusters").fill("1")
    page.get_by_role("button", name="Create the stream").click()
    expect(page.get_by_role("alert")).to_contain_text("2")
    page.get_by_label("Number of clusters").fill("2")
    page.get_by_role("button", name="Create the stream").click()
    expect(page.get_by_text("Waiting for the first rows")).to_be_visible()

    for batch in (BLOBS[:300], BLOBS[300:]):
        rows = [dict(zip(COLUMNS, row, strict=True)) for row in batch.tolist()]
        ok(api.post(f"/streams/{page.url.rsplit('/', 1)[1]}/batches?wait=300", json={"rows": rows}))

    expect(page.locator("#heading")).to_contain_text("600 rows")
    centres, loss = page.locator(".chart").first, page.locator(".chart").last
    expect(centres.locator(".xtitle")).to_have_text("<b>width</b>")
    expect(loss.locator(".scatterlayer .point")).to_have_count(2)
    page.get_by_label("Up").select_option("depth")
    expect(centres.locator(".ytitle")).to_have_text("depth")

    page.get_by_role("button", name="Estimate").click()
    page.get_by_role("button", name="Use 4 clusters").click()
    expect(page.locator("#charts tbody tr")).to_have_count(4)

    page.get_by_text("Settings").click()
    page.get_by_label("Rows that each centre remembers").fill("200")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#heading")).to_contain_text("remembers about 200 rows")
