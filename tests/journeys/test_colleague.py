"""A colleague is invited, finds an experiment, comments, and repeats it with one change."""

import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.browsing import press_compare
from tests.support.site import ok


@pytest.mark.slow
def test_an_invited_colleague_builds_on_an_experiment(site, api, open_page):
    table = api.upload(samples.patients())
    api.compare(table, "logistic", name="Другое", repeats=1)
    first = api.compare(table, "knn", name="Какие анализы купить", repeats=1)
    page = open_page(site.new_user())

    page.goto(ok(api.post(f"/projects/{api.project_id}/invitations", json={}))["link"])
    page.get_by_role("button", name="Join").click()
    page.wait_for_url("**/projects/*")
    page.get_by_role("link", name="History").click()
    page.get_by_role("searchbox").fill("АНАЛИЗЫ")
    page.get_by_role("searchbox").press("Enter")
    expect(page.get_by_role("link", name="Другое")).to_have_count(0)
    page.get_by_role("link", name="Какие анализы купить").click()
    page.get_by_label("Your comment").fill("I will try one neighbour.")
    page.get_by_role("button", name="Add a comment").click()
    expect(page.locator("#comments")).to_contain_text("I will try one neighbour.")
    page.get_by_role("link", name="Repeat with changes").click()
    knn = page.locator(".method[data-key=knn]")
    knn.get_by_text("Settings").click()
    knn.locator("[name='params.n_neighbors']").fill("1")
    press_compare(page)

    newest = ok(api.get(f"/experiments/{ok(api.get('/experiments'))['items'][0]['id']}"))
    assert newest["author"] != first["author"]
    assert newest["plan"] == first["plan"]
    assert [result["label"] for result in newest["results"]] == [
        "Nearest neighbours (Neighbours: 1)",
        "Majority class",
    ]
