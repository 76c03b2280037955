"""Every page, as different people meet it."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browsing import open_everything
from tests.support.furnished import furnish
from tests.support.own_algorithms import EXAMPLES
from tests.support.tour import pages

ENGLISH_PHRASE = re.compile(r"\b[A-Za-z][a-z]+ [a-z]{2,} [a-z]{2,}\b")
DECIMAL_POINT = re.compile(r"\d\.\d")
NUMBERS = "td.numeric, .xtick, .ytick"
OWN_TEXT = """() => {
  const copy = document.body.cloneNode(true);
  const foreign = "pre, code, script, style, textarea, cite, [lang=en]";
  copy.querySelectorAll(foreign).forEach((each) => each.remove());
  const hints = [...copy.querySelectorAll("*")].flatMap((each) =>
    ["title", "aria-label", "placeholder"].map((name) => each.getAttribute(name)));
  return [copy.textContent, ...hints].join("\\n");
}"""


@pytest.fixture(scope="module")
def furnished(site):
    api = site.new_user(admin=True)
    return api, pages(api, furnish(site, api, name=str.upper))  # So that no name reads as an English phrase.


@pytest.mark.slow
def test_in_russian_on_a_phone_nothing_overflows_or_stays_english(furnished, open_page):
    api, paths = furnished
    page, faults = open_page(api, locale="ru-RU", viewport={"width": 390, "height": 800}), []
    users_words = (EXAMPLES / "centroid.py").read_text()

    for path in paths:
        open_everything(page, path)
        if (width := page.evaluate("document.documentElement.scrollWidth")) > 390:
            faults.append(f"{path} is {width} px wide")
        english = ENGLISH_PHRASE.findall(page.evaluate(OWN_TEXT))
        faults += [f"{path} says {phrase!r}" for phrase in english if phrase not in users_words]
        numbers = page.locator(NUMBERS).all_text_contents()
        faults += [f"{path} shows {number!r}" for number in numbers if DECIMAL_POINT.search(number)]

    assert faults == []


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(furnished, open_page, scheme):
    api, paths = furnished
    page, faults = open_page(api, color_scheme=scheme), []

    for path in paths:
        open_everything(page, path)
        found = Axe().run(page).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        faults += [f"{path}: {each['id']} at {each['nodes'][0]['target']}" for each in serious]

    assert faults == []


def test_the_language_switch_overrides_the_browser_and_is_remembered(api, open_page):
    page = open_page(api, locale="ru-RU")
    page.goto("/")
    expect(page.locator("html")).to_have_attribute("lang", "ru")

    page.get_by_role("button", name="English").click()
    page.get_by_role("link", name="Methods").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Methods")
