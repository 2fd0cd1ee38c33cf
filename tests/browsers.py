"""Chromium, started once for each module that drives it."""

import shutil

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.recordings import require

PATIENCE_MS = 120_000


def launch(playwright, *flags):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=list(flags))


def watch(page, faults, policy="Policy"):
    """Adds each script error to `faults`, and all that the site's policies block."""
    page.on("pageerror", lambda error: faults.append((page.url, error.message)))
    page.on("console", lambda line: policy in line.text and faults.append((page.url, line.text)))


def share_session(context, client, site):
    """Signs the browser in as whoever the test client is."""
    name = settings.SESSION_COOKIE_NAME
    context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site}])


@pytest.fixture(scope="module")
def playwright():
    require(shutil.which("chromium"), "Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    # Playwright keeps an event loop in this thread, which Django would take for an async view.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as started:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    with launch(playwright) as chromium:
        yield chromium


@pytest.fixture
def tab(browser, live_server):
    """With no cookies and no storage. A fault that `watch` sees fails the test."""
    faults = []
    with browser.new_context(base_url=live_server.url) as context:
        context.set_default_timeout(PATIENCE_MS)
        watch(page := context.new_page(), faults)
        yield page
        # So that no goodbye reaches the database while it is being emptied.
        context.set_offline(True)
    assert faults == []
