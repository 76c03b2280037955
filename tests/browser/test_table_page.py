from playwright.sync_api import expect

from tests.support.tables import INPUTS, csv_of

MARKUP = "<img src=x onerror=alert(1)>"


def apply(page, version):
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("main > header")).to_contain_text(f"Version {version}")
    expect(page.get_by_role("link", name="Looks right")).to_be_visible()


def test_guesses_classes_and_rows_are_changed_on_the_page(page, api):
    first = api.upload(INPUTS / "excel_ru_cp1251.csv")
    page.goto(f"/datasets/{first['id']}")
    facts = page.locator("main > header")
    expect(facts).to_contain_text("30 rows · 5 features · 2 classes · 3 gaps")
    expect(page.get_by_label("Separator").locator("option:checked")).to_contain_text("Semicolon")
    page.locator(".chart").scroll_into_view_if_needed()
    expect(page.locator(".chart .point")).to_have_count(30)

    page.get_by_label("Gap words").fill("н/д; -; 9534,6")
    page.get_by_role("link", name="Looks right").click()
    expect(page.get_by_role("alert")).to_have_text("Apply or cancel this change first.")
    apply(page, 2)
    expect(facts).to_contain_text("4 gaps")

    page.get_by_text("Rename, merge or drop classes").click()
    page.get_by_label("New name of болен").fill(MARKUP)
    apply(page, 3)
    expect(page.get_by_role("table", name="Rows in each class")).to_contain_text(MARKUP)

    page.get_by_text("Filter the rows").click()
    page.get_by_label("Column", exact=True).fill("Пол")
    page.get_by_label("Values").fill("м")
    apply(page, 4)
    expect(facts).to_contain_text("19 rows")

    page.get_by_role("link", name="Version 1").click()
    expect(facts).to_contain_text("30 rows")
    expect(page.get_by_role("link", name="Open version 4")).to_be_visible()


def test_many_columns_are_found_and_changed_at_once(page, api):
    page.goto(f"/datasets/{api.upload(INPUTS / 'pure_noise_wide.csv')['id']}")

    page.get_by_label("Find a column").fill("f1")
    expect(page.get_by_text("1–50 of 111")).to_be_visible()
    page.get_by_label("Tick all").check()
    page.get_by_label("On every page").check()
    page.get_by_label("Role of the ticked").select_option("Ignored")
    apply(page, 2)
    expect(page.locator("main > header")).to_contain_text("389 features")

    page.get_by_label("Role of f2", exact=True).select_option("Id")
    apply(page, 3)
    expect(page.locator("main > header")).to_contain_text("388 features")


def test_a_refused_file_names_its_lines_and_offers_to_skip_them(page, api):
    page.goto(f"/projects/{api.project_id}")

    page.locator(".drop input").set_input_files(INPUTS / "ragged_rows.csv")
    expect(page.get_by_role("alert")).to_contain_text("line 6 has 5 fields")
    page.get_by_role("button", name="Skip these lines").click()

    expect(page.locator("main > header")).to_contain_text("10 rows")


def test_classes_are_taken_from_a_second_file(page, api):
    table = api.upload(csv_of(id="ABCD", **{MARKUP: [1.5, 2.5, 4, 7]}))
    page.goto(f"/datasets/{table['id']}")

    page.get_by_text("Take the classes from another file").click()
    labels = {"name": "labels.csv", "mimeType": "text/csv", "buffer": csv_of(id="DCBA", kind="ppqq").encode()}
    page.get_by_label("Labels file").set_input_files(labels)

    expect(page.locator("main > header")).to_contain_text("2 classes")
    expect(page.locator(".preview")).to_contain_text(MARKUP)
