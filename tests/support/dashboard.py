"""Short ways to use the dashboard."""

from playwright.sync_api import expect


def visit(page, screen):
    page.goto(f"/dashboard#/{screen}")
    page.reload()
    page.locator("main[aria-busy=false] h1").first.wait_for()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def save(page, button="Review changes"):
    press(page, button)
    press(page, "Save")
    expect(page.get_by_text("Saved as version").last).to_be_visible()


def type_json(page, text):
    page.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
