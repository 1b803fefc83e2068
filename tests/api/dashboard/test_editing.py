"""Nothing that the owner types is lost, and nothing is saved unasked."""

import json

import httpx
from playwright.sync_api import expect

from tests.support.dashboard import press, save, type_json, visit
from tests.support.server import ADMIN, eventually, unique


def change(proxy, name, **fields):
    proxy.save("packages", lambda document: document["packages"][name].update(fields)).raise_for_status()


def test_an_edit_is_checked_merged_with_others_saved_and_restored_alone(page, proxy):
    visit(page, "packages/writing")
    page.get_by_label("Markdown").fill("Call http://localhost:1/v1/laya")
    expect(page.get_by_text("~9 / 150 tokens")).to_be_visible()
    press(page, "Review changes")
    expect(page.get_by_role("alert")).to_contain_text("literal address")
    page.get_by_label("Markdown").fill("Rhyme.")
    press(page, "Review changes")
    expect(page.locator(".added")).to_have_text("+Rhyme.")
    change(proxy, "writing", max_tokens=151)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("saved meanwhile")
    page.get_by_label("Note").fill("For poems")
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell", name="For poems")).to_be_visible()
    expect(page.get_by_label("Token limit")).to_have_value("151")
    change(proxy, "plan", text="Meanwhile.")
    page.get_by_label("Description").fill("A draft.")
    press(page, "Restore")
    press(page, "Save")
    eventually(lambda: proxy.read("packages/writing")["text"] != "Rhyme.")
    assert (proxy.read("packages/plan")["text"], proxy.read("packages/writing")["max_tokens"]) == ("Meanwhile.", 151)
    expect(page.get_by_label("Description")).to_have_value("A draft.")


def test_two_tabs_keep_both_their_classes_and_a_real_conflict_is_shown(page, proxy):
    tabs = {"law": page, "food": page.context.new_page()}
    for name, tab in tabs.items():
        visit(tab, f"classes/{name}")
        tab.get_by_label("Description").fill(f"questions about {name}")
    for tab in tabs.values():
        save(tab)
    assert {"law", "food"} <= proxy.read("documents/router")["document"]["classes"].keys()
    page.get_by_label("Description").fill("mine")
    proxy.save("router", lambda document: document["classes"]["law"].update(description="theirs"))
    press(page, "Review changes")
    expect(page.get_by_role("alert")).to_contain_text("theirs")
    expect(page.get_by_role("button", name="Save over theirs")).to_be_visible()
    press(tabs["food"], "Delete")
    press(tabs["food"], "Save")
    eventually(lambda: "food" not in proxy.read("documents/router")["document"]["classes"])


def test_a_draft_outlasts_screens_reloads_sign_ins_and_a_save_in_flight(page, proxy):
    visit(page, "packages/writing")
    text = page.get_by_label("Markdown")
    text.fill("First.")
    visit(page, "journal")
    page.locator("#drafts a").click()
    expect(text).to_have_value("First.")
    (cookie,) = page.context.cookies()
    with httpx.Client(base_url=proxy.url, cookies={cookie["name"]: cookie["value"]}, trust_env=False) as copy:
        assert copy.get("/v1/conductor/actors").status_code == 200
        httpx.delete(f"{proxy.url}/dashboard/session", cookies=dict(copy.cookies), trust_env=False)
        assert copy.get("/v1/conductor/actors").status_code == 401
    if not page.get_by_label("Admin token").is_visible():
        page.get_by_role("button", name="Review changes").dispatch_event("click")
    page.get_by_label("Admin token").fill(ADMIN)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Review changes")
    expect(page.get_by_label("Note")).to_be_focused()  # or the review takes the focus in the middle of the typing below
    held = []
    page.route("**/conductor/documents", lambda route: held.append(route), times=1)
    press(page, "Save")
    text.fill("Second.")
    held[0].continue_()
    expect(page.get_by_text("Saved as version")).to_be_visible()
    expect(text).to_have_value("Second.")
    assert proxy.read("packages/writing")["text"] == "First."


def test_a_package_is_added_tried_as_a_draft_put_on_a_class_and_deleted_without_json(page, proxy, backend):
    visit(page, "packages")
    page.get_by_label("A new package's name").fill("house-style")
    press(page, "Add a package")
    page.get_by_label("Markdown").fill("Never rhyme.")
    save(page)
    expect(page.get_by_text("It reaches no prompt. No class has it.")).to_be_visible()
    page.get_by_role("combobox", name="writing").select_option("core")
    page.get_by_role("link", name="Try a prompt against this draft").click()
    page.get_by_label("Prompt").fill("Write a poem about rain.")
    press(page, "Run")
    expect(page.locator("pre", has_text="Never rhyme.")).to_be_visible()
    expect(page.get_by_text("finished", exact=True)).to_have_count(2)
    assert sum("Never rhyme." in json.dumps(request) for request in backend.requests) == 1
    assert "house-style" not in proxy.explain("Write a poem about rain.")["packages"]
    visit(page, "packages/house-style")
    save(page)
    expect(page.get_by_text("In every chat of the class writing.")).to_be_visible()
    press(page, "Delete")
    press(page, "Save")
    expect(page.get_by_text("There is no such package")).to_be_visible()
    assert "house-style" not in json.dumps(proxy.read("documents/router"))


