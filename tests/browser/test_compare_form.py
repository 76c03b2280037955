import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.browsing import press_compare, result_row
from tests.support.site import ok


@pytest.fixture
def form(page, api):
    """The Compare page with nothing ticked."""
    page.goto(f"/datasets/{api.upload(samples.patients())['id']}/compare")
    for tick in page.locator("[name=chosen]").all():
        if tick.is_checked():
            tick.uncheck()
    return page


def settings_of(page, key):
    row = page.locator(f".method[data-key={key}]").last
    row.get_by_text("Settings").click()
    return row


def request_of(page, button="Compare"):
    with page.expect_request(
        lambda request: request.method == "POST" and "estimate" not in request.url
    ) as sent:
        press_compare(page, button)
    return sent.value.post_data_json


@pytest.mark.slow
def test_a_mistake_is_shown_at_its_field_and_loses_no_input(form):
    neighbours = settings_of(form, "knn").get_by_label("Neighbours How")
    neighbours.fill("0")
    form.get_by_label("Name of the experiment").fill("Kept")

    form.get_by_role("button", name="Compare", exact=True).click()

    field = form.locator(".field", has=form.locator("[aria-invalid]"))
    expect(field).to_contain_text("“Neighbours” must be between 1 and 1,000")
    expect(neighbours).to_be_focused()
    neighbours.fill("1,000")
    form.get_by_role("button", name="Compare", exact=True).click()
    expect(form.get_by_role("alert")).to_contain_text("not “1,000”")
    neighbours.fill("3")
    press_compare(form)
    expect(form.get_by_role("heading", level=1)).to_have_text("Kept")


@pytest.mark.slow
def test_lists_ranges_and_decimal_commas_become_sweeps_and_tuning(form):
    settings_of(form, "knn").get_by_label("Neighbours How").fill("1,3")
    logistic = settings_of(form, "logistic")
    logistic.get_by_label("Fit against simplicity").fill("0,01..10")
    logistic.get_by_label("With several values").select_option("tune")
    form.get_by_text("Preparation for all methods").click()
    form.locator("#common").get_by_label("Feature selection").select_option("anova")
    form.locator("#common [name='selector.params.n_features']").fill("2")
    form.get_by_text("Validation", exact=True).first.click()
    form.get_by_label("Repeats").fill("1")

    sent = {each.pop("algorithm"): each for each in request_of(form)["candidates"]}

    selector = {"algorithm": "anova", "params": {"n_features": 2}}
    assert sent["knn"] == {"params": {}, "selector": selector, "sweep": {"n_neighbors": [1, 3]}}
    assert sent["logistic"]["tune"] == {"C": {"low": 0.01, "high": 10, "steps": 5, "log": True}}


@pytest.mark.slow
def test_repeating_with_one_change_keeps_everything_else(page, api):
    candidates = [
        {"algorithm": "knn", "params": {"n_neighbors": 1}, "scaling": "rank", "label": "One"},
        {"algorithm": "knn", "selector": {"algorithm": "anova", "params": {"n_features": 1}}},
        {"algorithm": "tree", "tune": True},
    ]
    first = api.compare(api.upload(samples.patients()), *candidates, folds=3, repeats=1)
    page.goto(f"/experiments/{first['id']}")

    page.get_by_role("link", name="Repeat with changes").click()
    page.get_by_text("Validation", exact=True).first.click()
    page.get_by_label("Seed").fill("5")
    press_compare(page)

    second = ok(api.get(f"/experiments/{page.url.rsplit('/', 1)[1]}"))
    assert second["plan"] == first["plan"] | {"seed": 5}
    assert {each["label"] for each in second["results"]} == {each["label"] for each in first["results"]}


@pytest.mark.slow
def test_a_method_is_added_to_a_finished_experiment(page, api):
    page.goto(f"/experiments/{api.compare(api.upload(samples.patients()), 'knn', repeats=1)['id']}")

    page.get_by_role("link", name="Add a method").click()
    page.locator(".method[data-key=logistic]").get_by_role("radio").check()
    press_compare(page, "Add and run")

    expect(page.locator("#results tbody tr")).to_have_count(3)
    expect(result_row(page, "Logistic regression")).to_be_visible()


def test_values_parted_by_spaces_are_swept_and_never_run_together(form):
    settings_of(form, "knn").get_by_label("Neighbours How").fill("1 3 9")
    settings_of(form, "logistic").get_by_label("Fit against simplicity").fill("1 000")
    form.get_by_text("Validation", exact=True).first.click()
    form.get_by_label("Repeats").fill("1 2")

    with form.expect_request(lambda request: request.method == "POST") as sent:
        form.get_by_role("button", name="Compare", exact=True).click()

    asked = {each["algorithm"]: each for each in sent.value.post_data_json["candidates"]}
    assert (asked["knn"]["sweep"], asked["logistic"]["params"]) == ({"n_neighbors": [1, 3, 9]}, {"C": 1000})
    expect(form.get_by_label("Repeats")).to_have_attribute("aria-invalid", "true")


@pytest.mark.slow
def test_a_repeat_takes_a_new_shared_scaling_and_keeps_tables_that_have_newer_versions(page, api):
    training, test, other, its_test, _ = (
        api.upload(samples.patients(rows=40, seed=seed), f"{seed}.csv") for seed in range(5)
    )
    candidates = [{"algorithm": key, "scaling": "rank"} for key in ("knn", "lda")]
    tables = {"dataset_ids": [training["id"], other["id"]], "test_dataset_ids": [test["id"], its_test["id"]]}
    first = api.compare(training, *candidates, **tables)
    ok(api.post(f"/datasets/{test['id']}/versions?wait=300", json={"options": {"target": "ward"}}))
    page.goto(f"/experiments/{first['id']}/change")

    page.locator("#common").get_by_label("Scaling").select_option("minmax")
    sent = request_of(page)

    assert [each["scaling"] for each in sent["candidates"]] == ["minmax", "minmax"]
    assert {name: sent[name] for name in tables} == tables


def test_a_second_click_while_the_next_page_loads_makes_no_second_experiment(form):
    posts = []
    form.on("request", lambda request: request.url.endswith("/experiments") and posts.append(request))
    form.route("**/experiments/*", lambda route: route.fulfill(status=204))  # The page stays, as if slow.
    form.locator(".method[data-key=knn] [name=chosen]").check()

    with form.expect_response(lambda response: response.status == 204):
        form.get_by_role("button", name="Compare", exact=True).click()
    form.evaluate("document.getElementById('compare').requestSubmit()")
    form.evaluate("fetch('/healthz')")

    assert len(posts) == 1


@pytest.mark.slow
def test_the_wait_is_estimated_and_a_budget_says_what_it_costs(form):
    for key in ("auto", "logistic"):
        form.locator(f".method[data-key={key}] [name=chosen]").check()
    expect(form.locator("#estimate")).to_contain_text("Estimated time")

    form.locator("#plan summary").first.click()
    form.get_by_label("Repeats").fill("20")
    form.get_by_label("Time budget").fill("5")
    form.get_by_label("Time budget").blur()

    expect(form.locator("#estimate")).to_contain_text("left out: Auto")
