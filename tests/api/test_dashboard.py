import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tandem.kit.chrome import CHROME_FLAGS, find_chrome
from tests.support.server import ADMIN, eventually, unique, write_files

SCREENS = [
    "overview",
    "packages",
    "packages/coding",
    "proposals",
    "deciders",
    "try",
    "documents",
    "journal",
    "memories",
]
MARKUP = "<img src=x onerror=window.ran=1><script>window.ran=1</script> [link](javascript:window.ran=1)"


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chrome(), args=CHROME_FLAGS)


@pytest.fixture
def page(browser, proxy):
    """Signed in by keyboard. The content security policy is off, so that the page's own escaping is what is tested."""
    page, errors = browser.new_page(base_url=proxy.url, bypass_csp=True), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto("/dashboard")
    expect(page.get_by_label("Admin token")).to_be_focused()
    page.keyboard.type(f"{ADMIN}\n")
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    yield page
    assert errors == []


def visit(page, screen):
    page.goto(f"/dashboard#/{screen}")
    page.reload()
    page.locator("main[aria-busy=false] h1").first.wait_for()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_the_printed_link_signs_in_once_and_every_screen_fits_a_phone(browser, proxy):
    link = eventually(lambda: re.search(r"http\S+sign-in\S+", proxy.log.read_text()))[0]
    page, complaints = browser.new_page(base_url=proxy.url, viewport={"width": 390, "height": 800}), []
    page.on("console", lambda message: complaints.append(message.text))
    assert "default-src 'none'" in page.goto(link).headers["content-security-policy"]
    (cookie,) = page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    for screen in SCREENS:
        visit(page, screen)
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, screen
    assert complaints == []
    other = browser.new_page()
    other.goto(link)
    expect(other.get_by_label("Admin token")).to_be_visible()


def test_an_edit_is_counted_checked_kept_through_a_conflict_saved_and_restored(page, proxy):
    visit(page, "packages/writing")
    page.get_by_label("Markdown").fill("Call http://localhost:1/v1/laya")
    expect(page.get_by_text("~9 / 150 tokens")).to_be_visible()
    press(page, "Review changes")
    expect(page.get_by_role("alert")).to_contain_text("literal address")
    page.get_by_label("Markdown").fill("Rhyme.")
    press(page, "Review changes")
    expect(page.locator(".added")).to_have_text("+Rhyme.")
    proxy.save("packages", lambda document: document["packages"]["plan"].update(text="Meanwhile."))
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Your text is kept")
    press(page, "Review changes")
    page.get_by_label("Note").fill("For poems")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved as version")).to_be_visible()
    packages = proxy.read("documents/packages")["document"]["packages"]
    assert (packages["writing"]["text"], packages["plan"]["text"]) == ("Rhyme.", "Meanwhile.")
    visit(page, "packages")
    expect(page.get_by_text("For poems")).to_be_visible()
    press(page, "Restore")
    press(page, "Save")
    eventually(lambda: proxy.read("packages/writing")["text"] != "Rhyme.")
    page.get_by_label("Search").fill("rotating globe")
    expect(page.locator("tbody a").first).to_have_text("threejs-scene")


def test_a_skill_and_its_reference_are_shown_rendered(page):
    visit(page, "packages/sql-queries")
    expect(page.locator(".markdown li code").first).to_have_text("IS NULL")
    expect(page.locator(".markdown pre").first).to_contain_text("import sqlite3")


def test_markup_in_skills_proposals_memories_and_answers_never_runs(page, proxy, backend, skills_folder):
    write_files(
        skills_folder, {"sly/SKILL.md": f"---\ndescription: {MARKUP}\n---\n{MARKUP}\n\n## Reference\n\n{MARKUP}"}
    )
    blocks = (
        f"<tandem_memory {attributes}>\ntitle: {MARKUP}\n\n{MARKUP}</tandem_memory>"
        for attributes in ('op="add"', 'op="propose" name="plan"')
    )
    backend.script, backend.default = ["".join(blocks)], MARKUP
    proxy.chat(unique("Hello"))
    eventually(lambda: proxy.http.get("/v1/library/sly").is_success)
    for screen, button in {"packages/sly": None, "try": "Run", "memories": None, "proposals": None}.items():
        visit(page, screen)
        if button:
            page.get_by_label("Prompt").fill("Write a poem about rain.")
            press(page, button)
            expect(page.locator("pre", has_text="<tandem_note>")).to_be_visible()
        expect(page.locator("main")).to_contain_text("<img src=x")
        assert page.evaluate("[window.ran, document.querySelector('main img, main script, a[href^=javascript]')]") == [
            None,
            None,
        ]
    press(page, "Apply")
    eventually(lambda: proxy.read("packages/plan")["text"] == MARKUP)
    visit(page, "memories")
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Delete")
    expect(page.locator("main")).not_to_contain_text("<img")


def test_asking_a_decider_a_bad_document_and_a_server_that_is_gone(page):
    visit(page, "deciders")
    page.get_by_label("Choices").fill("dog, car")
    page.get_by_label("Text", exact=True).fill("A puppy barks.")
    press(page, "Ask")
    expect(page.locator("main strong")).to_have_text("dog")
    visit(page, "documents/roles")
    page.get_by_label("roles, as JSON").fill('{"roles": {}, "colour": 1}')
    press(page, "Review changes")
    expect(page.get_by_role("alert")).to_contain_text("roles.colour")
    page.route("**/v1/**", lambda route: route.abort())
    page.get_by_role("link", name="Journal").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