def test_the_json_editor_names_lines_repeated_keys_and_a_skill_that_would_come_back(page, proxy):
    visit(page, "documents/deciders")
    for text, said in {
        '{"deciders": {\n"a" 1}}': "line 2",
        '{"deciders": {}, "deciders": {}}': "there twice",
        '{"deciders": {"a b": {"load": "off"}}}': "a name has only letters",
    }.items():
        type_json(page, text)
        press(page, "Review changes")
        expect(page.locator("main .error")).to_contain_text(said)
        expect(page.locator("main .error")).to_be_in_viewport()
    type_json(page, '{"deciders": {"other": {"load": "off"}}}')
    visit(page, "documents/deciders")
    save(page)
    assert list(proxy.read("documents/deciders")["document"]["deciders"]) == ["other"]
    change(proxy, "git", enabled=False)
    document = proxy.read("documents/packages")["document"]
    del document["packages"]["git"]
    checked = proxy.admin.post("/v1/conductor/documents/packages/check", json={"document": document}).json()
    assert "switched on again" in checked["warnings"][0]


def test_a_double_click_decides_one_proposal_which_can_still_be_read(page, proxy):
    texts = [unique("Advice") for _ in range(2)]
    for text in texts:
        body = {"package": "plan", "mode": "append", "title": "A title", "text": text}
        evidence = {"cases": 20, "gain": 0.3, "at_least": 0.1, "at_most": 0.5}
        proxy.admin.post("/v1/conductor/proposals", json=body | {"evidence": evidence}).raise_for_status()
    visit(page, "proposals")
    page.get_by_role("button", name="Reject").first.dblclick(delay=100)
    expect(page.get_by_text("It has been rejected")).to_have_count(1)
    statuses = {found["text"]: found["status"] for found in proxy.read("proposals")["proposals"]}
    assert [statuses[text] for text in texts] == ["pending", "rejected"]
    press(page, "Reject")
    expect(page.get_by_text("It has been rejected")).to_have_count(2)
    visit(page, "proposals")
    expect(page.get_by_text(texts[1])).to_be_visible()
    visit(page, "evals")
    expect(page.get_by_text("+30 points (+10 to +50)").first).to_be_visible()


def core_of(proxy, turn_class):
    return proxy.read("documents/router")["document"]["classes"][turn_class]["policy"]["core"]


def test_two_tabs_put_two_packages_on_one_class_and_a_kept_draft_follows_others(page, proxy):
    tabs = {"plan": page, "research": page.context.new_page()}
    for name, tab in tabs.items():
        visit(tab, f"packages/{name}")
        tab.get_by_role("combobox", name="writing").select_option("core")
    change(proxy, "plan", max_tokens=123)
    visit(page, "packages/plan")
    expect(page.get_by_label("Token limit")).to_have_value("123")
    for tab in tabs.values():
        save(tab)
    assert {"plan", "research"} <= set(core_of(proxy, "writing"))


def test_a_deleted_package_comes_back_to_its_classes_and_nobody_else_is_blamed(page, proxy):
    visit(page, "packages/writing")
    page.get_by_label("Description").fill("A draft.")
    save(page, "Delete")
    assert "writing" not in core_of(proxy, "writing")
    save(page, "Restore")
    eventually(lambda: "writing" in core_of(proxy, "writing"))
    expect(page.get_by_role("combobox", name="writing")).to_have_value("core")
    press(page, "Review changes")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_visible()


def test_a_restored_skill_has_no_box_for_a_text(page, proxy):
    change(proxy, "git", source="inline", text="Mine.")
    visit(page, "packages/git")
    expect(page.get_by_label("Markdown")).to_be_visible()
    save(page, "Restore")
    expect(page.get_by_label("Markdown")).to_have_count(0)
    assert proxy.save("packages", lambda document: document["packages"]["git"].update(text="Lost.")).status_code == 422


def test_a_save_of_two_documents_is_whole_or_nothing_and_a_refusal_has_the_forms_words(page, proxy):
    before = proxy.read("documents/packages")
    visit(page, "packages/plan")
    page.get_by_label("Token limit").fill("0")
    press(page, "Review changes")
    expect(page.get_by_role("alert")).to_contain_text("Token limit: ")
    page.get_by_label("Token limit").fill("77")
    page.get_by_role("combobox", name="writing").select_option("core")
    press(page, "Review changes")
    expect(page.get_by_label("Note")).to_be_focused()
    proxy.save("router", lambda document: document.update(note_share=0.3)).raise_for_status()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("saved meanwhile")
    assert proxy.read("documents/packages") == before


def test_an_added_example_leaves_those_of_several_lines_whole_and_a_refusal_has_no_path(page, proxy):
    def examples():
        return proxy.read("documents/router")["document"]["classes"]["debug"]["examples"]

    before = examples()
    assert any("\n" in example for example in before)
    visit(page, "classes/debug")
    lines = page.get_by_role("textbox", name="Examples", exact=True)
    lines.fill(f"{lines.input_value()}\nIt hangs.")
    page.get_by_text("Examples of several lines").click()
    press(page, "Add a longer example")
    page.keyboard.type("Why?\n  KeyError")
    save(page)
    assert examples() == [*before, "It hangs.", "Why?\n  KeyError"]
    visit(page, "classes/chat")
    press(page, "Delete")
    expect(page.get_by_role("alert")).to_contain_text("The profile chat, default class: there is no class")
