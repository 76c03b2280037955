import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.site import environment, run_intan

pytestmark = pytest.mark.slow


def test_the_downloaded_report_draws_its_charts_with_no_server(page, api, tmp_path):
    experiment = api.compare(api.upload(samples.patients()), "knn", "logistic", repeats=1)
    page.goto(f"/experiments/{experiment['id']}")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="HTML").click()
    download.value.save_as(tmp_path / "report.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    page.goto((tmp_path / "report.html").as_uri())

    expect(page.get_by_label("Verdict")).to_contain_text(experiment["verdict"]["text"])
    expect(page.locator(".chart .plot-container")).to_have_count(page.locator(".chart").count())
    assert page.locator(".chart").count() > 3
    assert requests == [page.url]


def test_the_command_writes_the_same_report(page, tmp_path):
    (tmp_path / "blobs.csv").write_text(samples.blobs())
    options = ("--algorithms", "kmeans", "--clusters", 3, "--report", "out.html")
    run_intan("compare", "blobs.csv", *options, env=environment(tmp_path), cwd=tmp_path, check=True)

    page.goto((tmp_path / "out.html").as_uri())

    expect(page.get_by_text("No method saw any class labels")).to_be_visible()
    expect(page.locator(".chart .scatterlayer .point").first).to_be_attached()


def test_charts_take_the_papers_colours_when_printed_from_dark_mode(open_page, api):
    page = open_page(api, color_scheme="dark")
    page.goto(f"/experiments/{api.compare(api.upload(samples.patients()), 'lda', repeats=1)['id']}")
    paper = "document.querySelector('#plot .main-svg').style.background"
    expect(page.locator("#plot .main-svg").first).to_be_visible()
    page.evaluate(f"void addEventListener('beforeprint', () => (window.printedOn = {paper}))")

    page.pdf()

    assert page.evaluate("printedOn") == "rgb(255, 255, 255)"
    assert page.evaluate(paper) != "rgb(255, 255, 255)"
