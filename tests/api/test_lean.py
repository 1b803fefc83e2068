"""The fixture `local` is a small model, for which `auto` is lean; for `proxy` it is full."""

import asyncio
import shlex
from types import SimpleNamespace

from tandem.api.conductor.evidence import COACHING, SHIPPED_VERDICTS, Evidence
from tandem.ops.driver.fitting_models import MEASURED_MODEL
from tandem.packages.note import package_text, text_sha256
from tandem.packages.package import Package, estimate_tokens
from tests.support.backend import call
from tests.support.server import AGENT, eventually, unique, user, write_files

CODE = "Write a Python function that parses dates."
CODING = {"X-Tandem-Profile": "coding"}


def after(server, made, result):
    messages = [user(unique(CODE)), {"role": "assistant", "tool_calls": [made]}]
    messages.append({"role": "tool", "tool_call_id": made["id"], "content": result})
    return server.explain(messages, tools=AGENT)


def measure(server, name, verdict):
    live = server.read(f"packages/{name}")
    text = package_text(name, Package(**live["package"]), live["text"], {})
    result = {"package": name, "model": live["model"], "text_sha256": text_sha256(text), "verdict": verdict}
    result |= {"n": 9, "with": {"passed": 1}, "without": {"passed": 1}, "delta": 0, "interval": [0, 0]}
    server.admin.post("/v1/conductor/evals", json=result).raise_for_status()


def test_a_small_model_gets_only_what_the_user_wrote(local):
    prompt = unique(CODE)
    lean = local.explain(prompt, CODING, tools=AGENT)
    assert (lean["note"], lean["packages"], local.explain(prompt)["note"]) == ("", [], "")
    assert any("--guidance" in entry["reason"] for entry in lean["left_out"])

    edited = local.save("packages", lambda document: document["packages"]["tandem-harness"].update(text="Use tabs."))
    edited.raise_for_status()
    assert "Use tabs." in local.explain(prompt, CODING, tools=AGENT)["note"]


def test_a_small_model_does_not_think_about_code_unasked(local, proxy):
    assert [server.explain(unique(CODE))["thinking"] for server in (local, proxy)] == [False, True]


def test_a_package_comes_at_its_moment(local):
    page = call("write", path="my page; ls.html", content="<p>")
    plan = after(local, page, "Wrote it.")
    assert (plan["packages"], estimate_tokens(plan["note"]) < 100) == (["check-page"], True)
    assert shlex.split(plan["note"].splitlines()[-2])[-1] == "my page; ls.html"
    assert after(local, call("bash", command="cat > a.html <<'EOF'\n<p>\nEOF"), "ok")["packages"] == ["check-page"]
    assert after(local, page, "Error: permission denied")["packages"] == []
    assert after(local, call("write", path="a.py", content=""), "Wrote it.")["packages"] == []
    assert after(local, call("bash", command="pytest"), "1 failed, 2 passed")["packages"] == ["mend-test"]
    assert after(local, call("bash", command="pytest"), "3 passed")["packages"] == []


def test_full_guidance_has_only_the_users_own_moments(proxy):
    proxy.save("packages", lambda document: document["packages"].update(own={"text": "Ask.", "moment": "test_failed"}))
    assert {"own", "mend-test"} & set(after(proxy, call("bash", command="pytest"), "1 failed")["packages"]) == {"own"}


def test_auto_yields_to_what_was_measured(local, proxy):
    query = "Write an SQL query that joins orders to customers and groups them by month."
    assert local.explain(query)["packages"] == []
    for server, name, verdict in ((local, "sql-queries", "helps"), (proxy, "writing", "hurts")):
        measure(server, name, verdict)
    try:
        assert local.explain(query)["packages"] == ["sql-queries"]
        assert "writing" not in proxy.explain("Write a poem about rain.")["packages"]
    finally:
        measure(local, "sql-queries", "not shown")
        measure(proxy, "writing", "not shown")
    assert "writing" in proxy.explain("Write a poem about rain.")["packages"]


def test_shipped_verdicts_are_of_todays_texts(local):
    assert COACHING in SHIPPED_VERDICTS[MEASURED_MODEL], "measure it anew, as docs/coaching.md says"
    for name, digest in SHIPPED_VERDICTS[MEASURED_MODEL].keys() - {COACHING}:
        live = local.read(f"packages/{name}")
        assert text_sha256(package_text(name, Package(**live["package"]), live["text"], {})) == digest, (
            "measure it anew"
        )


def test_shipped_verdicts_hold_for_their_model_without_tools_until_the_home_measures():
    _, (name, digest), *others = SHIPPED_VERDICTS[MEASURED_MODEL]
    own = {(name, digest): "hurts", COACHING: "not shown"}

    async def ask(*_):
        return [
            SimpleNamespace(model=MEASURED_MODEL, package=package, text_sha256=text, result={"verdict": verdict})
            for (package, text), verdict in own.items()
        ]

    def verdicts(model, has_tools):
        return asyncio.run(Evidence(SimpleNamespace(ask=ask), model).verdicts(has_tools=has_tools))

    assert verdicts(MEASURED_MODEL, False) == {(name, digest): "hurts"} | dict.fromkeys([COACHING, *others], "helps")
    assert verdicts(MEASURED_MODEL, True) == {(name, digest): "hurts", COACHING: "helps"}
    assert verdicts("another", False) == {}
    own[COACHING] = "hurts"
    assert verdicts(MEASURED_MODEL, True) == own


def test_a_skill_of_ones_own_is_retrieved_when_it_fits(local, proxy, skills_folder):
    about = "How to prune and water the bonsai trees in our greenhouse"
    own = {"text": "Cut above the bud.", "description": about, "library": True}
    local.save("packages", lambda document: document["packages"].update(bonsai=own)).raise_for_status()
    write_files(skills_folder, {"bonsai/SKILL.md": f"---\ndescription: {about}\n---\nCut above the bud."})
    for server in (local, proxy):
        eventually(lambda server=server: "above the bud" in server.explain("How do I prune a bonsai tree?")["note"])
        assert "bonsai" not in server.explain(unique(CODE))["packages"]
    (skills_folder / "bonsai/SKILL.md").unlink()
