"""Markup and formulas in every name, label and comment, on every page."""

import csv
import io
import re
from urllib.parse import urlencode

import openpyxl
import pytest

from tests.support.browsing import open_everything
from tests.support.furnished import furnish
from tests.support.site import ok
from tests.support.tour import pages

pytestmark = pytest.mark.slow

# A spreadsheet's formula, HTML that Plotly would obey too, and the syntax of three kinds of template.
MARKUP = "=1+1\"'><b id=zq>{{7*7}}%{x}$a$"
# Where a tag was obeyed, it is missing from the text; where a template was, its value stands there.
OBEYED = re.compile(r"""=1\+1"'>[^<…]|<b id=zq>49|{{7\*7}}[^%…]""")


@pytest.fixture(scope="module")
def marked(site):
    api = site.new_user(f"{MARKUP} me", admin=True)
    return api, furnish(site, api, lambda text: f"{MARKUP} {text}")


def look(page, path):
    """The page's text, once its charts are drawn."""
    open_everything(page, path)
    text = page.locator("body").inner_text() + "\n".join(page.locator(".chart text").all_text_contents())
    assert (page.locator("#zq").count(), OBEYED.findall(text)) == (0, []), path
    return text


def test_markup_is_shown_as_typed_on_every_page(marked, open_page):
    api, ids = marked
    page, paths = open_page(api), [*pages(api, ids), "/history?" + urlencode({"q": MARKUP})]

    seen = "".join(look(page, path) for path in paths)

    typed = (
        "Проект",
        "table",
        "class",
        "ill",
        "label",
        "first",
        "note",
        "т",
        "comment",
        "stream",
        "token",
        "p1",
    )
    assert [text for text in typed if f"{MARKUP} {text}" not in seen] == []


def test_markup_is_shown_as_typed_to_a_stranger_with_a_link(marked, open_page):
    api, ids = marked
    page = open_page(api.site_url)
    invitation = ok(api.post(f"/projects/{ids['projects']}/invitations", json={}))["link"]

    assert f"{MARKUP} Проект" in look(page, invitation)
    assert f"{MARKUP} first" in look(page, ok(api.post(f"/experiments/{ids['experiments']}/shares"))["link"])
    assert page.locator(".chart text", has_text=f"{MARKUP} label").count() > 0


def test_no_exported_cell_is_a_formula(marked):
    api, ids = marked
    paths = [f"/datasets/{ids['datasets']}/export", f"/predictions/{ids['predictions']}/export"]
    paths += [
        f"/experiments/{ids['experiments']}/exports/{name}" for name in ("scores", "splits", "predictions")
    ]

    for path in paths:
        sheet = openpyxl.load_workbook(io.BytesIO(api.get(path, params={"format": "xlsx"}).content)).active
        assert {cell.data_type for row in sheet for cell in row if MARKUP in str(cell.value)} == {"s"}, path
        text = api.get(path, params={"format": "csv"}).content.decode("utf-8-sig")
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row if MARKUP in cell]
        assert cells, path
        assert not any(cell.startswith("=") for cell in cells), path
