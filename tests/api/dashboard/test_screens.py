"""The screens show what is so."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.support.dashboard import press, visit
from tests.support.server import AGENT, assistant, eventually, unique, user, write_files

SCREENS = [
    *("overview", "packages", "packages/coding", f"packages/{'long' * 16}", "classes", "classes/writing", "try"),
    *("proposals", "evals", "models", "deciders", "journal", "session/none", "memories", "documents", "guards"),
]
MARKUP = "<img src=x onerror=window.ran=1><script>window.ran=1</script> [link](javascript:window.ran=1)"


def test_the_printed_link_signs_in_once_and_every_screen_fits_a_phone(browser, proxy):
    link = eventually(lambda: re.search(r"http\S+sign-in\S+", proxy.log.read_text()))[0]
    page, complaints = browser.new_page(base_url=proxy.url, viewport={"width": 390, "height": 800}), []
    page.on("console", lambda message: "404" in message.text or complaints.append(message.text))
    assert "default-src 'none'" in page.goto(link).headers["content-security-policy"]
    (cookie,) = page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    for screen in SCREENS:
        visit(page, screen)
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, screen
    assert complaints == []
    page.close()
    other = browser.new_page()
    other.goto(link)
    expect(other.get_by_label("Admin token")).to_be_visible()
    other.close()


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
    press(page, "Delete")
    expect(page.locator("main")).not_to_contain_text("<img")


def test_search_finds_the_beginning_of_a_word_and_names_that_are_also_words(page, proxy, backend):
    facts = ["Will runs IT.\nAsk him first.", "The database is PostgreSQL."]
    backend.script = ["".join(f'<tandem_memory op="add">{fact}</tandem_memory>' for fact in facts)]
    proxy.chat(unique("Hello"))
    visit(page, "memories")
    for words, fact in {"Will": facts[0], "postgres": facts[1], "IT": facts[0]}.items():
        page.get_by_label("Search").fill(words)
        expect(page.locator("main h2").first).to_have_text(fact.partition("\n")[0])
    assert page.locator("p.lines").first.inner_text() == facts[0]
    assert proxy.read("memories", limit=1)["has_more"]
    visit(page, "packages")
    page.get_by_label("Search").fill("rotating globe")
    expect(page.locator("tbody a").first).to_have_text("threejs-scene")


def test_a_decider_gives_a_score_says_what_it_did_not_read_and_its_table_keeps_the_focus(page):
    visit(page, "deciders")
    page.get_by_label("Question").fill(" ")
    press(page, "Ask")
    expect(page.get_by_role("alert")).to_contain_text("must not be empty")
    page.get_by_label("Question").fill("Which is it?")
    page.get_by_label("Choices or levels").fill("dog, car")
    page.get_by_label("Text", exact=True).fill("A puppy barks. " * 800)
    page.get_by_role("combobox", name="Answer with").select_option("scale")
    page.get_by_role("combobox", name="Model").select_option("minilm")
    press(page, "Ask")
    expect(page.locator("main strong")).to_have_text("dog")
    expect(page.get_by_text(re.compile("It read .* of 12000 characters"))).to_be_visible()
    unload = page.get_by_role("button", name="Unload")
    unload.focus()
    unload.evaluate("button => (button.dataset.old = 1)")
    expect(page.locator("[data-old]")).to_have_count(0)
    expect(unload).to_be_focused()


def test_the_journal_filters_loosely_keeps_its_filter_and_its_rows(page, proxy):
    opening = [user(unique("Write a poem about rain."))]
    for messages in (opening, [*opening, assistant(), user("shorter")]):
        proxy.chat(messages, tools=AGENT)
    for _ in range(50):
        proxy.http.get("/v1/library/git")
    visit(page, "journal")
    page.route("**/journal?*before*", lambda route: route.abort())
    press(page, "Older")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("tbody tr")).to_have_count(50)
    page.get_by_label("Which contains").fill("RITI")
    page.reload()
    expect(page.locator("summary").first).to_contain_text("class: writing")
    page.get_by_label("From").fill("2999-01-01T00:00")
    expect(page.get_by_text("No rows match")).to_be_visible()
    page.get_by_label("From").fill("2000-01-01T00:00")
    page.locator("tbody a").first.click()
    expect(page.get_by_role("heading", name="A message")).to_have_count(2)
    expect(page.get_by_text("1 earlier note(s) replayed")).to_be_visible()


def test_a_running_answer_is_shown_and_can_be_stopped_on_a_phone(page, proxy, backend):
    def slow(handler):
        handler.send_deltas({"content": "One "})
        for word in ("two ", "three ", "four"):
            time.sleep(0.1)
            handler.send_event({"choices": [{"delta": {"content": word}}]})
        handler.stall()

    backend.default = slow
    overview = page.context.new_page()
    visit(overview, "overview")
    page.set_viewport_size({"width": 390, "height": 700})
    visit(page, "try")
    page.get_by_label("Prompt").fill("Count.")
    page.get_by_role("textbox", name="Tools").fill("count(to)")
    press(page, "Run")
    expect(overview.get_by_text("writing: ~").first).to_be_visible()  # a backend's pieces may be no tokens
    expect(page.get_by_role("button", name="Stop")).to_be_in_viewport()
    expect(page.get_by_text("One two").first).to_be_in_viewport()
    expect(page.get_by_text("running", exact=True).first).to_be_visible()
    assert backend.requests[0]["tools"][0]["function"]["name"] == "count"
    press(page, "Stop")
    expect(page.get_by_text("stopped", exact=True)).to_have_count(2)
    assert backend.hung_up.wait(5)
    overview.route("**/v1/**", lambda route: route.abort())
    expect(overview.get_by_role("alert")).to_contain_text("out of date")


def test_the_engines_queue_is_told_from_its_reading(local):
    with ThreadPoolExecutor(6) as pool:
        for _ in range(6):
            pool.submit(local.chat, unique("Tell a story."), {"X-Tandem": "raw"}, max_tokens=60, ignore_eos=True)
        eventually(
            lambda: (
                sorted(chat["state"] for chat in local.read("overview")["chats"]) == ["decode"] * 4 + ["waiting"] * 2
            )
        )
    assert {"waiting", "prefill", "decode"} <= {span["lane"] for span in local.read("overview")["timeline"]}


def test_the_journal_finds_one_minute_and_a_profile_and_keeps_its_place_on_back(page, proxy):
    for _ in range(60):
        proxy.chat(unique("Hello"), {"X-Tandem": "raw"})
    at = eventually(lambda: proxy.read("journal", profile="raw", kind="turn")["rows"])[0]["at"]
    minute = time.strftime("%Y-%m-%dT%H:%M", time.localtime(at))
    visit(page, f"journal?since={minute}&until={minute}")
    expect(page.locator("tbody tr").first).to_be_visible()
    visit(page, "journal?by=profile&words=raw")
    press(page, "Older")
    link = page.locator("tbody tr").nth(55).get_by_role("link")
    session = link.inner_text()
    link.click()
    expect(page.get_by_role("heading", name=f"Session {session}")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("link", name=session)).to_be_in_viewport()


def test_what_is_not_so_is_not_shown(page, proxy):
    visit(page, "classes/nonesuch")
    expect(page.get_by_text("There is no such class")).to_be_visible()
    result = {"package": "summarize", "model": "old", "text_sha256": "0" * 64, "verdict": "helps", "n": 9}
    result |= {"with": {"passed": 9}, "without": {"passed": 0}, "delta": 1, "interval": [0.5, 1]}
    proxy.admin.post("/v1/conductor/evals", json=result).raise_for_status()
    visit(page, "evals")
    expect(page.get_by_role("row", name="summarize").first).to_contain_text("stale")
    proxy.chat(unique("Write a pytest fixture for a temporary database."), tools=AGENT)
    eventually(lambda: any(row["pick"] and not row["given"] for row in proxy.rows("retrieval")))
    visit(page, "journal?kind=retrieval")
    expect(page.get_by_text("It was not given to the model.").first).to_be_visible()
    visit(page, "overview")
    after_a_restart = proxy.read("overview") | {"model": {"name": "another-model"}, "turns": None}
    page.route("**/v1/conductor/overview", lambda route: route.fulfill(json=after_a_restart))
    expect(page.get_by_text("another-model")).to_be_visible()
    expect(page.get_by_text("The store does not answer.")).to_be_visible()
