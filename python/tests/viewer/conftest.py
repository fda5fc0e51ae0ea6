import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from support import PATIENCE, command

# Otherwise Chromium calls home.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert chromium, "these tests need chromium on PATH, or its path in CHROMIUM"
    expect.set_options(timeout=1000 * PATIENCE / 6)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser):
    """A page on which any exception, dialog or breach of its policy fails the test."""
    faults = []

    def heed(message):
        if message.type == "error" and "the server responded with" not in message.text:
            faults.append(message.text)

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: faults.append(dialog.dismiss() or dialog.message))
        page.on("console", heed)
        yield page
    assert faults == []


@pytest.fixture
def show(page):
    """Runs a verb, and opens the page that it writes, with the network off."""

    def show(*words, given=()):
        command(*words, "-o", "page.html", given=given)
        page.context.set_offline(True)
        page.goto(Path("page.html").absolute().as_uri())

    return show
