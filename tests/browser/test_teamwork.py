import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.site import ok


@pytest.mark.slow
def test_a_newcomer_is_invited_and_the_two_work_on_one_history(site, open_page):
    api = site.new_user(admin=True)
    table = api.upload(samples.patients())
    first = api.compare(table, "knn", name="Первый", repeats=2)
    api.compare(table, "logistic", name="Второй", repeats=2)
    owner, page = open_page(api), open_page(site.url)

    owner.goto(f"/projects/{api.project_id}/members")
    owner.get_by_role("button", name="Make a link").click()
    expect(owner.locator("[data-shows]")).to_contain_text("/join/")
    page.goto(owner.locator("[data-shows]").inner_text())
    page.get_by_label("Name").fill(f"guest of {api.name}")
    page.get_by_label("Password").fill("long enough")
    page.get_by_role("button", name="Make an account").click()
    page.get_by_role("link", name="Первый").click()

    page.get_by_label("Your comment").fill("Try more neighbours.")
    page.get_by_role("button", name="Add a comment").click()
    expect(page.locator("#comments")).to_contain_text("Try more neighbours.")
    page.get_by_text("Name, note and tags").click()
    page.get_by_label("Tags").fill("Статья, draft")
    page.get_by_role("button", name="Save the tags").click()
    page.get_by_role("link", name="Статья").click()
    expect(page.locator(".found > li")).to_have_count(1)
    page.get_by_label("Star", exact=True).click()
    expect(page.get_by_label("Star", exact=True)).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Tag").select_option("")
    page.wait_for_url("**/history?sort=newest")

    for name in ("Первый", "Второй"):
        page.get_by_role("checkbox", name=name).check()
    page.get_by_role("button", name="Side by side").click()
    page.get_by_role("button", name="Test the differences").click()
    expect(page.locator("#tests tbody tr")).to_have_count(3)

    page.goto(f"/experiments/{first['id']}")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Bundle").click()
    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes").click()
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_text("The trash is empty.")).to_be_visible()

    page.goto(f"/projects/{api.project_id}")
    page.get_by_text("More", exact=True).click()
    page.get_by_label("Import a bundle").set_input_files(download.value.path())
    expect(page.get_by_text("These results came in a bundle")).to_be_visible()


@pytest.mark.slow
def test_a_page_opened_earlier_undoes_nobodys_work_and_shows_what_is_shared(api, page):
    path = f"/experiments/{api.compare(api.upload(samples.blobs(30)), 'knn', folds=2, repeats=1)['id']}"
    name, note = page.locator("[name=name]"), page.locator("[name=note]")
    save = page.get_by_role("button", name="Save", exact=True)

    page.goto(path)
    page.get_by_text("Name, note and tags").click()
    ok(api.patch(path, json={"note": "A colleague's"}))
    ok(api.put(f"{path}/tags", json={"tags": "theirs"}))
    page.get_by_label("Tags").fill("mine")
    page.get_by_label("Tags").blur()
    expect(page.get_by_label("Tags")).to_have_value("mine, theirs")
    name.fill("Renamed")
    save.click()
    expect(page.locator("h1")).to_have_text("Renamed")
    expect(note).to_have_value("A colleague's")

    page.get_by_text("Name, note and tags").click()
    ok(api.patch(path, json={"note": "Newer still"}))
    note.fill("Mine")
    save.click()
    expect(page.get_by_role("alert")).to_contain_text("Newer still")
    with page.expect_navigation():
        save.click()
    expect(page.locator("#state")).to_contain_text("Mine")

    page.get_by_text("Share the report").click()
    page.get_by_role("button", name="Make a link").click()
    expect(page.get_by_text("Shared", exact=True)).to_be_visible()
    assert ">Shared<" in api.get(f"{api.site_url}/history").text
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("Shared", exact=True)).to_have_count(0)


def test_a_control_goes_back_when_its_change_is_refused(api, page):
    page.goto(f"/projects/{api.project_id}/members")

    page.get_by_label(f"Role of {api.name}").select_option("viewer")

    expect(page.get_by_role("alert")).to_contain_text("A project needs an owner")
    expect(page.get_by_label(f"Role of {api.name}")).to_have_value("owner")
