import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.tables import INPUTS, csv_of

pytestmark = pytest.mark.slow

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


def test_apply_takes_every_pending_change(page, api):
    page.goto(f"/datasets/{api.upload(INPUTS / 'zero_means_gap.csv')['id']}")

    page.get_by_label("Role of preg").select_option("Ignored")
    page.get_by_text("Mark gaps in one column").click()
    page.get_by_label("In the column").fill("glucose")
    page.get_by_label("A gap is written as").fill("0")
    page.get_by_label("Gap words").fill("98.63")
    page.get_by_role("button", name="Apply").first.click()

    expect(page.locator("main > header")).to_contain_text("29 rows · 1 feature · 2 classes · 4 gaps")


def test_warnings_carry_their_answers(page, api):
    mostly_coded = "\n".join(
        ["days,age", *(f"{-9 if at < 17 else at},{at * 7 % 30 + 0.5}" for at in range(30))]
    )
    for source, answer, result in (
        (mostly_coded, "Read these values as gaps", "17 gaps"),
        (INPUTS / "hidden_rows.xlsx", "Leave them out", "40 rows"),
        (INPUTS / "target_named_class.csv", "Predict “survived”", "2 classes"),
    ):
        page.goto(f"/datasets/{api.upload(source)['id']}")
        page.get_by_role("button", name=answer).click()
        expect(page.locator("main > header")).to_contain_text(result)
        expect(page.get_by_role("button", name=answer)).to_have_count(0)


def test_a_code_may_be_kept_as_a_number_and_a_price_be_made_the_target(page, api):
    rows = [f"{at * 7 % 30 + 0.5},{-999 if at < 2 else at * 11 % 17 + 20.5}" for at in range(30)]
    table = api.upload("\n".join(["price,age", *rows]))
    page.goto(f"/datasets/{table['id']}")
    expect(page.locator("main > header")).to_contain_text("2 gaps")

    page.get_by_role("button", name="Keep it as a number").click()
    expect(page.get_by_text("In “age”, no number is a gap")).to_be_visible()
    page.get_by_role("button", name="Predict “price”").click()

    expect(page.get_by_role("heading", name="Target", exact=True)).to_be_visible()


def test_a_header_line_may_lie_deep_and_belongs_to_its_sheet(page, api, tmp_path):
    frame = pd.DataFrame({"a": np.arange(12) / 4, "b": np.arange(12) / 8, "class": ["x", "y"] * 6})
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        frame.to_excel(book, sheet_name="Deep", startrow=39, index=False)
        frame[:10].to_excel(book, sheet_name="Plain", index=False)
    page.goto(f"/datasets/{api.upload(tmp_path / 'two.xlsx')['id']}")

    page.get_by_label("Header line").fill("40")
    apply(page, 2)
    page.get_by_label("Sheet").select_option("Plain")
    apply(page, 3)

    expect(page.locator("main > header")).to_contain_text("10 rows · 2 features · 2 classes")


def test_any_column_of_a_wide_table_may_be_the_target(page, api):
    columns = {f"f{at}": [at, 2.5, 1.5, 7.25] for at in range(1100)} | {"f1050": "ppqq"}
    page.goto(f"/datasets/{api.upload(csv_of(**columns))['id']}")

    menu = page.locator("[name='options.target']")
    menu.focus()
    menu.select_option(label="f1050")
    apply(page, 2)

    expect(page.locator("main > header")).to_contain_text("2 classes")


def test_a_filter_takes_values_as_the_page_shows_them(page, api):
    text = csv_of(x=np.arange(8) / 7, site=["a; b", "c"] * 4, label=["ill", "mild", "well", "well"] * 2)
    page.goto(f"/datasets/{api.upload(text)['id']}")
    page.get_by_label("New name of mild").fill("ill")
    apply(page, 2)
    page.get_by_text("Filter the rows").click()

    for version, (column, value, rows) in enumerate([("label", "ill", 4), ("site", "a; b", 2)], start=3):
        page.get_by_label("Column", exact=True).fill(column)
        page.get_by_label("Values").fill(value)
        apply(page, version)
        expect(page.locator("main > header")).to_contain_text(f"{rows} rows")


def test_the_key_of_a_labels_file_is_shown_and_changed(page, api):
    page.goto(f"/datasets/{api.upload(INPUTS / 'numbered_samples.tsv')['id']}")
    page.get_by_text("Take the classes from another file").click()
    page.get_by_label("Labels file").set_input_files(INPUTS / "numbered_samples_labels.csv")

    expect(page.get_by_label("Joined by").locator("option:checked")).to_have_text("sample_id (auto)")
    page.get_by_label("Joined by").select_option("No")
    apply(page, 3)
    expect(page.get_by_text("joined by its column “No”")).to_be_visible()
