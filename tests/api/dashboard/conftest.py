import pytest
from playwright.sync_api import expect, sync_playwright

from tandem.kit.chrome import CHROME_FLAGS, find_chrome
from tests.support.server import ADMIN


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chrome(), args=CHROME_FLAGS)


@pytest.fixture
def page(browser, proxy):
    """Signed in by keyboard. The content security policy is off, so that the page's own escaping is what is tested."""
    with browser.new_context(base_url=proxy.url, bypass_csp=True) as context:
        context.set_default_timeout(10_000)
        errors = []
        context.on("weberror", lambda thrown: errors.append(thrown.error))
        context.on("dialog", lambda dialog: dialog.accept())
        page = context.new_page()
        page.goto("/")
        expect(page.get_by_label("Admin token")).to_be_focused()
        page.keyboard.type(f"{ADMIN}\n")
        expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        yield page
    assert errors == []
