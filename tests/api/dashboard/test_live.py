"""What is shown is whole, and keeps up with the server."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.support.backend import call
from tests.support.dashboard import press, visit
from tests.support.server import ADMIN, AGENT, SMALL, eventually, unique, user


def test_a_session_shows_every_result_its_model_whole_texts_and_new_turns(page, proxy, backend):
    commands = {"cat gone.txt": "cat: gone.txt: No such file or directory", "pytest | tail": "1 failed in 0.1s"}
    commands["./deploy"] = "Something went wrong."
    backend.script = [[call("bash", command=command) for command in commands]]
    words = " ".join(f"word{number}" for number in range(600))
    messages = [user(unique(f"Write a pytest fixture for a temporary database. {words} The end."))]
    reply = proxy.chat(messages, tools=AGENT)
    visit(page, f"session/{reply.headers['x-tandem-session']}")
    first = page.locator(".steps > li", has_text="The user wrote:")
    expect(first).to_contain_text(re.compile(r"characters are left out.*The end\.", re.DOTALL))
    expect(first).to_contain_text("backend:up/scripted")
    expect(first).not_to_contain_text("word300")
    press(page, "Show the whole texts")
    expect(first).to_contain_text(words)

    messages.append(answer := reply.json()["choices"][0]["message"])
    for one, result in zip(answer["tool_calls"], commands.values(), strict=True):
        messages.append({"role": "tool", "tool_call_id": one["id"], "content": result})
    backend.default = "They have failed."
    proxy.chat(messages, tools=AGENT)
    second = page.locator(".steps > li", has_text="Tools' results")
    for result in commands.values():
        expect(second).to_contain_text(f"bash gave:{result}")
    expect(second.get_by_text("bash failed")).to_have_count(2)
    expect(second.get_by_text("bash worked")).to_have_count(0)
    expect(first).to_contain_text(words)
    expect(page.get_by_text("The library was searched").first).to_be_visible()
    expect(page.locator("summary", has_text=re.compile(r"^\w+ \d+$"))).to_have_count(0)


def test_the_journal_has_new_rows_after_a_click_and_a_reload(page, proxy):
    def read(skill):
        proxy.http.get(f"/v1/library/{skill}")
        eventually(lambda: [row.get("packages") for row in proxy.rows("library")[:1]] == [[skill]])

    read("git")
    visit(page, "journal?kind=library")
    for skill, again in {"sql-queries": page.reload, "git": lambda: press(page, "Show new rows")}.items():
        page.locator("summary").first.click()
        read(skill)
        again()
        expect(page.locator("summary").first).to_have_text(f"The skill {skill} was read.")


def test_the_overview_has_a_backends_speed_and_keeps_the_focus(page, proxy, backend):
    def stalling(handler):
        handler.send_deltas({"content": "One "})
        while not backend.stalled.wait(0.05):
            handler.send_event({"choices": [{"delta": {"content": "more "}}]})
        handler.send_event({"choices": [{"delta": {}, "finish_reason": "stop"}]})

    proxy.chat(unique("Hello"))
    backend.default = stalling
    with ThreadPoolExecutor(1) as pool:
        pool.submit(proxy.chat, unique("Count."), {"X-Tandem": "raw"}, stream=True)
        try:
            expect(page.get_by_role("row", name="writing: ~")).to_contain_text(re.compile(r"~\d+\.\d"))
            expect(page.locator(".stats strong").nth(2)).to_have_text(re.compile(r"~\d"))
            latest = page.locator("section", has_text="Latest turns").locator(".scroll")
            latest.evaluate("box => { box.dataset.old = 1; box.focus(); }")
            expect(page.locator("[data-old]")).to_have_count(0)
            expect(latest).to_be_focused()
        finally:
            backend.stalled.set()


@pytest.mark.long
def test_an_unload_waits_in_sight_and_a_chat_that_waits_for_the_load_is_in_the_queue(browser, local):
    with browser.new_context(base_url=local.url) as context, ThreadPoolExecutor(1) as pool:
        page = context.new_page()
        page.goto("/")
        page.get_by_label("Admin token").fill(ADMIN)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        visit(page, "models")
        endless = {"messages": [user("Tell a story.")], "stream": True, "max_tokens": 2000, "ignore_eos": True}
        with local.http.stream("POST", "/v1/chat/completions", json=endless, headers={"X-Tandem": "raw"}):
            press(page, "Unload")
            expect(page.get_by_text("It is unloaded once its request has ended.")).to_be_visible()
            late = pool.submit(local.chat, unique("Say hello."), max_tokens=1)
            page.get_by_role("link", name="Overview").click()
            expect(page.get_by_role("row", name="waiting for the model to load")).to_contain_text(SMALL)
            expect(page.locator(".stats strong").nth(1)).to_have_text("1")
        visit(page, f"session/{late.result().raise_for_status().headers['x-tandem-session']}")
        expect(page.locator(".steps")).to_contain_text(SMALL)
