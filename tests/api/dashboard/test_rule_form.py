"""The rule that is saved is the one that stands in the form."""

from playwright.sync_api import expect

from tests.support.dashboard import press, save, visit


def rules(proxy):
    return proxy.read("documents/profiles")["document"]["call_rules"]


def test_a_rule_is_corrected_kept_as_a_draft_added_once_and_edited(page, proxy):
    visit(page, "guards")
    calls = page.get_by_label("These calls")
    calls.fill("command:git psh")
    press(page, "Add the rule")
    expect(page.get_by_label("Note", exact=True)).to_be_focused()
    calls.fill("command:git push")
    expect(page.get_by_role("button", name="Save", exact=True)).to_have_count(0)
    visit(page, "journal")
    page.locator("#drafts a").click()
    expect(calls).to_have_value("command:git push")
    save(page, "Add the rule")
    assert {name: rule["deny"] for name, rule in rules(proxy).items()} == {"deny-git-push": "command:git push"}
    expect(calls).to_have_value("")
    expect(page.locator("#drafts a")).to_have_count(0)

    calls.fill("command:git  push")
    press(page, "Add the rule")
    expect(page.get_by_role("alert")).to_have_text("The rule deny-git-push already says this.")

    press(page, "Edit")
    expect(page.get_by_role("heading", name="Edit deny-git-push")).to_be_visible()
    page.get_by_role("combobox", name="What it does").select_option("ask")
    page.get_by_label("The rule's name").fill("pushes")
    save(page, "Change the rule")
    assert {name: (one["deny"], one["ask"]) for name, one in rules(proxy).items()} == {
        "pushes": (None, "command:git push")
    }

    expect(page.get_by_role("cell", name="pushes")).to_be_visible()
    press(page, "Edit")
    expect(page.get_by_role("heading", name="Edit pushes")).to_be_visible()
    page.get_by_label("Reason").fill("Mine.")
    proxy.save("profiles", lambda document: document["call_rules"]["pushes"].update(reason="Theirs."))
    press(page, "Change the rule")
    expect(page.get_by_role("alert")).to_contain_text("The rule pushes, reasonTheirs.")


def test_a_correction_during_the_check_is_in_the_diff_and_refusals_have_the_forms_words(page):
    visit(page, "guards")
    calls = page.get_by_label("These calls")
    calls.fill("git push")
    press(page, "Add the rule")
    expect(page.get_by_role("alert")).to_contain_text("These calls: ")
    calls.fill("command:git psh")
    held = []
    page.route("**/profiles/check", lambda route: held.append(route), times=1)
    with page.expect_request("**/profiles/check"):
        press(page, "Add the rule")
    calls.fill("command:git push")
    held[0].continue_()
    expect(page.locator(".diff")).to_contain_text("command:git push")


def test_a_trial_on_no_session_is_no_finding(page):
    visit(page, "guards")
    page.get_by_label("These calls").fill("command:rm")
    page.get_by_role("combobox", name="For", exact=True).select_option(index=1)
    page.route(  # the server that the tests share cannot be restarted, and has their traces
        "**/rules/try", lambda route: route.fulfill(json=route.fetch().json() | {"traced": 0, "sessions": 0})
    )
    press(page, "Try it on past sessions")
    expect(page.get_by_role("alert")).to_contain_text("No chat has been traced since the server started")
    expect(page.get_by_text("would have stopped nothing")).to_have_count(0)
