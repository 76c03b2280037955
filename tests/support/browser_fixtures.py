"""Real Chromium. A test fails if a page logs an error or asks another host for anything."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from intan_app.team.accounts.identity import SESSION_COOKIE
from tests.support.needs import program

DESKTOP = {"width": 1440, "height": 900}
PATIENCE_MS = 300_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    # The shell has no window of its own to draw, and takes half the time.
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--process-per-site"])


@pytest.fixture(scope="session")
def warm_context(browser, site):
    """Its pages share a process that has compiled Plotly, which would take each test a second."""
    context = browser.new_context(base_url=site.url, viewport=DESKTOP)
    context.new_page().goto("/healthz")  # Keeps the process alive.
    return context


@pytest.fixture
def open_page(browser, warm_context, site):
    """``open_page(url)`` is a stranger's page; ``open_page(api)`` is signed in as that client's user."""
    contexts, faults = [], []

    def note_console(message):
        # Chromium also logs each refusal that the page goes on to show at its field.
        if message.type == "error" and not (
            "status of 4" in message.text and "/api/" in message.location["url"]
        ):
            faults.append(f"{message.text} {message.location['url']}")

    def note_request(request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            faults.append(f"A request to {request.url}")

    def open_page(who, **options):
        url = getattr(who, "site_url", who)
        if url == site.url and not options and warm_context not in contexts:
            context = warm_context
        else:
            context = browser.new_context(base_url=url, **{"viewport": DESKTOP, **options})
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        if who is not url:
            context.add_cookies([{"name": SESSION_COOKIE, "value": who.session, "url": url}])
        page = context.new_page()
        page.on("console", note_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", note_request)
        return page

    yield open_page
    for context in contexts:
        if context is warm_context:
            for page in context.pages[1:]:
                page.close()
            context.clear_cookies()
        else:
            context.close()
    assert faults == []


@pytest.fixture
def page(open_page, api):
    """Signed in as the user of ``api``."""
    return open_page(api)
