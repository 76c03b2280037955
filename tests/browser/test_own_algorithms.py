import pytest
from playwright.sync_api import expect

from tests.support import needs, samples
from tests.support.browsing import press_compare, result_row
from tests.support.own_algorithms import allow_code, class_scores
from tests.support.site import ok

pytestmark = pytest.mark.slow


def download(page, link, folder):
    with page.expect_download() as started:
        page.get_by_role("link", name=link, exact=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def upload(page, path):
    before = page.url
    page.wait_for_load_state()
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_url(lambda url: url != before)
    return page.get_by_label("Check")


def test_the_template_and_the_perl_example_score_exactly_as_the_built_in_method(site, api, page, tmp_path):
    needs.program("perl")
    table = api.upload(samples.patients())
    page.goto(f"/projects/{api.project_id}")
    page.get_by_role("link", name="Own algorithms").click()
    expect(page.locator("main")).to_contain_text("whom an administrator has allowed")
    allow_code(site, api)
    page.reload()
    template, perl = (download(page, link, tmp_path) for link in ("Classifier", "Example in Perl"))

    expect(upload(page, perl)).to_contain_text("It passed the check")
    page.get_by_role("link", name="Own algorithms").click()
    source = template.read_text()
    template.write_text(source.replace("np.unique", "np.uniq"))
    expect(upload(page, template)).to_contain_text("self.classes_ = np.uniq(y)")
    template.write_text(source)
    expect(upload(page, template)).to_contain_text("It passed the check")

    page.get_by_role("link", name=table["name"]).click()
    expect(page.get_by_role("checkbox", name="centroid v2")).to_be_checked()
    page.locator("summary", has_text="more methods").click()
    for row in page.locator(".method:has([name=chosen]:checked):not([data-key^=upload])").all()[::-1]:
        row.locator("[name=chosen]").click()
    for name in ("centroid-perl v1", "Nearest centre"):
        page.get_by_role("checkbox", name=name).first.check()
    page.locator("summary", has_text="Validation").click()
    page.locator("[name=repeats]").fill("2")
    press_compare(page)

    results = {each["label"]: each for each in ok(api.get(page.url.removeprefix(site.url)))["results"]}
    built_in = results["Nearest centre"]
    for label in ("centroid v2", "centroid-perl v1"):
        assert class_scores(results[label]) == class_scores(built_in)
        expect(result_row(page, label)).to_contain_text(
            f"{built_in['scores']['balanced_accuracy']['mean']:.3f}"
        )


def test_predictions_made_on_the_downloaded_splits_join_the_experiment(api, page, tmp_path):
    table = api.upload(samples.patients())
    page.goto(f"/experiments/{api.compare(table, 'knn', folds=3, repeats=1)['id']}")
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Upload results").click()
    header, *rows = download(page, f"Splits of {table['name']}", tmp_path).read_text("utf-8-sig").split()
    answers = [f"{row},{'healthy' if int(row.split(',')[0]) % 2 else 'ill'}" for row in rows]
    (file := tmp_path / "oracle.csv").write_text("\n".join([f"{header},class", *answers]))

    upload(page, file).get_by_role("link", name="Open the experiment").click()

    expect(result_row(page, "oracle v1 (external)")).to_contain_text("1.000")
    page.get_by_role("link", name="Repeat with changes").click()
    expect(page.get_by_text("these are left out")).to_contain_text("oracle v1")
