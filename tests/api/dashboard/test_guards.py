"""Guards and rules are set, and understood, without JSON."""

from playwright.sync_api import expect

from tests.support.backend import call
from tests.support.dashboard import press, save, visit
from tests.support.server import AGENT, eventually, unique


def test_a_guard_is_switched_in_one_profile_and_an_effect_is_stated(page, proxy):
    visit(page, "guards")
    expect(page.get_by_text("drops most of a file")).to_be_visible()
    page.get_by_label("lost_content").select_option(label="off")
    page.get_by_label("A tool's name").fill("deploy")
    page.get_by_label("Its effect").select_option("destroys")
    press(page, "State it")
    save(page)
    profiles = proxy.read("documents/profiles")["document"]["profiles"]
    assert [name for name in profiles if profiles[name]["guards"].get("lost_content") == "off"] == ["coding"]
    assert profiles["coding"]["effects"] == {"deploy": "destroys"}


def test_a_rule_is_tried_added_seen_to_act_and_removed(page, proxy, backend):
    backend.default = [call("bash", command="helm uninstall <b>shop</b>")]
    proxy.chat(unique("Tidy up."), tools=AGENT)
    visit(page, "guards")
    page.get_by_label("These calls").fill("helm uninstall")
    press(page, "Try it on past sessions")
    expect(page.get_by_role("alert")).to_contain_text("write command:WORDS")
    page.get_by_label("These calls").fill("command:helm uninstall")
    press(page, "Try it on past sessions")
    expect(page.get_by_role("cell", name="<b>shop</b>")).to_be_visible()
    save(page, "Add the rule")
    proxy.chat(words := unique("Tidy up."), tools=AGENT)
    eventually(lambda: proxy.read("guards")["rules"][0]["acted"])
    visit(page, "guards")
    page.get_by_role("row", name="deny-helm-uninstall").get_by_role("link").click()
    expect(page.get_by_role("heading", name="Journal")).to_be_visible()
    page.locator("tbody a").first.click()
    verdict = page.locator(".verdict").last
    for said in ("withheld. The calls never reached the client", "The owner forbids", "helm uninstall <b>shop</b>"):
        expect(verdict).to_contain_text(said)
    page.get_by_text("The exact prompt").click()
    expect(page.locator("details pre").first).to_contain_text(words)
    visit(page, "guards")
    save(page, "Remove")
    assert proxy.read("documents/profiles")["document"]["call_rules"] == {}


def test_a_proposal_against_a_guard_names_every_profile_that_it_changes(page, proxy):
    body = {"package": "copied_call", "mode": "switch-off-guard", "title": unique("It does not help")}
    proxy.admin.post("/v1/conductor/proposals", json=body).raise_for_status()
    visit(page, "proposals")
    for profile in ("coding", "chat"):
        expect(page.locator(".added", has_text=f"in the profile {profile}: off").first).to_be_visible()
    press(page, "Reject")
    expect(page.get_by_text("It has been rejected")).to_be_visible()
