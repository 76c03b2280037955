"""A wide workbook with three rows per patient: the best method, new patients, and a colleague."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.browsing import compare_with_defaults, drop_file

GENES = [f"gene {number}" for number in range(200)]
TELLING = GENES[:3]


def measured(ill, random):
    values = random.normal(size=(len(ill), len(GENES)))
    values[:, : len(TELLING)] += 4 * ill[:, None]
    return values


def workbook(table):
    file = io.BytesIO()
    table.to_excel(file, index=False)
    return file.getvalue()


@pytest.mark.slow
def test_from_a_workbook_to_predictions_and_a_shared_report(page, open_page, site):
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(20), 3)
    values = measured(np.arange(20) % 2, random)[patient] + random.normal(0, 0.2, (60, len(GENES)))
    table = pd.DataFrame(values.round(3), columns=GENES).astype(object)
    table.iloc[[4, 17, 40], 9] = "н/д"
    table.insert(0, "id", np.arange(1, 61))
    table.insert(1, "patient", [f"P{number:02}" for number in patient])
    table["diagnosis"] = np.array(["healthy", "ill"])[patient % 2]
    page.goto("/")

    drop_file(page, "genes.xlsx", workbook(table))
    compare_with_defaults(page)
    experiment = page.url
    expect(page.get_by_label("Verdict")).to_contain_text("better than guessing")
    expect(page.locator("#state")).to_contain_text("“patient”")
    expect(page.locator("#tab")).to_contain_text("Adjusted p")

    page.locator("#tab").get_by_role("link", name="Features").click()
    for gene in TELLING:
        expect(page.locator("#tab").get_by_text(gene, exact=True).first).to_be_attached()

    page.locator("#results tbody a").first.click()
    page.get_by_role("button", name="Use this model").click()
    expect(page.get_by_text("Drop a file of new objects")).to_be_visible()
    new = pd.DataFrame(measured(np.arange(10) % 2, random).round(3), columns=GENES)
    new.insert(0, "id", np.arange(101, 111))
    page.locator("input[type=file]").set_input_files(
        {"name": "new.xlsx", "mimeType": "", "buffer": workbook(new)}
    )
    rows = page.get_by_label("Predictions").locator("tbody tr")
    expect(rows).to_have_count(10)
    answers = [row.split() for row in rows.all_inner_texts()]
    assert [answer[:2] for answer in answers] == [
        [str(101 + row), ("healthy", "ill")[row % 2]] for row in range(10)
    ]
    assert all(0.5 <= float(answer[2]) <= 1 for answer in answers)

    page.goto(experiment)
    page.get_by_text("Share the report").click()
    page.get_by_role("button", name="Make a link").click()
    link = page.locator("[data-shows=link]")
    expect(link).to_contain_text("/shared/")
    colleague = open_page(site.url)
    colleague.goto(link.inner_text())
    expect(colleague.get_by_label("Verdict")).to_contain_text("better than guessing")
