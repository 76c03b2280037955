"""The way of a newcomer, on a server that starts with nothing."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.browsing import compare_with_defaults, drop_file, result_row
from tests.support.site import Site

pytestmark = pytest.mark.slow


def follow_the_printed_link(site, open_page):
    page = open_page(site.url)
    page.goto(site.sign_in_link)
    page.get_by_label("Name").fill("first")
    page.get_by_label("Password").fill("a long password")
    page.get_by_role("button", name="Start").click()
    page.wait_for_url(f"{site.url}/")
    return page


@pytest.fixture
def page(open_page, tmp_path, request):
    with Site(tmp_path, **getattr(request, "param", {})) as site:
        page = follow_the_printed_link(site.serve(), open_page)
        yield page
        page.close()


def test_a_newcomer_gets_from_the_printed_link_to_verdicts(page):
    drop_file(page, "patients.csv", samples.patients().encode())
    compare_with_defaults(page)
    expect(page.get_by_label("Verdict")).to_contain_text("Close race")
    expect(result_row(page, "Majority class")).to_contain_text("0.500")
    expect(page.locator("#plot .errorbar").first).to_be_attached()
    expect(page.locator("#plot")).to_contain_text("chance")

    page.goto("/")
    drop_file(page, "blobs.csv.gz", gzip.compress(samples.blobs().encode()))
    compare_with_defaults(page, task="Clustering", clusters=3)
    expect(result_row(page, "FRiS-Tax (k = 3)")).to_contain_text("1.000")
    expect(page.locator("#tab .chart").first.locator(".scatterlayer .point")).to_have_count(150)


@pytest.mark.parametrize("page", [{"demo": True}], indirect=True, ids=["demo"])
def test_a_newcomer_finds_finished_comparisons_in_the_demo(page):
    page.get_by_role("link", name="Demo").click()
    page.get_by_role("link", name="three wines").click()
    expect(result_row(page, "Majority class")).to_contain_text("0.333")
    page.go_back()
    page.get_by_role("link", name="crescents and rings").click()
    expect(result_row(page, "FRiS-Tax")).to_contain_text("1.000")
